//! Decides which instructions of a tape are compiled, and where one routine ends and the next starts.

use crate::cpu::tape::Instruction;
use matgraph_ir::Kernel;
use matgraph_jit::{PIECE_STEPS, UNCUT_STEPS};

/// A guard of more [`Instruction::steps`] is left to the interpreter, so that it can be cut.
const LONGEST_GUARD: usize = 2000;

/// Where an instruction stands among the guards.
#[derive(Clone, Copy)]
struct Standing {
    is_native: bool,
    /// Whether it is inside a native guard.
    is_guarded: bool,
}

/// For each instruction, the number of its routine, unless it is left to the interpreter.
pub(super) fn routines(instructions: &[Instruction]) -> Vec<Option<usize>> {
    let standings = standings(instructions);
    let all = instructions.iter().zip(&standings);
    let total: usize = all.clone().map(|(own, standing)| steps(own, standing.is_guarded)).sum();

    let (mut routines, mut routine, mut length) = (Vec::new(), 0, 0);
    for (instruction, &Standing { is_native, is_guarded }) in all {
        // Few values are alive at such a place, and each that is must go through memory.
        let starts_work = matches!(instruction, Instruction::Skip { .. } | Instruction::Call(_));
        if !is_native || (total > UNCUT_STEPS && starts_work && !is_guarded && length > PIECE_STEPS)
        {
            (routine, length) = (routine + 1, 0);
        }
        length += steps(instruction, is_guarded);
        routines.push(is_native.then_some(routine));
    }
    routines
}

/// Most guards are skipped, but for those of kernel calls.
fn steps(instruction: &Instruction, is_guarded: bool) -> usize {
    if is_guarded && !matches!(instruction, Instruction::Call(_)) { 0 } else { instruction.steps() }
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

/// A guard is native if all that it holds is, and needs no cut.
fn standings(instructions: &[Instruction]) -> Vec<Standing> {
    let (mut is_native, mut guards, mut done) = (vec![true; instructions.len()], Vec::new(), 0);
    for (index, instruction) in instructions.iter().enumerate() {
        done += instruction.steps();
        match instruction {
            Instruction::Skip { .. } => guards.push((index, done)),
            Instruction::Resume => {
                let (skip, before) = guards.pop().expect("a guard is open");
                is_native[skip] &= done - before <= LONGEST_GUARD;
                is_native[index] = is_native[skip];
            }
            _ if stays_outside(instruction) => {
                is_native[index] = false;
                guards.iter().for_each(|&(skip, _)| is_native[skip] = false);
            }
            _ => {}
        }
    }
    let mut depth = 0;
    let standing = |(instruction, is_native): (&Instruction, bool)| {
        let is_guarded = depth > 0;
        depth += i32::from(is_native && matches!(instruction, Instruction::Skip { .. }));
        depth -= i32::from(is_native && matches!(instruction, Instruction::Resume));
        Standing { is_native, is_guarded }
    };
    instructions.iter().zip(is_native).map(standing).collect()
}
