//! Averages of steps and waves over a box of a given width. At width 0 each is the sharp function.

use crate::{Builder, Prim, Value};

/// The variance of a box one unit wide.
pub(super) const BOX_VARIANCE: f64 = 1.0 / 12.0;

/// A rise from 0 to 1.
#[derive(Clone, Copy)]
pub(super) enum Rise {
    /// At once, at `edge`; the edge itself is high if `inclusive`.
    Step { edge: Value, inclusive: bool },
    /// A `smoothstep` between ordered edges.
    Smooth { low: Value, high: Value },
}

impl Rise {
    fn ends(self) -> (Value, Value) {
        match self {
            Self::Step { edge, .. } => (edge, edge),
            Self::Smooth { low, high } => (low, high),
        }
    }

    /// Makes `body` a function of this rise, `x` and `width`, under the name for its kind of rise.
    /// `period` is what else it depends on.
    fn function(
        self,
        b: &mut Builder,
        ([step, smooth], period): ([&'static str; 2], f64),
        x: Value,
        width: Value,
        body: impl FnOnce(Self, &mut Builder, Value, Value) -> Value,
    ) -> Value {
        if b.is(width, 0.0) {
            return body(self, b, x, width);
        }
        let (x, width, period) = (("x", x), ("width", width), b.float(period));
        match self {
            Self::Step { edge, inclusive } => {
                let captured = [period, b.truth(inclusive)];
                b.function(step, [("edge", edge), x, width], &captured, |b, [edge, x, width]| {
                    body(Self::Step { edge, inclusive }, b, x, width)
                })
            }
            Self::Smooth { low, high } => b.function(
                smooth,
                [("low", low), ("high", high), x, width],
                &[period],
                |b, [low, high, x, width]| body(Self::Smooth { low, high }, b, x, width),
            ),
        }
    }

    /// The average around `x`.
    pub fn blurred(self, b: &mut Builder, x: Value, width: Value) -> Value {
        self.function(b, (["filtered_step", "filtered_smoothstep"], 0.0), x, width, Self::average)
    }

    fn average(self, b: &mut Builder, x: Value, width: Value) -> Value {
        match self {
            Self::Step { edge, inclusive } => {
                let is_past = if inclusive { b.le(edge, x) } else { b.lt(edge, x) };
                let (sharp, past) = (b.select(is_past, 1.0, 0.0), b.sub(x, edge));
                let widths = b.div(past, width);
                let ramp = b.add(widths, 0.5);
                let (ramp, is_wide) = (b.clamp(ramp, 0.0, 1.0), b.lt(1e-30, width));
                let (ramp, sharp) = (b.name(ramp, "ramp"), b.name(sharp, "sharp"));
                b.select(is_wide, ramp, sharp)
            }
            // A smoothstep spreads with a variance of its span squared over 20; add the box's.
            Self::Smooth { low, high } => {
                let (span, squared) = (b.sub(high, low), b.mul(width, width));
                let own = b.mul(span, span);
                let total = b.mul_add(squared, 20.0 * BOX_VARIANCE, own);
                let widened = b.sqrt(total);
                let growth = b.sub(widened, span);
                let margin = b.mul(growth, 0.5);
                let is_wide = b.lt(0.0, width);
                let margin = b.select(is_wide, margin, 0.0);
                let margin = b.name(margin, "margin");
                let (low, high) = (b.sub(low, margin), b.add(high, margin));
                b.smoothstep(low, high, x)
            }
        }
    }

    /// The average around a distance, which rises again beyond 0. Without this, a line thinner
    /// than a pixel would keep half its strength instead of fading.
    pub fn mirrored(self, b: &mut Builder, x: Value, width: Value) -> Value {
        let beyond = b.neg(x);
        let (near, far) = (self.blurred(b, x, width), self.blurred(b, beyond, width));
        let (both, is_line) = (b.add(near, far), b.le(0.0, self.ends().0));
        let both = b.min(both, 1.0);
        b.select(is_line, both, near)
    }

    /// The average of the stripes that this makes of a sawtooth that rises to `period`.
    pub fn striped(self, b: &mut Builder, saw: Value, period: f64, width: Value) -> Value {
        let names = ["striped_step", "striped_smoothstep"];
        self.function(b, (names, period), saw, width, |rise, b, saw, width| {
            rise.average_of_stripes(b, saw, period, width)
        })
    }

    fn average_of_stripes(self, b: &mut Builder, saw: Value, period: f64, width: Value) -> Value {
        let plain = self.blurred(b, saw, width);
        let (phase, width) = (b.div(saw, period), b.div(width, period));
        let (mean, wraps) = periodic_mean(b, phase, width, |b, phase| {
            let x = b.mul(phase, period);
            let area = self.integral(b, x);
            b.div(area, period)
        });
        // The difference of integrals loses its digits when the box is narrow.
        let is_wide = b.lt(1.0 / 256.0, width);
        let needs_integral = b.prim(Prim::Or, &[wraps, is_wide]);
        b.select(needs_integral, mean, plain)
    }

    fn integral(self, b: &mut Builder, x: Value) -> Value {
        let (low, high) = self.ends();
        let (beyond, past, span) = (b.sub(x, high), b.sub(x, low), b.sub(high, low));
        let (flat, t) = (b.max(beyond, 0.0), b.div(past, span));
        let t = b.clamp(t, 0.0, 1.0);
        let (squared, rest) = (b.mul(t, t), b.mul_add(t, -0.5, 1.0));
        let (cubed, scale) = (b.mul(squared, t), b.mul(rest, span));
        b.mul_add(cubed, scale, flat)
    }
}

/// The mean around `phase` of a function in [0, 1] with period 1, from its integral over one
/// period; and whether the box crosses the end of a period.
fn periodic_mean(
    b: &mut Builder,
    phase: Value,
    width: Value,
    integral: impl Fn(&mut Builder, Value) -> Value,
) -> (Value, Value) {
    let [[from, first], [to, last]] =
        [(-0.5, "start", "first_lap"), (0.5, "end", "last_lap")].map(|(side, name, lap_name)| {
            let end = b.mul_add(width, side, phase);
            let lap = b.floor(end);
            [b.name(end, name), b.name(lap, lap_name)]
        });
    let ends = [b.float(0.0), b.float(1.0), b.sub(from, first), b.sub(to, last)];
    let [start, end, from, to] = ends.map(|end| integral(b, end));
    let (laps, each, part) = (b.sub(last, first), b.sub(end, start), b.sub(to, from));
    let area = b.mul_add(laps, each, part);
    let area = b.name(area, "area");
    let mean = b.div(area, width);
    (b.clamp(mean, 0.0, 1.0), b.lt(first, last))
}

/// The average of a sawtooth from 0 to 1.
pub(super) fn sawtooth(b: &mut Builder, phase: Value, width: Value) -> Value {
    b.function("filtered_fract", [("phase", phase), ("width", width)], &[], |b, [phase, width]| {
        let (mean, wraps) = periodic_mean(b, phase, width, |b, x| {
            let squared = b.mul(x, x);
            b.mul(squared, 0.5)
        });
        b.select(wraps, mean, phase)
    })
}

/// The mean of `|x|` when `x` has lost `variance`. The factor lies between a Gaussian's 0.64 and a
/// sine's 0.81.
pub(super) fn magnitude(b: &mut Builder, x: Value, variance: Value) -> Value {
    let (squared, sharp, is_wide) = (b.mul(x, x), b.abs(x), b.lt(0.0, variance));
    let total = b.mul_add(variance, 0.75, squared);
    let smooth = b.sqrt(total);
    b.select(is_wide, smooth, sharp)
}

/// The mean of `x^y` when a positive `x` has lost `variance`, taking `x` to be either 0 or one
/// other number. That is exact for a square, and keeps thin bright lines bright from afar.
pub(super) fn power(b: &mut Builder, sharp: Value, x: Value, y: Value, variance: Value) -> Value {
    let excess = b.div(variance, x);
    let peak = b.add(x, excess);
    // Near 0 the estimate of the variance can be larger than any value up to 1 could have.
    let (ceiling, lowered) = (b.max(x, 1.0), b.sub(y, 1.0));
    let peak = b.min(peak, ceiling);
    let peak = b.name(peak, "peak");
    let gain = b.pow(peak, lowered);
    let (smooth, both) = (b.mul(x, gain), [b.lt(0.0, x), b.lt(0.0, variance)]);
    let applies = b.prim(Prim::And, &both);
    b.select(applies, smooth, sharp)
}

/// The mean of a root of a distance. A box centred on the cusp has the mean of a point a little
/// way out, and the root is close to its own mean from there on. `exponent` is the value of `y`.
pub(super) fn blunt_root(
    b: &mut Builder,
    x: Value,
    y: Value,
    exponent: f64,
    width: Value,
) -> Value {
    let nearest = b.mul(width, 0.5 * (1.0 + exponent).powf(-1.0 / exponent));
    let blunt = b.max(x, nearest);
    b.pow(blunt, y)
}
