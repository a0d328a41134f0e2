//! Where an image is cut: into blocks to paint, strips to hold, and bands to compress.

use std::ops::Range;

/// About how many pixels are worth compressing by themselves.
const BAND_PIXELS: usize = 1 << 16;

/// The samples that images are made of.
#[derive(Clone, Copy, Debug)]
pub struct Canvas {
    /// The floats in a sample.
    pub floats: usize,
    /// Whether a row of a block holds one whole channel after another, and not sample after sample.
    pub is_planar: bool,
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
    /// Samples that are painted a whole strip at a time.
    pub const fn of_rows(floats: usize) -> Self {
        Self { floats, is_planar: false, rows: Grid::every(1), columns: None }
    }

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
