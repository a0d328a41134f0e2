//! One filtered sample against the mean of 256. Run with `--nocapture` for the figures in the docs.

use crate::*;

const SIDE: u32 = 96;

fn box_filtered(subject: &Subject, region: [f64; 4]) -> Vec<f64> {
    let fine = subject.render(&view(SIDE * 16, region), false);
    let (side, channels) = (SIDE as usize, fine.len() / (SIDE * SIDE * 256) as usize);
    let mut sums = vec![0.0; side * side * channels];
    for (index, value) in wide(&fine).enumerate() {
        let (column, row) = (index / channels % (side * 16), index / channels / (side * 16));
        sums[(row / 16 * side + column / 16) * channels + index % channels] += value / 256.0;
    }
    sums
}

/// The share of the unfiltered RMS error that filtering leaves, and how far it moves the mean.
pub fn measure(subject: &Subject, width: f64) -> (f64, f64) {
    let region = [0.0, 0.0, width, width];
    let reference = box_filtered(subject, region);
    let [off, on] = [false, true].map(|antialias| subject.render(&view(SIDE, region), antialias));
    (rms_error(&on, &reference) / rms_error(&off, &reference), (mean(&on) - mean(&reference)).abs())
}

fn assert_filtered(cases: &[(&str, &[f64], f64, f64)]) {
    let mut failures = Vec::new();
    for &(field, widths, most_error, most_shift) in cases {
        let figures: Vec<_> =
            widths.iter().map(|&width| measure(&Subject::of(field), width)).collect();
        println!("{field} over {widths:?}: {figures:.3?}");
        failures.extend(
            figures
                .iter()
                .any(|&(error, shift)| error > most_error || shift > most_shift)
                .then_some(field),
        );
    }
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn fractals_lose_most_of_their_error_and_keep_their_mean() {
    let widths = &[3.0, 8.0, 20.0, 50.0, 300.0][..];
    assert_filtered(&[
        ("fbm(uv, octaves=8)", widths, 0.5, 0.01),
        ("fbm(uv, octaves=8, basis=perlin)", widths, 0.5, 0.01),
        // Value noise has a broad spectrum, which one weight for each octave fits less well.
        ("fbm(uv, octaves=8, basis=value)", widths, 0.6, 0.01),
        ("fbm(position, octaves=8)", widths, 0.5, 0.01),
        ("fbm(warp(uv, strength=0.3), octaves=8)", widths, 0.6, 0.01),
        ("fbm(warp(uv), octaves=8)", widths, 0.6, 0.01),
        ("fbm(warp(uv, strength=4), octaves=8)", widths, 0.6, 0.01),
        ("turbulence(uv, octaves=8)", widths, 0.65, 0.01),
        ("turbulence(uv, octaves=8, basis=perlin)", widths, 0.65, 0.01),
        ("ridge(uv, octaves=8)", widths, 0.65, 0.01),
        ("ridge(uv, octaves=8, basis=perlin)", widths, 0.65, 0.01),
    ]);
}

#[test]
fn edges_and_patterns_are_filtered() {
    let widths = &[4.7, 21.3, 63.1, 411.0][..];
    assert_filtered(&[
        ("checker(vec2(uv.x - 0.5, 1) * 3 / (1.02 - uv.y))", &[1.0], 0.5, 0.01),
        ("checker(uv)", widths, 0.5, 0.01),
        ("step(0.8, fract(uv.x + 0.3 * uv.y))", widths, 0.5, 0.01),
        ("select(mod(uv.x + 0.2 * uv.y, 2) < 0.5 && fract(uv.y) > 0.3, 1, 0)", widths, 0.5, 0.01),
        ("smoothstep(0.3, 0.32, fract(length(uv)))", widths, 0.5, 0.01),
        ("fract(uv.x + 0.3 * uv.y)", widths, 0.5, 0.01),
        ("sin(uv.x * 7 + uv.y)", &widths[2..], 0.5, 0.01),
        ("select(length(uv - 0.5) < 0.4, 1, 0)", &[1.0], 0.5, 0.01),
        ("step(0.2, fbm(uv))", widths, 0.65, 0.03),
        ("1 - smoothstep(0, 0.03, cellular(uv).edge)", widths, 0.65, 0.03),
        ("noise(uv) + cellular(uv).f1 + hash(uv)", &widths[2..], 0.8, 0.01),
    ]);
}

#[test]
fn distant_recipes_keep_their_mean() {
    for (name, most_shift) in
        [("clouds", 0.03), ("wood", 0.03), ("marble", 0.03), ("caustics", 0.08)]
    {
        let figures = [20.0, 100.0, 1000.0]
            .map(|width| measure(&Subject::new(&recipe(name), "color"), width));
        println!("{name}: {figures:.3?}");
        assert!(figures.iter().all(|&(error, shift)| error < 1.0 && shift < most_shift), "{name}");
    }
}

#[test]
fn a_well_resolved_image_stays_as_it_was() {
    let view = View::new(512, 512);
    for (field, most) in [
        ("fbm(uv * 2, octaves=4) + cellular(uv * 8).f1 + hash(uv * 8) + sin(uv.x * 40)", 1e-6),
        ("checker(uv * 8)", 1e-4),
        // The sawtooth wraps inside pixels here, where the profile is 0 on both sides.
        (
            "smoothstep(0, 0.3, fract(uv.x * 3.3)) * (1 - smoothstep(0.4, 1, fract(uv.x * 3.3)))",
            1e-3,
        ),
    ] {
        let subject = Subject::of(field);
        let change = largest_error(&subject.render(&view, true), &subject.render(&view, false));
        assert!(change < most, "{field} changes by {change}");
    }
}

#[test]
fn edges_stay_sharp_on_the_way_to_a_position_or_a_floor() {
    for field in [
        "floor(step(0.503, uv.x) * 7.5)",
        "hash(vec2(step(0.503, uv.x) * 50, 0))",
        "noise(vec2(0.5), seed=step(0.503, uv.x) * 9)",
    ] {
        let mut values = Subject::of(field)
            .render(&View { region: [0.0, 0.0, 1.0, 1.0], ..View::new(64, 1) }, true);
        values.dedup();
        assert_eq!(values.len(), 2, "{field}");
    }
}

#[test]
fn a_distant_bumpy_surface_gets_rougher_and_flatter() {
    let text = "outputs:\n  height: fbm(uv * 4, octaves=4) * 0.01\n  roughness: 0.2\n";
    let (roughness, normals) = (Subject::new(text, "roughness"), Subject::new(text, "normal"));
    let [near, middle, far] = [0.1, 4.0, 200.0]
        .map(|width| mean(&roughness.render(&view(SIDE, [0.0, 0.0, width, width]), true)));
    println!("roughness: {near:.3}, {middle:.3}, {far:.3}");
    assert!((near - 0.2).abs() < 1e-6 && near + 0.05 < middle && middle < far);
    // All of the slope has become roughness, and none is left in the normal.
    let slopes: Vec<_> = normals
        .sample(&random_points(20_000, 50.0))
        .chunks(3)
        .map(|n| (n[0] * n[0] + n[1] * n[1]) / (n[2] * n[2]))
        .collect();
    assert!((far - (0.2f64.powi(4) + mean(&slopes)).powf(0.25)).abs() < 0.005);
    assert!(
        normals
            .render(&view(SIDE, [0.0, 0.0, 200.0, 200.0]), true)
            .chunks(3)
            .all(|normal| normal == [0.0, 0.0, 1.0])
    );
}

#[test]
fn automatic_octaves_add_detail_on_zooming_in() {
    let detail = |field: &str| {
        let row = Subject::of(field).render(&view(128, [0.3, 0.3, 0.32, 0.32]), true);
        row.chunks(128)
            .flat_map(|row| row.windows(3))
            .map(|three| (three[0] - 2.0 * three[1] + three[2]).abs())
            .sum::<f32>()
    };
    assert!(detail("fbm(uv, octaves=auto)") > 10.0 * detail("fbm(uv, octaves=5)"));
}

/// Close up, bounds prove some fades idle and guards are left out; far off, neither happens.
#[test]
fn warps_fade_as_in_the_reference_at_every_distance() {
    for field in ["fbm(warp(uv, strength=2))", "ridge(warp(uv, strength=0.3, levels=2), octaves=3)"]
    {
        let subject = Subject::of(field);
        let program = subject.program.specialize(&Request::values(["value"], true)).unwrap();
        let mut reference = Reference::new(&program, &subject.bindings);
        for width in [1e-4, 1e-3, 0.01, 0.1, 1.0, 10.0] {
            let view = view(48, [0.3, 0.2, 0.3 + width, 0.2 + width]);
            let exact: Vec<_> =
                pixels(&view).flat_map(|point| reference.evaluate(&point)).collect();
            let error = largest_error(&subject.render(&view, true), &exact);
            assert!(error < 1e-4, "{field} is off by {error} at a width of {width}");
        }
    }
}

/// With a normal, screen derivatives are made from those along `uv` or `position`, also inside
/// a `repeat`.
#[test]
fn asking_for_the_normal_changes_no_colour() {
    let (uv_steps, position_steps) =
        ([[0.05, 0.02], [-0.01, 0.03]], [[0.04, 0.01, -0.03], [-0.02, 0.03, 0.05]]);
    let solids = ["carrara", "planet", "gas_giant"];
    for name in ["brick", "cobbles", "pebbles", "mountains", "scales"].into_iter().chain(solids) {
        let program = load(&recipe(name));
        let view = View { region: [0.1, 0.2, 0.9, 0.5], z: 0.3, ..View::new(12, 12) };
        let [alone, together] = [&["color"][..], &["color", "normal"]].map(|outputs| {
            let specialized =
                program.specialize(&Request::values(outputs.iter().copied(), true)).unwrap();
            let bindings = program.bindings();
            let mut reference = Reference::new(&specialized, &bindings);
            let colour = |point| {
                reference.evaluate(&Point { uv_steps, position_steps, ..point }).into_iter().take(3)
            };
            pixels(&view).flat_map(colour).collect::<Vec<_>>()
        });
        let error = largest_error(&alone, &together);
        assert!(error < 1e-6, "{name} is off by {error}");
    }
}
