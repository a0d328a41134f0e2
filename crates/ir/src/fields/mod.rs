//! The random fields of the op library, as functions on a [`Builder`].
//!
//! Positions are one to four floats (two or three for cells), seeds are integers, and every other
//! operand is one float. Each field fades to its own mean as its features fall below a pixel, and
//! says how much variance that lost.

mod cells;
mod fractal;
mod octave;

pub use cells::{Cells, PatternMoments, cellular, checker, fade_pattern, hash};
pub use fractal::{Fractal, MAX_OCTAVES, OpenFractal, Shape, fractal, warp};
pub use octave::noise;

use crate::{Builder, Kind, Op, Operand, Prim, Value};

/// Mixes a seed into a key. Fields of different `family` are unrelated under one seed.
fn key(b: &mut Builder, seed: Value, family: u32) -> Value {
    let family = b.uint(family.wrapping_mul(0x9e37_79b9));
    b.function("seed_key", [("seed", seed)], &[family], |b, [seed]| {
        let sum = b.prim(Prim::UintAdd, &[seed, family]);
        let sum = b.name(sum, "sum");
        b.trace(|m| matgraph_kernels::hash::scramble(m, m.wrap(sum)).value)
    })
}

/// One word for each axis.
fn salt(b: &mut Builder, key: Value, dimensions: usize) -> Value {
    let multipliers = [0x85eb_ca6b_u32, 0xc2b2_ae35, 0x27d4_eb2f, 0x1656_67b1].map(f64::from);
    let (multipliers, shift) = (b.numbers(Kind::Uint, &multipliers[..dimensions]), b.uint(15));
    let high = b.prim(Prim::Shr, &[key, shift]);
    let mixed = b.prim(Prim::BitXor, &[key, high]);
    let salt = b.prim(Prim::UintMul, &[mixed, multipliers]);
    b.name(salt, "salt")
}

/// The variances of value and slope that a wave loses when the fraction `gone` of it fades at this
/// footprint. `slopes` is the mean square of its slope.
pub(crate) fn losses(
    b: &mut Builder,
    gone: Value,
    footprint: Value,
    variance: impl Operand,
    slopes: impl Operand,
) -> [Value; 2] {
    let (squared, rest, area) = (b.mul(gone, gone), b.sub(2.0, gone), b.mul(footprint, footprint));
    let (energy, steepness) = (b.mul(gone, rest), b.mul(area, slopes));
    [b.mul(squared, variance), b.mul(energy, steepness)]
}

fn blurred(b: &mut Builder, x: Value, [variance, slopes]: [Value; 2]) -> Value {
    b.push(Op::Blurred, &[x, variance, slopes], b.ty(x))
}

/// A value that is `sharp` on the way to a position or a seed.
fn drawn(b: &mut Builder, sharp: Value, smooth: Value) -> Value {
    b.push(Op::Drawn, &[sharp, smooth], b.ty(sharp))
}
