//! The machine that records kernels as IR, for shaders and for second derivatives.

use crate::kernel::Operands;
use crate::{Builder, Field, Graph, Kernel, Kind, Op, Prim, Schedule, ScopeKind, Type, Value};
use matgraph_kernels::{Machine, State, hash::CHANNEL};
use smallvec::SmallVec;
use std::{cell::RefCell, ops};

/// A function for a shader to call, traced from a kernel.
///
/// Its arguments are `Op::Param`s. It holds its own guards, so every primitive in it is to be
/// printed as the language's plain operation.
#[derive(Clone, Debug)]
pub struct Helper {
    /// A name, shared by helpers that differ only in widths or fields.
    pub name: String,
    /// The name and type of each argument.
    pub params: Vec<(&'static str, Type)>,
    /// The body.
    pub graph: Graph,
    /// Its order.
    pub schedule: Schedule,
    /// The name and value of each result.
    pub results: Vec<(&'static str, Value)>,
}

impl Helper {
    /// The total version of a primitive from floats to a float, with all operands `width` wide.
    pub fn of_prim(prim: Prim, width: usize) -> Option<Self> {
        let params: Vec<_> =
            prim.operands().iter().map(|&name| (name, Type::floats(width))).collect();
        let mut b = Builder::default();
        let args = [0, 1, 2].map(|index| b.param(index.min(params.len() - 1), Type::floats(width)));
        let result = b.trace(|m| Some(prim.run(m, args.map(|arg| m.wrap(arg)))?.value))?;
        Some(Self::new(prim.name().into(), params, b, vec![("result", result)]))
    }

    /// A kernel for operands of these types, computing only `fields`.
    ///
    /// A long noise is spelt out for one channel, with an extra operand that says which. The helper
    /// for several calls that one; drivers inline the calls, and find the work that they share.
    pub fn of_kernel(kernel: Kernel, operands: &[Type], fields: &[Field]) -> Self {
        let mut params: Vec<_> = operands.iter().map(|&ty| ("channel", ty)).collect();
        let ordinary = operands.len() - usize::from(Self::takes_channel(operands));
        (0..ordinary).for_each(|index| params[index].0 = kernel.operand_name(index));
        let mut b = Builder::default();
        b.reserve(400);
        let args: Vec<_> =
            operands.iter().enumerate().map(|(index, &ty)| b.param(index, ty)).collect();
        let is_long = matches!(kernel, Kernel::Noise(_)) && operands[0].width > 2;
        let results = if let Some(&channel) = args.get(ordinary) {
            b.trace_fields(kernel, &args[..ordinary], [channel; 4], fields)
        } else if is_long && fields.iter().any(|field| field.channel() != fields[0].channel()) {
            fields.iter().map(|&field| b.call_channel(kernel, &args, field)).collect()
        } else {
            b.trace_kernel(kernel, &args, fields)
        };
        let names = fields.iter().map(|&field| kernel.field_name(field));
        Self::new(kernel.name(operands[0].width), params, b, names.zip(results).collect())
    }

    /// Whether the operands of a kernel end in the extra one that picks a channel.
    pub fn takes_channel(operands: &[Type]) -> bool {
        operands.len() > 2 && operands.last() == Some(&Type::UINT)
    }

    fn new(
        name: String,
        params: Vec<(&'static str, Type)>,
        b: Builder,
        results: Vec<(&'static str, Value)>,
    ) -> Self {
        let schedule = Schedule::new(&b, results.iter().map(|result| result.1));
        Self { name, params, graph: b.finish(), schedule, results }
    }
}

impl Builder {
    /// Runs code that is written for a machine, recording what it does.
    pub(crate) fn trace<R>(&mut self, body: impl FnOnce(Tracer) -> R) -> R {
        let shared = RefCell::new(std::mem::take(self));
        let result = body(Tracer(&shared));
        *self = shared.into_inner();
        result
    }

    /// Spells out the fields of a kernel call in primitives.
    pub(crate) fn trace_kernel(
        &mut self,
        kernel: Kernel,
        args: &[Value],
        fields: &[Field],
    ) -> Vec<Value> {
        let multipliers = CHANNEL.map(|word| self.uint(word));
        self.trace_fields(kernel, args, multipliers, fields)
    }

    /// A field of a noise, from the call for its channel alone.
    fn call_channel(&mut self, kernel: Kernel, args: &[Value], field: Field) -> Value {
        let args = [args, &[self.uint(CHANNEL[field.channel()])]].concat();
        let call = self.kernel(kernel, &args);
        self.field(
            call,
            if let Field::Value(_) = field { Field::Value(0) } else { Field::Slope(0) },
        )
    }

    fn trace_fields(
        &mut self,
        kernel: Kernel,
        args: &[Value],
        multipliers: [Value; 4],
        fields: &[Field],
    ) -> Vec<Value> {
        let dimensions = self.width(args[0]);
        self.trace(|m| {
            let multipliers = multipliers.map(|multiplier| m.wrap(multiplier));
            let split = |arg: Value| {
                [0, 1, 2, 3].map(|axis| m.build(|b| b.component(arg, axis.min(dimensions - 1))))
            };
            let mut floats: Vec<_> = args.iter().copied().map(split).collect();
            let salt = floats.remove(1);
            let results =
                kernel.run(m, &Operands { dimensions, floats: &floats, salt, multipliers }, fields);
            fields
                .iter()
                .zip(results)
                .map(|(field, result)| m.join(&result[..field.ty(dimensions).width]))
                .collect()
        })
    }

    /// Joins scalars, making vector operations of those that were computed side by side.
    fn vectorize(&mut self, scalars: &[Value]) -> Value {
        let first = self[scalars[0]].unnamed();
        let is_parallel = scalars
            .iter()
            .all(|&scalar| self[scalar].op == first.op && self[scalar].name.is_none())
            && scalars.iter().any(|&scalar| scalar != scalars[0]);
        match first.op {
            Op::Prim(prim) if is_parallel => {
                let operands: SmallVec<[_; 3]> = (0..first.args.len())
                    .map(|index| {
                        let column: SmallVec<[_; 4]> =
                            scalars.iter().map(|&scalar| self[scalar].args[index]).collect();
                        if column.iter().all(|&operand| operand == column[0]) {
                            column[0]
                        } else {
                            self.vectorize(&column)
                        }
                    })
                    .collect();
                self.prim(prim, &operands)
            }
            _ => self.construct(scalars),
        }
    }
}

/// The recording machine.
#[derive(Clone, Copy)]
pub(crate) struct Tracer<'a>(&'a RefCell<Builder>);

/// A recorded value of any kind.
#[derive(Clone, Copy)]
pub(crate) struct Traced<'a> {
    m: Tracer<'a>,
    pub value: Value,
}

impl<'a> Tracer<'a> {
    pub fn wrap(self, value: Value) -> Traced<'a> {
        Traced { m: self, value }
    }

    fn with<R>(self, action: impl FnOnce(&mut Builder) -> R) -> R {
        action(&mut self.0.borrow_mut())
    }

    fn build(self, action: impl FnOnce(&mut Builder) -> Value) -> Traced<'a> {
        self.wrap(self.with(action))
    }

