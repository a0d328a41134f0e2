//! The distance to the nearest feature, from the few features that can be nearest in a tile.

use super::{Ramp, Tile, counting, line, scalar_lattice};
use crate::cpu::lattice::outlined;
use crate::cpu::registers::Registers;
use crate::cpu::tape::Call;
use fearless_simd::prelude::*;
use matgraph_ir::Metric;
use matgraph_kernels::{Exact, Lanes, Machine, cellular, per_axis};

/// A tile may span this many cells along each axis.
const WIDEST_SPAN: f64 = 3.0;
/// The nearest feature is at most this many cells away along any axis.
const REACH: f64 = 2.0;
const MOST_FEATURES: usize = ((WIDEST_SPAN + 1.0 + 2.0 * REACH) as usize).pow(2);

/// Runs the call, or returns false if this path does not suit it.
pub(super) fn nearest<S: Simd>(
    m: Lanes<S>,
    call: &Call,
    metric: Metric,
    ramps: [Ramp; 2],
    tile: &Tile,
    registers: &Registers,
) -> bool {
    let suits = call.wants_only_f1() && ramps.iter().all(|ramp| ramp.extent(tile) < WIDEST_SPAN);
    match metric {
        _ if !suits => {}
        Metric::Euclidean => outlined!(m, run(m, call, Metric::Euclidean, ramps, tile, registers)),
        _ => outlined!(m, run(m, call, metric, ramps, tile, registers)),
    }
    suits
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
    let sum = call.sum(0, 0);
    let mut periods = super::no_periods();
    let (lattice, jitter) = (
        scalar_lattice::<2>(call, registers, &mut periods),
        f64::from(registers.constant(call.jitter)),
    );
    let bounds = ramps.map(|ramp| ramp.bounds(tile));
    // The least and the greatest measure from the tile's box to a box along each axis.
    let nearest = |to: [(f64, f64); 2]| {
        metric.measure(Exact, per_axis!(2, axis => (to[axis].0 - bounds[axis].1).max(bounds[axis].0 - to[axis].1).max(0.0)))
    };
    let farthest = |to: [f64; 2]| {
        metric.measure(
            Exact,
            per_axis!(2, axis => (to[axis] - bounds[axis].0).max(bounds[axis].1 - to[axis])),
        )
    };

    let (mut features, mut count, mut limit) = ([(0.0, [0.0; 2]); MOST_FEATURES], 0, f64::MAX);
    let [columns, rows] = bounds.map(|(low, high)| outward(low.floor(), high.floor()));
    for cell in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
        if nearest(cell.map(|low| (low, low + 1.0))) <= limit {
            let offset = cellular::feature::<_, 2>(Exact, lattice.key(cell), jitter);
            let feature = per_axis!(2, axis => cell[axis] + 0.5 + offset[axis]);
            features[count] = (
                nearest(feature.map(|x| (x, x))),
                per_axis!(2, axis => ramps[axis].first - feature[axis]),
            );
            (count, limit) = (count + 1, limit.min(farthest(feature)));
        }
    }

    let (best, out, onto) =
        (registers.writer(call.spare), registers.writer(sum.out), registers.reader(sum.onto));
    let mut candidates = features[..count].iter().filter(|feature| feature.0 <= limit).peekable();
    let mut is_first = true;
    while let Some((_, from)) = candidates.next() {
        let is_last = candidates.peek().is_none();
        for left in (0..tile.columns).step_by(S::f32s::LEN) {
            let starts =
                per_axis!(2, axis => line(m, from[axis], ramps[axis].across, counting(m, left)));
            for row in 0..tile.rows.min(Tile::MOST_ROWS) {
                let (at, row) =
                    (row * tile.columns + left, S::f32s::splat(m.0, super::COUNTING[row]));
                let own = metric.measure(
                    m,
                    per_axis!(2, axis => m.fma(row, m.float(ramps[axis].down), starts[axis])),
                );
                let measure = if is_first { own } else { m.min(own, best.load(m, at)) };
                if is_last {
                    out.store(
                        m,
                        at,
                        m.fma(
                            metric.distance(m, measure),
                            m.float(sum.weight.into()),
                            onto.load(m, at),
                        ),
                    );
                } else {
                    best.store(m, at, measure);
                }
            }
        }
        is_first = false;
    }
}

/// The cells from `low` to `high`, and then those within reach on either side.
fn outward(low: f64, high: f64) -> impl Iterator<Item = f64> + Clone {
    (0..=(high - low) as i32).map(move |step| low + f64::from(step)).chain([
        low - 1.0,
        high + 1.0,
        low - REACH,
        high + REACH,
    ])
}
