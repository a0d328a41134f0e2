//! Drops unused instructions, and puts guards around work that only some samples need.
//!
//! What only one side of a `select` reads, or only the second half of an `and`, matters only where
//! the condition has that truth. This is lazy evaluation, found by a backward analysis, so a guard
//! never changes a result.

use super::tape::{Instruction, Operation, Place, Tape};
use matgraph_ir::Prim;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A guard keeps its work from overlapping with any other, so fewer steps are quicker to just run.
const FEWEST_STEPS: usize = 25;
/// The most conditions that are followed at once, and so the deepest that guards nest.
const MOST_CONDITIONS: usize = 8;

/// The register of a boolean, and the truth that it must have.
type Condition = (u32, bool);
/// A value matters only where all of these hold.
type Conditions = SmallVec<[Condition; MOST_CONDITIONS]>;

/// `may_be` says whether a boolean is likely to have a truth for many samples in a row. The
/// registers of the tape must not be allocated yet.
pub(super) fn insert(tape: &mut Tape, may_be: impl Fn(Place, bool) -> bool) {
    let instructions = std::mem::take(&mut tape.instructions);
    let mut writers = vec![None; tape.registers];
    for (index, instruction) in instructions.iter().enumerate() {
        instruction.results().into_iter().filter_map(Place::register).for_each(|register| {
            writers[register as usize] = Some(index);
        });
    }
    let flow = Flow { instructions: &instructions, writers };
    let mut demands = flow.demands(&tape.outputs);
    let mut work = flow.work(&mut demands);
    work.retain(|&(register, truth), steps| {
        *steps >= FEWEST_STEPS && may_be(Place::Register(register), !truth)
    });

    // Native code reads no coordinate, so one in its midst would cut it in two.
    let (coordinates, others): (Vec<_>, Vec<_>) = (0..instructions.len())
        .filter(|&index| demands[index].is_some())
        .partition(|&index| matches!(instructions[index], Instruction::Coordinate { .. }));
    coordinates.iter().for_each(|&index| demands[index] = Some(Conditions::new()));
    let mut nester =
        Nester { flow, demands, work, states: vec![State::Unseen; instructions.len()] };
    let order = nester.nest(&[coordinates, others].concat());
    let mut instructions: Vec<_> = instructions.into_iter().map(Some).collect();
    for step in order {
        match step {
            Step::Run(index) => tape.instructions.extend(instructions[index].take()),
            Step::Skip((register, truth)) => {
                let unless = Place::Register(register);
                let unless = if truth { unless } else { opposite(tape, unless) };
                tape.instructions.push(Instruction::Skip { unless, length: 0 });
            }
            Step::Resume => tape.instructions.push(Instruction::Resume),
        }
    }
}

fn opposite(tape: &mut Tape, condition: Place) -> Place {
    let (operation, out) = (Operation::Prim(Prim::Not), Place::Register(tape.registers as u32));
    tape.registers += 1;
    tape.instructions.push(Instruction::Map { operation, operands: [condition; 3], out });
    out
}

/// Instructions that each write registers of their own.
struct Flow<'a> {
    instructions: &'a [Instruction],
    /// For each register, the index of its instruction, unless a grid call writes it.
    writers: Vec<Option<usize>>,
}

