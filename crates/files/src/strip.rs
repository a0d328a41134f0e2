//! Some rows of each image, and the blocks that they are painted in.
//!
//! A block's samples are dealt out to the images as soon as they are made, while they are in cache.

use crate::Shape;
use anyhow::Result;
use std::{cell::Cell, ops::Range};

/// About how many pixels are worth compressing by themselves.
const BAND_PIXELS: usize = 1 << 16;

/// The samples that images are made of.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// The floats in a sample.
    pub floats: usize,
    /// Where strips and blocks may end. Rows within one step are always painted together.
    pub rows: Grid,
    /// Where blocks end. Without it, a whole strip is one block.
    pub columns: Option<Grid>,
}

/// Lines across one axis of an image, such as the borders of an engine's tiles.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The pixels from one line to the next.
    pub step: usize,
    /// How far past a line the image starts.
    pub origin: usize,
}

impl Grid {
    /// A line every `step` pixels from the start.
    pub const fn every(step: usize) -> Self {
        Self { step, origin: 0 }
    }

    /// The parts of a span between lines.
    pub(crate) fn cut(self, span: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let (Self { step, origin }, Range { mut start, end }) = (self, span);
        std::iter::from_fn(move || {
            let part = start..end.min(start + step - (origin % step + start) % step);
            start = part.end;
            (!part.is_empty()).then_some(part)
        })
    }
}

impl Canvas {
    /// Where strips may end, for rows of this width.
    pub(crate) fn seams(self, width: usize) -> Grid {
        Grid { step: BAND_PIXELS.div_ceil(width).next_multiple_of(self.rows.step), ..self.rows }
    }

    /// The rows that are compressed together. They lie between the same seams however many of those
    /// a strip has, so no byte of a file depends on that.
    pub(crate) fn bands(self, width: usize) -> Grid {
        let seams = self.seams(width);
        let is_large = seams.step * width >= 4 * BAND_PIXELS && seams.step.is_multiple_of(4);
        Grid { step: if is_large { seams.step / 4 } else { seams.step }, ..seams }
    }
}

/// One float of a sample, scaled and offset. Samples are finite, so a zero scale makes a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channel {
    from: usize,
    scale: f32,
    offset: f32,
}

impl Channel {
    /// The float at this place in a sample.
    pub fn at(from: usize) -> Self {
        // Adding +0 would lose the sign of a zero.
        Self { from, scale: 1.0, offset: -0.0 }
    }

    /// The same value everywhere.
    pub fn constant(value: f32) -> Self {
        Self::at(0).then(0.0, value)
    }

    /// This channel times `scale`, plus `offset`.
    pub fn then(self, scale: f32, offset: f32) -> Self {
        Self { scale: self.scale * scale, offset: self.offset * scale + offset, ..self }
    }
}

/// Some rows of one image.
pub(crate) struct Strip {
    pub shape: Shape,
    pub layer: usize,
    pub rows: Range<usize>,
    channels: Vec<Channel>,
    floats: Vec<f32>,
}

impl Strip {
    pub fn new(shape: Shape, channels: Vec<Channel>) -> Self {
        Self { shape, layer: 0, rows: 0..0, channels, floats: Vec::new() }
    }

    /// The interleaved channels of a row of the image.
    pub fn row(&self, y: usize) -> &[f32] {
        &self.floats[(y - self.rows.start) * self.shape.row()..][..self.shape.row()]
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
    /// For each image in turn, the runs of pixels that its samples go to.
    targets: Vec<(&'a [Channel], &'a mut [f32])>,
}

impl<'a> Block<'a> {
    /// Moves strips to other rows, and gives the blocks of those.
    pub(crate) fn split(
        strips: &'a mut [Strip],
        canvas: Canvas,
        layer: usize,
        rows: Range<usize>,
    ) -> Vec<Self> {
        let (width, floats) = (strips[0].shape.width, canvas.floats);
        let block = |columns, rows| Self { layer, columns, rows, floats, targets: Vec::new() };
        let mut blocks = match canvas.columns {
            None => vec![block(0..width, rows.clone())],
            Some(grid) => canvas
                .rows
                .cut(rows.clone())
                .flat_map(|rows| grid.cut(0..width).map(move |x| block(x, rows.clone())))
                .collect(),
        };
        for strip in strips {
            (strip.layer, strip.rows) = (layer, rows.clone());
            if strip.floats.len() < rows.len() * strip.shape.row() {
                strip.floats = vec![0.0; rows.len() * strip.shape.row()];
            }
            let (channels, mut rest) = (strip.channels.as_slice(), strip.floats.as_mut_slice());
            for side_by_side in blocks.chunk_by_mut(|a, b| a.rows == b.rows) {
                let height = side_by_side[0].rows.len();
                // The rows of a block as wide as the image are one run.
                let runs = if side_by_side.len() == 1 { 1 } else { height };
                for _ in 0..runs {
                    for block in &mut *side_by_side {
                        let length = block.columns.len() * height / runs * channels.len();
                        block
                            .targets
                            .extend(rest.split_off_mut(..length).map(|run| (channels, run)));
                    }
                }
            }
        }
        blocks
    }

    /// Has `paint` overwrite the samples, row by row from the top.
    pub fn fill(mut self, paint: impl FnOnce(&mut [f32]) -> Result<()>) -> Result<()> {
        thread_local!(static SCRATCH: Cell<Vec<f32>> = const { Cell::new(Vec::new()) });
        if let [(channels, only)] = &mut self.targets[..]
            && channels.iter().copied().eq((0..self.floats).map(Channel::at))
        {
            return paint(only);
        }
        let mut samples = SCRATCH.take();
        samples.resize(self.columns.len() * self.rows.len() * self.floats, 0.0);
        paint(&mut samples)?;
        let mut start = 0;
        for (channels, run) in self.targets {
            let end = start + run.len() / channels.len() * self.floats;
            match *channels {
                [a] => pick(&samples[start..end], self.floats, [a], run),
                [a, b] => pick(&samples[start..end], self.floats, [a, b], run),
                [a, b, c] => pick(&samples[start..end], self.floats, [a, b, c], run),
                [a, b, c, d] => pick(&samples[start..end], self.floats, [a, b, c, d], run),
                _ => unreachable!("an image has one to four channels"),
            }
            start = end % samples.len();
        }
        // A whole strip is too much to keep for the life of a thread.
        if samples.capacity() <= 1 << 20 {
            SCRATCH.set(samples);
        }
        Ok(())
    }
}

fn pick<const N: usize>(samples: &[f32], floats: usize, channels: [Channel; N], out: &mut [f32]) {
    // This lifts the checks out of the loop.
    assert!(channels.iter().all(|channel| channel.from < floats));
    for (sample, pixel) in samples.chunks_exact(floats).zip(out.as_chunks_mut::<N>().0) {
        for (value, Channel { from, scale, offset }) in pixel.iter_mut().zip(channels) {
            *value = sample[from] * scale + offset;
        }
    }
}
