//! Perlin and value noise: the corners of a unit cube, blended along one axis after another.

use crate::lattice::{Cell, Lattice};
use crate::noise::{Noise, Sample};
use crate::{Machine, hash};

/// The corners of the cube around a point, which hold gradients if `SLOPED` and values otherwise.
pub struct Cubic<M: Machine, const D: usize, const SLOPED: bool> {
    /// Bit `axis` of the index says whether the corner is high along that axis.
    keys: [M::U; 16],
    local: [M::F; D],
}

/// Perlin noise.
pub type Perlin<M, const D: usize> = Cubic<M, D, true>;
/// Value noise.
pub type Value<M, const D: usize> = Cubic<M, D, false>;

/// The quintic that goes from 0 to 1 with two vanishing derivatives at each end, and its slope.
#[inline(always)]
pub fn fade<M: Machine>(m: M, t: M::F) -> (M::F, M::F) {
    let quadratic = m.fma(m.fma(t, m.float(6.0), m.float(-15.0)), t, m.float(10.0));
    let hump = m.fma(-t, t, t);
    (t * t * t * quadratic, hump * hump * m.float(30.0))
}

impl<M: Machine, const D: usize, const SLOPED: bool> Noise<M, D> for Cubic<M, D, SLOPED> {
    /// Just under one over the largest value that any choice of corners can give. Sixteen gradients
    /// hardly ever agree, so 4D Perlin noise is scaled 27% further and clamped.
    const SCALE: f64 =
        if SLOPED { [0.4999, 0.3308, 0.1989, 0.21][D - 1] } else { 0.9999 / hash::INT_RANGE };

    #[inline(always)]
    fn locate(lattice: &Lattice<M, D>, cell: &Cell<M, D>) -> Self {
        let m = lattice.m;
        let mut keys = [m.uint(0); 16];
        for corner in 0..1 << D {
            let high = per_axis!(D, axis => m.truth(corner >> axis & 1 == 1));
            keys[corner] = lattice.corner_key(cell, high);
        }
        Self { keys, local: cell.local }
    }

    #[inline(always)]
    fn channel(&self, m: M, multiplier: M::U) -> Sample<M::F, D> {
        let blend = self.blend(m);
        // Spelt out per dimension, because LLVM keeps larger arrays of samples in memory.
        match D {
            1 => self.edge(&blend, multiplier, 0),
            2 => self.face(&blend, multiplier, 0),
            3 => self.cube(&blend, multiplier, 0),
            _ => {
                let sample = blend.along(
                    3,
                    self.cube(&blend, multiplier, 0),
                    self.cube(&blend, multiplier, 8),
                );
                let limit = 0.9999 / Self::SCALE;
                let is_free = m.le(m.abs(sample.value), m.float(limit));
                let slope =
                    per_axis!(D, axis => m.select(is_free, sample.slope[axis], m.float(0.0)));
                if SLOPED {
                    Sample { value: m.clamp(sample.value, -limit, limit), slope }
                } else {
                    sample
                }
            }
        }
    }
}

impl<M: Machine, const D: usize, const SLOPED: bool> Cubic<M, D, SLOPED> {
    /// The low and the high side along axis 1, blended along the others, in two or three
    /// dimensions. Each is linear along axis 1, so a whole column of pixels can share them.
    #[inline(always)]
    pub fn sides(&self, m: M, multiplier: M::U) -> [Sample<M::F, D>; 2] {
        let blend = self.blend(m);
        per_axis!(2, side => {
            let near = self.edge(&blend, multiplier, 2 * side);
            if D == 2 { near } else { blend.along(2, near, self.edge(&blend, multiplier, 2 * side + 4)) }
        })
    }

    #[inline(always)]
    fn blend(&self, m: M) -> Blend<M, D> {
        let fades = per_axis!(D, axis => fade(m, self.local[axis]));
        let weight = m.vector("fade", per_axis!(D, axis => fades[axis].0));
        let weight_slope = m.vector("fade_slope", per_axis!(D, axis => fades[axis].1));
        Blend { m, weight, weight_slope }
    }

    #[inline(always)]
    fn cube(&self, blend: &Blend<M, D>, multiplier: M::U, first: usize) -> Sample<M::F, D> {
        blend.along(2, self.face(blend, multiplier, first), self.face(blend, multiplier, first + 4))
    }

    #[inline(always)]
    fn face(&self, blend: &Blend<M, D>, multiplier: M::U, first: usize) -> Sample<M::F, D> {
        blend.along(1, self.edge(blend, multiplier, first), self.edge(blend, multiplier, first + 2))
    }

    #[inline(always)]
    fn edge(&self, blend: &Blend<M, D>, multiplier: M::U, first: usize) -> Sample<M::F, D> {
        blend.along(
            0,
            self.corner(blend.m, multiplier, first),
            self.corner(blend.m, multiplier, first + 1),
        )
    }

    #[inline(always)]
    fn corner(&self, m: M, multiplier: M::U, corner: usize) -> Sample<M::F, D> {
        let hash = self.keys[corner] * multiplier;
        if !SLOPED {
            return Sample { value: m.name("corner", m.to_float(hash)), slope: [m.float(0.0); D] };
        }
        let slope = m.vector("gradient", hash::gradient::<M, D>(m, hash));
        let offset = per_axis!(D, axis => self.local[axis] - m.float((corner >> axis & 1) as f64));
        Sample { value: m.name("corner", m.dot(slope, offset)), slope }
    }
}

struct Blend<M: Machine, const D: usize> {
    m: M,
    weight: [M::F; D],
    weight_slope: [M::F; D],
}

impl<M: Machine, const D: usize> Blend<M, D> {
    #[inline(always)]
    fn along(&self, axis: usize, low: Sample<M::F, D>, high: Sample<M::F, D>) -> Sample<M::F, D> {
        let (m, t) = (self.m, self.weight[axis]);
        let mut slope =
            m.vector("slope", per_axis!(D, other => m.mix(low.slope[other], high.slope[other], t)));
        slope[axis] = m.fma(high.value - low.value, self.weight_slope[axis], slope[axis]);
        Sample { value: m.name("blend", m.mix(low.value, high.value, t)), slope }
    }
}
