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
    #[inline(always)]
    pub fn render(&self, out: &mut [f32]) {
        let Window { y, height, .. } = self.view.window;
        let shape @ [_, rows] = Tile::shape(self.view, self.tape.tile);
        let (top, pitch) = (y - y % rows, self.pitch());
        let band = |(index, out): (usize, &mut [f32])| {
            let top = top + index as u32 * rows;
            let wanted = y.saturating_sub(top) as usize..rows.min(y + height - top) as usize;
            self.band(shape, top, wanted, out);
        };
        let (head, rest) = out.split_at_mut((rows - y % rows).min(height) as usize * pitch);
        if rest.is_empty() {
            band((0, head));
        } else if is_parallel(self.view.samples()) {
            let bands = rayon::iter::once(head).chain(rest.par_chunks_mut(rows as usize * pitch));
            bands.enumerate().with_max_len(1).for_each(band);
        } else {
            let bands = std::iter::once(head).chain(rest.chunks_mut(rows as usize * pitch));
            bands.enumerate().for_each(band);
        }
    }

    #[inline(always)]
    fn pitch(&self) -> usize {
        self.view.window.width as usize * self.tape.outputs.len()
    }

    /// Computes some rows of the tiles that start at `top`.
    #[inline(always)]
    fn band(&self, shape: [u32; 2], top: u32, rows: Range<usize>, out: &mut [f32]) {
        let Self { level, tape, suited, view, plane } = *self;
        let (left, right) = (view.window.x, view.window.x + view.window.width);
        let (pitch, stride) = (self.pitch(), stride(plane, tape.outputs.len()));
        Registers::with(tape, (shape[0] * shape[1]) as usize, |registers| {
            let (mut from, mut tile_left) = (left, left - left % shape[0]);
            while from < right {
                let (tile, to) = (
                    Tile::new(view, shape, tile_left, top),
                    right.min(tile_left.saturating_add(shape[0])),
                );
                let out = &mut out[(from - left) as usize * stride..];
                let columns = (from - tile_left) as usize..(to - tile_left) as usize;
                let (rows, height) = (rows.clone(), tile.rows);
                let destination = Destination { out, pitch, plane, columns, rows, height };
                run(level, tape, registers, Source::Tile(&tile, suited), destination);
                (from, tile_left) = (to, to);
            }
        });
    }
}
