//! Kernel calls whose position is affine in the pixel: neighbours share their lattice work.
//!
//! Which path runs depends on the size of cells in pixels, never on the window or the width of
//! vectors.

mod cells;
mod cubic;
mod simplex;

use super::execute::outlined;
use super::lattice;
use super::registers::{Registers, Vectors};
use super::tape::{Affine, GridCall, WIDEST};
use super::tile::{COUNTING, Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_ir::{Basis, Field, Kernel};
use matgraph_kernels::{Lanes, Machine, per_axis};

/// Beyond this, a float32 cannot count cells.
const FARTHEST: f64 = 8e6;

/// Whether a call has a grid path, for cells that are large enough.
pub(super) fn has_path(
    kernel: Kernel,
    position: &[Affine],
    mut fields: impl Iterator<Item = Field>,
) -> bool {
    // Axis 1 follows the rows, and no other does.
    let is_upright =
        position.iter().enumerate().all(|(axis, form)| form[usize::from(axis != 1)] == 0.0);
    match (kernel, position.len()) {
        (Kernel::Noise(Basis::Simplex), 2 | 3) => true,
        (Kernel::Noise(_), 2 | 3) => {
            is_upright && fields.all(|field| matches!(field, Field::Value(_)))
        }
        (Kernel::Cellular(_), 2) => fields.eq([Field::Value(0)]),
        _ => false,
    }
}

pub(super) fn call<S: Simd>(m: Lanes<S>, grid: &GridCall, tile: &Tile, registers: &mut Registers) {
    let GridCall { call, position, .. } = grid;
    let ramps =
        per_axis!(4, axis => position.get(axis).map_or(Ramp::default(), |&form| tile.ramp(form)));
    let [x, y, z, _] = ramps;
    let is_near = ramps.iter().all(|ramp| ramp.first.abs() < FARTHEST);
    let is_done = is_near
        && match (call.kernel, position.len()) {
            (Kernel::Noise(Basis::Simplex), 2) => simplex::splat(m, call, [x, y], tile, registers),
            (Kernel::Noise(Basis::Simplex), 3) => {
                simplex::splat(m, call, [x, y, z], tile, registers)
            }
            (Kernel::Noise(Basis::Perlin), 2) => {
                cubic::sweep::<S, 2, true>(m, call, [x, y], tile, registers)
            }
            (Kernel::Noise(Basis::Perlin), 3) => {
                cubic::sweep::<S, 3, true>(m, call, [x, y, z], tile, registers)
            }
            (Kernel::Noise(Basis::Value), 2) => {
                cubic::sweep::<S, 2, false>(m, call, [x, y], tile, registers)
            }
            (Kernel::Noise(Basis::Value), 3) => {
                cubic::sweep::<S, 3, false>(m, call, [x, y, z], tile, registers)
            }
            (Kernel::Cellular(metric), 2) => {
                cells::nearest(m, call, metric, [x, y], tile, registers)
            }
            _ => false,
        };
    if !is_done {
        outlined!(
            m,
            for (axis, ramp) in call.position.iter().zip(ramps) {
                let (out, down) = (registers.writer(axis.x), m.float(ramp.down));
                for left in columns::<S>(tile) {
                    let (top, at) =
                        (line(m, ramp.first, ramp.across, counting(m, left)), tile.at(left, 0));
                    for (row, &number) in COUNTING[..tile.rows].iter().enumerate() {
                        m.store(out, at + row * WIDEST, m.fma(splat(m, number), down, top));
                    }
                }
            }
        );
        #[cfg(target_arch = "x86_64")]
        if let Some(routine) = grid.pixel_by_pixel.routine(call) {
            return routine.run(registers);
        }
        lattice::call(m, call, registers);
    }
}

/// The first column of each vector of a row.
#[inline(always)]
fn columns<S: Simd>(tile: &Tile) -> impl Iterator<Item = usize> + use<S> {
    (0..tile.columns / S::f32s::LEN).map(|index| index * S::f32s::LEN)
}

#[inline(always)]
fn splat<S: Simd>(m: Lanes<S>, x: f32) -> S::f32s {
    S::f32s::splat(m.0, x)
}

/// The lattice points of a box, a vector of them at a time.
struct Vertices<const D: usize> {
    /// The lowest.
    corner: [f64; D],
    counts: [f64; D],
}

impl<const D: usize> Vertices<D> {
    #[inline(always)]
    fn vectors<S: Simd>(&self) -> usize {
        (self.counts.iter().product::<f64>() as i32 as usize).div_ceil(S::f32s::LEN)
    }

    /// The steps from the corner to each point of a vector, and which lanes are inside the box.
    #[inline(always)]
    fn steps<S: Simd>(&self, m: Lanes<S>, vector: usize) -> ([S::f32s; D], S::mask32s) {
        let mut steps = [counting(m, 0) + splat(m, (vector * S::f32s::LEN) as i32 as f32); D];
        for axis in 1..D {
            let count = m.float(self.counts[axis - 1]);
            steps[axis] = m.floor(m.div(steps[axis - 1] + m.float(0.5), count));
            steps[axis - 1] = m.fma(-steps[axis], count, steps[axis - 1]);
        }
        (steps, m.lt(steps[D - 1], m.float(self.counts[D - 1])))
    }

    #[inline(always)]
    fn point<S: Simd>(&self, m: Lanes<S>, steps: [S::f32s; D]) -> [S::f32s; D] {
        per_axis!(D, axis => steps[axis] + m.float(self.corner[axis]))
    }
}

/// The indices of the bits that are set, in order.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}
