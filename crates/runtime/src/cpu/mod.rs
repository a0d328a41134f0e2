//! The CPU engine: a tape of instructions, each run over a whole block of samples.
//!
//! In an image, kernel calls at affine positions run first, on the paths of [`grid`]. The rest is
//! compiled by [`native`] where that can be done, and is otherwise interpreted, in blocks that stay
//! in cache. Tiles are laid over the whole image, whatever the window, so no bit of a result depends
//! on windows or threads.

mod allocate;
mod assemble;
mod execute;
mod grid;
mod guards;
mod image;
mod lattice;
mod level;
mod native;
mod operation;
mod output;
mod registers;
mod stand_in;
mod surface;
mod tape;
#[cfg(test)]
mod tests;
mod tile;

pub use level::SimdLevel;
pub use surface::{SurfaceEvaluator, SurfacePoint};

use crate::{Points, View};
use assemble::Layout;
use execute::Source;
use fearless_simd::{Level, dispatch};
use grid::Suited;
use image::Image;
use matgraph_ir::{Bindings, Flat, Specialized};
use matgraph_kernels::Lanes;
use output::Destination;
use rayon::prelude::*;
use registers::Registers;
use stand_in::{LONE_POINT, StandIn};
use std::sync::{Arc, OnceLock};
use tape::Tape;
use tile::Tile;

/// Jobs of fewer samples than this are not worth waking other threads for.
const PARALLEL_SAMPLES: usize = 1 << 14;

/// A program with its parameters bound, ready to run.
///
/// Large jobs spread over the current rayon pool. The first query of each kind compiles, and a
/// thread's first sets scratch memory aside; no query allocates after that.
#[derive(Clone, Debug)]
pub struct Evaluator {
    flat: Arc<Flat>,
    pixel: [f64; 2],
    level: SimdLevel,
    /// Each is compiled when it is first needed.
    for_images: OnceLock<Arc<Tape>>,
    for_points: OnceLock<Arc<Tape>>,
    for_one_point: OnceLock<Option<Arc<native::PointRoutine>>>,
    stand_in: Option<Arc<StandIn>>,
}

impl Evaluator {
    /// Binds a program. `pixel` is the width and height that a filtered program is filtered for,
    /// usually [`View::pixel`]; zeros give exact values. It also says which noises are too fine
    /// for a grid path.
    pub fn new(program: &Specialized, bindings: &Bindings, pixel: [f64; 2]) -> Self {
        let own = Self::on(program.flatten(bindings, pixel).into(), pixel, SimdLevel::best());
        if matgraph_jit::COMPILES_QUICKLY { own } else { own.patient() }
    }

    fn on(flat: Arc<Flat>, pixel: [f64; 2], level: SimdLevel) -> Self {
        Self {
            flat,
            pixel,
            level,
            for_images: OnceLock::new(),
            for_points: OnceLock::new(),
            for_one_point: OnceLock::new(),
            stand_in: None,
        }
    }

    /// Uses another instruction set than the best.
    pub fn with_level(self, level: SimdLevel) -> Self {
        Self::on(self.flat, self.pixel, level)
    }

    /// Compiles now for every kind of query, and sets this thread's scratch memory aside, unless it
    /// is [patient](Self::patient).
    pub fn prepare(&self) {
        if self.stand_in.is_some() {
            return;
        }
        for tape in [self.for_images(), self.for_points()] {
            Registers::with(tape, tape.tile[0] * tape.tile[1], |_| {});
            native::prepare(tape);
        }
        grid::prepare();
        self.at([0.0; 3], &mut vec![0.0; self.channels()]);
    }

    fn for_images(&self) -> &Tape {
        self.for_images
            .get_or_init(|| compile(&self.flat, Layout::Image(self.pixel), self.level).into())
    }

    fn for_points(&self) -> &Tape {
        self.for_points.get_or_init(|| compile(&self.flat, Layout::Points, self.level).into())
    }

