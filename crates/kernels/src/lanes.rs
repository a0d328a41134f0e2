//! The SIMD machine.

use crate::{Machine, math::LARGEST_INT};
use fearless_simd::prelude::*;

/// Runs kernels on the native vectors of one instruction set.
#[derive(Clone, Copy, Debug)]
pub struct Lanes<S>(pub S);

/// WebAssembly's own minimum and maximum take eight instructions on x86-64. A comparison and a
/// choice become `pmin` and `pmax`, which take one.
const COMPARES: bool = cfg!(target_family = "wasm");

impl<S: Simd> Machine for Lanes<S> {
    type F = S::f32s;
    type U = S::u32s;
    type B = S::mask32s;

    #[inline(always)]
    fn float(self, value: f64) -> Self::F {
        S::f32s::splat(self.0, value as f32)
    }
    #[inline(always)]
    fn uint(self, value: u32) -> Self::U {
        S::u32s::splat(self.0, value)
    }
    #[inline(always)]
    fn truth(self, value: bool) -> Self::B {
        S::mask32s::splat(self.0, value)
    }
    #[inline(always)]
    fn fma(self, a: Self::F, b: Self::F, c: Self::F) -> Self::F {
        a.mul_add(b, c)
    }
    #[inline(always)]
    fn div(self, a: Self::F, b: Self::F) -> Self::F {
        a / b
    }
    #[inline(always)]
    fn sqrt(self, x: Self::F) -> Self::F {
        x.sqrt()
    }
    #[inline(always)]
    fn abs(self, x: Self::F) -> Self::F {
        x.abs()
    }
    #[inline(always)]
    fn min(self, a: Self::F, b: Self::F) -> Self::F {
        if COMPARES { a.simd_lt(b).select(a, b) } else { a.min(b) }
    }
    #[inline(always)]
    fn max(self, a: Self::F, b: Self::F) -> Self::F {
        if COMPARES { b.simd_lt(a).select(a, b) } else { a.max(b) }
    }
    #[inline(always)]
    fn floor(self, x: Self::F) -> Self::F {
        x.floor()
    }
    #[inline(always)]
    fn round(self, x: Self::F) -> Self::F {
        x.round_ties_even()
    }
    #[inline(always)]
    fn lt(self, a: Self::F, b: Self::F) -> Self::B {
        a.simd_lt(b)
    }
    #[inline(always)]
    fn le(self, a: Self::F, b: Self::F) -> Self::B {
        a.simd_le(b)
    }
    #[inline(always)]
    fn eq(self, a: Self::F, b: Self::F) -> Self::B {
        a.simd_eq(b)
    }
    #[inline(always)]
    fn lt_uint(self, a: Self::U, b: Self::U) -> Self::B {
        a.simd_lt(b)
    }
    #[inline(always)]
    fn select(self, condition: Self::B, yes: Self::F, no: Self::F) -> Self::F {
        condition.select(yes, no)
    }
    #[inline(always)]
    fn select_uint(self, condition: Self::B, yes: Self::U, no: Self::U) -> Self::U {
        condition.select(yes, no)
    }
    #[inline(always)]
    fn shl(self, x: Self::U, bits: u32) -> Self::U {
        x << bits
    }
    #[inline(always)]
    fn shr(self, x: Self::U, bits: u32) -> Self::U {
        x >> bits
    }
    #[inline(always)]
    fn to_int(self, whole: Self::F) -> Self::U {
        // Every instruction set already saturates downwards.
        whole.min(self.float(LARGEST_INT)).to_int::<S::i32s>().bitcast()
    }
    #[inline(always)]
    fn to_float(self, x: Self::U) -> Self::F {
        x.bitcast::<S::i32s>().to_float()
    }
    #[inline(always)]
    fn bits(self, x: Self::F) -> Self::U {
        x.bitcast()
    }
    #[inline(always)]
    fn with_bits(self, bits: Self::U) -> Self::F {
        bits.bitcast()
    }
    #[inline(always)]
    fn may_hold(self, condition: Self::B) -> bool {
        condition.any_true()
    }
    // Without optimisation, each inlined value keeps a slot of its own, and one frame could fill
    // the stack of a main thread on Windows.
    #[cfg(not(unoptimized))]
    #[inline(always)]
    fn apart<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }
    #[cfg(not(unoptimized))]
    #[inline(always)]
    fn adjacent<T: crate::State<Self::F>>(self, state: T, body: impl Fn(Self::F, T) -> T) -> T {
        body(self.float(-1.0), body(self.float(1.0), body(self.float(0.0), state)))
    }
}
