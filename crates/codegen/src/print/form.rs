//! Picks the spelling of each value.
//!
//! An operation keeps its guard unless the ranges of its operands prove that the language's own
//! operation gives the same result.

use matgraph_ir::{
    Graph, Input, Interval, Kernel, Op, Prim, Ranges, Schedule, Scope, ScopeKind, Value,
};
use smallvec::{SmallVec, smallvec};

/// The values that a form prints.
pub type Operands = SmallVec<[Value; 4]>;

/// How a value is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// A constant.
    Literal,
    /// A member of the input struct.
    Input(Input),
    /// A member of the parameter struct, or an argument of a helper.
    Param(usize),
    /// The counter of a loop, as a float.
    Counter(Scope),
    /// The language's own operation.
    Plain(Prim),
    /// A call of the helper that defines the operation everywhere.
    Guarded(Prim),
    /// A comparison with this operator.
    Compare(&'static str),
    /// A built-in function that both languages spell alike.
    Builtin(&'static str),
    /// The first operand minus the magnitude of this constant, which multiplies the second if there is one.
    Minus(Value),
    /// `sqrt(max(x, 0.0))`.
    RootOfPositive,
    /// `min(max(x, low), high)`, for bounds that may cross.
    MinOfMax,
    /// A vector constructor.
    Construct,
    /// A swizzle of a vector.
    Swizzle([u8; 4]),
    /// A call of a kernel's helper, for the fields that are read of this call.
    Kernel(Kernel, Value),
    /// A fetch from the atlas.
    Texel,
    /// A member of what such a call returned.
    Field,
    /// The operand under another name.
    Copy,
    /// Defined by a function, a loop or a guard, and named when that is printed.
    Bound,
}

impl Form {
    /// What to call an unnamed value of this form, where that says more than a number would.
    pub fn noun(self, operands: &[Value]) -> Option<&'static str> {
        Some(match self {
            Self::Plain(prim) | Self::Guarded(prim) => match prim {
                Prim::Mul if operands[0] == operands[1] => "squared",
                Prim::Div => "ratio",
                Prim::Neg => "negated",
                Prim::Abs => "magnitude",
                Prim::Floor | Prim::Round => "whole",
                Prim::Fract => "fraction",
                Prim::Clamp => "clamped",
                Prim::Mix => "blend",
                Prim::SmoothStep => "eased",
                Prim::Select => "chosen",
                Prim::Sqrt => "root",
                Prim::Lt | Prim::Le | Prim::Eq | Prim::And | Prim::Or | Prim::Not => "condition",
                _ => return None,
            },
            Self::Compare(_) => "condition",
            Self::RootOfPositive => "root",
            _ => return None,
        })
    }
}

/// Chooses forms for one graph.
pub struct Chooser<'a> {
    pub graph: &'a Graph,
    pub schedule: &'a Schedule,
    /// Absent for a helper, which holds its own guards.
    pub ranges: Option<&'a Ranges>,
}

/// Ranges are exact only to rounding, so a bound is trusted only this far from a singularity.
const MARGIN: f64 = 1e-6;

