//! Simplex noise, vertex by vertex: each is hashed once and added over the pixels that it reaches.
//!
//! The tile is a plane through the lattice. In a frame whose first axis follows its rows, the
//! squared distance to a vertex is `along² + aside² + away²`, and only `along` changes in a row.

use super::{Vertices, set_bits, splat as all};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::{Registers, Vectors, Writer};
use crate::cpu::tape::{Call, GridCall, Sum, WIDEST};
use crate::cpu::tile::{COUNTING, Ramp, Tile, counting, real};
use fearless_simd::prelude::*;
use matgraph_kernels::simplex::{REACH_SQUARED, falloff, falloff_power, scale, unskewed};
use matgraph_kernels::{Exact, Lanes, Machine, hash, per_axis};

/// With fewer pixels than this for each vertex to try, going pixel by pixel is quicker.
const FEWEST_PIXELS: f64 = 48.0;

pub(super) fn suits(ramps: &[Ramp], tile: &Tile) -> bool {
    let vertices: f64 = ramps.iter().map(|ramp| ramp.extent(tile) + 2.0).product();
    vertices * FEWEST_PIXELS <= real(tile.samples() * (ramps.len() - 1).pow(2))
}

pub(super) fn splat<S: Simd, const D: usize>(
    m: Lanes<S>,
    grid: &GridCall,
    tile: &Tile,
    registers: &Registers,
) {
    let (call, ramps) = (&grid.call, per_axis!(D, axis => tile.ramp(grid.position[axis])));
    let plane = Plane::new(call, ramps, tile, registers);
    for first in [0, 2] {
        let has_slopes = call.wants_slope(first) || call.wants_slope(first + 1);
        let only = first + usize::from(!call.wants(first));
        match (call.wants(first) && call.wants(first + 1), has_slopes) {
            (true, false) => outlined!(m, plane.add::<S, 2, false>(m, first)),
            (true, true) => outlined!(m, plane.add::<S, 2, true>(m, first)),
            (false, true) => outlined!(m, plane.add::<S, 1, true>(m, only)),
            (false, false) if call.wants(only) => outlined!(m, plane.add::<S, 1, false>(m, only)),
            (false, false) => {}
        }
    }
}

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
    /// The change of `along` to the next column.
    stride: f64,
    /// The changes of `along` and `aside` to the next row.
    shear: f64,
    descent: f64,
}

/// A vertex in each lane, seen from the top left pixel of the tile.
struct Reach<F, const D: usize, const N: usize> {
    along: F,
    aside: F,
    /// The squared radius of the disc that it reaches in the plane.
    disc: F,
    /// For each channel, the gradient's ramp: its first value, and its steps across and down.
    ramps: [[F; 3]; N],
    /// The two terms of a slope: the gradient, and the way out from the vertex.
    pushes: [[F; D]; N],
    outward: [F; D],
}

