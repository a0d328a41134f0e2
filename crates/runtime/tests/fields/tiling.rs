//! `tile` and `loop`: values and slopes repeat, with no seam and no loss of contrast.

use crate::*;

fn tiled(expression: &str) -> Subject {
    Subject::new(&format!("tile: true\nparams:\n  scale: 4.3\n{}", text_of(expression)), "value")
}

/// How far values, and slopes over a hundred, differ from those some whole periods away.
pub fn repeat_error(subject: &Subject) -> f64 {
    let points = random_points(400, 1.0);
    let moved = |[u, v]: [f64; 2]| {
        points
            .iter()
            .map(move |p| Point::at([f64::from(p[0]) + u, f64::from(p[1]) + v, p[2].into()]))
    };
    let slopes = |by| subject.exact_root(Root::UvGradient(subject.output.clone()), moved(by));
    let (values, here) = (subject.exact(moved([0.0; 2])), slopes([0.0; 2]));
    assert!(deviation(&values) > 0.01, "the pattern has vanished");
    let errors = [[1.0, 0.0], [0.0, -1.0], [-3.0, 2.0]].map(|by| {
        largest_error(&values, &subject.exact(moved(by)))
            .max(largest_error(&here, &slopes(by)) / 100.0)
    });
    errors.into_iter().fold(0.0, f64::max)
}

#[test]
fn every_field_repeats_at_any_live_scale() {
    for field in [
        "fbm(uv * scale, octaves=4)",
        "fbm(uv * scale, basis=perlin, rotate=0.5, lacunarity=2.1, octaves=4)",
        "ridge(position * scale, octaves=3) + fbm(position * scale, basis=value, octaves=3)",
        "noise(vec4(uv * scale, 1, 2)) + noise(uv.x * scale) + noise(uv.x * 7 + uv.y * 5)",
        "fbm(warp(uv * scale, strength=0.3, levels=2, octaves=2), octaves=2)",
        "eroded(uv * vec2(scale, 11), octaves=3)",
        "cellular(uv * scale).edge + cellular(position * scale).id + hash(uv * scale * 3) + checker(uv * scale * 2)",
        "length(cellular(uv * scale).center - uv * scale)",
        "noise(floor(uv * scale * 3) * 0.37) + hash(floor(uv * 5) + vec2(3, 9))",
        "sin(uv.x * scale + uv.y * 17) + mod(uv.y * 7, 0.3) + fract(uv.x * scale) + mod(uv.x * 5, scale)",
    ] {
        let mut subject = tiled(field);
        for scale in [4.3, 0.4, 3.0, 5.0, -7.6] {
            subject.bindings.params[0][0] = scale;
            let error = repeat_error(&subject);
            assert!(error < 1e-3, "{field} at scale {scale} is off by {error}");
        }
    }
}

#[test]
fn long_periods_repeat_across_negative_cells() {
    for period in [3, 5, 768] {
        let subject = tiled(&format!("hash(uv * {period})"));
        let centres = |lap: f32| {
            (0..period)
                .map(|cell| {
                    [(cell as f32 + 0.5) / period as f32 + lap, 0.5 / period as f32 - lap, 0.0]
                })
                .collect::<Vec<_>>()
        };
        assert_eq!(subject.sample(&centres(0.0)), subject.sample(&centres(-2.0)));
    }
}

#[test]
fn the_edge_has_the_contrast_of_the_middle() {
    let subject = tiled("fbm(uv * 200, octaves=2)");
    let along = |u: f32| {
        deviation(
            &subject
                .sample(&(0..4000).map(|step| [u, step as f32 / 4000.0, 0.0]).collect::<Vec<_>>()),
        )
    };
    let (edge, middle) =
        (along(0.0) + along(0.002) + along(0.998), along(0.5) + along(0.502) + along(0.498));
    assert!((edge / middle - 1.0).abs() < 0.1);
    let untiled =
        deviation(&Subject::of("fbm(uv * 200, octaves=2)").sample(&random_points(20_000, 1.0)));
    assert!((deviation(&subject.sample(&random_points(20_000, 1.0))) / untiled - 1.0).abs() < 0.03);
}

