//! Kernel calls whose position is affine in the pixel: neighbours share their lattice work.
//!
//! Which path runs depends on the size of cells in pixels, never on where the tile is.

mod cells;
mod cubic;
mod simplex;

use super::lattice::{self, outlined};
use super::registers::Registers;
use super::tape::{Affine, Call, Place, WIDEST};
use crate::View;
use fearless_simd::prelude::*;
use matgraph_ir::{Basis, Kernel};
use matgraph_kernels::lattice::{Lattice, MAX_PERIODS, Period};
use matgraph_kernels::{Exact, Lanes, Machine, per_axis};
use std::num::Wrapping;

/// A rectangle of pixels that is run as one batch, row by row.
pub(super) struct Tile {
    columns: usize,
    rows: usize,
    /// The position of its top left pixel.
    first: [f64; 3],
    /// The change of `u` to the next column, and of `v` to the next row.
    steps: [f64; 2],
}

/// A coordinate over a tile: `first + across * column + down * row`.
#[derive(Clone, Copy, Default)]
struct Ramp {
    first: f64,
    across: f64,
    down: f64,
}

impl Ramp {
    /// The least and the greatest value in a tile.
    #[inline(always)]
    fn bounds(self, tile: &Tile) -> (f64, f64) {
        let (wide, tall) =
            (self.across * (tile.columns - 1) as f64, self.down * (tile.rows - 1) as f64);
        (self.first + wide.min(0.0) + tall.min(0.0), self.first + wide.max(0.0) + tall.max(0.0))
    }

    /// How much it changes over any tile.
    fn extent(self, tile: &Tile) -> f64 {
        self.across.abs() * tile.columns as f64 + self.down.abs() * tile.rows as f64
    }
}

impl Tile {
    const MOST_COLUMNS: usize = 64;
    const MOST_ROWS: usize = 32;
    pub const MOST_SAMPLES: usize = Self::MOST_COLUMNS * Self::MOST_ROWS;

    /// The columns and rows of a view's tiles. They depend on nothing but the size of the image.
    pub fn shape(view: &View) -> [u32; 2] {
        let [width, height] = view.size;
        [
            width.clamp(WIDEST as u32, Self::MOST_COLUMNS as u32).next_multiple_of(WIDEST as u32),
            height.clamp(2, Self::MOST_ROWS as u32).next_multiple_of(2),
        ]
    }

    pub fn new(view: &View, left: u32, top: u32) -> Self {
        let ([columns, rows], [u, v], [width, height]) =
            (Self::shape(view), view.uv(left, top), view.pixel());
        Self {
            columns: columns as usize,
            rows: rows as usize,
            first: [u, v, view.z],
            steps: [width, -height],
        }
    }

    fn ramp(&self, [u, v, z, constant]: Affine) -> Ramp {
        let first = constant + u * self.first[0] + v * self.first[1] + z * self.first[2];
        Ramp { first, across: u * self.steps[0], down: v * self.steps[1] }
    }

    /// Writes one component of `position`, rounded once from double precision.
    #[inline(always)]
    pub fn fill_coordinate(&self, axis: usize, words: &mut [f32]) {
        self.fill(self.ramp(std::array::from_fn(|index| f64::from(index == axis))), words);
    }

    #[inline(always)]
    fn fill(&self, ramp: Ramp, words: &mut [f32]) {
        let words = &mut words[..self.columns * self.rows];
        for (row, words) in words.chunks_exact_mut(self.columns).enumerate() {
            let first = ramp.first + ramp.down * row as f64;
            for (word, column) in words.iter_mut().zip(&COUNTING) {
                *word = (first + ramp.across * f64::from(*column)) as f32;
            }
        }
    }
}

/// 0, 1, 2 and so on, for as many columns as a tile has.
const COUNTING: [f32; Tile::MOST_COLUMNS] = {
    let (mut numbers, mut index) = ([0.0; Tile::MOST_COLUMNS], 0);
    while index < numbers.len() {
        numbers[index] = index as f32;
        index += 1;
    }
    numbers
};

/// The numbers of a vector's worth of columns or rows.
#[inline(always)]
fn counting<S: Simd>(m: Lanes<S>, first: usize) -> S::f32s {
    S::f32s::from_slice(m.0, &COUNTING[first..first + S::f32s::LEN])
}

pub(super) fn call<S: Simd>(
    m: Lanes<S>,
    call: &Call,
    affine: &[Affine],
    tile: &Tile,
    registers: &mut Registers,
) {
    let ramps: [Ramp; 4] = std::array::from_fn(|axis| {
        affine.get(axis).map_or(Ramp::default(), |&form| tile.ramp(form))
    });
    let [x, y, z, _] = ramps;
    // Beyond this, cells no longer have the integer coordinates that the grid paths count with.
    let is_near = ramps.iter().all(|ramp| ramp.first.abs() < 1e9);
    let is_done = is_near
        && match (call.kernel, affine.len()) {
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
                tile.fill(ramp, registers.words(axis.x));
            }
        );
        lattice::call(m, call, registers);
    }
}

fn no_periods<const D: usize>() -> [Period<f64, D>; MAX_PERIODS] {
    [Period { jump: [0.0; D], dual: [0.0; D] }; MAX_PERIODS]
}

/// The lattice of a call whose salt and periods are constants, for one vertex at a time.
#[inline(always)]
fn scalar_lattice<'a, const D: usize>(
    call: &Call,
    registers: &Registers,
    periods: &'a mut [Period<f64, D>; MAX_PERIODS],
) -> Lattice<'a, Exact, D> {
    let vector =
        |places: &[Place]| per_axis!(D, axis => f64::from(registers.constant(places[axis])));
    for (period, places) in periods.iter_mut().zip(call.periods.chunks_exact(2 * D)) {
        *period = Period { jump: vector(places), dual: vector(&places[D..]) };
    }
    let salt = per_axis!(D, axis => Wrapping(registers.constant(call.salt[axis]).to_bits()));
    Lattice { m: Exact, salt, periods: &periods[..call.periods.len() / (2 * D)] }
}

/// Readies a register to be added to, starting from `first`.
#[inline(always)]
fn start_sum<S: Simd>(m: Lanes<S>, out: Place, first: Place, registers: &Registers) {
    if out != first {
        let (out, first) = (registers.writer(out), registers.reader(first));
        for at in registers.vectors::<S>() {
            out.store(m, at, first.load(m, at));
        }
    }
}

/// `first + step * index` for a vector of indices.
#[inline(always)]
fn line<S: Simd>(m: Lanes<S>, first: f64, step: f64, indices: S::f32s) -> S::f32s {
    m.fma(m.float(step), indices, m.float(first))
}
