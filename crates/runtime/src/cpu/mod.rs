//! The CPU engine: a tape of instructions, each run over a whole tile of samples.
//!
//! A tile is large enough to hide the cost of interpreting and small enough to stay in cache, so
//! the time goes to kernels that LLVM compiled for each instruction set. Tiles are laid over the
//! whole image, whatever the window, so no bit of a result depends on windows or threads.

mod allocate;
mod assemble;
mod execute;
mod grid;
mod lattice;
mod registers;
mod surface;
mod tape;

pub use surface::{SurfaceEvaluator, SurfacePoint};

use crate::{Points, View};
use assemble::Layout;
use execute::Source;
use fearless_simd::Level;
use grid::Tile;
use matgraph_ir::{Bindings, Specialized};
use rayon::prelude::*;
use registers::Registers;
use tape::Tape;

/// An instruction set that this machine can run.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    /// Its usual name, such as `avx2`.
    pub name: &'static str,
    level: Level,
}

impl SimdLevel {
    /// Every level that this machine can run, the widest first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [("baseline", Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }
}

/// Jobs of fewer samples than this are not worth waking other threads for.
const PARALLEL_SAMPLES: usize = 1 << 14;
/// How many points are run at a time.
const POINT_BATCH: usize = 512;

/// A program with its parameters bound, ready to run.
///
/// Large jobs spread over the current rayon pool. A thread allocates its scratch memory on its
/// first query, and no query allocates after that.
#[derive(Clone, Debug)]
pub struct Evaluator {
    for_images: Tape,
    for_points: Tape,
    level: Level,
}

impl Evaluator {
    /// Binds a program. `pixel` is the width and height that a filtered program is filtered for,
    /// usually [`View::pixel`]; zeros give exact values.
    pub fn new(program: &Specialized, bindings: &Bindings, pixel: [f64; 2]) -> Self {
        let flat = program.flatten(bindings, pixel);
        let [for_images, for_points] =
            [Layout::Image, Layout::Points].map(|layout| assemble::tape(&flat, layout));
        Registers::with(&for_images, Tile::MOST_SAMPLES, |_| {});
        Registers::with(&for_points, POINT_BATCH, |_| {});
        Self { for_images, for_points, level: Level::new() }
    }

    /// Uses another instruction set than the best.
    pub fn with_level(self, level: SimdLevel) -> Self {
        Self { level: level.level, ..self }
    }

    /// The number of floats for each sample.
    pub fn channels(&self) -> usize {
        self.for_points.outputs.len()
    }

    /// Computes the window of a view.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each pixel.
    pub fn render(&self, view: &View, out: &mut [f32]) {
        assert_eq!(out.len(), view.samples() * self.channels(), "the buffer must fit the window");
        if out.is_empty() {
            return;
        }
        let (window, [_, rows]) = (view.window, Tile::shape(view));
        let row_length = window.width as usize * self.channels();
        let head_rows = (rows - window.y % rows).min(window.height);
        let (head, rest) = out.split_at_mut(head_rows as usize * row_length);
        let strip = |(index, out): (usize, &mut [f32])| {
            let first_row = if index == 0 {
                window.y
            } else {
                window.y + head_rows + (index as u32 - 1) * rows
            };
            self.render_strip(view, first_row, out);
        };
        if is_parallel(view.samples()) {
            rayon::iter::once(head)
                .chain(rest.par_chunks_mut(rows as usize * row_length))
                .enumerate()
                .for_each(strip);
        } else {
            std::iter::once(head)
                .chain(rest.chunks_mut(rows as usize * row_length))
                .enumerate()
                .for_each(strip);
        }
    }

    /// Computes the rows of the window that lie in one row of tiles.
    fn render_strip(&self, view: &View, first_row: u32, out: &mut [f32]) {
        let ([columns, rows], window, channels) = (Tile::shape(view), view.window, self.channels());
        let (left, right) = (window.x as usize, window.x as usize + window.width as usize);
        let (width, skipped_rows) = (columns as usize, (first_row % rows) as usize);
        Registers::with(&self.for_images, width * rows as usize, |registers| {
            for tile_left in (left - left % width..right).step_by(width) {
                let tile = Tile::new(view, tile_left as u32, first_row - first_row % rows);
                execute::run(self.level, &self.for_images, registers, Source::Tile(&tile));
                let (from, to) = (tile_left.max(left), (tile_left + width).min(right));
                for (row, out) in out.chunks_exact_mut(window.width as usize * channels).enumerate()
                {
                    let first = (skipped_rows + row) * width + from - tile_left;
                    registers.interleave(
                        &self.for_images.outputs,
                        first,
                        &mut out[(from - left) * channels..(to - left) * channels],
                    );
                }
            }
        });
    }

    /// Computes a list of points.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each point.
    pub fn sample(&self, points: Points, out: &mut [f32]) {
        let channels = self.channels();
        assert_eq!(out.len(), points.len() * channels, "the buffer must fit the points");
        let batch = |(index, out): (usize, &mut [f32])| {
            let (first, count) = (index * POINT_BATCH, out.len() / channels);
            Registers::with(&self.for_points, count, |registers| {
                execute::run(
                    self.level,
                    &self.for_points,
                    registers,
                    Source::Points(points.slice(first..first + count)),
                );
                registers.interleave(&self.for_points.outputs, 0, out);
            });
        };
        if is_parallel(points.len()) {
            out.par_chunks_mut(POINT_BATCH * channels.max(1)).enumerate().for_each(batch);
        } else {
            out.chunks_mut(POINT_BATCH * channels.max(1)).enumerate().for_each(batch);
        }
    }
}

fn is_parallel(samples: usize) -> bool {
    samples >= PARALLEL_SAMPLES && rayon::current_num_threads() > 1
}
