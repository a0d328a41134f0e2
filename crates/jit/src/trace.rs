//! A machine that records the vector instructions that it is asked for.
//!
//! Every value is a vector of 32-bit words; a boolean is all ones or all zeros. Equal values are
//! recorded once, and constants fold.

use crate::Isa;
use matgraph_ir::{Field, Kernel, Operands, Results};
use matgraph_kernels::{Machine, State, math::LARGEST_INT};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::{cell::RefCell, ops};

/// The index of a node.
pub type Id = u32;

/// A vector instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    /// The bits of each lane.
    Constant(u32),
    /// A row that the caller fills, and which vector of it within a trip of the loop.
    Input(u32, u8),
    /// An operation on one value.
    Unary(Unary, Id),
    /// An operation on two.
    Binary(Binary, [Id; 2]),
    /// `a * b + c`, rounded once where the instruction set can.
    Fused(Fused, [Id; 3]),
    /// A condition, and the values where it holds and where not.
    Select([Id; 3]),
    /// One bitwise operation on the first two operands, then another on that and the third.
    Logic([Binary; 2], [Id; 3]),
    /// Stores a value in a row and a vector, as those of an `Input`.
    Output(u32, u8, Id),
    /// Skips to the matching `Resume` if the condition holds in no lane.
    Skip(Id),
    /// The end of a guard.
    Resume,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unary {
    Sqrt,
    Floor,
    Round,
    ToInt,
    ToFloat,
    Shl(u8),
    Shr(u8),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Lt,
    Le,
    Eq,
    And,
    /// `!a & b`.
    AndNot,
    Or,
    Xor,
    IntAdd,
    IntSub,
    IntMul,
    IntGt,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fused {
    pub negates_product: bool,
    pub negates_addend: bool,
}

const SIGN: u32 = 1 << 31;
const ONE: u32 = 1f32.to_bits();

impl Node {
    pub(crate) fn operands(&mut self) -> &mut [Id] {
        match self {
            Self::Constant(_) | Self::Input(..) | Self::Resume => &mut [],
            Self::Unary(_, x) | Self::Output(.., x) | Self::Skip(x) => std::slice::from_mut(x),
            Self::Binary(_, operands) => operands,
            Self::Fused(_, operands) | Self::Select(operands) | Self::Logic(_, operands) => {
                operands
            }
        }
    }
}

impl Binary {
    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(self, Add | Mul | Eq | And | Or | Xor | IntAdd | IntMul)
    }

    /// The result for constants, where those come up.
    pub fn fold(self, a: u32, b: u32) -> Option<u32> {
        let (x, y, mask) =
            (f32::from_bits(a), f32::from_bits(b), |holds| u32::from(holds).wrapping_neg());
        Some(match self {
            Self::Add => (x + y).to_bits(),
            Self::Sub => (x - y).to_bits(),
            Self::Mul => (x * y).to_bits(),
            Self::Min if x < y => a,
            Self::IntMul => a.wrapping_mul(b),
            Self::Lt => mask(x < y),
            Self::Eq => mask(x == y),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            _ => return None,
        })
    }
}

/// What has been recorded.
#[derive(Default)]
pub struct Trace {
    /// Each comes after its operands.
    pub nodes: Vec<Node>,
    numbering: FxHashMap<Node, Id>,
    /// Where each open guard starts.
    guards: Vec<usize>,
    fuses_logic: bool,
}

impl Trace {
    /// An empty one, for an instruction set.
    pub fn new(isa: Isa) -> Self {
        /// Those of a few octaves. Growing up to them would hash each twice.
        const USUAL_NODES: usize = 896;
        let numbering = FxHashMap::with_capacity_and_hasher(USUAL_NODES, FxBuildHasher);
        let nodes = Vec::with_capacity(USUAL_NODES);
        Self { nodes, numbering, guards: Vec::new(), fuses_logic: isa.fuses_logic() }
    }
}

/// The machine that adds to a trace.
#[derive(Clone, Copy)]
pub struct Recorder<'a>(pub &'a RefCell<Trace>);

/// A value: floats if `FLOAT`, else integers or booleans.
#[derive(Clone, Copy)]
pub struct Vector<'a, const FLOAT: bool>(Recorder<'a>, pub Id);

impl<'a> Recorder<'a> {
    /// Records a node that has an effect.
    pub fn effect(self, node: Node) {
        let Trace { nodes, numbering, guards, .. } = &mut *self.0.borrow_mut();
        match node {
            Node::Skip(_) => guards.push(nodes.len()),
            // What a guard computes is not there if it was skipped.
            Node::Resume => {
                nodes[guards.pop().expect("a guard is open")..].iter().for_each(|node| {
                    numbering.remove(node);
                })
            }
            _ => {}
        }
        nodes.push(node);
    }

