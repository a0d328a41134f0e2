//! The one pass over the pixels: blocks are computed in parallel, and their channels dealt out to
//! the strips of every map.

use crate::maps::{Channel, Map};
use anyhow::Result;
use matgraph_files::{Image, Layers, STRIP_ROWS, Shape, atomic::Staged, stage_images};
use matgraph_runtime::{View, Window, cpu};
use rayon::prelude::*;
use std::path::PathBuf;

/// Computes pixels.
pub trait Painter: Sync {
    /// The width and height of the windows that it likes. The default is one row of the CPU
    /// engine's tiles, and stays in cache until it is packed.
    fn block(&self) -> [u32; 2] {
        [256, STRIP_ROWS as u32]
    }

    /// Every channel of the view's window, row by row from the top.
    fn paint(&self, view: &View) -> Result<Vec<f32>>;
}

impl Painter for cpu::Evaluator {
    fn paint(&self, view: &View) -> Result<Vec<f32>> {
        let mut samples = vec![0.0; view.samples() * self.channels()];
        self.render(view, &mut samples);
        Ok(samples)
    }
}

/// Stages a file for each map, and counts the values that it clips. `advance` hears of each strip's
/// number of rows.
pub(crate) fn stage(
    painter: &dyn Painter,
    view: &View,
    maps: &[(&Map, PathBuf)],
    advance: &dyn Fn(usize),
) -> Result<Vec<(Staged, usize)>> {
    let (width, height) = (view.window.width as usize, view.window.height as usize);
    let image = |(map, path): &(&Map, PathBuf)| Image {
        path: path.clone(),
        shape: Shape { width, height, channels: map.channels.len() },
        layers: Layers::One,
        storage: map.storage,
    };
    let mut clipped = vec![0; maps.len()];
    let staged = stage_images(&maps.iter().map(image).collect::<Vec<_>>(), |_, rows, strips| {
        let (y, height) = (view.window.y + rows.start as u32, rows.len() as u32);
        let blocks = split(Window { y, height, ..view.window }, painter.block(), strips);
        blocks.into_par_iter().try_for_each(|Block { window, mut rows }| -> Result<()> {
            let view = View { window, ..*view };
            let samples = painter.paint(&view)?;
            let (height, stride) = (window.height as usize, samples.len() / view.samples());
            for ((map, _), rows) in maps.iter().zip(rows.chunks_mut(height)) {
                for (samples, row) in samples.chunks(samples.len() / height).zip(rows) {
                    pack(samples, stride, &map.channels, row);
                }
            }
            Ok(())
        })?;
        for (((map, _), strip), clipped) in maps.iter().zip(strips).zip(&mut clipped) {
            *clipped += map.storage.levels().map_or(0, |levels| levels.clipped(strip));
        }
        advance(rows.len());
        Ok(())
    })?;
    Ok(staged.into_iter().zip(clipped).collect())
}

/// A window, and its part of each row of the first map, then of the second, and so on.
struct Block<'a> {
    window: Window,
    rows: Vec<&'a mut [f32]>,
}

/// Cuts strips along a grid that is laid over the whole image.
fn split(strip: Window, [columns, rows]: [u32; 2], strips: &mut [Vec<f32>]) -> Vec<Block<'_>> {
    let spans = |start: u32, length: u32, step: u32| {
        (start / step..(start + length).div_ceil(step)).map(move |cell| {
            let first = start.max(cell * step);
            (first, (start + length).min((cell + 1) * step) - first)
        })
    };
    let band = |(y, height)| {
        spans(strip.x, strip.width, columns)
            .map(move |(x, width)| Block { window: Window { x, y, width, height }, rows: vec![] })
    };
    let mut blocks: Vec<_> = spans(strip.y, strip.height, rows).flat_map(band).collect();
    for floats in strips {
        let channels = floats.len() / (strip.width as usize * strip.height as usize);
        let mut rest = floats.as_mut_slice();
        for band in blocks.chunk_by_mut(|a, b| a.window.y == b.window.y) {
            for _ in 0..band[0].window.height {
                for block in &mut *band {
                    block.rows.extend(rest.split_off_mut(..block.window.width as usize * channels));
                }
            }
        }
    }
    blocks
}

/// Fills a row of a map from samples of `stride` floats each.
fn pack(samples: &[f32], stride: usize, channels: &[Channel], row: &mut [f32]) {
    fn each<const N: usize>(
        samples: &[f32],
        stride: usize,
        channels: [Channel; N],
        row: &mut [f32],
    ) {
        for (index, pixel) in row.as_chunks_mut().0.iter_mut().enumerate() {
            *pixel = channels.map(|Channel { from, scale, offset }| {
                samples[index * stride + from] * scale + offset
            });
        }
    }
    match *channels {
        [a] => each(samples, stride, [a], row),
        [a, b] => each(samples, stride, [a, b], row),
        [a, b, c] => each(samples, stride, [a, b, c], row),
        [a, b, c, d] => each(samples, stride, [a, b, c, d], row),
        _ => unreachable!("an output has one to four components"),
    }
}