/// Where the values of `N` channels go, and their slopes.
struct Sinks<'a, const D: usize, const N: usize> {
    values: [Writer<'a>; N],
    weights: [f64; N],
    slopes: [[Writer<'a>; D]; N],
    slope_weights: [[f32; D]; N],
    /// The steps of [`Reach::outward`] across and down.
    outward: [[f64; D]; 2],
}

fn unit<const D: usize>(v: [f64; D]) -> [f64; D] {
    let length = Exact.dot(v, v).sqrt();
    let inverse = if length > 1e-12 { 1.0 / length } else { 0.0 };
    per_axis!(D, axis => v[axis] * inverse)
}

#[inline(always)]
fn floats<S: Simd, const D: usize>(m: Lanes<S>, v: [f64; D]) -> [S::f32s; D] {
    per_axis!(D, axis => m.float(v[axis]))
}

/// The first group of `size` pixels, and the one after the last, that has a pixel between two
/// distances. A pixel is `step` long, and there are `count`.
#[inline(always)]
fn span<S: Simd>(
    m: Lanes<S>,
    [low, high]: [S::f32s; 2],
    step: f64,
    count: usize,
    size: usize,
) -> [S::f32s; 2] {
    let (per_unit, per_group) = (m.float(1.0 / Exact.max(step, 1e-30)), m.float(1.0 / real(size)));
    let (first, last) = ((low * per_unit).ceil(), m.floor(high * per_unit));
    [
        m.max(m.floor(first * per_group), m.float(0.0)),
        m.min(m.floor(last * per_group) + m.float(1.0), m.float(real(count / size))),
    ]
}

impl<'a, const D: usize> Plane<'a, D> {
    fn new(call: &'a Call, ramps: [Ramp; D], tile: &'a Tile, registers: &'a Registers) -> Self {
        let across = unskewed(Exact, per_axis!(D, axis => ramps[axis].across));
        let down = unskewed(Exact, per_axis!(D, axis => ramps[axis].down));
        let along = unit(across);
        let (stride, shear) = (Exact.dot(across, along), Exact.dot(down, along));
        let aside = unit(per_axis!(D, axis => down[axis] - along[axis] * shear));
        let descent = Exact.dot(down, aside);
        Self {
            call,
            tile,
            registers,
            ramps,
            across,
            down,
            frame: [along, aside],
            stride,
            shear,
            descent,
        }
    }

    /// Readies a register to be added to.
    #[inline(always)]
    fn start<S: Simd>(&self, m: Lanes<S>, sum: Sum) -> Writer<'a> {
        let (out, onto) = (self.registers.writer(sum.out), self.registers.reader(sum.onto));
        if sum.out != sum.onto {
            for at in self.registers.every(S::f32s::LEN) {
                m.store(out, at, m.load(onto, at));
            }
        }
        out
    }

    /// Adds `N` channels from `first` on, and with `SLOPES` their slopes.
    #[inline(always)]
    fn add<S: Simd, const N: usize, const SLOPES: bool>(&self, m: Lanes<S>, first: usize) {
        let (call, tile) = (self.call, self.tile);
        let values = per_axis!(N, index => self.start(m, call.sum(first + index, 0)));
        let weights = per_axis!(N, index => f64::from(call.sum(first + index, 0).weight));
        let slopes = per_axis!(N, index => per_axis!(D, axis => if SLOPES { self.start(m, call.sum(first + index, 1 + axis)) } else { values[0] }));
        let slope_weights =
            per_axis!(N, index => per_axis!(D, axis => call.sum(first + index, 1 + axis).weight));
        let pull = -2.0 * falloff_power(D);
        // Slopes are in lattice coordinates, so both of their terms are unskewed once more.
        let outward = [unskewed(Exact, self.across), unskewed(Exact, self.down)];
        let outward = per_axis!(2, step => per_axis!(D, axis => outward[step][axis] * pull));
        let sinks = Sinks { values, weights, slopes, slope_weights, outward };

        let seeding = Seeding::<_, D>::load(m, call, self.registers, 0, true);
        let lattice = seeding.lattice();
        // A vertex reaches less than one cell along each lattice axis.
        let bounds = per_axis!(D, axis => self.ramps[axis].bounds(tile));
        let corner = per_axis!(D, axis => bounds[axis].0.floor());
        let counts = per_axis!(D, axis => bounds[axis].1.ceil() - corner[axis] + 1.0);
        let vertices = Vertices { corner, counts };
        // Scaled and turned positions have no shear beyond that of the rounded skew.
        let is_sheared = (self.shear * real(tile.rows)).abs() > 1e-7;
        let frame = [floats(m, self.frame[0]), floats(m, self.frame[1])];
        for vector in 0..vertices.vectors::<S>() {
            let (steps, is_inside) = vertices.steps(m, vector);
            let offset = unskewed(
                m,
                per_axis!(D, axis => m.float(self.ramps[axis].first - corner[axis]) - steps[axis]),
            );
            let (along, aside) = (m.dot(offset, frame[0]), m.dot(offset, frame[1]));
            let away = per_axis!(D, axis => m.fma(-aside, frame[1][axis], m.fma(-along, frame[0][axis], offset[axis])));
            let disc = m.minus_square(m.float(REACH_SQUARED), away);
            // The margin leaves out only pixels that get an exact zero, however wide the vectors are.
            let radius = m.sqrt(m.max(disc, m.float(0.0)) + m.float(1e-4));
            let bands =
                span(m, [-radius - aside, radius - aside], self.descent, tile.rows, Tile::BAND);
            let drift = m.float(self.shear * real(Tile::BAND));
            let (top, bottom) = (drift * bands[0], drift * bands[1]);
            let sides = [-radius - along - m.max(top, bottom), radius - along - m.min(top, bottom)];
            let strips = span(m, sides, self.stride, tile.columns, S::f32s::LEN);
            let reaches = is_inside
                & m.lt(m.float(0.0), disc)
                & m.lt(bands[0], bands[1])
                & m.lt(strips[0], strips[1]);
            if !m.may_hold(reaches) {
                continue;
            }

            let key = lattice.key(vertices.point(m, steps));
            let gradients = per_axis!(N, index => hash::gradient::<_, D>(m, key * m.uint(hash::CHANNEL[first + index])));
            let ramps = per_axis!(N, index => {
                // Without slopes, the weight of the sum goes into the gradient for nothing.
                let weight = m.float(scale(D) * if SLOPES { 1.0 } else { weights[index] });
                let terms = [offset, floats(m, self.across), floats(m, self.down)];
                per_axis!(3, term => m.dot(gradients[index], terms[term]) * weight)
            });
            let pushes = per_axis!(N, index => unskewed(m, per_axis!(D, axis => gradients[index][axis] * m.float(scale(D)))));
            let outward = unskewed(m, per_axis!(D, axis => offset[axis] * m.float(pull)));
            let reach = Reach { along, aside, disc, ramps, pushes, outward };
            let ends = [bands[0], bands[1], strips[0], strips[1]];
            let ends = per_axis!(4, end => m.to_int(ends[end]));
            for lane in set_bits(reaches.to_bitmask()) {
                let lane = lane % S::f32s::LEN;
                let ends = per_axis!(4, end => ends[end][lane] as usize);
                if is_sheared {
                    self.add_vertex::<S, N, SLOPES, true>(m, &reach, lane, ends, &sinks);
                } else {
                    self.add_vertex::<S, N, SLOPES, false>(m, &reach, lane, ends, &sinks);
                }
            }
        }
    }

    #[inline(always)]
    fn add_vertex<S: Simd, const N: usize, const SLOPES: bool, const SHEARED: bool>(
        &self,
        m: Lanes<S>,
        reach: &Reach<S::f32s, D, N>,
        lane: usize,
        [top, bottom, left, right]: [usize; 4],
        sinks: &Sinks<D, N>,
    ) {
        let lanes = S::f32s::LEN;
        let ramps =
            per_axis!(N, channel => per_axis!(3, term => all(m, reach.ramps[channel][term][lane])));
        let (mut chords, mut heights) = ([0.0; Tile::MOST_ROWS], [[0.0; Tile::MOST_ROWS]; N]);
        for index in 0..Tile::MOST_ROWS / lanes {
            let (rows, slots) = (counting(m, index * lanes), index * lanes..(index + 1) * lanes);
            let aside = m.fma(rows, m.float(self.descent), all(m, reach.aside[lane]));
            m.fma(-aside, aside, all(m, reach.disc[lane])).store_slice(&mut chords[slots.clone()]);
            for channel in 0..N {
                m.fma(rows, ramps[channel][2], ramps[channel][0])
                    .store_slice(&mut heights[channel][slots.clone()]);
            }
        }
        let slope_weights = per_axis!(N, channel => per_axis!(D, axis => all(m, sinks.slope_weights[channel][axis])));
        let pushes = per_axis!(N, channel => per_axis!(D, axis => all(m, reach.pushes[channel][axis][lane]) * slope_weights[channel][axis]));
        let descents = per_axis!(N, channel => per_axis!(D, axis => m.float(sinks.outward[1][axis]) * slope_weights[channel][axis]));
        for strip in left..right {
            let (columns, at) = (counting(m, strip * lanes), self.tile.at(strip * lanes, 0));
            let along = m.fma(columns, m.float(self.stride), all(m, reach.along[lane]));
            let (squared, rises) =
                (along * along, per_axis!(N, channel => columns * ramps[channel][1]));
            let outward = per_axis!(D, axis => m.fma(columns, m.float(sinks.outward[0][axis]), all(m, reach.outward[axis][lane])));
            let outward = per_axis!(N, channel => per_axis!(D, axis => outward[axis] * slope_weights[channel][axis]));
            // A row out of reach gains exact zeros.
            for band in top..bottom.min(Tile::MOST_ROWS / Tile::BAND) {
                let first = at + band * Tile::BAND * WIDEST;
                let values = per_axis!(N, channel => sinks.values[channel].run::<{ Tile::BAND * WIDEST }>(first));
                let slopes = per_axis!(N, channel => per_axis!(D, axis => sinks.slopes[channel][axis].run::<{ Tile::BAND * WIDEST }>(first)));
                for index in 0..Tile::BAND {
                    let (row, at) = (band * Tile::BAND + index, first % WIDEST + index * WIDEST);
                    let (number, chord) = (all(m, COUNTING[row]), all(m, chords[row]));
                    let closeness = if SHEARED {
                        let along = m.fma(number, m.float(self.shear), along);
                        m.fma(-along, along, chord)
                    } else {
                        chord - squared
                    };
                    let (weight, weight_slope) = falloff::<_, D>(m, closeness);
                    for channel in 0..N {
                        let (ramp, out) = (rises[channel] + heights[channel][row], values[channel]);
                        let term =
                            if SLOPES { ramp * m.float(sinks.weights[channel]) } else { ramp };
                        m.store(out, at, m.fma(weight, term, m.load(out.reader(), at)));
                        for axis in 0..if SLOPES { D } else { 0 } {
                            let (outward, out) = (
                                m.fma(number, descents[channel][axis], outward[channel][axis]),
                                slopes[channel][axis],
                            );
                            let sum =
                                m.fma(weight, pushes[channel][axis], m.load(out.reader(), at));
                            m.store(out, at, m.fma(weight_slope * ramp, outward, sum));
                        }
                    }
                }
            }
        }
    }
}
