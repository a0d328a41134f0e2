//! Perlin and value noise where axis 1 follows the rows and no other axis does.
//!
//! Down a column, the noise in one cell is a blend of two straight lines, and the next cell shares
//! one of them. That leaves one or two multiply-adds for each pixel and octave.

use super::canvas::{Canvas, Layer};
use super::{MOST_OCTAVES, set_bits, splat};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::{Registers, Scratch, with_scratch};
use crate::cpu::tape::{GridCall, Line, WIDEST};
use crate::cpu::tile::{COUNTING, Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_kernels::cubic::{Cubic, fade};
use matgraph_kernels::lattice::{Cell, Lattice};
use matgraph_kernels::noise::Noise;
use matgraph_kernels::{Lanes, Machine, hash, per_axis};

/// The vectors of a row that are summed at once, and the same at a narrow edge of the image.
const SPAN: usize = 8;
const NARROW: usize = 2;

/// Where rows skip cells, no line is shared.
pub(super) fn suits(ramps: &[Ramp]) -> bool {
    ramps[1].down.abs() <= 1.0
}

thread_local! {
    /// Clearing these anew would take longer than painting a small tile.
    static OCTAVES: Scratch<Octave> = const { Scratch::new(Vec::new()) };
}

/// Sets this thread's scratch memory aside.
pub(super) fn prepare() {
    with_scratch(&OCTAVES, MOST_OCTAVES, |_| {});
}

/// A number for each row of a tile.
struct Rows([f32; Tile::MOST_ROWS]);

impl Default for Rows {
    fn default() -> Self {
        Self([0.0; _])
    }
}

/// One channel of one call, over one tile.
#[derive(Default)]
struct Octave {
    /// For each vector of columns: the line through the top of its cell, then that through the
    /// bottom less the first. Each is a value at the top and a slope.
    lines: [[[Line; 2]; 2]; SPAN],
    /// For each row: its cell, its depth in that, the fade of the depth, and their product.
    cells: Rows,
    depths: Rows,
    fades: [Rows; 2],
    /// A bit for the first row of each cell.
    firsts: u64,
    /// For each axis, its first coordinate and its step to the next column.
    across: [[f32; 2]; 3],
    /// The cells in a row, and 1 or -1 as axis 1 grows or falls down the rows.
    down: f32,
    direction: f32,
    weight: f32,
    salt: [u32; 3],
    multiplier: u32,
}

#[inline(always)]
fn load<S: Simd>(m: Lanes<S>, line: &Line) -> S::f32s {
    S::f32s::from_slice(m.0, &line.0[..S::f32s::LEN])
}

impl Octave {
    #[inline(always)]
    fn start<S: Simd, const D: usize, const SLOPED: bool>(
        &mut self,
        m: Lanes<S>,
        grid: &GridCall,
        channel: usize,
        tile: &Tile,
        registers: &Registers,
    ) {
        let ramps = per_axis!(D, axis => tile.ramp(grid.position[axis]));
        for axis in 0..D {
            self.across[axis] = [ramps[axis].first as f32, ramps[axis].across as f32];
            self.salt[axis] = registers.constant(grid.call.salt[axis]).to_bits();
        }
        let weight =
            f64::from(grid.call.sum(channel, 0).weight) * <Cubic<Lanes<S>, D, SLOPED>>::SCALE;
        (self.weight, self.multiplier) = (weight as f32, hash::CHANNEL[channel]);

        let (direction, down) = (1f64.copysign(ramps[1].down), ramps[1].down.abs());
        let (first, base) = (ramps[1].first * direction, (ramps[1].first * direction).floor());
        (self.direction, self.down, self.firsts) = (direction as f32, down as f32, 1);
        for index in 0..tile.rows.min(Tile::MOST_ROWS).div_ceil(S::f32s::LEN) {
            let slots = index * S::f32s::LEN..(index + 1) * S::f32s::LEN;
            let rows = counting(m, slots.start);
            let y = line(m, first - base, down, rows);
            let (cell, above) =
                (m.floor(y), m.floor(line(m, first - base, down, rows - m.float(1.0))));
            let (depth, fade) = (y - cell, fade(m, y - cell).0);
            (cell + m.float(base)).store_slice(&mut self.cells.0[slots.clone()]);
            depth.store_slice(&mut self.depths.0[slots.clone()]);
            fade.store_slice(&mut self.fades[0].0[slots.clone()]);
            (depth * fade).store_slice(&mut self.fades[1].0[slots.clone()]);
            self.firsts |= (!m.eq(cell, above)).to_bitmask() << slots.start;
        }
    }

    /// Moves the lines of some vectors of columns down to the cell that starts at a row.
    #[inline(always)]
    fn enter<S: Simd, const D: usize, const SLOPED: bool>(
        &mut self,
        lattice: Lattice<Lanes<S>, D>,
        [left, vectors, row]: [usize; 3],
    ) {
        let (m, cell) = (lattice.m, self.cells.0[row]);
        let is_next = row > 0 && cell == self.cells.0[row - 1] + 1.0;
        let weights = [splat(m, self.weight), splat(m, self.weight * self.direction)];
        let sides = [splat(m, cell * self.direction), splat(m, (cell + 1.0) * self.direction)];
        let ramps = per_axis!(D, axis => per_axis!(2, term => splat(m, self.across[axis][term])));
        let (multiplier, lanes) = (m.uint(self.multiplier), S::f32s::LEN);
        // The steps of several vectors take turns, since each waits for the one before.
        let groups = self.lines.as_chunks_mut::<NARROW>().0.iter_mut();
        for (group, lines) in groups.take(vectors.div_ceil(NARROW)).enumerate() {
            let cells = per_axis!(NARROW, index => per_axis!(2, side => {
                let columns = counting(m, left + (group * NARROW + index) * lanes);
                let mut p = per_axis!(D, axis => m.fma(ramps[axis][1], columns, ramps[axis][0]));
                p[1] = sides[side];
                lattice.cell(p)
            }));
            let bottoms = per_axis!(NARROW, index => side::<S, D, SLOPED>(&lattice, &cells[index][1], multiplier, weights));
            let tops = if is_next {
                per_axis!(NARROW, index => {
                    let [first, change] = &lines[index];
                    let [value, slope] = per_axis!(2, term => load(m, &first[term]) + load(m, &change[term]));
                    [if SLOPED { value + slope } else { value }, slope]
                })
            } else {
                per_axis!(NARROW, index => side::<S, D, SLOPED>(&lattice, &cells[index][0], multiplier, weights))
            };
            for index in 0..NARROW {
                let (top, [value, slope]) = (tops[index], bottoms[index]);
                let bottom = [if SLOPED { value - slope } else { value }, slope];
                for term in 0..1 + usize::from(SLOPED) {
                    top[term].store_slice(&mut lines[index][0][term].0[..lanes]);
                    (bottom[term] - top[term]).store_slice(&mut lines[index][1][term].0[..lanes]);
                }
            }
        }
    }
}

/// The line through the low side of a cell: its value there, and its slope.
#[inline(always)]
fn side<S: Simd, const D: usize, const SLOPED: bool>(
    lattice: &Lattice<Lanes<S>, D>,
    cell: &Cell<Lanes<S>, D>,
    multiplier: S::u32s,
    weights: [S::f32s; 2],
) -> [S::f32s; 2] {
    let line = Cubic::<_, D, SLOPED>::locate(lattice, cell).low_side(lattice.m, multiplier);
    per_axis!(2, term => line[term] * weights[term])
}

/// Paints the sum of one channel of some calls.
pub(super) fn paint<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    calls: &[GridCall],
    channel: usize,
    registers: &Registers,
    mut canvas: Canvas,
) {
    with_scratch(&OCTAVES, calls.len(), |octaves| {
        outlined!(m, {
            let (tile, mut canvas, mut firsts) = (canvas.tile, canvas.reborrow(), 0);
            let layer = Layer::of(calls[0].call.sum(channel, 0), registers);
            for (octave, grid) in octaves.iter_mut().zip(calls) {
                octave.start::<S, D, SLOPED>(m, grid, channel, &tile, registers);
                firsts |= octave.firsts;
            }
            let lasts = (firsts >> 1 | 1 << (tile.rows - 1)) & (u64::MAX >> (64 - tile.rows));
            for left in (0..tile.columns).step_by(SPAN * S::f32s::LEN) {
                let (vectors, mut top) = ((tile.columns - left) / S::f32s::LEN, 0);
                for last in set_bits(lasts) {
                    for (octave, GridCall { call, .. }) in octaves.iter_mut().zip(calls) {
                        if octave.firsts >> top & 1 == 0 {
                            continue;
                        }
                        let at = [left, vectors, top];
                        if call.periods.is_empty() {
                            let salt = per_axis!(D, axis => m.uint(octave.salt[axis]));
                            octave.enter::<S, D, SLOPED>(Lattice { m, salt, periods: &[] }, at);
                        } else {
                            let seeding = Seeding::load(m, call, registers, 0, true);
                            octave.enter::<S, D, SLOPED>(seeding.lattice(), at);
                        }
                    }
                    if vectors > NARROW {
                        band::<S, SLOPED, SPAN>(m, octaves, [left, top, last], layer, &mut canvas);
                    } else {
                        band::<S, SLOPED, NARROW>(
                            m,
                            octaves,
                            [left, top, last],
                            layer,
                            &mut canvas,
                        );
                    }
                    top = last + 1;
                }
            }
        })
    });
}

