//! Where a grid path puts its finished pixels.

use crate::cpu::output::Destination;
use crate::cpu::registers::{Reader, Registers, Vectors, Writer};
use crate::cpu::tape::{Sum, WIDEST};
use crate::cpu::tile::Tile;
use fearless_simd::prelude::*;
use matgraph_kernels::Lanes;

/// The vectors of a row that are put at once.
pub(super) const SPAN: usize = 4;

pub(super) enum Canvas<'a> {
    Sum {
        out: Writer<'a>,
        onto: Reader<'a>,
    },
    /// The output, if nothing else is left to do. A copy would cost as much as such a pixel.
    Image(Destination<'a>),
}

impl<'a> Canvas<'a> {
    pub fn of(sum: Sum, registers: &'a Registers) -> Self {
        Self::Sum { out: registers.writer(sum.out), onto: registers.reader(sum.onto) }
    }

    /// Puts pixels from a column on. Those past the edges of the tile are dropped.
    #[inline(always)]
    pub fn put<S: Simd>(
        &mut self,
        m: Lanes<S>,
        tile: &Tile,
        left: usize,
        row: usize,
        pixels: [S::f32s; SPAN],
    ) {
        let lanes = S::f32s::LEN;
        match self {
            Self::Sum { out, onto } => {
                for index in 0..SPAN {
                    if left + index * lanes < tile.columns {
                        let at = tile.at(left + index * lanes, row);
                        m.store(*out, at, pixels[index] + m.load(*onto, at));
                    }
                }
            }
            Self::Image(image) => {
                if let Some(out) = image.whole(left, row, SPAN * lanes) {
                    store(m, pixels, out);
                } else {
                    let mut words = [0.0; SPAN * WIDEST];
                    store(m, pixels, &mut words);
                    image.put_clipped(left, row, &words[..SPAN * lanes]);
                }
            }
        }
    }
}

#[inline(always)]
fn store<S: Simd>(_: Lanes<S>, pixels: [S::f32s; SPAN], out: &mut [f32]) {
    for index in 0..SPAN {
        pixels[index].store_slice(&mut out[index * S::f32s::LEN..][..S::f32s::LEN]);
    }
}
