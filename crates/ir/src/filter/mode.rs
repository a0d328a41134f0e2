//! Decides how each value may be filtered, from what happens to it on the way to an output.
//!
//! The average of a function is not the function of the average. A filtered `fract` passes through
//! 0.5 where it wraps, which is right on its way to a colour and draws a false line on its way to
//! a `smoothstep`. So a value is computed once for each [`Mode`] that its users need.

use crate::{Axis, Field, Graph, Kernel, Op, Prim, Reads, Scope, Value};
use rustc_hash::FxHashMap;

/// What lies between a value and the output, from the least filtering to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Mode {
    /// Nothing is filtered.
    Exact,
    /// A position, a seed or a `floor`: noises fade, edges stay sharp.
    Position,
    /// A gradient: smooth patterns fade too. A filtered step would gain a false slope.
    Relief,
    /// A product with something that wraps at the same place: steps are filtered, wraps are not.
    Shared,
    /// A curve: stripes are filtered across their wraps, a bare `fract` is not.
    Bent,
    /// Only sums and independent factors: everything is filtered.
    Linear,
}

impl Mode {
    pub const ALL: [Self; 6] =
        [Self::Exact, Self::Position, Self::Relief, Self::Shared, Self::Bent, Self::Linear];

    /// Those whose bits are set.
    pub fn all_in(bits: u8) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |&mode| bits >> mode as u8 & 1 == 1)
    }
}

/// What lies between the inputs and a value.
#[derive(Clone, Copy, Default, PartialEq)]
struct Upstream {
    /// A way from `uv` or `position` that is not held. A fade by a footprint has none, so no edge.
    moves: bool,
    /// Something that is filtered in any mode but `Exact`.
    fades: bool,
    /// Something that is filtered only where it is drawn.
    has_edges: bool,
    /// One bit for each sawtooth, modulo 64. A collision only costs some filtering.
    sawteeth: u64,
    /// The value is a distance, so it mirrors at 0.
    is_distance: bool,
}

pub(crate) struct Modes<'a> {
    graph: &'a Graph,
    upstream: Vec<Upstream>,
}

