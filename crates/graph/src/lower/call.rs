//! Calls: checks the arguments, then runs a native op or expands a function's body.

use super::{Fault, Frame, Item, Lowering, Outcome};
use crate::functions::{Body, FunctionId};
use crate::ops::library;
use crate::resolve::{Block, Choice, Term};
use crate::signature::{ArgumentKind, Op};
use crate::source::Span;
use crate::suggest;
use matgraph_ir::{Kind, ScopeKind, Value};

/// The checked arguments of a native op. Asking for one by a wrong name or kind is a bug in the op.
pub(crate) struct Arguments<'a> {
    pub op: &'a Op,
    pub span: Span,
    items: &'a [Option<Item>],
}

impl Arguments<'_> {
    pub fn get(&self, name: &str) -> Option<&Item> {
        self.items[self.op.position(name)?].as_ref()
    }

    pub fn item(&self, name: &str) -> &Item {
        self.get(name)
            .unwrap_or_else(|| panic!("`{}` has no required argument `{name}`", self.op.name))
    }

    /// Floats, bools or a seed.
    pub fn value(&self, name: &str) -> Value {
        match self.item(name) {
            Item::Value(value) | Item::Whole { seed: value, .. } => *value,
            other => panic!("`{name}` of `{}` is {other:?}", self.op.name),
        }
    }

    /// The floats and bools that were given, in order.
    pub fn values(&self) -> Vec<Value> {
        self.items
            .iter()
            .flatten()
            .filter_map(|item| if let Item::Value(value) = item { Some(*value) } else { None })
            .collect()
    }

    /// The index of the option that was chosen, if one was.
    pub fn option(&self, name: &str) -> Option<usize> {
        if let Item::Choice(choice) = self.get(name)? { Some(choice.option) } else { None }
    }

    /// A constant whole number, unless it was left out or is an option.
    pub fn integer(&self, name: &str) -> Option<u32> {
        self.get(name)?.as_number().map(|number| number as u32)
    }
}

