//! The distance to the nearest feature, from the few features that can be nearest in a patch.

use super::canvas::{Canvas, Layer};
use super::{Vertices, set_bits, splat};
use crate::cpu::execute::outlined;
use crate::cpu::lattice::Seeding;
use crate::cpu::registers::Registers;
use crate::cpu::tape::{Call, GridCall};
use crate::cpu::tile::{COUNTING, Ramp, Tile, counting, real};
use fearless_simd::prelude::*;
use matgraph_ir::Metric;
use matgraph_kernels::{Lanes, Machine, cellular, per_axis};
use smallvec::SmallVec;
use std::hint::black_box;

/// A tile may span this many cells along each axis.
const WIDEST_SPAN: f64 = 9.0;
/// The nearest feature is at most this many cells away along any axis.
const REACH: f64 = 2.0;
const MOST_FEATURES: usize = 256;
const _: () = assert!(((WIDEST_SPAN + 1.0 + 2.0 * REACH) as usize).pow(2) <= MOST_FEATURES);
/// The columns and rows that share a list of candidates.
const PATCH: [usize; 2] = [32, 16];
const MOST_PATCHES: usize = Tile::MOST_COLUMNS / PATCH[0];
/// With no more candidates than this in a tile, it does not pay to narrow them for each patch.
const FEW: usize = 3;
/// The vectors of a row whose distances are in registers at once, for a band of rows.
const SPAN: usize = 2;

/// Further than any feature; for the spare lanes of a vector.
const FAR: f32 = 1e9;

/// For some features, the way from each to the top left pixel: in vectors, and one by one.
type Features<S> = SmallVec<[[<S as Simd>::f32s; 2]; MOST_FEATURES / 4]>;
type Candidates = SmallVec<[[f32; 2]; MOST_PATCHES * MOST_FEATURES]>;

pub(super) fn suits(ramps: &[Ramp], tile: &Tile) -> bool {
    ramps.iter().all(|ramp| ramp.extent(tile) < WIDEST_SPAN)
}

pub(super) fn nearest<S: Simd>(
    m: Lanes<S>,
    grid: &GridCall,
    metric: Metric,
    registers: &Registers,
    mut canvas: Canvas,
) {
    let tile = &{ canvas.tile };
    let ramps = |tile: &Tile| per_axis!(2, axis => tile.ramp(grid.position[axis]));
    let [x, y] = ramps(tile);
    let is_upright = metric == Metric::Euclidean && x.down == 0.0 && y.across == 0.0;
    let width = if suits(&[x, y], tile) { tile.columns } else { Tile::SQUARE };
    for left in (0..tile.columns).step_by(width) {
        let part = tile.part(left, width);
        let part = Part { call: &grid.call, registers, ramps: ramps(&part), part, left };
        if is_upright {
            outlined!(m, part.paint::<S, true>(m, Metric::Euclidean, canvas.reborrow()));
        } else {
            outlined!(m, part.paint::<S, false>(m, metric, canvas.reborrow()));
        }
    }
}

/// The columns of a tile from `left` on that share a list of features.
struct Part<'a> {
    call: &'a Call,
    registers: &'a Registers<'a>,
    ramps: [Ramp; 2],
    part: Tile,
    left: usize,
}

