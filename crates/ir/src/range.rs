//! Interval analysis: bounds that each value is certain to keep.
//!
//! Bounds are exact to rounding. A NaN, which only an overflow can make, is not tracked: outputs
//! end in [`Prim::Finite`].

use crate::kernel::Results;
use crate::walk::{Domain, Walk, Wide};
use crate::{Bindings, Field, Graph, Input, Kernel, Kind, Metric, Op, Prim, Schedule, Value};
use matgraph_kernels::math::{LARGEST, SMALLEST};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// The numbers from `low` to `high`. Booleans are 0 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    /// The least.
    pub low: f64,
    /// The greatest.
    pub high: f64,
}

impl Interval {
    /// Every float32.
    #[doc(hidden)]
    pub const ANY: Self = Self::new(-LARGEST, LARGEST);
    /// From 0 to 1.
    pub const UNIT: Self = Self::new(0.0, 1.0);
    const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);

    /// From `low` to `high`.
    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    /// One number.
    pub const fn only(number: f64) -> Self {
        Self::new(number, number)
    }

    /// The least interval around both.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Whether it holds a number.
    pub fn contains(self, number: f64) -> bool {
        self.low <= number && number <= self.high
    }

    /// Whether it says anything useful. What is computed from an unbounded input stays far beyond
    /// this limit.
    #[doc(hidden)]
    pub fn is_bounded(self) -> bool {
        self.magnitude() < 1e15
    }

    /// Whether it is clear of the numbers that count as zero.
    #[doc(hidden)]
    pub fn excludes_zero(self) -> bool {
        self.low >= SMALLEST || self.high <= -SMALLEST
    }

    fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    fn abs(self) -> Self {
        Self::new(self.low.max(-self.high).max(0.0), self.magnitude())
    }

    pub(crate) fn is_point(self) -> bool {
        self.low == self.high
    }

    fn limited(self, to: Self) -> Self {
        Self::new(self.low.max(to.low).min(to.high), self.high.min(to.high).max(to.low))
    }
}

/// The bounds of every live value, over all trips of its loops.
#[derive(Clone, Debug)]
pub struct Ranges(Vec<[Interval; 4]>);

impl Ranges {
    /// Bounds for any inputs and any parameters: what a shader may rely on.
    pub fn universal(graph: &Graph, schedule: &Schedule) -> Self {
        Self::of_domain(graph, schedule, Intervals::anywhere())
    }

    /// Bounds with `position` in `space`, `uv` in its first two axes, and the given times.
    /// Parameters have the values in `bindings`, or any if there are none.
    pub fn new(
        graph: &Graph,
        schedule: &Schedule,
        bindings: Option<&Bindings>,
        space: [Interval; 3],
        time: Interval,
    ) -> Self {
        Self::of_domain(
            graph,
            schedule,
            Intervals { bindings, space, time, ..Intervals::anywhere() },
        )
    }

    /// Not bounds, but where values lie on ground that is gentler than most.
    pub fn gentle(graph: &Graph, schedule: &Schedule) -> Self {
        Self::of_domain(graph, schedule, Intervals { steepest: GENTLE, ..Intervals::anywhere() })
    }

    fn of_domain(graph: &Graph, schedule: &Schedule, mut domain: Intervals) -> Self {
        domain.seen.resize(graph.size(), [Interval::EMPTY; 4]);
        let values = &mut vec![Default::default(); graph.size()];
        Walk { graph, schedule, domain: &mut domain, values }.run();
        Self(domain.seen)
    }

    /// The bounds of one component; any for a value that never runs.
    pub fn component(&self, value: Value, index: usize) -> Interval {
        let seen = self.0[value.index()][index];
        if seen == Interval::EMPTY { Interval::ANY } else { seen }
    }

    /// The bounds of all components together.
    pub fn of(&self, graph: &Graph, value: Value) -> Interval {
        (0..graph.width(value))
            .map(|index| self.component(value, index))
            .fold(Interval::EMPTY, Interval::union)
    }
}

