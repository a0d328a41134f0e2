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
    flow.keep_worthwhile(&mut demands, may_be);

    let mut used: Vec<_> = (0..demands.len()).filter(|&index| demands[index].is_some()).collect();
    // Native code reads no coordinate, so one in its midst would cut it in two.
    used.sort_by_key(|&index| !matches!(instructions[index], Instruction::Coordinate { .. }));
    let mut nester = Nester { flow: &flow, demands, is_placed: vec![false; instructions.len()] };
    let order = nester.nest(used, 0);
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

    /// Leaves each instruction the conditions that pay for a guard, those of the most work first.
    fn keep_worthwhile(
        &self,
        demands: &mut [Option<Conditions>],
        may_be: impl Fn(Place, bool) -> bool,
    ) {
        let mut work = FxHashMap::<Condition, usize>::default();
        for (instruction, demand) in self.instructions.iter().zip(demands.iter_mut()) {
            let Some(demand) = demand else { continue };
            let implied: SmallVec<[_; 16]> = demand
                .iter()
                .flat_map(|&own| self.implied(Some(own)).into_iter().skip(1))
                .collect();
            let is_input = matches!(instruction, Instruction::Coordinate { .. });
            demand.retain(|condition| !is_input && !implied.contains(condition));
            demand.iter().for_each(|&own| *work.entry(own).or_default() += instruction.steps());
        }
        work.retain(|&(register, truth), steps| {
            *steps >= FEWEST_STEPS && may_be(Place::Register(register), !truth)
        });
        for demand in demands.iter_mut().flatten() {
            demand.retain(|condition| work.contains_key(condition));
            demand.sort_by_key(|condition| (std::cmp::Reverse(work[condition]), *condition));
        }
    }
}

enum Step {
    Run(usize),
    Skip(Condition),
    Resume,
}

struct Nester<'a> {
    flow: &'a Flow<'a>,
    demands: Vec<Option<Conditions>>,
    is_placed: Vec<bool>,
}

impl Nester<'_> {
    fn condition(&self, index: usize, depth: usize) -> Option<Condition> {
        self.demands[index].as_ref()?.get(depth).copied()
    }

    /// Orders some instructions that share their first `depth` conditions. Those with the same next
    /// one wait together, until the first use of any.
    fn nest(&mut self, indices: Vec<usize>, depth: usize) -> Vec<Step> {
        let mut steps = Vec::with_capacity(indices.len());
        let mut waiting = FxHashMap::<Condition, Vec<usize>>::default();
        for index in indices {
            let own = self.condition(index, depth);
            for operand in self.flow.instructions[index].operands() {
                let writer = self.flow.writer(operand).filter(|&writer| !self.is_placed[writer]);
                if let Some(other) = writer.and_then(|writer| self.condition(writer, depth))
                    && Some(other) != own
                    && let Some(group) = waiting.remove(&other)
                {
                    steps.extend(self.guarded(other, group, depth));
                }
            }
            if let Some(own) = own {
                waiting.entry(own).or_default().push(index);
            } else {
                self.is_placed[index] = true;
                steps.push(Step::Run(index));
            }
        }
        let mut rest: Vec<_> = waiting.into_iter().collect();
        rest.sort_by_key(|(_, group)| group[0]);
        for (condition, group) in rest {
            steps.extend(self.guarded(condition, group, depth));
        }
        steps
    }

    fn guarded(&mut self, condition: Condition, group: Vec<usize>, depth: usize) -> Vec<Step> {
        let work: usize = group.iter().map(|&index| self.flow.instructions[index].steps()).sum();
        let is_known =
            self.flow.writers[condition.0 as usize].is_some_and(|writer| self.is_placed[writer]);
        let mut steps = self.nest(group, depth + 1);
        if is_known && work >= FEWEST_STEPS {
            steps.insert(0, Step::Skip(condition));
            steps.push(Step::Resume);
        }
        steps
    }
}
