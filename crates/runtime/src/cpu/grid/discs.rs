//! The discs that simplex vertices reach in a tile, and their sum.
//!
//! The tile is a plane through the lattice. In a frame whose first axis follows its rows, a vertex
//! has the closeness `radius² - along² - aside²`. A block of pixels sums the discs that touch it, of
//! all octaves, before it is stored.

use super::canvas::{Canvas, Layer};
use super::words::Words;
use super::{set_bits, splat};
use crate::cpu::registers::{Scratch, with_scratch};
use crate::cpu::tape::WIDEST;
use crate::cpu::tile::{COUNTING, Tile, counting, real};
use fearless_simd::prelude::*;
use matgraph_kernels::simplex::falloff;
use matgraph_kernels::{Lanes, Machine, per_axis};

/// The most discs that are summed in one pass.
const MOST: usize = 256;
/// The rows of a band. Their sums may not all fit in registers, but they share the work of
/// fetching a disc, which was measured to matter more.
const ROWS: usize = 8;

thread_local! {
    static DISCS: Scratch<Discs> = const { Scratch::new(Vec::new()) };
}

/// A number for each disc, and room to store a vector after the last.
pub(super) type Column = Words<{ MOST + WIDEST }>;

impl Column {
    #[inline(always)]
    fn of<S: Simd>(&self, m: Lanes<S>, disc: usize) -> S::f32s {
        splat(m, self.0[disc % MOST])
    }
}

/// For each disc, something that is linear over the tile.
#[derive(Default)]
pub(super) struct Linear {
    /// Its value at the top left pixel, and its steps to the next column and the next row.
    pub terms: [Column; 3],
    /// Its value at the left of the band that is being painted.
    band: Column,
}

impl Linear {
    /// Moves a vector of discs to the band that starts at a row. Returns their terms from there.
    #[inline(always)]
    fn enter<S: Simd>(&mut self, m: Lanes<S>, first: usize, row: S::f32s) -> [S::f32s; 3] {
        let [origin, across, down] = per_axis!(3, term => self.terms[term].load(m, first));
        let start = m.fma(down, row, origin);
        self.band.store(m, first, start);
        [start, across, down]
    }

    /// That of one disc, in the top row of the band.
    #[inline(always)]
    fn of<S: Simd>(&self, m: Lanes<S>, disc: usize, columns: S::f32s) -> Row<S> {
        let [_, across, down] = &self.terms;
        let value = m.fma(across.of(m, disc), columns, self.band.of(m, disc));
        Row { value, down: down.of(m, disc) }
    }
}

/// Something linear, in a vector of columns.
#[derive(Clone, Copy)]
struct Row<S: Simd> {
    value: S::f32s,
    down: S::f32s,
}

impl<S: Simd> Row<S> {
    /// This adds, since the falloff keeps a processor's multipliers busy.
    #[inline(always)]
    fn below(self) -> Self {
        Self { value: self.value + self.down, ..self }
    }
}

#[derive(Default)]
pub(super) struct Discs {
    pub count: usize,
    pub radius_squared: Column,
    pub along: Linear,
    pub aside: Linear,
    /// For each channel, the product of the gradient and the way from the vertex.
    pub ramps: [Linear; 2],
    /// The two terms of a slope: each channel's gradient, and the way out from the vertex.
    pub pushes: [[Column; 3]; 2],
    pub outward: [Linear; 3],
    /// Whether `along` changes from row to row for any.
    pub is_sheared: bool,
    /// For each row of the band, `radius² - aside²`.
    chords: [Column; ROWS],
    /// For each strip of the band, a bit for each disc that touches it.
    touching: [[u64; MOST / 64]; Tile::MOST_COLUMNS / WIDEST],
}

