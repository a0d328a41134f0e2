//! Perlin and value noise in bands of rows.
//!
//! Down a column, the noise in one cell is a blend of two straight lines, and the next cell shares
//! one of them. That leaves one or two multiply-adds for each pixel and octave.

use super::canvas::{Canvas, Layer};
use super::columns::STRIP;
use super::cubic::{Octave, Strip};
use super::lines::{Blend, Lines};
use super::{set_bits, splat};
use crate::cpu::tile::{COUNTING, Tile};
use fearless_simd::prelude::*;
use matgraph_kernels::{Lanes, Machine, per_axis};

/// The vectors of a row that are summed at once, and the same at a narrow edge of the image.
const SPAN: usize = 4;
pub(super) const NARROW: usize = 2;

/// A side of a cell has `C` corners.
#[inline(always)]
pub(super) fn paint<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
    m: Lanes<S>,
    octaves: &mut [Octave],
    Strip { layer, multiplier, left, columns }: Strip,
    mut canvas: Canvas,
) {
    let (rows, multiplier) = (canvas.tile.rows, m.uint(multiplier));
    let firsts = octaves.iter().fold(0, |firsts, octave| firsts | octave.blend.firsts);
    let lasts = (firsts >> 1 | 1 << (rows - 1)) & (u64::MAX >> (64 - rows));
    let (mut top, sum) = (0, &mut Lines::default());
    for last in set_bits(lasts) {
        for octave in &mut *octaves {
            if octave.blend.firsts >> top & 1 == 1 {
                octave.blend.enter::<S, D, C, SLOPED>(
                    m,
                    &octave.columns,
                    multiplier,
                    [columns, top],
                );
            }
        }
        add_tops::<S, SLOPED>(m, octaves, [columns, top], sum);
        Band::<S, SLOPED> { m, octaves, sum, layer, left, columns, top }.paint(last, &mut canvas);
        top = last + 1;
    }
}

/// The top lines of all octaves add up to one: a value in the row `top`, and a step to the next.
#[inline(always)]
fn add_tops<S: Simd, const SLOPED: bool>(
    m: Lanes<S>,
    octaves: &[Octave],
    [columns, top]: [usize; 2],
    sum: &mut Lines,
) {
    for group in 0..columns.min(STRIP) / (NARROW * S::f32s::LEN) {
        let at = per_axis!(NARROW, index => (group * NARROW + index) * S::f32s::LEN);
        let mut lines = [[m.float(0.0); 2]; NARROW];
        for Octave { blend: Blend { tops, depths, level, down, .. }, .. } in octaves {
            let (depth, down) = (splat(m, depths.0[top % Tile::MOST_ROWS]), splat(m, *down));
            for index in 0..NARROW {
                let [value, slope] = per_axis!(2, term => tops[term].load(m, at[index]));
                let sum = m.fma(value, splat(m, *level), lines[index][0]);
                lines[index][0] = if SLOPED { m.fma(slope, depth, sum) } else { sum };
                lines[index][1] = m.fma(slope, down, lines[index][1]);
            }
        }
        for index in 0..NARROW {
            for term in 0..1 + usize::from(SLOPED) {
                sum[term].store(m, at[index], lines[index][term]);
            }
        }
    }
}

/// Rows of a strip, from `top` on, in which no octave changes its cell.
struct Band<'a, S: Simd, const SLOPED: bool> {
    m: Lanes<S>,
    octaves: &'a [Octave],
    sum: &'a Lines,
    layer: Layer<'a>,
    left: usize,
    columns: usize,
    top: usize,
}

impl<S: Simd, const SLOPED: bool> Band<'_, S, SLOPED> {
    const WIDTH: usize = SPAN * S::f32s::LEN;

    /// Goes two rows at a time, which share their loads.
    #[inline(always)]
    fn paint(&self, last: usize, canvas: &mut Canvas) {
        let mut row = self.top;
        while row < last {
            let done = self.write(row, canvas.two_rows(self.layer, [self.left, row], self.columns));
            self.put::<2>(done, row, canvas);
            row += 2;
        }
        if row == last {
            self.put::<1>(0, row, canvas);
        }
    }

    /// Writes as many whole spans as fit, and returns their number. With few octaves, the checks of
    /// [`Canvas::put`] would cost as much as the pixels.
    #[inline(always)]
    fn write(&self, top: usize, rows: [&mut [f32]; 2]) -> usize {
        let (spans, lanes) =
            (rows[0].len().min(rows[1].len()).min(STRIP) / Self::WIDTH, S::f32s::LEN);
        for at in (0..spans).map(|span| span * Self::WIDTH) {
            let pixels = self.pixels::<SPAN, 2>(at, top);
            for row in 0..2 {
                let words = &mut rows[row][at..][..Self::WIDTH];
                for index in 0..SPAN {
                    pixels[row][index].store_slice(&mut words[index * lanes..][..lanes]);
                }
            }
        }
        spans
    }

    /// Puts `R` rows, but for the spans that are done.
    #[inline(always)]
    fn put<const R: usize>(&self, done: usize, top: usize, canvas: &mut Canvas) {
        let Self { m, layer, left, columns, .. } = *self;
        let spans = columns.min(STRIP) / Self::WIDTH;
        for at in (done..spans).map(|span| span * Self::WIDTH) {
            canvas.put(m, layer, [left + at, top], self.pixels::<SPAN, R>(at, top));
        }
        let at = spans * Self::WIDTH;
        if at < columns.min(STRIP) {
            canvas.put(m, layer, [left + at, top], self.pixels::<NARROW, R>(at, top));
        }
    }

    /// `N` vectors from the column `at` of the strip on, in each of `R` rows.
    #[inline(always)]
    fn pixels<const N: usize, const R: usize>(&self, at: usize, top: usize) -> [[S::f32s; N]; R] {
        let (m, top) = (self.m, top % Tile::MOST_ROWS);
        let at = per_axis!(N, index => at + index * S::f32s::LEN);
        let [starts, steps] =
            per_axis!(2, term => per_axis!(N, index => self.sum[term].load(m, at[index])));
        let mut pixels = [starts; R];
        if SLOPED {
            let lower =
                per_axis!(R, row => splat(m, COUNTING[(top - self.top) % Tile::MOST_ROWS + row]));
            pixels = per_axis!(R, row => per_axis!(N, index => m.fma(steps[index], lower[row], starts[index])));
        }
        for Octave { blend: Blend { changes, fades, .. }, .. } in self.octaves {
            for term in 0..1 + usize::from(SLOPED) {
                let fades = per_axis!(R, row => splat(m, fades[term].0[top + row]));
                for index in 0..N {
                    let change = changes[term].load(m, at[index]);
                    for row in 0..R {
                        pixels[row][index] = m.fma(change, fades[row], pixels[row][index]);
                    }
                }
            }
        }
        pixels
    }
}
