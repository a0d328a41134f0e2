//! The arithmetic of a comparison: how far apart two results are, and whether rounding explains it.

use crate::color::encode_srgb;
use matgraph_ir::{Interval, Point, Reference};

/// The least range that data is measured against, as a share of its magnitude or of 1. Without it
/// a constant output would have to match to the last bit.
const LEAST_SPAN: f64 = 1e-3;

/// How many perturbed evaluations a pixel gets to show that it is ill-conditioned.
const TRIALS: u64 = 64;

/// How far beyond the perturbed results a back end may lie, in multiples of their spread. Trials
/// round at random, and so seldom reach the worst case.
const SLACK: f64 = 2.0;

/// The units that errors are measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// sRGB-encoded colour, where 1 is white. Above white, errors are relative.
    Color,
    /// Data, where 1 is the width of this range.
    Data(Interval),
}

impl Scale {
    /// The scale for data that took this range.
    pub(crate) fn of_data(range: Interval) -> Self {
        let magnitude = range.low.abs().max(range.high.abs()).max(1.0);
        Self::Data(Interval::new(range.low, range.high.max(range.low + LEAST_SPAN * magnitude)))
    }

    /// The distance between two numbers; infinite if either is not finite.
    fn distance(self, a: f64, b: f64) -> f64 {
        let distance = match self {
            Self::Color => {
                let (a, b) = (encode_srgb(a), encode_srgb(b));
                (a - b).abs() / a.abs().min(b.abs()).max(1.0)
            }
            Self::Data(range) => (a - b).abs() / (range.high - range.low),
        };
        if distance.is_nan() { f64::INFINITY } else { distance }
    }

    /// The largest distance in any channel of a pixel.
    pub(crate) fn error(self, a: &[f32], b: &[f32]) -> f64 {
        a.iter().zip(b).map(|(&a, &b)| self.distance(a.into(), b.into())).fold(0.0, f64::max)
    }

    /// Whether both results are within `tolerance` of what float32 rounding can make of the exact
    /// value at this point.
    pub(crate) fn rounding_explains(
        self,
        reference: &mut Reference,
        point: &Point,
        results: [&[f32]; 2],
        tolerance: f64,
    ) -> bool {
        let mut spreads: Vec<_> =
            reference.evaluate(point).into_iter().map(Interval::only).collect();
        (0..TRIALS).any(|seed| {
            for (spread, x) in spreads.iter_mut().zip(reference.evaluate_perturbed(point, seed)) {
                *spread = spread.union(Interval::only(x));
            }
            results.iter().flat_map(|result| result.iter().zip(&spreads)).all(|(&x, spread)| {
                let slack = SLACK * (spread.high - spread.low);
                let nearest = f64::from(x).max(spread.low - slack).min(spread.high + slack);
                // Half each, or two results on either side of a firm value would excuse each other.
                self.distance(x.into(), nearest) <= tolerance / 2.0
            })
        })
    }
}

/// The errors of all pixels, in order of size.
pub(super) struct Ranking(Vec<(f64, usize)>);

impl Ranking {
    pub fn new(errors: &[f32]) -> Self {
        let mut ranked: Vec<_> = errors.iter().map(|&error| f64::from(error)).zip(0..).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self(ranked)
    }

    /// The least error that this share of the pixels stays within.
    pub fn quantile(&self, share: f64) -> f64 {
        self.0[self.0.len() - (self.0.len() as f64 * share).ceil().max(1.0) as usize].0
    }

    /// The pixel with the largest error.
    pub fn worst(&self) -> usize {
        self.0[0].1
    }

    /// The pixels whose error is above `tolerance`, worst first.
    pub fn misses(&self, tolerance: f64) -> impl ExactSizeIterator<Item = usize> {
        self.0[..self.0.partition_point(|&(error, _)| error > tolerance)]
            .iter()
            .map(|&(_, pixel)| pixel)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_is_measured_after_encoding() {
        assert!(Scale::Color.error(&[0.0], &[0.001]) > 3.0 / 255.0);
        assert!(Scale::Color.error(&[0.9], &[0.901]) < 0.2 / 255.0);
        assert!(Scale::Color.error(&[5.0], &[6.0]) > 1.0 / 255.0);
    }

    #[test]
    fn data_is_measured_against_its_range_or_a_floor() {
        assert_eq!(Scale::of_data(Interval::new(-2.0, 2.0)).error(&[0.0, 1.0], &[0.0, 2.0]), 0.25);
        assert_eq!(Scale::of_data(Interval::only(0.5)), Scale::Data(Interval::new(0.5, 0.501)));
        assert_eq!(
            Scale::of_data(Interval::only(-3000.0)),
            Scale::Data(Interval::new(-3000.0, -2997.0))
        );
    }

    #[test]
    fn what_is_not_finite_never_agrees() {
        for bad in [f32::NAN, f32::INFINITY] {
            assert_eq!(Scale::Color.error(&[bad, 0.0], &[bad, 0.0]), f64::INFINITY);
            assert_eq!(Scale::Data(Interval::UNIT).error(&[0.0], &[bad]), f64::INFINITY);
        }
    }

    #[test]
    fn quantiles_count_from_the_smallest() {
        let errors: Vec<_> = (1..=100u8).map(f32::from).collect();
        let ranking = Ranking::new(&errors);
        assert_eq!([0.5, 0.99, 1.0].map(|share| ranking.quantile(share)), [50.0, 99.0, 100.0]);
        assert_eq!(ranking.misses(98.0).collect::<Vec<_>>(), [99, 98]);
    }
}
