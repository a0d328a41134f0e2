//! The distance to the nearest feature, from the few features that can be nearest in a tile.

use super::{Vertices, columns, set_bits, splat};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::{Registers, Vectors};
use crate::cpu::tape::{Call, WIDEST};
use crate::cpu::tile::{COUNTING, Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_ir::Metric;
use matgraph_kernels::{Lanes, Machine, cellular, per_axis};

/// A tile may span this many cells along each axis.
const WIDEST_SPAN: f64 = 6.0;
/// The nearest feature is at most this many cells away along any axis.
const REACH: f64 = 2.0;
const MOST_FEATURES: usize =
    ((WIDEST_SPAN + 1.0 + 2.0 * REACH) as usize).pow(2).next_multiple_of(WIDEST);
/// The rows that share a list of candidates, for each vector of columns.
const PATCH_ROWS: usize = 16;

/// Runs the call, or returns false if this path does not suit it.
pub(super) fn nearest<S: Simd>(
    m: Lanes<S>,
    call: &Call,
    metric: Metric,
    ramps: [Ramp; 2],
    tile: &Tile,
    registers: &Registers,
) -> bool {
    let suits = ramps.iter().all(|ramp| ramp.extent(tile) < WIDEST_SPAN);
    match metric {
        _ if !suits => {}
        Metric::Euclidean => outlined!(m, run(m, call, Metric::Euclidean, ramps, tile, registers)),
        _ => outlined!(m, run(m, call, metric, ramps, tile, registers)),
    }
    suits
}

/// For each axis, the way from each feature to the top left pixel.
struct Features {
    from: [[f32; MOST_FEATURES]; 2],
    count: usize,
}

impl Features {
    /// The spare lanes of a vector are never the nearest.
    const NONE: Self = Self { from: [[1e9; MOST_FEATURES]; 2], count: 0 };

    #[inline(always)]
    fn around<S: Simd>(
        m: Lanes<S>,
        call: &Call,
        ramps: [Ramp; 2],
        tile: &Tile,
        registers: &Registers,
    ) -> Self {
        let seeding = Seeding::<_, 2>::load(m, call, registers, 0, true);
        let lattice = seeding.lattice();
        let bounds = per_axis!(2, axis => ramps[axis].bounds(tile));
        let corner = per_axis!(2, axis => bounds[axis].0.floor() - REACH);
        let counts = per_axis!(2, axis => bounds[axis].1.floor() + REACH - corner[axis] + 1.0);
        let (cells, jitter) =
            (Vertices { corner, counts }, splat(m, registers.constant(call.jitter)));
        let mut features = Self::NONE;
        for vector in 0..cells.vectors::<S>() {
            let (steps, is_inside) = cells.steps(m, vector);
            let middle =
                per_axis!(2, axis => steps[axis] - m.float(ramps[axis].first - corner[axis] - 0.5));
            let to = cellular::feature(m, lattice.key(cells.point(m, steps)), jitter, middle);
            for axis in 0..2 {
                m.select(is_inside, -to[axis], m.float(1e9))
                    .store_slice(&mut features.from[axis][features.count..][..S::f32s::LEN]);
            }
            features.count += S::f32s::LEN;
        }
        features
    }

    /// How far a vector of features is from a point, along each axis.
    #[inline(always)]
    fn apart<S: Simd>(&self, m: Lanes<S>, first: usize, point: [S::f32s; 2]) -> [S::f32s; 2] {
        per_axis!(2, axis => m.abs(S::f32s::from_slice(m.0, &self.from[axis][first..][..S::f32s::LEN]) + point[axis]))
    }

    /// Lists in `kept` each feature that may be the nearest somewhere in a rectangle of pixels.
    #[inline(always)]
    fn near<S: Simd>(
        &self,
        m: Lanes<S>,
        metric: Metric,
        ramps: [Ramp; 2],
        [left, top, width, height]: [usize; 4],
        kept: &mut Self,
    ) {
        let number = |count: usize| count as i32 as f32;
        let (half_width, half_height) = (0.5 * number(width - 1), 0.5 * number(height - 1));
        let steps = per_axis!(2, axis => [ramps[axis].across as f32, ramps[axis].down as f32]);
        let middle = per_axis!(2, axis => splat(m, steps[axis][0] * (number(left) + half_width) + steps[axis][1] * (number(top) + half_height)));
        // The margin keeps rounding from dropping a feature that is nearest by a hair.
        let half = per_axis!(2, axis => splat(m, steps[axis][0].abs() * half_width + steps[axis][1].abs() * half_height + 1e-5));
        let (mut limit, firsts) = (m.float(1e9), (0..self.count).step_by(S::f32s::LEN));
        for first in firsts.clone() {
            let apart = self.apart(m, first, middle);
            limit = m.min(limit, metric.measure(m, per_axis!(2, axis => apart[axis] + half[axis])));
        }
        let limit = splat(m, limit.reduce_min());
        kept.count = 0;
        for first in firsts {
            let apart = self.apart(m, first, middle);
            let least = metric
                .measure(m, per_axis!(2, axis => m.max(apart[axis] - half[axis], m.float(0.0))));
            for lane in set_bits(m.le(least, limit).to_bitmask()) {
                for axis in 0..2 {
                    kept.from[axis][kept.count] = self.from[axis][first + lane];
                }
                kept.count += 1;
            }
        }
    }
}

#[inline(always)]
fn run<S: Simd>(
    m: Lanes<S>,
    call: &Call,
    metric: Metric,
    ramps: [Ramp; 2],
    tile: &Tile,
    registers: &Registers,
) {
    /// With no more candidates than this, it does not pay to narrow them for each patch.
    const FEW: usize = 3;
    let (mut in_tile, mut in_patch) = (Features::NONE, Features::NONE);
    Features::around(m, call, ramps, tile, registers).near(
        m,
        metric,
        ramps,
        [0, 0, tile.columns, tile.rows],
        &mut in_tile,
    );
    let sum = call.sum(0, 0);
    let (out, onto, weight) =
        (registers.writer(sum.out), registers.reader(sum.onto), splat(m, sum.weight));
    let down = per_axis!(2, axis => m.float(ramps[axis].down));
    for left in columns::<S>(tile) {
        let across = per_axis!(2, axis => line(m, 0.0, ramps[axis].across, counting(m, left)));
        for top in (0..tile.rows).step_by(PATCH_ROWS) {
            let numbers = &COUNTING[top..top + PATCH_ROWS];
            let mut best = [m.float(1e9); PATCH_ROWS];
            let features = if in_tile.count <= FEW {
                &in_tile
            } else {
                in_tile.near(
                    m,
                    metric,
                    ramps,
                    [left, top, S::f32s::LEN, PATCH_ROWS],
                    &mut in_patch,
                );
                &in_patch
            };
            for index in 0..features.count {
                let start = per_axis!(2, axis => across[axis] + features.from[axis][index]);
                for row in 0..PATCH_ROWS {
                    let to = per_axis!(2, axis => m.fma(splat(m, numbers[row]), down[axis], start[axis]));
                    best[row] = m.min(best[row], metric.measure(m, to));
                }
            }
            for row in 0..PATCH_ROWS {
                if top + row < tile.rows {
                    let at = tile.at(left, top + row);
                    m.store(
                        out,
                        at,
                        m.fma(metric.distance(m, best[row]), weight, m.load(onto, at)),
                    );
                }
            }
        }
    }
}
