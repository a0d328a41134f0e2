//! Adds values to a graph. Equal values are one value, and constants fold as they arrive.
//!
//! Operands must be well typed: reporting a mismatch to the user is the front end's job.

use crate::graph::ScopeEntry;
use crate::{Axis, Graph, Input, Kind, Node, Op, Prim, Reads, Scope, ScopeKind, Site, Type, Value};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::{hash::BuildHasher, ops::Deref, sync::Arc};

/// A graph under construction. It dereferences to the [`Graph`] so far.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    graph: Graph,
    /// Each value under the hash of its definition, which only the graph holds.
    numbering: HashTable<(u64, Value)>,
    /// The site that new values get.
    pub site: Site,
    /// The scope that new scopes open in.
    pub scope: Scope,
}

impl Deref for Builder {
    type Target = Graph;
    fn deref(&self) -> &Graph {
        &self.graph
    }
}

/// An operand: a value, or a float constant.
pub trait Operand {
    /// The value.
    fn value(self, builder: &mut Builder) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Builder) -> Value {
        self
    }
}

impl Operand for f64 {
    fn value(self, builder: &mut Builder) -> Value {
        builder.float(self)
    }
}

macro_rules! shorthands {
    ($($method:ident $prim:ident ($($arg:ident),+);)+) => {$(
        #[doc = concat!("[`Prim::", stringify!($prim), "`].")]
        pub fn $method(&mut self, $($arg: impl Operand),+) -> Value {
            let args = [$($arg.value(self)),+];
            self.prim(Prim::$prim, &args)
        }
    )+};
}

impl Builder {
    /// A builder that adds to `graph`. New values are not merged with equal old ones.
    pub(crate) fn extending(graph: Graph) -> Self {
        Self { graph, ..Self::default() }
    }

    /// The finished graph.
    pub fn finish(self) -> Graph {
        self.graph
    }

    /// Adds any operation but `Carry`, simplified.
    pub fn push(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        self.simplify(op, args, ty).unwrap_or_else(|| self.intern(op, args, ty))
    }

    /// Adds an operation as it stands.
    pub(crate) fn intern(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        self.find(op, args, ty).unwrap_or_else(|hash| {
            let value = self.append(op, args, ty);
            self.numbering.insert_unique(hash, (hash, value), |&(hash, _)| hash);
            value
        })
    }

    /// The value with this definition, or else the hash to keep it under.
    fn find(&self, op: Op, args: &[Value], ty: Type) -> Result<Value, u64> {
        let hash = FxBuildHasher.hash_one((op, args, ty));
        let is_it = |node: &Node| node.op == op && node.args[..] == *args && node.ty == ty;
        let found = self.numbering.find(hash, |&(own, value)| own == hash && is_it(&self[value]));
        found.map(|&(_, value)| value).ok_or(hash)
    }

    fn append(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let deepest =
            args.iter().map(|&arg| self[arg].scope).max_by_key(|&scope| self.depth(scope));
        let scope = match op {
            Op::Enter(scope) | Op::Index(scope) | Op::Carry(scope) => scope,
            Op::Exit(scope) | Op::Merge(scope) => self.parent(scope),
            _ => deepest.unwrap_or(Scope::ROOT),
        };
        let own = match op {
            Op::Input(input) => input.reads(),
            Op::Param(_) => Reads::PARAMS,
            Op::Derivative(Axis::Screen(_)) | Op::Lost(_) => Reads::PIXEL,
            _ => Reads::NONE,
        };
        let reads = args.iter().fold(own, |reads, &arg| reads | self[arg].reads);
        self.graph.nodes.push(Node {
            op,
            args: args.into(),
            ty,
            scope,
            reads,
            site: self.site,
            name: None,
        });
        Value(self.size() as u32 - 1)
    }

    /// Names a value, unless it has a name already or is an input, a parameter or a constant.
    pub fn name(&mut self, value: Value, name: impl Into<Arc<str>>) -> Value {
        let node = &mut self.graph.nodes[value.index()];
        if node.name.is_none() && !matches!(node.op, Op::Const(_) | Op::Input(_) | Op::Param(_)) {
            node.name = Some(name.into());
        }
        value
    }

