//! Decides which instructions of a tape are compiled, and where one routine ends and the next starts.

use crate::cpu::tape::Instruction;
use matgraph_ir::Kernel;

/// About what a processor's cache of decoded instructions holds, in [`steps`]. A routine loops over
/// its samples, so a longer one is decoded anew for each vector.
const CACHED: usize = 3000;
/// What a longer tape is cut into; the quickest measured.
const PIECE: usize = 1300;

/// For each instruction, the number of its routine, unless it is left to the interpreter.
pub(super) fn routines(instructions: &[Instruction]) -> Vec<Option<usize>> {
    let mut depth = 0;
    let guarded = instructions.iter().map(|instruction| {
        let is_guarded = depth > 0;
        depth += i32::from(matches!(instruction, Instruction::Skip { .. }))
            - i32::from(matches!(instruction, Instruction::Resume));
        (instruction, is_guarded)
    });
    let guarded: Vec<_> = guarded.collect();
    let is_long = guarded.iter().copied().map(steps).sum::<usize>() > CACHED;

    let (mut routine, mut length) = (0, 0);
    let number = |(own @ (instruction, is_guarded), is_native): ((_, bool), bool)| {
        // Few values are alive at such a place, and each that is must go through memory.
        let starts_work = matches!(instruction, &Instruction::Skip { .. } | &Instruction::Call(_));
        if !is_native || (is_long && starts_work && !is_guarded && length > PIECE) {
            (routine, length) = (routine + 1, 0);
        }
        length += steps(own);
        is_native.then_some(routine)
    };
    guarded.into_iter().zip(native_instructions(instructions)).map(number).collect()
}

/// Roughly how many machine instructions are run. Most guards are skipped, but for those of noises.
fn steps((instruction, is_guarded): (&Instruction, bool)) -> usize {
    match instruction {
        Instruction::Call(call)
            if matches!(call.kernel, Kernel::Noise(_) | Kernel::Cellular(_)) =>
        {
            let sums = call.sums.as_flattened().iter().flatten().count();
            call.position.len().pow(2) * (12 + 5 * sums)
        }
        _ if is_guarded => 0,
        _ => 2,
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
