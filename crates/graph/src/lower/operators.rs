//! Operators, swizzles and the fields of records.

use super::{Fault, Item, Lowering, Outcome, WIDTH_HINT};
use crate::lint::Threshold;
use crate::source::Span;
use crate::suggest;
use crate::syntax::{Binary, Unary};
use matgraph_ir::{Kind, Prim, Value};

impl Lowering<'_> {
    pub(super) fn unary(&mut self, operator: Unary, operand: &Item) -> Outcome<Item> {
        match operator {
            Unary::Negate => self.arithmetic(Prim::Sub, "negate", &Item::number(0.0), operand),
            Unary::Not => {
                let operand = self.bools(operand)?;
                Ok(self.builder.prim(Prim::Not, &[operand]).into())
            }
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: Binary,
        left: &Item,
        right: &Item,
        span: Span,
    ) -> Outcome<Item> {
        let outcome = match operator {
            _ if [left, right].contains(&&Item::Poison) => Ok(Item::Poison),
            Binary::Add => self.arithmetic(Prim::Add, "add", left, right),
            Binary::Subtract => self.arithmetic(Prim::Sub, "subtract", left, right),
            Binary::Multiply => self.arithmetic(Prim::Mul, "multiply", left, right),
            Binary::Divide => self.arithmetic(Prim::Div, "divide", left, right),
            Binary::Modulo => self.arithmetic(Prim::Mod, "divide", left, right),
            Binary::Less => self.compare(Prim::Lt, left, right, span),
            Binary::LessEqual => self.compare(Prim::Le, left, right, span),
            Binary::Greater => self.compare(Prim::Lt, right, left, span),
            Binary::GreaterEqual => self.compare(Prim::Le, right, left, span),
            Binary::Equal => self.equal(left, right),
            Binary::NotEqual => {
                self.equal(left, right).and_then(|equal| self.unary(Unary::Not, &equal))
            }
            Binary::And => self.logic(Prim::And, left, right),
            Binary::Or => self.logic(Prim::Or, left, right),
        };
        outcome.map_err(|fault| fault.about(|| format!("in `{}`", operator.symbol())))
    }

    fn apply(&mut self, prim: Prim, verb: &str, operands: [Value; 2]) -> Outcome<Value> {
        match self.common_width(&operands) {
            Ok(_) => Ok(self.builder.prim(prim, &operands)),
            Err([left, right]) => {
                Err(Fault::new(format!("cannot {verb} {left} and {right}")).hint(WIDTH_HINT))
            }
        }
    }

    fn arithmetic(&mut self, prim: Prim, verb: &str, left: &Item, right: &Item) -> Outcome<Item> {
        // A remainder jumps, so it must see the same rounded operands as it would at run time.
        if let (Some(left), Some(right), false) =
            (left.as_number(), right.as_number(), prim == Prim::Mod)
        {
            return Ok(Item::number(prim.eval([left, right, 0.0])));
        }
        let operands = [self.floats(left)?, self.floats(right)?];
        let float = self.apply(prim, verb, operands)?;
        let wrapping = match prim {
            Prim::Add => Prim::UintAdd,
            Prim::Sub => Prim::UintSub,
            Prim::Mul => Prim::UintMul,
            _ => return Ok(float.into()),
        };
        if [left, right].iter().any(|operand| matches!(operand, Item::Whole { .. }))
            && let (Some(left), Some(right)) = (self.whole(left), self.whole(right))
        {
            return Ok(Item::Whole { float, seed: self.builder.prim(wrapping, &[left, right]) });
        }
        Ok(float.into())
    }

    fn compare(&mut self, prim: Prim, left: &Item, right: &Item, span: Span) -> Outcome<Item> {
        let operands @ [left, right] = [self.floats(left)?, self.floats(right)?];
        let result = self.apply(prim, "compare", operands)?;
        self.note_threshold(left, [right; 2], span);
        Ok(result.into())
    }

    /// Remembers a threshold in the material's own nodes, to check against ranges later.
    pub fn note_threshold(&mut self, x: Value, edges: [Value; 2], span: Span) {
        if self.frames.is_empty() {
            self.thresholds.push(Threshold { x, edges, span });
        }
    }

    fn equal(&mut self, left: &Item, right: &Item) -> Outcome<Item> {
        let [a, b] = [self.value(left)?, self.value(right)?];
        let operands = match [a, b].map(|operand| self.builder.ty(operand).kind) {
            [Kind::Bool, Kind::Bool] => [self.as_floats(left)?, self.as_floats(right)?],
            _ => [self.floats(left)?, self.floats(right)?],
        };
        self.apply(Prim::Eq, "compare", operands).map(Item::from)
    }

    fn logic(&mut self, prim: Prim, left: &Item, right: &Item) -> Outcome<Item> {
        let operands = [self.bools(left)?, self.bools(right)?];
        self.apply(prim, "combine", operands).map(Item::from)
    }

    pub(super) fn field(&mut self, of: &Item, name: &str) -> Outcome<Item> {
        match of {
            Item::Record(fields) => {
                let exact = fields.iter().find(|(field, _)| field == name);
                let found = exact
                    .or_else(|| fields.iter().find(|(field, _)| field.eq_ignore_ascii_case(name)));
                let hint =
                    || suggest::choices(name, fields.iter().map(|(field, _)| field.as_str()));
                found.map(|(_, item)| item.clone()).ok_or_else(|| {
                    Fault::new(format!("this record has no field `{name}`")).hint(hint())
                })
            }
            Item::Choice(choice) => {
                let argument = choice.argument(self.functions);
                let hint = || suggest::choices(name, argument.options.iter().map(String::as_str));
                let fault = || {
                    Fault::new(format!("`{name}` is not an option of `{}`", argument.name))
                        .hint(hint())
                };
                Ok(self
                    .builder
                    .truth(argument.option(name).ok_or_else(fault)? == choice.option)
                    .into())
            }
            _ => {
                let vector = self.value(of)?;
                self.swizzle(vector, name).map(Item::from)
            }
        }
    }

    fn swizzle(&mut self, vector: Value, letters: &str) -> Outcome<Value> {
        let width = self.builder.width(vector);
        let sets = ["xyzw", "rgba", "stpq"].map(|set| &set[..width]);
        let picks = sets.iter().find_map(|set| {
            letters
                .chars()
                .map(|letter| set.find(letter.to_ascii_lowercase()))
                .collect::<Option<Vec<_>>>()
        });
        match picks.filter(|picks| picks.len() <= 4) {
            Some(picks) => Ok(self.builder.swizzle(vector, &picks)),
            None => {
                let fault =
                    Fault::new(format!("{} has no `.{letters}`", self.describe(&vector.into())));
                Err(fault.hint(format!(
                    "a swizzle is up to four letters, from `{}` or from `{}`",
                    sets[0], sets[1]
                )))
            }
        }
    }
}