    /// A constant. Floats round to the nearest finite float32, and a NaN becomes 0.
    pub fn numbers(&mut self, kind: Kind, numbers: &[f64]) -> Value {
        let mut bits = [0; 4];
        for (bits, &number) in bits.iter_mut().zip(numbers) {
            *bits = match kind {
                // Adding 0 drops the sign of a zero, which no operation reads.
                Kind::Float => (Prim::Finite.eval([number; 3]) as f32 + 0.0).to_bits(),
                Kind::Uint | Kind::Bool => number as u32,
            };
        }
        self.intern(Op::Const(bits), &[], Type { kind, width: numbers.len() })
    }

    /// A float constant.
    pub fn float(&mut self, number: f64) -> Value {
        self.numbers(Kind::Float, &[number])
    }

    /// A constant vector of floats.
    pub fn floats(&mut self, numbers: &[f64]) -> Value {
        self.numbers(Kind::Float, numbers)
    }

    /// An integer constant.
    pub fn uint(&mut self, number: u32) -> Value {
        self.numbers(Kind::Uint, &[number.into()])
    }

    /// A boolean constant.
    pub fn truth(&mut self, truth: bool) -> Value {
        self.numbers(Kind::Bool, &[truth.into()])
    }

    /// The zero of a type.
    pub fn zero(&mut self, ty: Type) -> Value {
        self.numbers(ty.kind, &[0.0; 4][..ty.width])
    }

    /// An input.
    pub fn input(&mut self, input: Input) -> Value {
        self.intern(Op::Input(input), &[], input.ty())
    }

    /// The parameter with this index in [`Program::params`](crate::Program::params).
    pub fn param(&mut self, index: usize, ty: Type) -> Value {
        self.intern(Op::Param(index), &[], ty)
    }

    /// A primitive, as wide as its widest operand.
    pub fn prim(&mut self, prim: Prim, args: &[Value]) -> Value {
        let width = args.iter().map(|&arg| self.width(arg)).max().unwrap_or(1);
        debug_assert!(args.iter().all(|&arg| [1, width].contains(&self.width(arg))), "{prim:?}");
        let kind = if prim == Prim::Select { self.ty(args[1]).kind } else { prim.kind() };
        self.push(Op::Prim(prim), args, Type { kind, width })
    }

    shorthands! {
        add Add(a, b); sub Sub(a, b); mul Mul(a, b); div Div(a, b); neg Neg(x); abs Abs(x);
        sign Sign(x); min Min(a, b); max Max(a, b); clamp Clamp(x, low, high); mix Mix(a, b, t);
        floor Floor(x); round Round(x); fract Fract(x); sqrt Sqrt(x); exp2 Exp2(x); log2 Log2(x);
        pow Pow(x, y); sin Sin(x); cos Cos(x); step Step(edge, x);
        smoothstep SmoothStep(edge0, edge1, x); lt Lt(a, b); le Le(a, b);
        select Select(condition, yes, no);
    }

    /// `a * b + c`.
    pub fn mul_add(&mut self, a: impl Operand, b: impl Operand, c: impl Operand) -> Value {
        let product = self.mul(a, b);
        self.add(product, c)
    }

    /// Joins scalars and vectors of one kind, four components at most.
    pub fn construct(&mut self, parts: &[Value]) -> Value {
        let width = parts.iter().map(|&part| self.width(part)).sum();
        self.push(Op::Construct, parts, self.ty(parts[0]).with_width(width))
    }

    /// Picks components.
    pub fn swizzle(&mut self, x: Value, components: &[usize]) -> Value {
        let picks =
            std::array::from_fn(|index| components.get(index).map_or(0, |&pick| pick as u8));
        self.push(Op::Swizzle(picks), &[x], self.ty(x).with_width(components.len()))
    }

