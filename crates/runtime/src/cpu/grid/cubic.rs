//! Perlin and value noise where axis 1 follows the rows and no other axis does.
//!
//! Down a column, the noise in one cell is a blend of two straight lines. Those are found once
//! for the column, which leaves one or two multiply-adds for each pixel and octave.

use super::canvas::{Canvas, SPAN};
use super::{set_bits, splat};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::Registers;
use crate::cpu::tape::{Affine, Call, GridCall};
use crate::cpu::tile::{COUNTING, Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_kernels::cubic::{Cubic, fade};
use matgraph_kernels::noise::Noise;
use matgraph_kernels::{Lanes, Machine, hash, per_axis};
use smallvec::SmallVec;

/// In cells lower than this many rows, finding the lines does not pay.
const FEWEST_ROWS: f64 = 5.0;

/// Whether the cells of a call are high enough for [`sweep`].
pub(super) fn is_coarse(position: &[Affine], tile: &Tile) -> bool {
    tile.ramp(position[1]).down.abs() * FEWEST_ROWS <= 1.0
}

/// Paints one channel of a call that does not repeat, pixel by pixel. All that depends only on the
/// column leaves the loop, and all that depends only on the row is shared by several vectors.
fn dense<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    grid: &GridCall,
    channel: usize,
    tile: &Tile,
    registers: &Registers,
    mut canvas: Canvas,
) {
    outlined!(m, {
        let seeding = Seeding::<_, D>::load(m, &grid.call, registers, 0, false);
        let (lattice, weight) = (seeding.lattice(), weight::<S, D, SLOPED>(m, &grid.call, channel));
        let (ramps, multiplier) =
            (per_axis!(D, axis => tile.ramp(grid.position[axis])), m.uint(hash::CHANNEL[channel]));
        for left in (0..tile.columns).step_by(SPAN * S::f32s::LEN) {
            let across = per_axis!(SPAN, index => across(m, ramps, left + index * S::f32s::LEN));
            for (row, &number) in COUNTING[..tile.rows].iter().enumerate() {
                let pixels = per_axis!(SPAN, index => {
                    let mut p = across[index];
                    p[1] = line(m, ramps[1].first, ramps[1].down, splat(m, number));
                    Cubic::<_, D, SLOPED>::locate(&lattice, &lattice.cell(p)).channel(m, multiplier).value * weight
                });
                canvas.put(m, tile, left, row, pixels);
            }
        }
    });
}

/// The positions in the top row, from a column on.
#[inline(always)]
fn across<S: Simd, const D: usize>(m: Lanes<S>, ramps: [Ramp; D], left: usize) -> [S::f32s; D] {
    per_axis!(D, axis => line(m, ramps[axis].first, ramps[axis].across, counting(m, left)))
}

#[inline(always)]
fn weight<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    call: &Call,
    channel: usize,
) -> S::f32s {
    m.float(f64::from(call.sum(channel, 0).weight) * <Cubic<Lanes<S>, D, SLOPED>>::SCALE)
}

/// One call, over one tile.
struct Octave<'a, S: Simd, const D: usize> {
    call: &'a Call,
    ramps: [Ramp; D],
    /// For each row: its cell, its height in that, the fade of the height, and their product.
    cells: [f32; Tile::MOST_ROWS],
    heights: [f32; Tile::MOST_ROWS],
    fades: [[f32; Tile::MOST_ROWS]; 2],
    /// A bit for the first row of each cell.
    firsts: u64,
    /// The low line of the current cell, then the high less the low: each a value and a slope.
    lines: [[[S::f32s; SPAN]; 2]; 2],
}

impl<'a, S: Simd, const D: usize> Octave<'a, S, D> {
    #[inline(always)]
    fn new(m: Lanes<S>, grid: &'a GridCall, tile: &Tile) -> Self {
        let (ramps, zeros) =
            (per_axis!(D, axis => tile.ramp(grid.position[axis])), [0.0; Tile::MOST_ROWS]);
        let lines = [[[m.float(0.0); SPAN]; 2]; 2];
        Self {
            call: &grid.call,
            ramps,
            cells: zeros,
            heights: zeros,
            fades: [zeros; 2],
            firsts: 1,
            lines,
        }
    }

    #[inline(always)]
    fn find_rows(&mut self, m: Lanes<S>, count: usize) {
        let Ramp { first, down, .. } = self.ramps[1];
        let base = first.floor();
        for index in 0..count.min(Tile::MOST_ROWS).div_ceil(S::f32s::LEN) {
            let slots = index * S::f32s::LEN..(index + 1) * S::f32s::LEN;
            let rows = counting(m, slots.start);
            let y = line(m, first - base, down, rows);
            let (cell, above) =
                (m.floor(y), m.floor(line(m, first - base, down, rows - m.float(1.0))));
            let (height, fade) = (y - cell, fade(m, y - cell).0);
            (cell + m.float(base)).store_slice(&mut self.cells[slots.clone()]);
            height.store_slice(&mut self.heights[slots.clone()]);
            fade.store_slice(&mut self.fades[0][slots.clone()]);
            (height * fade).store_slice(&mut self.fades[1][slots.clone()]);
            self.firsts |= (!m.eq(cell, above)).to_bitmask() << slots.start;
        }
    }

