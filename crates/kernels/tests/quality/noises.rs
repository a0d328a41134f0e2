use crate::{deviation, mean, mismatch, random_lattice, random_point};
use fastrand::Rng;
use matgraph_kernels::lattice::Lattice;
use matgraph_kernels::noise::{Basis, Noise, Sample};
use matgraph_kernels::{Exact, cubic, hash, simplex, statistics::Moments};
use std::{array::from_fn, f64::consts::PI, num::Wrapping};

fn on_lattice<const D: usize>(
    basis: Basis,
    lattice: &Lattice<Exact, D>,
    p: [f64; D],
    channel: usize,
) -> Sample<f64, D> {
    fn scaled<N: Noise<Exact, D>, const D: usize>(
        lattice: &Lattice<Exact, D>,
        p: [f64; D],
        channel: usize,
    ) -> Sample<f64, D> {
        let raw =
            N::locate(lattice, &lattice.cell(p)).channel(Exact, Wrapping(hash::CHANNEL[channel]));
        Sample { value: raw.value * N::SCALE, slope: raw.slope.map(|x| x * N::SCALE) }
    }
    match basis {
        Basis::Simplex => scaled::<simplex::Simplex<_, D>, D>(lattice, p, channel),
        Basis::Perlin => scaled::<cubic::Perlin<_, D>, D>(lattice, p, channel),
        Basis::Value => scaled::<cubic::Value<_, D>, D>(lattice, p, channel),
    }
}

fn in_space<const D: usize>(
    basis: Basis,
    lattice: &Lattice<Exact, D>,
    p: [f64; D],
) -> Sample<f64, D> {
    let factor = if basis == Basis::Simplex { simplex::skew(D) } else { 0.0 };
    let skewed = |v: [f64; D]| v.map(|x| x + factor * v.iter().sum::<f64>());
    let sample = on_lattice(basis, lattice, skewed(p), 0);
    Sample { value: sample.value, slope: skewed(sample.slope) }
}

macro_rules! for_every_noise {
    ($check:ident) => {
        Basis::ALL.map(|basis| {
            [$check::<1>(basis), $check::<2>(basis), $check::<3>(basis), $check::<4>(basis)]
        })
    };
}

#[test]
fn stated_moments_are_the_measured_ones() {
    fn check<const D: usize>(basis: Basis) -> Option<String> {
        let random = &mut Rng::with_seed(1);
        let samples: Vec<_> = (0..200_000)
            .map(|_| in_space::<D>(basis, &random_lattice(random), random_point(random)))
            .collect();
        let values: Vec<_> = samples.iter().map(|sample| sample.value).collect();
        assert!(mean(values.iter().copied()).abs() < 0.005, "{basis:?} {D}D is biased");
        let ridges: Vec<_> = values.iter().map(|n| (1.0 - n.abs()).powi(2)).collect();
        let weight = |octaves: usize| {
            mean(
                ridges
                    .chunks_exact(octaves)
                    .map(|all| all.iter().fold(1.0, |w: f64, r| (2.0 * r * w).min(1.0))),
            )
        };
        let slope =
            mean(samples.iter().map(|sample| sample.slope.iter().map(|x| x * x).sum())).sqrt();
        let measured = [
            deviation(&values),
            mean(values.iter().map(|n| n.abs())),
            mean(ridges.iter().copied()),
            deviation(&ridges),
            weight(1),
            weight(2),
            slope,
        ];
        let stated = Moments::of_noise(basis, D);
        let next = |w: f64| w * (stated.ridge_weight[0] - stated.ridge_weight[1] * w);
        let stated = [
            stated.deviation,
            stated.magnitude,
            stated.ridge,
            stated.ridge_deviation,
            next(1.0),
            next(next(1.0)),
            stated.slope,
        ];
        mismatch(&format!("{basis:?} {D}D"), &stated, &measured)
    }
    let wrong: Vec<_> = for_every_noise!(check).into_iter().flatten().flatten().collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(Moments::of_noise(Basis::Simplex, 2).deviation >= 0.45);
}

