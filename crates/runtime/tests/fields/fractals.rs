//! Fractals and seeds, against closed forms and statistics.

use crate::*;

#[test]
fn fractals_keep_their_ranges_at_any_gain() {
    let points = random_points(50_000, 40.0);
    for (op, low) in [("fbm", -1.0), ("eroded", -1.0), ("turbulence", 0.0), ("ridge", 0.0)] {
        let mut subject = Subject::new(
            &format!("params:\n  g: 0.5\n{}", text_of(&format!("{op}(uv, gain=g, octaves=4)"))),
            "value",
        );
        for gain in [0.0, 0.5, 1.0, 3.0, -2.0, 1e30] {
            subject.bindings.params[0][0] = gain;
            let values = subject.sample(&points);
            assert!(values.iter().all(|x| (low..=1.0).contains(x)), "{op} with gain {gain}");
            assert!(deviation(&values) > 0.02, "{op} with gain {gain} is flat");
        }
    }
}

/// Each octave is the difference of two raw sums, which gives the other fractals a closed form.
#[test]
fn turbulence_and_ridge_are_sums_of_the_octaves_of_fbm() {
    let points: Vec<_> =
        random_points(500, 5.0).iter().map(|p| Point::at(p.map(f64::from))).collect();
    let at = |expression: &str| Subject::of(expression).exact(points.clone());
    let sums = [1, 2, 3].map(|octaves| at(&format!("fbm(uv, octaves={octaves}, normalize=false)")));
    let octaves = |i: usize| {
        [sums[0][i] * 2.0, (sums[1][i] - sums[0][i]) * 4.0, (sums[2][i] - sums[1][i]) * 8.0]
    };
    let expect = |expression: &str, terms: &dyn Fn([f64; 3]) -> [f64; 3]| {
        let expected: Vec<_> = (0..points.len())
            .map(|i| terms(octaves(i)))
            .map(|[a, b, c]| (a + b / 2.0 + c / 4.0) / 1.75)
            .collect();
        assert!(largest_error(&at(expression), &expected) < 1e-6, "{expression}");
    };
    expect("noise(uv)", &|[first, _, _]| [first; 3]);
    expect("fbm(uv, octaves=3)", &|n| n);
    expect("fbm(uv, octaves=3, hurst=1)", &|n| n);
    expect("turbulence(uv, octaves=3)", &|n| n.map(f64::abs));
    expect("ridge(uv, octaves=3, weighted=false)", &|n| n.map(|n| (1.0 - n.abs()).powi(2)));
    expect("ridge(uv, octaves=3)", &|n| {
        let mut weight = 1.0;
        n.map(|n| {
            let ridge = (1.0 - n.abs()).powi(2) * weight;
            weight = (2.0 * ridge).clamp(0.0, 1.0);
            ridge
        })
    });
}

#[test]
fn the_origin_is_like_any_other_point() {
    for field in [
        "noise(uv, seed=s)",
        "noise(position, basis=perlin, seed=s)",
        "fbm(uv, seed=s)",
        "hash(uv, seed=s)",
        "cellular(uv, seed=s).f1",
    ] {
        let mut subject = Subject::new(&format!("params:\n  s: 0\n{}", text_of(field)), "value");
        let elsewhere = subject.sample(&random_points(20_000, 300.0));
        let mut at_origin = |seed: u32| {
            subject.bindings.params[0][0] = seed.into();
            subject.sample(&[[0.0; 3]])[0]
        };
        let origins: Vec<_> = (0..1000).map(&mut at_origin).collect();
        assert!((deviation(&origins) / deviation(&elsewhere) - 1.0).abs() < 0.1, "{field}");
        assert!((mean(&origins) - mean(&elsewhere)).abs() < 0.05, "{field}");
        let [a, b, c] = [1 << 24, (1 << 24) + 1, u32::MAX].map(at_origin);
        assert!(a != b && b != c && a != c, "{field}");
    }
}

#[test]
fn seeds_channels_and_warps_are_unrelated() {
    let points = random_points(40_000, 300.0);
    let fields = [
        "fbm(uv)",
        "fbm(uv, seed=1)",
        "fbm(uv, channels=2).y",
        "(warp(uv) - uv).x",
        "fbm(uv * 2, octaves=4)",
        "fbm(uv + 256)",
        "fbm(-uv)",
        "fbm(uv.yx)",
    ];
    let values = fields.map(|field| Subject::of(field).sample(&points));
    for (a, b) in (0..fields.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let products: Vec<_> = values[a].iter().zip(&values[b]).map(|(a, b)| a * b).collect();
        let correlation = mean(&products) / (deviation(&values[a]) * deviation(&values[b]));
        assert!(correlation.abs() < 0.025, "{} follows {}: {correlation}", fields[a], fields[b]);
    }
}