    /// Finds the lines of the cells that hold a row, from a column on.
    #[inline(always)]
    fn enter<const SLOPED: bool>(
        &mut self,
        m: Lanes<S>,
        registers: &Registers,
        channel: usize,
        [left, row]: [usize; 2],
        may_wrap: bool,
    ) {
        let seeding = Seeding::<_, D>::load(m, self.call, registers, 0, may_wrap);
        let (lattice, weight) = (seeding.lattice(), weight::<S, D, SLOPED>(m, self.call, channel));
        for index in 0..SPAN {
            let mut p = across(m, self.ramps, left + index * S::f32s::LEN);
            p[1] = splat(m, self.cells[row]);
            let [low, high] = Cubic::<_, D, SLOPED>::locate(&lattice, &lattice.cell(p))
                .sides(m, m.uint(hash::CHANNEL[channel]));
            let [[start, slope], [rise, bend]] = &mut self.lines;
            (start[index], rise[index]) = (low.0 * weight, (high.0 - low.0) * weight);
            if SLOPED {
                (slope[index], bend[index]) = (low.1 * weight, (high.1 - low.1) * weight);
            }
        }
    }
}

/// Paints the sum of one channel of some coarse calls, or of one that is not.
pub(super) fn paint<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    calls: &[GridCall],
    channel: usize,
    tile: &Tile,
    registers: &Registers,
    canvas: Canvas,
) {
    if is_coarse(&calls[0].position, tile) {
        sweep::<S, D, SLOPED>(m, calls, channel, tile, registers, canvas);
    } else {
        dense::<S, D, SLOPED>(m, &calls[0], channel, tile, registers, canvas);
    }
}

fn sweep<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    calls: &[GridCall],
    channel: usize,
    tile: &Tile,
    registers: &Registers,
    mut canvas: Canvas,
) {
    outlined!(m, {
        let (mut octaves, mut firsts) = (SmallVec::<[Octave<S, D>; super::MOST_OCTAVES]>::new(), 0);
        for (index, call) in calls.iter().enumerate() {
            octaves.push(Octave::new(m, call, tile));
            octaves[index].find_rows(m, tile.rows);
            firsts |= octaves[index].firsts;
        }
        let lasts = (firsts >> 1 | 1 << (tile.rows - 1)) & (u64::MAX >> (64 - tile.rows));
        for left in (0..tile.columns).step_by(SPAN * S::f32s::LEN) {
            let mut top = 0;
            for last in set_bits(lasts) {
                for octave in octaves.iter_mut().filter(|octave| octave.firsts >> top & 1 == 1) {
                    if octave.call.periods.is_empty() {
                        octave.enter::<SLOPED>(m, registers, channel, [left, top], false);
                    } else {
                        octave.enter::<SLOPED>(m, registers, channel, [left, top], true);
                    }
                }
                band::<S, D, SLOPED>(m, &octaves, [left, top, last], tile, &mut canvas);
                top = last + 1;
            }
        }
    });
}

/// Paints rows in which no octave changes its cell.
#[inline(always)]
fn band<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    octaves: &[Octave<S, D>],
    [left, top, last]: [usize; 3],
    tile: &Tile,
    canvas: &mut Canvas,
) {
    // The low lines of all octaves add up to one.
    let (mut starts, mut steps) = ([m.float(0.0); SPAN], [m.float(0.0); SPAN]);
    for Octave { lines: [[start, slope], _], heights, ramps, .. } in octaves {
        for index in 0..SPAN {
            starts[index] += start[index];
            if SLOPED {
                starts[index] = m.fma(slope[index], splat(m, heights[top]), starts[index]);
                steps[index] = m.fma(slope[index], m.float(ramps[1].down), steps[index]);
            }
        }
    }
    for (row, &lower) in (top..Tile::MOST_ROWS.min(last + 1)).zip(&COUNTING) {
        let mut pixels = starts;
        if SLOPED {
            pixels = per_axis!(SPAN, index => m.fma(steps[index], splat(m, lower), starts[index]));
        }
        for Octave { lines: [_, rises], fades, .. } in octaves {
            for term in 0..1 + usize::from(SLOPED) {
                let fade = splat(m, fades[term][row]);
                pixels = per_axis!(SPAN, index => m.fma(rises[term][index], fade, pixels[index]));
            }
        }
        canvas.put(m, tile, left, row, pixels);
    }
}
