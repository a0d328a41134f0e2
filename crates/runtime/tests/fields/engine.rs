//! Grid paths, windows, threads and instruction sets must not change a picture.

use crate::*;
use matgraph_runtime::{Window, cpu::SimdLevel};

const FIELDS: [&str; 22] = [
    "fbm(uv * 3, octaves=7)",
    // More vertices reach a tile than one pass sums.
    "fbm(uv * 14, octaves=8, lacunarity=1.03, gain=1)",
    "fbm(uv * vec2(-9, 0.7) + 5, channels=3, rotate=0.6)",
    "fbm(position * 4, channels=4, seed=3)",
    "fbm(vec3(uv.x * 5, 0.3, uv.x * 2))",
    "noise(vec2(uv.y * 6, 1))",
    "fbm(uv * 3, basis=perlin, octaves=8)",
    "fbm(position * -3, basis=perlin, channels=2)",
    "fbm(uv * 3, basis=value, channels=2)",
    "fbm(position * 2, basis=value)",
    // The rows of later octaves skip cells.
    "fbm(uv * vec2(1, -20), basis=perlin, channels=2)",
    "gradient(fbm(uv * 3, octaves=3)) * 0.02",
    "gradient(dot(noise(position * 3, channels=2), vec2(1, 2))) * 0.05",
    "gradient(fbm(uv * 3, basis=perlin, octaves=3)) * 0.05",
    "gradient(fbm(position * vec3(2, -3, 1), basis=perlin, octaves=2)) * 0.05",
    "gradient(dot(noise(position * 3, basis=value, channels=2), vec2(1, 2))) * 0.05",
    "ridge(uv * 2) + turbulence(uv * 2)",
    "cellular(uv * 5).f1",
    "cellular(position * 5, metric=manhattan).f2",
    "fbm(warp(uv * 2, strength=0.3), octaves=2)",
    // Guards within guards, and one around work that has no native form.
    "select(fract(uv.x) < 0.3, noise(fract(uv)), select(fract(uv.y) < 0.5 || noise(fract(uv) * 3) > 0.2, ridge(fract(uv)), 2))",
    "select(fract(uv.y) < 0.5, cellular(position * 4).f1, 0) + select(fract(uv.y) < 0.5 && fract(uv.x) < 0.5, noise(fract(uv)), 1)",
];

/// It ends within a second tile, and within a vector.
fn odd_view() -> View {
    View { region: [-0.4, -0.3, 0.5, 0.3], z: 0.37, ..View::new(299, 101) }
}

#[test]
fn images_match_the_reference_at_every_level() {
    for field in FIELDS {
        for switches in ["", "tile: true\n"] {
            let (subject, view) =
                (Subject::new(&format!("{switches}{}", text_of(field)), "value"), odd_view());
            let exact = subject.exact(pixels(&view));
            for level in SimdLevel::available() {
                let error = largest_error(
                    &render(&subject.evaluator(false, [0.0; 2]).with_level(level), &view),
                    &exact,
                );
                assert!(error < 5e-5, "{switches}{field} is off by {error} on {}", level.name);
            }
        }
    }
}

/// A drift that loops joins the axes of a lattice, so that its rows no longer share their columns.
#[test]
fn looping_images_match_the_reference() {
    for p in [
        "vec3(uv * 3, time)",
        "uv * 3 + time * vec2(3, 6)",
        "vec3(uv.x * 3, uv.y * 3 + time * 3, time)",
    ] {
        for basis in ["perlin", "value"] {
            let field = text_of(&format!("fbm({p}, basis={basis}, octaves=3)"));
            let (subject, view) =
                (Subject::new(&format!("tile: true\nloop: 2\n{field}"), "value"), odd_view());
            let image = render(&subject.evaluator(false, [0.0; 2]), &view);
            let error = largest_error(&image, &subject.exact(pixels(&view)));
            assert!(error < 5e-5, "{field} is off by {error}");
        }
    }
}

