//! Perlin and value noise where axis 1 follows the rows and no other axis does.
//!
//! Down a column, the noise in one cell is a blend of two straight lines. Those are found once
//! for the column, which leaves two to four multiply-adds a pixel.

use super::{Ramp, Tile, counting};
use crate::cpu::lattice::{Operands, outlined};
use crate::cpu::registers::Registers;
use crate::cpu::tape::Call;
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
    let is_upright = (0..D)
        .all(|axis| if axis == 1 { ramps[axis].across == 0.0 } else { ramps[axis].down == 0.0 });
    let suits = is_upright
        && ramps[1].down.abs() * FEWEST_ROWS <= 1.0
        && !(0..4).any(|index| call.wants_slope(index));
    if suits {
        outlined!(m, run::<S, D, SLOPED>(m, call, ramps, tile, registers));
    }
    suits
}

#[inline(always)]
fn run<S: Simd, const D: usize, const SLOPED: bool>(
    m: Lanes<S>,
    call: &Call,
    ramps: [Ramp; D],
    tile: &Tile,
    registers: &Registers,
) {
    let lanes = S::f32s::LEN;
    let (mut cells, mut heights, mut fades) =
        ([0.0; Tile::MOST_ROWS], [0.0; Tile::MOST_ROWS], [0.0; Tile::MOST_ROWS]);
    let base = ramps[1].first.floor();
    for row in (0..tile.rows).step_by(lanes) {
        let y = super::line(m, ramps[1].first - base, ramps[1].down, counting(m, row));
        let cell = m.floor(y);
        cell.store_slice(&mut cells[row..row + lanes]);
        (y - cell).store_slice(&mut heights[row..row + lanes]);
        fade(m, y - cell).0.store_slice(&mut fades[row..row + lanes]);
    }
    let operands = Operands::<S, D>::new(m, call, registers);
    let mut periods = operands.no_periods();
    let lattice = operands.lattice(0, true, &mut periods);
    for ([sum, ..], multiplier) in call.sums.iter().zip(hash::CHANNEL) {
        let Some(sum) = sum else { continue };
        let (out, onto) = (registers.writer(sum.out), registers.reader(sum.onto));
        let weight = m.float(f64::from(sum.weight) * <Cubic<Lanes<S>, D, SLOPED>>::SCALE);
        let mut top = 0;
        for band in cells[..tile.rows].chunk_by(|a, b| a == b) {
            for left in (0..tile.columns).step_by(lanes) {
                let mut p = per_axis!(D, axis => super::line(m, ramps[axis].first, ramps[axis].across, counting(m, left)));
                p[1] = m.float(base + f64::from(band[0]));
                let [low, high] = Cubic::<_, D, SLOPED>::locate(&lattice, &lattice.cell(p))
                    .sides(m, m.uint(multiplier));
                let (start, rise) = (low.0 * weight, (high.0 - low.0) * weight);
                let (slope, bend) = (low.1 * weight, (high.1 - low.1) * weight);
                for row in top..top + band.len() {
                    let at = row * tile.columns + left;
                    let (height, fade) = (
                        S::f32s::splat(m.0, heights[row % Tile::MOST_ROWS]),
                        S::f32s::splat(m.0, fades[row % Tile::MOST_ROWS]),
                    );
                    let (start, rise) = if SLOPED {
                        (m.fma(slope, height, start), m.fma(bend, height, rise))
                    } else {
                        (start, rise)
                    };
                    out.store(m, at, m.fma(rise, fade, start + onto.load(m, at)));
                }
            }
            top += band.len();
        }
    }
}
