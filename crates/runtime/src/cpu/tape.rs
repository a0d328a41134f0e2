//! The instructions of the CPU engine.

use matgraph_ir::{Kernel, Prim};
use smallvec::{SmallVec, smallvec};

/// The lanes of the widest vector.
pub(super) const WIDEST: usize = 16;

/// Where an instruction reads or writes: one 32-bit word for each sample. A boolean is all ones
/// or all zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// The same word for every sample, by its index in [`Tape::constants`].
    Constant(u32),
    /// A register for one block of samples. Until they are allocated, each value has its own.
    Register(u32),
    /// A register for the whole batch: the result of a grid call, or an output.
    Batch(u32),
}

impl Place {
    /// The first constant of every tape.
    pub const ZERO: Self = Self::Constant(0);

    /// Its index, if it is a register for one block.
    pub fn register(self) -> Option<u32> {
        if let Self::Register(index) = self { Some(index) } else { None }
    }
}

/// A vector's worth of words, aligned for any instruction set.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Line(pub [f32; WIDEST]);

#[derive(Debug)]
pub(super) struct Tape {
    /// The calls at affine positions, which run first, and over a whole tile.
    pub grid: Vec<GridCall>,
    /// All else, which runs block by block.
    pub instructions: Vec<Instruction>,
    pub constants: Vec<Line>,
    pub registers: usize,
    pub batch_registers: usize,
    /// The most columns and rows in a tile, both powers of two.
    pub tile: [usize; 2],
    pub outputs: Vec<Place>,
    /// Whether the only output is the value of a grid call, made finite. What a grid path paints is
    /// finite already.
    pub gives_grid_sum: bool,
    pub atlas: std::sync::Arc<matgraph_ir::Atlas>,
}

#[derive(Debug)]
pub(super) enum Instruction {
    /// Reads one component of `position`, or on a surface of any input.
    Coordinate {
        axis: usize,
        out: Place,
    },
    /// Computes sample by sample. `out` may be one of `operands`.
    Map {
        operation: Operation,
        operands: [Place; 3],
        out: Place,
    },
    /// Fetches one channel of the atlas. `out` may be one of `at`.
    Texel {
        channel: usize,
        at: [Place; 2],
        out: Place,
    },
    Call(Box<Call>),
    /// Goes on after the matching `Resume`, `length` instructions on, if no sample meets the
    /// condition. What the skipped instructions write is then never chosen.
    Skip {
        unless: Place,
        length: usize,
    },
    Resume,
    /// Several of these, compiled.
    Native(Box<super::native::Routine>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Prim(Prim),
    /// `a * b + c`.
    MulAdd,
    /// `a * b - c`.
    MulSub,
    /// `c - a * b`.
    SubMul,
    /// A `smoothstep` of `a` that needs no division: it starts at `b`, and is `1 / c` wide.
    Ease,
}

/// `c + u * [0] + v * [1] + z * [2]`, with `c` last.
pub(super) type Affine = [f64; 4];

/// A kernel call. It scales its own position and adds to a sum, so an octave is one instruction.
#[derive(Clone, Debug)]
pub(super) struct Call {
    pub kernel: Kernel,
    /// For each axis, the position is `x * scale + offset`.
    pub position: Vec<Scaled>,
    pub salt: Vec<Place>,
    pub jitter: Place,
    /// The components of each jump, then of its dual.
    pub periods: Vec<Place>,
    /// Whether the salt and the periods are constants.
    pub is_uniform: bool,
    /// For each channel of a noise, or each distance of cells: its value, then its slopes.
    pub sums: [[Option<Sum>; 5]; 4],
    pub id: Option<Place>,
    pub center: [Option<Place>; 4],
    /// A register for results that are not wanted, which is quicker than a branch around them.
    pub spare: Place,
}

/// A call that fills its own position if it cannot take a grid path.
#[derive(Debug)]
pub(super) struct GridCall {
    pub call: Call,
    pub position: Vec<Affine>,
    /// Whether it only adds another octave of a noise to the sums of the call before.
    pub continues: bool,
    pub pixel_by_pixel: super::native::LoneCall,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Scaled {
    pub x: Place,
    pub scale: f32,
    pub offset: f32,
}

/// `out = value * weight + onto`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sum {
    pub out: Place,
    pub weight: f32,
    pub onto: Place,
}

impl Instruction {
    /// The places that it reads.
    pub fn operands(&self) -> SmallVec<[Place; 4]> {
        match self {
            Self::Coordinate { .. } | Self::Resume => SmallVec::new(),
            Self::Map { operands, .. } => operands[..].into(),
            Self::Texel { at, .. } => at[..].into(),
            Self::Skip { unless, .. } => smallvec![*unless],
            Self::Native(routine) => routine.inputs[..].into(),
            Self::Call(call) => {
                let addends = call.sums.as_flattened().iter().flatten().map(|sum| &sum.onto);
                let position = call.position.iter().map(|axis| &axis.x);
                position
                    .chain(addends)
                    .chain(&call.salt)
                    .chain(&call.periods)
                    .chain([&call.jitter])
                    .copied()
                    .collect()
            }
        }
    }

