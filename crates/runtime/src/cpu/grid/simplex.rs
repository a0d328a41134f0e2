//! Simplex noise, vertex by vertex: each that reaches a tile is hashed once, and listed as a disc.

use super::Vertices;
use super::canvas::{Canvas, Layer};
use super::discs::{Column, Discs, Layers, Linear, leeway};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::Registers;
use crate::cpu::tape::{Call, GridCall, WIDEST};
use crate::cpu::tile::{Ramp, Tile, real};
use fearless_simd::prelude::*;
use matgraph_kernels::simplex::{REACH_SQUARED, falloff_power, scale, unskewed};
use matgraph_kernels::{Exact, Lanes, Machine, hash, per_axis};
use std::ops::Range;

/// With fewer pixels than this for each vertex to try, going pixel by pixel is quicker.
const FEWEST_PIXELS: f64 = 30.0;

pub(super) fn suits(ramps: &[Ramp], tile: &Tile) -> bool {
    let vertices: f64 = ramps.iter().map(|ramp| ramp.extent(tile) + 2.0).product();
    vertices * FEWEST_PIXELS <= real(tile.samples() * (ramps.len() - 1).pow(2))
}

/// Paints the sums of some octaves, two channels at a time where they are alike.
pub(super) fn paint<S: Simd, const D: usize>(
    m: Lanes<S>,
    calls: &[GridCall],
    registers: &Registers,
    mut canvas: Canvas,
) {
    let (call, mut first) = (&calls[0].call, 0);
    while let Some(channel) = (first..4).find(|&channel| call.wants(channel)) {
        let is_pair = channel < 3
            && call.wants(channel + 1)
            && calls.iter().all(|GridCall { call, .. }| {
                weights::<D>(call, channel).1 == weights::<D>(call, channel + 1).1
            });
        let sum = match (is_pair, call.wants_slope(channel)) {
            (false, false) => sum::<S, D, 1, 0>,
            (true, false) => sum::<S, D, 2, 0>,
            (false, true) => sum::<S, D, 1, D>,
            (true, true) => sum::<S, D, 2, D>,
        };
        sum(m, calls, channel, registers, canvas.reborrow());
        first = channel + 1 + usize::from(is_pair);
    }
}

/// The weight of a channel's value, and those of its slopes over that.
#[inline(always)]
fn weights<const D: usize>(call: &Call, channel: usize) -> (f64, [f64; D]) {
    let value = call.sums[channel][0].map_or(1.0, |sum| sum.weight.into());
    (value, per_axis!(D, axis => f64::from(call.sum(channel, 1 + axis).weight) / value))
}

/// Paints `N` channels from `first` on, with their slopes along `A` axes.
fn sum<S: Simd, const D: usize, const N: usize, const A: usize>(
    m: Lanes<S>,
    calls: &[GridCall],
    first: usize,
    registers: &Registers,
    canvas: Canvas,
) {
    let layer = |channel, part| Layer::of(calls[0].call.sum(first + channel, part), registers);
    let mut layers = Layers::<N, A> {
        values: std::array::from_fn(|channel| layer(channel, 0)),
        slopes: std::array::from_fn(|channel| std::array::from_fn(|axis| layer(channel, 1 + axis))),
    };
    let paint = |discs: &mut Discs, layers, canvas: Canvas| {
        outlined!(m, discs.paint::<S, D, N, A>(m, layers, canvas))
    };
    Discs::with(|discs| {
        for grid in calls {
            let plane = Plane::<D>::new(grid, &canvas.tile);
            let mut vectors = 0..plane.vertices.vectors::<S>();
            while {
                outlined!(m, plane.list(m, &mut vectors, first..first + N, registers, discs));
                !vectors.is_empty()
            } {
                paint(discs, layers, Canvas::new(&canvas.tile));
                layers.values = layers.values.map(Layer::again);
                layers.slopes = layers.slopes.map(|slopes| slopes.map(Layer::again));
            }
        }
        paint(discs, layers, canvas);
    });
}

/// A tile in the space of one octave.
struct Plane<'a, const D: usize> {
    call: &'a Call,
    size: [usize; 2],
    /// Those that may reach it.
    vertices: Vertices<D>,
    /// From their corner to the top left pixel, in lattice coordinates.
    origin: [f64; D],
    /// The steps to the next column and the next row.
    steps: [[f64; D]; 2],
    /// Unit vectors in the plane, along the rows and at right angles to them; 0 if it collapses.
    frame: [[f64; D]; 2],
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

/// Adds some lanes of vectors to the end of columns.
#[derive(Clone, Copy)]
struct Appender<S: Simd> {
    m: Lanes<S>,
    count: usize,
    kept: S::mask32s,
}