#[test]
fn peaks_fill_the_range_and_stay_inside_it() {
    fn check<const D: usize>(basis: Basis) {
        let random = &mut Rng::with_seed(2);
        let lattice = random_lattice::<D>(random);
        let size = |p| on_lattice(basis, &lattice, p, 0).value.abs();
        // Perlin noise peaks near the middles of cells.
        let points = (0..400_000).map(|trial| {
            random_point(random).map(|x| if trial % 4 == 0 { x } else { x.floor() + 0.5 })
        });
        let mut starts: Vec<_> = points.map(|p| (size(p), p)).collect();
        starts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let climb = |&(mut height, mut p): &(f64, [f64; D])| {
            for step in 0..600 {
                let near = p.map(|x| x + (random.f64() - 0.5) * 0.2 * 0.99f64.powi(step));
                if size(near) > height {
                    (height, p) = (size(near), near);
                }
            }
            height
        };
        let peak = starts[..40].iter().map(climb).fold(0.0, f64::max);
        assert!((0.7..=1.0).contains(&peak), "{basis:?} {D}D peaks at {peak}");
    }
    _ = for_every_noise!(check);
}

#[test]
fn slopes_match_central_differences() {
    fn check<const D: usize>(basis: Basis) {
        let random = &mut Rng::with_seed(3);
        for _ in 0..500 {
            let (lattice, p, channel) =
                (random_lattice::<D>(random), random_point(random), random.usize(..4));
            let slope = on_lattice(basis, &lattice, p, channel).slope;
            for axis in 0..D {
                let at = |by: f64| {
                    on_lattice(
                        basis,
                        &lattice,
                        from_fn(|i| p[i] + if i == axis { by } else { 0.0 }),
                        channel,
                    )
                    .value
                };
                assert!(
                    ((at(1e-5) - at(-1e-5)) / 2e-5 - slope[axis]).abs() < 1e-5,
                    "{basis:?} at {p:?}"
                );
            }
        }
    }
    _ = for_every_noise!(check);
}

#[test]
fn ties_and_borders_leave_no_crease() {
    fn check<const D: usize>(basis: Basis) {
        let random = &mut Rng::with_seed(4);
        for _ in 0..5000 {
            let (lattice, shared) = (random_lattice::<D>(random), f64::from(random.f32()));
            let p = [(); D]
                .map(|()| [shared, shared - 3.0, 0.0, -0.0, 1.0, -2.0, 0.5][random.usize(..7)]);
            let near = p.map(|x| {
                [(x as f32).next_down(), x as f32, (x as f32).next_up()][random.usize(..3)].into()
            });
            let (a, b) = (on_lattice(basis, &lattice, p, 0), on_lattice(basis, &lattice, near, 0));
            assert!((a.value - b.value).abs() < 1e-5, "{basis:?} jumps at {p:?}");
            assert!(
                (0..D).all(|axis| (a.slope[axis] - b.slope[axis]).abs() < 1e-4),
                "{basis:?} creases at {p:?}"
            );
        }
    }
    _ = for_every_noise!(check);
}

/// The autocorrelation is the transform of the power spectrum, so one is round if the other is.
#[test]
fn simplex_favours_no_direction() {
    for distance in [0.15, 0.4, 0.7, 1.0] {
        let correlation = |turn: u8| {
            let (random, (up, across)) =
                (&mut Rng::with_seed(5), (f64::from(turn) * PI / 12.0).sin_cos());
            let products = (0..60_000).map(|_| {
                let (lattice, [x, y]) = (random_lattice::<2>(random), random_point(random));
                in_space(Basis::Simplex, &lattice, [x, y]).value
                    * in_space(Basis::Simplex, &lattice, [x + distance * across, y + distance * up])
                        .value
            });
            mean(products) / Moments::of_noise(Basis::Simplex, 2).deviation.powi(2)
        };
        let spread = deviation(&(0..12).map(correlation).collect::<Vec<_>>());
        assert!(spread < 0.01, "correlation at {distance} varies by {spread} with direction");
    }
}