    /// One component; a scalar stands for all of them.
    pub fn component(&mut self, x: Value, index: usize) -> Value {
        if self.width(x) == 1 { x } else { self.swizzle(x, &[index]) }
    }

    /// Every component.
    pub fn components(&mut self, x: Value) -> SmallVec<[Value; 4]> {
        (0..self.width(x)).map(|index| self.component(x, index)).collect()
    }

    /// Repeats a scalar `width` times, and leaves a vector as it is.
    pub fn splat(&mut self, x: Value, width: usize) -> Value {
        if self.width(x) < width { self.swizzle(x, &[0; 4][..width]) } else { x }
    }

    /// The dot product of two floats of one width.
    pub fn dot(&mut self, a: Value, b: Value) -> Value {
        if self.width(a) == 1 { self.mul(a, b) } else { self.push(Op::Dot, &[a, b], Type::FLOAT) }
    }

    /// The Euclidean length.
    pub fn length(&mut self, x: Value) -> Value {
        if self.width(x) == 1 {
            return self.abs(x);
        }
        let squared = self.dot(x, x);
        self.sqrt(squared)
    }

    /// `x` at unit length, or 0 if it has none.
    pub fn normalize(&mut self, x: Value) -> Value {
        let length = self.length(x);
        let unit = self.div(x, length);
        self.within(unit, -1.0, 1.0)
    }

    /// `x`, promised to be within bounds that range analysis could not find.
    pub fn within(&mut self, x: Value, low: impl Operand, high: impl Operand) -> Value {
        let args = [x, low.value(self), high.value(self)];
        self.push(Op::Within, &args, self.ty(x))
    }

    /// The derivative of a float or a vector.
    pub fn derivative(&mut self, x: Value, axis: Axis) -> Value {
        self.push(Op::Derivative(axis), &[x], self.ty(x))
    }

    /// The gradient of a float with respect to [`Input::Uv`] or [`Input::Position`].
    pub fn gradient(&mut self, x: Value, of: Input) -> Value {
        let axis = if of == Input::Uv { Axis::Uv } else { Axis::Position };
        let slopes: Vec<_> =
            (0..of.ty().width).map(|index| self.derivative(x, axis(index))).collect();
        self.construct(&slopes)
    }

    /// How much `x` changes across a pixel; 0 where filtering is off.
    ///
    /// For a float this is the length of its screen gradient. For a vector it is the RMS length of
    /// its two screen derivatives. Either way a ramp of one unit a pixel gives 1.
    pub fn footprint(&mut self, x: Value) -> Value {
        let [across, up] = [0, 1].map(|axis| {
            let change = self.derivative(x, Axis::Screen(axis));
            self.dot(change, change)
        });
        let sum = self.add(across, up);
        let squared = self.mul(sum, if self.width(x) == 1 { 1.0 } else { 0.5 });
        let footprint = self.sqrt(squared);
        let footprint = self.name(footprint, "footprint");
        self.hold(footprint)
    }

    /// `x` with its edges unfiltered, as on the way to a position. It keeps its derivatives.
    pub fn sharp(&mut self, x: Value) -> Value {
        self.push(Op::Drawn, &[x], self.ty(x))
    }

    /// See [`Op::Hold`].
    pub fn hold(&mut self, x: Value) -> Value {
        self.push(Op::Hold, &[x], self.ty(x))
    }

    /// Opens a scope inside the current one and makes it current, until [`close`](Self::close).
    /// Bring operands in with [`enter`](Self::enter) or [`carry`](Self::carry), and results out
    /// with [`exit`](Self::exit) or [`merge`](Self::merge).
    pub fn open(&mut self, kind: ScopeKind) -> Scope {
        let mut parent = self.scope;
        while self.is_dissolved(parent) {
            parent = self.parent(parent);
        }
        let depth = self.depth(parent) + 1;
        self.graph.scopes.push(ScopeEntry { kind, parent, depth });
        self.scope = Scope(self.scopes.len() as u32 - 1);
        self.scope
    }