impl Flow<'_> {
    fn writer(&self, place: Place) -> Option<usize> {
        self.writers[place.register()? as usize]
    }

    /// For each instruction that is used at all, the conditions that all its uses share.
    fn demands(&self, outputs: &[Place]) -> Vec<Option<Conditions>> {
        let mut demands = vec![None; self.instructions.len()];
        for writer in outputs.iter().filter_map(|&output| self.writer(output)) {
            demands[writer] = Some(Conditions::new());
        }
        for (index, instruction) in self.instructions.iter().enumerate().rev() {
            let Some(own) = demands[index].clone() else { continue };
            for (slot, operand) in instruction.operands().into_iter().enumerate() {
                let Some(writer) = self.writer(operand) else { continue };
                let mut demand = self.implied(self.condition_of(instruction, slot));
                demand.retain(|inner| !own.contains(inner));
                demand.extend_from_slice(&own);
                demand.truncate(MOST_CONDITIONS);
                match &mut demands[writer] {
                    Some(shared) => shared.retain(|condition| demand.contains(condition)),
                    first => *first = Some(demand),
                }
            }
        }
        demands
    }

    /// Where an instruction needs one of its operands, if not everywhere.
    fn condition_of(&self, instruction: &Instruction, slot: usize) -> Option<Condition> {
        let Instruction::Map { operation: Operation::Prim(prim), operands, .. } = instruction
        else {
            return None;
        };
        match (prim, slot) {
            (Prim::Select, 1 | 2) => Some((operands[0].register()?, slot == 1)),
            (Prim::And | Prim::Or, 1) => Some((operands[0].register()?, *prim == Prim::And)),
            _ => None,
        }
    }

    /// A condition and what follows from it: both halves of an `and` that holds, or of an `or` that
    /// does not.
    fn implied(&self, condition: Option<Condition>) -> Conditions {
        let (mut all, mut next) = (Conditions::from_iter(condition), 0);
        while next < all.len() && all.len() < MOST_CONDITIONS / 2 {
            let (register, truth) = all[next];
            let joins = if truth { Prim::And } else { Prim::Or };
            if let Some(writer) = self.writers[register as usize]
                && let Instruction::Map { operation: Operation::Prim(prim), operands, .. } =
                    self.instructions[writer]
                && prim == joins
            {
                all.extend(operands[..2].iter().filter_map(|half| Some((half.register()?, truth))));
            }
            next += 1;
        }
        all
    }

    /// Drops the conditions that follow from others, and counts the steps under each that is left.
    fn work(&self, demands: &mut [Option<Conditions>]) -> FxHashMap<Condition, usize> {
        let mut work = FxHashMap::default();
        for (instruction, demand) in self.instructions.iter().zip(demands) {
            let Some(demand) = demand else { continue };
            for own in demand.clone() {
                let implied = self.implied(Some(own));
                demand.retain(|other| !implied[1..].contains(other));
            }
            demand.iter().for_each(|&own| *work.entry(own).or_default() += instruction.steps());
        }
        work
    }
}

enum Step {
    Run(usize),
    Skip(Condition),
    Resume,
}

/// How far an instruction is on its way into the new order.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Waiting(Condition),
    Placed,
}

struct Nester<'a> {
    flow: Flow<'a>,
    /// For each instruction, the conditions that no guard around it tests yet.
    demands: Vec<Option<Conditions>>,
    /// The steps under each condition that pays for a guard.
    work: FxHashMap<Condition, usize>,
    states: Vec<State>,
}

/// The instructions that wait under each condition, until the first use of any.
type Groups = FxHashMap<Condition, Vec<usize>>;

impl Nester<'_> {
    /// Orders the instructions of one guard, or of the whole tape.
    fn nest(&mut self, indices: &[usize]) -> Vec<Step> {
        let (mut steps, mut groups) = (Vec::with_capacity(indices.len()), Groups::default());
        for &index in indices {
            let state = self.take_outermost(index).map_or(State::Placed, State::Waiting);
            for operand in self.flow.instructions[index].operands() {
                if let Some(writer) = self.flow.writer(operand)
                    && self.states[writer] != state
                {
                    self.release(writer, &mut groups, &mut steps);
                }
            }
            self.states[index] = state;
            match state {
                State::Waiting(condition) => groups.entry(condition).or_default().push(index),
                _ => steps.push(Step::Run(index)),
            }
        }
        indices.iter().for_each(|&index| self.release(index, &mut groups, &mut steps));
        steps
    }

    /// Of an instruction's conditions, that of the most work.
    fn take_outermost(&mut self, index: usize) -> Option<Condition> {
        let demand = self.demands[index].as_mut()?;
        let (_, outermost) =
            demand.iter().filter_map(|own| Some((self.work.get(own)?, *own))).max()?;
        demand.retain(|own| *own != outermost);
        Some(outermost)
    }

    /// Places the group that an instruction waits in, if it does.
    fn release(&mut self, index: usize, groups: &mut Groups, steps: &mut Vec<Step>) {
        let State::Waiting(condition) = self.states[index] else { return };
        let group = groups.remove(&condition).expect("an instruction waits in a group");
        let work: usize = group.iter().map(|&index| self.flow.instructions[index].steps()).sum();
        let writer = self.flow.writers[condition.0 as usize];
        let pays =
            work >= FEWEST_STEPS && writer.is_some_and(|own| self.states[own] == State::Placed);
        steps.extend(pays.then_some(Step::Skip(condition)));
        steps.extend(self.nest(&group));
        steps.extend(pays.then_some(Step::Resume));
    }
}
