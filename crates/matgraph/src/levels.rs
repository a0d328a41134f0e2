//! How the values of an output become the levels of a picture.

use crate::ranges::{channel_ranges, range_of};
use crate::{Encoding, Error, Interval, Material, Request, View};
use matgraph_runtime::cpu;

/// Where the range of a data picture came from. None depends on a picture's size or region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RangeSource {
    /// The output's meaning fixes it, or the values stay within [0, 1].
    Standard,
    /// The values stay within it everywhere.
    Guaranteed,
    /// The values are unbounded, but stay within it over the unit square or cube.
    UnitSquare,
    /// No bound is known even there, so this is the range of a grid of samples.
    Sampled,
}

/// What black and white stand for in a picture of an output.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Levels {
    /// sRGB colour, or linear data and its range.
    pub encoding: Encoding,
    /// Why that range.
    pub source: RangeSource,
}

impl Material {
    /// Whether this names an output that is a colour, and so is shown and compared as sRGB.
    pub(crate) fn is_color(&self, name: &str) -> bool {
        matches!(name, "color" | "emissive") && self.program().output(name).is_some()
    }

    /// How to show an output or node, at the current parameters.
    pub fn levels(&self, name: &str) -> Result<Levels, Error> {
        let standard = |encoding| Ok(Levels { encoding, source: RangeSource::Standard });
        if self.is_color(name) {
            return standard(Encoding::Srgb);
        }
        if name == "normal" && self.outputs().contains(&name) {
            return standard(Encoding::Linear(Interval::new(-1.0, 1.0)));
        }
        let (range, source) = self.data_range(name)?;
        // Sums that should reach exactly 0 or 1 miss by a few roundings.
        if range.low >= -1e-5 && range.high <= 1.0 + 1e-5 {
            return standard(Encoding::Linear(Interval::UNIT));
        }
        let range = if range.low == range.high { range.union(Interval::only(0.0)) } else { range };
        Ok(Levels { encoding: Encoding::Linear(range), source })
    }

    pub(crate) fn data_range(&self, name: &str) -> Result<(Interval, RangeSource), Error> {
        let program = self.specialize(&Request::values([name], false))?;
        // A range over all time comes first, so that the frames of an animation share it.
        let attempts = [
            (Interval::ANY, Interval::ANY, RangeSource::Guaranteed),
            (Interval::UNIT, Interval::ANY, RangeSource::UnitSquare),
            (Interval::UNIT, Interval::only(self.bindings().time), RangeSource::UnitSquare),
        ];
        for (space, time, source) in attempts {
            let range =
                channel_ranges(&program, self.bindings(), [space; 3], time).reduce(Interval::union);
            if let Some(range) = range.filter(|range| range.is_bounded()) {
                return Ok((range, source));
            }
        }
        let view = View::new(256, 256);
        let mut samples = vec![0.0; view.samples() * program.channels()];
        cpu::Evaluator::new(&program, self.bindings(), [0.0; 2]).render(&view, &mut samples);
        Ok((range_of(samples), RangeSource::Sampled))
    }
}
