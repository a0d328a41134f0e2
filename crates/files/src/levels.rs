//! Floats become sRGB colour or linear data, in 8 or 16 bits.

use matgraph_codegen::Encoding;
use matgraph_ir::{Interval, color};
use rayon::prelude::*;

/// How floats become integers.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    /// The curve or the range. The fourth channel of an sRGB image is alpha, and stays linear.
    pub encoding: Encoding,
    /// Whether a level has 16 bits, and not 8.
    pub sixteen_bits: bool,
}

impl Levels {
    /// What the lowest and highest levels stand for.
    pub fn range(self) -> Interval {
        if let Encoding::Linear(range) = self.encoding { range } else { Interval::UNIT }
    }

    /// The number of values that are outside the range by more than rounding.
    pub fn clipped(self, values: &[f32]) -> usize {
        let range = self.range();
        let margin = 1e-5 * (range.high - range.low);
        let (low, high) = ((range.low - margin) as f32, (range.high + margin) as f32);
        let count = |part: &[f32]| {
            part.iter().map(|&x| u32::from((x < low) | (x > high))).sum::<u32>() as usize
        };
        values.par_chunks(1 << 16).map(count).sum()
    }

    pub(crate) fn bytes(self) -> usize {
        if self.sixteen_bits { 2 } else { 1 }
    }

    /// Writes big-endian levels. The casts saturate, which clamps to the range.
    pub(crate) fn quantize(self, floats: &[f32], channels: usize, bytes: &mut [u8]) {
        fn each<const N: usize>(floats: &[f32], bytes: &mut [u8], level: impl Fn(f32) -> [u8; N]) {
            bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(floats)
                .for_each(|(bytes, &x)| *bytes = level(x));
        }
        let narrow = |unit: f32| [(unit * 255.0 + 0.5) as u8];
        let wide = |unit: f32| ((unit * 65535.0 + 0.5) as u16).to_be_bytes();
        match self.encoding {
            Encoding::Srgb if self.sixteen_bits => {
                each(floats, bytes, |x| wide(color::encode_srgb(x.into()) as f32))
            }
            Encoding::Srgb => each(floats, bytes, |x| [fast_srgb8::f32_to_srgb8(x)]),
            Encoding::Linear(range) => {
                let (low, scale) = (range.low as f32, (range.high - range.low).recip() as f32);
                if self.sixteen_bits {
                    each(floats, bytes, |x| wide((x - low) * scale));
                } else {
                    each(floats, bytes, |x| narrow((x - low) * scale));
                }
            }
        }
        if self.encoding == Encoding::Srgb && channels == 4 {
            for (pixel, bytes) in floats.chunks_exact(4).zip(bytes.chunks_mut(4 * self.bytes())) {
                if self.sixteen_bits {
                    bytes[6..].copy_from_slice(&wide(pixel[3]));
                } else {
                    [bytes[3]] = narrow(pixel[3]);
                }
            }
        }
    }
}
