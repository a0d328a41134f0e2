//! Calls of the lattice kernels: their operands, their fields, and how any machine runs them.

use crate::{Basis, Builder, Metric, Op, Type, Value};
use matgraph_kernels::cellular::Cellular;
use matgraph_kernels::lattice::{Lattice, Period};
use matgraph_kernels::noise::Noise;
use matgraph_kernels::{Machine, cubic, per_axis, simplex::Simplex};
use smallvec::SmallVec;

/// A kernel. Its operands are a position in lattice coordinates, an integer salt of the same
/// width, for `Cellular` a jitter within [0, 1], and then a jump and a dual for each period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kernel {
    /// Up to four channels of noise, in one to four dimensions.
    Noise(Basis),
    /// Cells in two or three dimensions.
    Cellular(Metric),
    /// One number for each cell, in one to four dimensions.
    Hash,
}

/// A result of a kernel. Back ends compute only those that are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Field {
    /// A channel of a noise; or f1 (0), f2 (1) or the edge distance (2) of cells.
    Value(usize),
    /// The gradient of that value with respect to the position.
    Slope(usize),
    /// The number in [0, 1) of a hash or a cell.
    Id,
    /// The feature point of a cell.
    Center,
}

impl Field {
    /// The type, for a position of `dimensions` components.
    pub fn ty(self, dimensions: usize) -> Type {
        Type::floats(if matches!(self, Self::Slope(_) | Self::Center) { dimensions } else { 1 })
    }

    /// Which channel of a noise it is of.
    pub fn channel(self) -> usize {
        if let Self::Value(index) | Self::Slope(index) = self { index } else { 0 }
    }

    /// Whether this field of cells in `metric` needs the second nearest feature.
    pub fn needs_second(self, metric: Metric) -> bool {
        match self {
            Self::Value(index) | Self::Slope(index) => {
                index == 1 || (index == 2 && metric != Metric::Euclidean)
            }
            Self::Id | Self::Center => false,
        }
    }
}

impl Builder {
    /// A kernel call.
    pub fn kernel(&mut self, kernel: Kernel, args: &[Value]) -> Value {
        self.push(Op::Kernel(kernel), args, Type::floats(0))
    }

    /// A result of a kernel call.
    pub fn field(&mut self, call: Value, field: Field) -> Value {
        let dimensions = self.width(self[call].args[0]);
        self.push(Op::Field(field), &[call], field.ty(dimensions))
    }
}

/// The operands of a kernel on some machine.
pub struct Operands<'a, M: Machine> {
    /// The components of the position.
    pub dimensions: usize,
    /// Each operand but the salt.
    pub floats: &'a [[M::F; 4]],
    /// The salt.
    pub salt: [M::U; 4],
    /// What sets each channel of a noise apart.
    pub multipliers: [M::U; 4],
}

/// The components of each field asked for.
pub type Results<F> = SmallVec<[[F; 4]; 8]>;

impl Kernel {
    /// The number of operands before the periods.
    pub fn fixed_operands(self) -> usize {
        if matches!(self, Self::Cellular(_)) { 3 } else { 2 }
    }

