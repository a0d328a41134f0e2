//! Compiles a tape to x86-64 vector code.
//!
//! An interpreter stores each result, so plain arithmetic costs it several times what it does
//! here. No maths is written again: a [`Recorder`] runs the same kernels and operations as the
//! interpreter's vectors do.

mod emit;
mod order;
mod routine;
mod trace;
mod x86;

pub(super) use routine::{PointRoutine, Routine};
pub(super) use x86::Isa;

use super::operation::{self, Samples};
use super::tape::{Call, Instruction, Line, Place, Tape};
use matgraph_ir::{Field, Kernel, Operands};
use matgraph_kernels::{Machine, hash, math};
use order::needed;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::RefCell;
use std::sync::{Arc, OnceLock};
use trace::{Node, Recorder, Vector};

/// What the routines of a tape have in common.
#[derive(Debug)]
struct Target {
    isa: Isa,
    constants: Vec<Line>,
    channels: usize,
}

/// Replaces runs of instructions by routines. The registers of the tape must not be allocated yet.
pub(super) fn compile(tape: &mut Tape, isa: Isa) {
    let target =
        Arc::new(Target { isa, constants: tape.constants.clone(), channels: tape.outputs.len() });
    for grid in &mut tape.grid {
        grid.pixel_by_pixel.target = Some(target.clone());
    }
    let mut instructions = std::mem::take(&mut tape.instructions);
    let is_native = native_instructions(&instructions);
    let mut read_later: FxHashSet<_> = tape.outputs.iter().copied().collect();
    for run in is_native.chunk_by(|a, b| a == b).rev() {
        let mut own = instructions.split_off(instructions.len() - run.len());
        if run[0]
            && let Some(routine) = routine(&own, &target, |place| read_later.contains(&place))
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
        let target = self.target.as_ref()?;
        let compile = || routine(&[Instruction::Call(call.clone().into())], target, |_| true);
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

fn stays_outside(instruction: &Instruction) -> bool {
    match instruction {
        // Unrolled, a search in three dimensions is long to compile and no quicker to run.
        Instruction::Call(call) => {
            matches!(call.kernel, Kernel::Cellular(_)) && call.position.len() > 2
        }
        _ => matches!(instruction, Instruction::Coordinate { .. } | Instruction::Texel { .. }),
    }
}

/// A guard is native if all that it holds is.
fn native_instructions(instructions: &[Instruction]) -> Vec<bool> {
    let (mut is_native, mut guards) = (vec![true; instructions.len()], Vec::new());
    for (index, instruction) in instructions.iter().enumerate() {
        match instruction {
            Instruction::Skip { .. } => guards.push(index),
            Instruction::Resume => {
                is_native[index] = guards.pop().is_some_and(|skip| is_native[skip])
            }
            _ if stays_outside(instruction) => {
                guards.iter().chain([&index]).for_each(|&index| is_native[index] = false)
            }
            _ => {}
        }
    }
    is_native
}

fn routine(
    instructions: &[Instruction],
    target: &Target,
    is_output: impl Fn(Place) -> bool,
) -> Option<Routine> {
    let trace = RefCell::default();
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
            inputs.push(if *row & 1 == 0 { Place::Register } else { Place::Batch }(*row / 2));
            *row = (outputs.len() + inputs.len() - 1) as u32;
        }
    }
    Routine::new(nodes, target, outputs, inputs)
}

/// Compiles a tape for points whole, unless it reads an image.
pub(super) fn for_one_point(tape: &Tape) -> Option<PointRoutine> {
    let trace = RefCell::default();
    let mut translator = Translator::new(Recorder(&trace), &tape.constants);
    for instruction in &tape.instructions {
        translator.instruction(instruction)?;
    }
    for (channel, &place) in tape.outputs.iter().enumerate() {
        let mut value = translator.read(place);
        if tape.outputs.len() == 1 {
            value = math::finite(translator.m, value);
        }
        translator.m.effect(Node::Output(channel as u32, 0, value.1));
    }
    PointRoutine::new(needed(trace.take().nodes), tape.outputs.len())
}

type Floats<'a> = Vector<'a, true>;
type Written<'a> = SmallVec<[(Place, Floats<'a>); 4]>;

