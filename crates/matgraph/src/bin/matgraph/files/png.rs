//! PNG output: floats become sRGB colour or linear data, in 8 or 16 bits.

use super::Shape;
use anyhow::Result;
use matgraph::{Encoding, Interval, color};
use png::{BitDepth, ColorType, Compression, SrgbRenderingIntent};
use rayon::prelude::*;
use std::io::Write;

/// How floats become integers.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    pub encoding: Encoding,
    pub sixteen_bits: bool,
}

impl Levels {
    /// What the lowest and highest levels stand for.
    pub fn range(self) -> Interval {
        if let Encoding::Linear(range) = self.encoding { range } else { Interval::UNIT }
    }

    fn bytes(self) -> usize {
        if self.sixteen_bits { 2 } else { 1 }
    }

    /// The casts saturate, which clamps to the range.
    fn quantize(self, floats: &[f32], bytes: &mut [u8]) {
        fn each<const N: usize>(floats: &[f32], bytes: &mut [u8], level: impl Fn(f32) -> [u8; N]) {
            bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(floats)
                .for_each(|(bytes, &x)| *bytes = level(x));
        }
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
                    each(floats, bytes, |x| [((x - low) * scale * 255.0 + 0.5) as u8]);
                }
            }
        }
    }
}

/// Writes grey, RGB or RGBA. Two channels become red and green, since PNG would show the second
/// as transparency.
pub(super) fn write(
    file: impl Write,
    shape: Shape,
    levels: Levels,
    strips: impl Iterator<Item = Vec<f32>>,
) -> Result<()> {
    let mut encoder = png::Encoder::new(file, shape.width.try_into()?, shape.height.try_into()?);
    encoder.set_color(match shape.channels {
        1 => ColorType::Grayscale,
        2 | 3 => ColorType::Rgb,
        _ => ColorType::Rgba,
    });
    encoder.set_depth(if levels.sixteen_bits { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_compression(Compression::Fast);
    if let Encoding::Srgb = levels.encoding {
        encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    }
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(1 << 16)?;

    let size = levels.bytes();
    let mut bytes = Vec::new();
    for strip in strips {
        bytes.resize(strip.len() * size, 0);
        let rows = strip.par_chunks(shape.row()).zip(bytes.par_chunks_mut(shape.row() * size));
        rows.for_each(|(floats, bytes)| levels.quantize(floats, bytes));
        if shape.channels == 2 {
            bytes = bytes
                .chunks(2 * size)
                .flat_map(|pair| pair.iter().chain(&[0; 2][..size]))
                .copied()
                .collect();
        }
        stream.write_all(&bytes)?;
    }
    stream.finish()?;
    Ok(writer.finish()?)
}
