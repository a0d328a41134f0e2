//! What an expression evaluates to while lowering, and the conversions between such things.

use super::{Fault, Lowering, Outcome};
use crate::functions::FunctionId;
use crate::limits;
use crate::resolve::Choice;
use matgraph_ir::{Builder, Kind, Prim, Value};
use std::rc::Rc;

/// The result of an expression. Only floats and bools reach the IR; the rest is compiled away.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    /// Stands in for something whose fault has been reported, and causes no further errors.
    #[default]
    Poison,
    /// The bits of an `f64` literal, which stays exact until it is used as a float or a seed.
    Number(u64),
    /// Floats or bools.
    Value(Value),
    /// A whole number, computed both as a float and as a wrapping integer. The one that is not
    /// used is dead code, so `seed + 1` is exact as a seed and ordinary as a float.
    Whole {
        float: Value,
        seed: Value,
    },
    List(Rc<[Item]>),
    Record(Rc<[(String, Item)]>),
    Choice(Choice),
    Function(FunctionId),
}

impl From<Value> for Item {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

/// The integers that have a 32-bit pattern, signed or not.
const SEEDS: std::ops::RangeInclusive<f64> = i32::MIN as f64..=u32::MAX as f64;

impl Item {
    pub fn number(number: f64) -> Self {
        Self::Number(Prim::Finite.eval([number; 3]).to_bits())
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(bits) = self { Some(f64::from_bits(*bits)) } else { None }
    }

    pub fn record<const N: usize>(fields: [(&str, Value); N]) -> Self {
        Self::Record(
            fields.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect(),
        )
    }

    /// An unsigned integer of the IR.
    pub fn integer(builder: &mut Builder, seed: Value) -> Self {
        Self::Whole { float: Self::float_of(builder, seed), seed }
    }

    /// The float nearest to such an integer.
    pub fn float_of(builder: &mut Builder, seed: Value) -> Value {
        // The IR converts only signed integers, which each half is.
        let [shift, mask] = [16, 0xffff].map(|number| builder.uint(number));
        let halves =
            [builder.prim(Prim::Shr, &[seed, shift]), builder.prim(Prim::BitAnd, &[seed, mask])];
        let [high, low] = halves.map(|half| builder.prim(Prim::ToFloat, &[half]));
        builder.mul_add(high, 65536.0, low)
    }

    fn parts(&self) -> impl Iterator<Item = &Item> {
        let (items, fields) = match self {
            Self::List(items) => (&items[..], &[][..]),
            Self::Record(fields) => (&[][..], &fields[..]),
            _ => (&[][..], &[][..]),
        };
        items.iter().chain(fields.iter().map(|(_, item)| item))
    }

    /// This item and all those inside it, counted.
    pub fn size(&self) -> usize {
        1 + self.parts().map(Self::size).sum::<usize>()
    }

    fn depth(&self) -> usize {
        1 + self.parts().map(Self::depth).max().unwrap_or(0)
    }

    /// A new list or record, unless it holds poison or is too large to walk again and again.
    pub fn checked(self) -> Outcome<Self> {
        if self.parts().any(|part| *part == Self::Poison) {
            Ok(Self::Poison)
        } else if self
            .parts()
            .try_fold(0, |size, part| {
                Some(size + part.size()).filter(|&size| size <= limits::ITEMS)
            })
            .is_none()
        {
            Err(Fault::new(format!("this holds more than the limit of {} items", limits::ITEMS)))
        } else if self.depth() > limits::NESTING {
            Err(Fault::new(limits::too_deep()))
        } else {
            Ok(self)
        }
    }

    /// The same shape, with `change` applied to all but lists and records. It gets each leaf with
    /// its name: `name`, then the fields that lead to the leaf.
    pub fn map(&self, name: &str, change: &mut impl FnMut(&Item, &str) -> Item) -> Item {
        match self {
            Self::List(items) => {
                Self::List(items.iter().map(|item| item.map(name, change)).collect())
            }
            Self::Record(fields) => {
                let field = |(field, item): &(String, Item)| {
                    (field.clone(), item.map(&format!("{name:.64}_{field}"), change))
                };
                Self::Record(fields.iter().map(field).collect())
            }
            _ => change(self, name),
        }
    }

    /// The same shape, with `change` applied to every IR value.
    pub fn map_values(&self, name: &str, mut change: impl FnMut(Value, &str) -> Value) -> Item {
        self.map(name, &mut |leaf, name| match *leaf {
            Self::Value(value) => Self::Value(change(value, name)),
            Self::Whole { float, seed } => {
                Self::Whole { float: change(float, name), seed: change(seed, name) }
            }
            _ => leaf.clone(),
        })
    }

    /// Whether no part of it varies.
    pub fn is_constant(&self, builder: &Builder) -> bool {
        match *self {
            Self::Value(value) | Self::Whole { float: value, .. } => {
                builder.constant(value).is_some()
            }
            _ => self.parts().all(|part| part.is_constant(builder)),
        }
    }
}

impl Lowering<'_> {
    /// Its type in a sentence, such as "a vec2".
    pub fn describe(&self, item: &Item) -> String {
        match item {
            Item::Poison => "an error".to_owned(),
            Item::Number(_) | Item::Whole { .. } => "a float".to_owned(),
            Item::Value(value) => format!("a {}", self.builder.ty(*value)),
            Item::List(items) => format!("a list of {}", items.len()),
            Item::Record(_) => "a record".to_owned(),
            Item::Choice(choice) => format!("the option `{}`", choice.word(self.functions)),
            Item::Function(id) => format!("the function `{}`", self.functions.op(*id).name),
        }
    }