/// Runs instructions on a recorder.
struct Translator<'a> {
    m: Recorder<'a>,
    constants: &'a [Line],
    values: FxHashMap<Place, Floats<'a>>,
}

/// One value of each operand.
struct Once<'a, 'b>([Floats<'a>; 3], &'b mut Floats<'a>);

impl<'a> Samples<Recorder<'a>> for Once<'a, '_> {
    fn apply(self, _: Recorder<'a>, operation: impl Fn([Floats<'a>; 3]) -> Floats<'a>) {
        *self.1 = operation(self.0);
    }
}

impl<'a> Translator<'a> {
    fn new(m: Recorder<'a>, constants: &'a [Line]) -> Self {
        Self { m, constants, values: FxHashMap::default() }
    }

    fn read(&self, place: Place) -> Floats<'a> {
        match place {
            Place::Constant(index) => {
                self.m.value(Node::Constant(self.constants[index as usize].0[0].to_bits()))
            }
            _ if let Some(&value) = self.values.get(&place) => value,
            Place::Register(index) => self.m.value(Node::Input(2 * index, 0)),
            Place::Batch(index) => self.m.value(Node::Input(2 * index + 1, 0)),
        }
    }

    /// Returns what the instruction writes, or `None` if it has no native form.
    fn instruction(&mut self, instruction: &Instruction) -> Option<Written<'a>> {
        let (m, mut written) = (self.m, Written::new());
        match *instruction {
            Instruction::Coordinate { axis, out } => {
                written.push((out, m.value(Node::Input(axis as u32, 0))))
            }
            Instruction::Map { operation, operands, out } => {
                let operands = operands.map(|place| self.read(place));
                let mut result = operands[0];
                operation::map(m, operation, Once(operands, &mut result));
                written.push((out, result));
            }
            Instruction::Call(ref call) => written = self.call(call),
            Instruction::Skip { unless, .. } => m.effect(Node::Skip(self.read(unless).1)),
            Instruction::Resume => m.effect(Node::Resume),
            Instruction::Texel { .. } | Instruction::Native(_) => return None,
        }
        self.values.extend(written.iter().copied());
        Some(written)
    }

    fn call(&self, call: &Call) -> Written<'a> {
        let (m, dimensions) = (self.m, call.position.len());
        let vector = |places: &[Place]| {
            std::array::from_fn(|axis| self.read(places[axis.min(dimensions - 1)]))
        };
        let position = std::array::from_fn(|axis| {
            let own = call.position[axis.min(dimensions - 1)];
            m.fma(self.read(own.x), m.float(own.scale.into()), m.float(own.offset.into()))
        });
        let mut floats = vec![position, [self.read(call.jitter); 4]];
        floats.truncate(call.kernel.fixed_operands() - 1);
        floats.extend(call.periods.chunks(dimensions).map(vector));
        let (salt, multipliers) =
            (vector(&call.salt).map(|word| m.bits(word)), hash::CHANNEL.map(|word| m.uint(word)));

        let values = (0..4).filter(|&index| call.sums[index][0].is_some()).map(Field::Value);
        let slopes = (0..4).filter(|&index| call.wants_slope(index)).map(Field::Slope);
        let owner = [call.id.map(|_| Field::Id), call.center[0].map(|_| Field::Center)];
        let fields: Vec<_> = values.chain(slopes).chain(owner.into_iter().flatten()).collect();
        let (results, scale) = call.kernel.run_raw(
            m,
            &Operands { dimensions, floats: &floats, salt, multipliers },
            &fields,
        );

        let mut written = Written::new();
        for (field, result) in fields.into_iter().zip(results) {
            let (sums, places) = match field {
                Field::Value(index) => (&call.sums[index][..1], &[][..]),
                Field::Slope(index) => (&call.sums[index][1..], &[][..]),
                Field::Id => (&[][..], std::slice::from_ref(&call.id)),
                Field::Center => (&[][..], &call.center[..]),
            };
            written.extend(sums.iter().zip(result).filter_map(|(&sum, x)| {
                Some((
                    sum?.out,
                    m.fma(x, m.float(f64::from(sum?.weight) * scale), self.read(sum?.onto)),
                ))
            }));
            written.extend(places.iter().zip(result).filter_map(|(&place, x)| Some((place?, x))));
        }
        written
    }
}
