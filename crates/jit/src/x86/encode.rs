//! Encodes the few x86-64 instructions that routines are made of.
//!
//! Every vector instruction is written once, and takes a VEX prefix for AVX2 or an EVEX prefix for
//! AVX-512 (Intel's manual, volume 2, sections 2.3 and 2.7).

use crate::convention::{GAP_SLOT, LINE, row_slot};
use crate::trace::{Binary, Fused, Unary};

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Isa {
    /// With fused multiply-add.
    Avx2,
    /// Its foundation, and its doublewords and quadwords.
    Avx512,
}

impl Isa {
    /// The one for a lone sample.
    pub const NARROWEST: Self = Self::Avx2;

    /// Whether two bitwise operations can be one instruction.
    pub(crate) fn fuses_logic(self) -> bool {
        self == Self::Avx512
    }

    pub(super) fn registers(self) -> usize {
        if self == Self::Avx2 { 16 } else { 32 }
    }

    /// The size of a vector.
    pub(super) fn bytes(self) -> usize {
        if self == Self::Avx2 { 32 } else { 64 }
    }
}

/// A vector register.
pub(super) type Register = u8;

/// The general registers that routines use, none of which a caller expects back.
#[derive(Clone, Copy)]
pub(super) enum Pointer {
    Scratch = 0,
    Constants = 1,
    Spills = 2,
    /// The number of bytes in each row; or where the results of one sample go.
    Second = 6,
    /// The table of rows; or the coordinates of one sample.
    First = 7,
    Upcoming = 8,
    /// How far into the rows the loop is.
    Offset = 9,
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    /// The vector at some bytes past a pointer.
    Vector(Pointer, usize),
    /// The word there, in every lane. With AVX2 only [`Encoder::load`] takes this.
    Word(Pointer, usize),
    /// The vector at some bytes past where the loop is in the row at [`Pointer::Scratch`].
    InRow(usize),
}

/// An implied prefix (none, 66, F3), a map (0F, 0F38, 0F3A) and an opcode.
#[derive(Clone, Copy)]
struct Opcode(u8, u8, u8);

/// The mask register that holds a comparison on its way to a vector.
const MASK: Register = 1;
/// In place of a pointer, this says that a byte with a base and an index follows.
const INDEXED: u8 = 4;

pub(super) struct Encoder {
    pub isa: Isa,
    pub code: Vec<u8>,
}

impl Encoder {
    fn vector(&mut self, opcode: Opcode, to: Register, second: Register, last: Operand) {
        self.sized(opcode, self.isa.bytes(), to, second, last);
    }

    fn sized(
        &mut self,
        opcode: Opcode,
        bytes: usize,
        to: Register,
        second: Register,
        last: Operand,
    ) {
        let Opcode(prefix, map, opcode) = opcode;
        let (base, displacement) = match last {
            Operand::Register(register) => (register, None),
            Operand::Vector(base, bytes) | Operand::Word(base, bytes) => (base as u8, Some(bytes)),
            Operand::InRow(bytes) => (INDEXED, Some(bytes)),
        };
        // One bit of the prefix extends either a register or an index.
        let high =
            if matches!(last, Operand::InRow(_)) { (Pointer::Offset as u8) << 1 } else { base };
        let inverted = |register: u8, bit: u8| !register >> bit & 1;
        let high_bits = inverted(to, 3) << 7 | inverted(high, 4) << 6 | inverted(base, 3) << 5;
        let (source, length) = ((!second & 15) << 3 | prefix, (bytes / 32) as u8);
        match self.isa {
            // The short prefix implies the first map, and no extended base or index.
            Isa::Avx2 if high_bits & 0x60 == 0x60 && map == 1 => {
                self.code.extend([0xc5, high_bits & 0x80 | source | length << 2])
            }
            Isa::Avx2 => self.code.extend([0xc4, high_bits | map, source | length << 2]),
            Isa::Avx512 => {
                let spreads = u8::from(matches!(last, Operand::Word(..)));
                let form = length << 5 | spreads << 4 | inverted(second, 4) << 3;
                self.code.extend([0x62, high_bits | inverted(to, 4) << 4 | map, source | 4, form]);
            }
        }
        self.code.push(opcode);
        self.operands(to, base, displacement);
    }

    fn operands(&mut self, register: u8, base: u8, displacement: Option<usize>) {
        let mode = if displacement.is_some() { 0x80 } else { 0xc0 };
        self.code.push(mode | (register & 7) << 3 | base & 7);
        if base == INDEXED && displacement.is_some() {
            self.code.push((Pointer::Offset as u8 & 7) << 3 | Pointer::Scratch as u8);
        }
        displacement.into_iter().for_each(|bytes| self.number(bytes));
    }