    pub fn mismatch(&self, expected: &str, item: &Item) -> Fault {
        let fault = Fault::new(format!("expected {expected}, found {}", self.describe(item)));
        match item {
            Item::Poison => Fault::reported(),
            Item::Record(fields) => {
                let fields = crate::suggest::one_of(fields.iter().map(|(name, _)| name.as_str()));
                fault.hint(format!(
                    "pick a field with a dot: {fields}; a mapping is a record unless it has `op:`"
                ))
            }
            Item::Value(value) if self.builder.ty(*value).kind == Kind::Bool => fault.hint(
                "turn a bool into a number with `float(condition)` or `select(condition, yes, no)`",
            ),
            _ => fault,
        }
    }

    /// Floats or bools. A list becomes a vector.
    pub fn value(&mut self, item: &Item) -> Outcome<Value> {
        match item {
            Item::Number(bits) => Ok(self.builder.float(f64::from_bits(*bits))),
            Item::Value(value) | Item::Whole { float: value, .. } => Ok(*value),
            Item::List(items) => {
                let parts =
                    items.iter().map(|item| self.floats(item)).collect::<Outcome<Vec<_>>>()?;
                match parts.iter().map(|&part| self.builder.width(part)).sum() {
                    1..=4 => Ok(self.builder.construct(&parts)),
                    width => Err(Fault::new(format!(
                        "a vector has 2 to 4 components, but this list has {width}"
                    ))),
                }
            }
            _ => Err(self.mismatch("a float or a vector", item)),
        }
    }

    pub fn floats(&mut self, item: &Item) -> Outcome<Value> {
        let value = self.value(item)?;
        if self.builder.ty(value).kind == Kind::Float {
            Ok(value)
        } else {
            Err(self.mismatch("a float or a vector", item))
        }
    }

    pub fn bools(&mut self, item: &Item) -> Outcome<Value> {
        match *item {
            Item::Value(value) if self.builder.ty(value).kind == Kind::Bool => Ok(value),
            _ => Err(self
                .mismatch("a bool", item)
                .hint("compare it with something, as in `x > 0.5`")),
        }
    }

    /// Floats, with bools as 0 and 1.
    pub fn as_floats(&mut self, item: &Item) -> Outcome<Value> {
        let value = self.value(item)?;
        Ok(if self.builder.ty(value).kind == Kind::Bool {
            self.builder.select(value, 1.0, 0.0)
        } else {
            value
        })
    }

    /// Floats of one width, to which a lone float is broadcast.
    pub fn floats_of_width(&mut self, item: &Item, width: usize) -> Outcome<Value> {
        let value = self.floats(item)?;
        match self.builder.width(value) {
            found if found == 1 || found == width => Ok(self.builder.splat(value, width)),
            found => {
                let hint = match width {
                    _ if found > width => {
                        format!("pick components with a swizzle such as `.{}`", &"xyzw"[..width])
                    }
                    _ => format!("add components with `vec{width}(...)`"),
                };
                Err(self
                    .mismatch(&format!("a {}", matgraph_ir::Type::floats(width)), &value.into())
                    .hint(hint))
            }
        }
    }

    /// The integer that it is, if it is known to be whole.
    pub fn whole(&mut self, item: &Item) -> Option<Value> {
        match (item, item.as_number()) {
            (Item::Whole { seed, .. }, _) => Some(*seed),
            (_, Some(number)) if number.fract() == 0.0 && SEEDS.contains(&number) => {
                Some(self.builder.uint(number as i64 as u32))
            }
            _ => None,
        }
    }

    /// An integer, which for a float is its floor.
    pub fn seed(&mut self, item: &Item) -> Outcome<Value> {
        if let Some(number) = item.as_number() {
            let fault = || Fault::new(format!("a seed is a 32-bit integer, at most {}", u32::MAX));
            return self.whole(&Item::number(number.floor())).ok_or_else(fault);
        }
        self.whole(item).map(Ok).unwrap_or_else(|| {
            let float = self.floats_of_width(item, 1)?;
            let floor = self.builder.floor(float);
            Ok(self.builder.prim(Prim::ToInt, &[floor]))
        })
    }

    /// The number of a float or bool that is fixed when the material is compiled.
    pub fn fixed(&mut self, item: &Item, value: Value) -> Outcome<f64> {
        let hint =
            "it shapes the shader, so it cannot be a parameter or vary; write the value here";
        let known =
            item.as_number().or_else(|| self.builder.known(value).map(|numbers| numbers[0]));
        known.ok_or_else(|| match self.is_trial {
            // A real call may pass a constant.
            true => Fault::reported(),
            false => Fault::new("expected a constant").hint(hint),
        })
    }

    /// The width that scalars and vectors broadcast to, or else the first two that disagree.
    pub fn common_width(&self, values: &[Value]) -> Result<usize, [String; 2]> {
        let mut vectors = values.iter().filter(|&&value| self.builder.width(value) > 1);
        let Some(&first) = vectors.next() else { return Ok(1) };
        match vectors.find(|&&other| self.builder.width(other) != self.builder.width(first)) {
            Some(&other) => Err([first, other].map(|value| self.describe(&value.into()))),
            None => Ok(self.builder.width(first)),
        }
    }

    /// The same, as a fault of the op that would combine them.
    pub fn agree(&self, values: &[Value]) -> Outcome<usize> {
        self.common_width(values).map_err(|[a, b]| {
            Fault::new(format!("cannot combine {a} and {b}")).hint(super::WIDTH_HINT)
        })
    }
}