pub(crate) struct Intervals<'a> {
    bindings: Option<&'a Bindings>,
    space: [Interval; 3],
    time: Interval,
    /// The greatest slope of a noise.
    steepest: f64,
    seen: Vec<[Interval; 4]>,
}

impl Intervals<'_> {
    /// For any inputs and any parameters.
    pub fn anywhere() -> Self {
        let (space, time) = ([Interval::ANY; 3], Interval::ANY);
        Self { bindings: None, space, time, steepest: STEEPEST, seen: Vec::new() }
    }
}

fn whole(kind: Kind) -> Interval {
    match kind {
        Kind::Float => Interval::ANY,
        Kind::Uint => Interval::new(0.0, u32::MAX.into()),
        Kind::Bool => Interval::UNIT,
    }
}

/// The bounds of an operation that is monotonic in each operand, from the corners of their box.
fn corners(prim: Prim, [a, b, c]: [Interval; 3]) -> Interval {
    let mut all = Interval::EMPTY;
    for corner in 0..1 << prim.operands().len() {
        let end = |x: Interval, bit: u32| if corner & bit == 0 { x.low } else { x.high };
        all = all.union(Interval::only(prim.eval([end(a, 1), end(b, 2), end(c, 4)])));
    }
    all
}

fn wave(prim: Prim, x: Interval, crest: f64) -> Interval {
    let reaches = |angle: f64| ((x.low - angle) / TAU).ceil() <= (x.high - angle) / TAU;
    let ends = corners(prim, [x; 3]);
    Interval::new(
        if reaches(crest + PI) { -1.0 } else { ends.low },
        if reaches(crest) { 1.0 } else { ends.high },
    )
}

fn power(x: Interval, y: Interval) -> Interval {
    let size = x.abs();
    let mut range =
        corners(Prim::Pow, [Interval::new(size.low.max(SMALLEST), size.high.max(SMALLEST)), y, y]);
    if !size.excludes_zero() || x.low < 0.0 {
        range.low = 0.0;
    }
    let may_be_odd = !y.is_point() || y.low.rem_euclid(2.0) == 1.0;
    if x.low < 0.0 && may_be_odd {
        range.low = -range.high;
    }
    range
}

fn bound(prim: Prim, operands: [Interval; 3]) -> Interval {
    use Prim::*;
    let [a, b, c] = operands;
    if a.is_point() && b.is_point() && c.is_point() {
        return Interval::only(prim.eval([a.low, b.low, c.low]));
    }
    match prim {
        // At the corners of an unbounded `t`, equal ends would cancel to 0.
        Mix if a == b && a.is_point() => a,
        Add => Interval::new(a.low + b.low, a.high + b.high),
        Sub => Interval::new(a.low - b.high, a.high - b.low),
        Mul => {
            let scaled = |x: f64| Interval::only(x * b.low).union(Interval::only(x * b.high));
            scaled(a.low).union(scaled(a.high))
        }
        Neg | Sign | Min | Max | Clamp | Mix | Floor | Round | Sqrt | Exp2 | Log2 | Step
        | Finite | Lt | Le | And | Or | Not | UintLt => corners(prim, operands),
        Div if b.excludes_zero() => corners(prim, operands),
        Div if a.low >= 0.0 && b.low >= 0.0 => Interval::new(0.0, LARGEST),
        Mod => b.union(Interval::only(0.0)),
        Abs => a.abs(),
        Fract if a.low.floor() == a.high.floor() => corners(prim, operands),
        SmoothStep if a.high < b.low || b.high < a.low => corners(prim, operands),
        Fract | SmoothStep => Interval::UNIT,
        Pow => power(a, b),
        Sin => wave(prim, a, FRAC_PI_2),
        Cos => wave(prim, a, 0.0),
        Atan2 if b.low > 0.0 => corners(prim, operands),
        Atan2 => {
            let most = if b.low >= 0.0 { FRAC_PI_2 } else { PI };
            Interval::new(if a.low >= 0.0 { 0.0 } else { -most }, most)
        }
        Select if a.is_point() => {
            if a.low == 0.0 {
                c
            } else {
                b
            }
        }
        Select => b.union(c),
        ToFloat => Interval::new(i32::MIN.into(), i32::MAX.into()),
        Div | Eq | UintAdd | UintSub | UintMul | BitAnd | BitOr | BitXor | Shl | Shr | ToInt
        | Bits | WithBits => whole(prim.kind()),
    }
}