impl Part<'_> {
    /// Lists the way from each feature around the part to its top left pixel.
    #[inline(always)]
    fn find_features<S: Simd>(&self, m: Lanes<S>, features: &mut Features<S>) {
        let Self { call, registers, ramps, .. } = *self;
        let seeding = Seeding::<_, 2>::load(m, call, registers, 0, true);
        let lattice = seeding.lattice();
        let bounds = per_axis!(2, axis => ramps[axis].bounds(&self.part));
        let corner = per_axis!(2, axis => bounds[axis].0.floor() - REACH);
        let counts = per_axis!(2, axis => bounds[axis].1.floor() + REACH - corner[axis] + 1.0);
        let (cells, jitter) =
            (Vertices { corner, counts }, splat(m, registers.constant(call.jitter)));
        for vector in 0..cells.vectors::<S>() {
            let (steps, is_inside) = cells.steps(m, vector);
            let middle =
                per_axis!(2, axis => steps[axis] - m.float(ramps[axis].first - corner[axis] - 0.5));
            let to = cellular::feature(m, lattice.key(cells.point(m, steps)), jitter, middle);
            features.push(per_axis!(2, axis => m.select(is_inside, -to[axis], splat(m, FAR))));
        }
    }

    /// Adds to `kept` each feature that may be nearer, somewhere in a rectangle of pixels, than the
    /// one that is nearest in its middle (the filter of Kanungo and others, 2002).
    #[inline(always)]
    fn keep_near<S: Simd>(
        &self,
        m: Lanes<S>,
        metric: Metric,
        features: &[[S::f32s; 2]],
        [left, top, width, height]: [usize; 4],
        kept: &mut Candidates,
    ) {
        let (wide, high, ramps) = (0.5 * real(width - 1), 0.5 * real(height - 1), self.ramps);
        let middle = per_axis!(2, axis => m.float(ramps[axis].across * (real(left) + wide) + ramps[axis].down * (real(top) + high)));
        let size = per_axis!(2, axis => m.float(2.0 * (ramps[axis].across.abs() * wide + ramps[axis].down.abs() * high)));
        let (mut least, mut nearest) = (m.float(f32::MAX.into()), features[0]);
        for from in features {
            let measure = metric.measure(m, per_axis!(2, axis => from[axis] + middle[axis]));
            nearest =
                per_axis!(2, axis => m.select(m.lt(measure, least), from[axis], nearest[axis]));
            least = m.min(least, measure);
        }
        let best = splat(m, least.reduce_min());
        let lane = m.eq(least, best).to_bitmask().trailing_zeros() as usize % S::f32s::LEN;
        let nearest = per_axis!(2, axis => splat(m, nearest[axis][lane]));
        // The margin keeps rounding from dropping a feature that is nearest by a hair.
        let limit = best + m.float(1e-4);
        for from in features {
            let gain = match metric {
                Metric::Euclidean => {
                    m.dot(per_axis!(2, axis => m.abs(from[axis] - nearest[axis])), size)
                }
                _ => metric.measure(m, size),
            };
            let measure = metric.measure(m, per_axis!(2, axis => from[axis] + middle[axis]));
            for lane in set_bits(m.le(measure, limit + gain).to_bitmask()) {
                kept.push(per_axis!(2, axis => from[axis][lane % S::f32s::LEN]));
            }
        }
    }

    /// `UPRIGHT` says that each axis follows only the columns or only the rows.
    #[inline(always)]
    fn paint<S: Simd, const UPRIGHT: bool>(&self, m: Lanes<S>, metric: Metric, mut canvas: Canvas) {
        let Tile { columns, rows, .. } = self.part;
        let (mut features, mut kept) = (Features::<S>::new(), Candidates::new());
        self.find_features(m, &mut features);
        self.keep_near(m, metric, &features, [0, 0, columns, rows], &mut kept);
        let is_shared = kept.len() <= FEW || (columns <= PATCH[0] && rows <= PATCH[1]);
        if !is_shared {
            features.clear();
            for some in kept.chunks(S::f32s::LEN) {
                features.push(per_axis!(2, axis => S::f32s::from_fn(m.0, |lane| some.get(lane).map_or(FAR, |from| from[axis]))));
            }
        }
        let mut lists = [[0, kept.len()]; MOST_PATCHES];
        let (sum, offset) = (self.call.sum(0, 0), self.left);
        let (weight, layer) = (splat(m, sum.weight), Layer::of(sum, self.registers));
        let steps = per_axis!(2, axis => [m.float(self.ramps[axis].across), m.float(self.ramps[axis].down)]);
        for top in (0..rows).step_by(Tile::BAND) {
            if !is_shared && top % PATCH[1] == 0 {
                kept.clear();
                for (left, list) in (0..columns).step_by(PATCH[0]).zip(&mut lists) {
                    list[0] = kept.len();
                    self.keep_near(
                        m,
                        metric,
                        &features,
                        [left, top, PATCH[0], PATCH[1]],
                        &mut kept,
                    );
                    list[1] = kept.len();
                }
            }
            let kept = &kept[..];
            // LLVM would otherwise compute each row's offset in one lane, and then have to spread it.
            let numbers = black_box(per_axis!(Tile::BAND, row => splat(m, COUNTING[top + row])));
            for left in (0..columns).step_by(SPAN * S::f32s::LEN) {
                let columns = per_axis!(SPAN, index => counting(m, left + index * S::f32s::LEN));
                let ([first, end], mut best) =
                    (lists[left / PATCH[0]], [[splat(m, FAR); SPAN]; Tile::BAND]);
                for &[x, y] in &kept[first..end] {
                    for row in 0..Tile::BAND {
                        for index in 0..SPAN {
                            let (column, number) = (columns[index], numbers[row]);
                            let mut to = [
                                m.fma(column, steps[0][0], splat(m, x)),
                                m.fma(number, steps[1][1], splat(m, y)),
                            ];
                            if !UPRIGHT {
                                to = [
                                    m.fma(number, steps[0][1], to[0]),
                                    m.fma(column, steps[1][0], to[1]),
                                ];
                            }
                            best[row][index] = m.min(best[row][index], metric.measure(m, to));
                        }
                    }
                }
                // Adding zero clears the sign of a zero, as any sum does.
                let pixels = per_axis!(Tile::BAND, row => per_axis!(SPAN, index => m.fma(metric.distance(m, best[row][index]), weight, m.float(0.0))));
                canvas.put(m, layer, [offset + left, top], pixels);
            }
        }
    }
}
