//! Runs a tape over one batch of samples.

use super::grid::{self, Suited};
use super::lattice;
use super::native::Routine;
use super::operation::{self, Block};
use super::output::{self, Destination};
use super::registers::{Registers, SMALLEST, Vectors};
use super::surface::SurfacePoint;
use super::tape::{Instruction, Line, Place, Tape, WIDEST};
use super::tile::Tile;
use crate::Points;
use fearless_simd::prelude::*;
use matgraph_ir::Atlas;
use matgraph_kernels::{Lanes, Machine, per_axis};
use std::{hint::black_box, mem::MaybeUninit, ops::Range};

/// Runs a block as a function of its own, compiled for the machine's instruction set.
macro_rules! outlined {
    ($m:expr, $body:expr) => {
        $crate::cpu::execute::outline(
            $m,
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use outlined;

#[inline(never)]
pub(super) fn outline<S: Simd>(m: Lanes<S>, body: impl FnOnce()) {
    m.0.vectorize(
        #[inline(always)]
        || {
            // This aligns the stack. LLVM does not for spilled vectors, which then straddle cache lines.
            black_box(&MaybeUninit::<Line>::uninit());
            body()
        },
    );
}

/// Where the samples of a batch are.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Tile(&'a Tile, &'a Suited),
    Points(Points<'a>),
    Surface(&'a [SurfacePoint]),
}

impl Source<'_> {
    pub fn len(self) -> usize {
        match self {
            Self::Tile(tile, _) => tile.samples(),
            Self::Points(points) => points.len(),
            Self::Surface(points) => points.len(),
        }
    }

    /// Where the next batch is likely to be, for [`Registers::upcoming`].
    fn next_points(self) -> [usize; 2] {
        const LINE: usize = size_of::<Line>();
        match self {
            Self::Points(Points::Uv(points)) => [points.as_ptr_range().end.addr(), 2 * LINE],
            Self::Points(Points::Position(points)) => [points.as_ptr_range().end.addr(), 3 * LINE],
            Self::Tile(tile, _) => [std::ptr::from_ref(tile).addr(), 0],
            Self::Surface(points) => [points.as_ptr().addr(), 0],
        }
    }

    /// Writes one coordinate of some samples.
    #[inline(always)]
    fn gather<S: Simd>(self, m: Lanes<S>, samples: Range<usize>, axis: usize, words: &mut [f32]) {
        #[inline(always)]
        fn column<const N: usize, const AXIS: usize>(points: &[[f32; N]], words: &mut [f32]) {
            for (word, point) in words.iter_mut().zip(points) {
                *word = point[AXIS];
            }
        }
        let (words, spare) = words.split_at_mut(samples.len());
        match self {
            Self::Tile(tile, _) => tile.gather(m, samples.start, axis, words),
            Self::Surface(points) => SurfacePoint::gather(&points[samples], axis, words),
            Self::Points(points) => match (points.slice(samples), axis) {
                (Points::Uv(points), 0) => column::<2, 0>(points, words),
                (Points::Uv(points), 1) => column::<2, 1>(points, words),
                (Points::Uv(_), _) => words.fill(0.0),
                (Points::Position(points), 0) => column::<3, 0>(points, words),
                (Points::Position(points), 1) => column::<3, 1>(points, words),
                (Points::Position(points), _) => column::<3, 2>(points, words),
            },
        }
        // Spare lanes repeat a real point, so that they never widen a search.
        spare.fill(words[0]);
    }
}

/// Writes both coordinates of a block of points, in half the time that two passes take.
#[inline(always)]
fn split_pairs<S: Simd>(m: Lanes<S>, points: &[[f32; 2]], outs: [Place; 2], registers: &Registers) {
    let (lanes, [u, v]) = (S::f32s::LEN, per_axis!(2, axis => registers.writer(outs[axis])));
    for (at, words) in registers.every(lanes).zip(points.as_flattened().chunks_exact(2 * lanes)) {
        let [low, high] =
            per_axis!(2, half => S::f32s::from_slice(m.0, &words[half * lanes..][..lanes]));
        let split = low.deinterleave(high);
        m.store(u, at, split.0);
        m.store(v, at, split.1);
    }
}

/// Runs a batch, and copies the wanted samples out.
pub(super) fn run<S: Simd>(
    m: Lanes<S>,
    tape: &Tape,
    registers: &mut Registers,
    source: Source,
    mut to: Destination,
) {
    let count = source.len();
    if let Source::Tile(tile, suited) = source {
        registers.focus(0..count);
        if grid::run(m, tape, suited, tile, registers, &mut to) {
            return;
        }
    }
    // Memory takes a store while a routine computes, but a copy has to wait for it.
    let (instructions, last) = match (&tape.instructions[..], &tape.outputs[..]) {
        ([others @ .., Instruction::Native(last)], [only]) if last.outputs == [*only] => {
            (others, Some(last))
        }
        (all, _) => (all, None),
    };
    let whole = if last.is_some() { to.whole_strips() } else { 0 };
    if !tape.instructions.is_empty() {
        outlined!(
            m,
            for first in (0..count).step_by(tape.block()) {
                registers.upcoming = [source.next_points(), to.stream(first, tape.outputs.len())];
                let samples = first..count.min(first + tape.block());
                run_block(m, instructions, &tape.atlas, registers, source, samples.clone());
                if let Some(routine) = last {
                    finish_block(routine, registers, samples, whole, &mut to);
                }
            }
        );
    }
    if let Some(rest) = to.after(whole) {
        output::copy(m, registers, &tape.outputs, rest);
    }
}

/// Runs the routine that gives the only output, straight into the first `whole` strips.
#[inline(always)]
fn finish_block(
    routine: &Routine,
    registers: &mut Registers,
    Range { mut start, end }: Range<usize>,
    whole: usize,
    to: &mut Destination,
) {
    let length = to.height * WIDEST;
    while start < end {
        let (index, top) = (start / length, start % length / WIDEST);
        let (strip, mut stop) = ((index < whole).then(|| to.strip(index, top)), end);
        if let Some(strip) = &strip {
            stop = end.min((index + 1) * length);
            registers.upcoming[1] = strip.next_stream(stop - start);
        }
        registers.focus(start..stop);
        routine.run(registers, strip);
        start = stop;
    }
}

#[inline(always)]
fn run_block<S: Simd>(
    m: Lanes<S>,
    instructions: &[Instruction],
    atlas: &Atlas,
    registers: &mut Registers,
    source: Source,
    samples: Range<usize>,
) {
    registers.focus(samples.clone());
    let mut next = 0;
    while let Some(instruction) = instructions.get(next) {
        next += 1;
        match *instruction {
            Instruction::Coordinate { axis: 0, out }
                if let Source::Points(Points::Uv(points)) = source
                    && let Some(&Instruction::Coordinate { axis: 1, out: second }) =
                        instructions.get(next)
                    && points.len().is_multiple_of(SMALLEST) =>
            {
                next += 1;
                split_pairs(m, points, [out, second], registers)
            }
            Instruction::Coordinate { axis, out } => {
                source.gather(m, samples.clone(), axis, registers.words(out))
            }
            Instruction::Map { operation, operands, out } => {
                operation::map(m, operation, Block { registers, operands, out })
            }
            Instruction::Call(ref call) => lattice::call(m, call, registers),
            Instruction::Skip { unless, length } => {
                let (condition, mut any) = (registers.reader(unless), m.uint(0));
                for at in registers.every(S::f32s::LEN) {
                    any |= m.bits(m.load(condition, at));
                }
                if !m.may_hold(m.lt_uint(m.uint(0), any)) {
                    next += length;
                }
            }
            Instruction::Texel { channel, at, out } => {
                outlined!(m, fetch(m, atlas, channel, at, out, registers))
            }
            Instruction::Resume => {}
            Instruction::Native(ref routine) => routine.run(registers, None),
        }
    }
}

/// [`Atlas::fetch`] for the current samples. Only the load itself goes lane by lane.
#[inline(always)]
fn fetch<S: Simd>(
    m: Lanes<S>,
    atlas: &Atlas,
    channel: usize,
    at: [Place; 2],
    out: Place,
    registers: &Registers,
) {
    let (at, out) = (at.map(|place| registers.reader(place)), registers.writer(out));
    let (bytes, [width, height]) =
        (atlas.texels.as_flattened(), [atlas.width, atlas.height].map(|side| m.uint(side as u32)));
    for sample in registers.every(S::f32s::LEN) {
        let [x, y] =
            per_axis!(2, axis => m.to_int(m.max(m.round(m.load(at[axis], sample)), m.float(0.0))));
        let is_inside = m.lt_uint(x, width) & m.lt_uint(y, height);
        let index = m.shl(y * width + x, 2) + m.uint(channel as u32);
        let index = m.select_uint(is_inside, index, m.uint(u32::MAX));
        let levels = S::u32s::from_fn(m.0, |lane| {
            bytes.get(index[lane] as usize).map_or(0, |&level| level.into())
        });
        m.store(out, sample, m.div(m.to_float(levels), m.float(255.0)));
    }
}
