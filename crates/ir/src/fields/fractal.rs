//! Sums of octaves: fbm, turbulence, ridges, eroded terrain, and the warp that is made of them.

use super::octave::{FAMILY, Octave, faded, place, to_lattice};
use super::{blurred, key, losses, salt};
use crate::{Basis, Builder, Operand, Prim, Scope, ScopeKind, Type, Value};
use matgraph_kernels::statistics::Moments;

/// The most octaves that a fractal may have.
pub const MAX_OCTAVES: u32 = 32;
/// The largest gain or lacunarity whose last power is still finite; larger ones act as this.
const MAX_RATIO: f64 = 16.0;

/// What is summed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// The noise.
    Fbm,
    /// Its magnitude.
    Turbulence,
    /// The square of one minus its magnitude (Musgrave's ridged multifractal).
    Ridge {
        /// Whether each octave is scaled by the one before.
        weighted: bool,
    },
    /// The noise over `1 + damping * |slope|²`, where `slope` sums the gradients of the octaves so
    /// far, each scaled to an RMS length of 1 (after Inigo Quilez). Needs a built-in basis and one
    /// channel.
    Eroded {
        /// How strongly slopes are smoothed.
        damping: Value,
    },
}

/// The settings of a fractal.
#[derive(Clone, Copy, Debug)]
pub struct Fractal {
    /// What is summed.
    pub shape: Shape,
    /// 1 to [`MAX_OCTAVES`].
    pub octaves: u32,
    /// The ratio of frequencies; its sign is ignored.
    pub lacunarity: Value,
    /// The ratio of amplitudes; its sign is ignored.
    pub gain: Value,
    /// Radians that each octave turns in `xy`; ignored in one dimension.
    pub rotate: Value,
    /// An integer.
    pub seed: Value,
    /// The number of independent components, 1 to 4.
    pub channels: usize,
    /// Whether amplitudes sum to 1, rather than start at 0.5.
    pub normalize: bool,
}

/// A fractal of a built-in noise.
pub fn fractal(b: &mut Builder, p: Value, basis: Basis, settings: &Fractal) -> Value {
    let moments = Moments::of_noise(basis, b.width(p));
    let footprint = b.footprint(p);
    // Unless octaves turn, the skew is done once, before the function.
    let turns = b.width(p) > 1 && !b.is(settings.rotate, 0.0);
    let p = if turns { p } else { to_lattice(b, p, basis) };
    let mut sum = OpenFractal::new(b, p, settings);
    let footprint = b.variable_argument(sum.function, footprint, "footprint");
    let footprint = b.mul(footprint, sum.frequency);
    let footprint = b.name(footprint, "cells_per_pixel");
    // A crease holds finer detail than the noise that it folds, so it fades sooner.
    let (mean, deviation, steepness, fineness) = match settings.shape {
        Shape::Fbm | Shape::Eroded { .. } => (0.0, moments.deviation, 1.0, 1.0),
        Shape::Turbulence => (
            moments.magnitude,
            (moments.deviation.powi(2) - moments.magnitude.powi(2)).sqrt(),
            1.0,
            1.25,
        ),
        Shape::Ridge { .. } => (
            moments.ridge,
            moments.ridge_deviation,
            2.0 * moments.ridge.sqrt(),
            1.25 + 1.1 * moments.ridge_decay(),
        ),
    };
    let gone = faded(b, footprint, moments.bandwidth * fineness);
    let lattice_p = if turns { to_lattice(b, sum.turned, basis) } else { sum.turned };
    let octave = Octave::open(b, lattice_p, sum.frequency, sum.key, gone, basis);
    let noise = octave.value(b, settings.channels);
    let noise = b.name(noise, "noise");
    let shaped = shape(b, noise, settings.shape, |b| {
        blunt_magnitude(b, noise, settings.shape, footprint, &moments)
    });
    let term = octave.fade(b, shaped, mean);
    let mut term = b.name(term, "term");
    let mut weight = b.float(1.0);
    match settings.shape {
        Shape::Ridge { weighted: true } => {
            weight = sum.ridge_weight(b);
            // The weight is clamped, so its mean is not the weight of the mean.
            let [slope, bend] = moments.ridge_weight;
            let factor = b.mul_add(weight, -bend, slope);
            let (sharp, mean) = (next_ridge_weight(b, shaped, weight), b.mul(weight, factor));
            let next = octave.fade(b, sharp, mean);
            b.set_next(weight, next);
        }
        Shape::Eroded { damping } => {
            let slope = octave.slope(b);
            let slope = to_lattice(b, slope, basis);
            let slope = octave.fade(b, slope, 0.0);
            weight = sum.erosion(b, slope, moments.slope, damping);
        }
        _ => {}
    }
    octave.close(b);
    term = b.mul(term, weight);
    let strength = b.mul(sum.amplitude, weight);
    let power = b.mul(strength, strength);
    let lost = losses(b, gone, footprint, deviation.powi(2), (moments.slope * steepness).powi(2));
    let lost = [(lost[0], "lost_variance"), (lost[1], "lost_slopes")]
        .map(|(loss, name)| sum.total(b, name, loss, power));
    let lost = lost.map(|loss| b.exit(sum.function, loss));
    sum.is_bounded = true;
    let value = sum.close(b, term);
    blurred(b, value, lost)
}

