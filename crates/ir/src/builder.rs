//! Adds values to a graph. Equal values are one value, and constants fold as they arrive.
//!
//! Operands must be well typed: reporting a mismatch to the user is the front end's job.

use crate::numbering::Numbering;
use crate::scopes::Call;
use crate::{Axis, Graph, Input, Kind, Node, Op, Prim, Reads, Scope, Site, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::{ops::Deref, sync::Arc};

/// A graph under construction. It dereferences to the [`Graph`] so far.
#[derive(Clone, Debug, Default)]
pub struct Builder {
    pub(crate) graph: Graph,
    pub(crate) numbering: Numbering,
    /// The results of [`function`](Self::function). Scopes are not value-numbered.
    pub(crate) calls: FxHashMap<Call, Value>,
    /// The site that new values get.
    pub site: Site,
    /// The scope that new scopes open in.
    pub scope: Scope,
}

impl Deref for Builder {
    type Target = Graph;
    #[inline]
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

    /// Makes room for this many more values. They are large, so that growing by halves is slow.
    pub(crate) fn reserve(&mut self, values: usize) {
        self.graph.nodes.reserve(values);
        self.numbering.reserve(values);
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
        self.numbering.find(&self.graph, op, args, ty).unwrap_or_else(|vacancy| {
            let value = self.append(op, args, ty);
            self.numbering.insert(vacancy, value);
            value
        })
    }

    /// Adds a value that is equal to no other.
    pub(crate) fn append(&mut self, op: Op, args: &[Value], ty: Type) -> Value {
        let scope = match op {
            Op::Enter(scope) | Op::Index(scope) | Op::Carry(scope) => scope,
            Op::Exit(scope) | Op::Merge(scope) => self.parent(scope),
            _ => self.deepest_scope(args),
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
            args: SmallVec::from_slice(args),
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

    /// Names a value after another, if that has a name.
    pub(crate) fn name_after(&mut self, value: Value, other: Value, suffix: &str) {
        if let (None, Some(name)) = (&self[value].name, &self[other].name) {
            self.name(value, [name, "_", suffix].concat());
        }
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
        let slopes: Vec<_> =
            (0..of.ty().width).map(|index| self.derivative(x, Axis::along(of, index))).collect();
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
}
