//! Some rows of each image, and the blocks that they are painted in.
//!
//! A block's samples become the pixels of each image as soon as they are made, while they are in
//! cache.

use crate::{Canvas, Shape, recipe::Recipe};
use anyhow::Result;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{cell::Cell, ops::Range};

/// A block of more floats than this is a whole strip: worth sharing out, and too much to keep.
const LARGE_BLOCK: usize = 1 << 20;

/// Some rows of one image.
pub(crate) struct Strip {
    pub shape: Shape,
    pub layer: usize,
    pub rows: Range<usize>,
    /// The number of values that its recipe clipped.
    pub clipped: AtomicUsize,
    recipe: Recipe,
    bytes: Vec<u8>,
}

impl Strip {
    pub fn new(shape: Shape, recipe: Recipe) -> Self {
        Self { shape, layer: 0, rows: 0..0, clipped: 0.into(), recipe, bytes: Vec::new() }
    }

    pub fn row_bytes(&self) -> usize {
        self.shape.width * self.recipe.pixel_bytes()
    }

    /// A row of the image, as its recipe stores it.
    pub fn row(&self, y: usize) -> &[u8] {
        &self.bytes[(y - self.rows.start) * self.row_bytes()..][..self.row_bytes()]
    }
}

/// A rectangle to paint. Its columns and rows count from the corner of the images.
#[derive(Debug)]
pub struct Block<'a> {
    /// The frame or slice.
    pub layer: usize,
    /// Its columns.
    pub columns: Range<usize>,
    /// Its rows.
    pub rows: Range<usize>,
    floats: usize,
    /// For each row in turn, its place in each image.
    runs: Vec<Run<'a>>,
}

#[derive(Debug)]
struct Run<'a> {
    recipe: &'a Recipe,
    clipped: &'a AtomicUsize,
    pixels: &'a mut [u8],
}

impl<'a> Block<'a> {
    /// Moves strips to other rows, and gives the blocks of those.
    pub(crate) fn split(
        strips: &'a mut [Strip],
        canvas: Canvas,
        layer: usize,
        rows: Range<usize>,
    ) -> Vec<Self> {
        let (width, floats, images) = (strips[0].shape.width, canvas.floats, strips.len());
        let block = |columns, rows: Range<usize>| Self {
            layer,
            columns,
            runs: Vec::with_capacity(rows.len() * images),
            rows,
            floats,
        };
        let mut blocks = match canvas.columns {
            None => vec![block(0..width, rows.clone())],
            Some(grid) => canvas
                .rows
                .cut(rows.clone())
                .flat_map(|rows| grid.cut(0..width).map(move |x| block(x, rows.clone())))
                .collect(),
        };
        let start = |strip: &'a mut Strip| {
            (strip.layer, strip.rows, strip.clipped) = (layer, rows.clone(), 0.into());
            if strip.bytes.len() < rows.len() * strip.row_bytes() {
                strip.bytes = vec![0; rows.len() * strip.row_bytes()];
            }
            Run { recipe: &strip.recipe, clipped: &strip.clipped, pixels: &mut strip.bytes }
        };
        let mut rests: Vec<_> = strips.iter_mut().map(start).collect();
        for side_by_side in blocks.chunk_by_mut(|a, b| a.rows == b.rows) {
            for _ in side_by_side[0].rows.clone() {
                for block in &mut *side_by_side {
                    let columns = block.columns.len();
                    block.runs.extend(rests.iter_mut().map(|rest| rest.split_off(columns)));
                }
            }
        }
        blocks
    }

    /// Has `paint` overwrite the samples, row by row from the top.
    pub fn fill(mut self, paint: impl FnOnce(&mut [f32]) -> Result<()>) -> Result<()> {
        thread_local!(static SCRATCH: Cell<Vec<f32>> = const { Cell::new(Vec::new()) });
        let (row, images) = (self.columns.len() * self.floats, self.runs.len() / self.rows.len());
        let mut scratch = SCRATCH.take();
        scratch.resize(scratch.len().max(row * self.rows.len()), 0.0);
        let samples = &mut scratch[..row * self.rows.len()];
        paint(samples)?;
        let deal = |(samples, runs): (&[f32], &mut [Run])| {
            runs.iter_mut().for_each(|run| run.take(samples));
        };
        if samples.len() > LARGE_BLOCK {
            samples.par_chunks(row).zip(self.runs.par_chunks_mut(images)).for_each(deal);
        } else {
            samples.chunks(row).zip(self.runs.chunks_mut(images)).for_each(deal);
            SCRATCH.set(scratch);
        }
        Ok(())
    }
}

impl Run<'_> {
    /// Gives up its first pixels.
    fn split_off(&mut self, count: usize) -> Self {
        let bytes = std::mem::take(&mut self.pixels);
        let (pixels, rest) = bytes.split_at_mut(count * self.recipe.pixel_bytes());
        self.pixels = rest;
        Self { pixels, ..*self }
    }

    fn take(&mut self, samples: &[f32]) {
        if let clipped @ 1.. = self.recipe.convert(samples, self.pixels) {
            self.clipped.fetch_add(clipped, Relaxed);
        }
    }
}
