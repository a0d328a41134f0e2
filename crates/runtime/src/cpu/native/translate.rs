//! Runs the instructions of a tape on a [`Recorder`].

use crate::cpu::operation::{self, Samples, Words};
use crate::cpu::tape::{Call, Instruction, Line, Place};
use matgraph_ir::{Field, Operands};
use matgraph_jit::{MOST_NODES, Node, Recorder, Vector};
use matgraph_kernels::{Machine, hash};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The register that a [`Node::Input`] from [`Translator::read`] stands for.
pub(super) fn place_of_input(row: u32) -> Place {
    if row & 1 == 0 { Place::Register(row / 2) } else { Place::Batch(row / 2) }
}

type Floats<'a> = Vector<'a, true>;
type Written<'a> = SmallVec<[(Place, Floats<'a>); 4]>;

pub(super) struct Translator<'a> {
    pub m: Recorder<'a>,
    constants: &'a [Line],
    values: FxHashMap<Place, Floats<'a>>,
}

/// One value of each operand.
struct Once<'a, 'b>([Floats<'a>; 3], &'b mut Floats<'a>);

impl<'a> Samples<Recorder<'a>> for Once<'a, '_> {
    fn apply(self, _: Recorder<'a>, operation: impl Fn([Floats<'a>; 3]) -> Floats<'a>) {
        *self.1 = operation(self.0);
    }
}

impl Words for Recorder<'_> {
    fn word(self, holds: Self::B) -> Self::F {
        self.with_bits(holds)
    }
    fn holds(self, word: Self::F) -> Self::B {
        self.bits(word)
    }
    fn shared(self, word: Self::U) -> u32 {
        self.constant(word.1).expect("shifts are by constants")
    }
}

impl<'a> Translator<'a> {
    pub fn new(m: Recorder<'a>, constants: &'a [Line]) -> Self {
        Self { m, constants, values: FxHashMap::default() }
    }

    pub fn read(&self, place: Place) -> Floats<'a> {
        match place {
            Place::Constant(index) => {
                self.m.value(Node::Constant(self.constants[index as usize].0[0].to_bits()))
            }
            _ if let Some(&value) = self.values.get(&place) => value,
            Place::Register(index) => self.m.value(Node::Input(2 * index, 0)),
            Place::Batch(index) => self.m.value(Node::Input(2 * index + 1, 0)),
        }
    }

    /// Returns what the instruction writes, or `None` if it has no native form or the trace is full.
    pub fn instruction(&mut self, instruction: &Instruction) -> Option<Written<'a>> {
        let (m, mut written) = (self.m, Written::new());
        match *instruction {
            Instruction::Coordinate { axis, out } => {
                written.push((out, m.value(Node::Input(axis as u32, 0))))
            }
            Instruction::Map { operation, operands, out } => {
                let operands = operands.map(|place| self.read(place));
                let mut result = operands[0];
                operation::map(m, operation, Once(operands, &mut result));
                written.push((out, result));
            }
            Instruction::Call(ref call) => written = self.call(call),
            Instruction::Skip { unless, .. } => m.effect(Node::Skip(self.read(unless).1)),
            Instruction::Resume => m.effect(Node::Resume),
            Instruction::Texel { .. } | Instruction::Native(_) => return None,
        }
        self.values.extend(written.iter().copied());
        (m.0.borrow().nodes.len() < MOST_NODES).then_some(written)
    }

    fn call(&self, call: &Call) -> Written<'a> {
        let (m, dimensions) = (self.m, call.position.len());
        let vector = |places: &[Place]| {
            std::array::from_fn(|axis| self.read(places[axis.min(dimensions - 1)]))
        };
        let position = std::array::from_fn(|axis| {
            let own = call.position[axis.min(dimensions - 1)];
            m.fma(self.read(own.x), m.float(own.scale.into()), m.float(own.offset.into()))
        });
        let mut floats = vec![position, [self.read(call.jitter); 4]];
        floats.truncate(call.kernel.fixed_operands() - 1);
        floats.extend(call.periods.chunks(dimensions).map(vector));
        let (salt, multipliers) =
            (vector(&call.salt).map(|word| m.bits(word)), hash::CHANNEL.map(|word| m.uint(word)));

        let values = (0..4).filter(|&index| call.sums[index][0].is_some()).map(Field::Value);
        let slopes = (0..4).filter(|&index| call.wants_slope(index)).map(Field::Slope);
        let owner = [call.id.map(|_| Field::Id), call.center[0].map(|_| Field::Center)];
        let fields: Vec<_> = values.chain(slopes).chain(owner.into_iter().flatten()).collect();
        let (results, scale) = m.kernel(
            call.kernel,
            &Operands { dimensions, floats: &floats, salt, multipliers },
            &fields,
        );

        let mut written = Written::new();
        for (field, result) in fields.into_iter().zip(results) {
            let (sums, places) = match field {
                Field::Value(index) => (&call.sums[index][..1], &[][..]),
                Field::Slope(index) => (&call.sums[index][1..], &[][..]),
                Field::Id => (&[][..], std::slice::from_ref(&call.id)),
                Field::Center => (&[][..], &call.center[..]),
            };
            written.extend(sums.iter().zip(result).filter_map(|(&sum, x)| {
                Some((
                    sum?.out,
                    m.fma(x, m.float(f64::from(sum?.weight) * scale), self.read(sum?.onto)),
                ))
            }));
            written.extend(places.iter().zip(result).filter_map(|(&place, x)| Some((place?, x))));
        }
        written
    }
}
