//! Holds the kernels to oracles that share no code with them: statistics, brute force, differences.

mod cells;
mod correlation;
mod noises;

use fastrand::Rng;
use matgraph_kernels::Exact;
use matgraph_kernels::lattice::Lattice;
use std::num::Wrapping;

fn random_lattice<const D: usize>(random: &mut Rng) -> Lattice<'static, Exact, D> {
    Lattice { m: Exact, salt: [(); D].map(|()| Wrapping(random.u32(..))), periods: &[] }
}

fn random_point<const D: usize>(random: &mut Rng) -> [f64; D] {
    [(); D].map(|()| random.f64() * 2000.0 - 1000.0)
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), x| (sum + x, count + 1.0));
    sum / count
}

fn deviation(values: &[f64]) -> f64 {
    let middle = mean(values.iter().copied());
    mean(values.iter().map(|x| (x - middle).powi(2))).sqrt()
}

/// Fails with the measured row, ready for `statistics.rs`, unless the stated one is within 2%.
fn mismatch(what: &str, stated: &[f64], measured: &[f64]) -> Option<String> {
    let is_close = stated.iter().zip(measured).all(|(a, b)| (a - b).abs() <= 0.02 * b.abs());
    (!is_close).then(|| format!("{what} measures {measured:.3?}"))
}
