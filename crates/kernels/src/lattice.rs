//! The integer lattice that every noise stands on, and how it wraps for tiling.

use crate::{Machine, hash};

/// A lattice wraps along at most `u`, `v` and time.
pub const MAX_PERIODS: usize = 3;

/// An integer vector along which the lattice repeats.
#[derive(Clone, Copy, Debug)]
pub struct Period<F, const D: usize> {
    /// The translation.
    pub jump: [F; D],
    /// The part of `jump` at right angles to all earlier periods, over its squared length.
    pub dual: [F; D],
}

/// Keeps the planes at which the lattice is cut away from its vertices, where rounding would
/// decide the side.
const CUT: [f64; 4] = [0.414_213_5, 0.324_718, 0.577_215_6, 0.618_034];

/// Whether a period, given as its jump and its dual, either follows axis 1 or leaves it alone. If
/// all do, the planes across that axis differ only in their [`Lattice::plane_key`].
pub fn is_layered(jump: &[f32], dual: &[f32]) -> bool {
    let mut moved = (0..jump.len()).filter(|&axis| jump[axis] != 0.0 || dual[axis] != 0.0);
    moved.clone().eq([1]) || moved.all(|axis| axis != 1)
}

/// A random field on the integer points of `D` dimensions.
#[derive(Clone, Copy)]
pub struct Lattice<'a, M: Machine, const D: usize> {
    /// The machine.
    pub m: M,
    /// The seed, mixed into one word for each axis.
    pub salt: [M::U; D],
    /// Independent periods; none if the field never repeats.
    pub periods: &'a [Period<M::F, D>],
}

/// The unit cell around a point.
#[derive(Clone, Copy)]
pub struct Cell<M: Machine, const D: usize> {
    /// The lowest corner.
    pub corner: [M::F; D],
    /// The point, measured from that corner.
    pub local: [M::F; D],
    low: [M::U; D],
    high: [M::U; D],
}

impl<M: Machine, const D: usize> Lattice<'_, M, D> {
    /// Finds the cell of `p`.
    #[inline(always)]
    pub fn cell(&self, p: [M::F; D]) -> Cell<M, D> {
        apart!(self.m, {
            let m = self.m;
            let corner = m.vector("cell", per_axis!(D, axis => m.floor(p[axis])));
            let local = m.vector("local", per_axis!(D, axis => p[axis] - corner[axis]));
            let low = m.uints("low", self.axis_keys(corner));
            let high = m.uints("high", per_axis!(D, axis => low[axis] + m.uint(hash::AXIS[axis])));
            Cell { corner, local, low, high }
        })
    }

    /// The key of the corner of `cell` that is high along the given axes.
    #[inline(always)]
    pub fn corner_key(&self, cell: &Cell<M, D>, high: [M::B; D]) -> M::U {
        apart!(self.m, {
            let m = self.m;
            if self.periods.is_empty() {
                return combine(
                    m,
                    per_axis!(D, axis => m.select_uint(high[axis], cell.high[axis], cell.low[axis])),
                );
            }
            let (zero, one) = (m.float(0.0), m.float(1.0));
            self.key(per_axis!(D, axis => cell.corner[axis] + m.select(high[axis], one, zero)))
        })
    }

    /// The key of the vertex some whole steps from the lowest corner of `cell`.
    #[inline(always)]
    pub fn neighbor_key(&self, cell: &Cell<M, D>, steps: [M::F; D]) -> M::U {
        let m = self.m;
        if self.periods.is_empty() {
            let keys = per_axis!(D, axis => m.to_int(steps[axis]) * m.uint(hash::AXIS[axis]) + cell.low[axis]);
            return combine(m, m.uints("keys", keys));
        }
        self.key(per_axis!(D, axis => cell.corner[axis] + steps[axis]))
    }

    /// The key of any vertex. Vertices that differ by periods are first brought to one
    /// representative, by Babai's nearest-plane reduction.
    #[inline(always)]
    pub fn key(&self, vertex: [M::F; D]) -> M::U {
        apart!(self.m, {
            let m = self.m;
            m.of_cell(
                "vertex_key",
                vertex,
                #[inline(always)]
                |mut vertex| {
                    for period in self.periods.iter().rev() {
                        let probe = per_axis!(D, axis => vertex[axis] + m.float(CUT[axis]));
                        let laps = m.name("laps", m.floor(m.dot(probe, period.dual)));
                        let wrapped =
                            per_axis!(D, axis => m.fma(-laps, period.jump[axis], vertex[axis]));
                        vertex = m.vector("wrapped", wrapped);
                    }
                    combine(m, m.uints("keys", self.axis_keys(vertex)))
                },
            )
        })
    }

    /// In a [layered](is_layered) lattice, the bits in which keys change from the plane at 0 along
    /// axis 1 to that at `height`.
    #[inline(always)]
    pub fn plane_key(&self, height: M::F) -> M::U {
        let zero = self.m.float(0.0);
        self.key(per_axis!(D, axis => if axis == 1 { height } else { zero })) ^ self.key([zero; D])
    }

    /// One number in [0, 1) for the cell of `p`.
    #[inline(always)]
    pub fn random(&self, p: [M::F; D]) -> M::F {
        hash::unit(self.m, self.key(per_axis!(D, axis => self.m.floor(p[axis]))))
    }

    #[inline(always)]
    fn axis_keys(&self, vertex: [M::F; D]) -> [M::U; D] {
        apart!(self.m, {
            let m = self.m;
            per_axis!(D, axis => m.to_int(vertex[axis]) * m.uint(hash::AXIS[axis]) + self.salt[axis])
        })
    }
}

#[inline(always)]
fn combine<M: Machine, const D: usize>(m: M, keys: [M::U; D]) -> M::U {
    // With no second axis to xor with, a key times a constant would be a plain ramp.
    if D == 1 {
        return hash::scramble(m, keys[0]);
    }
    let mut key = keys[0];
    for axis in 1..D {
        key = key ^ keys[axis];
    }
    key
}
