//! Gives the values of a trace registers, in one pass, and emits their instructions.
//!
//! When registers run out, the value whose next use is furthest gives up its own (Belady's rule).

use super::encode::{Encoder, Isa, Operand, Pointer, Register};
use super::logic;
use super::unroll::interleaved;
use crate::Compiled;
use crate::convention::{LINE, Shape};
use crate::order::{NARROW_WINDOW, overlapped};
use crate::trace::{Id, Node};
use rustc_hash::FxHashMap;

/// A value that is used again within this many nodes is worth a register.
const SOON: Id = 24;
/// A loop of fewer nodes has too little to overlap, so each trip takes two vectors.
const SHORT: usize = 360;
/// See [`NARROW_WINDOW`]; this is for 32 registers.
const WIDE_WINDOW: usize = 640;
const NEVER: Id = Id::MAX;

/// `nodes` must all be needed.
pub(crate) fn emit(nodes: Vec<Node>, isa: Isa, shape: Shape) -> Compiled<Vec<u8>> {
    let mut encoder = Encoder { isa, code: Vec::with_capacity(8 * nodes.len()) };
    let nodes = if isa.fuses_logic() { logic::fused(nodes) } else { nodes };
    let window = if isa == Isa::Avx512 { WIDE_WINDOW } else { NARROW_WINDOW };
    let Shape::Rows { steps, prefetches } = shape else {
        return Emitter::new(overlapped(&nodes, window), encoder, shape).run(isa.bytes(), |_| {});
    };
    let is_short = steps.max(unguarded(&nodes)) < SHORT && nodes.len() < 4 * SHORT;
    let vectors = if is_short { 2 } else { 1 };
    let (start, trip_bytes) = (encoder.start_loop(), vectors * isa.bytes());
    for line in (0..trip_bytes).step_by(LINE) {
        for (stream, count) in prefetches.into_iter().enumerate().filter(|&(_, count)| count > 0) {
            encoder.prefetch(stream, line, count);
        }
    }
    Emitter::new(overlapped(&interleaved(&nodes, vectors), window), encoder, shape)
        .run(trip_bytes, |encoder| encoder.repeat(start, trip_bytes))
}

/// How many nodes always run.
fn unguarded(nodes: &[Node]) -> usize {
    let depths = nodes.iter().scan(0, |depth, node| {
        *depth +=
            i32::from(matches!(node, Node::Skip(_))) - i32::from(matches!(node, Node::Resume));
        Some(*depth)
    });
    depths.filter(|&depth| depth == 0).count()
}

#[derive(Clone, Copy, Default)]
struct Location {
    register: Option<Register>,
    spill: Option<u32>,
}

/// The values in the registers.
type Holders = [Option<Id>; 32];

struct Guard {
    first: Id,
    jump: usize,
    before: Holders,
    /// The values that were only in registers.
    unspilled: Vec<Id>,
}

struct Emitter {
    nodes: Vec<Node>,
    encoder: Encoder,
    shape: Shape,
    /// The node being emitted, and the registers that it needs.
    now: Id,
    locked: u32,
    /// For each value, the next node that uses it; and for each operand, the one after that.
    next_use: Vec<Id>,
    later_uses: Vec<[Id; 3]>,
    is_integer: Vec<bool>,
    locations: Vec<Location>,
    holders: Holders,
    guards: Vec<Guard>,
    free_spills: Vec<u32>,
    spills: u32,
    constants: Vec<u32>,
    constant_index: FxHashMap<u32, usize>,
}

impl Emitter {
    fn new(mut nodes: Vec<Node>, encoder: Encoder, shape: Shape) -> Self {
        let (mut next_use, mut later_uses) =
            (vec![NEVER; nodes.len()], vec![[NEVER; 3]; nodes.len()]);
        for (user, node) in nodes.iter_mut().enumerate().rev() {
            for (later, &id) in later_uses[user].iter_mut().zip(&*node.operands()) {
                *later = next_use[id as usize];
            }
            node.operands().iter().for_each(|&id| next_use[id as usize] = user as Id);
        }
        Self {
            is_integer: logic::integers(&nodes),
            locations: vec![Location::default(); nodes.len()],
            nodes,
            encoder,
            shape,
            now: 0,
            locked: 0,
            next_use,
            later_uses,
            holders: [None; _],
            guards: Vec::new(),
            free_spills: Vec::new(),
            spills: 0,
            constants: Vec::new(),
            constant_index: FxHashMap::default(),
        }
    }

