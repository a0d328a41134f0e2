//! Simplex noise, vertex by vertex: each is hashed once and added over the pixels that it reaches.
//!
//! The tile is a plane through the lattice. In a frame whose first axis follows its rows, the
//! squared distance to a vertex is `along² + aside² + away²`, and only `along` changes in a row.

use super::{Ramp, Tile, counting, line, start_sum};
use crate::cpu::lattice::outlined;
use crate::cpu::registers::{Registers, Writer};
use crate::cpu::tape::{Call, Sum};
use fearless_simd::prelude::*;
use matgraph_kernels::simplex::{REACH_SQUARED, falloff, falloff_power, scale, unskewed};
use matgraph_kernels::{Exact, Lanes, Machine, hash, per_axis};
use std::num::Wrapping;
use std::ops::Range;

/// With fewer pixels than this for each vertex to try, going pixel by pixel is quicker.
const FEWEST_PIXELS: f64 = 24.0;

/// Runs the call, or returns false if this path does not suit it.
pub(super) fn splat<S: Simd, const D: usize>(
    m: Lanes<S>,
    call: &Call,
    ramps: [Ramp; D],
    tile: &Tile,
    registers: &Registers,
) -> bool {
    let vertices: f64 = ramps.iter().map(|ramp| ramp.extent(tile) + 2.0).product();
    if vertices * FEWEST_PIXELS > (tile.columns * tile.rows * (D - 1)) as f64 {
        return false;
    }
    let plane = Plane::new(call, ramps, tile, registers);
    let mut channel = 0;
    while channel < 4 {
        let is_plain = |index: usize| index < 4 && call.wants(index) && !call.wants_slope(index);
        if is_plain(channel) && is_plain(channel + 1) {
            outlined!(m, plane.add::<S, 2, false>(m, channel));
            channel += 1;
        } else if is_plain(channel) {
            outlined!(m, plane.add::<S, 1, false>(m, channel));
        } else if call.wants(channel) {
            outlined!(m, plane.add::<S, 1, true>(m, channel));
        }
        channel += 1;
    }
    true
}

/// A register to add to, and the weight of what is added.
type Sink<'a> = (Writer<'a>, f64);

/// A tile in the space of the noise.
struct Plane<'a, const D: usize> {
    call: &'a Call,
    tile: &'a Tile,
    registers: &'a Registers<'a>,
    ramps: [Ramp; D],
    /// The steps to the next column and the next row.
    across: [f64; D],
    down: [f64; D],
    /// Unit vectors in the plane, along the rows and at right angles to them; 0 if it collapses.
    frame: [[f64; D]; 2],
}

/// A vertex, seen from the top left pixel of the tile.
struct Vertex<const D: usize> {
    offset: [f64; D],
    along: f64,
    aside: f64,
    /// The squared radius of the disc that it reaches in the plane.
    disc: f64,
    columns: Range<usize>,
    rows: Range<usize>,
}

#[inline(always)]
fn dot<const D: usize>(a: [f64; D], b: [f64; D]) -> f64 {
    Exact.dot(a, b)
}

fn unit<const D: usize>(v: [f64; D]) -> [f64; D] {
    let length = dot(v, v).sqrt();
    v.map(|x| if length > 1e-12 { x / length } else { 0.0 })
}

/// The indices below `count` that lie between `low * per_unit` and `high * per_unit`.
#[inline(always)]
fn span(low: f64, high: f64, per_unit: f64, count: usize) -> Range<usize> {
    // Adding this rounds to a whole number in the low bits, at a third of the cost of a cast.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let index = |x: f64| {
        (Exact.min(Exact.max(x * per_unit + 0.5, 0.0), count as i32 as f64) + ROUNDER).to_bits()
            as u8 as usize
    };
    index(low)..index(high)
}