/// `|noise|` over a pixel: the crease is cut off at about the change across the pixel, and the
/// rest is lowered to keep the mean. The constants are fitted to a box filter.
fn blunt_magnitude(
    b: &mut Builder,
    noise: Value,
    of: Shape,
    footprint: Value,
    moments: &Moments,
) -> Value {
    let blur = b.mul(footprint, 0.231 * moments.slope / moments.magnitude);
    let blur = b.min(blur, 1.0);
    let blur = b.name(blur, "blur");
    let (magnitude, floor, squared) =
        (b.abs(noise), b.mul(blur, 1.15 * moments.magnitude), b.mul(blur, blur));
    // The more often a noise is near 0, the more the floor adds.
    let added = 2.1 * (1.0 - moments.magnitude / moments.deviation)
        + if of == Shape::Turbulence { 0.0 } else { 0.85 * moments.ridge_decay().powi(2) };
    let kept = b.mul_add(squared, -added, 1.0);
    let (floor, kept) = (b.name(floor, "crease"), b.name(kept, "kept"));
    let blunt = b.max(magnitude, floor);
    b.mul(blunt, kept)
}

fn shape(
    b: &mut Builder,
    noise: Value,
    shape: Shape,
    magnitude: impl FnOnce(&mut Builder) -> Value,
) -> Value {
    match shape {
        Shape::Fbm | Shape::Eroded { .. } => noise,
        Shape::Turbulence => magnitude(b),
        Shape::Ridge { .. } => {
            let magnitude = magnitude(b);
            let crest = b.sub(1.0, magnitude);
            let crest = b.name(crest, "crest");
            b.mul(crest, crest)
        }
    }
}

fn next_ridge_weight(b: &mut Builder, ridge: Value, weight: Value) -> Value {
    let weighted = b.mul(ridge, weight);
    let doubled = b.mul(weighted, 2.0);
    b.min(doubled, 1.0)
}

/// A fractal whose loop is open, for a basis that the caller supplies: evaluate it at
/// [`position`](Self::position) with [`seed`](Self::seed), then call [`finish`](Self::finish).
/// Such a basis filters itself.
pub struct OpenFractal {
    settings: Fractal,
    function: Scope,
    octaves: Scope,
    /// The position after this octave's rotation.
    turned: Value,
    frequency: Value,
    amplitude: Value,
    key: Value,
    /// Whether the basis is known to stay within [-1, 1].
    is_bounded: bool,
}

impl OpenFractal {
    /// Opens the function and its loop.
    pub fn new(b: &mut Builder, p: Value, settings: &Fractal) -> Self {
        let key = key(b, settings.seed, FAMILY);
        let function = b.open(ScopeKind::Function(
            match settings.shape {
                Shape::Fbm => "fbm",
                Shape::Turbulence => "turbulence",
                Shape::Ridge { .. } => "ridge",
                Shape::Eroded { .. } => "eroded",
            }
            .into(),
        ));
        // These two are passed even when constant, so that more calls share one function.
        let [p, key] =
            [(p, "p"), (key, "first_key")].map(|(x, name)| b.argument(function, x, name));
        let [lacunarity, gain] = [(settings.lacunarity, "lacunarity"), (settings.gain, "gain")]
            .map(|(ratio, name)| {
                let ratio = b.variable_argument(function, ratio, name);
                let ratio = b.abs(ratio);
                b.min(ratio, MAX_RATIO)
            });
        let rotate = b.variable_argument(function, settings.rotate, "rotate");
        let first = if settings.normalize {
            first_amplitude(b, gain, settings.octaves)
        } else {
            b.float(0.5)
        };

        let octaves = b.open(ScopeKind::Loop { count: settings.octaves, octaves: true });
        let frequency =
            series(b, octaves, "frequency", 1.0, |b, frequency| b.mul(frequency, lacunarity));
        let amplitude =
            series(b, octaves, "amplitude", first, |b, amplitude| b.mul(amplitude, gain));
        let key = series(b, octaves, "key", key, |b, key| {
            let [multiplier, increment] = [0x2c92_77b5, 0xac56_4b05].map(|word| b.uint(word));
            let product = b.prim(Prim::UintMul, &[key, multiplier]);
            b.prim(Prim::UintAdd, &[product, increment])
        });
        let turned = if b.width(p) == 1 || b.is(rotate, 0.0) {
            p
        } else {
            turn_each_octave(b, octaves, p, rotate)
        };
        Self {
            settings: *settings,
            function,
            octaves,
            turned,
            frequency,
            amplitude,
            key,
            is_bounded: false,
        }
    }