/// Each path gives way to another as cells shrink, whether or not the pixel is known beforehand.
#[test]
fn cells_of_any_size_match_the_reference() {
    let fields = [
        "fbm(P, octaves=3)",
        "fbm(P + P.yx * vec2(0.5, 0), octaves=3, channels=2)",
        "dot(gradient(dot(fbm(P, octaves=2, channels=2), vec2(1, -3))), vec2(0.02, 0.01)) / CELLS",
        "fbm(P, basis=perlin, octaves=3)",
        "fbm(P, basis=value, octaves=3) + uv.x",
        "noise(vec3(P, 0.4), basis=perlin, channels=2)",
        "fbm(vec3(P * vec2(1, -1), P.x * 0.7), basis=perlin, octaves=2)",
        "fbm(vec3(P * 3, 0.4), basis=value, octaves=3, lacunarity=0.4)",
        "gradient(fbm(P, basis=perlin, octaves=3)) * 0.05 / CELLS",
        "gradient(fbm(vec3(P * vec2(1, -1), P.x * 0.7), basis=value, octaves=2)) * 0.05 / CELLS",
        "cellular(P).f1",
        "cellular(P + P.yx * vec2(0.4, -0.4)).f1",
        "cellular(P, metric=manhattan).f1",
        "cellular(P + P.yx * 0.3, metric=chebyshev).f1",
    ];
    let wide = View { region: [0.0, 1.0, 1.0, 0.85], ..View::new(290, 37) };
    for (field, view) in
        fields.into_iter().flat_map(|field| [(field, View::new(83, 70)), (field, wide)])
    {
        for cells in [0.5, 2.0, 5.0, 9.0, 25.0, 70.0] {
            let subject = Subject::of(
                &field.replace('P', "(uv * CELLS)").replace("CELLS", &format!("{cells:?}")),
            );
            let exact = subject.exact(pixels(&view));
            for pixel in [[0.0; 2], view.pixel()] {
                let error = largest_error(&render(&subject.evaluator(false, pixel), &view), &exact);
                assert!(error < 5e-6 * (1.0 + cells), "{field} is off by {error} at {cells} cells");
            }
        }
    }
}

/// The warp is whole on the left, where the two calls share their results, and fades on the right.
#[test]
fn a_filtered_output_and_its_exact_twin_match_the_reference() {
    for field in ["noise(P, seed=1)", "cellular(P).f2", "gradient(noise(P, seed=1)).y * 0.02"] {
        let field = field.replace('P', "uv * 2 + noise(uv * vec2(pow(uv.x, 12) * 3, 1))");
        let program = load(&format!("outputs: {{ value: '{field}', height: '{field}' }}"));
        let both = program.specialize(&Request::values(["value", "height"], true)).unwrap();
        let (bindings, view) = (program.bindings(), View::new(128, 128));
        let image = render(&Evaluator::new(&both, &bindings, view.pixel()), &view);
        let mut reference = Reference::new(&both, &bindings);
        let exact: Vec<_> = pixels(&view).flat_map(|point| reference.evaluate(&point)).collect();
        assert!(
            exact.chunks(2).any(|pair| (pair[0] - pair[1]).abs() > 0.01),
            "{field} never fades"
        );
        let error = largest_error(&image, &exact);
        assert!(error < 5e-5, "{field} is off by {error}");
    }
}

#[test]
fn one_point_has_the_bits_that_it_has_in_a_batch() {
    // So many values are live at once that some have to leave their registers.
    let terms: Vec<_> = (1..50).map(|index| format!("sin(uv.x * {index})")).collect();
    let crowded = format!("({}) * cellular(uv).edge + {}", terms.join(" + "), terms.join(" * "));
    let points = random_points(1100, 3.0);
    for field in FIELDS.into_iter().chain([crowded.as_str()]) {
        let subject = Subject::of(field);
        let (evaluator, batch) = (subject.evaluator(false, [0.0; 2]), subject.sample(&points));
        for (&point, expected) in points.iter().zip(batch.chunks(evaluator.channels())) {
            let mut alone = vec![0.0; expected.len()];
            evaluator.at(point, &mut alone);
            assert_eq!(alone, expected, "{field}");
        }
    }
}

#[test]
fn planes_hold_the_same_bits() {
    let view = View { window: Window { x: 21, y: 30, width: 270, height: 45 }, ..odd_view() };
    for field in FIELDS {
        let evaluator = Subject::of(field).evaluator(true, view.pixel());
        let (samples, channels) = (render(&evaluator, &view), evaluator.channels());
        let mut planes = vec![f32::NAN; samples.len()];
        evaluator.render_planes(&view, &mut planes);
        let rows = samples.chunks(270 * channels);
        let apart = rows
            .flat_map(|row| (0..channels).flat_map(|first| row[first..].iter().step_by(channels)));
        assert!(apart.eq(&planes), "{field}");
    }
}

#[test]
fn windows_and_threads_change_no_bit() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for field in FIELDS {
        let (view, subject) = (odd_view(), Subject::of(field));
        let evaluator = subject.evaluator(true, view.pixel());
        let (whole, channels) = (render(&evaluator, &view), evaluator.channels());
        assert_eq!(whole, one_thread.install(|| render(&evaluator, &view)), "{field}");
        for (x, y, width, height) in [
            (0, 0, 77, 50),
            (77, 0, 222, 50),
            (0, 50, 77, 51),
            (77, 50, 222, 51),
            (0, 64, 260, 37),
            (130, 99, 1, 1),
        ] {
            let part = render(&evaluator, &View { window: Window { x, y, width, height }, ..view });
            for (row, part) in part.chunks(width as usize * channels).enumerate() {
                let first = ((y as usize + row) * 299 + x as usize) * channels;
                assert_eq!(part, &whole[first..first + part.len()], "{field}");
            }
        }
    }
}

