//! Perlin and value noise where axis 1 follows the rows and no other axis does.
//!
//! Down a column, the noise in one cell is a blend of two straight lines. Those are found once
//! for the column, which leaves one to three multiply-adds a pixel.

use super::{columns, set_bits, splat};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::{Registers, Vectors};
use crate::cpu::tape::{Call, WIDEST};
use crate::cpu::tile::{Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_kernels::cubic::{Cubic, fade};
use matgraph_kernels::noise::Noise;
use matgraph_kernels::{Lanes, Machine, hash, per_axis};

/// Cells lower than this many rows are quicker pixel by pixel.
const FEWEST_ROWS: f64 = 1.5;

/// Runs the call, or returns false if this path does not suit it.
pub(super) fn sweep<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    call: &Call,
    ramps: [Ramp; D],
    tile: &Tile,
    registers: &Registers,
) -> bool {
    let suits = ramps[1].down.abs() * FEWEST_ROWS <= 1.0;
    match call.periods.is_empty() {
        _ if !suits => {}
        true => outlined!(m, run::<S, D, SLOPED>(m, call, ramps, tile, registers, false)),
        false => outlined!(m, run::<S, D, SLOPED>(m, call, ramps, tile, registers, true)),
    }
    suits
}

/// Where each row of a tile is in its cell.
struct Rows {
    cells: [f32; Tile::MOST_ROWS],
    heights: [f32; Tile::MOST_ROWS],
    fades: [f32; Tile::MOST_ROWS],
    /// A bit for the last row of each cell.
    lasts: u64,
}

impl Rows {
    #[inline(always)]
    fn new<S: Simd>(m: Lanes<S>, ramp: Ramp, count: usize) -> Self {
        let (zeros, base) = ([0.0; Tile::MOST_ROWS], ramp.first.floor());
        let mut rows = Self { cells: zeros, heights: zeros, fades: zeros, lasts: 0 };
        for index in 0..Tile::MOST_ROWS / S::f32s::LEN {
            let slots = index * S::f32s::LEN..(index + 1) * S::f32s::LEN;
            let numbers = counting(m, slots.start);
            let y = line(m, ramp.first - base, ramp.down, numbers);
            let (cell, next) = (
                m.floor(y),
                m.floor(line(m, ramp.first - base, ramp.down, numbers + m.float(1.0))),
            );
            (cell + m.float(base)).store_slice(&mut rows.cells[slots.clone()]);
            (y - cell).store_slice(&mut rows.heights[slots.clone()]);
            fade(m, y - cell).0.store_slice(&mut rows.fades[slots.clone()]);
            rows.lasts |= (!m.eq(cell, next)).to_bitmask() << slots.start;
        }
        let last = 1 << (count - 1);
        rows.lasts = rows.lasts & (last - 1) | last;
        rows
    }
}

#[inline(always)]
fn run<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    call: &Call,
    ramps: [Ramp; D],
    tile: &Tile,
    registers: &Registers,
    may_wrap: bool,
) {
    let rows = Rows::new(m, ramps[1], tile.rows);
    let seeding = Seeding::<_, D>::load(m, call, registers, 0, may_wrap);
    let lattice = seeding.lattice();
    for ([sum, ..], multiplier) in call.sums.iter().zip(hash::CHANNEL) {
        let Some(sum) = sum else { continue };
        let (out, onto) = (registers.writer(sum.out), registers.reader(sum.onto));
        let weight = m.float(f64::from(sum.weight) * <Cubic<Lanes<S>, D, SLOPED>>::SCALE);
        for left in columns::<S>(tile) {
            let mut p = per_axis!(D, axis => line(m, ramps[axis].first, ramps[axis].across, counting(m, left)));
            let (mut top, first) = (0, tile.at(left, 0));
            for last in set_bits(rows.lasts) {
                let last = last % Tile::MOST_ROWS;
                p[1] = splat(m, rows.cells[last]);
                let [low, high] = Cubic::<_, D, SLOPED>::locate(&lattice, &lattice.cell(p))
                    .sides(m, m.uint(multiplier));
                let (start, rise) = (low.0 * weight, (high.0 - low.0) * weight);
                let (slope, bend) = (low.1 * weight, (high.1 - low.1) * weight);
                for row in top..last + 1 {
                    let (at, height) = (first + row * WIDEST, splat(m, rows.heights[row]));
                    let (start, rise) = if SLOPED {
                        (m.fma(slope, height, start), m.fma(bend, height, rise))
                    } else {
                        (start, rise)
                    };
                    m.store(
                        out,
                        at,
                        m.fma(rise, splat(m, rows.fades[row]), start + m.load(onto, at)),
                    );
                }
                top = last + 1;
            }
        }
    }
}
