//! Cuts the window of a view into tiles, and deals their rows out to threads.

use super::execute::Source;
use super::grid::Suited;
use super::output::{Destination, stride};
use super::registers::Registers;
use super::tape::Tape;
use super::tile::Tile;
use super::{is_parallel, run};
use crate::{View, Window};
use fearless_simd::Level;
use rayon::prelude::*;
use std::ops::Range;

pub(super) struct Image<'a> {
    pub level: Level,
    pub tape: &'a Tape,
    pub suited: &'a Suited,
    pub view: &'a View,
    /// See [`Destination::plane`].
    pub plane: Option<usize>,
}

impl Image<'_> {
    pub fn render(&self, out: &mut [f32]) {
        let Window { y, height, .. } = self.view.window;
        let shape @ [_, rows] = Tile::shape(self.view, self.tape.tile);
        let (top, pitch) = (y - y % rows, self.pitch());
        let paint = |(index, out): (usize, &mut [f32])| {
            let top = top + index as u32 * rows;
            let wanted = y.saturating_sub(top) as usize..rows.min(y + height - top) as usize;
            self.row_of_tiles(shape, top, wanted, out);
        };
        let (head, rest) = out.split_at_mut((rows - y % rows).min(height) as usize * pitch);
        if is_parallel(self.view.samples()) {
            let all = rayon::iter::once(head).chain(rest.par_chunks_mut(rows as usize * pitch));
            all.enumerate().with_max_len(1).for_each(paint);
        } else {
            let all = std::iter::once(head).chain(rest.chunks_mut(rows as usize * pitch));
            all.enumerate().for_each(paint);
        }
    }

    fn pitch(&self) -> usize {
        self.view.window.width as usize * self.tape.outputs.len()
    }

    /// Computes some rows of the tiles that start at `top`.
    #[inline(always)]
    fn row_of_tiles(&self, shape: [u32; 2], top: u32, rows: Range<usize>, out: &mut [f32]) {
        let Self { level, tape, suited, view, plane } = *self;
        let (left, right) = (view.window.x, view.window.x + view.window.width);
        let (pitch, stride) = (self.pitch(), stride(plane, tape.outputs.len()));
        Registers::with(tape, (shape[0] * shape[1]) as usize, |registers| {
            for tile_left in (left / shape[0]..right.div_ceil(shape[0])).map(|x| x * shape[0]) {
                let (tile, from) = (Tile::new(view, shape, tile_left, top), left.max(tile_left));
                let out = &mut out[(from - left) as usize * stride..];
                let columns = (from - tile_left) as usize..shape[0].min(right - tile_left) as usize;
                let (rows, height) = (rows.clone(), tile.rows);
                let destination = Destination { out, pitch, plane, columns, rows, height };
                run(level, tape, registers, Source::Tile(&tile, suited), destination);
            }
        });
    }
}
