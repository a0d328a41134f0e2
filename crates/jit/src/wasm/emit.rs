//! Writes a trace as a module with one function. The host's compiler allocates its registers.

use super::{Isa, locals::Locals};
use crate::Compiled;
use crate::convention::{GAP_SLOT, LINE, Shape, row_slot};
use crate::order::{NARROW_WINDOW, overlapped};
use crate::trace::{Binary, Fused, Id, Node, Unary};
use wasm_encoder::{
    BlockType, CodeSection, ExportKind, ExportSection, Function, FunctionSection, ImportSection,
    InstructionSink, MemArg, MemoryType, Module, TypeSection, ValType,
};

/// The names of a module's import and of its export.
pub(super) const HOST: &str = "host";
pub(super) const MEMORY: &str = "memory";
pub(super) const ROUTINE: &str = "routine";

/// The locals: the arguments, how far into the rows the loop is, and then the values.
const ARGUMENTS: u32 = 5;
const FIRST: u32 = 0;
const SECOND: u32 = 1;
const CONSTANTS: u32 = 3;
const OFFSET: u32 = ARGUMENTS;
const VALUES: u32 = OFFSET + 1;

const WORD: usize = size_of::<u32>();
const VECTOR: usize = 4 * WORD;

pub(crate) fn emit(nodes: Vec<Node>, _: Isa, shape: Shape) -> Compiled<Vec<u8>> {
    let nodes = overlapped(&nodes, NARROW_WINDOW);
    let Locals { of_node, constants, count } = Locals::new(&nodes);
    let mut function = Function::new([(1, ValType::I32), (count, ValType::V128)]);
    let mut code = function.instructions();
    // V8 would build a literal vector anew at each use, in four instructions.
    for (local, index) in (VALUES..).zip(0..constants.len()) {
        code.local_get(CONSTANTS).v128_load32_splat(word(index)).local_set(local);
    }
    Emitter { code, nodes: &nodes, locals: &of_node, shape }.body();
    Compiled { code: module(&function), constants, spill_bytes: 0, trip_bytes: VECTOR }
}

fn module(function: &Function) -> Vec<u8> {
    let memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let (mut module, mut types) = (Module::new(), TypeSection::new());
    types.ty().function([ValType::I32; ARGUMENTS as usize], []);
    module
        .section(&types)
        .section(ImportSection::new().import(HOST, MEMORY, memory))
        .section(FunctionSection::new().function(0))
        .section(ExportSection::new().export(ROUTINE, ExportKind::Func, 0))
        .section(CodeSection::new().function(function));
    module.finish()
}

/// The word some way past the address on the stack.
fn word(index: usize) -> MemArg {
    MemArg { offset: (index * WORD) as u64, align: WORD.ilog2(), memory_index: 0 }
}

struct Emitter<'a> {
    code: InstructionSink<'a>,
    nodes: &'a [Node],
    locals: &'a [u32],
    shape: Shape,
}

impl<'a> Emitter<'a> {
    fn body(&mut self) {
        let loops = self.shape != Shape::Sample;
        if loops {
            self.code.loop_(BlockType::Empty);
        }
        for (&node, local) in self.nodes.iter().zip(self.locals) {
            self.statement(node, VALUES + local);
        }
        if loops {
            self.code.local_get(OFFSET).i32_const(VECTOR as i32).i32_add();
            self.code.local_tee(OFFSET).local_get(SECOND).i32_lt_u().br_if(0).end();
        }
        self.code.end();
    }

    fn statement(&mut self, node: Node, local: u32) {
        match node {
            Node::Constant(_) | Node::Input(..) => &mut self.code,
            Node::Unary(operation, x) => self.unary(operation, x).local_set(local),
            Node::Binary(operation, operands) => self.binary(operation, operands).local_set(local),
            Node::Fused(signs, operands) => self.multiply_add(signs, operands).local_set(local),
            Node::Select([condition, yes, no]) => {
                self.push(&[yes, no, condition]).v128_bitselect().local_set(local)
            }
            Node::Logic(..) => unreachable!("only AVX-512 joins bitwise operations"),
            Node::Output(row, _, x) => self.store(row as usize, x),
            Node::Skip(condition) => self.push(&[condition]).v128_any_true().if_(BlockType::Empty),
            Node::Resume => self.code.end(),
        };
    }