impl<'a> Modes<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let mut modes = Self { graph, upstream: vec![Upstream::default(); graph.size()] };
        let mut carries = FxHashMap::<_, Vec<_>>::default();
        graph.nexts.iter().for_each(|(&carry, &next)| carries.entry(next).or_default().push(carry));
        // Only carried values look ahead, so going back to one that changes repeats just its loop.
        let mut index = 0;
        while index < graph.size() as u32 {
            modes.update(Value(index));
            let fed = carries.get(&Value(index)).into_iter().flatten();
            let changed = fed.filter(|&&carry| carry.0 < index && modes.update(carry));
            index = changed.min().map_or(index, |carry| carry.0) + 1;
        }
        modes
    }

    /// Returns whether anything changed.
    fn update(&mut self, value: Value) -> bool {
        let upstream = self.gather(value);
        std::mem::replace(&mut self.upstream[value.index()], upstream) != upstream
    }

    fn gather(&self, value: Value) -> Upstream {
        let node = &self.graph[value];
        let mut all =
            Upstream { is_distance: self.measures_distance(value), ..Upstream::default() };
        for (index, operand) in self.graph.dependencies(value).enumerate() {
            let own = self.upstream[operand.index()];
            all.moves |= own.moves && node.op != Op::Hold;
            all.fades |= own.fades;
            if (own.has_edges || own.sawteeth != 0) && self.limit(value, index) > Mode::Position {
                all.has_edges |= own.has_edges;
                all.sawteeth |= own.sawteeth;
            }
        }
        if node.reads.any(Reads::SPACE) {
            use Prim::*;
            all.moves |= matches!(node.op, Op::Input(_) | Op::Border);
            all.fades |= matches!(node.op, Op::Derivative(Axis::Screen(_)) | Op::Lost(_));
            all.has_edges |= matches!(
                node.op,
                Op::Drawn
                    | Op::Border
                    | Op::Field(Field::Id)
                    | Op::Prim(Step | SmoothStep | Lt | Le | Fract | Mod | Sin | Cos)
            );
            all.has_edges |= node.op == Op::Prim(Pow) && all.fades;
            all.has_edges &= all.moves;
            match node.op {
                Op::Prim(Fract | Mod) => all.sawteeth |= 1 << (value.index() * 5 % 64),
                // The components of one sawtooth wrap in different places.
                Op::Swizzle(picks)
                    if node.ty.width == 1
                        && self.graph[self.graph.source(node.args[0])].op == Op::Prim(Fract) =>
                {
                    all.sawteeth = all.sawteeth.rotate_left(picks[0].into());
                }
                _ => {}
            }
        }
        all
    }

    fn measures_distance(&self, value: Value) -> bool {
        let node = &self.graph[value];
        let operand = |index: usize| self.upstream[node.args[index].index()].is_distance;
        let is_cell =
            |index: usize| self.graph[self.graph.source(node.args[index])].op == Op::Drawn;
        match node.op {
            Op::Prim(Prim::Abs) => true,
            Op::Field(_) => {
                matches!(self.graph[node.args[0]].op, Op::Kernel(Kernel::Cellular(_)))
                    && node.ty.width == 1
            }
            Op::Prim(Prim::Min) => operand(0) && operand(1),
            Op::Prim(Prim::Sub) => operand(0) && operand(1) && is_cell(0) && is_cell(1),
            Op::Enter(_) | Op::Exit(_) | Op::Swizzle(_) | Op::Drawn => operand(0),
            _ => false,
        }
    }

    /// Whether a value changes across space other than through holds.
    pub fn moves(&self, value: Value) -> bool {
        self.upstream[value.index()].moves
    }

    /// Whether a value follows from a noise, or from another field that fades.
    pub fn fades(&self, value: Value) -> bool {
        self.upstream[value.index()].fades
    }

    pub fn is_distance(&self, value: Value) -> bool {
        self.upstream[value.index()].is_distance
    }

    /// The most filtering that an operation lets through to one of its operands.
    fn limit(&self, value: Value, operand: usize) -> Mode {
        use Prim::*;
        let node = &self.graph[value];
        let sawteeth = || node.args.iter().map(|arg| self.upstream[arg.index()].sawteeth);
        let overlap =
            || sawteeth().try_fold(0, |all, own| (all & own == 0).then_some(all | own)).is_none();
        match (node.op, operand) {
            (Op::Kernel(_) | Op::Texel(_) | Op::Hold | Op::Derivative(Axis::Screen(_)), _)
            | (Op::Prim(Floor | Round | Sign | Fract | Mod | Sin | Cos | Eq | ToInt | Bits), _)
            | (Op::Merge(_) | Op::Drawn, 0)
            | (Op::Border, 2)
            | (Op::Blurred | Op::Within, 1..) => Mode::Position,
            (Op::Derivative(_) | Op::Lost(_), _) => Mode::Relief,
            (Op::Prim(Add | Sub), _) => Mode::Linear,
            (Op::Prim(_) | Op::Dot, _) if overlap() => Mode::Shared,
            (Op::Prim(Mul | Mix | Neg | Select | And | Or | Not), _) | (Op::Prim(Div), 0) => {
                Mode::Linear
            }
            (Op::Prim(_), _) => Mode::Bent,
            _ => Mode::Linear,
        }
    }

    /// The mode of an operand, or of the next of a carried value, when `value` is in `mode`.
    pub fn of_operand(&self, value: Value, mode: Mode, operand: usize) -> Mode {
        if mode <= Mode::Position { mode } else { mode.min(self.limit(value, operand)) }
    }

    /// The first mode that gives the same result as `mode`, so that equal work is done once.
    pub fn simplest(&self, value: Value, mode: Mode) -> Mode {
        let upstream = self.upstream[value.index()];
        let mode = match mode {
            _ if !upstream.has_edges => mode.min(Mode::Position),
            Mode::Bent | Mode::Linear if upstream.sawteeth == 0 => Mode::Shared,
            _ => mode,
        };
        // Inside a scope the exact and the filtered copy must not mix.
        let is_exact =
            mode == Mode::Position && !upstream.fades && self.graph[value].scope == Scope::ROOT;
        if is_exact { Mode::Exact } else { mode }
    }
}
