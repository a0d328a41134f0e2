//! Operations that work sample by sample.

use super::registers::{Registers, Vectors};
use super::tape::{Operation, Place, WIDEST};
use fearless_simd::prelude::*;
use matgraph_ir::Prim;
use matgraph_kernels::{Lanes, Machine, math};

/// A machine that keeps booleans in words, as all ones or all zeros.
pub(super) trait Words: Machine {
    fn word(self, holds: Self::B) -> Self::F;
    fn holds(self, word: Self::F) -> Self::B;
    /// The value of an integer that is the same for every sample.
    fn shared(self, word: Self::U) -> u32;
}

impl<S: Simd> Words for Lanes<S> {
    #[inline(always)]
    fn word(self, holds: Self::B) -> Self::F {
        holds.to_vector().bitcast()
    }
    #[inline(always)]
    fn holds(self, word: Self::F) -> Self::B {
        S::mask32s::from_vector(word.bitcast())
    }
    #[inline(always)]
    fn shared(self, word: Self::U) -> u32 {
        word[0]
    }
}

/// The samples that an operation is applied to.
pub(super) trait Samples<M: Machine> {
    fn apply(self, m: M, operation: impl Fn([M::F; 3]) -> M::F);
}

/// The current samples of some registers.
pub(super) struct Block<'a> {
    pub registers: &'a Registers<'a>,
    pub operands: [Place; 3],
    pub out: Place,
}

impl<S: Simd> Samples<Lanes<S>> for Block<'_> {
    #[inline(always)]
    fn apply(self, m: Lanes<S>, operation: impl Fn([S::f32s; 3]) -> S::f32s) {
        let (registers, [a, b, c]) = (self.registers, self.operands);
        let (a, b, c) = (registers.reader(a), registers.reader(b), registers.reader(c));
        let out = registers.writer(self.out);
        m.apart(
            #[inline(always)]
            || {
                for line in registers.every(WIDEST) {
                    let (a, b, c, out) =
                        (a.line(line), b.line(line), c.line(line), out.run::<WIDEST>(line));
                    for at in (0..WIDEST / S::f32s::LEN).map(|index| index * S::f32s::LEN) {
                        m.store(out, at, operation([m.load(a, at), m.load(b, at), m.load(c, at)]));
                    }
                }
            },
        );
    }
}

/// Chooses the operation outside the loop over the samples, so that each gets a loop of its own.
#[inline(always)]
pub(super) fn map<M: Words>(m: M, operation: Operation, samples: impl Samples<M>) {
    macro_rules! each {
        (|$operands:pat_param| $result:expr) => {
            samples.apply(
                m,
                #[inline(always)]
                |$operands| $result,
            )
        };
    }
    macro_rules! float_or {
        ($prim:ident: $($float:ident)+; $($pattern:ident => $other:expr,)+) => {
            match $prim {
                $(Prim::$float => each!(|operands| Prim::$float.run(m, operands).unwrap_or(operands[0])),)+
                $(Prim::$pattern => $other,)+
            }
        };
    }
    macro_rules! test {
        (|$a:ident, $b:ident| $mask:expr) => {
            each!(|[$a, $b, _]| m.word($mask))
        };
    }
    macro_rules! words {
        (|$a:ident, $b:pat_param| $result:expr) => {
            each!(|[a, b, _]| {
                let ($a, $b) = (m.bits(a), m.bits(b));
                m.with_bits($result)
            })
        };
    }
    let prim = match operation {
        Operation::MulAdd => return each!(|[a, b, c]| m.fma(a, b, c)),
        Operation::MulSub => return each!(|[a, b, c]| m.fma(a, b, -c)),
        Operation::SubMul => return each!(|[a, b, c]| m.fma(-a, b, c)),
        Operation::Ease => return each!(|[a, b, c]| math::ease(m, m.clamp((a - b) * c, 0.0, 1.0))),
        Operation::Prim(prim) => prim,
    };
    float_or! {
        prim: Add Sub Mul Div Mod Neg Abs Sign Min Max Clamp Mix Floor Round Fract Sqrt Exp2 Log2 Pow Sin Cos Atan2 Step SmoothStep Finite;
        Lt => test!(|a, b| m.lt(a, b)),
        Le => test!(|a, b| m.le(a, b)),
        Eq => test!(|a, b| m.eq(a, b)),
        UintLt => test!(|a, b| m.lt_uint(m.bits(a), m.bits(b))),
        Select => each!(|[condition, yes, no]| m.select(m.holds(condition), yes, no)),
        Not => words!(|a, _| a ^ m.uint(u32::MAX)),
        And => words!(|a, b| a & b),
        Or => words!(|a, b| a | b),
        BitAnd => words!(|a, b| a & b),
        BitOr => words!(|a, b| a | b),
        BitXor => words!(|a, b| a ^ b),
        UintAdd => words!(|a, b| a + b),
        UintSub => words!(|a, b| a - b),
        UintMul => words!(|a, b| a * b),
        Shl => words!(|a, b| m.shl(a, m.shared(b))),
        Shr => words!(|a, b| m.shr(a, m.shared(b))),
        ToInt => each!(|[a, _, _]| m.with_bits(m.to_int(a))),
        ToFloat => each!(|[a, _, _]| m.to_float(m.bits(a))),
        Bits => each!(|[a, _, _]| a),
        WithBits => each!(|[a, _, _]| a),
    }
}
