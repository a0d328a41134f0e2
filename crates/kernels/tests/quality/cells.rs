use crate::{deviation, mean, mismatch, random_lattice, random_point};
use fastrand::Rng;
use matgraph_kernels::cellular::{Cellular, Metric, feature};
use matgraph_kernels::lattice::Lattice;
use matgraph_kernels::{Exact, statistics::CellMoments};
use std::array::from_fn;

fn distances<const D: usize>(
    lattice: &Lattice<Exact, D>,
    p: [f64; D],
    jitter: f64,
    metric: Metric,
) -> [f64; 3] {
    let cells = Cellular::locate(lattice, p, jitter, metric);
    let nearest = cells.nearest(true);
    [0, 1, 2].map(|which| cells.distance(&nearest, which).value)
}

fn apart<const D: usize>(metric: Metric, a: [f64; D], b: [f64; D]) -> f64 {
    let gaps = (0..D).map(|axis| (a[axis] - b[axis]).abs());
    match metric {
        Metric::Euclidean => gaps.map(|gap| gap * gap).sum::<f64>().sqrt(),
        Metric::Manhattan => gaps.sum(),
        Metric::Chebyshev => gaps.fold(0.0, f64::max),
    }
}

#[test]
fn the_search_equals_brute_force() {
    fn check<const D: usize>(metric: Metric, trials: usize) {
        let random = &mut Rng::with_seed(7);
        for trial in 0..trials {
            let (lattice, p) = (random_lattice::<D>(random), random_point::<D>(random));
            let jitter = if trial % 8 == 0 { random.f64() } else { 1.0 };
            let site = |index: usize| {
                let cell: [f64; D] = from_fn(|axis| {
                    p[axis].floor() + (index / 7usize.pow(axis as u32) % 7) as f64 - 3.0
                });
                let offset = feature::<_, D>(Exact, lattice.key(cell), jitter, [0.0; D]);
                let site = from_fn(|axis| cell[axis] + 0.5 + offset[axis]);
                (apart(metric, p, site), site)
            };
            let mut sites: Vec<_> = (0..7usize.pow(D as u32)).map(site).collect();
            sites.sort_by(|a, b| a.0.total_cmp(&b.0));
            let [(f1, own), (f2, _)] = [sites[0], sites[1]];
            let bisectors = sites[1..]
                .iter()
                .map(|&(far, site)| (far * far - f1 * f1) / (2.0 * apart(metric, own, site)));
            let edge = if metric == Metric::Euclidean {
                bisectors.fold(f64::MAX, f64::min)
            } else {
                (f2 - f1) / 2.0
            };
            let found = distances(&lattice, p, jitter, metric);
            assert!(
                apart(Metric::Chebyshev, found, [f1, f2, edge]) < 1e-9,
                "{metric:?} at {p:?}: {found:?}"
            );
            let cells = Cellular::locate(&lattice, p, jitter, metric);
            assert!(apart(metric, cells.owner(&cells.nearest(false)).1, own) < 1e-9);
        }
    }
    for metric in Metric::ALL {
        check::<2>(metric, 60_000);
        check::<3>(metric, 10_000);
    }
}

#[test]
fn stated_moments_are_the_measured_ones() {
    fn check<const D: usize>(metric: Metric) -> [Option<String>; 3] {
        let random = &mut Rng::with_seed(8);
        let samples = [0.0, 0.5, 1.0].map(|jitter| {
            (0..60_000)
                .map(|_| {
                    distances::<D>(&random_lattice(random), random_point(random), jitter, metric)
                })
                .collect::<Vec<_>>()
        });
        [0, 1, 2].map(|which| {
            let [regular, half, free] = samples
                .each_ref()
                .map(|all| all.iter().map(|three| three[which]).collect::<Vec<_>>());
            let measured =
                [mean(regular), mean(half), mean(free.iter().copied()), deviation(&free)];
            let CellMoments { means: [a, b, c], deviation } = CellMoments::of(metric, D, which);
            mismatch(&format!("{metric:?} {D}D distance {which}"), &[a, b, c, deviation], &measured)
        })
    }
    let wrong: Vec<_> = Metric::ALL
        .into_iter()
        .flat_map(|metric| [check::<2>(metric), check::<3>(metric)])
        .flatten()
        .flatten()
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