impl<S: Simd> Appender<S> {
    #[inline(always)]
    fn column(self, column: &mut Column, vector: S::f32s) {
        column.store(self.m, self.count, vector.compress(self.kept));
    }

    #[inline(always)]
    fn linear(self, linear: &mut Linear, terms: [S::f32s; 3]) {
        for term in 0..3 {
            self.column(&mut linear.terms[term], terms[term]);
        }
    }
}

impl<'a, const D: usize> Plane<'a, D> {
    fn new(grid: &'a GridCall, tile: &Tile) -> Self {
        let ramps = per_axis!(D, axis => tile.ramp(grid.position[axis]));
        // A vertex reaches less than one cell along each lattice axis.
        let bounds = per_axis!(D, axis => ramps[axis].bounds(tile));
        let corner = per_axis!(D, axis => bounds[axis].0.floor());
        let counts = per_axis!(D, axis => bounds[axis].1.ceil() - corner[axis] + 1.0);
        let across = unskewed(Exact, per_axis!(D, axis => ramps[axis].across));
        let down = unskewed(Exact, per_axis!(D, axis => ramps[axis].down));
        let along = unit(across);
        let shear = Exact.dot(down, along);
        Self {
            call: &grid.call,
            size: [tile.columns, tile.rows],
            vertices: Vertices { corner, counts },
            origin: per_axis!(D, axis => ramps[axis].first - corner[axis]),
            steps: [across, down],
            frame: [along, unit(per_axis!(D, axis => down[axis] - along[axis] * shear))],
        }
    }

    /// Lists the vertices of some vectors that reach the tile, until the list is full.
    #[inline(always)]
    fn list<S: Simd>(
        &self,
        m: Lanes<S>,
        vectors: &mut Range<usize>,
        channels: Range<usize>,
        registers: &Registers,
        discs: &mut Discs,
    ) {
        // Scaled and turned positions have no shear beyond that of the rounded skew.
        discs.is_sheared |=
            Exact.dot(self.steps[1], self.frame[0]).abs() * real(Tile::MOST_ROWS) > 1e-7;
        let seeding = Seeding::<_, D>::load(m, self.call, registers, 0, true);
        let frame = [floats(m, self.frame[0]), floats(m, self.frame[1])];
        let [across, down] = [floats(m, self.steps[0]), floats(m, self.steps[1])];
        // Where a pass ends must not depend on the width of vectors.
        while !(discs.is_full() && vectors.start.is_multiple_of(WIDEST / S::f32s::LEN))
            && let Some(vector) = vectors.next()
        {
            let (steps, is_inside) = self.vertices.steps(m, vector);
            let offset =
                unskewed(m, per_axis!(D, axis => m.float(self.origin[axis]) - steps[axis]));
            let ways = [offset, across, down];
            let [along, aside] =
                per_axis!(2, axis => per_axis!(3, term => m.dot(ways[term], frame[axis])));
            let away = per_axis!(D, axis => m.fma(-aside[0], frame[1][axis], m.fma(-along[0], frame[0][axis], offset[axis])));
            let radius_squared = m.minus_square(m.float(REACH_SQUARED), away);
            let [middle, reach] = leeway(m, radius_squared, [along, aside], self.size);
            let kept = is_inside & m.lt(m.abs(middle), reach);
            if !m.may_hold(kept) {
                continue;
            }

            let append = Appender { m, count: discs.count, kept };
            discs.count += kept.to_bitmask().count_ones() as usize;
            append.column(&mut discs.radius_squared, radius_squared);
            append.linear(&mut discs.along, along);
            append.linear(&mut discs.aside, aside);
            let key = seeding.lattice().key(self.vertices.point(m, steps));
            for (index, channel) in channels.clone().enumerate() {
                let (weight, slope_weights) = weights::<D>(self.call, channel);
                let gradient = hash::gradient::<_, D>(m, key * m.uint(hash::CHANNEL[channel]));
                let gradient = per_axis!(D, axis => gradient[axis] * m.float(scale(D) * weight));
                append.linear(
                    &mut discs.ramps[index],
                    per_axis!(3, term => m.dot(gradient, ways[term])),
                );
                if !self.call.wants_slope(channel) {
                    continue;
                }
                // Slopes are in lattice coordinates, so both of their terms are unskewed once more.
                let (push, outward) =
                    (unskewed(m, gradient), per_axis!(3, term => unskewed(m, ways[term])));
                for axis in 0..D {
                    let pull = m.float(-2.0 * falloff_power(D) * slope_weights[axis]);
                    append.column(
                        &mut discs.pushes[index][axis],
                        push[axis] * m.float(slope_weights[axis]),
                    );
                    if index == 0 {
                        append.linear(
                            &mut discs.outward[axis],
                            per_axis!(3, term => outward[term][axis] * pull),
                        );
                    }
                }
            }
        }
    }
}
