//! Samples on a mesh, where each has its own `uv`, normal and footprint.

use super::assemble::Layout;
use super::execute::Source;
use super::{SimdLevel, compile, run_list, tape::Tape};
use fearless_simd::Level;
use matgraph_ir::{Bindings, Input, Specialized};

/// All that a material can read at a point of a surface, but for the time.
#[derive(Clone, Copy, Debug, Default)]
pub struct SurfacePoint([[f32; 3]; Input::ALL.len()]);

impl SurfacePoint {
    /// Sets an input; those of `uv` ignore the third component. Inputs start at zero.
    pub fn with(mut self, input: Input, value: impl Into<[f32; 3]>) -> Self {
        self.0[input as usize] = value.into();
        self
    }

    /// The index of an input's first component among those of all inputs.
    pub(super) fn first_axis(input: Input) -> usize {
        3 * input as usize
    }

    #[inline(always)]
    pub(super) fn gather(points: &[Self], axis: usize, words: &mut [f32]) {
        for (word, point) in words.iter_mut().zip(points) {
            *word = point.0.as_flattened()[axis];
        }
    }
}

/// A program with its parameters bound, ready to run on the calling thread.
#[derive(Clone, Debug)]
pub struct SurfaceEvaluator(std::sync::Arc<Tape>);

impl SurfaceEvaluator {
    /// Binds a program.
    pub fn new(program: &Specialized, bindings: &Bindings) -> Self {
        Self(
            compile(&program.flatten_for_surface(bindings), Layout::Surface, SimdLevel::best())
                .into(),
        )
    }

    /// The channels of each point in turn.
    pub fn sample(&self, points: &[SurfacePoint]) -> Vec<f32> {
        let Self(tape) = self;
        let mut out = vec![0.0; points.len() * tape.outputs.len()];
        let batches = out.chunks_mut(tape.block() * tape.outputs.len().max(1));
        for (points, out) in points.chunks(tape.block()).zip(batches) {
            run_list(Level::new(), tape, Source::Surface(points), out);
        }
        out
    }
}
