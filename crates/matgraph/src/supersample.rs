//! Pixels that are the mean of a grid of samples.

use crate::{Error, Renderer, View, Window};
use rayon::prelude::*;

impl Renderer {
    /// Renders with each pixel the mean of `side` by `side` samples. A filtered request is
    /// filtered for the size of one sample.
    ///
    /// # Panics
    /// As [`render`](Self::render) does, or if `side` is 0 or above 256.
    pub fn supersample(&self, view: &View, side: u32, out: &mut [f32]) -> Result<(), Error> {
        /// The most samples across a block, and down it.
        const BLOCK: [u32; 2] = [4096, 256];
        assert!((1..=BLOCK[1]).contains(&side), "a pixel takes 1 to 256 samples each way");
        if side == 1 || out.is_empty() {
            return self.render(view, out);
        }
        let (whole, channels) = (view.window, self.channels());
        assert_eq!(out.len(), view.samples() * channels, "the buffer must fit the window");
        let ([columns, rows], row_length) =
            (BLOCK.map(|samples| samples / side), whole.width as usize * channels);
        let mut samples = Vec::new();
        for (top, band) in
            (0..).step_by(rows as usize).zip(out.chunks_mut(rows as usize * row_length))
        {
            for left in (0..whole.width).step_by(columns as usize) {
                let (width, height) =
                    (columns.min(whole.width - left), rows.min(whole.height - top));
                let window = Window {
                    x: (whole.x + left) * side,
                    y: (whole.y + top) * side,
                    width: width * side,
                    height: height * side,
                };
                let fine = View { size: view.size.map(|length| length * side), window, ..*view };
                samples.resize(fine.samples() * channels, 0.0);
                self.render(&fine, &mut samples)?;
                let sample_rows = samples.par_chunks(samples.len() / height as usize);
                band.par_chunks_mut(row_length).zip(sample_rows).for_each(|(row, samples)| {
                    average(
                        samples,
                        side as usize,
                        channels,
                        &mut row[left as usize * channels..][..width as usize * channels],
                    );
                });
            }
        }
        Ok(())
    }
}

/// Averages `side` rows of samples into one row of pixels.
fn average(samples: &[f32], side: usize, channels: usize, pixels: &mut [f32]) {
    let row_length = pixels.len() * side;
    for (index, mean) in pixels.iter_mut().enumerate() {
        let first = index / channels * channels * side + index % channels;
        let within = samples
            .chunks(row_length)
            .flat_map(|row| row[first..].iter().step_by(channels).take(side));
        *mean = (within.map(|&x| f64::from(x)).sum::<f64>() / (side * side) as f64) as f32;
    }
}