/// The sums of `N` channels: of their values, and of their slopes along `A` axes.
#[derive(Clone, Copy)]
pub(super) struct Layers<'a, const N: usize, const A: usize> {
    pub values: [Layer<'a>; N],
    pub slopes: [[Layer<'a>; A]; N],
}

/// For the pixels from the origin of `along` and `aside` on: `along` in their middle, and how far
/// from 0 that may be for a disc to touch them.
#[inline(always)]
pub(super) fn leeway<S: Simd>(
    m: Lanes<S>,
    radius_squared: S::f32s,
    [along, aside]: [[S::f32s; 3]; 2],
    size: [usize; 2],
) -> [S::f32s; 2] {
    let [wide, high] = per_axis!(2, axis => m.float(0.5 * real(size[axis] - 1)));
    let (width, drift, height) = (along[1] * wide, along[2] * high, aside[2] * high);
    let gap = m.max(m.abs(aside[0] + height) - height, m.float(0.0));
    let room = m.fma(-gap, gap, radius_squared);
    let reach = m.sqrt(m.abs(room)) + width + m.abs(drift);
    [along[0] + width + drift, m.select(m.lt(m.float(0.0), room), reach, m.float(0.0))]
}

impl Discs {
    /// Lends this thread's list, empty.
    #[inline(always)]
    pub fn with(body: impl FnOnce(&mut Self)) {
        with_scratch(&DISCS, 1, |discs| {
            (discs[0].count, discs[0].is_sheared) = (0, false);
            body(&mut discs[0])
        });
    }

    /// Whether the widest vector of further discs might not fit.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.count + WIDEST > MOST
    }

    /// Paints the tile in bands, and empties the list.
    #[inline(always)]
    pub fn paint<S: Simd, const D: usize, const N: usize, const A: usize>(
        &mut self,
        m: Lanes<S>,
        layers: Layers<N, A>,
        mut canvas: Canvas,
    ) {
        let (tile, count) = (canvas.tile, std::mem::take(&mut self.count));
        let is_sheared = std::mem::take(&mut self.is_sheared);
        self.radius_squared.store(m, count, m.float(0.0));
        for top in (0..tile.rows).step_by(ROWS) {
            self.enter::<S, N, A>(m, count, tile.columns, top);
            for left in (0..tile.columns).step_by(S::f32s::LEN) {
                let words = &self.touching[left / WIDEST][..count.min(MOST).div_ceil(64)];
                // Slopes fill the registers, so a second loop would cost them more than it saves.
                let sums = if A > 0 || is_sheared {
                    self.sum::<S, D, N, A, true>(m, words, counting(m, left))
                } else {
                    self.sum::<S, D, N, A, false>(m, words, counting(m, left))
                };
                for channel in 0..N {
                    // Only a lone sum can be the output, and LLVM need not allow for others.
                    let mut canvas =
                        if N == 1 && A == 0 { canvas.reborrow() } else { Canvas::new(&tile) };
                    let values = per_axis!(ROWS, row => [sums.values[row][channel]]);
                    canvas.put(m, layers.values[channel], [left, top], values);
                    for axis in 0..A {
                        let slopes = per_axis!(ROWS, row => [sums.slopes[row][channel][axis]]);
                        canvas.put(m, layers.slopes[channel][axis], [left, top], slopes);
                    }
                }
            }
        }
    }

    /// Readies the discs for a band.
    #[inline(always)]
    fn enter<S: Simd, const N: usize, const A: usize>(
        &mut self,
        m: Lanes<S>,
        count: usize,
        columns: usize,
        top: usize,
    ) {
        self.touching = Default::default();
        let row = splat(m, COUNTING[top]);
        for first in (0..count.min(MOST)).step_by(S::f32s::LEN) {
            for channel in 0..N {
                self.ramps[channel].enter(m, first, row);
            }
            for axis in 0..A {
                self.outward[axis].enter(m, first, row);
            }
            let (along, aside) = (self.along.enter(m, first, row), self.aside.enter(m, first, row));
            let radius_squared = self.radius_squared.load(m, first);
            for (chord, &row) in self.chords.iter_mut().zip(&COUNTING) {
                let aside = m.fma(aside[2], splat(m, row), aside[0]);
                chord.store(m, first, m.fma(-aside, aside, radius_squared));
            }
            let [mut middle, reach] = leeway(m, radius_squared, [along, aside], [WIDEST, ROWS]);
            for words in self.touching.iter_mut().take(columns / WIDEST) {
                words[first / 64] |= m.lt(m.abs(middle), reach).to_bitmask() << (first % 64);
                middle += along[1] * m.float(real(WIDEST));
            }
        }
    }

    /// The sums of a block, over the discs whose bits are set.
    #[inline(always)]
    fn sum<S: Simd, const D: usize, const N: usize, const A: usize, const SHEARED: bool>(
        &self,
        m: Lanes<S>,
        words: &[u64],
        columns: S::f32s,
    ) -> Sums<S, N, A> {
        let zero = m.float(0.0);
        let mut sums = Sums { values: [[zero; N]; ROWS], slopes: [[[zero; A]; N]; ROWS] };
        for (word, &bits) in words.iter().enumerate() {
            for disc in set_bits(bits).map(|bit| 64 * word + bit) {
                let mut along = self.along.of(m, disc, columns);
                let mut ramps = per_axis!(N, channel => self.ramps[channel].of(m, disc, columns));
                let mut outward = per_axis!(D, axis => self.outward[axis].of(m, disc, columns));
                let squared = along.value * along.value;
                for row in 0..ROWS {
                    let chord = self.chords[row].of(m, disc);
                    let closeness = if SHEARED {
                        m.fma(-along.value, along.value, chord)
                    } else {
                        chord - squared
                    };
                    let (weight, weight_slope) = falloff::<_, D>(m, closeness);
                    for channel in 0..N {
                        let (ramp, value) = (ramps[channel].value, &mut sums.values[row][channel]);
                        *value = m.fma(weight, ramp, *value);
                        for axis in 0..A {
                            let slope = &mut sums.slopes[row][channel][axis];
                            let pushed =
                                m.fma(weight, self.pushes[channel][axis].of(m, disc), *slope);
                            *slope = m.fma(weight_slope * ramp, outward[axis].value, pushed);
                        }
                    }
                    along = along.below();
                    ramps = per_axis!(N, channel => ramps[channel].below());
                    outward = per_axis!(D, axis => outward[axis].below());
                }
            }
        }
        sums
    }
}

/// A vector of columns in each row of a band, for each of the [`Layers`].
struct Sums<S: Simd, const N: usize, const A: usize> {
    values: [[S::f32s; N]; ROWS],
    slopes: [[[S::f32s; A]; N]; ROWS],
}
