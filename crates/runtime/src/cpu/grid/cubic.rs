//! Perlin and value noise where axis 1 follows the rows and no other axis does, a strip of columns at
//! a time. Coarse octaves are summed in [`bands`], and the rest by [`sparse`].

use super::canvas::{Canvas, Layer};
use super::columns::{Columns, STRIP};
use super::lines::Blend;
use super::{MOST_OCTAVES, bands, sparse};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::{Registers, Scratch, with_scratch};
use crate::cpu::tape::GridCall;
use crate::cpu::tile::{Ramp, Tile};
use fearless_simd::prelude::*;
use matgraph_kernels::{Lanes, hash, per_axis};

/// The value or one slope of a channel of some calls, whose sum is painted.
#[derive(Clone, Copy)]
pub(super) struct Fractal<'a> {
    pub calls: &'a [GridCall],
    pub channel: usize,
    /// See [`Call::sum`](crate::cpu::tape::Call::sum).
    pub part: usize,
    pub registers: &'a Registers<'a>,
}

/// One channel of one call. Its rows are in `blend` if it is coarse, and otherwise in `sides`.
#[derive(Default)]
pub(super) struct Octave {
    pub columns: Columns,
    pub blend: Blend,
    pub sides: sparse::Sides,
}

/// Some columns of a tile, in one channel.
#[derive(Clone, Copy)]
pub(super) struct Strip<'a> {
    pub layer: Layer<'a>,
    /// That of the channel's hashes.
    pub multiplier: u32,
    pub left: usize,
    pub columns: usize,
}

thread_local! {
    /// Clearing these anew would take longer than painting a small tile.
    static OCTAVES: Scratch<Octave> = const { Scratch::new(Vec::new()) };
}

/// Sets this thread's scratch memory aside.
pub(super) fn prepare() {
    with_scratch(&OCTAVES, MOST_OCTAVES, |_| {});
}

/// Whether bands are the quicker way down this ramp of axis 1. Each slope takes a pass of its own,
/// so they pay only in larger cells.
fn is_coarse(ramp: Ramp, has_slopes: bool) -> bool {
    ramp.down.abs() <= if has_slopes { 0.35 } else { 0.7 }
}

/// Only bands have slopes.
pub(super) fn suits(ramps: &[Ramp], has_slopes: bool) -> bool {
    !has_slopes || is_coarse(ramps[1], has_slopes)
}

/// A side of a cell has `C` corners.
pub(super) fn paint<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
    m: Lanes<S>,
    fractal @ Fractal { calls, channel, part, registers }: Fractal,
    mut canvas: Canvas,
) {
    let (tile, multiplier) = (canvas.tile, hash::CHANNEL[channel]);
    let layer = |grid: &GridCall| Layer::of(grid.call.sum(channel, part), registers);
    let coarse =
        calls.iter().take_while(|grid| is_coarse(tile.ramp(grid.position[1]), part > 0)).count();
    with_scratch(&OCTAVES, calls.len(), |octaves| {
        for left in (0..tile.columns).step_by(STRIP) {
            let columns =
                (tile.columns - left).min(STRIP).next_multiple_of(bands::NARROW * S::f32s::LEN);
            let strip = |first| Strip { layer: layer(&calls[first]), multiplier, left, columns };
            outlined!(
                m,
                fractal.lay::<S, D, C, SLOPED>(m, octaves, coarse, &tile, [left, columns])
            );
            let (in_bands, rest) = octaves.split_at_mut(coarse);
            if coarse > 0 {
                let canvas = if rest.is_empty() { canvas.reborrow() } else { Canvas::new(&tile) };
                outlined!(m, bands::paint::<S, D, C, SLOPED>(m, in_bands, strip(0), canvas));
            }
            if !rest.is_empty() {
                outlined!(
                    m,
                    sparse::paint::<S, D, C, SLOPED>(m, rest, strip(coarse), canvas.reborrow())
                );
            }
        }
    });
}

impl Fractal<'_> {
    /// Makes the octaves ready for the columns of a tile from `left` on.
    #[inline(always)]
    fn lay<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
        self,
        m: Lanes<S>,
        octaves: &mut [Octave],
        coarse: usize,
        tile: &Tile,
        span @ [left, _]: [usize; 2],
    ) {
        let along = self.part.checked_sub(1);
        for (index, (octave, grid)) in octaves.iter_mut().zip(self.calls).enumerate() {
            let seeding = Seeding::<_, D>::load(m, &grid.call, self.registers, 0, true);
            let (lattice, ramps) =
                (seeding.lattice(), per_axis!(D, axis => tile.ramp(grid.position[axis])));
            match left {
                0 if index < coarse => {
                    octave.blend.lay(&lattice, ramps[1], tile.rows, along == Some(1))
                }
                0 => octave.sides.lay(&lattice, ramps[1], tile.rows),
                _ => {}
            }
            let weight = grid.call.sum(self.channel, self.part).weight;
            octave.columns.lay::<S, D, C, SLOPED>(&lattice, ramps, weight, along, span);
        }
    }
}
