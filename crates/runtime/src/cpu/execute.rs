//! Runs a tape over one batch of samples.

use super::grid::{self, Tile};
use super::lattice;
use super::registers::Registers;
use super::surface::SurfacePoint;
use super::tape::{Instruction, Operation, Place, Tape, WIDEST};
use crate::Points;
use fearless_simd::{Level, dispatch, prelude::*};
use matgraph_ir::Prim;
use matgraph_kernels::{Lanes, Machine, math};

/// Where the samples of a batch are.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Tile(&'a Tile),
    Points(Points<'a>),
    Surface(&'a [SurfacePoint]),
}

pub(super) fn run(level: Level, tape: &Tape, registers: &mut Registers, source: Source) {
    dispatch!(level, simd => run_on(Lanes(simd), tape, registers, source));
}

#[inline(always)]
fn run_on<S: Simd>(m: Lanes<S>, tape: &Tape, registers: &mut Registers, source: Source) {
    let mut next = 0;
    while let Some(instruction) = tape.instructions.get(next) {
        next += 1;
        match (instruction, source) {
            (&Instruction::Coordinate { axis, out }, Source::Tile(tile)) => {
                tile.fill_coordinate(axis, registers.words(out))
            }
            (&Instruction::Coordinate { axis, out }, Source::Points(points)) => {
                gather(points, axis, registers.words(out))
            }
            (&Instruction::Coordinate { axis, out }, Source::Surface(points)) => {
                SurfacePoint::gather(points, axis, registers.words(out))
            }
            (&Instruction::Map { operation, operands, out }, _) => {
                map(m, operation, registers, operands, out)
            }
            (Instruction::Call(call), Source::Tile(tile)) if let Some(affine) = &call.affine => {
                grid::call(m, call, affine, tile, registers)
            }
            (Instruction::Call(call), _) => lattice::call(m, call, registers),
            (&Instruction::Skip { unless, length }, _) => {
                let (condition, mut any) = (registers.reader(unless), m.uint(0));
                for at in registers.vectors::<S>() {
                    any |= m.bits(condition.load(m, at));
                }
                if !m.may_hold(m.lt_uint(m.uint(0), any)) {
                    next += length;
                }
            }
            (&Instruction::Texel { channel, at, out }, _) => {
                registers
                    .map_words(at, out, |x, y| tape.atlas.fetch(x.into(), y.into(), channel) as f32)
            }
            (Instruction::Resume, _) => {}
        }
    }
}

#[inline(always)]
fn gather(points: Points, axis: usize, words: &mut [f32]) {
    #[inline(always)]
    fn column<const N: usize, const AXIS: usize>(points: &[[f32; N]], words: &mut [f32]) {
        for (word, point) in words.iter_mut().zip(points) {
            *word = point[AXIS];
        }
    }
    let (words, spare) = words.split_at_mut(points.len());
    match (points, axis) {
        (Points::Uv(points), 0) => column::<2, 0>(points, words),
        (Points::Uv(points), 1) => column::<2, 1>(points, words),
        (Points::Uv(_), _) => words.fill(0.0),
        (Points::Position(points), 0) => column::<3, 0>(points, words),
        (Points::Position(points), 1) => column::<3, 1>(points, words),
        (Points::Position(points), _) => column::<3, 2>(points, words),
    }
    // Spare lanes repeat a real point, so that they never widen a search.
    spare.fill(words[0]);
}

/// Chooses the operation outside the loop, so that each gets a loop of its own.
#[inline(always)]
fn map<S: Simd>(
    m: Lanes<S>,
    operation: Operation,
    registers: &Registers,
    operands: [Place; 3],
    out: Place,
) {
    let (a, b, c) = (
        registers.reader(operands[0]),
        registers.reader(operands[1]),
        registers.reader(operands[2]),
    );
    let out = registers.writer(out);
    macro_rules! each {
        (|$operands:pat_param| $result:expr) => {
            for line in registers.lines() {
                let [a, b, c] = [a.line(line), b.line(line), c.line(line)];
                let out = out.line(line);
                for at in (0..WIDEST / S::f32s::LEN).map(|index| index * S::f32s::LEN) {
                    let $operands = [a.load(m, at), b.load(m, at), c.load(m, at)];
                    out.store(m, at, $result);
                }
            }
        };
    }
    macro_rules! float_or {
        ($prim:ident: $($float:ident)+; $($pattern:ident => $other:expr,)+) => {
            match $prim {
                $(Prim::$float => each!(|operands| Prim::$float.run(m, operands).unwrap_or(operands[0])),)+
                $(Prim::$pattern => $other,)+
            }
        };
    }
    macro_rules! test {
        (|$a:ident, $b:ident| $mask:expr) => {
            each!(|[$a, $b, _]| $mask.to_vector().bitcast())
        };
    }
    macro_rules! words {
        (|$a:ident, $b:pat_param| $result:expr) => {
            each!(|[a, b, _]| {
                let ($a, $b) = (m.bits(a), m.bits(b));
                m.with_bits($result)
            })
        };
    }
    let prim = match operation {
        Operation::MulAdd => return each!(|[a, b, c]| m.fma(a, b, c)),
        Operation::MulSub => return each!(|[a, b, c]| m.fma(a, b, -c)),
        Operation::SubMul => return each!(|[a, b, c]| m.fma(-a, b, c)),
        Operation::SignMul => return each!(|[a, b, c]| math::sign(m, a) * b * c),
        Operation::Gate => return each!(|[a, b, c]| m.select(m.le(a, b), c, m.float(0.0))),
        Operation::Prim(prim) => prim,
    };
    float_or! {
        prim: Add Sub Mul Div Mod Neg Abs Sign Min Max Clamp Mix Floor Round Fract Sqrt Exp2 Log2 Pow Sin Cos Atan2 Step SmoothStep Finite;
        Lt => test!(|a, b| m.lt(a, b)),
        Le => test!(|a, b| m.le(a, b)),
        Eq => test!(|a, b| m.eq(a, b)),
        UintLt => test!(|a, b| m.lt_uint(m.bits(a), m.bits(b))),
        Select => each!(|[condition, yes, no]| m.select(S::mask32s::from_vector(condition.bitcast()), yes, no)),
        Not => words!(|a, _| !a),
        And => words!(|a, b| a & b),
        Or => words!(|a, b| a | b),
        BitAnd => words!(|a, b| a & b),
        BitOr => words!(|a, b| a | b),
        BitXor => words!(|a, b| a ^ b),
        UintAdd => words!(|a, b| a + b),
        UintSub => words!(|a, b| a - b),
        UintMul => words!(|a, b| a * b),
        Shl => words!(|a, b| m.shl(a, b[0])),
        Shr => words!(|a, b| m.shr(a, b[0])),
        ToInt => each!(|[a, _, _]| m.with_bits(m.to_int(a))),
        ToFloat => each!(|[a, _, _]| m.to_float(m.bits(a))),
        Bits => each!(|[a, _, _]| a),
        WithBits => each!(|[a, _, _]| a),
    }
}
