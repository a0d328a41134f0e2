//! Total versions of the functions that shader languages leave undefined or loosely specified.
//!
//! Errors are for float32 arithmetic, and are held by the conformance tests.

use crate::Machine;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI, TAU};

/// The largest finite float32.
pub const LARGEST: f64 = f32::MAX as f64;
/// The smallest normal float32. GPUs flush anything smaller, so it counts as zero everywhere.
pub const SMALLEST: f64 = f32::MIN_POSITIVE as f64;
/// The largest float32 that fits a signed 32-bit integer.
pub const LARGEST_INT: f64 = 2_147_483_520.0;

#[inline(always)]
fn polynomial<M: Machine, const N: usize>(m: M, x: M::F, rising: [f64; N]) -> M::F {
    let mut sum = m.float(rising[N - 1]);
    for index in 1..N {
        sum = m.fma(sum, x, m.float(rising[N - 1 - index]));
    }
    sum
}

#[inline(always)]
fn is_zero<M: Machine>(m: M, x: M::F) -> M::B {
    m.lt(m.abs(x), m.float(SMALLEST))
}

/// -1, 0 or 1.
#[inline(always)]
pub fn sign<M: Machine>(m: M, x: M::F) -> M::F {
    let zero = m.float(0.0);
    m.select(m.lt(zero, x), m.float(1.0), m.select(m.lt(x, zero), m.float(-1.0), zero))
}

/// `a / b`, or 0 if `b` is.
#[inline(always)]
pub fn divide<M: Machine>(m: M, a: M::F, b: M::F) -> M::F {
    m.select(is_zero(m, b), m.float(0.0), m.div(a, b))
}

/// The remainder with the sign of `y`, or 0 if `y` is.
#[inline(always)]
pub fn modulo<M: Machine>(m: M, x: M::F, y: M::F) -> M::F {
    let zero = m.float(0.0);
    let whole = m.name("whole", m.floor(m.div(x, y)));
    let rest = m.name("rest", m.fma(-y, whole, x));
    // A quotient that is an ulp off can floor to the wrong side; this moves the result back. It
    // starts again from `x`, since a tiny negative one is lost in `rest`.
    let next = m.fma(-y, whole + m.float(1.0), x);
    let rest = m.name("rest", m.select(m.le(m.abs(y), m.abs(rest)), next, rest));
    let rest = m.name("rest", m.select(m.lt(rest * sign(m, y), zero), rest + y, rest));
    m.select(is_zero(m, y), zero, m.min(m.max(rest, m.min(y, zero)), m.max(y, zero)))
}

/// The root, or 0 below zero.
#[inline(always)]
pub fn sqrt<M: Machine>(m: M, x: M::F) -> M::F {
    m.sqrt(m.max(x, m.float(0.0)))
}

/// `2^x`, with `x` limited to [-126, 127].
#[inline(always)]
pub fn exp2<M: Machine>(m: M, x: M::F) -> M::F {
    m.exp2(m.clamp(x, -126.0, 127.0))
}

/// The binary logarithm, which is -126 from [`SMALLEST`] down.
#[inline(always)]
pub fn log2<M: Machine>(m: M, x: M::F) -> M::F {
    m.log2(m.max(x, m.float(SMALLEST)))
}

/// `x^y`: 1 if `y` is 0, else 0 if `x` is; a negative `x` needs a whole `y`, and gives 0 otherwise.
#[inline(always)]
pub fn pow<M: Machine>(m: M, x: M::F, y: M::F) -> M::F {
    let (zero, one) = (m.float(0.0), m.float(1.0));
    let magnitude = m.name("magnitude", exp2(m, y * log2(m, m.abs(x))));
    let half = y * m.float(0.5);
    let parity =
        m.select(m.eq(m.floor(half), half), one, m.select(m.eq(m.floor(y), y), -one, zero));
    let signed =
        m.name("power", m.select(m.lt(x, zero), m.name("parity", parity) * magnitude, magnitude));
    m.select(m.eq(y, zero), one, m.select(is_zero(m, x), zero, signed))
}

/// The Hermite step. Edges may be reversed; equal ones give 1 from the edge on.
#[inline(always)]
pub fn smoothstep<M: Machine>(m: M, edge0: M::F, edge1: M::F, x: M::F) -> M::F {
    let hard = m.select(m.lt(x, edge0), m.float(0.0), m.float(1.0));
    let width = m.name("width", edge1 - edge0);
    let t =
        m.name("t", m.select(is_zero(m, width), hard, m.clamp(m.div(x - edge0, width), 0.0, 1.0)));
    ease(m, t)
}

