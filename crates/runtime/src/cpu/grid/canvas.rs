//! Where a grid path puts its finished pixels.

use crate::cpu::output::{Destination, copy_short};
use crate::cpu::registers::{Reader, Registers, Vectors, Writer};
use crate::cpu::tape::{Place, Sum};
use crate::cpu::tile::Tile;
use fearless_simd::prelude::*;
use matgraph_kernels::{Lanes, per_axis};
use std::hint::black_box;

/// The register of a sum, and what pixels are added to on their way there.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    out: Writer<'a>,
    onto: Option<Reader<'a>>,
}

impl<'a> Layer<'a> {
    #[inline(always)]
    pub fn of(sum: Sum, registers: &'a Registers) -> Self {
        let onto = (sum.onto != Place::ZERO).then(|| registers.reader(sum.onto));
        Self { out: registers.writer(sum.out), onto }
    }

    /// For adding more, once the whole tile is painted.
    pub fn again(self) -> Self {
        Self { onto: Some(self.out.reader()), ..self }
    }
}

/// A tile, and where the pixels of its layers go.
pub(super) struct Canvas<'a> {
    pub tile: Tile,
    /// The rows of the output, if they go straight there: a copy would cost as much as such a pixel.
    image: &'a mut [f32],
    pitch: usize,
    /// How many columns the output takes; none if each layer goes to its register.
    columns: usize,
}

impl<'a> Canvas<'a> {
    /// Each layer goes to its register.
    #[inline(always)]
    pub fn new(tile: &Tile) -> Self {
        Self { tile: *tile, image: &mut [], pitch: 0, columns: 0 }
    }

    /// `output` has one channel, and starts at the corner of the tile.
    #[inline(always)]
    pub fn over(tile: &Tile, output: &'a mut Destination) -> Self {
        Self { tile: *tile, image: output.out, pitch: output.pitch, columns: output.columns.end }
    }

    /// A copy, which a loop can keep in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Canvas<'_> {
        Canvas { image: self.image, ..*self }
    }

    /// The output's words for at most `length` pixels of two rows, if a layer goes straight there
    /// with nothing added. Otherwise there are none.
    #[inline(always)]
    pub fn two_rows(
        &mut self,
        layer: Layer,
        [left, top]: [usize; 2],
        length: usize,
    ) -> [&mut [f32]; 2] {
        let length = length.min(self.columns.saturating_sub(left));
        let first = top * self.pitch + left;
        match self.image.get_mut(first..first + self.pitch + length) {
            Some(words) if layer.onto.is_none() => {
                let (upper, lower) = words.split_at_mut(self.pitch);
                [&mut upper[..length], lower]
            }
            _ => Default::default(),
        }
    }

    /// Puts `N` vectors in each of `R` rows. What is past the edge is dropped.
    #[inline(always)]
    pub fn put<S: Simd, const N: usize, const R: usize>(
        &mut self,
        m: Lanes<S>,
        Layer { out, onto }: Layer,
        [left, top]: [usize; 2],
        mut pixels: [[S::f32s; N]; R],
    ) {
        let (lanes, tile) = (S::f32s::LEN, self.tile);
        if let Some(onto) = onto {
            pixels = per_axis!(R, row => per_axis!(N, index => pixels[row][index] + m.load(onto, tile.at(left + index * lanes, top + row))));
        }
        if left + N * lanes <= self.columns {
            for row in 0..R {
                if let Some(words) = self.row([left, top + row], N * lanes) {
                    for index in 0..N {
                        pixels[row][index].store_slice(&mut words[index * lanes..][..lanes]);
                    }
                }
            }
        } else if self.columns == 0 {
            for index in 0..N {
                if left + index * lanes < tile.columns {
                    for row in 0..R {
                        if row < Tile::BAND || top + row < tile.rows {
                            m.store(
                                out,
                                tile.at(left + index * lanes, top + row),
                                pixels[row][index],
                            );
                        }
                    }
                }
            }
        } else {
            let length = self.columns.saturating_sub(left);
            // Otherwise LLVM puts the pixels in memory for the other branches too.
            for (row, pixels) in (top..).zip(black_box(&{ pixels })) {
                let words = self.row([left, row], length).unwrap_or_default();
                let (whole, rest) = words.split_at_mut(words.len() / lanes * lanes);
                for (words, vector) in whole.chunks_exact_mut(lanes).zip(pixels) {
                    black_box(vector).store_slice(words);
                }
                copy_short(rest, pixels[length / lanes % N].as_slice());
            }
        }
    }

    #[inline(always)]
    fn row(&mut self, [left, row]: [usize; 2], length: usize) -> Option<&mut [f32]> {
        let first = row * self.pitch + left;
        self.image.get_mut(first..first + length)
    }
}
