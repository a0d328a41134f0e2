//! Perlin and value noise where axis 1 follows the rows and no other axis does: what an octave has
//! in common down each column of a strip.

use super::canvas::Layer;
use super::words::Words;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::Registers;
use crate::cpu::tape::GridCall;
use crate::cpu::tile::{Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_kernels::cubic::{Column, Cubic};
use matgraph_kernels::lattice::Lattice;
use matgraph_kernels::noise::Noise;
use matgraph_kernels::{Lanes, Machine, per_axis};

/// The most columns that are painted in one pass down a tile.
pub(super) const STRIP: usize = 128;

/// Where each vector starts, in a whole number of them.
#[inline(always)]
pub(super) fn vectors<S: Simd>(words: usize) -> impl Iterator<Item = usize> {
    (0..words.min(STRIP) / S::f32s::LEN).map(|index| index * S::f32s::LEN)
}

/// The parts of each [`Column`], for one channel of one call.
#[derive(Default)]
pub(super) struct Columns {
    keys: [Words<STRIP>; 4],
    weights: [[Words<STRIP>; 3]; 4],
}

/// One channel of one call, as a path keeps it.
pub(super) trait Laid {
    fn columns(&mut self) -> &mut Columns;

    /// Finds what depends only on the row. `ramp` is that of axis 1, and `is_slope` says that the
    /// slope along it is wanted.
    fn lay_rows<S: Simd, const D: usize>(
        &mut self,
        lattice: &Lattice<Lanes<S>, D>,
        ramp: Ramp,
        rows: usize,
        is_slope: bool,
    );
}

/// The value or one slope of a channel of some calls, whose sum is painted.
#[derive(Clone, Copy)]
pub(super) struct Fractal<'a> {
    pub calls: &'a [GridCall],
    pub channel: usize,
    /// See [`Call::sum`](crate::cpu::tape::Call::sum).
    pub part: usize,
    pub registers: &'a Registers<'a>,
}

impl<'a> Fractal<'a> {
    #[inline(always)]
    pub fn layer(self) -> Layer<'a> {
        Layer::of(self.calls[0].call.sum(self.channel, self.part), self.registers)
    }

    /// Makes the octaves ready for the columns of a tile from `left` on.
    #[inline(always)]
    pub fn lay<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
        self,
        m: Lanes<S>,
        octaves: &mut [impl Laid],
        tile: &Tile,
        [left, columns]: [usize; 2],
    ) {
        let along = self.part.checked_sub(1);
        for (octave, GridCall { call, position, .. }) in octaves.iter_mut().zip(self.calls) {
            let seeding = Seeding::<_, D>::load(m, call, self.registers, 0, true);
            let (lattice, ramps) =
                (seeding.lattice(), per_axis!(D, axis => tile.ramp(position[axis])));
            if left == 0 {
                octave.lay_rows(&lattice, ramps[1], tile.rows, along == Some(1));
            }
            let weight = f64::from(call.sum(self.channel, self.part).weight);
            let weight = m.float(weight * <Cubic<Lanes<S>, D, SLOPED>>::SCALE);
            for at in vectors::<S>(columns) {
                let numbers = counting(m, left + at);
                let p =
                    per_axis!(D, axis => line(m, ramps[axis].first, ramps[axis].across, numbers));
                let column = match along {
                    None | Some(1) => Column::new(&lattice, p, weight, None),
                    Some(axis) => Column::new(&lattice, p, weight, Some(axis)),
                };
                octave.columns().store::<S, D, C, SLOPED>(m, at, column);
            }
        }
    }
}

impl Columns {
    #[inline(always)]
    fn store<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
        &mut self,
        m: Lanes<S>,
        at: usize,
        Column { keys, weights }: Column<Lanes<S>, D, C>,
    ) {
        for corner in 0..C {
            self.keys[corner].store(m, at, m.with_bits(keys[corner]));
            for axis in if SLOPED { 0..D } else { 1..2 } {
                self.weights[corner][axis].store(m, at, weights[corner][axis]);
            }
        }
    }

    #[inline(always)]
    pub fn load<S: Simd, const D: usize, const C: usize>(
        &self,
        m: Lanes<S>,
        at: usize,
    ) -> Column<Lanes<S>, D, C> {
        Column {
            keys: per_axis!(C, corner => m.bits(self.keys[corner].load(m, at))),
            weights: per_axis!(C, corner => per_axis!(D, axis => self.weights[corner][axis].load(m, at))),
        }
    }
}
