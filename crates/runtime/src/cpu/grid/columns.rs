//! What an octave of Perlin or value noise has in common down each column of a strip.

use super::words::Words;
use crate::cpu::tile::{Ramp, counting, line};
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

impl Columns {
    /// Fills in the columns of a tile from `left` on, for the value or the slope `along` an axis.
    #[inline(always)]
    pub fn lay<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
        &mut self,
        lattice: &Lattice<Lanes<S>, D>,
        ramps: [Ramp; D],
        weight: f32,
        along: Option<usize>,
        [left, columns]: [usize; 2],
    ) {
        let m = lattice.m;
        let weight = m.float(f64::from(weight) * <Cubic<Lanes<S>, D, SLOPED>>::SCALE);
        for at in vectors::<S>(columns) {
            let numbers = counting(m, left + at);
            let p = per_axis!(D, axis => line(m, ramps[axis].first, ramps[axis].across, numbers));
            // Two calls keep the product rule's branches out of the plain one.
            let Column::<_, D, C> { keys, weights } = match along {
                None | Some(1) => Column::new(lattice, p, weight, None),
                Some(axis) => Column::new(lattice, p, weight, Some(axis)),
            };
            for corner in 0..C {
                self.keys[corner].store(m, at, m.with_bits(keys[corner]));
                for axis in if SLOPED { 0..D } else { 1..2 } {
                    self.weights[corner][axis].store(m, at, weights[corner][axis]);
                }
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
