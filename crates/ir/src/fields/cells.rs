//! Fields that are built of cells: cellular noise, `hash` and `checker`.

use super::octave::faded;
use super::{blurred, drawn, key, losses, salt};
use crate::{Builder, Field, Kernel, Metric, Operand, Value};
use matgraph_kernels::statistics::CellMoments;

/// The fields of cellular noise.
#[derive(Clone, Copy, Debug)]
pub struct Cells {
    /// The distance to the nearest feature.
    pub f1: Value,
    /// The distance to the second nearest.
    pub f2: Value,
    /// The distance to the border of the cell.
    pub edge: Value,
    /// A number in [0, 1) for the cell.
    pub id: Value,
    /// The nearest feature.
    pub center: Value,
}

/// Cellular noise in two or three dimensions. `jitter` is clamped to [0, 1].
pub fn cellular(b: &mut Builder, p: Value, jitter: Value, metric: Metric, seed: Value) -> Cells {
    let dimensions = b.width(p);
    let (key, jitter, footprint) = (key(b, seed, 2), b.clamp(jitter, 0.0, 1.0), b.footprint(p));
    let salt = salt(b, key, dimensions);
    let call = b.kernel(Kernel::Cellular(metric), &[p, salt, jitter]);
    let [f1, f2, edge] = [0, 1, 2].map(|which| {
        let CellMoments { means: [regular, half, free], deviation } =
            CellMoments::of(metric, dimensions, which);
        // The parabola through the means at a jitter of 0, a half and 1.
        let bend = 2.0 * (regular - 2.0 * half + free);
        let slope = b.mul_add(jitter, bend, free - regular - bend);
        let (mean, sharp) = (b.mul_add(slope, jitter, regular), b.field(call, Field::Value(which)));
        fade(b, sharp, footprint, DISTANCE_BANDWIDTH, mean, [deviation.powi(2), 1.0])
    });
    let id = b.field(call, Field::Id);
    Cells { f1, f2, edge, id: fade_id(b, id, footprint), center: b.field(call, Field::Center) }
}

/// One number in [0, 1) for each integer cell.
pub fn hash(b: &mut Builder, p: Value, seed: Value) -> Value {
    let (key, footprint) = (key(b, seed, 3), b.footprint(p));
    let salt = salt(b, key, b.width(p));
    let call = b.kernel(Kernel::Hash, &[p, salt]);
    let id = b.field(call, Field::Id);
    fade_id(b, id, footprint)
}

/// 0 or 1 by the parity of the integer cell. It is a product of square waves, which the filter
/// and the tiling pass both know how to treat.
pub fn checker(b: &mut Builder, p: Value) -> Value {
    let mut product = b.float(0.5);
    for x in b.components(p) {
        let pairs = b.mul(x, 0.5);
        let phase = b.fract(pairs);
        let is_odd = b.step(0.5, phase);
        let sign = b.mul_add(is_odd, -2.0, 1.0);
        product = b.mul(product, sign);
    }
    b.sub(0.5, product)
}

/// What is left of a pattern from afar.
#[derive(Clone, Copy, Debug)]
pub struct PatternMoments {
    /// Its mean.
    pub mean: Value,
    /// Its standard deviation.
    pub deviation: Value,
    /// Its RMS slope.
    pub slope: Value,
}

/// The pattern `x` of a position `p`, which has faded to its mean once a pixel is `size` wide.
pub fn fade_pattern(b: &mut Builder, x: Value, p: Value, size: Value, of: PatternMoments) -> Value {
    let (footprint, size) = (b.footprint(p), b.abs(size));
    let covered = b.div(footprint, size);
    let gone = faded(b, covered, 1.0);
    let [variance, slopes] = [of.deviation, of.slope].map(|moment| b.mul(moment, moment));
    let (smooth, losses) = (b.mix(x, of.mean, gone), losses(b, gone, footprint, variance, slopes));
    let smooth = blurred(b, smooth, losses);
    drawn(b, x, smooth)
}

/// A distance starts to fade at a small footprint, and is gone at one over this.
const DISTANCE_BANDWIDTH: f64 = 0.8;

fn fade_id(b: &mut Builder, id: Value, footprint: Value) -> Value {
    fade(b, id, footprint, 0.45, 0.5, [1.0 / 12.0, 0.0])
}

fn fade(
    b: &mut Builder,
    sharp: Value,
    footprint: Value,
    bandwidth: f64,
    mean: impl Operand,
    [variance, slopes]: [f64; 2],
) -> Value {
    let gone = faded(b, footprint, bandwidth);
    let (smooth, losses) = (b.mix(sharp, mean, gone), losses(b, gone, footprint, variance, slopes));
    let smooth = blurred(b, smooth, losses);
    drawn(b, sharp, smooth)
}