    /// Records a node that has a value, unless it is there already.
    pub fn value<const FLOAT: bool>(self, node: Node) -> Vector<'a, FLOAT> {
        let Trace { nodes, numbering, .. } = &mut *self.0.borrow_mut();
        let id = numbering.entry(node).or_insert_with(|| {
            nodes.push(node);
            nodes.len() as Id - 1
        });
        Vector(self, *id)
    }

    /// [`Kernel::run_raw`], built with this crate's settings, which for a browser favour size.
    #[inline(never)]
    pub fn kernel(
        self,
        kernel: Kernel,
        operands: &Operands<Self>,
        fields: &[Field],
    ) -> (Results<Vector<'a, true>>, f64) {
        kernel.run_raw(self, operands, fields)
    }

    fn node(self, id: Id) -> Node {
        self.0.borrow().nodes[id as usize]
    }

    /// The bits of a node, if it is a constant.
    pub fn constant(self, id: Id) -> Option<u32> {
        if let Node::Constant(bits) = self.node(id) { Some(bits) } else { None }
    }

    fn binary<const FLOAT: bool>(
        self,
        operation: Binary,
        mut a: Id,
        mut b: Id,
    ) -> Vector<'a, FLOAT> {
        use Binary::*;
        if operation.commutes() && self.constant(a).is_some() {
            (a, b) = (b, a);
        }
        match (operation, self.constant(a), self.constant(b)) {
            (_, Some(a), Some(b)) if let Some(bits) = operation.fold(a, b) => {
                self.value(Node::Constant(bits))
            }
            (Add | Sub | Or | Xor | IntAdd, _, Some(0))
            | (Mul, _, Some(ONE))
            | (And, _, Some(u32::MAX)) => Vector(self, a),
            (Mul | And, _, Some(0)) | (Or, _, Some(u32::MAX)) => Vector(self, b),
            (And | Or, _, None) if !self.fuses_logic() => Vector(self, self.join(operation, a, b)),
            _ => self.value(Node::Binary(operation, [a, b])),
        }
    }

    /// Moves negations out of an `And` or an `Or` by De Morgan's laws, since a choice drops them.
    fn join(self, operation: Binary, a: Id, b: Id) -> Id {
        use Binary::*;
        let (operation, operands, is_negated) =
            match (operation, self.unflipped(a, u32::MAX), self.unflipped(b, u32::MAX)) {
                (_, (_, false), (_, false)) => (operation, [a, b], false),
                (And, (a, true), (b, true)) => (Or, [a, b], true),
                (_, (a, true), (b, true)) => (And, [a, b], true),
                (And, (negated, true), (plain, _)) | (And, (plain, _), (negated, true)) => {
                    (AndNot, [negated, plain], false)
                }
                (_, (negated, true), (plain, _)) | (_, (plain, _), (negated, true)) => {
                    (AndNot, [plain, negated], true)
                }
            };
        let joined = self.value::<false>(Node::Binary(operation, operands));
        if is_negated { (!joined).1 } else { joined.1 }
    }

    /// A value without the flip of all `bits` that it ends in, and whether it had one.
    fn unflipped(self, id: Id, bits: u32) -> (Id, bool) {
        match self.node(id) {
            Node::Binary(Binary::Xor, [x, flip]) if self.constant(flip) == Some(bits) => (x, true),
            _ => (id, false),
        }
    }

    fn choose<const FLOAT: bool>(self, condition: Id, yes: Id, no: Id) -> Vector<'a, FLOAT> {
        let (condition, is_opposite) = self.unflipped(condition, u32::MAX);
        let (yes, no) = if is_opposite { (no, yes) } else { (yes, no) };
        match (self.constant(condition), self.constant(no)) {
            _ if yes == no => Vector(self, yes),
            (Some(holds), _) => Vector(self, if holds == 0 { no } else { yes }),
            (_, Some(0)) => self.binary(Binary::And, condition, yes),
            _ if self.constant(yes) == Some(0) => {
                self.value(Node::Binary(Binary::AndNot, [condition, no]))
            }
            (_, Some(no)) if let Some(yes) = self.constant(yes) => {
                let change = Vector(self, condition) & self.uint(yes ^ no);
                Vector(self, (change ^ self.uint(no)).1)
            }
            _ => self.value(Node::Select([condition, yes, no])),
        }
    }
}

macro_rules! operators {
    ($($float:literal $name:ident $method:ident $operation:ident;)+) => {$(
        impl ops::$name for Vector<'_, $float> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.0.binary(Binary::$operation, self.1, other.1)
            }
        }
    )+};
}