#[test]
fn levels_with_fused_multiply_add_give_the_same_bits() {
    let levels: Vec<_> =
        SimdLevel::available().into_iter().filter(|level| level.name.starts_with("avx")).collect();
    let several_routines = "fbm(warp(position * 3, octaves=8), octaves=12)";
    let in_a_guard = format!("sharp(select(uv.x < 0.2, {several_routines}, 0))");
    for field in FIELDS.into_iter().chain([several_routines, &in_a_guard]) {
        let (view, subject) = (odd_view(), Subject::of(field));
        let evaluator = subject.evaluator(true, view.pixel());
        let best = render(&evaluator, &view);
        for &level in &levels {
            assert_eq!(
                render(&evaluator.clone().with_level(level), &view),
                best,
                "{field} on {}",
                level.name
            );
        }
    }
}

/// So results that are equal have the same bits, which the tests above rely on.
#[test]
fn no_result_is_a_negative_zero() {
    let (points, view) = (random_points(100, 3.0), odd_view());
    for field in ["-step(0, uv.x)", "floor(uv.x) * uv.y", "noise(uv * uv) * floor(uv.x)"] {
        for level in SimdLevel::available() {
            let evaluator = Subject::of(field).evaluator(false, [0.0; 2]).with_level(level);
            let (mut batch, mut alone) = (vec![1.0; points.len()], vec![1.0; points.len()]);
            evaluator.sample(Points::Position(&points), &mut batch);
            points.iter().zip(alone.chunks_mut(1)).for_each(|(&at, out)| evaluator.at(at, out));
            for results in [batch, alone, render(&evaluator, &view)] {
                let zeros: Vec<_> = results.into_iter().filter(|&x| x == 0.0).collect();
                assert!(!zeros.is_empty(), "{field}");
                assert!(zeros.iter().all(|x| x.is_sign_positive()), "{field} on {}", level.name);
            }
        }
    }
}

#[test]
fn a_height_texel_is_the_point_query_at_its_centre() {
    let (subject, view) = (Subject::new(&recipe("mountains"), "height"), View::new(64, 64));
    let centres: Vec<_> = pixels(&view).map(|point| point.position.map(|x| x as f32)).collect();
    assert!(largest_error(&subject.render(&view, true), &subject.sample(&centres)) < 2e-6);
}

/// The figures of docs/numerics.md; run with `--nocapture` to see them.
#[test]
fn error_grows_only_in_proportion_to_distance() {
    let subject = Subject::of("fbm(uv, octaves=5)");
    for distance in [1.0, 1e3, 1e4, 1e5, 1e6] {
        let points: Vec<_> =
            random_points(20_000, 1.0).iter().map(|p| p.map(|x| x + distance)).collect();
        let (fast, exact) = (
            subject.sample(&points),
            subject.exact(points.iter().map(|p| Point::at(p.map(f64::from)))),
        );
        let (rms, largest) = (rms_error(&fast, &exact), largest_error(&fast, &exact));
        println!("at {distance:e}: RMS {rms:.1e}, largest {largest:.1e}");
        let ulp = f64::from((distance + 1.0) * f32::EPSILON);
        assert!(rms < 4.0 * ulp && largest < 20.0 * ulp);
    }
}

#[test]
fn double_precision_is_smooth_far_out_and_close_up() {
    let subject = Subject::of("fbm(uv * 3, octaves=5)");
    for region in [[1e6, 1e6, 1e6 + 1e-3, 1e6 + 1e-3], [0.5, 0.5, 0.5 + 1e-6, 0.5 + 1e-6]] {
        let row = subject.exact(pixels(&view(256, region)).take(256));
        let steps: Vec<_> = row.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let largest_step = largest_error(&steps, &[0.0; 255]);
        assert!(
            largest_step > 0.0 && largest_error(&steps[1..], &steps[..254]) < 0.01 * largest_step
        );
    }
}

#[test]
fn no_finite_coordinate_gives_a_nan() {
    let far = [1e7, -3e9, 1e20, f32::MAX, f32::MIN, 1e-40];
    let points: Vec<_> = far.iter().flat_map(|&x| far.map(|y| [x, y, x])).collect();
    for field in FIELDS.into_iter().chain(["uv.x * uv.y - uv.x * position.z"]) {
        let subject = Subject::of(field);
        assert!(subject.sample(&points.repeat(30)).iter().all(|x| x.is_finite()), "{field}");
        for region in [
            [0.0, 0.0, 3e38, 3e38],
            [1e12, -1e30, 1e12 + 1.0, 1e30],
            [5e8, 5e8, 5e8 + 0.1, 5e8 + 0.1],
        ] {
            assert!(
                subject.render(&view(16, region), true).iter().all(|x| x.is_finite()),
                "{field}"
            );
        }
    }
}