    fn number(&mut self, number: usize) {
        self.code.extend(i32::try_from(number).expect("graphs are limited in size").to_le_bytes());
    }

    /// An instruction on 64-bit general registers.
    fn general(&mut self, opcode: &[u8], register: u8, base: Pointer, displacement: Option<usize>) {
        self.code.push(0x48 | (register >> 3) << 2 | base as u8 >> 3);
        self.code.extend(opcode);
        self.operands(register, base as u8, displacement);
    }

    pub fn load(&mut self, to: Register, from: Operand) {
        match from {
            Operand::Word(base, bytes) => {
                self.vector(Opcode(1, 2, 0x18), to, 0, Operand::Vector(base, bytes))
            }
            _ => self.vector(Opcode(0, 1, 0x10), to, 0, from),
        }
    }

    pub fn store(&mut self, to: Operand, from: Register) {
        match to {
            Operand::Word(base, bytes) => {
                self.sized(Opcode(2, 1, 0x11), 16, from, 0, Operand::Vector(base, bytes))
            }
            _ => self.vector(Opcode(0, 1, 0x11), from, 0, to),
        }
    }

    pub fn unary(&mut self, operation: Unary, to: Register, from: Register) {
        let (opcode, first, second, immediate) = match operation {
            Unary::Sqrt => (Opcode(0, 1, 0x51), to, 0, None),
            Unary::Floor => (Opcode(1, 3, 0x08), to, 0, Some(9)),
            Unary::Round => (Opcode(1, 3, 0x08), to, 0, Some(8)),
            Unary::ToInt => (Opcode(2, 1, 0x5b), to, 0, None),
            Unary::ToFloat => (Opcode(0, 1, 0x5b), to, 0, None),
            Unary::Shl(bits) => (Opcode(1, 1, 0x72), 6, to, Some(bits)),
            Unary::Shr(bits) => (Opcode(1, 1, 0x72), 2, to, Some(bits)),
        };
        self.vector(opcode, first, second, Operand::Register(from));
        self.code.extend(immediate);
    }

    pub fn binary(
        &mut self,
        operation: Binary,
        is_integer: bool,
        to: Register,
        a: Register,
        b: Operand,
    ) {
        let (opcode, immediate) = match operation {
            Binary::Add => (Opcode(0, 1, 0x58), None),
            Binary::Sub => (Opcode(0, 1, 0x5c), None),
            Binary::Mul => (Opcode(0, 1, 0x59), None),
            Binary::Div => (Opcode(0, 1, 0x5e), None),
            Binary::Min => (Opcode(0, 1, 0x5d), None),
            Binary::Max => (Opcode(0, 1, 0x5f), None),
            Binary::And if is_integer => (Opcode(1, 1, 0xdb), None),
            Binary::AndNot if is_integer => (Opcode(1, 1, 0xdf), None),
            Binary::Or if is_integer => (Opcode(1, 1, 0xeb), None),
            Binary::Xor if is_integer => (Opcode(1, 1, 0xef), None),
            Binary::And => (Opcode(0, 1, 0x54), None),
            Binary::AndNot => (Opcode(0, 1, 0x55), None),
            Binary::Or => (Opcode(0, 1, 0x56), None),
            Binary::Xor => (Opcode(0, 1, 0x57), None),
            Binary::IntAdd => (Opcode(1, 1, 0xfe), None),
            Binary::IntSub => (Opcode(1, 1, 0xfa), None),
            Binary::IntMul => (Opcode(1, 2, 0x40), None),
            Binary::IntGt => (Opcode(1, 1, 0x66), None),
            Binary::Lt => (Opcode(0, 1, 0xc2), Some(0x11)),
            Binary::Le => (Opcode(0, 1, 0xc2), Some(0x12)),
            Binary::Eq => (Opcode(0, 1, 0xc2), Some(0x00)),
        };
        let gives_mask =
            self.isa == Isa::Avx512 && (immediate.is_some() || operation == Binary::IntGt);
        self.vector(opcode, if gives_mask { MASK } else { to }, a, b);
        self.code.extend(immediate);
        if gives_mask {
            self.vector(Opcode(2, 2, 0x38), to, 0, Operand::Register(MASK));
        }
    }

    /// `to = a * b + to` if `adds_to`, else `to = to * a + b`; each with the signs of `kind`.
    pub fn fused(&mut self, kind: Fused, adds_to: bool, to: Register, a: Register, b: Operand) {
        let signs = u8::from(kind.negates_addend) << 1 | u8::from(kind.negates_product) << 2;
        self.vector(Opcode(1, 2, if adds_to { 0xb8 } else { 0xa8 } | signs), to, a, b);
    }

