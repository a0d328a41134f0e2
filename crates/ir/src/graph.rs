//! Values, scopes and the graph that holds them.
//!
//! A value comes after its operands, so every pass is a loop over indices and none recurses. The
//! one backward edge, from a carried value to its next, is kept aside.
//!
//! Nothing is placed in a function, loop or guard by hand. A value lives in the deepest scope
//! among its operands, and gets there through `Enter`, `Index` or `Carry`. So what does not depend
//! on a loop is outside it, and a pass can add to a scope at any time: the derivative of a loop is
//! one more carried value of the same loop.

use crate::{Field, Input, Kernel, Kind, Numbers, Prim, Reads, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::{ops::Index, sync::Arc};

/// A value in a [`Graph`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(pub(crate) u32);

impl Value {
    /// The position in the graph, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One call of a function, one loop or one guard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope(pub(crate) u32);

impl Scope {
    /// The outermost scope.
    pub const ROOT: Self = Self(0);
}

/// What a scope is.
#[derive(Clone, Debug)]
pub enum ScopeKind {
    /// The outermost scope.
    Root,
    /// One call of the named function. Shaders print it as a function, once for equal bodies.
    Function(Arc<str>),
    /// A loop with a constant trip count.
    Loop {
        /// The trip count, at least 1.
        count: u32,
        /// Whether the trips are the octaves of a fractal.
        octaves: bool,
    },
    /// Work that is needed only where this boolean is true.
    Guard(Value),
}

#[derive(Clone, Debug)]
pub(crate) struct ScopeEntry {
    pub kind: ScopeKind,
    pub parent: Scope,
    pub depth: u32,
}

/// The place in the source that a value came from. The front end gives the numbers their meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Site(pub u32);

/// A direction to differentiate along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// A component of `uv`.
    Uv(usize),
    /// A component of `position`.
    Position(usize),
    /// One pixel across (0) or up (1). Such a derivative is 0 where filtering is off.
    Screen(usize),
    /// A component of an `Enter` of a function, for the values inside that function.
    Argument(Value, usize),
}

impl Axis {
    /// One component of `uv` or of `position`.
    pub(crate) fn along(space: Input, index: usize) -> Self {
        if space == Input::Uv { Self::Uv(index) } else { Self::Position(index) }
    }
}

/// What filtering takes out of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    /// The variance of the value within the pixel.
    Value,
    /// The variance of its change from one pixel to the next.
    Slope,
}

/// An operation. Operands are listed in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A constant; read it with [`Graph::constant`].
    Const([u32; 4]),
    /// An input.
    Input(Input),
    /// The parameter with this index; in a [`Helper`](crate::Helper), the argument.
    Param(usize),
    /// A primitive. Each operand is a scalar or as wide as the result.
    Prim(Prim),
    /// `[parts..]` joined into a vector.
    Construct,
    /// These components of `[x]`, as many as the result is wide. `x` may be a scalar.
    Swizzle([u8; 4]),
    /// The dot product of two vectors `[a, b]`.
    Dot,
    /// A kernel call, whose results are read with `Field`.
    Kernel(Kernel),
    /// One result of `[call]`.
    Field(Field),
    /// The texel of the [`Atlas`](crate::Atlas) at whole `[x, y]`, from this channel on.
    Texel(usize),
    /// `[x]`, as an argument of a function or moved into a guard.
    Enter(Scope),
    /// `[x]` as the result of a function, or a carried `[x]` after the last trip of its loop.
    Exit(Scope),
    /// A select, `[condition, inside, otherwise]`, that is the way out of a guard.
    Merge(Scope),
    /// The trip of a loop, as a float from 0.
    Index(Scope),
    /// `[first]` on the first trip of a loop, then [`Graph::next`] of the trip before.
    Carry(Scope),
    /// `[x]` with its edges unfiltered, counting as a constant when differentiating. A `select` on
    /// a held condition stays sharp. Back ends copy `x`.
    Hold,
    /// `[x, low, high]`: `x`, promised to be within two scalars. Back ends copy `x`.
    Within,

    /// The derivative of `[x]`. This op and those below are gone after specializing.
    Derivative(Axis),
    /// The variance that filtering has taken out of `[x]`; 0 where filtering is off.
    Lost(Loss),
    /// `[x, value variance, slope variance]`: `x`, and the [`Loss`]es that fading it has caused.
    Blurred,
    /// `[sharp, smooth]`: `smooth` where it is drawn, `sharp` on the way to a position or a seed.
    /// With `[sharp]` alone it is that everywhere.
    Drawn,
    /// `[own, beyond, share]`: `own`, but `beyond` in this share of the pixel where it is drawn.
    Border,
}

/// A value's definition.
#[derive(Clone, Debug)]
pub struct Node {
    /// The operation.
    pub op: Op,
    /// Its operands.
    pub args: SmallVec<[Value; 4]>,
    /// The type of the result.
    pub ty: Type,
    /// The innermost scope that it depends on.
    pub scope: Scope,
    /// The inputs that it depends on.
    pub reads: Reads,
    /// Where it was first written.
    pub site: Site,
    /// What a shader should call it. Names need not be unique or valid identifiers.
    pub name: Option<Arc<str>>,
}

impl Node {
    /// A copy of `args`, made at once and not item by item.
    pub(crate) fn operands(&self) -> SmallVec<[Value; 4]> {
        SmallVec::from_slice(&self.args)
    }

