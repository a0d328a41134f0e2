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

    /// Overwrites `samples` with every channel of the view's window, row by row from the top.
    fn paint(&self, view: &View, samples: &mut [f32]) -> Result<()>;
}

impl Painter for cpu::Evaluator {
    fn paint(&self, view: &View, samples: &mut [f32]) -> Result<()> {
        self.render(view, samples);
        Ok(())
    }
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
    let Window { x, y, width, height } = view.window;
    let image = |(map, path): &(&Map, PathBuf)| {
        let (width, height, channels) = (width as usize, height as usize, map.channels.len());
        let (shape, storage) = (Shape { width, height, channels }, map.storage);
        (Image { path: path.clone(), shape, layers: Layers::One, storage }, map.channels.clone())
    };
    let paint = |block: Block| {
        let Block { columns, rows, .. } = &block;
        let (width, height) = (columns.len() as u32, rows.len() as u32);
        let window =
            Window { x: x + columns.start as u32, y: y + rows.start as u32, width, height };
        block.fill(|samples| painter.paint(&View { window, ..*view }, samples))
    };
    // Two tiles of the CPU engine stay in cache until they are dealt out.
    let [tile_width, tile_height] = cpu::Evaluator::tile(view);
    let grid = |origin, step| Grid { origin: origin as usize, step: step as usize };
    let columns = (!painter.wants_rows()).then(|| grid(x, 2 * tile_width));
    let canvas = Canvas { floats, rows: grid(y, tile_height), columns };
    stage_images(maps.iter().map(image).collect(), canvas, |blocks| {
        let pixels = blocks.iter().map(|block| block.columns.len() * block.rows.len()).sum();
        blocks.into_par_iter().try_for_each(paint)?;
        advance(pixels);
        Ok(())
    })
}