    /// Puts values on the stack. An input is loaded at each use, and so holds no register.
    fn push(&mut self, ids: &[Id]) -> &mut InstructionSink<'a> {
        for &id in ids {
            match (self.nodes[id as usize], self.shape) {
                (Node::Input(axis, _), Shape::Sample) => {
                    self.code.local_get(FIRST).v128_load32_splat(word(axis as usize))
                }
                (Node::Input(row, _), _) => self.row(row as usize).v128_load(word(0)),
                _ => self.code.local_get(VALUES + self.locals[id as usize]),
            };
        }
        &mut self.code
    }

    /// Pushes the address of where the loop is in a row.
    fn row(&mut self, row: usize) -> &mut InstructionSink<'a> {
        self.code.local_get(FIRST).i32_load(word(row_slot(row))).local_get(OFFSET).i32_add();
        if row == 0 {
            self.code.local_get(OFFSET).i32_const(LINE.ilog2() as i32).i32_shr_u();
            self.code.local_get(FIRST).i32_load(word(GAP_SLOT)).i32_mul().i32_add();
        }
        &mut self.code
    }

    fn store(&mut self, row: usize, x: Id) -> &mut InstructionSink<'a> {
        if self.shape == Shape::Sample {
            self.code.local_get(SECOND);
            self.push(&[x]).v128_store32_lane(word(row), 0)
        } else {
            self.row(row);
            self.push(&[x]).v128_store(word(0))
        }
    }

    fn unary(&mut self, operation: Unary, x: Id) -> &mut InstructionSink<'a> {
        let code = self.push(&[x]);
        match operation {
            Unary::Sqrt => code.f32x4_sqrt(),
            Unary::Floor => code.f32x4_floor(),
            Unary::Round => code.f32x4_nearest(),
            Unary::ToInt => code.i32x4_trunc_sat_f32x4_s(),
            Unary::ToFloat => code.f32x4_convert_i32x4_s(),
            Unary::Shl(bits) => code.i32_const(bits.into()).i32x4_shl(),
            Unary::Shr(bits) => code.i32_const(bits.into()).i32x4_shr_u(),
        }
    }

    fn binary(&mut self, operation: Binary, [a, b]: [Id; 2]) -> &mut InstructionSink<'a> {
        use Binary::*;
        // These three take their operands the other way round than on x86-64.
        let code =
            self.push(&if matches!(operation, Min | Max | AndNot) { [b, a] } else { [a, b] });
        match operation {
            Add => code.f32x4_add(),
            Sub => code.f32x4_sub(),
            Mul => code.f32x4_mul(),
            Div => code.f32x4_div(),
            Min => code.f32x4_pmin(),
            Max => code.f32x4_pmax(),
            Lt => code.f32x4_lt(),
            Le => code.f32x4_le(),
            Eq => code.f32x4_eq(),
            And => code.v128_and(),
            AndNot => code.v128_andnot(),
            Or => code.v128_or(),
            Xor => code.v128_xor(),
            IntAdd => code.i32x4_add(),
            IntSub => code.i32x4_sub(),
            IntMul => code.i32x4_mul(),
            IntGt => code.i32x4_gt_s(),
        }
    }

    /// It rounds twice, as the interpreter does here.
    fn multiply_add(&mut self, signs: Fused, [a, b, c]: [Id; 3]) -> &mut InstructionSink<'a> {
        if signs.negates_product {
            self.push(&[c]);
            if signs.negates_addend {
                self.code.f32x4_neg();
            }
            return self.push(&[a, b]).f32x4_mul().f32x4_sub();
        }
        self.push(&[a, b]).f32x4_mul();
        let code = self.push(&[c]);
        if signs.negates_addend { code.f32x4_sub() } else { code.f32x4_add() }
    }
}