impl<'a, const D: usize> Plane<'a, D> {
    fn new(call: &'a Call, ramps: [Ramp; D], tile: &'a Tile, registers: &'a Registers) -> Self {
        let (across, down) = (
            unskewed(Exact, ramps.map(|ramp| ramp.across)),
            unskewed(Exact, ramps.map(|ramp| ramp.down)),
        );
        let along = unit(across);
        let aside = unit(per_axis!(D, axis => down[axis] - along[axis] * dot(down, along)));
        Self { call, tile, registers, ramps, across, down, frame: [along, aside] }
    }

    /// Adds `N` channels from `first` on, and with `SLOPES` the slopes of one.
    #[inline(always)]
    fn add<S: Simd, const N: usize, const SLOPES: bool>(&self, m: Lanes<S>, first: usize) {
        let (call, registers, tile) = (self.call, self.registers, self.tile);
        let (sums, slopes) = (
            per_axis!(N, index => call.sum(first + index, 0)),
            per_axis!(D, axis => call.sum(first, 1 + axis)),
        );
        for sum in sums.iter().chain(slopes.iter().filter(|_| SLOPES)) {
            start_sum(m, sum.out, sum.onto, registers);
        }
        let sink = |sum: Sum| (registers.writer(sum.out), f64::from(sum.weight));
        let outs = (sums.map(sink), slopes.map(sink));

        let mut periods = super::no_periods();
        let lattice = super::scalar_lattice::<D>(call, registers, &mut periods);

        // A vertex reaches less than one cell along each lattice axis.
        let bounds = per_axis!(D, axis => {
            let (low, high) = self.ramps[axis].bounds(tile);
            (low.floor(), high.ceil())
        });
        let steps = [
            dot(self.across, self.frame[0]),
            dot(self.down, self.frame[0]),
            dot(self.down, self.frame[1]),
        ];
        let per_unit = [1.0 / steps[0].max(1e-30), 1.0 / steps[2].max(1e-30)];
        // Scaled and turned positions have no shear beyond that of the rounded skew.
        let is_sheared = (steps[1] * tile.rows as f64).abs() > 1e-7;
        let mut cell = bounds.map(|(low, _)| low);
        loop {
            if let Some(vertex) = self.vertex(cell, steps[1], per_unit) {
                let key = lattice.key(cell);
                let gradients = per_axis!(N, index => hash::gradient::<_, D>(Exact, key * Wrapping(hash::CHANNEL[first + index])));
                if is_sheared {
                    self.add_vertex::<S, N, SLOPES, true>(m, &vertex, steps, gradients, outs);
                } else {
                    self.add_vertex::<S, N, SLOPES, false>(m, &vertex, steps, gradients, outs);
                }
            }
            let Some(axis) = (0..D).find(|&axis| cell[axis] < bounds[axis].1) else { return };
            cell = per_axis!(D, other => if other < axis { bounds[other].0 } else { cell[other] + f64::from(other == axis) });
        }
    }

    /// The vertex of a cell, if it reaches the tile. `shear` is the change of `along` in a row.
    #[inline(always)]
    fn vertex(&self, cell: [f64; D], shear: f64, per_unit: [f64; 2]) -> Option<Vertex<D>> {
        let offset = unskewed(Exact, per_axis!(D, axis => self.ramps[axis].first - cell[axis]));
        let (along, aside) = (dot(offset, self.frame[0]), dot(offset, self.frame[1]));
        let disc = REACH_SQUARED - (dot(offset, offset) - along * along - aside * aside);
        if disc <= 0.0 {
            return None;
        }
        // The margin leaves out only pixels that get an exact zero, however wide the vectors are.
        let radius = f64::from((disc as f32 + 1e-5).sqrt());
        let rows = span(-radius - aside, radius - aside, per_unit[1], self.tile.rows);
        let (top, bottom) = (shear * rows.start as i32 as f64, shear * rows.end as i32 as f64);
        let columns = span(
            -radius - along - Exact.max(top, bottom),
            radius - along - Exact.min(top, bottom),
            per_unit[0],
            self.tile.columns,
        );
        (!rows.is_empty() && !columns.is_empty()).then_some(Vertex {
            offset,
            along,
            aside,
            disc,
            columns,
            rows,
        })
    }

