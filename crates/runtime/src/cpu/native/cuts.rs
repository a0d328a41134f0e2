//! Decides which instructions of a tape are compiled, and where one routine ends and the next starts.

use crate::cpu::tape::Instruction;
use matgraph_ir::Kernel;

/// About what a processor's cache of decoded instructions holds, in [`steps`]. A routine loops over
/// its samples, so a longer one is decoded anew for each vector.
const CACHED: usize = 2000;
/// What a longer tape is cut into; the quickest measured.
const PIECE: usize = 1300;

/// Where an instruction stands among the guards.
#[derive(Clone, Copy)]
struct Standing {
    is_native: bool,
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
        if !is_native || (total > CACHED && starts_work && !is_guarded && length > PIECE) {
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

/// A guard is native if all that it holds is.
fn standings(instructions: &[Instruction]) -> Vec<Standing> {
    let (mut all, mut guards) = (Vec::new(), Vec::new());
    for (index, instruction) in instructions.iter().enumerate() {
        all.push(Standing { is_native: true, is_guarded: !guards.is_empty() });
        match instruction {
            Instruction::Skip { .. } => guards.push(index),
            Instruction::Resume => {
                all[index].is_native = guards.pop().is_some_and(|skip| all[skip].is_native)
            }
            _ if stays_outside(instruction) => {
                guards.iter().chain([&index]).for_each(|&index| all[index].is_native = false)
            }
            _ => {}
        }
    }
    all
}