    /// The name of an operand.
    pub(crate) fn operand_name(self, index: usize) -> &'static str {
        match index.checked_sub(self.fixed_operands()) {
            None => ["p", "salt", "jitter"][index],
            Some(index) => ["jump_a", "dual_a", "jump_b", "dual_b", "jump_c", "dual_c"][index],
        }
    }

    /// The name of a field.
    pub(crate) fn field_name(self, field: Field) -> &'static str {
        match (self, field) {
            (Self::Cellular(_), Field::Value(index)) => ["f1", "f2", "edge"][index],
            (Self::Cellular(_), Field::Slope(index)) => {
                ["f1_slope", "f2_slope", "edge_slope"][index]
            }
            (_, Field::Value(index)) => ["value", "value_y", "value_z", "value_w"][index],
            (_, Field::Slope(index)) => ["slope", "slope_y", "slope_z", "slope_w"][index],
            (_, Field::Id) => "id",
            (_, Field::Center) => "center",
        }
    }

    /// A name such as `simplex_2d`.
    pub fn name(self, dimensions: usize) -> String {
        let stem = match self {
            Self::Noise(basis) => Basis::NAMES[basis as usize],
            Self::Cellular(Metric::Euclidean) => "cellular",
            Self::Cellular(metric) => Metric::NAMES[metric as usize],
            Self::Hash => "hash",
        };
        format!("{stem}_{dimensions}d")
    }

    /// Computes `fields`.
    pub(crate) fn run<M: Machine>(
        self,
        m: M,
        operands: &Operands<M>,
        fields: &[Field],
    ) -> Results<M::F> {
        let (raw, scale) = self.run_raw(m, operands, fields);
        if scale == 1.0 {
            return raw;
        }
        raw.into_iter().map(|field| field.map(|x| x * m.float(scale))).collect()
    }

    /// Computes `fields` but for a last factor, which a caller can join with its own.
    pub fn run_raw<M: Machine>(
        self,
        m: M,
        operands: &Operands<M>,
        fields: &[Field],
    ) -> (Results<M::F>, f64) {
        match operands.dimensions {
            1 => self.run_in::<M, 1>(m, operands, fields),
            2 => self.run_in::<M, 2>(m, operands, fields),
            3 => self.run_in::<M, 3>(m, operands, fields),
            _ => self.run_in::<M, 4>(m, operands, fields),
        }
    }

    fn run_in<M: Machine, const D: usize>(
        self,
        m: M,
        operands: &Operands<M>,
        fields: &[Field],
    ) -> (Results<M::F>, f64) {
        let vector = |all: [M::F; 4]| per_axis!(D, axis => all[axis]);
        let periods: SmallVec<[_; 3]> = operands.floats[self.fixed_operands() - 1..]
            .chunks(2)
            .map(|pair| Period { jump: vector(pair[0]), dual: vector(pair[1]) })
            .collect();
        let lattice =
            Lattice { m, salt: per_axis!(D, axis => operands.salt[axis]), periods: &periods };
        let p = vector(operands.floats[0]);
        match self {
            Self::Noise(Basis::Simplex) => {
                noise::<M, D, Simplex<M, D>>(&lattice, p, operands.multipliers, fields)
            }
            Self::Noise(Basis::Perlin) => {
                noise::<M, D, cubic::Perlin<M, D>>(&lattice, p, operands.multipliers, fields)
            }
            Self::Noise(Basis::Value) => {
                noise::<M, D, cubic::Value<M, D>>(&lattice, p, operands.multipliers, fields)
            }
            // This keeps the code for other dimensions out of the program.
            Self::Cellular(_) if !matches!(D, 2 | 3) => {
                unreachable!("cells have two or three dimensions")
            }
            Self::Cellular(metric) => {
                (cells(&Cellular::locate(&lattice, p, operands.floats[1][0], metric), fields), 1.0)
            }
            Self::Hash => (SmallVec::from_elem([lattice.random(p); 4], fields.len()), 1.0),
        }
    }
}

fn padded<F: Copy, const D: usize>(vector: [F; D]) -> [F; 4] {
    std::array::from_fn(|axis| vector[axis.min(D - 1)])
}

fn noise<M: Machine, const D: usize, N: Noise<M, D>>(
    lattice: &Lattice<M, D>,
    p: [M::F; D],
    multipliers: [M::U; 4],
    fields: &[Field],
) -> (Results<M::F>, f64) {
    let (m, noise) = (lattice.m, N::locate(lattice, &lattice.cell(p)));
    let mut channels = [None; 4];
    let mut channel =
        |index: usize| *channels[index].get_or_insert_with(|| noise.channel(m, multipliers[index]));
    let raw = |field| match field {
        Field::Value(index) => [channel(index).value; 4],
        Field::Slope(index) => padded(channel(index).slope),
        Field::Id | Field::Center => unreachable!("a noise has no cells"),
    };
    (fields.iter().copied().map(raw).collect(), N::SCALE)
}

fn cells<M: Machine, const D: usize>(cells: &Cellular<M, D>, fields: &[Field]) -> Results<M::F> {
    let nearest = cells.nearest(fields.iter().any(|field| field.needs_second(cells.metric)));
    let (mut distances, mut found_owner) = ([None; 3], None);
    let mut distance =
        |index: usize| *distances[index].get_or_insert_with(|| cells.distance(&nearest, index));
    let mut owner = || *found_owner.get_or_insert_with(|| cells.owner(&nearest));
    let result = |field| match field {
        Field::Value(index) => [distance(index).value; 4],
        Field::Slope(index) => padded(distance(index).slope),
        Field::Id => [owner().0; 4],
        Field::Center => padded(owner().1),
    };
    fields.iter().copied().map(result).collect()
}