    #[inline(always)]
    fn add_vertex<S: Simd, const N: usize, const SLOPES: bool, const SHEARED: bool>(
        &self,
        m: Lanes<S>,
        vertex: &Vertex<D>,
        [along_across, along_down, aside_down]: [f64; 3],
        gradients: [[f64; D]; N],
        (sums, slopes): ([Sink; N], [Sink; D]),
    ) {
        let lanes = S::f32s::LEN;
        let gradients =
            per_axis!(N, index => per_axis!(D, axis => gradients[index][axis] * scale(D)));
        // Without slopes, the weight of the sum goes into the gradient for nothing.
        let weights = per_axis!(N, index => if SLOPES { 1.0 } else { sums[index].1 });
        let ramps = per_axis!(N, index => {
            let (gradient, weight) = (gradients[index], weights[index]);
            Ramp { first: dot(gradient, vertex.offset) * weight, across: dot(gradient, self.across) * weight, down: dot(gradient, self.down) * weight }
        });
        // Slopes are in lattice coordinates, so both of their terms are unskewed once more.
        let (push, radial) = (
            unskewed(Exact, gradients[0]),
            [
                unskewed(Exact, vertex.offset),
                unskewed(Exact, self.across),
                unskewed(Exact, self.down),
            ],
        );

        let (mut chords, mut alongs, mut heights) =
            ([0.0; Tile::MOST_ROWS], [0.0; Tile::MOST_ROWS], [[0.0; Tile::MOST_ROWS]; N]);
        for index in 0..Tile::MOST_ROWS / lanes {
            let (rows, slots) = (counting(m, index * lanes), index * lanes..(index + 1) * lanes);
            let aside = line(m, vertex.aside, aside_down, rows);
            m.fma(-aside, aside, m.float(vertex.disc)).store_slice(&mut chords[slots.clone()]);
            if SHEARED {
                (rows * m.float(along_down)).store_slice(&mut alongs[slots.clone()]);
            }
            for channel in 0..N {
                line(m, ramps[channel].first, ramps[channel].down, rows)
                    .store_slice(&mut heights[channel][slots.clone()]);
            }
        }
        let push = per_axis!(D, axis => m.float(push[axis] * slopes[axis].1));
        let radial = per_axis!(3, term => per_axis!(D, axis => -2.0 * falloff_power(D) * radial[term][axis] * slopes[axis].1));
        for index in vertex.columns.start / lanes..vertex.columns.end.div_ceil(lanes) {
            let columns = counting(m, index * lanes);
            let along = line(m, vertex.along, along_across, columns);
            let rises = per_axis!(N, channel => columns * m.float(ramps[channel].across));
            let outward = per_axis!(D, axis => line(m, radial[0][axis], radial[1][axis], columns));
            // Two rows a trip halves the cost of the loop; a row out of reach gains exact zeros.
            for pair in vertex.rows.start / 2..vertex.rows.end.min(Tile::MOST_ROWS).div_ceil(2) {
                for row in [2 * pair, 2 * pair + 1] {
                    let at = row * self.tile.columns + index * lanes;
                    let along = if SHEARED { along + alongs[row] } else { along };
                    let (weight, weight_slope) =
                        falloff::<_, D>(m, m.fma(-along, along, S::f32s::splat(m.0, chords[row])));
                    for channel in 0..N {
                        let (ramp, out) = (rises[channel] + heights[channel][row], sums[channel].0);
                        let term = if SLOPES { ramp * m.float(sums[channel].1) } else { ramp };
                        out.store(m, at, m.fma(weight, term, out.load(m, at)));
                        for axis in 0..if SLOPES { D } else { 0 } {
                            let outward = m.fma(
                                S::f32s::splat(m.0, super::COUNTING[row]),
                                m.float(radial[2][axis]),
                                outward[axis],
                            );
                            let sum = m.fma(weight, push[axis], slopes[axis].0.load(m, at));
                            slopes[axis].0.store(m, at, m.fma(weight_slope * ramp, outward, sum));
                        }
                    }
                }
            }
        }
    }
}
