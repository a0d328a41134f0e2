//! Faults that random graphs and fuzzing have found. Those of the loader are among its own cases.

use matgraph::Material;

fn material(expression: &str) -> Material {
    Material::parse(&format!("outputs:\n  value: {expression}")).unwrap()
}

#[test]
fn smooth_min_and_max_are_smooth_at_a_tie() {
    for op in ["smooth_min", "smooth_max"] {
        let field = material(&format!("{op}(uv.x, uv.y, 0.5)")).evaluator_with_gradient("value");
        let [_, du, dv] = field.unwrap().at([0.25, 0.25]);
        assert_eq!([du, dv], [0.5; 2], "{op}");
    }
}

#[test]
fn barely_smoothed_cells_keep_their_slope_far_from_a_point() {
    let cells = material("smooth_cellular(uv, smoothness=0.02).f1");
    let field = cells.evaluator_with_gradient("value").unwrap();
    let samples = (0..200).map(|step| field.at([step as f32 * 0.37, step as f32 * 0.61]));
    let far: Vec<_> = samples.filter(|[f1, _, _]| *f1 > 0.5).collect();
    let mean_slope = far.iter().map(|[_, du, dv]| du.hypot(*dv)).sum::<f32>() / far.len() as f32;
    assert!((0.8..=1.0).contains(&mean_slope), "a distance has the slope {mean_slope}");
}

#[test]
fn a_mix_of_equal_ends_keeps_its_range_for_any_weight() {
    let one = material("mix(1, max(fract(uv.x), 1), 1 / uv.y)").evaluator("value").unwrap();
    assert!(one.bounds([-1.0; 2], [1.0; 2])[0].contains(1.0));
}
