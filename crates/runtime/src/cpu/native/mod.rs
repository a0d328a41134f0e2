//! Compiles a tape to vector code.
//!
//! An interpreter stores each result, so plain arithmetic costs it several times what it does
//! here. No maths is written again: a [`Recorder`] runs the same kernels and operations as the
//! interpreter's vectors do.

mod cuts;
mod routine;
mod translate;

pub(super) use routine::{PointRoutine, Routine};

use super::tape::{Call, Instruction, Line, Place, Tape};
use matgraph_jit::convention::Shape;
use matgraph_jit::{FEWEST_STEPS, IS_SUPPORTED, Isa, Node, Recorder, Trace, needed};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::sync::{Arc, OnceLock};
use translate::Translator;

/// What the routines of a tape have in common.
#[derive(Debug)]
struct Target {
    isa: Isa,
    constants: Vec<Line>,
}

/// Replaces runs of instructions by routines. The registers of the tape must not be allocated yet.
pub(super) fn compile(tape: &mut Tape, isa: Isa) {
    let target = Arc::new(Target { isa, constants: tape.constants.clone() });
    for grid in &mut tape.grid {
        grid.pixel_by_pixel.target = Some(target.clone());
    }
    let mut instructions = std::mem::take(&mut tape.instructions);
    let routines = cuts::routines(&instructions);
    let mut read_later: FxHashSet<_> = tape.outputs.iter().copied().collect();
    // The longest routine spreads the prefetches out best. A tape with grid calls reads no points.
    let runs = routines.chunk_by(|a, b| a == b);
    let longest = runs.clone().filter(|run| run[0].is_some()).max_by_key(|run| run.len());
    let prefetches = [if tape.grid.is_empty() { 3 } else { 0 }, tape.outputs.len().min(16)];
    for run in runs.rev() {
        let mut own = instructions.split_off(instructions.len() - run.len());
        let prefetches = if Some(run) == longest { prefetches } else { [0; 2] };
        if run[0].is_some()
            && let Some(routine) =
                routine(&own, &target, prefetches, |place| read_later.contains(&place))
        {
            own = Vec::from_iter(
                (!routine.outputs.is_empty()).then(|| Instruction::Native(routine.into())),
            );
        }
        read_later.extend(own.iter().flat_map(Instruction::operands));
        tape.instructions.extend(own.into_iter().rev());
    }
    tape.instructions.reverse();
}

/// The routine for a grid call whose cells are too small for its path. Most never need theirs.
#[derive(Debug, Default)]
pub(super) struct LoneCall {
    target: Option<Arc<Target>>,
    routine: OnceLock<Option<Routine>>,
}

impl LoneCall {
    pub fn routine(&self, call: &Call) -> Option<&Routine> {
        let target = self.target.as_ref().filter(|_| IS_SUPPORTED)?;
        let compile =
            || routine(&[Instruction::Call(call.clone().into())], target, [0; 2], |_| true);
        self.routine.get_or_init(compile).as_ref()
    }
}

/// Compiles what is left of a tape, and sets this thread's scratch memory aside for it.
pub(super) fn prepare(tape: &Tape) {
    tape.grid
        .iter()
        .filter_map(|grid| grid.pixel_by_pixel.routine(&grid.call))
        .for_each(Routine::prepare);
    for instruction in &tape.instructions {
        if let Instruction::Native(routine) = instruction {
            routine.prepare();
        }
    }
}

fn routine(
    instructions: &[Instruction],
    target: &Target,
    prefetches: [usize; 2],
    is_output: impl Fn(Place) -> bool,
) -> Option<Routine> {
    let steps = instructions.iter().map(Instruction::steps).sum();
    if steps < FEWEST_STEPS {
        return None;
    }
    let trace = RefCell::new(Trace::new(target.isa));
    let mut translator = Translator::new(Recorder(&trace), &target.constants);
    let mut outputs = Vec::new();
    for instruction in instructions {
        for (place, value) in translator.instruction(instruction)? {
            if is_output(place) {
                translator.m.effect(Node::Output(outputs.len() as u32, 0, value.1));
                outputs.push(place);
            }
        }
    }
    let (mut nodes, mut inputs) = (needed(trace.take().nodes), Vec::new());
    for node in &mut nodes {
        if let Node::Input(row, _) = node {
            inputs.push(translate::place_of_input(*row));
            *row = (outputs.len() + inputs.len() - 1) as u32;
        }
    }
    Routine::new(nodes, target.isa, Shape::Rows { steps, prefetches }, outputs, inputs)
}

/// Compiles a tape for points whole, unless it reads an image or is very long.
pub(super) fn for_one_point(tape: &Tape) -> Option<PointRoutine> {
    let trace = RefCell::new(Trace::new(Isa::NARROWEST));
    let mut translator = Translator::new(Recorder(&trace), &tape.constants);
    for instruction in &tape.instructions {
        translator.instruction(instruction)?;
    }
    for (channel, &place) in tape.outputs.iter().enumerate() {
        translator.m.effect(Node::Output(channel as u32, 0, translator.read(place).1));
    }
    PointRoutine::new(needed(trace.take().nodes), tape.outputs.len())
}
