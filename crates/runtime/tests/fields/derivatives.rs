//! Derivatives through loops, warps, cells and functions, against `f64` central differences.

use crate::*;

/// The share of points at which the gradient of `output` misses its differences. A few must,
/// where the two probes lie either side of a crease.
fn misses(subject: &Subject, points: &[[f32; 3]]) -> f64 {
    const STEP: f64 = 1e-8;
    let probes = |axis: usize, by: f64| {
        points.iter().map(move |p| {
            Point::at(std::array::from_fn(|i| f64::from(p[i]) + if i == axis { by } else { 0.0 }))
        })
    };
    let flat = subject.exact_root(Root::UvGradient(subject.output.clone()), probes(0, 0.0));
    let solid = subject.exact_root(Root::PositionGradient(subject.output.clone()), probes(0, 0.0));
    assert!(deviation(&flat) + deviation(&solid) > 0.0);
    let mut missed = 0;
    for axis in 0..3 {
        let (ahead, behind) =
            (subject.exact(probes(axis, STEP)), subject.exact(probes(axis, -STEP)));
        for index in 0..points.len() {
            let slope =
                solid[index * 3 + axis] + if axis < 2 { flat[index * 2 + axis] } else { 0.0 };
            missed += usize::from(
                ((ahead[index] - behind[index]) / (2.0 * STEP) - slope).abs()
                    > 1e-4 * (1.0 + slope.abs()),
            );
        }
    }
    missed as f64 / points.len() as f64
}

const FUNCTIONS: &str =
    "functions:\n  bump:\n    inputs: {p: vec2}\n    result: sin(p.x) * cos(p.y + noise(p))\n";

#[test]
fn gradients_match_differences() {
    let points = random_points(300, 2.0);
    for field in [
        "fbm(warp(uv * 2, strength=0.5, levels=2, octaves=3), rotate=0.4)",
        "ridge(position * 2, basis=perlin) * turbulence(uv, basis=value)",
        "fbm(uv, gain=0.5 + 0.1 * sin(uv.x), lacunarity=2 + 0.1 * uv.y, rotate=uv.x * 0.1)",
        "eroded(uv * 2)",
        "eroded(position, basis=perlin, octaves=3, rotate=0.5)",
        "cellular(warp(uv * 3, strength=0.2)).edge + cellular(position * 2, metric=chebyshev).f2",
        "cellular(uv * 3, jitter=0.6 + 0.3 * sin(uv.x)).f1",
        "length(cellular(uv * 3).center - uv * 3)",
        "fbm(uv * 3, basis=bump, octaves=3) + bump(uv)",
        "length(gradient(fbm(uv, octaves=3)))",
        "gradient(cellular(uv * 3).f1).x + gradient(cellular(position).edge).z",
        "curl(fbm(uv, octaves=2)).x",
        "gradient(gradient(noise(uv)).x).y",
        "gradient(eroded(uv, octaves=2)).y",
    ] {
        let missed =
            misses(&Subject::new(&format!("{FUNCTIONS}{}", text_of(field)), "value"), &points);
        assert!(missed < 0.005, "{field} misses at {missed} of its points");
    }
}

#[test]
fn the_normal_of_eroded_terrain_matches_differences() {
    let text = "outputs:\n  height: eroded(uv * 3, octaves=6) * 0.1\n";
    let (heights, points) = (Subject::new(text, "height"), random_points(500, 1.0));
    let at = |du: f64, dv: f64| {
        heights.exact(
            points.iter().map(|p| Point::at([f64::from(p[0]) + du, f64::from(p[1]) + dv, 0.0])),
        )
    };
    let [east, west, north, south] = [at(1e-7, 0.0), at(-1e-7, 0.0), at(0.0, 1e-7), at(0.0, -1e-7)];
    let expected = (0..points.len()).flat_map(|i| {
        let tilted = [(west[i] - east[i]) / 2e-7, (south[i] - north[i]) / 2e-7, 1.0];
        tilted.map(|x| x / tilted.iter().map(|x| x * x).sum::<f64>().sqrt())
    });
    assert!(
        largest_error(&Subject::new(text, "normal").sample(&points), &expected.collect::<Vec<_>>())
            < 1e-3
    );
}

#[test]
fn a_dome_faces_up_at_its_top_and_is_as_steep_at_any_size() {
    for space in ["uv", "position.xy"] {
        let subject = Subject::new(
            &format!("outputs:\n  height: -dot({space} - 0.5, {space} - 0.5)\n"),
            "normal",
        );
        for side in [3, 9] {
            // The pixel a sixth of the way down the middle column, where the slope is 2/3.
            let first = (side / 6 * side + side / 2) as usize * 3;
            let expected = [0.0, 2.0, 3.0].map(|x| x / 13f64.sqrt());
            assert!(
                largest_error(
                    &subject.render(&View::new(side, side), true)[first..first + 3],
                    &expected
                ) < 1e-6
            );
        }
    }
}

#[test]
fn slopes_are_bounded_at_cusps() {
    let points = [0.0, 1e-30, -1e-12, 1e-38].map(|x| [x, 0.0, 0.0]);
    for field in ["pow(abs(uv.x), 0.35)", "sqrt(uv.x)", "log2(uv.x)", "length(uv)"] {
        assert!(
            Subject::of(&format!("gradient({field})"))
                .sample(&points)
                .iter()
                .all(|slope| slope.abs() <= 1e6),
            "{field}"
        );
    }
}
