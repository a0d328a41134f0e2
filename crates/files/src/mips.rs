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

    /// Turns means into texels. Normals have been given a fourth channel.
    pub(crate) fn restore(self, means: &mut [f32]) {
        match self {
            Self::Plain => {}
            Self::Translucent => {
                for [color @ .., alpha] in means.as_chunks_mut::<4>().0 {
                    *color = color.map(|x| x / (*alpha + LEAST_WEIGHT));
                }
            }
            Self::Normals => {
                for [texel @ .., _] in means.as_chunks_mut::<4>().0 {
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
    columns: Vec<[f32; 3]>,
    next_row: usize,
    /// The row that is being summed, still at the larger level's width. Two more texels of zeros
    /// give every column its three sources.
    sum: Vec<f32>,
    finished: Vec<f32>,
}

impl Reducer {
    pub fn new(from: Shape, to: Shape) -> Self {
        Self {
            from,
            columns: (0..to.width).map(|x| weights(x, from.width)).collect(),
            next_row: 0,
            sum: vec![0.0; (from.width + 2) * from.channels],
            finished: vec![0.0; to.row()],
        }
    }

    /// Takes a row, and gives the row that it completes, if it does.
    pub fn push(&mut self, row: &[f32]) -> Option<&[f32]> {
        let (y, height) = (self.next_row, self.from.height);
        self.next_row += 1;
        // Of an odd number of rows, the even ones end one texel and start the next.
        let is_shared = height % 2 == 1 && y % 2 == 0 && y > 0;
        let texel = y / 2 - usize::from(is_shared);
        let weights_here = weights(texel, height);
        self.add(row, weights_here[y - 2 * texel]);
        if weights_here[y - 2 * texel + 1..].iter().any(|&weight| weight > 0.0) {
            return None;
        }
        match self.from.channels {
            1 => self.narrow::<1>(),
            2 => self.narrow::<2>(),
            _ => self.narrow::<4>(),
        }
        self.sum.fill(0.0);
        if is_shared {
            self.add(row, weights(texel + 1, height)[0]);
        }
        Some(&self.finished)
    }

    fn add(&mut self, row: &[f32], weight: f32) {
        self.sum.iter_mut().zip(row).for_each(|(sum, x)| *sum += x * weight);
    }

    fn narrow<const N: usize>(&mut self) {
        let sources = self.sum.as_chunks::<N>().0.array_windows().step_by(2);
        let texels = self.finished.as_chunks_mut::<N>().0.iter_mut().zip(&self.columns);
        for ((texel, [u, v, w]), [a, b, c]) in texels.zip(sources) {
            *texel =
                std::array::from_fn(|channel| a[channel] * u + b[channel] * v + c[channel] * w);
        }
    }
}

/// The shares that the three texels from `2 * texel` on have in a texel, when `length` is halved.
fn weights(texel: usize, length: usize) -> [f32; 3] {
    let half = length / 2;
    match length {
        1 => [1.0, 0.0, 0.0],
        _ if length.is_multiple_of(2) => [0.5, 0.5, 0.0],
        _ => [half - texel, half, texel + 1].map(|share| share as f32 / length as f32),
    }
}
