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
    apart!(m, {
        let quadratic = m.fma(m.fma(t, m.float(6.0), m.float(-15.0)), t, m.float(10.0));
        let hump = m.fma(-t, t, t);
        (t * t * t * quadratic, hump * hump * m.float(30.0))
    })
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
        let channel = Channel::new(self, m, multiplier);
        // Spelt out per dimension, because LLVM keeps larger arrays of blends in memory.
        let all = match D {
            1 => channel.edge(0),
            2 => channel.face(0),
            3 => channel.cube(0),
            _ => channel.along(3, channel.cube(0), channel.cube(8)),
        };
        let fade_slope = m.vector("fade_slope", per_axis!(D, axis => fade(m, self.local[axis]).1));
        let rise = m.vector("rise", all.rise);
        let slope = per_axis!(D, axis => m.fma(rise[axis], fade_slope[axis], all.gradient[axis]));
        if D < 4 || !SLOPED {
            return Sample { value: all.value, slope };
        }
        let limit = 0.9999 / Self::SCALE;
        let is_free = m.le(m.abs(all.value), m.float(limit));
        let slope = per_axis!(D, axis => m.select(is_free, slope[axis], m.float(0.0)));
        Sample { value: m.clamp(all.value, -limit, limit), slope }
    }
}

/// What the points of a column along axis 1 have in common. Each plane of the lattice across that
/// axis gives the column a straight line, from `C` corners, and the noise fades from line to line.
pub struct Column<M: Machine, const D: usize, const C: usize> {
    /// Of the corners in the plane at 0.
    pub keys: [M::U; C],
    /// What the components of each corner's gradient count for. That of axis 1 is the corner's share.
    pub weights: [[M::F; D]; C],
}

impl<M: Machine, const D: usize, const C: usize> Column<M, D, C> {
    /// The column through `p`, of a noise times `weight`, or else of its slope `along` an axis other
    /// than 1. The lattice must be [layered](crate::lattice::is_layered).
    #[inline(always)]
    pub fn new(
        lattice: &Lattice<M, D>,
        mut p: [M::F; D],
        weight: M::F,
        along: Option<usize>,
    ) -> Self {
        const { assert!(C == 1 << (D - 1)) };
        let m = lattice.m;
        p[1] = m.float(0.0);
        let cell = lattice.cell(p);
        let shares = Self::shares(m, cell.local, weight, along);
        let mut weights = per_axis!(C, corner => per_axis!(D, axis => match (axis, Self::is_high(corner, axis)) {
            (1, _) => shares[corner],
            (_, false) => shares[corner] * cell.local[axis],
            (_, true) => m.fma(shares[corner], cell.local[axis], -shares[corner]),
        }));
        if let Some(axis) = along {
            // The other term of the product rule.
            for (weights, share) in
                weights.iter_mut().zip(Self::shares(m, cell.local, weight, None))
            {
                weights[axis] = weights[axis] + share;
            }
        }
        let keys = per_axis!(C, corner => lattice.corner_key(&cell, per_axis!(D, axis => m.truth(Self::is_high(corner, axis)))));
        Self { keys, weights }
    }

    #[inline(always)]
    fn is_high(corner: usize, axis: usize) -> bool {
        (corner & 1 | corner >> 1 << 2) >> axis & 1 == 1
    }

    /// How much of `weight` each corner has, or the slope of that.
    #[inline(always)]
    fn shares(m: M, local: [M::F; D], weight: M::F, along: Option<usize>) -> [M::F; C] {
        let mut shares = [weight; C];
        for axis in 0..D {
            if axis == 1 {
                continue;
            }
            let (fade, slope) = fade(m, local[axis]);
            for (corner, share) in shares.iter_mut().enumerate() {
                *share = match (along == Some(axis), Self::is_high(corner, axis)) {
                    (false, true) => *share * fade,
                    (false, false) => *share - *share * fade,
                    (true, true) => *share * slope,
                    (true, false) => -*share * slope,
                };
            }
        }
        shares
    }