#[test]
fn the_users_of_one_position_stay_aligned() {
    let subject = tiled("vec2(hash(uv * scale * 1.2), checker(uv * scale * 1.2))");
    let row =
        subject.sample(&(0..997).map(|step| [step as f32 / 997.0, 0.01, 0.0]).collect::<Vec<_>>());
    let changes: Vec<_> = row
        .chunks(2)
        .zip(row.chunks(2).skip(1))
        .map(|(a, b)| (a[0] != b[0], a[1] != b[1]))
        .collect();
    assert!(changes.iter().all(|(cell, square)| cell == square));
    assert_eq!(changes.iter().filter(|change| change.0).count(), 5);
}

#[test]
fn a_noise_of_cells_stays_constant_in_each() {
    let mut row = tiled("noise(floor(uv * 4) * 0.37)")
        .exact((0..200).map(|step| Point::at([f64::from(step) / 200.0, 0.1, 0.0])));
    row.dedup();
    assert_eq!(row.len(), 4);
}

fn loop_error(subject: &mut Subject, seconds: f64) -> f64 {
    let mut at = |time: f64| {
        subject.bindings.time = time;
        subject.exact(random_points(300, 1.0).iter().map(|p| Point::at(p.map(f64::from))))
    };
    assert!(rms_error(&at(0.3), &at(0.3 + seconds / 2.7)) > 0.01, "nothing moves");
    largest_error(&at(0.3), &at(0.3 + seconds))
        .max(largest_error(&at(1.1), &at(1.1 - 2.0 * seconds)))
}

#[test]
fn the_recipes_need_only_the_switches() {
    assert!(
        repeat_error(&Subject::new(&format!("tile: true\n{}", recipe("mountains")), "height"))
            < 1e-3
    );
    let mut caustics =
        Subject::new(&format!("tile: true\nloop: 6\n{}", recipe("caustics")), "color");
    assert!(repeat_error(&caustics) < 1e-3);
    assert!(loop_error(&mut caustics, 6.0) < 1e-3);
}

#[test]
fn time_loops_as_a_phase_an_axis_or_a_drift_by_whole_tiles() {
    for (switches, field) in [
        ("", "sin(uv.x * 3 - time * 2) + fract(time * 0.1)"),
        ("", "fbm(vec3(uv * 2, time * 0.3), octaves=3) + noise(time)"),
        ("", "fbm(vec4(position, time * 0.05), octaves=2) + cellular(vec3(uv, time)).f1"),
        ("", "noise(uv + vec2(cos(time), sin(time)))"),
        ("tile: true\n", "fbm((uv + vec2(time / 4, -time / 2)) * 3.3, octaves=3)"),
        ("tile: true\n", "fbm(vec3((uv + vec2(time / 4, 0)) * 3, time), octaves=3)"),
    ] {
        let error = loop_error(
            &mut Subject::new(&format!("loop: 4\n{switches}{}", text_of(field)), "value"),
            4.0,
        );
        assert!(error < 1e-3, "{field} is off by {error}");
    }
}

#[test]
fn a_loop_is_as_smooth_after_a_week() {
    let mut subject =
        Subject::new(&format!("loop: 4\n{}", text_of("fbm(vec3(uv, time))")), "value");
    let mut at = |time: f64| {
        subject.bindings.time = subject.program.wrap_time(time);
        subject.sample(&random_points(100, 1.0))
    };
    assert!(largest_error(&at(1.001), &at(604_801.001)) < 1e-5);
}

#[test]
fn what_cannot_repeat_is_refused() {
    for (switches, field) in [
        ("tile: true", "uv.x"),
        ("tile: true", "fract(length(uv))"),
        ("tile: true", "noise(uv * noise(uv))"),
        ("tile: true", "step(0.5, uv.x)"),
        ("tile: true", "noise(uv, seed=floor(uv.x * 4))"),
        ("loop: 4", "time * 0.1"),
        ("loop: 4", "fbm(uv + time)"),
        ("tile: true\nloop: 4", "fbm(uv * 3 + vec2(time * 0.1, 0))"),
    ] {
        let errors = try_load(&format!("{switches}\n{}", text_of(field)))
            .err()
            .unwrap_or_else(|| panic!("{field} is accepted"));
        assert!(errors.contains("test.yaml:") && errors.contains("value"), "{errors}");
    }
}
