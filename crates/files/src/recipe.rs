//! From the floats of a sample to the bytes of a pixel.

use crate::Levels;
use fearless_simd::{Level, dispatch};

/// The pixels that are converted together, few enough to stay in the nearest cache.
const BATCH: usize = 256;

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

/// How one image is made of the samples.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    /// The floats in a sample.
    pub floats: usize,
    pub channels: Vec<Channel>,
    /// Without these, a channel is a little-endian float32.
    pub levels: Option<Levels>,
}

impl Recipe {
    pub fn pixel_bytes(&self) -> usize {
        self.channels.len() * self.levels.map_or(size_of::<f32>(), Levels::bytes)
    }

    /// Writes a pixel for each sample, and returns the number of values that it clipped.
    pub fn convert(&self, samples: &[f32], pixels: &mut [u8]) -> usize {
        if self.channels.iter().copied().eq((0..self.floats).map(Channel::at)) {
            return self.store(samples, pixels);
        }
        match self.channels[..] {
            [a] => self.convert_picked([a], samples, pixels),
            [a, b] => self.convert_picked([a, b], samples, pixels),
            [a, b, c] => self.convert_picked([a, b, c], samples, pixels),
            [a, b, c, d] => self.convert_picked([a, b, c, d], samples, pixels),
            _ => unreachable!("an image has one to four channels"),
        }
    }

    fn convert_picked<const N: usize>(
        &self,
        channels: [Channel; N],
        samples: &[f32],
        pixels: &mut [u8],
    ) -> usize {
        // This lifts the checks out of the loop.
        assert!(channels.iter().all(|channel| channel.from < self.floats));
        let (mut picked, mut clipped) = ([[0.0; N]; BATCH], 0);
        let batches = samples.chunks(BATCH * self.floats);
        for (samples, pixels) in batches.zip(pixels.chunks_mut(BATCH * self.pixel_bytes())) {
            let picked = &mut picked[..samples.len() / self.floats];
            for (sample, pixel) in samples.chunks_exact(self.floats).zip(&mut *picked) {
                *pixel = channels.map(|channel| sample[channel.from]);
            }
            dispatch!(Level::new(), _ => adjust(channels, picked));
            clipped += self.store(picked.as_flattened(), pixels);
        }
        clipped
    }

    fn store(&self, values: &[f32], bytes: &mut [u8]) -> usize {
        if let Some(levels) = self.levels {
            return levels.quantize(values, self.channels.len(), bytes);
        }
        let floats = bytes.as_chunks_mut().0.iter_mut();
        floats.zip(values).for_each(|(bytes, x)| *bytes = x.to_le_bytes());
        0
    }
}

#[inline(always)]
fn adjust<const N: usize>(channels: [Channel; N], pixels: &mut [[f32; N]]) {
    if channels.iter().any(|&channel| channel != Channel::at(channel.from)) {
        for pixel in pixels {
            for (value, Channel { scale, offset, .. }) in pixel.iter_mut().zip(channels) {
                *value = *value * scale + offset;
            }
        }
    }
}
