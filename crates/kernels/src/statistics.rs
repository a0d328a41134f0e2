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
const NOISES: [[[f64; 7]; 4]; 3] = [
    // Simplex, 1D to 4D
    [
        [0.428, 0.363, 0.457, 0.271, 0.725, 0.559, 2.445],
        [0.550, 0.477, 0.349, 0.295, 0.554, 0.331, 3.715],
        [0.342, 0.279, 0.560, 0.264, 0.828, 0.726, 2.449],
        [0.281, 0.214, 0.651, 0.253, 0.893, 0.834, 2.269],
    ],
    // Perlin, 1D to 4D
    [
        [0.372, 0.288, 0.562, 0.288, 0.803, 0.676, 1.347],
        [0.320, 0.261, 0.581, 0.253, 0.854, 0.770, 1.306],
        [0.208, 0.168, 0.707, 0.193, 0.964, 0.952, 0.940],
        [0.224, 0.182, 0.686, 0.202, 0.952, 0.934, 1.101],
    ],
    // Value, 1D to 4D
    [
        [0.512, 0.435, 0.392, 0.297, 0.614, 0.406, 0.975],
        [0.453, 0.379, 0.447, 0.291, 0.691, 0.512, 1.221],
        [0.400, 0.330, 0.500, 0.281, 0.758, 0.613, 1.325],
        [0.354, 0.287, 0.551, 0.269, 0.816, 0.707, 1.352],
    ],
];

impl Moments {
    /// How much weight the first octave of a ridge takes from the second, on average.
    pub fn ridge_decay(&self) -> f64 {
        1.0 - self.ridge_weight[0] + self.ridge_weight[1]
    }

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
const BANDWIDTH_PER_FREQUENCY: f64 = 1.2;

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
const CELLS: [[[[f64; 4]; 3]; 2]; 3] = [
    // Euclidean, 2D and 3D
    [
        [[0.384, 0.395, 0.429, 0.190], [0.698, 0.701, 0.699, 0.177], [0.165, 0.169, 0.167, 0.119]],
        [[0.481, 0.491, 0.521, 0.172], [0.702, 0.711, 0.717, 0.142], [0.124, 0.130, 0.127, 0.097]],
    ],
    // Manhattan, 2D and 3D
    [
        [[0.502, 0.506, 0.540, 0.241], [0.833, 0.858, 0.876, 0.224], [0.165, 0.176, 0.168, 0.126]],
        [[0.751, 0.740, 0.766, 0.256], [1.000, 1.031, 1.052, 0.212], [0.124, 0.145, 0.143, 0.115]],
    ],
    // Chebyshev, 2D and 3D
    [
        [[0.335, 0.349, 0.381, 0.170], [0.665, 0.644, 0.621, 0.160], [0.165, 0.147, 0.120, 0.090]],
        [[0.376, 0.394, 0.422, 0.140], [0.624, 0.598, 0.579, 0.117], [0.124, 0.102, 0.079, 0.064]],
    ],
];

impl CellMoments {
    /// The moments of f1 (0), f2 (1) or the edge distance (2), in 2 or 3 dimensions.
    pub fn of(metric: Metric, dimensions: usize, which: usize) -> Self {
        let [regular, half, free, deviation] = CELLS[metric as usize][dimensions - 2][which];
        Self { means: [regular, half, free], deviation }
    }
}
