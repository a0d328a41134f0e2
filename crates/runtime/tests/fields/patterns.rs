//! The patterns of the op library tile, filter, and agree with themselves about their cells.

use crate::antialias::measure;
use crate::tiling::repeat_error;
use crate::*;

const FUNCTIONS: &str = "
functions:
  all_of:
    inputs: { pattern: value }
    result: pattern.id + pattern.edge + dot(pattern.local, [0.3, 0.7])
  disc:
    inputs: { local: vec2 }
    result: fill(circle(local, 0.8))
  sized:
    inputs: { local: vec2, id: float, radius: float }
    result: fill(circle(local, radius), 0.2)
  dome:
    inputs: { local: vec2, id: float }
    result: { height: \"1 - dot(local, local)\", id: id }
  octave:
    inputs: { sum: float, index: float, p: vec2 }
    result: sum + noise(p * exp2(index), seed=index) / exp2(index)
";

fn subject(header: &str, field: &str) -> Subject {
    Subject::new(&format!("{header}{FUNCTIONS}{}", text_of(field)), "value")
}

#[test]
fn patterns_repeat_at_any_live_scale() {
    let mut failures = Vec::new();
    for field in [
        "all_of(tiles(uv * scale))",
        "all_of(bricks(uv * [scale, 9], offset=0.3))",
        "all_of(planks(uv * [1, scale]))",
        "all_of(herringbone(uv * scale * 3, aspect=3))",
        "all_of(herringbone(rotate(uv * scale * 5, pi / 4)))",
        "all_of(hexagons(uv * scale))",
        "all_of(weave(uv * scale * 3, over=2))",
        "all_of(dots(uv * scale, jitter=1))",
        "all_of(truchet(uv * scale))",
        "all_of(bricks(warp(uv * scale, strength=0.1, octaves=2)))",
        "hash(hexagons(uv * scale).cell) + hash(herringbone(uv * 16).cell) + hash(bricks(uv * scale).cell)",
        "waves(uv.x * scale) + waves(uv.y * scale, shape=triangle) + circle(wrap(uv * scale, 0.7))",
        "triplanar(noise, position * scale, [1, 2, 3])",
        "scatter(dome, uv * scale, layers=2).id + scatter(disc, uv * scale, density=0.5)",
        "gabor(uv * scale, angle=noise(uv * 2)) + smooth_cellular(uv * scale).f1",
        "hybrid(uv * scale, octaves=2) + ping_pong(uv * scale, octaves=2) + billow(uv * scale, octaves=2)",
        "cellular_fbm(uv * scale, octaves=2, lacunarity=2.3) + repeat(octave, 3, 0, with=uv * scale)",
    ] {
        let mut subject = subject("tile: true\nparams:\n  scale: 4.3\n", field);
        for scale in [4.3, 3.0, -7.6] {
            subject.bindings.params[0][0] = scale;
            let error = repeat_error(&subject);
            failures.extend((error >= 1e-3).then_some((field, scale, error)));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Along a line, `edge` changes no faster than the position, and `id` only where `edge` is 0.
#[test]
fn edges_are_distances_to_where_the_id_changes() {
    const STEP: f64 = 0.002;
    for pattern in [
        "tiles(uv)",
        "bricks(uv / [2, 1])",
        "planks(uv / [8, 1])",
        "herringbone(uv, aspect=3)",
        "hexagons(uv)",
        "weave(uv, over=3, under=2)",
    ] {
        let line = (-8000..8000).map(|step| f64::from(step) * STEP + 1e-4);
        let samples = subject("", &format!("vec2({pattern}.id, {pattern}.edge)"))
            .exact(line.map(|along| Point::at([along * 0.8, along * 0.6 + 0.123, 0.0])));
        let mut borders = 0;
        for pair in samples.windows(4).step_by(2) {
            assert!((pair[1] - pair[3]).abs() < 1.01 * STEP, "{pattern}");
            if pair[0] != pair[2] {
                assert!(pair[1] < 1.01 * STEP, "{pattern}");
                borders += 1;
            }
        }
        assert!(borders >= 15, "{pattern} has {borders} borders");
    }
}

/// Run with `--nocapture` for the figures. Pixels are from a twentieth of a cell to four cells wide.
#[test]
fn patterns_are_filtered_and_keep_their_mean() {
    let mut failures = Vec::new();
    for field in [
        "stroke(tiles(uv).edge, 0.1)",
        "smoothstep(0.04, 0.1, bricks(uv / [2, 1]).edge)",
        "stroke(planks(uv / [8, 1]).edge, 0.1)",
        "stroke(herringbone(uv).edge, 0.1)",
        "stroke(hexagons(uv).edge, 0.1)",
        "stroke(truchet(uv).edge, 0.15)",
        "stroke(truchet(uv, style=diagonals).edge, 0.15)",
        "stroke(dots(uv).edge, 0.1)",
        "dots(uv, jitter=1).mask",
        "weave(uv, over=2, under=2).height",
        "weave(uv, over=3).upright",
        "weave(uv).id",
        "hexagons(uv).id",
        "herringbone(uv).id",
        "herringbone(uv).upright",
        "bricks(uv).id",
        "waves(uv.x + 0.3 * uv.y, shape=triangle)",
        "terrace(uv.x + 0.3 * uv.y, 1, softness=0.05)",
        "gabor(uv)",
        "hybrid(uv, octaves=3)",
        "ping_pong(uv, octaves=3)",
        "cellular_fbm(uv, octaves=2)",
        "smooth_cellular(uv).f1",
        "scatter(disc, uv)",
        "scatter(disc, uv, size=0.5, size_jitter=0, jitter=0.3)",
        "scatter(disc, uv, size=0.9, layers=3, density=0.5, combine=add)",
        "scatter(sized, uv, with=0.7 + 0.2 * sin(uv.x / 50))",
        "scatter(dome, uv).height",
        "scatter(dome, uv, size=0.9, layers=4).height",
        "scatter(dome, uv, layers=2).id",
    ] {
        let figures =
            [4.7, 21.3, 63.1, 131.0, 411.0].map(|width| measure(&subject("", field), width));
        println!("{field}: {figures:.3?}");
        let holds = figures.iter().all(|&(error, shift)| error < 1.05 && shift < 0.03);
        failures.extend((!holds || figures[4].0 > 0.5).then_some(field));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Cells are 20 pixels wide here, so nothing has faded and all the error is in their borders. The
/// ramp goes through black between any two colours, as a blend of the ids themselves would.
#[test]
fn borders_between_ids_are_antialiased() {
    let mut failures = Vec::new();
    for id in [
        "hash(rotate(uv, 0.2))",
        "hash(position + [0, 0, 0.3] * uv.x)",
        "cellular(uv).id",
        "cellular(position).id",
        "cellular(uv, metric=manhattan).id",
        "tiles(uv).id",
        "bricks(rotate(uv, 0.2)).id",
        "planks(rotate(uv, 0.2)).id",
        "herringbone(rotate(uv, 0.2)).id",
        "hexagons(uv).id",
        "weave(rotate(uv, 0.2)).id",
        "scatter(dome, uv, layers=2).id",
    ] {
        let ramp = format!("palette({id}, colors=[1, 0.8, 0, 0.9, 0.6])");
        let fields = [id.into(), ramp, format!("select({id} < 0.5, 1, 0)")];
        let errors = fields.map(|field| measure(&subject("", &field), 4.7).0);
        println!("{id}: {errors:.3?}");
        failures.extend(errors.iter().any(|&error| error > 0.6).then_some(id));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// A search that missed a neighbour would cut it off at the border of a cell.
#[test]
fn scattered_fields_have_no_seams() {
    const STEP: f64 = 0.002;
    for (field, steepest) in [
        ("scatter(dome, uv, size=1, size_jitter=0, layers=2).height", 2.0),
        ("gabor(uv, spread=1)", 20.0),
        ("smooth_cellular(uv, 0.25).f1", 1.05),
    ] {
        let line = (-5000..5000).map(|step| f64::from(step) * STEP);
        let values = subject("", field).exact(line.map(|x| Point::at([x * 0.8, x * 0.6, 0.0])));
        assert!(deviation(&values) > 0.05, "{field}");
        assert!(
            largest_error(&values[1..], &values[..values.len() - 1]) < steepest * STEP,
            "{field}"
        );
    }
}

#[test]
fn stamps_have_the_density_and_the_area_that_were_asked_for() {
    let field = "scatter(disc, uv, size=0.5, size_jitter=0, density=0.4, layers=3, combine=add)";
    let cover = mean(&subject("", field).sample(&random_points(100_000, 200.0)));
    assert!((cover - 3.0 * 0.4 * std::f64::consts::PI * 0.16).abs() < 0.01, "{cover}");
}