    /// With AVX-512, `to` must be the condition.
    pub fn select(&mut self, to: Register, condition: Register, yes: Operand, no: Register) {
        let (opcode, immediate) = match self.isa {
            Isa::Avx2 => (0x4a, condition << 4),
            Isa::Avx512 => (0x25, 0xac),
        };
        self.vector(Opcode(1, 3, opcode), to, no, yes);
        self.code.push(immediate);
    }

    /// Two bitwise operations, with AVX-512. `slots` says which of `to`, `a` and `b` each operand is.
    pub fn logic(
        &mut self,
        [inner, outer]: [Binary; 2],
        slots: [usize; 3],
        to: Register,
        a: Register,
        b: Operand,
    ) {
        let [x, y, z] = slots.map(|slot| [0xf0, 0xcc, 0xaa][slot]);
        let truth_table = inner.fold(x, y).and_then(|first| outer.fold(first, z));
        self.vector(Opcode(1, 3, 0x25), to, a, b);
        self.code.push(truth_table.expect("bitwise operations fold") as u8);
    }

    /// Jumps if a condition holds in no lane. Returns what [`land`](Self::land) needs.
    pub fn skip_unless(&mut self, condition: Register) -> usize {
        let operand = Operand::Register(condition);
        match self.isa {
            Isa::Avx2 => self.vector(Opcode(1, 2, 0x0e), condition, 0, operand),
            Isa::Avx512 => {
                self.vector(Opcode(1, 2, 0x27), MASK, condition, operand);
                self.code.extend([0xc5, 0xf8, 0x98]);
                self.operands(MASK, MASK, None);
            }
        }
        self.code.extend([0x0f, 0x84, 0, 0, 0, 0]);
        self.code.len()
    }

    /// Makes a jump come here.
    pub fn land(&mut self, jump: usize) {
        self.aim(jump, self.code.len());
    }

    fn aim(&mut self, jump: usize, target: usize) {
        let distance =
            i32::try_from(target as i64 - jump as i64).expect("graphs are limited in size");
        self.code[jump - 4..jump].copy_from_slice(&distance.to_le_bytes());
    }

    /// The vector some bytes past where the loop is in a row.
    pub fn row(&mut self, index: usize, bytes: usize) -> Operand {
        let (scratch, address) = (Pointer::Scratch as u8, Some(8 * row_slot(index)));
        if index == 0 {
            self.line_times(bytes, Pointer::First, 8 * GAP_SLOT);
            self.general(&[0x03], scratch, Pointer::First, address);
        } else {
            self.general(&[0x8b], scratch, Pointer::First, address);
        }
        Operand::InRow(bytes)
    }

    /// Prefetches some cache lines of one of the upcoming streams.
    pub fn prefetch(&mut self, stream: usize, bytes: usize, lines: usize) {
        self.line_times(bytes, Pointer::Upcoming, 16 * stream + 8);
        self.general(&[0x03], Pointer::Scratch as u8, Pointer::Upcoming, Some(16 * stream));
        for line in 0..lines {
            self.general(&[0x0f, 0x18], 2, Pointer::Scratch, Some(LINE * line));
        }
    }

    /// Multiplies a number in memory by the index of the line some bytes past where the loop is.
    fn line_times(&mut self, bytes: usize, base: Pointer, displacement: usize) {
        let scratch = Pointer::Scratch as u8;
        self.general(&[0x8d], scratch, Pointer::Offset, Some(bytes));
        self.general(&[0xc1], 5, Pointer::Scratch, None);
        self.code.push(LINE.ilog2() as u8);
        self.general(&[0x0f, 0xaf], scratch, base, Some(displacement));
    }

    /// Returns what [`repeat`](Self::repeat) needs.
    pub fn start_loop(&mut self) -> usize {
        self.general(&[0x33], Pointer::Offset as u8, Pointer::Offset, None);
        self.code.len()
    }

    /// Goes some bytes further into the rows, and back to the start of the loop unless they end.
    pub fn repeat(&mut self, start: usize, bytes: usize) {
        self.general(&[0x81], 0, Pointer::Offset, None);
        self.number(bytes);
        self.general(&[0x3b], Pointer::Offset as u8, Pointer::Second, None);
        self.code.extend([0x0f, 0x82, 0, 0, 0, 0]);
        self.aim(self.code.len(), start);
    }

    /// Clears the upper halves of the registers, as code without AVX needs, and returns.
    pub fn finish(mut self) -> Vec<u8> {
        self.code.extend([0xc5, 0xf8, 0x77, 0xc3]);
        self.code
    }
}
