//! One octave of noise: its place on the lattice, and how it fades.

use super::{blurred, key, losses, salt};
use crate::{Basis, Builder, Field, Kernel, Prim, Scope, ScopeKind, Value};
use matgraph_kernels::{hash::INT_RANGE, simplex, statistics::Moments};

pub(super) const FAMILY: u32 = 1;

/// A noise of `channels` independent components, each within [-1, 1].
pub fn noise(b: &mut Builder, p: Value, basis: Basis, seed: Value, channels: usize) -> Value {
    let moments = Moments::of_noise(basis, b.width(p));
    let (footprint, key) = (b.footprint(p), key(b, seed, FAMILY));
    let (gone, p, one) =
        (faded(b, footprint, moments.bandwidth), to_lattice(b, p, basis), b.float(1.0));
    let octave = Octave::open(b, p, one, key, gone, basis);
    let value = octave.value(b, channels);
    let value = octave.fade(b, value, 0.0);
    octave.close(b);
    let losses = losses(b, gone, footprint, moments.deviation.powi(2), moments.slope.powi(2));
    blurred(b, value, losses)
}

/// How much of a field is gone at a footprint. The curve follows a box filter's gain.
pub(super) fn faded(b: &mut Builder, footprint: Value, bandwidth: f64) -> Value {
    let gone = b.smoothstep(0.04 / bandwidth, 1.0 / bandwidth, footprint);
    b.name(gone, "faded")
}

/// A position in lattice coordinates. The map is symmetric, so it also takes a slope out of them.
pub(super) fn to_lattice(b: &mut Builder, p: Value, basis: Basis) -> Value {
    if basis != Basis::Simplex {
        return p;
    }
    let dimensions = b.width(p);
    let skew = b.floats(&[simplex::skew(dimensions); 4][..dimensions]);
    let shift = b.dot(p, skew);
    let skewed = b.add(p, shift);
    b.name(skewed, "skewed")
}

/// Scales a position and moves it by up to half a cell, as `salt` decides. Without that, every
/// seed and every octave would have a vertex, and so a zero, at the origin.
pub(super) fn place(b: &mut Builder, p: Value, frequency: Value, salt: Value) -> Value {
    let words = b.prim(Prim::ToFloat, &[salt]);
    let offset = b.mul(words, 0.5 / INT_RANGE);
    let offset = b.name(offset, "offset");
    b.mul_add(p, frequency, offset)
}

/// A kernel call that is skipped once it has faded.
pub(super) struct Octave {
    guard: Scope,
    call: Value,
    gone: Value,
}

impl Octave {
    pub fn open(
        b: &mut Builder,
        lattice_p: Value,
        frequency: Value,
        key: Value,
        gone: Value,
        basis: Basis,
    ) -> Self {
        let (salt, is_visible) = (salt(b, key, b.width(lattice_p)), b.lt(gone, 1.0));
        let p = place(b, lattice_p, frequency, salt);
        let guard = b.open(ScopeKind::Guard(is_visible));
        let p = b.enter(guard, p);
        Self { guard, call: b.kernel(Kernel::Noise(basis), &[p, salt]), gone }
    }

    pub fn value(&self, b: &mut Builder, channels: usize) -> Value {
        let channels: Vec<_> =
            (0..channels).map(|index| b.field(self.call, Field::Value(index))).collect();
        b.construct(&channels)
    }

    /// The slope of the first channel, in lattice coordinates.
    pub fn slope(&self, b: &mut Builder) -> Value {
        b.field(self.call, Field::Slope(0))
    }

    /// Takes something computed from the noise out of the guard, faded to its mean.
    pub fn fade(&self, b: &mut Builder, x: Value, mean: impl crate::Operand) -> Value {
        let mean = mean.value(b);
        let faded = b.mix(x, mean, self.gone);
        b.merge(self.guard, faded, mean)
    }

    pub fn close(self, b: &mut Builder) {
        b.close(self.guard);
    }
}