    fn run(mut self, trip_bytes: usize, end: impl FnOnce(&mut Encoder)) -> Compiled<Vec<u8>> {
        for index in 0..self.nodes.len() {
            let mut node = self.nodes[index];
            (self.now, self.locked) = (index as Id, 0);
            for (&id, later) in node.operands().iter().zip(self.later_uses[index]) {
                self.next_use[id as usize] = later;
                self.locked |= self.locations[id as usize].register.map_or(0, |own| 1 << own);
            }
            let result = self.instruction(node);
            node.operands().iter().for_each(|&id| self.release_if_dead(id));
            result.into_iter().for_each(|register| self.assign(register, self.now));
        }
        end(&mut self.encoder);
        let spill_bytes = self.spills as usize * self.encoder.isa.bytes();
        Compiled { code: self.encoder.finish(), constants: self.constants, spill_bytes, trip_bytes }
    }

    /// Returns the register of the result. An operand that may be in memory is found last, since
    /// its address lasts only until the next is computed.
    fn instruction(&mut self, node: Node) -> Option<Register> {
        match node {
            Node::Constant(_) | Node::Input(..) => {}
            Node::Unary(operation, x) => {
                let (from, to) = (self.in_register(x), self.result(&[x]));
                self.encoder.unary(operation, to, from);
                return Some(to);
            }
            Node::Binary(operation, mut operands) => {
                if operation.commutes() {
                    operands.sort_by_key(|&id| self.is_in_memory(id));
                }
                let (a, to) = (self.in_register(operands[0]), self.result(&operands));
                let b = self.anywhere(operands[1]);
                self.encoder.binary(operation, self.is_integer[self.now as usize], to, a, b);
                return Some(to);
            }
            Node::Fused(signs, [a, b, c]) => {
                let mut factors = [a, b];
                factors.sort_by_key(|&id| (!self.is_spent(id), self.is_in_memory(id)));
                let adds_to = self.is_spent(c) || !self.is_spent(factors[0]);
                let [first, second, last] =
                    if adds_to { [c, factors[0], factors[1]] } else { [factors[0], factors[1], c] };
                let (second, to) = (self.in_register(second), self.disposable(first));
                let last = self.anywhere(last);
                self.encoder.fused(signs, adds_to, to, second, last);
                return Some(to);
            }
            Node::Select([condition, yes, no]) => {
                let no_register = self.in_register(no);
                let (condition, to) = match self.encoder.isa {
                    Isa::Avx2 => (self.in_register(condition), self.result(&[condition, yes, no])),
                    Isa::Avx512 => [self.disposable(condition); 2].into(),
                };
                let yes = self.anywhere(yes);
                self.encoder.select(to, condition, yes, no_register);
                return Some(to);
            }
            Node::Logic(operations, operands) => {
                let mut order = operands;
                order.sort_by_key(|&id| (!self.is_spent(id), self.is_in_memory(id)));
                // A constant comes into a register of its own for nothing.
                if !self.is_spent(order[0]) {
                    order.rotate_right(1);
                }
                let slots = operands.map(|id| order.iter().position(|&other| other == id));
                let (second, to) = (self.in_register(order[1]), self.disposable(order[0]));
                let last = self.anywhere(order[2]);
                self.encoder.logic(
                    operations,
                    slots.map(Option::unwrap_or_default),
                    to,
                    second,
                    last,
                );
                return Some(to);
            }
            Node::Output(row, vector, x) => {
                let (from, to) = (self.in_register(x), self.argument(Pointer::Second, row, vector));
                self.encoder.store(to, from);
            }
            Node::Skip(condition) => {
                let register = self.in_register(condition);
                let jump = self.encoder.skip_unless(register);
                let unspilled = self
                    .holders
                    .into_iter()
                    .flatten()
                    .filter(|&id| self.locations[id as usize].spill.is_none())
                    .collect();
                self.guards.push(Guard { first: self.now, jump, before: self.holders, unspilled });
            }
            Node::Resume => self.resume(),
        }
        None
    }

    /// Puts values back where they were before a guard, so that skipping it costs nothing. Its own
    /// results are never chosen where it was skipped, so whatever is in their places will do.
    fn resume(&mut self) {
        let Guard { first, jump, before, unspilled } = self.guards.pop().expect("a guard is open");
        let before = before.map(|id| id.filter(|&id| self.next_use[id as usize] != NEVER));
        for (register, before) in (0..).zip(before) {
            let Some(id) = self.holders[usize::from(register)] else { continue };
            let is_result = id > first && !self.is_given(id);
            if before != Some(id) && !(is_result && before.is_none()) {
                self.spill(id);
                self.vacate(register);
            }
        }
        for (register, id) in (0..).zip(before) {
            if let Some(id) = id.filter(|&id| self.is_in_memory(id)) {
                let from = self.find(id);
                self.encoder.load(register, from);
                self.assign(register, id);
            }
        }
        for id in unspilled {
            self.free_spills.extend(self.locations[id as usize].spill.take());
        }
        self.encoder.land(jump);
    }

    /// Whether a value is in memory from the start.
    fn is_given(&self, id: Id) -> bool {
        matches!(self.nodes[id as usize], Node::Constant(_) | Node::Input(..))
    }

