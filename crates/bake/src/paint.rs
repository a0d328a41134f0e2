//! The one pass over the pixels: blocks are computed in parallel, and every map takes its channels
//! from them.

use crate::maps::Map;
use anyhow::Result;
use matgraph_files::{Block, Canvas, Grid, Image, Layers, Shape, StagedImage, stage_images};
use matgraph_runtime::{View, Window, cpu};
use rayon::prelude::*;
use std::path::PathBuf;

/// Computes pixels.
pub trait Painter: Sync {
    /// Whether it wants whole rows, to spread over threads by itself. Otherwise several threads ask
    /// it for small windows.
    fn wants_rows(&self) -> bool {
        false
    }

    /// Whether a row of its samples holds one whole channel after another.
    fn is_planar(&self) -> bool {
        false
    }

    /// Overwrites `samples` with every channel of the view's window, row by row from the top.
    fn paint(&self, view: &View, samples: &mut [f32]) -> Result<()>;
}

/// Cuts the window of a view along the tiles of the CPU engine. One tile stays in cache until it is
/// dealt out, and is little enough work that no thread waits long for another.
pub fn canvas(view: &View, floats: usize, wants_rows: bool) -> Canvas {
    let [tile_width, tile_height] = cpu::Evaluator::tile(view);
    let grid = |origin, step| Grid { origin: origin as usize, step: step as usize };
    let columns = (!wants_rows).then(|| grid(view.window.x, tile_width));
    Canvas { floats, is_planar: false, rows: grid(view.window.y, tile_height), columns }
}

/// Fills blocks of that canvas in parallel, and counts their pixels.
pub fn fill(
    blocks: Vec<Block>,
    view: &View,
    paint: impl Fn(&View, &mut [f32]) -> Result<()> + Sync,
) -> Result<usize> {
    let pixels = blocks.iter().map(|block| block.columns.len() * block.rows.len()).sum();
    blocks.into_par_iter().with_max_len(1).try_for_each(|block| {
        let Block { columns, rows, .. } = &block;
        let (x, y) = (view.window.x + columns.start as u32, view.window.y + rows.start as u32);
        let window = Window { x, y, width: columns.len() as u32, height: rows.len() as u32 };
        block.fill(|samples| paint(&View { window, ..*view }, samples))
    })?;
    Ok(pixels)
}

/// Stages a file for each map, from samples of `floats` channels. `advance` hears of each strip's
/// number of pixels.
pub(crate) fn stage(
    painter: &dyn Painter,
    view: &View,
    floats: usize,
    maps: &[(&Map, PathBuf)],
    mut advance: impl FnMut(usize) + Send,
) -> Result<Vec<StagedImage>> {
    let (width, height) = (view.window.width as usize, view.window.height as usize);
    let image = |(map, path): &(&Map, PathBuf)| {
        let (shape, storage) = (Shape { width, height, channels: map.channels.len() }, map.storage);
        (Image { path: path.clone(), shape, layers: Layers::One, storage }, map.channels.clone())
    };
    let canvas =
        Canvas { is_planar: painter.is_planar(), ..canvas(view, floats, painter.wants_rows()) };
    stage_images(maps.iter().map(image).collect(), canvas, |blocks| {
        fill(blocks, view, |view, samples| painter.paint(view, samples)).map(&mut advance)
    })
}
