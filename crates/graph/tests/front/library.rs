//! Shapes, curves, colours and loops against values that were worked out by hand or published.

use crate::{SOMEWHERE, assert_close, evaluate, load, material, sample, try_load};

const FUNCTIONS: &str = r#"
functions:
  fibonacci:
    inputs: { pair: value }
    result: { a: pair.b, b: pair.a + pair.b }
  add_scaled:
    inputs: { sum: float, index: float, scale: float }
    result: sum + index * scale
  triangle_numbers:
    inputs: { sum: float, index: float }
    result: sum + repeat(add_scaled, 3, 0, with=index)
  widen:
    inputs: { x: any }
    result: vec3(x)
  flat:
    inputs: { local: vec2 }
    result: { color: 1 }
  forever:
    inputs: { x: any }
    result: repeat(forever, 2, x)
"#;

#[test]
fn shapes_curves_and_layers_have_their_known_values() {
    let cases: [(&str, &[f64]); 24] = [
        ("box([4, 6], [1, 2])", &[5.0]),
        ("box([0.5, 0], [1, 2], 0.25)", &[-0.5]),
        ("segment([3, 4], [-1, 0], [0, 0], 1)", &[4.0]),
        ("vec2(polygon([0, 3], 5, 1), polygon([0, -2], 3, 1))", &[2.0, 1.5]),
        ("vec2(star([0, -1], radius=0), star([0, 1], inner=0))", &[0.8, 0.5]),
        ("polygon([3, 4], radius=0)", &[5.0]),
        ("vec2(star([0, 0], inner=0.2), star([0, -0.2], inner=0.2))", &[-0.2, 0.0]),
        ("vec3(union(1, 2), intersection(1, 2), difference(-1, -2))", &[1.0, 2.0, 2.0]),
        ("vec2(smooth_min(1, 1, 0.4), smooth_max(1, 2, 0.4))", &[0.9, 2.0]),
        ("rotate([2, 1], pi / 2, center=[1, 1])", &[1.0, 2.0]),
        ("polar([0, 2])", &[0.25, 2.0]),
        ("mirror([0.25, 1.25, -0.25])", &[0.25, 0.75, 0.25]),
        ("wrap([2.25, -1.25], 2)", &[0.25, 0.75]),
        ("twirl([1, 0], 3)", &[1.0, 0.0]),
        ("remap(3, 2, 4, 10, 0)", &[5.0]),
        ("levels([0, 0.3, 1], 0.2, 0.6, gamma=2)", &[0.0, 0.5, 1.0]),
        ("vec4(bias([0, 0.5, 1], 0.2), gain(0.25, 0.8))", &[0.0, 0.2, 1.0, 0.1]),
        ("terrace([0.3, 0.375, 0.45], 4)", &[0.25, 0.375, 0.5]),
        ("blend([0.25, 0.75], 0.4, overlay)", &[0.2, 0.7]),
        ("blend([0.25, 0.75], 0.5, dodge, 0.5)", &[0.375, 0.875]),
        ("stack_layers({height=1, x=5}, {x=7, height=2}).x", &[7.0]),
        ("mix_layers({x=[0, 4]}, {x=8}, 0.25).x", &[2.0, 5.0]),
        ("triplanar(vec2, [1, 2, 3], [0, -1, 0])", &[1.0, 3.0]),
        ("triplanar(vec2, [1, 2, 3], [1, 1, 1])", &[5.0 / 3.0, 7.0 / 3.0]),
    ];
    for (expression, expected) in cases {
        assert_close(&evaluate(expression), expected, expression);
    }
}

#[test]
fn colour_spaces_match_published_values_and_invert() {
    // Oklab's red is from CSS Color 4, and the glows from Mitchell Charity's 2 degree table.
    let cases: [(&str, [f64; 3], f64); 8] = [
        ("linear_to_oklab([1, 0, 0])", [0.62796, 0.22486, 0.12585], 1e-4),
        ("oklab_to_linear(linear_to_oklab(position))", SOMEWHERE, 1e-5),
        ("linear_to_hsv(#ff8000)", [128.0 / 255.0 / 6.0, 1.0, 1.0], 1e-5),
        ("hsv_to_linear(linear_to_hsv(position))", SOMEWHERE, 1e-5),
        ("adjust(position, hue=1)", SOMEWHERE, 1e-5),
        ("palette(0.5, [0, 1], space=oklab)", [0.125; 3], 1e-5),
        ("linear_to_srgb(blackbody(3000))", [1.0, 0.725, 0.412], 0.025),
        ("linear_to_srgb(blackbody(10000))", [0.812, 0.855, 1.0], 0.025),
    ];
    for (expression, expected, tolerance) in cases {
        let found = evaluate(expression);
        let is_close = (0..3).all(|index| (found[index] - expected[index]).abs() < tolerance);
        assert!(is_close, "{expression}: {found:?}");
    }
}

#[test]
fn repeat_carries_records_counts_and_nests() {
    for (expression, expected) in [
        ("repeat(fibonacci, 10, {a=0, b=1}).a", 55.0),
        ("repeat(add_scaled, 5, 1, with=uv.x)", 4.0),
        ("repeat(triangle_numbers, 4, 0)", 18.0),
    ] {
        let program = load(&(material(expression) + FUNCTIONS));
        assert_close(&sample(&program, SOMEWHERE), &[expected], expression);
    }
}

#[test]
fn loops_say_what_is_wrong() {
    for (expression, expected) in [
        (
            "repeat(widen, 2, uv.x)",
            "`step` must give what `start` is: expected a float, found a vec3",
        ),
        ("repeat(fibonacci, 2, {a=0, b=1, c=2}).a", "must have the same fields"),
        ("repeat(widen, 2, true)", "expected a float or a vector, found a bool"),
        ("repeat(widen, 2, 0, with=1)", "`widen(x)` cannot be called with these arguments"),
        ("repeat(forever, 2, uv.x)", "`forever` calls itself"),
        ("scatter(flat, uv).color", "needs a `height`"),
        ("_cell_site(uv, 0, 0, 3, 1, 0).id", "unknown op `_cell_site`"),
    ] {
        let errors = try_load(&(material(expression) + FUNCTIONS)).unwrap_err();
        assert!(errors.to_string().contains(expected), "{errors}");
    }
}