    fn is_in_memory(&self, id: Id) -> bool {
        self.locations[id as usize].register.is_none()
    }

    /// Whether a value is in a register that it needs no longer.
    fn is_spent(&self, id: Id) -> bool {
        self.next_use[id as usize] == NEVER && !self.is_in_memory(id)
    }

    fn argument(&mut self, of_sample: Pointer, index: u32, vector: u8) -> Operand {
        match self.shape {
            Shape::Rows { .. } => {
                self.encoder.row(index as usize, usize::from(vector) * self.encoder.isa.bytes())
            }
            Shape::Sample => Operand::Word(of_sample, 4 * index as usize),
        }
    }

    /// Where a value is now.
    fn find(&mut self, id: Id) -> Operand {
        match (self.locations[id as usize], self.nodes[id as usize]) {
            (Location { register: Some(register), .. }, _) => Operand::Register(register),
            (_, Node::Input(row, vector)) => self.argument(Pointer::First, row, vector),
            (_, Node::Constant(bits)) => {
                // Only AVX-512 can spread a word as it computes, so AVX2 gets whole vectors.
                let is_whole = self.encoder.isa == Isa::Avx2;
                let first = self.constant_index.entry(bits).or_insert_with(|| {
                    let first = self.constants.len();
                    self.constants.resize(first + if is_whole { 8 } else { 1 }, bits);
                    first
                });
                let operand = if is_whole { Operand::Vector } else { Operand::Word };
                operand(Pointer::Constants, 4 * *first)
            }
            (Location { spill, .. }, _) => self.slot(spill.expect("a live value is somewhere")),
        }
    }

    fn slot(&self, index: u32) -> Operand {
        Operand::Vector(Pointer::Spills, index as usize * self.encoder.isa.bytes())
    }

    fn anywhere(&mut self, id: Id) -> Operand {
        let wants_register = match (self.nodes[id as usize], self.shape) {
            (Node::Input(..), Shape::Sample) => true,
            // AVX2 has no register to spare.
            (Node::Constant(_), _) if self.encoder.isa == Isa::Avx2 => false,
            _ => self.next_use[id as usize] - self.now < SOON,
        };
        if wants_register {
            self.in_register(id);
        }
        self.find(id)
    }

    fn in_register(&mut self, id: Id) -> Register {
        self.locations[id as usize].register.unwrap_or_else(|| {
            let register = self.copy(id);
            self.assign(register, id);
            register
        })
    }

    fn disposable(&mut self, id: Id) -> Register {
        match self.locations[id as usize].register {
            Some(register) if self.is_spent(id) => register,
            _ => self.copy(id),
        }
    }

    fn copy(&mut self, id: Id) -> Register {
        let (register, from) = (self.vacant(), self.find(id));
        self.encoder.load(register, from);
        register
    }

    fn result(&mut self, operands: &[Id]) -> Register {
        let spent = operands.iter().find(|&&id| self.is_spent(id));
        spent.and_then(|&id| self.locations[id as usize].register).unwrap_or_else(|| self.vacant())
    }

    fn vacant(&mut self) -> Register {
        let holders = &self.holders[..self.encoder.isa.registers()];
        let unlocked = (0..holders.len()).filter(|&register| self.locked >> register & 1 == 0);
        let register =
            unlocked.clone().find(|&register| holders[register].is_none()).or_else(|| {
                unlocked
                    .max_by_key(|&register| holders[register].map(|id| self.next_use[id as usize]))
            });
        let register = register.expect("an instruction locks five registers at most");
        self.holders[register].into_iter().for_each(|id| self.spill(id));
        self.vacate(register as Register);
        self.locked |= 1 << register;
        register as Register
    }

    /// Makes sure that a value in a register is in memory too.
    fn spill(&mut self, id: Id) {
        if let Location { register: Some(register), spill: None } = self.locations[id as usize]
            && !self.is_given(id)
        {
            let index = self.free_spills.pop().unwrap_or_else(|| {
                self.spills += 1;
                self.spills - 1
            });
            self.locations[id as usize].spill = Some(index);
            self.encoder.store(self.slot(index), register);
        }
    }

    fn assign(&mut self, register: Register, id: Id) {
        self.holders[usize::from(register)] = Some(id);
        self.locations[id as usize].register = Some(register);
    }

    fn vacate(&mut self, register: Register) {
        if let Some(id) = self.holders[usize::from(register)].take() {
            self.locations[id as usize].register = None;
        }
    }

    fn release_if_dead(&mut self, id: Id) {
        if self.next_use[id as usize] == NEVER {
            let Location { register, spill } = std::mem::take(&mut self.locations[id as usize]);
            register.into_iter().for_each(|register| self.vacate(register));
            self.free_spills.extend(spill);
        }
    }
}
