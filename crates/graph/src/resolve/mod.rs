//! Gives every name its meaning and every argument its position, and orders nodes by their uses.
//!
//! What is left for lowering to find wrong is only types.

mod block;
mod call;

pub(crate) use block::{Block, Definition};

use crate::functions::{FunctionId, Functions, Namespace};
use crate::report::{Problem, Report};
use crate::signature::Argument;
use crate::source::Span;
use crate::suggest;
use crate::syntax::{self, Binary, Expr, ExprKind, Literal, Unary};
use crate::yaml::{self, Name, Yaml};
use matgraph_ir::Input;
use rustc_hash::FxHashMap;

/// The inputs that a material can name.
const INPUTS: [Input; 4] = [Input::Uv, Input::Position, Input::Normal, Input::Time];

/// An expression whose names are resolved.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    pub kind: TermKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum TermKind {
    /// Something whose fault has been reported.
    Invalid,
    Literal(Literal),
    Input(Input),
    /// A parameter, an argument, a node or an output of the enclosing block.
    Slot(usize),
    Choice(Choice),
    Function(FunctionId),
    List(Vec<Term>),
    Record(Vec<(String, Term)>),
    Field(Box<Term>, Name),
    Unary(Unary, Box<Term>),
    Chain(Box<Term>, Vec<(Binary, Term)>),
    /// A call, with one place for each argument of the function.
    Call(FunctionId, Vec<Option<Term>>),
    /// A call of the function in a slot, with positional arguments.
    CallSlot(usize, Vec<Option<Term>>),
}

/// One of the options of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub function: FunctionId,
    pub argument: usize,
    pub option: usize,
}

impl Choice {
    pub fn argument(self, functions: &Functions) -> &Argument {
        &functions.op(self.function).arguments[self.argument]
    }

    pub fn word(self, functions: &Functions) -> &str {
        &self.argument(functions).options[self.option]
    }
}

impl Term {
    pub fn invalid(span: Span) -> Self {
        Self { kind: TermKind::Invalid, span }
    }
}

/// What the expressions being resolved are part of, which decides what they can see.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Default,
    Function,
    Material,
}

pub(crate) struct Resolver<'a> {
    functions: &'a Functions,
    namespace: &'a Namespace,
    report: &'a mut Report,
    context: Context,
    /// The arguments of the enclosing function, which are its first slots.
    arguments: &'a [Argument],
    slots: FxHashMap<String, usize>,
    /// The slots that have been named since this was last emptied.
    uses: Vec<usize>,
}

impl<'a> Resolver<'a> {
    /// A resolver of defaults, which see nothing but constants and functions.
    pub fn new(functions: &'a Functions, namespace: &'a Namespace, report: &'a mut Report) -> Self {
        let (slots, uses) = Default::default();
        Self {
            functions,
            namespace,
            report,
            context: Context::Default,
            arguments: &[],
            slots,
            uses,
        }
    }

    /// Parses and resolves a value.
    pub fn read(&mut self, value: &Yaml) -> Term {
        let expr = syntax::expression(value, self.report);
        self.term(&expr)
    }

    fn term(&mut self, Expr { kind, span }: &Expr) -> Term {
        let kind = match kind {
            ExprKind::Invalid => TermKind::Invalid,
            ExprKind::Literal(literal) => TermKind::Literal(*literal),
            ExprKind::Name(name) => {
                self.value(name).unwrap_or_else(|| self.unknown_value(name, *span))
            }
            ExprKind::List(items) => {
                TermKind::List(items.iter().map(|item| self.term(item)).collect())
            }
            ExprKind::Record(fields) => self.record(fields),
            ExprKind::Field(of, field) => TermKind::Field(self.term(of).into(), field.clone()),
            ExprKind::Unary(operator, operand) => {
                TermKind::Unary(*operator, self.term(operand).into())
            }
            ExprKind::Chain(first, rest) => {
                let first = self.term(first).into();
                TermKind::Chain(
                    first,
                    rest.iter()
                        .map(|(operator, operand)| (*operator, self.term(operand)))
                        .collect(),
                )
            }
            ExprKind::Call(name, arguments) => {
                return Term { kind: self.call(name, arguments), span: name.span };
            }
        };
        Term { kind, span: *span }
    }

    fn record(&mut self, fields: &[(Name, Expr)]) -> TermKind {
        let mut seen = FxHashMap::default();
        for (name, _) in fields {
            if let Some(first) = seen.insert(&name.text, name.span) {
                self.report.add(yaml::defined_twice(name, first));
            }
        }
        TermKind::Record(
            fields.iter().map(|(name, value)| (name.text.clone(), self.term(value))).collect(),
        )
    }

    fn value(&mut self, name: &str) -> Option<TermKind> {
        let is_material = self.context == Context::Material;
        let built_in = |name: &str| match input(name) {
            Some(input) => is_material.then_some(TermKind::Input(input)),
            None => syntax::constant(name).map(TermKind::Literal),
        };
        match (built_in(name), self.slots.get(name)) {
            (None, Some(&slot)) => {
                self.uses.push(slot);
                Some(TermKind::Slot(slot))
            }
            // `PI` and `UV` are the built-in names, unless the author has defined them.
            (None, None) => built_in(&name.to_ascii_lowercase())
                .or_else(|| switch(name).filter(|_| self.context == Context::Default)),
            (found, _) => found,
        }
    }

    fn unknown_value(&mut self, name: &str, span: Span) -> TermKind {
        if self.report.is_full() {
            return TermKind::Invalid;
        }
        let inputs =
            INPUTS.iter().filter(|_| self.context == Context::Material).map(|input| input.name());
        let visible = self
            .slots
            .keys()
            .map(String::as_str)
            .chain(inputs)
            .chain(syntax::CONSTANTS.map(|(name, _)| name));
        let is_color = syntax::parse_hex(&format!("#{name}")).is_some() && name.len() == 6;
        let hint = match (
            self.namespace.get(name),
            suggest::did_you_mean(name, visible),
            self.context,
        ) {
            (Some(id), ..) => {
                format!("`{name}` is an op; call it as `{}`", self.functions.op(id).signature())
            }
            (_, Some(hint), _) => hint,
            _ if is_color => format!("a colour starts with `#`: \"#{name}\""),
            (.., Context::Default) => {
                "only constants can be used here; compute anything else in `nodes`".to_owned()
            }
            (.., Context::Function) => {
                "a function sees only its inputs, its nodes and the constants; add it to `inputs`"
                    .to_owned()
            }
            (.., Context::Material) => "define it in `params` or `nodes`".to_owned(),
        };
        self.fail(Problem::error(span, format!("unknown name `{name}`")).hint(hint))
    }

    fn fail(&mut self, problem: Problem) -> TermKind {
        self.report.add(problem);
        TermKind::Invalid
    }
}

/// `yes`, `off` and the like, which are bools to YAML 1.1 and so to many authors.
fn switch(word: &str) -> Option<TermKind> {
    yaml::parse_switch(word).map(|truth| TermKind::Literal(Literal::Bool(truth)))
}

fn input(name: &str) -> Option<Input> {
    INPUTS.into_iter().find(|input| input.name() == name)
}
