//! Some rows of samples, which are painted in blocks and read as the rows of each image.

use std::ops::Range;

/// Bands are a multiple of this many rows: whole tiles of the CPU engine, and whole EXR blocks.
pub const STRIP_ROWS: usize = 32;

/// About how many pixels are worth compressing by themselves.
const BAND_PIXELS: usize = 1 << 16;

/// The samples that images are made of.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// The floats in a sample.
    pub floats: usize,
    /// The column and row of the first sample, in the larger picture that blocks are laid over.
    pub origin: [usize; 2],
    /// The width of a block, which is then [`STRIP_ROWS`] high. Without one, a strip is one block.
    pub block_columns: Option<usize>,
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

/// A rectangle to paint. Its columns and rows count from the corner of the images.
#[derive(Debug)]
pub struct Block<'a> {
    /// The frame or slice.
    pub layer: usize,
    /// Its columns.
    pub columns: Range<usize>,
    /// Its rows.
    pub rows: Range<usize>,
    /// The samples to overwrite, row by row from the top.
    pub samples: &'a mut [f32],
}

/// Columns of blocks lie one after another, so each block is one slice.
pub(crate) struct Strip {
    canvas: Canvas,
    width: usize,
    pub layer: usize,
    pub rows: Range<usize>,
    samples: Vec<f32>,
}

impl Strip {
    pub fn new(canvas: Canvas, width: usize) -> Self {
        Self { canvas, width, layer: 0, rows: 0..0, samples: Vec::new() }
    }

    /// The rows that are compressed together. Nothing but the width decides it, so no byte of a
    /// file depends on how many bands a strip has.
    pub fn band_rows(&self) -> usize {
        BAND_PIXELS.div_ceil(self.width).next_multiple_of(STRIP_ROWS)
    }

    /// Cuts rows into spans of `step`, along the canvas's grid.
    pub fn cut_rows(
        &self,
        rows: Range<usize>,
        step: usize,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        cut(rows, step, self.canvas.origin[1])
    }

    fn columns(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        match self.canvas.block_columns {
            Some(step) => cut(0..self.width, step, self.canvas.origin[0]),
            None => cut(0..self.width, self.width, 0),
        }
    }

    /// Moves to other rows, and gives their blocks.
    pub fn blocks(&mut self, layer: usize, rows: Range<usize>) -> Vec<Block<'_>> {
        let (floats, columns) = (self.canvas.floats, self.columns());
        let spans: Vec<_> = match self.canvas.block_columns {
            Some(_) => self.cut_rows(rows.clone(), STRIP_ROWS).collect(),
            None => vec![rows.clone()],
        };
        let length = rows.len() * self.width * floats;
        if self.samples.len() < length {
            self.samples = vec![0.0; length];
        }
        (self.layer, self.rows) = (layer, rows);
        let (mut rest, mut blocks) = (self.samples.as_mut_slice(), Vec::new());
        for columns in columns {
            for rows in spans.iter().cloned() {
                let samples;
                (samples, rest) = rest.split_at_mut(columns.len() * rows.len() * floats);
                blocks.push(Block { layer, columns: columns.clone(), rows, samples });
            }
        }
        blocks
    }

    /// One row of an image with these channels, in `buffer` unless the samples are that already.
    pub fn row<'a>(
        &'a self,
        y: usize,
        channels: &[Channel],
        buffer: &'a mut Vec<f32>,
    ) -> &'a [f32] {
        let Canvas { floats, block_columns, .. } = self.canvas;
        let samples = |columns: Range<usize>| {
            let first = columns.start * self.rows.len() + (y - self.rows.start) * columns.len();
            &self.samples[first * floats..][..columns.len() * floats]
        };
        if block_columns.is_none() && channels.iter().copied().eq((0..floats).map(Channel::at)) {
            return samples(0..self.width);
        }
        buffer.resize(self.width * channels.len(), 0.0);
        for columns in self.columns() {
            let (out, samples) = (&mut buffer[columns.start * channels.len()..], samples(columns));
            match *channels {
                [a] => pick(samples, floats, [a], out),
                [a, b] => pick(samples, floats, [a, b], out),
                [a, b, c] => pick(samples, floats, [a, b, c], out),
                [a, b, c, d] => pick(samples, floats, [a, b, c, d], out),
                _ => unreachable!("an image has one to four channels"),
            }
        }
        buffer
    }
}

/// The parts of a span between the places where `origin` plus an index is a multiple of `step`.
fn cut(span: Range<usize>, step: usize, origin: usize) -> impl Iterator<Item = Range<usize>> {
    let Range { mut start, end } = span;
    std::iter::from_fn(move || {
        let part = start..end.min(start + step - (origin % step + start) % step);
        start = part.end;
        (!part.is_empty()).then_some(part)
    })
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