impl Chooser<'_> {
    /// The form of a value, and the operands that it prints.
    pub fn choose(&self, value: Value) -> (Form, Operands) {
        let (graph, node) = (self.graph, &self.graph[value]);
        let args = Operands::from_slice(&node.args);
        match node.op {
            Op::Const(_) => (Form::Literal, args),
            Op::Input(input) => (Form::Input(input), args),
            Op::Param(index) => (Form::Param(index), args),
            Op::Index(scope) => (Form::Counter(scope), args),
            Op::Prim(prim) => self.prim(prim, value, args),
            Op::Dot => (Form::Builtin("dot"), args),
            Op::Texel(_) => (Form::Texel, args),
            Op::Construct => (Form::Construct, args),
            Op::Swizzle(_) if graph.width(args[0]) == 1 => (Form::Construct, args),
            Op::Swizzle(picks) => (Form::Swizzle(picks), args),
            Op::Kernel(kernel) => (Form::Kernel(kernel, value), args),
            Op::Field(_) => match graph[args[0]].op {
                // A lone field is what the helper returns.
                Op::Kernel(kernel) if self.schedule.fields[&args[0]].len() == 1 => {
                    (Form::Kernel(kernel, args[0]), graph[args[0]].args.clone())
                }
                _ => (Form::Field, args),
            },
            Op::Enter(scope) if matches!(graph[scope], ScopeKind::Guard(_)) => (Form::Copy, args),
            Op::Hold | Op::Within => (Form::Copy, smallvec![args[0]]),
            Op::Merge(_) => (Form::Bound, args),
            Op::Enter(_) | Op::Exit(_) | Op::Carry(_) => {
                (Form::Bound, graph.dependencies(value).collect())
            }
            op => unreachable!("{op:?} is gone after specializing"),
        }
    }

    fn prim(&self, prim: Prim, value: Value, args: Operands) -> (Form, Operands) {
        self.idiom(prim, &args).unwrap_or_else(|| {
            let guarded = |ranges| self.guard(ranges, prim, value, &args);
            (self.ranges.map_or(Form::Plain(prim), guarded), args)
        })
    }

    /// What a person would write instead. Each gives the same bits, or is the built-in function.
    fn idiom(&self, prim: Prim, args: &[Value]) -> Option<(Form, Operands)> {
        let graph = self.graph;
        // The definition of an operand that nothing else needs.
        let private = |index: usize| {
            let node = &graph[args[index]];
            let is_private = node.name.is_none() && self.schedule.uses[args[index].index()] == 1;
            is_private.then_some((node.op, &node.args[..]))
        };
        let is_negative = |value: Value| {
            let numbers = graph.constant(value);
            numbers.is_some_and(|numbers| numbers[..graph.width(value)].iter().all(|&x| x < 0.0))
        };
        let swapped = || smallvec![args[1], args[0]];
        Some(match (prim, private(0)) {
            (Prim::Sqrt, Some((Op::Dot, &[a, b]))) if a == b => {
                (Form::Builtin("length"), smallvec![a])
            }
            (Prim::Not, Some((Op::Prim(Prim::Lt), pair))) => (Form::Compare(">="), pair.into()),
            (Prim::Not, Some((Op::Prim(Prim::Le), pair))) => (Form::Compare(">"), pair.into()),
            (Prim::Not, Some((Op::Prim(Prim::Eq), pair))) => (Form::Compare("!="), pair.into()),
            (Prim::Lt | Prim::UintLt, _) if graph.constant(args[0]).is_some() => {
                (Form::Compare(">"), swapped())
            }
            (Prim::Le, _) if graph.constant(args[0]).is_some() => (Form::Compare(">="), swapped()),
            (Prim::Add, _) if is_negative(args[1]) => (Form::Minus(args[1]), smallvec![args[0]]),
            (Prim::Add, Some((Op::Prim(Prim::Mul), &[x, factor]))) if is_negative(factor) => {
                (Form::Minus(factor), smallvec![args[1], x])
            }
            (Prim::Add, Some((Op::Prim(Prim::Mul), _)))
                if let Some((Op::Prim(Prim::Add | Prim::Sub), _)) = private(1) =>
            {
                (Form::Plain(prim), swapped())
            }
            _ => return None,
        })
    }

    fn guard(&self, ranges: &Ranges, prim: Prim, value: Value, args: &[Value]) -> Form {
        let range = |index: usize| ranges.of(self.graph, args[index]);
        let is_positive = |index: usize| range(index).low >= MARGIN;
        let is_not_negative = || is_positive(0) || self.is_never_negative(args[0], 4);
        let (is_idle, guarded) = match prim {
            Prim::Div => (self.is_never_zero(ranges, args[1]), Form::Guarded(prim)),
            Prim::Sqrt => (is_not_negative(), Form::RootOfPositive),
            Prim::Clamp => (range(1).high <= range(2).low, Form::MinOfMax),
            Prim::Exp2 => (range(0).low >= -126.0 && range(0).high <= 127.0, Form::Guarded(prim)),
            Prim::Log2 => (is_positive(0), Form::Guarded(prim)),
            // Drivers may take the logarithm of 0 as -127, which a tiny power would make visible.
            Prim::Pow => {
                let has_logarithm = is_positive(0) || (is_not_negative() && range(1).low >= 0.25);
                (has_logarithm && ranges.of(self.graph, value).is_bounded(), Form::Guarded(prim))
            }
            Prim::SmoothStep => (range(0).high + MARGIN <= range(1).low, Form::Guarded(prim)),
            // The languages promise too little of the first four, and no range rules out a NaN.
            Prim::Mod | Prim::Sin | Prim::Cos | Prim::Atan2 | Prim::Finite => {
                return Form::Guarded(prim);
            }
            _ => return Form::Plain(prim),
        };
        if is_idle { Form::Plain(prim) } else { guarded }
    }

    fn is_never_zero(&self, ranges: &Ranges, value: Value) -> bool {
        let is_exact =
            matches!(self.graph[self.graph.source(value)].op, Op::Const(_) | Op::Prim(Prim::Max));
        let is_clear = |range: Interval| {
            if is_exact {
                range.excludes_zero()
            } else {
                range.low >= MARGIN || range.high <= -MARGIN
            }
        };
        (0..self.graph.width(value)).all(|index| is_clear(ranges.component(value, index)))
    }

    /// Whether no rounding can make a value negative, judging by its top `depth` operations.
    fn is_never_negative(&self, value: Value, depth: u32) -> bool {
        let node = &self.graph[value];
        let operand =
            |index: usize| depth > 0 && self.is_never_negative(node.args[index], depth - 1);
        match node.op {
            Op::Const(_) => self
                .graph
                .constant(value)
                .is_some_and(|numbers| numbers.iter().all(|&number| number >= 0.0)),
            Op::Dot | Op::Prim(Prim::Mul) if node.args[0] == node.args[1] => true,
            Op::Prim(
                Prim::Abs | Prim::Sqrt | Prim::Exp2 | Prim::Step | Prim::SmoothStep | Prim::Fract,
            ) => true,
            Op::Prim(Prim::Add | Prim::Mul | Prim::Min) => operand(0) && operand(1),
            Op::Prim(Prim::Max) => operand(0) || operand(1),
            Op::Prim(Prim::Clamp) => operand(1) && operand(2),
            Op::Hold | Op::Within | Op::Swizzle(_) | Op::Enter(_) => operand(0),
            _ => false,
        }
    }
}
