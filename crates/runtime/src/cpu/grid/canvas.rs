//! Where a grid path puts its finished pixels.

use crate::cpu::registers::{Reader, Registers, Vectors, Writer};
use crate::cpu::tape::Sum;
use crate::cpu::tile::Tile;
use fearless_simd::prelude::*;
use matgraph_kernels::Lanes;

pub(super) enum Canvas<'a> {
    Sum {
        out: Writer<'a>,
        onto: Reader<'a>,
    },
    /// The output, if it takes the whole of a tile of full width and nothing else is left to do. A
    /// copy would cost as much as such a pixel.
    Image {
        out: &'a mut [f32],
        pitch: usize,
    },
}

impl<'a> Canvas<'a> {
    pub fn of(sum: Sum, registers: &'a Registers) -> Self {
        Self::Sum { out: registers.writer(sum.out), onto: registers.reader(sum.onto) }
    }

    /// A copy, which a loop can keep in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Canvas<'_> {
        match self {
            &mut Self::Sum { out, onto } => Canvas::Sum { out, onto },
            Self::Image { out, pitch } => Canvas::Image { out, pitch: *pitch },
        }
    }

    /// Puts `N` vectors in each of `R` rows. Columns past the edge of the tile are dropped.
    #[inline(always)]
    pub fn put<S: Simd, const N: usize, const R: usize>(
        &mut self,
        m: Lanes<S>,
        tile: Tile,
        [left, top]: [usize; 2],
        pixels: [[S::f32s; N]; R],
    ) {
        let lanes = S::f32s::LEN;
        match self {
            Self::Sum { out, onto } => {
                for index in 0..N {
                    if left + index * lanes < tile.columns {
                        for row in 0..R {
                            let at = tile.at(left + index * lanes, top + row);
                            m.store(*out, at, pixels[row][index] + m.load(*onto, at));
                        }
                    }
                }
            }
            Self::Image { out, pitch } => {
                for row in 0..R {
                    let out = &mut out[(top + row) * *pitch + left..][..N * lanes];
                    for index in 0..N {
                        pixels[row][index].store_slice(&mut out[index * lanes..][..lanes]);
                    }
                }
            }
        }
    }
}
