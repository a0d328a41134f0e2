//! Kernel calls whose position is affine in the pixel: neighbours share their lattice work.
//!
//! Which path runs depends on the size of cells and of the image, never on the window or the width of
//! vectors.

mod bands;
mod canvas;
mod cells;
mod columns;
mod cubic;
mod discs;
mod lines;
mod simplex;
mod sparse;
mod words;

use super::execute::outlined;
use super::lattice;
use super::output::Destination;
use super::registers::{Registers, Vectors};
use super::tape::{Affine, Call, GridCall, Place, Tape, WIDEST};
use super::tile::{COUNTING, Ramp, Tile, counting, line};
use crate::View;
use canvas::Canvas;
use cubic::Fractal;
use fearless_simd::prelude::*;
use matgraph_ir::{Basis, Field, Kernel};
use matgraph_kernels::{Lanes, Machine, lattice::is_layered, per_axis};

/// Beyond this, a float32 cannot count cells.
const FARTHEST: f64 = 8e6;
/// The results of all grid calls are in memory at once, so later calls go pixel by pixel.
pub(super) const MOST_CALLS: usize = 512;
/// The most calls that are summed in one pass.
const MOST_OCTAVES: usize = 8;

/// Sets this thread's scratch memory aside.
pub(super) fn prepare() {
    cubic::prepare();
    discs::Discs::with(|_| {});
}

/// Whether a call has a grid path, for cells that are large enough.
pub(super) fn has_path(
    kernel: Kernel,
    position: &[Affine],
    periods: &[f32],
    fields: impl Iterator<Item = Field>,
) -> bool {
    // Axis 1 follows the rows, and no other does.
    let is_upright =
        position.iter().enumerate().all(|(axis, form)| form[usize::from(axis != 1)] == 0.0);
    match (kernel, position.len()) {
        (Kernel::Noise(Basis::Simplex), 2 | 3) => true,
        (Kernel::Noise(Basis::Perlin | Basis::Value), axes @ (2 | 3)) => {
            let mut periods = periods.chunks(2 * axes).map(|period| period.split_at(axes));
            is_upright && periods.all(|(jump, dual)| is_layered(jump, dual))
        }
        (Kernel::Cellular(_), 2) => fields.eq([Field::Value(0)]),
        _ => false,
    }
}

/// The columns and rows of tiles for some calls. A large tile shares the most work, and a small one
/// keeps many sums in the cache.
pub(super) fn tile_size(calls: &[GridCall]) -> [usize; 2] {
    let sums = calls.iter().flat_map(|grid| grid.call.sums.as_flattened().iter().flatten());
    match sums.filter(|sum| !matches!(sum.onto, Place::Register(_))).count() {
        0 => [Tile::MOST_COLUMNS, 16],
        1..=6 => [Tile::MOST_COLUMNS, Tile::MOST_ROWS],
        7..=12 => [128, 64],
        _ => [64, 64],
    }
}

/// Runs the grid calls of a tape. Returns whether that has already filled the output.
pub(super) fn run<S: Simd>(
    m: Lanes<S>,
    tape: &Tape,
    suited: &Suited,
    tile: &Tile,
    registers: &mut Registers,
    output: &mut Destination,
) -> bool {
    let mut first = 0;
    while let Some(grid) = tape.grid.get(first) {
        if !suited.has(first) {
            pixel_by_pixel(m, grid, tile, registers);
            first += 1;
            continue;
        }
        let joins = |&next: &usize| suited.has(next) && tape.grid[next].continues;
        let count =
            1 + (first + 1..tape.grid.len().min(first + MOST_OCTAVES)).take_while(joins).count();
        let calls = &tape.grid[first..first + count];
        first += count;
        if count == tape.grid.len() && tape.gives_grid_sum && output.starts_tile() {
            paint(m, calls, registers, Canvas::over(tile, output));
            return true;
        }
        paint(m, calls, registers, Canvas::new(tile));
    }
    false
}

#[inline(always)]
fn ramps(position: &[Affine], tile: &Tile) -> [Ramp; 3] {
    per_axis!(3, axis => position.get(axis).map_or(Ramp::default(), |&form| tile.ramp(form)))
}

/// Whether the cells of a call are large enough for its path.
#[inline(always)]
pub(super) fn suits(kernel: Kernel, position: &[Affine], has_slopes: bool, tile: &Tile) -> bool {
    let ramps = &ramps(position, tile)[..position.len()];
    match kernel {
        Kernel::Noise(Basis::Simplex) => simplex::suits(ramps, tile),
        Kernel::Noise(_) => cubic::suits(ramps, has_slopes),
        _ => cells::suits(ramps, tile),
    }
}

/// For each grid call of a tape, whether its path suits a view.
pub(super) struct Suited([u64; MOST_CALLS / 64]);

