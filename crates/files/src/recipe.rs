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
    /// See [`Canvas::is_planar`](crate::Canvas::is_planar).
    pub is_planar: bool,
    pub channels: Vec<Channel>,
    /// Without these, a channel is a little-endian float32.
    pub levels: Option<Levels>,
}

impl Recipe {
    pub fn pixel_bytes(&self) -> usize {
        self.channels.len() * self.levels.map_or(size_of::<f32>(), Levels::bytes)
    }

    /// Writes a pixel for each sample of a row, and returns the number of values that it clipped.
    pub fn convert(&self, samples: &[f32], pixels: &mut [u8]) -> usize {
        if !self.is_planar && self.channels.iter().copied().eq((0..self.floats).map(Channel::at)) {
            return store(self.levels, samples, self.channels.len(), pixels);
        }
        match self.pixel_bytes() / self.channels.len() {
            1 => self.convert_by_channel::<1>(samples, pixels),
            2 => self.convert_by_channel::<2>(samples, pixels),
            _ => self.convert_by_channel::<4>(samples, pixels),
        }
    }

    /// Channels are joined last, since a level of `B` bytes is quicker to move than a float.
    fn convert_by_channel<const B: usize>(&self, samples: &[f32], pixels: &mut [u8]) -> usize {
        let (mut floats, mut planes, mut clipped) = ([0.0; BATCH], [[[0; B]; BATCH]; 4], 0);
        let (pixels, count) = (pixels.as_chunks_mut().0, self.channels.len());
        for (first, pixels) in (0..).step_by(BATCH).zip(pixels.chunks_mut(BATCH * count)) {
            let length = pixels.len() / count;
            for (index, (&channel, plane)) in self.channels.iter().zip(&mut planes).enumerate() {
                let values = self.values(channel, samples, first, &mut floats[..length]);
                let levels = self.levels.map(|levels| levels.of_channel(index));
                clipped += store(levels, values, 1, plane[..length].as_flattened_mut());
            }
            dispatch!(Level::new(), _ => match count {
                1 => join::<B, 1>(&planes, pixels),
                2 => join::<B, 2>(&planes, pixels),
                3 => join::<B, 3>(&planes, pixels),
                _ => join::<B, 4>(&planes, pixels),
            });
        }
        clipped
    }

    /// One channel of as many samples as `room` holds, from the sample `first` on.
    fn values<'a>(
        &self,
        channel: Channel,
        samples: &'a [f32],
        first: usize,
        room: &'a mut [f32],
    ) -> &'a [f32] {
        let Channel { from, scale, offset } = channel;
        if self.is_planar {
            let plane = &samples[from * (samples.len() / self.floats) + first..][..room.len()];
            if channel == Channel::at(from) {
                return plane;
            }
            room.iter_mut().zip(plane).for_each(|(value, x)| *value = x * scale + offset);
        } else {
            let samples = samples[first * self.floats..].chunks_exact(self.floats);
            room.iter_mut().zip(samples).for_each(|(value, x)| *value = x[from] * scale + offset);
        }
        room
    }
}

fn store(levels: Option<Levels>, values: &[f32], channels: usize, bytes: &mut [u8]) -> usize {
    if let Some(levels) = levels {
        return levels.quantize(values, channels, bytes);
    }
    let floats = bytes.as_chunks_mut().0.iter_mut();
    floats.zip(values).for_each(|(bytes, x)| *bytes = x.to_le_bytes());
    0
}

#[inline(always)]
fn join<const B: usize, const N: usize>(planes: &[[[u8; B]; BATCH]; 4], pixels: &mut [[u8; B]]) {
    for (pixel, index) in pixels.as_chunks_mut::<N>().0.iter_mut().zip(0..BATCH) {
        for channel in 0..N {
            pixel[channel] = planes[channel][index];
        }
    }
}
