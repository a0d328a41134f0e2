//! The scalar `f64` machine behind the reference evaluator.

use crate::{Machine, math::LARGEST_INT};
use std::num::Wrapping;

/// Runs kernels one sample at a time in double precision.
#[derive(Clone, Copy, Debug)]
pub struct Exact;

impl Machine for Exact {
    type F = f64;
    type U = Wrapping<u32>;
    type B = bool;

    fn float(self, value: f64) -> f64 {
        value
    }
    fn uint(self, value: u32) -> Self::U {
        Wrapping(value)
    }
    fn truth(self, value: bool) -> bool {
        value
    }
    fn fma(self, a: f64, b: f64, c: f64) -> f64 {
        a * b + c
    }
    fn div(self, a: f64, b: f64) -> f64 {
        a / b
    }
    fn sqrt(self, x: f64) -> f64 {
        x.sqrt()
    }
    fn abs(self, x: f64) -> f64 {
        x.abs()
    }
    fn min(self, a: f64, b: f64) -> f64 {
        if a < b { a } else { b }
    }
    fn max(self, a: f64, b: f64) -> f64 {
        if a > b { a } else { b }
    }
    fn floor(self, x: f64) -> f64 {
        x.floor()
    }
    fn round(self, x: f64) -> f64 {
        x.round_ties_even()
    }
    fn lt(self, a: f64, b: f64) -> bool {
        a < b
    }
    fn le(self, a: f64, b: f64) -> bool {
        a <= b
    }
    fn eq(self, a: f64, b: f64) -> bool {
        a == b
    }
    fn lt_uint(self, a: Self::U, b: Self::U) -> bool {
        a < b
    }
    fn select(self, condition: bool, yes: f64, no: f64) -> f64 {
        if condition { yes } else { no }
    }
    fn select_uint(self, condition: bool, yes: Self::U, no: Self::U) -> Self::U {
        if condition { yes } else { no }
    }
    fn shl(self, x: Self::U, bits: u32) -> Self::U {
        Wrapping(x.0 << bits)
    }
    fn shr(self, x: Self::U, bits: u32) -> Self::U {
        Wrapping(x.0 >> bits)
    }

    /// Wraps for as long as an `f64` tells cells apart, so that double precision reaches further.
    fn to_int(self, whole: f64) -> Self::U {
        let resolved = whole.abs() < (1u64 << f64::MANTISSA_DIGITS) as f64;
        Wrapping(if resolved { whole as i64 as u32 } else { whole.min(LARGEST_INT) as i32 as u32 })
    }

    fn to_float(self, x: Self::U) -> f64 {
        f64::from(x.0 as i32)
    }
    fn bits(self, x: f64) -> Self::U {
        Wrapping((x as f32).to_bits())
    }
    fn with_bits(self, bits: Self::U) -> f64 {
        f32::from_bits(bits.0).into()
    }
    fn may_hold(self, condition: bool) -> bool {
        condition
    }
}