/// The cubic that goes from 0 to 1 and is level at both ends.
#[inline(always)]
pub fn ease<M: Machine>(m: M, t: M::F) -> M::F {
    t * t * m.fma(t, m.float(-2.0), m.float(3.0))
}

/// The sine, within `3e-7 + 1e-7 * |x|`.
#[inline(always)]
pub fn sin<M: Machine>(m: M, x: M::F) -> M::F {
    let turn = part_of_turn(m, x);
    let half = m.float(0.5);
    sin_of_quarter(m, m.max(m.min(turn, half - turn), -half - turn))
}

/// The cosine, within `3e-7 + 1e-7 * |x|`.
#[inline(always)]
pub fn cos<M: Machine>(m: M, x: M::F) -> M::F {
    sin_of_quarter(m, m.float(0.25) - m.abs(part_of_turn(m, x)))
}

#[inline(always)]
fn part_of_turn<M: Machine>(m: M, radians: M::F) -> M::F {
    let turns = m.name("turns", radians * m.float(1.0 / TAU));
    // A GPU may fuse the product into this difference, which a huge angle then takes out of range.
    m.name("turn", m.clamp(turns - m.round(turns), -0.5, 0.5))
}

#[inline(always)]
fn sin_of_quarter<M: Machine>(m: M, turn: M::F) -> M::F {
    let turn = m.name("folded", turn);
    let terms = [TAU, -41.341_677_48, 81.602_230_97, -76.574_984_32, 39.710_848_58];
    m.clamp(
        turn * m.name("series", polynomial(m, m.name("squared", turn * turn), terms)),
        -1.0,
        1.0,
    )
}

/// The angle of `(x, y)` in [-pi, pi], within 5e-7; 0 at the origin.
#[inline(always)]
pub fn atan2<M: Machine>(m: M, y: M::F, x: M::F) -> M::F {
    let (across, up, zero) = (m.abs(x), m.abs(y), m.float(0.0));
    let ratio = m.name("ratio", divide(m, m.min(across, up), m.max(across, up)));
    let terms = [
        0.999_999_911_4,
        -0.333_320_934_5,
        0.199_713_739_1,
        -0.140_294_108_8,
        0.099_427_299_71,
        -0.059_904_234_17,
        0.024_556_735_36,
        -0.004_780_333_101,
    ];
    let angle = m.name("octant", ratio * polynomial(m, m.name("squared", ratio * ratio), terms));
    let angle = m.name("quadrant", m.select(m.lt(across, up), m.float(FRAC_PI_2) - angle, angle));
    let angle = m.name("upper", m.select(m.lt(x, zero), m.float(PI) - angle, angle));
    m.select(m.lt(y, zero), -angle, angle)
}

/// Turns an overflow into the largest float, and a NaN or -0 into 0.
#[inline(always)]
pub fn finite<M: Machine>(m: M, x: M::F) -> M::F {
    // Adding 0 would clear the sign too, but native code folds that away.
    m.select(m.is_nan(x), m.float(0.0), m.clamp(x, -LARGEST, LARGEST) - m.float(-0.0))
}

/// [`Machine::exp2`] where there is no instruction for it; relative error under 2e-7.
#[inline(always)]
pub(crate) fn exp2_polynomial<M: Machine>(m: M, x: M::F) -> M::F {
    let whole = m.round(x);
    let terms = [
        1.0,
        0.693_147_202_9,
        0.240_226_479_1,
        0.055_503_324_6,
        0.009_618_437_352,
        0.001_339_887_898,
        0.000_153_533_746_2,
    ];
    polynomial(m, x - whole, terms) * m.with_bits(m.shl(m.to_int(whole) + m.uint(127), 23))
}

/// [`Machine::log2`] where there is no instruction for it; relative error under 3e-7.
#[inline(always)]
pub(crate) fn log2_polynomial<M: Machine>(m: M, x: M::F) -> M::F {
    // Splitting at the root of a half keeps the mantissa near 1, where the series is short.
    let split = m.uint((FRAC_1_SQRT_2 as f32).to_bits());
    let exponent = (m.bits(x) - split) & m.uint(0xff80_0000);
    let (mantissa, one) = (m.with_bits(m.bits(x) - exponent), m.float(1.0));
    let s = m.div(mantissa - one, mantissa + one);
    let series =
        polynomial(m, s * s, [2.885_390_08, 0.961_798_856_1, 0.576_713_560_9, 0.431_755_749_7]);
    m.fma(s, series, m.to_float(exponent) * m.float(1.0 / f64::from(1 << 23)))
}