/// Steeper than any noise or distance gets, in lattice coordinates.
const STEEPEST: f64 = 10.0;
/// A fifth of the usual slope of simplex noise, since intervals add up the worst of each octave.
const GENTLE: f64 = 0.5;

/// No point is further than this from the feature of its own cell (0), or from those of both its
/// own and the nearest other cell (1). The border (2) is at most half way to the second.
fn farthest(metric: Metric, dimensions: usize, which: usize) -> f64 {
    let n = dimensions as f64;
    let (first, second) = match metric {
        Metric::Euclidean => (n.sqrt(), n.max(2.25 + 0.25 * (n - 1.0)).sqrt()),
        Metric::Manhattan => (n, n),
        Metric::Chebyshev => (1.0, 1.5),
    };
    [first, second, if metric == Metric::Euclidean { second } else { second / 2.0 }][which]
}

impl Domain for Intervals<'_> {
    type Scalar = Interval;

    fn number(&mut self, _: Kind, number: f64) -> Interval {
        Interval::only(number)
    }

    fn input(&mut self, input: Input, component: usize) -> Interval {
        match input {
            Input::Uv | Input::Position => self.space[component],
            Input::Time => self.time,
            Input::Normal => Interval::new(-1.0, 1.0),
            _ => Interval::ANY,
        }
    }

    fn param(&mut self, index: usize, kind: Kind, component: usize) -> Interval {
        self.bindings
            .map_or(whole(kind), |bindings| Interval::only(bindings.param(index, kind, component)))
    }

    fn prim(&mut self, prim: Prim, operands: [Interval; 3]) -> Interval {
        bound(prim, operands).limited(Interval::ANY)
    }

    fn square(&mut self, x: Interval) -> Interval {
        self.prim(Prim::Mul, [x.abs(); 3])
    }

    fn within(&mut self, [x, low, high]: [Interval; 3]) -> Interval {
        x.limited(Interval::new(low.low, high.high))
    }

    fn kernel(
        &mut self,
        kernel: Kernel,
        operands: &[Wide<Interval>],
        fields: &[Field],
    ) -> Results<Interval> {
        let (p, dimensions) = operands[0];
        let bounds = |field: &Field| match (kernel, *field) {
            (Kernel::Cellular(metric), Field::Value(which)) => {
                [Interval::new(0.0, farthest(metric, dimensions, which)); 4]
            }
            (Kernel::Cellular(_), Field::Slope(_)) | (_, Field::Value(_)) => {
                [Interval::new(-1.0, 1.0); 4]
            }
            (_, Field::Slope(_)) => [Interval::new(-self.steepest, self.steepest); 4],
            (_, Field::Id) => [Interval::UNIT; 4],
            (_, Field::Center) => p.map(|p| Interval::new(p.low - 3.0, p.high + 3.0)),
        };
        fields.iter().map(bounds).collect()
    }

    fn texel(&mut self, _: [Interval; 3], _: usize) -> Interval {
        Interval::UNIT
    }

    fn unresolved(&mut self, op: Op, [sharp, smooth, _]: [Interval; 3]) -> Interval {
        if matches!(op, Op::Drawn | Op::Border) { sharp.union(smooth) } else { Interval::ANY }
    }

    fn may_hold(&mut self, condition: Interval) -> bool {
        condition.high != 0.0
    }

    fn observe(&mut self, value: Value, components: &[Interval; 4]) {
        for (seen, component) in self.seen[value.index()].iter_mut().zip(components) {
            *seen = seen.union(*component);
        }
    }
}