    fn prim<const N: usize>(self, prim: Prim, operands: [Traced; N]) -> Traced<'a> {
        self.build(|b| b.prim(prim, &operands.map(|operand| operand.value)))
    }

    fn join(self, scalars: &[Traced]) -> Value {
        let values: SmallVec<[_; 4]> = scalars.iter().map(|scalar| scalar.value).collect();
        self.with(|b| b.vectorize(&values))
    }

    /// Replaces scalars by the components of what `change` makes of their vector, and names that.
    fn rebind(
        self,
        name: &str,
        scalars: &mut [Traced<'a>],
        change: impl FnOnce(&mut Builder, Value) -> Value,
    ) -> Value {
        let joined = self.join(scalars);
        let vector = self.with(|b| change(b, joined));
        self.with(|b| b.name(vector, name));
        match scalars {
            // In a helper for vectors, one "scalar" is the whole vector.
            [only] => only.value = vector,
            _ => scalars
                .iter_mut()
                .enumerate()
                .for_each(|(index, scalar)| *scalar = self.build(|b| b.component(vector, index))),
        }
        vector
    }

    fn function<const I: usize, const O: usize>(
        self,
        [name, param]: [&str; 2],
        mut input: [Traced<'a>; I],
        body: impl FnOnce([Traced<'a>; I]) -> [Traced<'a>; O],
    ) -> [Traced<'a>; O] {
        let scope = self.with(|b| b.open(ScopeKind::Function(name.into())));
        self.rebind(param, &mut input, |b, input| b.enter(scope, input));
        let output = self.join(&body(input));
        self.with(|b| b.close(scope));
        std::array::from_fn(|index| {
            self.build(|b| {
                let result = b.exit(scope, output);
                b.component(result, index)
            })
        })
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident: $($kind:ident => $prim:ident),+;)+) => {$(
        impl ops::$trait for Traced<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                match self.m.with(|b| b.ty(self.value).kind) {
                    $(Kind::$kind => self.m.prim(Prim::$prim, [self, other]),)+
                    kind => unreachable!("the machine has no such operator on {kind:?}"),
                }
            }
        }
    )+};
}

operators! {
    Add add: Float => Add, Uint => UintAdd;
    Sub sub: Float => Sub, Uint => UintSub;
    Mul mul: Float => Mul, Uint => UintMul;
    BitAnd bitand: Bool => And, Uint => BitAnd;
    BitOr bitor: Bool => Or, Uint => BitOr;
    BitXor bitxor: Uint => BitXor;
}

impl ops::Neg for Traced<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.m.prim(Prim::Neg, [self])
    }
}

impl ops::Not for Traced<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.m.prim(Prim::Not, [self])
    }
}

