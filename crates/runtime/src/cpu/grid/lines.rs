//! One octave of Perlin or value noise, as a pair of straight lines for each column of a strip.

use super::columns::{Columns, STRIP, vectors};
use super::splat;
use super::words::Words;
use crate::cpu::tape::WIDEST;
use crate::cpu::tile::{Ramp, Tile, counting, line, real};
use fearless_simd::prelude::*;
use matgraph_kernels::cubic::fade;
use matgraph_kernels::lattice::Lattice;
use matgraph_kernels::{Lanes, Machine, per_axis};

/// For each column of a strip, a value and a slope down the rows.
pub(super) type Lines = [Words<STRIP>; 2];
/// A word for each row of a tile, or for each plane of the lattice that bounds their cells.
type Rows = Words<{ Tile::MOST_ROWS + WIDEST }>;

#[derive(Default)]
pub(super) struct Blend {
    /// The line through the top of the current cell, then that through its bottom less the first.
    pub tops: Lines,
    pub changes: Lines,
    /// For each row: its cell, what the slope of the top line counts for, and what the value and the
    /// slope of the change count for.
    cells: Rows,
    pub depths: Rows,
    pub fades: [Rows; 2],
    plane_keys: Rows,
    /// A bit for the first row of each cell.
    pub firsts: u64,
    /// What the value of the top line counts for, and the step of the depth to the next row.
    pub level: f32,
    pub down: f32,
    /// Negative where axis 1 falls down the rows, as the depth then is.
    direction: f32,
}

impl Blend {
    /// Finds what depends only on the row. `ramp` is that of axis 1, and `is_slope` says that the
    /// slope along it is wanted.
    #[inline(always)]
    pub fn lay<S: Simd, const D: usize>(
        &mut self,
        lattice: &Lattice<Lanes<S>, D>,
        ramp: Ramp,
        rows: usize,
        is_slope: bool,
    ) {
        let (m, lanes) = (lattice.m, S::f32s::LEN);
        let (direction, down) = (1f64.copysign(ramp.down), ramp.down.abs());
        let base = (ramp.first * direction).floor();
        let first = ramp.first * direction - base;
        (self.direction, self.firsts) = (direction as f32, 1);
        (self.level, self.down) = if is_slope { (0.0, 0.0) } else { (1.0, ramp.down as f32) };
        for top in vectors::<S>(rows.min(Tile::MOST_ROWS).next_multiple_of(lanes)) {
            let rows = counting(m, top);
            let y = line(m, first, down, rows);
            let (cell, above) = (m.floor(y), m.floor(line(m, first, down, rows - m.float(1.0))));
            let (depth, (fade, rise)) = ((y - cell) * m.float(direction), fade(m, y - cell));
            let weights = if is_slope {
                [m.float(1.0), rise * m.float(direction), m.fma(y - cell, rise, fade)]
            } else {
                [depth, fade, depth * fade]
            };
            self.cells.store(m, top, cell);
            self.depths.store(m, top, weights[0]);
            self.fades[0].store(m, top, weights[1]);
            self.fades[1].store(m, top, weights[2]);
            self.firsts |= (!m.eq(cell, above)).to_bitmask() << top;
        }
        // One more than the cells, and another in case float32 rounds the last row into a further one.
        let planes = (first + down * real(rows - 1)) as i32 as usize + 3;
        for plane in vectors::<S>(planes.next_multiple_of(lanes)) {
            let heights = line(m, base * direction, direction, counting(m, plane));
            self.plane_keys.store(m, plane, m.with_bits(lattice.plane_key(heights)));
        }
    }

    /// Moves the lines down to the cell that starts at a row.
    #[inline(always)]
    pub fn enter<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
        &mut self,
        m: Lanes<S>,
        columns: &Columns,
        multiplier: S::u32s,
        [width, row]: [usize; 2],
    ) {
        let (cell, direction) = (self.cells.0[row], splat(m, self.direction));
        let is_next = row > 0 && cell == self.cells.0[row - 1] + 1.0;
        let planes =
            per_axis!(2, side => m.bits(splat(m, self.plane_keys.0[cell as i32 as usize + side])));
        for at in vectors::<S>(width) {
            let column = columns.load::<S, D, C>(m, at);
            let top = if is_next {
                let [value, slope] = per_axis!(2, term => self.tops[term].load(m, at) + self.changes[term].load(m, at));
                [if SLOPED { m.fma(slope, direction, value) } else { value }, slope]
            } else {
                column.line::<SLOPED>(m, planes[0], multiplier)
            };
            let [value, slope] = column.line::<SLOPED>(m, planes[1], multiplier);
            let bottom = [if SLOPED { m.fma(-slope, direction, value) } else { value }, slope];
            for term in 0..1 + usize::from(SLOPED) {
                self.tops[term].store(m, at, top[term]);
                self.changes[term].store(m, at, bottom[term] - top[term]);
            }
        }
    }
}
