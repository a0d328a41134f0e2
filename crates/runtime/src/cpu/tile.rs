//! A rectangle of pixels that is run as one batch.
//!
//! Its samples are in strips of [`WIDEST`] columns, each from top to bottom. So a block of them is
//! a compact patch of the image, in which guards and searches tend to agree.

use super::tape::{Affine, WIDEST};
use crate::{View, Window};
use fearless_simd::prelude::*;
use matgraph_kernels::{Lanes, Machine, per_axis};
use std::hint::black_box;

#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub columns: usize,
    pub rows: usize,
    /// The position of its top left pixel.
    first: [f64; 3],
    /// The change of `u` to the next column, and of `v` to the next row.
    steps: [f64; 2],
}

/// A coordinate over a tile: `first + across * column + down * row`.
#[derive(Clone, Copy, Default)]
pub(super) struct Ramp {
    pub first: f64,
    pub across: f64,
    pub down: f64,
}

impl Ramp {
    /// The least and the greatest value in a tile.
    #[inline(always)]
    pub fn bounds(self, tile: &Tile) -> (f64, f64) {
        let (wide, tall) = (self.across * real(tile.columns - 1), self.down * real(tile.rows - 1));
        let (middle, half) = (self.first + 0.5 * (wide + tall), 0.5 * (wide.abs() + tall.abs()));
        (middle - half, middle + half)
    }

    /// How much it changes over any tile.
    #[inline(always)]
    pub fn extent(self, tile: &Tile) -> f64 {
        self.across.abs() * real(tile.columns) + self.down.abs() * real(tile.rows)
    }
}

/// A small count as a float, which is quicker by way of a signed integer.
#[inline(always)]
pub(super) fn real(count: usize) -> f64 {
    f64::from(count as i32)
}

/// The least multiple of `step` that covers a length, or else `most`.
#[inline(always)]
fn fit(length: u32, most: usize, step: usize) -> u32 {
    length.clamp(1, most as u32).next_multiple_of(step as u32)
}

impl Tile {
    pub const MOST_COLUMNS: usize = 256;
    pub const MOST_ROWS: usize = 64;
    /// The side of the tile that grid paths are chosen for.
    pub const SQUARE: usize = Self::MOST_ROWS;
    /// A tile has a multiple of this many rows.
    pub const BAND: usize = 4;

    /// The columns and rows of a view's tiles. They do not depend on its window.
    #[inline(always)]
    pub fn shape(view: &View, [columns, rows]: [usize; 2]) -> [u32; 2] {
        let [width, height] = view.size;
        [fit(width, columns, WIDEST), fit(height, rows, Self::BAND)]
    }

    /// The tile of a view whose top left pixel is given. It is smaller at the edges of the image.
    #[inline(always)]
    pub fn new(view: &View, [columns, rows]: [u32; 2], left: u32, top: u32) -> Self {
        let ([u, v], [width, height]) = (view.uv(left, top), view.pixel());
        // A window may reach past the image.
        let Window { x, y, width: wide, height: high } = view.window;
        let size = [view.size[0].max(x + wide), view.size[1].max(y + high)];
        Self {
            columns: fit(size[0] - left, columns as usize, WIDEST) as usize,
            rows: fit(size[1] - top, rows as usize, Self::BAND) as usize,
            first: [u, v, view.z],
            steps: [width, -height],
        }
    }

    /// A tile at the origin, with pixels of this width and height.
    pub fn typical([width, height]: [f64; 2]) -> Self {
        Self { columns: Self::SQUARE, rows: Self::SQUARE, first: [0.0; 3], steps: [width, -height] }
    }

    /// The same at the top left of a view, unless the image is smaller.
    #[inline(always)]
    pub fn square_of(view: &View) -> Self {
        Self::new(view, Self::shape(view, [Self::SQUARE; 2]), 0, 0)
    }

    /// At most `columns` of its columns, from `left` on.
    #[inline(always)]
    pub fn part(&self, left: usize, columns: usize) -> Self {
        let [u, v, z] = self.first;
        let first = [u + self.steps[0] * real(left), v, z];
        Self { columns: columns.min(self.columns - left), first, ..*self }
    }

    #[inline(always)]
    pub fn samples(&self) -> usize {
        self.columns * self.rows
    }

    /// The sample of a pixel.
    #[inline(always)]
    pub fn at(&self, column: usize, row: usize) -> usize {
        (column / WIDEST * self.rows + row) * WIDEST + column % WIDEST
    }

    #[inline(always)]
    pub fn ramp(&self, [u, v, z, constant]: Affine) -> Ramp {
        let first = constant + u * self.first[0] + v * self.first[1] + z * self.first[2];
        Ramp { first, across: u * self.steps[0], down: v * self.steps[1] }
    }

    /// Writes one component of `position` from the sample `first` on, rounded once from double
    /// precision.
    #[inline(always)]
    pub fn gather<S: Simd>(&self, m: Lanes<S>, first: usize, axis: usize, words: &mut [f32]) {
        let (mut strip, mut top) = (first / WIDEST / self.rows, first / WIDEST % self.rows);
        let mut lines = words.as_chunks_mut::<WIDEST>().0;
        let along = |axis: usize, first: usize| per_axis!(WIDEST, index => (self.first[axis] + self.steps[axis] * (real(first) + real(index))) as f32);
        while !lines.is_empty() {
            let count = lines.len().min(self.rows - top);
            let (own, rest) = lines.split_at_mut(count);
            match axis {
                0 => own.fill(along(0, strip * WIDEST)),
                1 => {
                    for (first, lines) in (top..).step_by(WIDEST).zip(own.chunks_mut(WIDEST)) {
                        // Left to itself, LLVM converts, or else scatters, one word at a time.
                        for (line, &v) in lines.iter_mut().zip(black_box(&along(1, first))) {
                            for words in line.chunks_exact_mut(S::f32s::LEN) {
                                S::f32s::splat(m.0, v).store_slice(words);
                            }
                        }
                    }
                }
                _ => own.fill([self.first[2] as f32; WIDEST]),
            }
            (lines, strip, top) = (rest, strip + 1, 0);
        }
    }
}

/// 0, 1, 2 and so on, for as many columns or rows as a tile has.
pub(super) static COUNTING: [f32; Tile::MOST_COLUMNS] = {
    let (mut numbers, mut index) = ([0.0; Tile::MOST_COLUMNS], 0);
    while index < numbers.len() {
        numbers[index] = index as f32;
        index += 1;
    }
    numbers
};

/// The numbers of a vector's worth of columns or rows.
#[inline(always)]
pub(super) fn counting<S: Simd>(m: Lanes<S>, first: usize) -> S::f32s {
    S::f32s::from_slice(m.0, &COUNTING[first..first + S::f32s::LEN])
}

/// `first + step * index` for a vector of indices.
#[inline(always)]
pub(super) fn line<S: Simd>(m: Lanes<S>, first: f64, step: f64, indices: S::f32s) -> S::f32s {
    m.fma(m.float(step), indices, m.float(first))
}