operators! {
    true Add add Add; true Sub sub Sub; true Mul mul Mul;
    false Add add IntAdd; false Sub sub IntSub; false Mul mul IntMul;
    false BitAnd bitand And; false BitOr bitor Or; false BitXor bitxor Xor;
}

impl ops::Neg for Vector<'_, true> {
    type Output = Self;
    fn neg(self) -> Self {
        self.0.binary(Binary::Xor, self.1, self.0.uint(SIGN).1)
    }
}

impl ops::Not for Vector<'_, false> {
    type Output = Self;
    fn not(self) -> Self {
        self ^ self.0.truth(true)
    }
}

/// Methods that are one instruction.
macro_rules! instructions {
    ($($method:ident $operation:ident -> $result:ident;)+ | $($unary:ident $kind:ident $step:ident;)+) => {
        $(fn $method(self, a: Self::F, b: Self::F) -> Self::$result {
            self.binary(Binary::$operation, a.1, b.1)
        })+
        $(fn $unary(self, x: Self::$kind) -> Self::F {
            self.value(Node::Unary(Unary::$step, x.1))
        })+
    };
}

impl<'a> Machine for Recorder<'a> {
    type F = Vector<'a, true>;
    type U = Vector<'a, false>;
    type B = Vector<'a, false>;

    instructions! {
        div Div -> F; min Min -> F; max Max -> F; lt Lt -> B; le Le -> B; eq Eq -> B;
        | sqrt F Sqrt; floor F Floor; round F Round; to_float U ToFloat;
    }

    fn float(self, value: f64) -> Self::F {
        self.value(Node::Constant((value as f32).to_bits()))
    }
    fn uint(self, value: u32) -> Self::U {
        self.value(Node::Constant(value))
    }
    fn truth(self, value: bool) -> Self::B {
        self.uint(u32::from(value).wrapping_neg())
    }

    fn fma(self, a: Self::F, b: Self::F, c: Self::F) -> Self::F {
        match [a, b, c].map(|x| self.constant(x.1)) {
            [Some(0), ..] | [_, Some(0), _] => c,
            [Some(ONE), ..] | [_, Some(ONE), _] | [.., Some(0)] => a * b + c,
            _ => {
                let [a, b, c] = [a, b, c].map(|x| self.unflipped(x.1, SIGN));
                let signs = Fused { negates_product: a.1 != b.1, negates_addend: c.1 };
                self.value(Node::Fused(signs, [a.0, b.0, c.0]))
            }
        }
    }

    fn abs(self, x: Self::F) -> Self::F {
        self.binary(Binary::And, x.1, self.uint(!SIGN).1)
    }
    fn is_nan(self, x: Self::F) -> Self::B {
        !self.eq(x, x)
    }
    fn lt_uint(self, a: Self::U, b: Self::U) -> Self::B {
        self.binary(Binary::IntGt, (b ^ self.uint(SIGN)).1, (a ^ self.uint(SIGN)).1)
    }
    fn select(self, condition: Self::B, yes: Self::F, no: Self::F) -> Self::F {
        self.choose(condition.1, yes.1, no.1)
    }
    fn select_uint(self, condition: Self::B, yes: Self::U, no: Self::U) -> Self::U {
        self.choose(condition.1, yes.1, no.1)
    }
    fn shl(self, x: Self::U, bits: u32) -> Self::U {
        // More units can add than can shift.
        if bits == 1 { x + x } else { self.value(Node::Unary(Unary::Shl(bits as u8), x.1)) }
    }
    fn shr(self, x: Self::U, bits: u32) -> Self::U {
        self.value(Node::Unary(Unary::Shr(bits as u8), x.1))
    }
    fn to_int(self, whole: Self::F) -> Self::U {
        let whole = self.min(whole, self.float(LARGEST_INT)).1;
        self.value(match self.constant(whole) {
            Some(bits) => Node::Constant(f32::from_bits(bits) as i32 as u32),
            None => Node::Unary(Unary::ToInt, whole),
        })
    }
    fn bits(self, x: Self::F) -> Self::U {
        Vector(self, x.1)
    }
    fn with_bits(self, bits: Self::U) -> Self::F {
        Vector(self, bits.1)
    }
    fn fuses_logic(self) -> bool {
        self.0.borrow().fuses_logic
    }
    fn may_hold(self, _: Self::B) -> bool {
        true
    }

    fn when<S: State<Self::F>>(
        self,
        condition: Self::B,
        mut before: S,
        body: impl FnOnce(S) -> S,
    ) -> S {
        self.effect(Node::Skip(condition.1));
        let mut after = body(before);
        self.effect(Node::Resume);
        for ((_, after), (_, before)) in after.parts().into_iter().zip(before.parts()) {
            for (after, before) in after.iter_mut().zip(before) {
                *after = self.select(condition, *after, *before);
            }
        }
        after
    }
}
