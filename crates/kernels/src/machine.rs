//! The small machine that kernels are written for.

use crate::math;
use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Not, Sub};

/// Arithmetic on floats, wrapping 32-bit integers and booleans.
///
/// The methods from [`name`](Self::name) on only shape traced shader code, and cost nothing
/// elsewhere.
pub trait Machine: Copy {
    /// A float.
    type F: Copy
        + Add<Output = Self::F>
        + Sub<Output = Self::F>
        + Mul<Output = Self::F>
        + Neg<Output = Self::F>;
    /// A wrapping 32-bit integer.
    type U: Copy
        + Add<Output = Self::U>
        + Sub<Output = Self::U>
        + Mul<Output = Self::U>
        + BitAnd<Output = Self::U>
        + BitOr<Output = Self::U>
        + BitXor<Output = Self::U>;
    /// A boolean.
    type B: Copy + BitAnd<Output = Self::B> + BitOr<Output = Self::B> + Not<Output = Self::B>;

    /// A float constant.
    fn float(self, value: f64) -> Self::F;
    /// An integer constant.
    fn uint(self, value: u32) -> Self::U;
    /// A boolean constant.
    fn truth(self, value: bool) -> Self::B;

    /// `a * b + c`, fused where the hardware can.
    fn fma(self, a: Self::F, b: Self::F, c: Self::F) -> Self::F;
    /// `a / b`, for a non-zero `b`.
    fn div(self, a: Self::F, b: Self::F) -> Self::F;
    /// The root of a non-negative number.
    fn sqrt(self, x: Self::F) -> Self::F;
    /// The magnitude.
    fn abs(self, x: Self::F) -> Self::F;
    /// The smaller number.
    fn min(self, a: Self::F, b: Self::F) -> Self::F;
    /// The larger number.
    fn max(self, a: Self::F, b: Self::F) -> Self::F;
    /// Rounds down.
    fn floor(self, x: Self::F) -> Self::F;
    /// Rounds to nearest, ties to even.
    fn round(self, x: Self::F) -> Self::F;

    /// `a < b`.
    fn lt(self, a: Self::F, b: Self::F) -> Self::B;
    /// `a <= b`.
    fn le(self, a: Self::F, b: Self::F) -> Self::B;
    /// `a == b`.
    fn eq(self, a: Self::F, b: Self::F) -> Self::B;
    /// `a < b`, unsigned.
    fn lt_uint(self, a: Self::U, b: Self::U) -> Self::B;
    /// One of two floats.
    fn select(self, condition: Self::B, yes: Self::F, no: Self::F) -> Self::F;
    /// One of two integers.
    fn select_uint(self, condition: Self::B, yes: Self::U, no: Self::U) -> Self::U;

    /// Shifts left by less than 32 bits.
    fn shl(self, x: Self::U, bits: u32) -> Self::U;
    /// Shifts right by less than 32 bits, filling with zeros.
    fn shr(self, x: Self::U, bits: u32) -> Self::U;
    /// A whole number as a two's complement integer, saturating.
    fn to_int(self, whole: Self::F) -> Self::U;
    /// The value of a two's complement integer.
    fn to_float(self, x: Self::U) -> Self::F;
    /// The bits of a float32.
    fn bits(self, x: Self::F) -> Self::U;
    /// The float32 with these bits.
    fn with_bits(self, bits: Self::U) -> Self::F;
    /// Whether work that matters only under `condition` has to run.
    fn may_hold(self, condition: Self::B) -> bool;

    /// Whether two bitwise operations in a row cost no more than one.
    #[inline(always)]
    fn fuses_logic(self) -> bool {
        false
    }

    /// Whether `x` is not a number. This reads bits, because a shader compiler may assume that
    /// every float is one.
    #[inline(always)]
    fn is_nan(self, x: Self::F) -> Self::B {
        self.lt_uint(self.uint(0x7f80_0000), self.bits(x) & self.uint(0x7fff_ffff))
    }

