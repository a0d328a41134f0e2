//! The cheap vertex hash must not repeat itself under any symmetry, seed or channel.

use crate::random_lattice;
use fastrand::Rng;
use matgraph_kernels::lattice::Lattice;
use matgraph_kernels::{Exact, Machine, hash};
use std::num::Wrapping;

const SIDE: i32 = 256;

/// What noises read of a vertex, at unit variance: its value and both parts of its gradient.
fn draws(lattice: &Lattice<Exact, 2>, [i, j]: [i32; 2], channel: usize) -> [f64; 3] {
    let word = lattice.key([i.into(), j.into()]) * Wrapping(hash::CHANNEL[channel]);
    let [x, y] = hash::gradient::<_, 2>(Exact, word);
    [Exact.to_float(word) / hash::INT_RANGE * 3f64.sqrt(), x / 10f64.sqrt(), y / 10f64.sqrt()]
}

fn worst_correlation(a: impl Fn([i32; 2]) -> [f64; 3], b: impl Fn([i32; 2]) -> [f64; 3]) -> f64 {
    let mut sums = [0.0f64; 9];
    for cell in (0..SIDE * SIDE).map(|index| [index % SIDE - SIDE / 2, index / SIDE - SIDE / 2]) {
        let (a, b) = (a(cell), b(cell));
        (0..9).for_each(|pair| sums[pair] += a[pair / 3] * b[pair % 3]);
    }
    sums.iter().fold(0.0f64, |worst, sum| worst.max(sum.abs())) / f64::from(SIDE * SIDE)
}

/// Chance alone would reach about 0.017 over these trials.
#[test]
fn no_symmetry_repeats_the_field() {
    let random = &mut Rng::with_seed(6);
    let mut worst = (0.0, String::new());
    for _ in 0..10 {
        let (lattice, other) = (random_lattice(random), random_lattice(random));
        let mut try_against = |what: String, moved: &dyn Fn([i32; 2]) -> [f64; 3]| {
            let correlation = worst_correlation(|cell| draws(&lattice, cell, 0), moved);
            if correlation > worst.0 {
                worst = (correlation, what);
            }
        };
        for [x, y] in [
            [1, 0],
            [0, 1],
            [1, 1],
            [1, -1],
            [2, 0],
            [0, 2],
            [2, 1],
            [3, 5],
            [16, 16],
            [256, 0],
            [0, 256],
            [289, 289],
        ] {
            try_against(format!("a shift by {x}, {y}"), &|[i, j]| {
                draws(&lattice, [i + x, j + y], 0)
            });
        }
        for [x, y] in [[-1, 1], [1, -1], [-1, -1]] {
            try_against(format!("a mirror by {x}, {y}"), &|[i, j]| {
                draws(&lattice, [i * x, j * y], 0)
            });
        }
        for channel in 1..4 {
            try_against(format!("channel {channel}"), &|cell| draws(&lattice, cell, channel));
        }
        try_against("a transpose".into(), &|[i, j]| draws(&lattice, [j, i], 0));
        try_against("another seed".into(), &|cell| draws(&other, cell, 0));
    }
    assert!(worst.0 < 0.03, "{} correlates at {}", worst.1, worst.0);
}