    /// Whether a scope is a guard that always runs, and so holds nothing.
    pub(crate) fn is_dissolved(&self, scope: Scope) -> bool {
        matches!(self[scope], ScopeKind::Guard(condition) if self.is(condition, 1.0))
    }

    /// Makes the scope around `scope` current. Close a loop after setting its nexts.
    pub fn close(&mut self, scope: Scope) {
        self.scope = self.parent(scope);
        if matches!(self[scope], ScopeKind::Loop { .. }) {
            self.settle_reads(scope);
        }
    }

    /// A carried value also reads whatever its next does, and so does all that follows from it.
    fn settle_reads(&mut self, scope: Scope) {
        let Ok(index) = self.find(Op::Index(scope), &[], Type::FLOAT) else { return };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for value in (index.0..self.size() as u32).map(Value) {
                let reads = self
                    .dependencies(value)
                    .fold(self[value].reads, |all, arg| all | self[arg].reads);
                changed |=
                    std::mem::replace(&mut self.graph.nodes[value.index()].reads, reads) != reads;
            }
        }
    }

    /// `x` as an argument of a function, or moved into a guard.
    pub fn enter(&mut self, scope: Scope, x: Value) -> Value {
        self.push(Op::Enter(scope), &[x], self.ty(x))
    }

    /// `x` as a named argument of a function.
    pub(crate) fn argument(&mut self, function: Scope, x: Value, name: &str) -> Value {
        let x = self.enter(function, x);
        self.name(x, name)
    }

    /// The same, unless `x` is a constant, which can then fold in the function.
    pub(crate) fn variable_argument(&mut self, function: Scope, x: Value, name: &str) -> Value {
        if self.constant(x).is_some() { x } else { self.argument(function, x, name) }
    }

    /// Makes `body` a function of the named arguments. Constants among them fold into it.
    pub(crate) fn function<const N: usize>(
        &mut self,
        name: &str,
        arguments: [(&str, Value); N],
        body: impl FnOnce(&mut Self, [Value; N]) -> Value,
    ) -> Value {
        let scope = self.open(ScopeKind::Function(name.into()));
        let arguments = arguments.map(|(name, x)| self.variable_argument(scope, x, name));
        let result = body(self, arguments);
        self.close(scope);
        self.exit(scope, result)
    }

    /// `x` as the result of a function, or a carried `x` after the last trip.
    pub fn exit(&mut self, scope: Scope, x: Value) -> Value {
        self.push(Op::Exit(scope), &[x], self.ty(x))
    }

    /// `inside` where a guard's condition holds, and elsewhere `otherwise`, from outside it.
    pub fn merge(&mut self, guard: Scope, inside: Value, otherwise: Value) -> Value {
        let ScopeKind::Guard(condition) = self[guard] else { panic!("only a guard merges") };
        let width = self.width(inside).max(self.width(otherwise));
        let args = [condition, self.splat(inside, width), self.splat(otherwise, width)];
        self.push(Op::Merge(guard), &args, self.ty(args[1]))
    }

    /// The trip of a loop, as a float from 0.
    pub fn trip(&mut self, scope: Scope) -> Value {
        self.intern(Op::Index(scope), &[], Type::FLOAT)
    }

    /// A new carried value of a loop, which needs a [`set_next`](Self::set_next).
    pub fn carry(&mut self, scope: Scope, first: Value) -> Value {
        self.carry_reading(scope, first, Reads::NONE)
    }

    /// A carried value that is known to read `reads` before its next is.
    pub(crate) fn carry_reading(&mut self, scope: Scope, first: Value, reads: Reads) -> Value {
        // The index marks where the loop's values begin.
        self.trip(scope);
        let carry = self.append(Op::Carry(scope), &[first], self.ty(first));
        self.graph.nodes[carry.index()].reads = self[first].reads | reads;
        carry
    }

    /// Says what a carried value becomes on the next trip.
    pub fn set_next(&mut self, carry: Value, next: Value) {
        let next = self.splat(next, self.width(carry));
        self.graph.nexts.insert(carry, next);
    }
}
