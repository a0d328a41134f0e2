//! The distance to the nearest feature, from the few features that can be nearest in a tile.

use super::canvas::{Canvas, SPAN};
use super::{Vertices, set_bits, splat};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::Registers;
use crate::cpu::tape::{Call, GridCall, WIDEST};
use crate::cpu::tile::{COUNTING, Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_ir::Metric;
use matgraph_kernels::{Lanes, Machine, cellular, per_axis};

/// A tile may span this many cells along each axis.
const WIDEST_SPAN: f64 = 9.0;
/// The nearest feature is at most this many cells away along any axis.
const REACH: f64 = 2.0;
const MOST_FEATURES: usize =
    ((WIDEST_SPAN + 1.0 + 2.0 * REACH) as usize).pow(2).next_multiple_of(WIDEST);
/// The rows that share a list of candidates.
const PATCH_ROWS: usize = 16;
/// With no more candidates than this in a tile, it does not pay to narrow them for each patch.
const FEW: usize = 2;
/// The rows whose distances are in registers at once.
const ROWS: usize = 2;

pub(super) fn suits(ramps: &[Ramp], tile: &Tile) -> bool {
    ramps.iter().all(|ramp| ramp.extent(tile) < WIDEST_SPAN)
}

pub(super) fn nearest<S: Simd>(
    m: Lanes<S>,
    grid: &GridCall,
    metric: Metric,
    tile: &Tile,
    registers: &Registers,
    mut canvas: Canvas,
) {
    let ramps = |tile: &Tile| per_axis!(2, axis => tile.ramp(grid.position[axis]));
    let [x, y] = ramps(tile);
    let is_upright = metric == Metric::Euclidean && x.down == 0.0 && y.across == 0.0;
    let width = if suits(&[x, y], tile) { tile.columns } else { tile.square().columns };
    for left in (0..tile.columns).step_by(width) {
        let part = tile.part(left, width);
        let part = Part { call: &grid.call, registers, ramps: ramps(&part), part, tile, left };
        if is_upright {
            outlined!(m, part.paint::<S, true>(m, Metric::Euclidean, &mut canvas));
        } else {
            outlined!(m, part.paint::<S, false>(m, metric, &mut canvas));
        }
    }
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

/// The columns of a tile from `left` on that share a list of features.
struct Part<'a> {
    call: &'a Call,
    registers: &'a Registers<'a>,
    ramps: [Ramp; 2],
    part: Tile,
    tile: &'a Tile,
    left: usize,
}

impl Part<'_> {
    /// `UPRIGHT` says that each axis follows only the columns or only the rows.
    #[inline(always)]
    fn paint<S: Simd, const UPRIGHT: bool>(
        &self,
        m: Lanes<S>,
        metric: Metric,
        canvas: &mut Canvas,
    ) {
        let Self { call, registers, ramps, part: ref tile, .. } = *self;
        let (mut in_tile, mut in_patch) = (Features::NONE, Features::NONE);
        Features::around(m, call, ramps, tile, registers).near(
            m,
            metric,
            ramps,
            [0, 0, tile.columns, tile.rows],
            &mut in_tile,
        );
        let (width, weight) = (SPAN * S::f32s::LEN, splat(m, call.sum(0, 0).weight));
        for top in (0..tile.rows).step_by(PATCH_ROWS) {
            for left in (0..tile.columns).step_by(width) {
                let features = if in_tile.count <= FEW {
                    &in_tile
                } else {
                    in_tile.near(m, metric, ramps, [left, top, width, PATCH_ROWS], &mut in_patch);
                    &in_patch
                };
                let across = per_axis!(2, axis => per_axis!(SPAN, index => line(m, 0.0, ramps[axis].across, counting(m, left + index * S::f32s::LEN))));
                for top in (top..tile.rows.min(top + PATCH_ROWS)).step_by(ROWS) {
                    let down = per_axis!(2, axis => per_axis!(ROWS, row => splat(m, COUNTING[top + row]) * m.float(ramps[axis].down)));
                    let mut best = [[m.float(1e9); SPAN]; ROWS];
                    for (&x, &y) in features.from[0][..features.count].iter().zip(&features.from[1])
                    {
                        for row in 0..ROWS {
                            for index in 0..SPAN {
                                let mut to = [across[0][index] + x, down[1][row] + y];
                                if !UPRIGHT {
                                    to = [to[0] + down[0][row], to[1] + across[1][index]];
                                }
                                best[row][index] = m.min(best[row][index], metric.measure(m, to));
                            }
                        }
                    }
                    for row in 0..ROWS {
                        let pixels =
                            per_axis!(SPAN, index => metric.distance(m, best[row][index]) * weight);
                        canvas.put(m, self.tile, self.left + left, top + row, pixels);
                    }
                }
            }
        }
    }
}
