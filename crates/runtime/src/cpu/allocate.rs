//! Drops unused instructions and shares registers by liveness, in one backward pass.

use super::tape::{Call, Instruction, Place, Tape};

pub(super) fn registers(mut tape: Tape) -> Tape {
    let mut allocator =
        Allocator { assigned: vec![None; tape.registers], free: Vec::new(), count: 0 };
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
    Tape { instructions: kept, registers: allocator.count as usize, ..tape }
}

struct Allocator {
    /// The register of each value that a later instruction reads.
    assigned: Vec<Option<u32>>,
    free: Vec<u32>,
    count: u32,
}

impl Allocator {
    fn read(&mut self, place: &mut Place) {
        if let Place::Register(value) = *place {
            *place = Place::Register(*self.assigned[value as usize].get_or_insert_with(|| {
                self.free.pop().unwrap_or_else(|| {
                    self.count += 1;
                    self.count - 1
                })
            }));
        }
    }

    /// The register that a value is written to, if anything reads it.
    fn written(&self, place: Place) -> Option<u32> {
        let Place::Register(value) = place else { return None };
        self.assigned[value as usize]
    }

    /// Assigns an output whose register its own operands may use. Returns whether it is read.
    fn write_over(&mut self, place: &mut Place) -> bool {
        let Some(register) = self.written(*place) else { return false };
        *place = Place::Register(register);
        self.free.push(register);
        true
    }

    /// A call writes some outputs before it has read all operands, so they share no register,
    /// except that a sum grows in place.
    fn call(&mut self, call: &mut Call) {
        let mut released = Vec::new();
        for output in call.center.iter_mut().chain([&mut call.id]) {
            let register = output.and_then(|place| self.written(place));
            *output = register.map(Place::Register);
            released.extend(register);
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
            let Some((sum, register)) = slot.and_then(|sum| Some((sum, self.written(sum.out)?)))
            else {
                *slot = None;
                continue;
            };
            let is_shared =
                addends.as_flattened().iter().filter(|&&other| other == Some(sum.onto)).count() > 1;
            match sum.onto {
                Place::Register(value) if !is_shared && self.assigned[value as usize].is_none() => {
                    self.assigned[value as usize] = Some(register)
                }
                _ => released.push(register),
            }
            let sum = slot.insert(super::tape::Sum { out: Place::Register(register), ..sum });
            self.read(&mut sum.onto);
        }
        let filled = call.position.iter().map(|axis| axis.x).filter(|_| call.affine.is_some());
        for scratch in filled.chain([call.spare]) {
            if let Place::Register(register) = scratch {
                released.push(register);
            }
        }
        self.free.extend(released);
    }
}
