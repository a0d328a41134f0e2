//! The picture of a comparison: a row for each output, of the CPU, the GPU and a heat map.

use anyhow::Result;
use matgraph::diff::{Comparison, OutputComparison, Scale, TOLERANCE};
use matgraph::{Encoding, color::decode_srgb};
use matgraph_files::{Levels, Shape, Storage, write_image};
use std::path::Path;

pub fn draw(path: &Path, comparisons: &[Comparison]) -> Result<()> {
    let Some(first) = comparisons.first() else { return Ok(()) };
    let (width, height) = (first.view.window.width as usize, first.view.window.height as usize);
    let outputs: Vec<_> = comparisons.iter().flat_map(|comparison| &comparison.outputs).collect();
    let shape = Shape { width: 3 * width, height: outputs.len() * height, channels: 3 };
    let storage = Storage::Png(Levels { encoding: Encoding::Srgb, sixteen_bits: false });
    write_image(path, shape, storage, |rows, strip| {
        for (row, pixels) in rows.zip(strip.as_chunks_mut().0.chunks_mut(shape.width)) {
            let output = outputs[row / height];
            for column in 0..width {
                let index = row % height * width + column;
                pixels[column] = shown(output, &output.cpu, index);
                pixels[width + column] = shown(output, &output.gpu, index);
                pixels[2 * width + column] = heat(output.errors[index]);
            }
        }
        Ok(())
    })
}

/// A pixel as linear colour. Data runs from black to white over its range.
fn shown(output: &OutputComparison, image: &[f32], index: usize) -> [f32; 3] {
    let pixel = &image[index * output.channels..][..output.channels];
    let show = |&x: &f32| match output.scale {
        Scale::Color => x,
        Scale::Data(range) => {
            decode_srgb((f64::from(x) - range.low) / (range.high - range.low)) as f32
        }
    };
    if let [grey] = pixel {
        [show(grey); 3]
    } else {
        [0, 1, 2].map(|channel| pixel.get(channel).map_or(0.0, show))
    }
}

/// Black to blue over the four decades below the tolerance, and red to yellow over the two above.
fn heat(error: f32) -> [f32; 3] {
    let decades = (error / TOLERANCE as f32).log10();
    if decades > 0.0 {
        return [1.0, (decades / 2.0).min(1.0), 0.0];
    }
    let near = (1.0 + decades / 4.0).max(0.0).powi(2);
    [0.0, 0.25 * near * near, near]
}
