//! PNG output, still or animated.

use crate::{Layers, Levels, Shape};
use anyhow::Result;
use matgraph_codegen::Encoding;
use png::{BitDepth, ColorType, Compression, SrgbRenderingIntent};
use rayon::prelude::*;
use std::io::Write;

/// Writes grey, RGB or RGBA. Two channels become red and green, since PNG would show the second
/// as transparency.
pub(crate) fn write(
    file: impl Write,
    shape: Shape,
    layers: Layers,
    levels: Levels,
    strips: impl Iterator<Item = Vec<f32>>,
) -> Result<()> {
    let mut encoder = png::Encoder::new(file, shape.width.try_into()?, shape.height.try_into()?);
    let color = match shape.channels {
        1 => ColorType::Grayscale,
        2 | 3 => ColorType::Rgb,
        _ => ColorType::Rgba,
    };
    encoder.set_color(color);
    encoder.set_depth(if levels.sixteen_bits { BitDepth::Sixteen } else { BitDepth::Eight });
    encoder.set_compression(Compression::Fast);
    if let Encoding::Srgb = levels.encoding {
        encoder.set_source_srgb(SrgbRenderingIntent::Perceptual);
    }
    let strips = strips.map(|strip| quantize(&strip, shape, levels));

    let Layers::Frames { count, seconds } = layers else {
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        for bytes in strips {
            stream.write_all(&bytes)?;
        }
        stream.finish()?;
        return Ok(writer.finish()?);
    };
    let (numerator, denominator) = fraction(seconds);
    encoder.set_animated(count.try_into()?, 0)?;
    encoder.set_frame_delay(numerator, denominator)?;
    let mut writer = encoder.write_header()?;
    let mut frame = Vec::new();
    for bytes in strips {
        frame.extend(bytes);
        if frame.len() == shape.width * shape.height * color.samples() * levels.bytes() {
            writer.write_image_data(&frame)?;
            frame.clear();
        }
    }
    Ok(writer.finish()?)
}

fn quantize(strip: &[f32], shape: Shape, levels: Levels) -> Vec<u8> {
    let size = levels.bytes();
    let mut bytes = vec![0; strip.len() * size];
    let rows = strip.par_chunks(shape.row()).zip(bytes.par_chunks_mut(shape.row() * size));
    rows.for_each(|(floats, bytes)| levels.quantize(floats, shape.channels, bytes));
    if shape.channels != 2 {
        return bytes;
    }
    bytes.chunks(2 * size).flat_map(|pair| pair.iter().chain(&[0; 2][..size])).copied().collect()
}

/// The nearest fraction of 16-bit integers, which is how a frame's delay is stored.
fn fraction(seconds: f64) -> (u16, u16) {
    let error = |(top, bottom): (u16, u16)| (f64::from(top) / f64::from(bottom) - seconds).abs();
    (1..=u16::MAX)
        .map(|bottom| ((seconds * f64::from(bottom)).round() as u16, bottom))
        .fold((0, 1), |best, next| if error(next) < error(best) { next } else { best })
}