    /// The value in the plane with this [key](Lattice::plane_key), and the slope along axis 1.
    #[inline(always)]
    pub fn line<const SLOPED: bool>(&self, m: M, plane: M::U, multiplier: M::U) -> [M::F; 2] {
        let hashes = per_axis!(C, corner => (self.keys[corner] ^ plane) * multiplier);
        let shares = per_axis!(C, corner => self.weights[corner][1]);
        if !SLOPED {
            return [
                m.dot(per_axis!(C, corner => m.to_float(hashes[corner])), shares),
                m.float(0.0),
            ];
        }
        let gradients = per_axis!(C, corner => hash::gradient::<M, D>(m, hashes[corner]));
        let terms = per_axis!(D, axis => m.dot(
            per_axis!(C, corner => gradients[corner][axis]),
            per_axis!(C, corner => self.weights[corner][axis]),
        ));
        let mut value = terms[0];
        for axis in 2..D {
            value = value + terms[axis];
        }
        [value, terms[1]]
    }
}

/// Some corners, blended.
#[derive(Clone, Copy)]
struct Blend<F, const D: usize> {
    value: F,
    gradient: [F; D],
    /// The high side less the low side, for each axis that has been blended along.
    rise: [F; D],
}

/// One channel of a cube. Its methods blend the corners from `first` on.
struct Channel<'a, M: Machine, const D: usize, const SLOPED: bool> {
    m: M,
    cube: &'a Cubic<M, D, SLOPED>,
    multiplier: M::U,
    fade: [M::F; D],
}

impl<'a, M: Machine, const D: usize, const SLOPED: bool> Channel<'a, M, D, SLOPED> {
    #[inline(always)]
    fn new(cube: &'a Cubic<M, D, SLOPED>, m: M, multiplier: M::U) -> Self {
        let fade = m.vector("fade", per_axis!(D, axis => fade(m, cube.local[axis]).0));
        Self { m, cube, multiplier, fade }
    }

    #[inline(always)]
    fn cube(&self, first: usize) -> Blend<M::F, D> {
        self.along(2, self.face(first), self.face(first + 4))
    }

    #[inline(always)]
    fn face(&self, first: usize) -> Blend<M::F, D> {
        self.along(1, self.edge(first), self.edge(first + 2))
    }

    #[inline(always)]
    fn edge(&self, first: usize) -> Blend<M::F, D> {
        self.along(0, self.corner(first), self.corner(first + 1))
    }

    #[inline(always)]
    fn corner(&self, corner: usize) -> Blend<M::F, D> {
        apart!(self.m, {
            let (m, hash) = (self.m, self.cube.keys[corner] * self.multiplier);
            let zero = [m.float(0.0); D];
            if !SLOPED {
                return Blend {
                    value: m.name("corner", m.to_float(hash)),
                    gradient: zero,
                    rise: zero,
                };
            }
            let gradient = m.vector("gradient", hash::gradient::<M, D>(m, hash));
            let offset =
                per_axis!(D, axis => self.cube.local[axis] - m.float((corner >> axis & 1) as f64));
            Blend { value: m.name("corner", m.dot(gradient, offset)), gradient, rise: zero }
        })
    }

    #[inline(always)]
    fn along(&self, axis: usize, low: Blend<M::F, D>, high: Blend<M::F, D>) -> Blend<M::F, D> {
        apart!(self.m, {
            let (m, t, mut blend) = (self.m, self.fade[axis], low);
            blend.value = m.name("blend", m.mix(low.value, high.value, t));
            if SLOPED {
                blend.gradient =
                    per_axis!(D, other => m.mix(low.gradient[other], high.gradient[other], t));
            }
            for earlier in 0..axis {
                blend.rise[earlier] = m.mix(low.rise[earlier], high.rise[earlier], t);
            }
            blend.rise[axis] = high.value - low.value;
            blend
        })
    }
}
