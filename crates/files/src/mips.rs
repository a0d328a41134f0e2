//! Mip levels, made from rows as they arrive. Each texel is the mean of the area that it covers, in
//! linear floats, so odd sizes lose nothing and a tiling image still tiles.

use crate::Shape;

/// What the channels mean, which decides how they are averaged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Independent values.
    Plain,
    /// Colour and straight alpha. Colour is weighted by alpha, so what is hidden does not bleed.
    Translucent,
    /// Unit vectors, stored as `(n + 1) / 2`. Means are made unit again.
    Normals,
}

/// The weight of a clear texel, so that a wholly clear area keeps its colour.
const LEAST_WEIGHT: f32 = 1e-4;

impl Content {
    /// Turns texels into values that can be averaged.
    pub(crate) fn weigh(self, values: &mut [f32]) {
        if self == Self::Translucent {
            for [color @ .., alpha] in values.as_chunks_mut::<4>().0 {
                *alpha = alpha.clamp(0.0, 1.0);
                *color = color.map(|x| x * (*alpha + LEAST_WEIGHT));
            }
        }
    }

    /// Turns means into texels.
    pub(crate) fn restore(self, means: &mut [f32]) {
        match self {
            Self::Plain => {}
            Self::Translucent => {
                for [color @ .., alpha] in means.as_chunks_mut::<4>().0 {
                    *color = color.map(|x| x / (*alpha + LEAST_WEIGHT));
                }
            }
            Self::Normals => {
                for texel in means.as_chunks_mut::<3>().0 {
                    let mean = texel.map(|x| x - 0.5);
                    let length = mean.iter().map(|x| x * x).sum::<f32>().sqrt();
                    let unit = if length > 1e-6 { mean.map(|x| x / length) } else { [0., 0., 1.] };
                    *texel = unit.map(|x| 0.5 * x + 0.5);
                }
            }
        }
    }
}

/// The shape of the next level, unless this is the last.
pub(crate) fn halved(shape: Shape) -> Option<Shape> {
    let [width, height] = [shape.width, shape.height].map(|length| (length / 2).max(1));
    (shape.width * shape.height > 1).then_some(Shape { width, height, ..shape })
}

/// Makes one level from the level above.
pub(crate) struct Reducer {
    from: Shape,
    to: Shape,
    columns: Vec<Share>,
    next_row: usize,
    /// The row of the smaller level that is being summed, still at the larger one's width.
    sum: Vec<f32>,
}

impl Reducer {
    pub fn new(from: Shape, to: Shape) -> Self {
        let columns = (0..from.width).map(|x| Share::of(x, from.width, to.width)).collect();
        Self { from, to, columns, next_row: 0, sum: vec![0.0; from.row()] }
    }

    /// Takes whole rows, and gives the rows that they complete.
    pub fn push(&mut self, rows: &[f32]) -> Vec<f32> {
        let mut finished = Vec::new();
        for row in rows.chunks(self.from.row()) {
            let share = Share::of(self.next_row, self.from.height, self.to.height);
            self.next_row += 1;
            add(&mut self.sum, row, share.weight);
            if let Some(rest) = share.rest {
                let start = finished.len();
                finished.resize(start + self.to.row(), 0.0);
                self.narrow(&mut finished[start..]);
                self.sum.iter_mut().zip(row).for_each(|(sum, x)| *sum = x * rest);
            }
        }
        finished
    }

    fn narrow(&self, out: &mut [f32]) {
        let channels = self.from.channels;
        for (texel, share) in self.sum.chunks(channels).zip(&self.columns) {
            let out = &mut out[share.index * channels..];
            add(out, texel, share.weight);
            add(&mut out[channels..], texel, share.rest.unwrap_or(0.0));
        }
    }
}

fn add(sum: &mut [f32], values: &[f32], weight: f32) {
    sum.iter_mut().zip(values).for_each(|(sum, x)| *sum += x * weight);
}

/// Where one texel of an axis goes when the axis shrinks.
struct Share {
    index: usize,
    weight: f32,
    /// If it completes the texel at `index`, its weight in the one after.
    rest: Option<f32>,
}

impl Share {
    fn of(texel: usize, from: usize, to: usize) -> Self {
        // In units that make both sizes whole: a source texel is `to` long, and a target `from`.
        let (start, end) = (texel * to, (texel + 1) * to);
        let index = start / from;
        let border = (index + 1) * from;
        let weight = |length: usize| length as f32 / from as f32;
        Self {
            index,
            weight: weight(end.min(border) - start),
            rest: end.checked_sub(border).map(weight),
        }
    }
}