macro_rules! record {
    ($($method:ident $prim:ident ($($arg:ident),+);)+) => {$(
        fn $method(self, $($arg: Traced<'a>),+) -> Traced<'a> {
            self.prim(Prim::$prim, [$($arg),+])
        }
    )+};
}

impl<'a> Machine for Tracer<'a> {
    type F = Traced<'a>;
    type U = Traced<'a>;
    type B = Traced<'a>;

    record! {
        div Div(a, b); sqrt Sqrt(x); abs Abs(x); min Min(a, b); max Max(a, b); floor Floor(x);
        round Round(x); lt Lt(a, b); le Le(a, b); eq Eq(a, b); lt_uint UintLt(a, b);
        select Select(condition, yes, no); select_uint Select(condition, yes, no); to_int ToInt(x);
        to_float ToFloat(x); bits Bits(x); with_bits WithBits(x); exp2 Exp2(x); log2 Log2(x);
        mix Mix(a, b, t);
    }

    fn float(self, value: f64) -> Self::F {
        self.build(|b| b.float(value))
    }
    fn uint(self, value: u32) -> Self::U {
        self.build(|b| b.uint(value))
    }
    fn truth(self, value: bool) -> Self::B {
        self.build(|b| b.truth(value))
    }

    fn fma(self, a: Self::F, b: Self::F, c: Self::F) -> Self::F {
        match self.with(|graph| (graph[a.value].op, graph[a.value].args.first().copied())) {
            (Op::Prim(Prim::Neg), Some(negated)) => c - self.wrap(negated) * b,
            _ => a * b + c,
        }
    }

    fn shl(self, x: Self::U, bits: u32) -> Self::U {
        self.prim(Prim::Shl, [x, self.uint(bits)])
    }
    fn shr(self, x: Self::U, bits: u32) -> Self::U {
        self.prim(Prim::Shr, [x, self.uint(bits)])
    }
    fn may_hold(self, _: Self::B) -> bool {
        true
    }
    fn clamp(self, x: Self::F, low: f64, high: f64) -> Self::F {
        self.build(|b| b.clamp(x.value, low, high))
    }

    fn dot<const D: usize>(self, a: [Self::F; D], b: [Self::F; D]) -> Self::F {
        let (left, right) = (self.join(&a), self.join(&b));
        self.build(|b| b.dot(left, right))
    }

    fn minus_square<const D: usize>(self, from: Self::F, a: [Self::F; D]) -> Self::F {
        from - self.dot(a, a)
    }
    fn name(self, name: &str, x: Self::F) -> Self::F {
        self.build(|b| b.name(x.value, name))
    }

    fn vector<const D: usize>(self, name: &str, mut x: [Self::F; D]) -> [Self::F; D] {
        self.rebind(name, &mut x, |_, vector| vector);
        x
    }

    fn uints<const D: usize>(self, name: &str, x: [Self::U; D]) -> [Self::U; D] {
        self.vector(name, x)
    }

    fn of_hash<const D: usize>(
        self,
        name: &str,
        hash: Self::U,
        body: impl FnOnce(Self::U) -> [Self::F; D],
    ) -> [Self::F; D] {
        self.function([name, "hash"], [hash], |[hash]| body(hash))
    }

    fn of_cell<const D: usize>(
        self,
        name: &str,
        cell: [Self::F; D],
        body: impl FnOnce([Self::F; D]) -> Self::U,
    ) -> Self::U {
        self.function([name, "vertex"], cell, |cell| [body(cell)])[0]
    }

    fn outward<S: State<Self::F>>(
        self,
        radius: u32,
        mut state: S,
        body: impl Fn(Self::F, S) -> S,
    ) -> S {
        let scope =
            self.with(|b| b.open(ScopeKind::Loop { count: 2 * radius + 1, octaves: false }));
        let mut step = [self.float(0.0)];
        self.rebind("outward", &mut step, |b, first| b.carry(scope, first));
        let carries: Vec<_> = state
            .parts()
            .into_iter()
            .map(|(name, part)| self.rebind(name, part, |b, first| b.carry(scope, first)))
            .collect();
        let [step] = step;
        state = body(step, state);
        let next = self.select(self.lt(self.float(0.0), step), -step, self.float(1.0) - step);
        self.with(|b| b.set_next(step.value, next.value));
        for ((name, part), carry) in state.parts().into_iter().zip(carries) {
            self.rebind(name, part, |b, next| {
                b.set_next(carry, next);
                b.exit(scope, carry)
            });
        }
        self.with(|b| b.close(scope));
        state
    }

    fn when<S: State<Self::F>>(
        self,
        condition: Self::B,
        mut state: S,
        body: impl FnOnce(S) -> S,
    ) -> S {
        let before: Vec<_> = state.parts().into_iter().map(|(_, part)| self.join(part)).collect();
        let scope = self.with(|b| b.open(ScopeKind::Guard(condition.value)));
        for (name, part) in state.parts() {
            self.rebind(name, part, |b, outside| b.enter(scope, outside));
        }
        state = body(state);
        for ((name, part), otherwise) in state.parts().into_iter().zip(before) {
            self.rebind(name, part, |b, inside| b.merge(scope, inside, otherwise));
        }
        self.with(|b| b.close(scope));
        state
    }
}