    /// Where to evaluate this octave.
    pub fn position(&self, b: &mut Builder) -> Value {
        let salt = salt(b, self.key, b.width(self.turned));
        place(b, self.turned, self.frequency, salt)
    }

    /// This octave's seed.
    pub fn seed(&self) -> Value {
        self.key
    }

    /// The sum of the basis, whose width replaces `channels`. The shape must not be `Eroded`.
    pub fn finish(mut self, b: &mut Builder, basis: Value) -> Value {
        self.settings.channels = b.width(basis);
        let mut term = shape(b, basis, self.settings.shape, |b| b.abs(basis));
        if self.settings.shape == (Shape::Ridge { weighted: true }) {
            let weight = self.ridge_weight(b);
            let next = next_ridge_weight(b, term, weight);
            b.set_next(weight, next);
            term = b.mul(term, weight);
        }
        self.close(b, term)
    }

    fn ridge_weight(&self, b: &mut Builder) -> Value {
        let first = b.floats(&[1.0; 4][..self.settings.channels]);
        let weight = b.carry(self.octaves, first);
        b.name(weight, "weight")
    }

    fn erosion(&self, b: &mut Builder, slope: Value, typical: f64, damping: Value) -> Value {
        let flat = b.zero(b.ty(slope));
        let slopes =
            series(b, self.octaves, "slopes", flat, |b, sum| b.mul_add(slope, 1.0 / typical, sum));
        let (slopes, damping) = (b.next(slopes), b.max(damping, 0.0));
        let steepness = b.dot(slopes, slopes);
        let divisor = b.mul_add(steepness, damping, 1.0);
        let weight = b.div(1.0, divisor);
        b.name(weight, "weight")
    }

    /// The sum of `term * weight` over the octaves.
    fn total(&self, b: &mut Builder, name: &str, term: Value, weight: Value) -> Value {
        let zero = b.zero(Type::floats(b.width(term).max(b.width(weight))));
        let sum = series(b, self.octaves, name, zero, |b, sum| {
            let product = b.mul(term, weight);
            b.add(sum, product)
        });
        b.exit(self.octaves, sum)
    }

    fn close(self, b: &mut Builder, term: Value) -> Value {
        let sum = self.total(b, "sum", term, self.amplitude);
        let sum = b.exit(self.function, sum);
        b.close(self.octaves);
        b.close(self.function);
        let is_signed = matches!(self.settings.shape, Shape::Fbm | Shape::Eroded { .. });
        if self.is_bounded && self.settings.normalize {
            b.within(sum, -f64::from(is_signed), 1.0)
        } else {
            sum
        }
    }
}

/// A named carried value.
fn series(
    b: &mut Builder,
    octaves: Scope,
    name: &str,
    first: impl Operand,
    next: impl FnOnce(&mut Builder, Value) -> Value,
) -> Value {
    let first = first.value(b);
    let carry = b.carry(octaves, first);
    let next = next(b, carry);
    b.set_next(carry, next);
    b.name(carry, name)
}

/// One over the sum of the powers of `gain`.
fn first_amplitude(b: &mut Builder, gain: Value, octaves: u32) -> Value {
    let one = b.float(1.0);
    let total = (1..octaves).fold(one, |total, _| b.mul_add(total, gain, one));
    let total = b.name(total, "total");
    b.div(one, total)
}

/// Carries the rotation as a unit vector, which costs less than a sine and a cosine an octave.
fn turn_each_octave(b: &mut Builder, octaves: Scope, p: Value, radians: Value) -> Value {
    let (parts, none) = ([b.cos(radians), b.sin(radians)], b.floats(&[1.0, 0.0]));
    let step = b.construct(&parts);
    let heading = series(b, octaves, "heading", none, |b, heading| turn(b, heading, step));
    let turned = turn(b, p, heading);
    b.name(turned, "turned")
}

fn turn(b: &mut Builder, p: Value, heading: Value) -> Value {
    let (mut parts, by) = (b.components(p), b.components(heading));
    let (down, up) = (b.mul(parts[1], by[1]), b.mul(parts[0], by[1]));
    let across = b.mul(parts[0], by[0]);
    (parts[0], parts[1]) = (b.sub(across, down), b.mul_add(parts[1], by[0], up));
    b.construct(&parts)
}

/// A position moved `levels` times by a fractal of itself. `displacement` makes a fractal with the
/// settings that it is given, at the position that it is given.
pub fn warp(
    b: &mut Builder,
    p: Value,
    strength: Value,
    levels: u32,
    settings: &Fractal,
    mut displacement: impl FnMut(&mut Builder, Value, &Fractal) -> Value,
) -> Value {
    (0..levels).fold(p, |moved, level| {
        let apart = b.uint((level + 1).wrapping_mul(0x68e3_1da5));
        let seed = b.prim(Prim::BitXor, &[settings.seed, apart]);
        let settings = Fractal { seed, channels: b.width(p), ..*settings };
        let push = displacement(b, moved, &settings);
        let push = b.mul(strength, push);
        b.add(p, push)
    })
}