    /// The places that it writes.
    pub fn results(&self) -> SmallVec<[Place; 4]> {
        match self {
            Self::Coordinate { out, .. } | Self::Map { out, .. } | Self::Texel { out, .. } => {
                smallvec![*out]
            }
            Self::Skip { .. } | Self::Resume => SmallVec::new(),
            Self::Native(routine) => routine.outputs[..].into(),
            Self::Call(call) => {
                let sums = call.sums.as_flattened().iter().flatten().map(|sum| sum.out);
                sums.chain(call.center.into_iter().chain([call.id]).flatten()).collect()
            }
        }
    }

    /// Roughly how many machine instructions it takes for a vector.
    pub fn steps(&self) -> usize {
        use Prim::*;
        match self {
            Self::Call(call) if matches!(call.kernel, Kernel::Noise(_) | Kernel::Cellular(_)) => {
                let sums = call.sums.as_flattened().iter().flatten().count();
                call.position.len().pow(2) * (12 + 5 * sums)
            }
            Self::Map { operation: Operation::Prim(Pow), .. } => 45,
            Self::Call(_) | Self::Texel { .. } => 20,
            Self::Map {
                operation: Operation::Prim(Sin | Cos | Atan2 | Exp2 | Log2 | Mod), ..
            } => 18,
            Self::Map {
                operation: Operation::Prim(Div | SmoothStep) | Operation::Ease, ..
            } => 6,
            _ => 1,
        }
    }
}

impl Call {
    /// Whether every sample has the same lattice, and that never repeats.
    pub fn is_plain(&self) -> bool {
        self.is_uniform && self.periods.is_empty()
    }

    /// Whether any slope of this value is written.
    pub fn wants_slope(&self, index: usize) -> bool {
        self.sums[index][1..].iter().any(Option::is_some)
    }

    /// Whether any slope at all is written.
    pub fn has_slopes(&self) -> bool {
        (0..4).any(|index| self.wants_slope(index))
    }

    /// Whether this value or a slope of it is written.
    pub fn wants(&self, index: usize) -> bool {
        self.sums[index].iter().any(Option::is_some)
    }

    /// Whether a call of cells writes nothing but the distance to the nearest feature.
    pub fn wants_only_f1(&self) -> bool {
        let wants_owner = self.center.iter().chain([&self.id]).any(Option::is_some);
        !(self.wants_slope(0) || self.wants(1) || self.wants(2) || wants_owner)
    }

    /// Where a value (part 0) or one of its slopes goes.
    pub fn sum(&self, index: usize, part: usize) -> Sum {
        self.sums[index][part].unwrap_or(Sum { out: self.spare, weight: 0.0, onto: Place::ZERO })
    }
}

impl Tape {
    /// How many samples instructions run over at a time: as many as keep the registers in the
    /// first-level cache, but enough to hide the cost of interpreting.
    #[inline(always)]
    pub fn block(&self) -> usize {
        match self.registers {
            ..=2 => 2048,
            3..=12 => 1024,
            _ => 256,
        }
    }
}