impl Suited {
    #[inline(always)]
    pub fn new(tape: &Tape, view: &View) -> Self {
        let (square, mut words) = (Tile::square_of(view), [0; _]);
        let (width, height) = (f64::from(view.size[0]), f64::from(view.size[1]));
        let is_near = |&form: &Affine| {
            let Ramp { first, across, down } = square.ramp(form);
            first.abs() + across.abs() * width + down.abs() * height < FARTHEST
        };
        for (index, GridCall { call, position, .. }) in tape.grid.iter().enumerate() {
            let holds = position.iter().all(is_near)
                && suits(call.kernel, position, call.has_slopes(), &square);
            words[index / 64] |= u64::from(holds) << (index % 64);
        }
        Self(words)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn has(&self, call: usize) -> bool {
        self.0[call / 64] >> (call % 64) & 1 == 1
    }
}

/// Marks each call that [continues](GridCall::continues), once registers are allocated.
pub(super) fn join_octaves(calls: &mut [GridCall]) {
    for next in 1..calls.len() {
        calls[next].continues = continues(&calls[next - 1].call, &calls[next].call);
    }
}

fn continues(last: &Call, next: &Call) -> bool {
    let is_alike = last.kernel == next.kernel && last.position.len() == next.position.len();
    let mut sums = last.sums.as_flattened().iter().zip(next.sums.as_flattened());
    is_alike
        && matches!(next.kernel, Kernel::Noise(_))
        && sums.all(|sums| match sums {
            (Some(last), Some(next)) => last.out == next.onto && next.onto == next.out,
            (last, next) => last.is_none() && next.is_none(),
        })
}

fn paint<S: Simd>(m: Lanes<S>, calls: &[GridCall], registers: &Registers, mut canvas: Canvas) {
    let call = &calls[0].call;
    let cubic = match (call.kernel, call.position.len()) {
        (Kernel::Noise(Basis::Simplex), 2) => {
            return simplex::paint::<S, 2>(m, calls, registers, canvas);
        }
        (Kernel::Noise(Basis::Simplex), _) => {
            return simplex::paint::<S, 3>(m, calls, registers, canvas);
        }
        (Kernel::Cellular(metric), _) => {
            return cells::nearest(m, &calls[0], metric, registers, canvas);
        }
        (Kernel::Noise(Basis::Perlin), 2) => cubic::paint::<S, 2, 2, true>,
        (Kernel::Noise(Basis::Perlin), _) => cubic::paint::<S, 3, 4, true>,
        (_, 2) => cubic::paint::<S, 2, 2, false>,
        _ => cubic::paint::<S, 3, 4, false>,
    };
    for (channel, sums) in call.sums.iter().enumerate() {
        for part in (0..sums.len()).filter(|&part| sums[part].is_some()) {
            cubic(m, Fractal { calls, channel, part, registers }, canvas.reborrow());
        }
    }
}

fn pixel_by_pixel<S: Simd>(m: Lanes<S>, grid: &GridCall, tile: &Tile, registers: &mut Registers) {
    outlined!(
        m,
        for (axis, ramp) in grid.call.position.iter().zip(ramps(&grid.position, tile)) {
            let (out, down) = (registers.writer(axis.x), m.float(ramp.down));
            for left in (0..tile.columns).step_by(S::f32s::LEN) {
                let (top, at) =
                    (line(m, ramp.first, ramp.across, counting(m, left)), tile.at(left, 0));
                for (row, &number) in COUNTING[..tile.rows].iter().enumerate() {
                    m.store(out, at + row * WIDEST, m.fma(splat(m, number), down, top));
                }
            }
        }
    );
    if let Some(routine) = grid.pixel_by_pixel.routine(&grid.call) {
        return routine.run(registers, None);
    }
    lattice::call(m, &grid.call, registers);
}

#[inline(always)]
fn splat<S: Simd>(m: Lanes<S>, x: f32) -> S::f32s {
    S::f32s::splat(m.0, x)
}

/// The lattice points of a box, a vector of them at a time.
struct Vertices<const D: usize> {
    /// The lowest.
    corner: [f64; D],
    counts: [f64; D],
}

impl<const D: usize> Vertices<D> {
    #[inline(always)]
    fn vectors<S: Simd>(&self) -> usize {
        (self.counts.iter().product::<f64>() as i32 as usize).div_ceil(S::f32s::LEN)
    }

    /// The steps from the corner to each point of a vector, and which lanes are inside the box.
    #[inline(always)]
    fn steps<S: Simd>(&self, m: Lanes<S>, vector: usize) -> ([S::f32s; D], S::mask32s) {
        let mut steps = [counting(m, 0) + splat(m, (vector * S::f32s::LEN) as i32 as f32); D];
        for axis in 1..D {
            let count = m.float(self.counts[axis - 1]);
            steps[axis] = m.floor(m.div(steps[axis - 1] + m.float(0.5), count));
            steps[axis - 1] = m.fma(-steps[axis], count, steps[axis - 1]);
        }
        (steps, m.lt(steps[D - 1], m.float(self.counts[D - 1])))
    }

    #[inline(always)]
    fn point<S: Simd>(&self, m: Lanes<S>, steps: [S::f32s; D]) -> [S::f32s; D] {
        per_axis!(D, axis => steps[axis] + m.float(self.corner[axis]))
    }
}

/// The indices of the bits that are set, in order.
#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}
