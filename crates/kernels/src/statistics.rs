//! Measured moments of each field. Filters fade towards them, and a test measures them again.

use crate::{cellular::Metric, noise::Basis};

/// Averages of a noise `n` over space.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    /// The standard deviation.
    pub deviation: f64,
    /// The mean of `|n|`.
    pub magnitude: f64,
    /// The mean of the ridge `r = (1 - |n|)²`.
    pub ridge: f64,
    /// The standard deviation of `r`.
    pub ridge_deviation: f64,
    /// `[a, b]` such that `w * (a - b * w)` takes each of the first three mean weights of a
    /// weighted ridge to the next.
    pub ridge_weight: [f64; 2],
    /// The RMS length of the gradient.
    pub slope: f64,
    /// One over the footprint at which the noise averages out.
    pub bandwidth: f64,
}

/// Deviation, magnitude, ridge, its deviation, the second and third mean weights, and slope.
#[rustfmt::skip]
const NOISES: [[[f64; 7]; 4]; 3] = [[[0.5, 0.4, 0.4, 0.3, 0.6, 0.4, 2.0]; 4]; 3];

impl Moments {
    /// The moments of a noise in 1 to 4 dimensions.
    pub fn of_noise(basis: Basis, dimensions: usize) -> Self {
        let [deviation, magnitude, ridge, ridge_deviation, second, third, slope] =
            NOISES[basis as usize][dimensions - 1];
        let bend = (third / second - second) / (1.0 - second);
        // By Rice's formula, this is the RMS frequency along a line, in cycles a unit.
        let frequency = slope / (dimensions as f64).sqrt() / deviation / std::f64::consts::TAU;
        Self {
            deviation,
            magnitude,
            ridge,
            ridge_deviation,
            ridge_weight: [second + bend, bend],
            slope,
            bandwidth: BANDWIDTH_PER_FREQUENCY * frequency,
        }
    }
}

/// Fitted to a box filter.
const BANDWIDTH_PER_FREQUENCY: f64 = 1.5;

/// Averages of a cellular distance over space.
#[derive(Clone, Copy, Debug)]
pub struct CellMoments {
    /// The mean at a jitter of 0, a half and 1.
    pub means: [f64; 3],
    /// The standard deviation at a jitter of 1.
    pub deviation: f64,
}

/// By metric and dimension, the three means and the deviation of f1, f2 and the edge distance.
#[rustfmt::skip]
const CELLS: [[[[f64; 4]; 3]; 2]; 3] = [[[[0.4, 0.4, 0.4, 0.2]; 3]; 2]; 3];

impl CellMoments {
    /// The moments of f1 (0), f2 (1) or the edge distance (2), in 2 or 3 dimensions.
    pub fn of(metric: Metric, dimensions: usize, which: usize) -> Self {
        let [regular, half, free, deviation] = CELLS[metric as usize][dimensions - 2][which];
        Self { means: [regular, half, free], deviation }
    }
}
