//! Simplex noise in one to four dimensions.
//!
//! A vertex reaches exactly to the opposite face of each simplex around it, so the sum has no
//! creases.

use crate::lattice::{Cell, Lattice};
use crate::noise::{Noise, Sample};
use crate::{Machine, hash};

/// The squared distance at which a vertex stops contributing.
pub const REACH_SQUARED: f64 = 0.5;

/// A position plus this times the sum of its components is in lattice coordinates.
pub fn skew(dimensions: usize) -> f64 {
    let n = dimensions as f64;
    ((n + 1.0).sqrt() - 1.0) / n
}

/// Lattice coordinates minus this times their sum are a position.
#[inline(always)]
pub fn unskew(dimensions: usize) -> f64 {
    let n = dimensions as f64;
    (1.0 - 1.0 / (n + 1.0).sqrt()) / n
}

/// Just under one over the largest sum that any choice of gradients can give.
#[inline(always)]
pub const fn scale(dimensions: usize) -> f64 {
    [17.87, 22.6, 6.497, 6.8][dimensions - 1]
}

/// The power of closeness that weights a vertex. Above two dimensions vertices overlap less, and a
/// cube leaves fewer flat gaps.
#[inline(always)]
pub const fn falloff_power(dimensions: usize) -> f64 {
    if dimensions <= 2 { 4.0 } else { 3.0 }
}

/// The weight of a vertex at `closeness = REACH_SQUARED - distance²`, and its derivative over
/// [`falloff_power`].
#[inline(always)]
pub fn falloff<M: Machine, const D: usize>(m: M, closeness: M::F) -> (M::F, M::F) {
    let t = m.name("closeness", m.max(closeness, m.float(0.0)));
    if falloff_power(D) == 4.0 {
        let squared = m.name("squared", t * t);
        (squared * squared, squared * t)
    } else {
        (t * t * t, t * t)
    }
}

#[derive(Clone, Copy)]
struct Vertex<M: Machine, const D: usize> {
    key: M::U,
    offset: [M::F; D],
    weight: M::F,
    weight_slope: M::F,
}

/// The `D + 1` vertices of the simplex around a point.
pub struct Simplex<M: Machine, const D: usize>([Vertex<M, D>; 5]);

impl<M: Machine, const D: usize> Noise<M, D> for Simplex<M, D> {
    const SCALE: f64 = scale(D);

    #[inline(always)]
    fn locate(lattice: &Lattice<M, D>, cell: &Cell<M, D>) -> Self {
        let m = lattice.m;
        let first = m.vector("offset", unskewed(m, cell.local));
        let outranks = per_axis!(D, axis => outranks(m, cell.local, axis));
        let zero = m.float(0.0);
        let mut vertices =
            [Vertex { key: m.uint(0), offset: first, weight: zero, weight_slope: zero }; 5];
        for index in 0..D + 1 {
            // Vertex `index` is one step along each of the `index` largest axes.
            let high = per_axis!(D, axis => outranks[axis][D - index]);
            let shift = index as f64 * unskew(D);
            let (stepped, stayed) = (m.float(shift - 1.0), m.float(shift));
            let offset = if index == 0 {
                first
            } else {
                m.vector(
                    "offset",
                    per_axis!(D, axis => first[axis] + m.select(high[axis], stepped, stayed)),
                )
            };
            let (weight, weight_slope) =
                falloff::<M, D>(m, m.minus_square(m.float(REACH_SQUARED), offset));
            let [key] = m.uints("key", [lattice.corner_key(cell, high)]);
            vertices[index] =
                Vertex { key, offset, weight: m.name("weight", weight), weight_slope };
        }
        Self(vertices)
    }

    #[inline(always)]
    fn channel(&self, m: M, multiplier: M::U) -> Sample<M::F, D> {
        let mut sum = Sample { value: m.float(0.0), slope: [m.float(0.0); D] };
        let mut radial = sum.slope;
        for index in 0..D + 1 {
            let Vertex { key, offset, weight, weight_slope } = self.0[index];
            let gradient = m.vector("gradient", hash::gradient::<M, D>(m, key * multiplier));
            let ramp = m.name("ramp", m.dot(gradient, offset));
            let pull = m.name("pull", weight_slope * ramp);
            sum.value = accumulate(m, index, weight, ramp, sum.value);
            for axis in 0..D {
                sum.slope[axis] = accumulate(m, index, weight, gradient[axis], sum.slope[axis]);
                radial[axis] = accumulate(m, index, pull, offset[axis], radial[axis]);
            }
        }
        let slope = per_axis!(D, axis => m.fma(radial[axis], m.float(-2.0 * falloff_power(D)), sum.slope[axis]));
        // The unskew is symmetric, so it also takes a slope back to lattice coordinates.
        Sample { value: sum.value, slope: unskewed(m, m.vector("slope", slope)) }
    }
}

#[inline(always)]
fn accumulate<M: Machine>(m: M, index: usize, a: M::F, b: M::F, sum: M::F) -> M::F {
    if index == 0 { a * b } else { m.fma(a, b, sum) }
}

/// Takes a vector in lattice coordinates to space.
#[inline(always)]
pub fn unskewed<M: Machine, const D: usize>(m: M, v: [M::F; D]) -> [M::F; D] {
    apart!(m, {
        let mut sum = v[0];
        for axis in 1..D {
            sum = sum + v[axis];
        }
        per_axis!(D, axis => m.fma(sum, m.float(-unskew(D)), v[axis]))
    })
}

/// Element `n` says whether `axis` is larger than at least `n` others. Ties go to the later axis,
/// so the ranks are always a permutation.
#[inline(always)]
fn outranks<M: Machine, const D: usize>(m: M, local: [M::F; D], axis: usize) -> [M::B; 5] {
    let mut at_least = [m.truth(false); 5];
    at_least[0] = m.truth(true);
    for other in 0..D {
        if other != axis {
            let wins = if axis < other {
                m.lt(local[other], local[axis])
            } else {
                !m.lt(local[axis], local[other])
            };
            for step in 1..D {
                let count = D - step;
                at_least[count] = at_least[count] | (at_least[count - 1] & wins);
            }
        }
    }
    at_least
}