    /// `2^x`, for `x` in [-126, 127].
    #[inline(always)]
    fn exp2(self, x: Self::F) -> Self::F {
        math::exp2_polynomial(self, x)
    }

    /// The binary logarithm of a positive, normal number.
    #[inline(always)]
    fn log2(self, x: Self::F) -> Self::F {
        math::log2_polynomial(self, x)
    }

    /// `x` limited to constant bounds.
    #[inline(always)]
    fn clamp(self, x: Self::F, low: f64, high: f64) -> Self::F {
        self.min(self.max(x, self.float(low)), self.float(high))
    }

    /// The line from `a` to `b`.
    #[inline(always)]
    fn mix(self, a: Self::F, b: Self::F, t: Self::F) -> Self::F {
        self.fma(b - a, t, a)
    }

    /// The dot product.
    #[inline(always)]
    fn dot<const D: usize>(self, a: [Self::F; D], b: [Self::F; D]) -> Self::F {
        let mut sum = a[0] * b[0];
        for axis in 1..D {
            sum = self.fma(a[axis], b[axis], sum);
        }
        sum
    }

    /// `from - dot(a, a)`.
    #[inline(always)]
    fn minus_square<const D: usize>(self, from: Self::F, a: [Self::F; D]) -> Self::F {
        let mut rest = from;
        for axis in 0..D {
            rest = self.fma(-a[axis], a[axis], rest);
        }
        rest
    }

    /// Runs a part of a kernel that is inlined in many places. Only optimised SIMD gains by all those
    /// copies, so other machines share one.
    #[inline(never)]
    fn apart<R>(self, body: impl FnOnce() -> R) -> R {
        body()
    }

    /// Names a float.
    #[inline(always)]
    fn name(self, _name: &str, x: Self::F) -> Self::F {
        x
    }

    /// Names floats as one vector.
    #[inline(always)]
    fn vector<const D: usize>(self, _name: &str, x: [Self::F; D]) -> [Self::F; D] {
        x
    }

    /// Names integers as one vector.
    #[inline(always)]
    fn uints<const D: usize>(self, _name: &str, x: [Self::U; D]) -> [Self::U; D] {
        x
    }

    /// Makes `body` a function of a hash.
    #[inline(always)]
    fn of_hash<const D: usize>(
        self,
        _name: &str,
        hash: Self::U,
        body: impl FnOnce(Self::U) -> [Self::F; D],
    ) -> [Self::F; D] {
        body(hash)
    }

    /// Makes `body` a function that hashes a cell.
    #[inline(always)]
    fn of_cell<const D: usize>(
        self,
        _name: &str,
        cell: [Self::F; D],
        body: impl FnOnce([Self::F; D]) -> Self::U,
    ) -> Self::U {
        body(cell)
    }

    /// Loops over the steps 0, 1, -1, 2, -2, as far as `radius`.
    #[inline(always)]
    fn outward<S: State<Self::F>>(
        self,
        radius: u32,
        mut state: S,
        body: impl Fn(Self::F, S) -> S,
    ) -> S {
        for &step in &[0.0f32, 1.0, -1.0, 2.0, -2.0][..=2 * radius as usize] {
            state = body(self.float(step.into()), state);
        }
        state
    }

    /// [`outward`](Self::outward) to a radius of 1, for a body that is worth unrolling.
    #[inline(always)]
    fn adjacent<S: State<Self::F>>(self, state: S, body: impl Fn(Self::F, S) -> S) -> S {
        self.outward(1, state, body)
    }

    /// Runs `body`, which must leave the state as it is wherever `condition` is false.
    #[inline(always)]
    fn when<S: State<Self::F>>(self, condition: Self::B, state: S, body: impl FnOnce(S) -> S) -> S {
        if self.may_hold(condition) { body(state) } else { state }
    }
}

/// What a loop or a branch carries.
pub trait State<F>: Copy {
    /// Each scalar or vector, with its name.
    fn parts(&mut self) -> Vec<(&'static str, &mut [F])>;
}