    /// The columns and rows of a grid over a view. Windows along it compute no pixel twice.
    pub fn tile(view: &View) -> [u32; 2] {
        Tile::shape(view, [Tile::MOST_COLUMNS, Tile::MOST_ROWS])
    }

    /// The number of floats for each sample.
    pub fn channels(&self) -> usize {
        self.flat.channels.len()
    }

    /// Computes one point.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats.
    #[inline]
    pub fn at(&self, position: [f32; 3], out: &mut [f32]) {
        assert_eq!(out.len(), self.channels(), "the buffer must fit the channels");
        if let Some(other) = self.stand_in(&self.for_one_point, LONE_POINT) {
            return other.at(position, out);
        }
        if let Some(routine) = self.for_one_point.get_or_init(|| {
            self.level.isa()?;
            native::for_one_point(&assemble::tape(&self.flat, Layout::Points)).map(Arc::new)
        }) {
            return routine.run(position, out);
        }
        self.sample(Points::Position(&[position]), out);
    }

    /// Computes the window of a view.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each pixel.
    pub fn render(&self, view: &View, out: &mut [f32]) {
        self.render_rows(view, None, out);
    }

    /// The same, but each row holds one whole channel after another.
    pub fn render_planes(&self, view: &View, out: &mut [f32]) {
        self.render_rows(view, Some(view.window.width as usize), out);
    }

    fn render_rows(&self, view: &View, plane: Option<usize>, out: &mut [f32]) {
        assert_eq!(out.len(), view.samples() * self.channels(), "the buffer must fit the window");
        if out.is_empty() {
            return;
        }
        if let Some(other) = self.stand_in(&self.for_images, stand_in::samples_of(view)) {
            return other.render_rows(view, plane, out);
        }
        let suited = &Suited::new(self.for_images(), view);
        // Where most cells are too small for their grid paths, it is quicker to try none.
        let is_too_fine = 2 * suited.count() < self.for_images().grid.len();
        let tape = if is_too_fine { self.for_points() } else { self.for_images() };
        Image { level: self.level.level, tape, suited, view, plane }.render(out);
    }

    /// Computes a list of points.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each point.
    pub fn sample(&self, points: Points, out: &mut [f32]) {
        let channels = self.channels();
        assert_eq!(out.len(), points.len() * channels, "the buffer must fit the points");
        if let Some(other) = self.stand_in(&self.for_points, points.len()) {
            return other.sample(points, out);
        }
        let tape = self.for_points();
        let size = tape.block();
        let batch = |(index, out): (usize, &mut [f32])| {
            let points = points.slice(index * size..points.len().min((index + 1) * size));
            run_list(self.level.level, tape, Source::Points(points), out);
        };
        if is_parallel(points.len()) {
            out.par_chunks_mut(size * channels.max(1)).enumerate().for_each(batch);
        } else {
            out.chunks_mut(size * channels.max(1)).enumerate().for_each(batch);
        }
    }
}

fn compile(flat: &Flat, layout: Layout, level: SimdLevel) -> Tape {
    let mut tape = assemble::tape(flat, layout);
    if let Some(isa) = level.isa() {
        native::compile(&mut tape, isa);
    }
    tape = allocate::registers(tape);
    grid::join_octaves(&mut tape.grid);
    tape
}

fn run(level: Level, tape: &Tape, registers: &mut Registers, source: Source, to: Destination) {
    dispatch!(level, simd => execute::run(Lanes(simd), tape, registers, source, to));
}

/// Runs a batch of points.
fn run_list(level: Level, tape: &Tape, source: Source, out: &mut [f32]) {
    Registers::with(tape, source.len(), |registers| {
        run(
            level,
            tape,
            registers,
            source,
            Destination::list(source.len(), tape.outputs.len(), out),
        );
    });
}

fn is_parallel(samples: usize) -> bool {
    /// Knowing that keeps rayon out of what a page downloads.
    const HAS_THREADS: bool = !cfg!(target_family = "wasm") || cfg!(target_feature = "atomics");
    HAS_THREADS && samples >= PARALLEL_SAMPLES && rayon::current_num_threads() > 1
}