    /// A copy to read while the graph grows.
    pub(crate) fn unnamed(&self) -> Self {
        Self { args: self.operands(), name: None, ..*self }
    }
}

/// Values in dependency order.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(crate) nodes: Vec<Node>,
    pub(crate) scopes: Vec<ScopeEntry>,
    pub(crate) nexts: FxHashMap<Value, Value>,
}

impl Default for Graph {
    fn default() -> Self {
        let root = ScopeEntry { kind: ScopeKind::Root, parent: Scope::ROOT, depth: 0 };
        Self { nodes: Vec::new(), scopes: vec![root], nexts: FxHashMap::default() }
    }
}

impl Index<Value> for Graph {
    type Output = Node;
    #[inline]
    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl Index<Scope> for Graph {
    type Output = ScopeKind;
    #[inline]
    fn index(&self, scope: Scope) -> &ScopeKind {
        &self.scopes[scope.0 as usize].kind
    }
}

fn decode(kind: Kind, bits: u32) -> f64 {
    if kind == Kind::Float { f32::from_bits(bits).into() } else { bits.into() }
}

impl Graph {
    /// The number of values, live or not.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Every value, operands first.
    pub fn values(&self) -> impl DoubleEndedIterator<Item = Value> + use<> {
        (0..self.nodes.len() as u32).map(Value)
    }

    /// The type of a value.
    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self[value].ty
    }

    /// The number of components of a value.
    #[inline]
    pub fn width(&self, value: Value) -> usize {
        self[value].ty.width
    }

    /// The scope around a scope.
    #[inline]
    pub fn parent(&self, scope: Scope) -> Scope {
        self.scopes[scope.0 as usize].parent
    }

    /// How many scopes are around a scope.
    #[inline]
    pub fn depth(&self, scope: Scope) -> u32 {
        self.scopes[scope.0 as usize].depth
    }

    /// The scope of a value that has these operands.
    pub(crate) fn deepest_scope(&self, args: &[Value]) -> Scope {
        let scopes = args.iter().map(|&arg| self[arg].scope);
        scopes.max_by_key(|&scope| self.depth(scope)).unwrap_or(Scope::ROOT)
    }

    /// What a carried value becomes on the next trip.
    pub fn next(&self, carry: Value) -> Value {
        self.nexts[&carry]
    }

    /// The operands of a value and, if it is carried, its next.
    #[inline]
    pub fn dependencies(&self, value: Value) -> impl Iterator<Item = Value> + '_ {
        let node = &self[value];
        let next = matches!(node.op, Op::Carry(_)).then(|| self.nexts.get(&value)).flatten();
        node.args.iter().chain(next).copied()
    }

    /// For each value, whether the roots depend on it.
    pub fn live(&self, roots: impl IntoIterator<Item = Value>) -> Vec<bool> {
        let mut live = vec![false; self.size()];
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut live[value.index()], true) {
                pending.extend(self.dependencies(value));
            }
        }
        live
    }

    /// The components of a constant.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Numbers> {
        let Node { op: Op::Const(bits), ty, .. } = &self[value] else { return None };
        Some(bits.map(|bits| decode(ty.kind, bits)))
    }

    /// Whether a value is a constant with `number` in every component.
    #[inline]
    pub fn is(&self, value: Value, number: f64) -> bool {
        let Node { op: Op::Const(bits), ty, .. } = &self[value] else { return false };
        bits[..ty.width].iter().all(|&bits| decode(ty.kind, bits) == number)
    }

    /// What a value is before it is passed into or out of functions.
    pub fn source(&self, mut value: Value) -> Value {
        loop {
            match self[value].op {
                Op::Enter(_) => {}
                Op::Exit(scope) if matches!(self[scope], ScopeKind::Function(_)) => {}
                _ => return value,
            }
            value = self[value].args[0];
        }
    }

    /// The components of a value that is constant once functions are inlined, such as an octave
    /// count that was passed as an argument.
    pub fn known(&self, value: Value) -> Option<Numbers> {
        match self[value] {
            Node { op: Op::Const(_), .. } => self.constant(value),
            Node { reads: Reads::NONE, .. } => {
                self.evaluate_uniform(value, &mut FxHashMap::default(), |_| None)
            }
            _ => None,
        }
    }

    /// Evaluates a value that depends on no input or kernel. `leaf` gives those of parameters,
    /// carried values and whatever else it knows.
    pub(crate) fn evaluate_uniform(
        &self,
        value: Value,
        found: &mut FxHashMap<Value, Numbers>,
        leaf: impl Fn(&Node) -> Option<Numbers>,
    ) -> Option<Numbers> {
        let mut pending = vec![value];
        while let Some(&top) = pending.last() {
            let node = &self[top];
            let waiting = pending.len();
            pending.extend(node.args.iter().filter(|arg| !found.contains_key(arg)));
            if pending.len() > waiting {
                continue;
            }
            let operands: SmallVec<[_; 4]> =
                node.args.iter().map(|arg| (found[arg], self.width(*arg))).collect();
            let numbers = match node.op {
                Op::Const(_) => self.constant(top),
                Op::Enter(_) | Op::Exit(_) => Some(operands[0].0),
                Op::Carry(_) => leaf(node).map(|_| operands[0].0),
                op => crate::fold::evaluate(op, node.ty, &operands).or_else(|| leaf(node)),
            };
            found.insert(top, numbers?);
            pending.pop();
        }
        found.get(&value).copied()
    }
}