/// Paints `N` vectors of rows in which no octave changes its cell.
#[inline(always)]
fn band<S: Simd, const SLOPED: bool, const N: usize>(
    m: Lanes<S>,
    octaves: &[Octave],
    [left, top, last]: [usize; 3],
    layer: Layer,
    canvas: &mut Canvas,
) {
    // The top lines of all octaves add up to one.
    let (mut starts, mut steps) = ([m.float(0.0); N], [m.float(0.0); N]);
    for Octave { lines, depths, down, .. } in octaves {
        for index in 0..N {
            let [start, slope] = per_axis!(2, term => load(m, &lines[index][0][term]));
            starts[index] += start;
            if SLOPED {
                starts[index] = m.fma(slope, splat(m, depths.0[top]), starts[index]);
                steps[index] = m.fma(slope, splat(m, *down), steps[index]);
            }
        }
    }
    let (lines, mut row) = ([starts, steps], top);
    // Two rows share their loads, if the registers hold them.
    while S::f32s::LEN == WIDEST && canvas.has_close_rows() && row < last {
        canvas.put(m, layer, [left, row], rows::<S, SLOPED, N, 2>(m, octaves, lines, [top, row]));
        row += 2;
    }
    for row in row..last + 1 {
        canvas.put(m, layer, [left, row], rows::<S, SLOPED, N, 1>(m, octaves, lines, [top, row]));
    }
}

/// `R` rows from `first` on, of the band from `top` whose top lines have these starts and steps.
#[inline(always)]
fn rows<S: Simd, const SLOPED: bool, const N: usize, const R: usize>(
    m: Lanes<S>,
    octaves: &[Octave],
    [starts, steps]: [[S::f32s; N]; 2],
    [top, first]: [usize; 2],
) -> [[S::f32s; N]; R] {
    let (mut pixels, rows) = ([starts; R], per_axis!(R, row => (first + row) % Tile::MOST_ROWS));
    if SLOPED {
        let lower = per_axis!(R, row => splat(m, COUNTING[(first + row - top) % Tile::MOST_ROWS]));
        pixels = per_axis!(R, row => per_axis!(N, index => m.fma(steps[index], lower[row], starts[index])));
    }
    for Octave { lines, fades, .. } in octaves {
        for term in 0..1 + usize::from(SLOPED) {
            let fades = per_axis!(R, row => splat(m, fades[term].0[rows[row]]));
            for index in 0..N {
                let change = load(m, &lines[index][1][term]);
                for row in 0..R {
                    pixels[row][index] = m.fma(change, fades[row], pixels[row][index]);
                }
            }
        }
    }
    pixels
}