impl Lowering<'_> {
    pub(super) fn evaluate_call(
        &mut self,
        id: FunctionId,
        terms: &[Option<Term>],
        slots: &[Item],
        span: Span,
    ) -> Item {
        let outside =
            if self.frames.is_empty() { std::mem::take(&mut self.named) } else { self.named };
        let given = terms
            .iter()
            .map(|term| term.as_ref().map(|term| (self.evaluate(term, slots), term.span)))
            .collect();
        let result = self.call(id, given, span);
        self.named = self.named | outside;
        result
    }

    /// Calls a built-in op that gives floats.
    pub fn call_built_in(&mut self, name: &str, values: &[Value], span: Span) -> Outcome<Value> {
        let id = library::helper(name);
        let result =
            self.call(id, values.iter().map(|&value| Some((value.into(), span))).collect(), span);
        self.floats(&result)
    }

    /// Calls a function with arguments in the order of its signature.
    pub fn call(&mut self, id: FunctionId, given: Vec<Option<(Item, Span)>>, span: Span) -> Item {
        let items = match self.complete(id, &given, span).and_then(|items| self.admit(id, items)) {
            Ok(items) => items,
            Err(fault) => return self.fail(span, fault),
        };
        let key = (id, items.into_boxed_slice(), self.builder.scope, self.named);
        if let Some(result) = self.calls.get(&key) {
            return result.clone();
        }
        let (op, outer_site) = (self.functions.op(id), self.builder.site);
        self.mark(span);
        let outcome = match &self.functions.definition(id).body {
            Body::Native(native) => native.run(self, &Arguments { op, span, items: &key.1 }),
            Body::Graph(block, result) => {
                let was_given = |index: usize| given.get(index).is_some_and(Option::is_some);
                let arguments = key
                    .1
                    .iter()
                    .flatten()
                    .enumerate()
                    .map(|(index, item)| (item.clone(), was_given(index)));
                self.expand(id, (block, result), arguments.collect(), span)
            }
        };
        self.builder.site = outer_site;
        let result = outcome.unwrap_or_else(|fault| {
            let culprit = fault.argument.and_then(|name| given.get(op.position(name)?)?.as_ref());
            self.fail(culprit.map_or(span, |(_, span)| *span), fault)
        });
        self.calls.insert(key, result.clone());
        result
    }

    /// Fills in the defaults, and brings each argument to its declared kind.
    pub(super) fn complete(
        &mut self,
        id: FunctionId,
        given: &[Option<(Item, Span)>],
        span: Span,
    ) -> Outcome<Vec<Option<Item>>> {
        let (op, definition) = (self.functions.op(id), self.functions.definition(id));
        let lacks = |index: usize| {
            op.arguments[index].required && given.get(index).is_none_or(Option::is_none)
        };
        if given.len() > op.arguments.len() || (0..op.arguments.len()).any(lacks) {
            return Err(Fault::new(format!(
                "`{}` cannot be called with these arguments",
                op.signature()
            )));
        }
        let mut items = Vec::with_capacity(op.arguments.len());
        for (index, default) in definition.defaults.iter().enumerate() {
            let given = given.get(index).cloned().flatten();
            let needs_default =
                given.is_none() || op.arguments[index].kind == ArgumentKind::Inferred;
            let default =
                default.as_ref().filter(|_| needs_default).map(|term| self.default(id, term, span));
            let kind = default.as_ref().map_or(op.arguments[index].kind, |(default, _)| {
                self.infer(op.arguments[index].kind, default)
            });
            items.push(given.or(default).map(|(item, span)| {
                let subject =
                    || format!("argument `{}` of `{}`", op.arguments[index].name, op.name);
                let outcome =
                    self.coerce(item, id, index, kind).map_err(|fault| fault.about(subject));
                self.settle(span, outcome)
            }));
        }
        Ok(items)
    }

    /// Checks the arguments against each other.
    fn admit(&mut self, id: FunctionId, items: Vec<Option<Item>>) -> Outcome<Vec<Option<Item>>> {
        let op = self.functions.op(id);
        if items.contains(&Some(Item::Poison)) {
            return Err(Fault::reported());
        }
        if id.is_built_in() {
            let generic = items
                .iter()
                .zip(&op.arguments)
                .filter(|(_, argument)| argument.kind == ArgumentKind::Any);
            let values = generic
                .filter_map(|(item, _)| item.as_ref())
                .map(|item| self.value(item))
                .collect::<Outcome<Vec<_>>>()?;
            self.agree(&values).map_err(|fault| fault.about(|| format!("in `{}`", op.name)))?;
        }
        Ok(items)
    }

    /// A default, and the place to blame for it. It counts as part of the function.
    fn default(&mut self, function: FunctionId, term: &Term, span: Span) -> (Item, Span) {
        self.frames.push(Frame { function, passed: Vec::new(), span });
        let default = (self.evaluate(term, &[]), self.visible(term.span));
        self.frames.pop();
        default
    }

    fn infer(&mut self, declared: ArgumentKind, default: &Item) -> ArgumentKind {
        match declared {
            ArgumentKind::Inferred => match self.value(default).map(|value| self.builder.ty(value))
            {
                Ok(ty) if ty.kind == Kind::Bool => ArgumentKind::Bool,
                Ok(ty) => ArgumentKind::Floats(ty.width),
                Err(_) => ArgumentKind::Value,
            },
            _ => declared,
        }
    }

    fn coerce(
        &mut self,
        item: Item,
        function: FunctionId,
        argument: usize,
        kind: ArgumentKind,
    ) -> Outcome<Item> {
        let declared = &self.functions.op(function).arguments[argument];
        let options = || suggest::one_of(declared.options.iter().map(String::as_str));
        if let Item::Choice(choice) = item
            && !declared.options.is_empty()
        {
            let option = declared
                .option(choice.word(self.functions))
                .ok_or_else(|| self.mismatch(&options(), &item))?;
            return Ok(Item::Choice(Choice { function, argument, option }));
        }
        // A user's function may go on to use a whole number as a seed.
        let stays_exact =
            matches!(item, Item::Number(_) | Item::Whole { .. }) && !function.is_built_in();
        match kind {
            ArgumentKind::Any | ArgumentKind::Floats(1) if stays_exact => Ok(item),
            ArgumentKind::Any => self.floats(&item).map(Item::from),
            ArgumentKind::Floats(width) => self.floats_of_width(&item, width).map(Item::from),
            ArgumentKind::Bool => self.bools(&item).map(Item::from),
            ArgumentKind::Seed => {
                let seed = self.seed(&item)?;
                Ok(Item::integer(&mut self.builder, seed))
            }
            ArgumentKind::Integer { min, max } => {
                let value = self.floats_of_width(&item, 1)?;
                let number = self.fixed(&item, value)?;
                if number.fract() != 0.0 || number < min.into() || number > max.into() {
                    return Err(Fault::new(format!(
                        "expected a whole number from {min} to {max}, found {number}"
                    )));
                }
                Ok(Item::number(number))
            }
            ArgumentKind::Flag => {
                let value =
                    self.bools(&item).map_err(|_| self.mismatch("`true` or `false`", &item))?;
                let truth = self.fixed(&item, value)? != 0.0;
                Ok(self.builder.truth(truth).into())
            }
            ArgumentKind::Choice => Err(self.mismatch(&options(), &item)),
            ArgumentKind::Function if !matches!(item, Item::Function(_)) => {
                Err(self.mismatch("a function", &item).hint("write its name alone, without a call"))
            }
            ArgumentKind::List if !matches!(item, Item::List(_)) => {
                Err(self.mismatch("a list", &item).hint("write it as `[a, b]`"))
            }
            ArgumentKind::Function
            | ArgumentKind::List
            | ArgumentKind::Value
            | ArgumentKind::Inferred => Ok(item),
        }
    }

    /// Lowers a function's body. Each argument comes with whether the caller gave it.
    fn expand(
        &mut self,
        id: FunctionId,
        (block, result): (&Block, &Term),
        arguments: Vec<(Item, bool)>,
        span: Span,
    ) -> Outcome<Item> {
        let op = self.functions.op(id);
        let passed = arguments
            .iter()
            .filter_map(|(item, _)| if let Item::Function(id) = item { Some(*id) } else { None })
            .collect();
        let frame = Frame { function: id, passed, span };
        self.refuse_recursion(&frame)?;
        // Constants fold, and a one-line op reads better in place than as a function of the shader.
        let is_inline = (id.is_built_in() && block.definitions.is_empty())
            || arguments.iter().all(|(item, _)| item.is_constant(&self.builder));
        let scope =
            (!is_inline).then(|| self.builder.open(ScopeKind::Function(op.name.as_str().into())));

        let mut slots = vec![Item::Poison; arguments.len()];
        for ((slot, declared), (item, given)) in slots.iter_mut().zip(&op.arguments).zip(arguments)
        {
            let is_fixed = !given
                || matches!(declared.kind, ArgumentKind::Integer { .. } | ArgumentKind::Flag);
            *slot = match scope.filter(|_| !is_fixed) {
                None => item,
                Some(scope) => item.map("", &mut |leaf, _| self.materialize(leaf)).map_values(
                    &declared.name,
                    |value, name| {
                        let entered = self.builder.enter(scope, value);
                        self.builder.name(entered, name)
                    },
                ),
            };
        }
        self.frames.push(frame);
        let result = self.body((block, result), slots);
        self.frames.pop();

        let Some(scope) = scope else { return Ok(result) };
        let result = result.map_values("", |value, path| {
            let value =
                path.strip_prefix('_').map_or(value, |field| self.builder.name(value, field));
            self.builder.exit(scope, value)
        });
        self.builder.close(scope);
        Ok(result)
    }

    /// The result of a function, whose arguments fill its first slots.
    pub(super) fn body(&mut self, (block, result): (&Block, &Term), mut slots: Vec<Item>) -> Item {
        slots.resize(block.slots, Item::Poison);
        for definition in &block.definitions {
            self.define(definition, &mut slots);
        }
        self.evaluate(result, &slots)
    }

    /// A literal as IR, so that calls with different numbers can share one shader function.
    fn materialize(&mut self, item: &Item) -> Item {
        let Some(number) = item.as_number() else { return item.clone() };
        let float = self.builder.float(number);
        self.whole(item).map_or(float.into(), |seed| Item::Whole { float, seed })
    }

    fn refuse_recursion(&self, new: &Frame) -> Outcome<()> {
        let Some(first) = self
            .frames
            .iter()
            .position(|frame| frame.function == new.function && frame.passed == new.passed)
        else {
            return Ok(());
        };
        let names: Vec<_> = self.frames[first..]
            .iter()
            .chain([new])
            .map(|frame| self.functions.op(frame.function).name.as_str())
            .collect();
        let hint = match library::find(names[0]) {
            Some(_) => "this function hides the built-in op of the same name; rename it",
            None => "shaders have no recursion; write out each level",
        };
        Err(Fault::new(format!("`{}` calls itself: {}", names[0], names.join(" -> "))).hint(hint))
    }
}
