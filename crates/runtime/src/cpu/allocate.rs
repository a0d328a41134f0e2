//! Drops unused instructions and shares registers by liveness, in one backward pass.

use super::tape::{Call, GridCall, Instruction, Place, Sum, Tape};

pub(super) fn registers(mut tape: Tape) -> Tape {
    let mut spans_batch = vec![false; tape.registers];
    let of_grid = tape.grid.iter().flat_map(|GridCall { call, .. }| {
        let sums = call.sums.as_flattened().iter().flatten().map(|sum| sum.out);
        sums.chain(call.position.iter().map(|axis| axis.x)).chain([call.spare])
    });
    for place in of_grid.chain(tape.outputs.iter().copied()) {
        if let Place::Register(value) = place {
            spans_batch[value as usize] = true;
        }
    }
    let assigned = vec![None; spans_batch.len()];
    let mut allocator = Allocator { spans_batch, assigned, pools: Default::default() };
    tape.outputs.iter_mut().for_each(|output| allocator.read(output));
    let (mut kept, mut resumes) = (Vec::new(), Vec::new());
    for mut instruction in tape.instructions.into_iter().rev() {
        let is_used = match &mut instruction {
            Instruction::Coordinate { out, .. } => allocator.write_over(out),
            Instruction::Map { operands, out, .. } => {
                let is_used = allocator.write_over(out);
                operands.iter_mut().filter(|_| is_used).for_each(|operand| allocator.read(operand));
                is_used
            }
            Instruction::Texel { at, out, .. } => {
                let is_used = allocator.write_over(out);
                at.iter_mut().filter(|_| is_used).for_each(|operand| allocator.read(operand));
                is_used
            }
            Instruction::Call(call) => {
                allocator.call(call);
                true
            }
            Instruction::Native(routine) => {
                routine
                    .outputs
                    .iter_mut()
                    .chain(&mut routine.inputs)
                    .for_each(|row| allocator.read(row));
                routine.outputs.iter().for_each(|&output| allocator.release(output));
                true
            }
            Instruction::Resume => {
                resumes.push(kept.len());
                true
            }
            Instruction::Skip { unless, length } => {
                *length = kept.len() - resumes.pop().expect("a skip has a resume");
                allocator.read(unless);
                true
            }
        };
        kept.extend(is_used.then_some(instruction));
    }
    kept.reverse();
    for GridCall { call, .. } in tape.grid.iter_mut().rev() {
        allocator.call(call);
        call.position.iter().for_each(|axis| allocator.release(axis.x));
    }
    let [registers, batch_registers] = allocator.pools.map(|pool| pool.count as usize);
    Tape { instructions: kept, registers, batch_registers, ..tape }
}

#[derive(Default)]
struct Pool {
    free: Vec<Place>,
    count: u32,
}

struct Allocator {
    /// For each value, whether it needs a register for the whole batch.
    spans_batch: Vec<bool>,
    /// The register of each value that a later instruction reads.
    assigned: Vec<Option<Place>>,
    /// The registers for a block, and those for the batch.
    pools: [Pool; 2],
}

impl Allocator {
    fn read(&mut self, place: &mut Place) {
        let Place::Register(value) = *place else { return };
        let spans_batch = self.spans_batch[value as usize];
        let pool = &mut self.pools[usize::from(spans_batch)];
        *place = *self.assigned[value as usize].get_or_insert_with(|| {
            pool.free.pop().unwrap_or_else(|| {
                pool.count += 1;
                (if spans_batch { Place::Batch } else { Place::Register })(pool.count - 1)
            })
        });
    }

    fn release(&mut self, register: Place) {
        self.pools[usize::from(matches!(register, Place::Batch(_)))].free.push(register);
    }

    /// The register that a value is written to, if anything reads it.
    fn written(&self, place: Place) -> Option<Place> {
        let Place::Register(value) = place else { return None };
        self.assigned[value as usize]
    }

    /// Assigns an output whose register its own operands may use. Returns whether it is read.
    fn write_over(&mut self, place: &mut Place) -> bool {
        let Some(register) = self.written(*place) else { return false };
        *place = register;
        self.release(register);
        true
    }

    /// A call writes some outputs before it has read all operands, so they share no register,
    /// except that a sum grows in place.
    fn call(&mut self, call: &mut Call) {
        let mut released = Vec::new();
        for output in call.center.iter_mut().chain([&mut call.id]) {
            *output = output.and_then(|place| self.written(place));
            released.extend(*output);
        }
        let operands = call
            .salt
            .iter_mut()
            .chain(&mut call.periods)
            .chain([&mut call.jitter, &mut call.spare]);
        operands
            .chain(call.position.iter_mut().map(|axis| &mut axis.x))
            .for_each(|operand| self.read(operand));
        let addends = call.sums.map(|sums| sums.map(|sum| sum.map(|sum| sum.onto)));
        for slot in call.sums.as_flattened_mut() {
            let Some((sum, out)) = slot.and_then(|sum| Some((sum, self.written(sum.out)?))) else {
                *slot = None;
                continue;
            };
            let is_shared =
                addends.as_flattened().iter().filter(|&&other| other == Some(sum.onto)).count() > 1;
            match sum.onto {
                Place::Register(value)
                    if !is_shared
                        && self.assigned[value as usize].is_none()
                        && self.spans_batch[value as usize] <= matches!(out, Place::Batch(_)) =>
                {
                    self.assigned[value as usize] = Some(out)
                }
                _ => released.push(out),
            }
            self.read(&mut slot.insert(Sum { out, ..sum }).onto);
        }
        released.into_iter().chain([call.spare]).for_each(|register| self.release(register));
    }
}
