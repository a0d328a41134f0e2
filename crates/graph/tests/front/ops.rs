//! The op library against independent definitions.

use crate::{SOMEWHERE, assert_close, evaluate, load, material, sample, sample_with, try_load};
use matgraph_graph::{ArgumentKind, load_file, reference_markdown, registry};

#[test]
fn every_op_is_documented_and_its_examples_run() {
    let reference = reference_markdown();
    for op in registry() {
        assert!(!op.doc.is_empty() && !op.examples.is_empty(), "{}", op.name);
        assert!(reference.contains(&format!("### {}\n", op.name)));
        for example in &op.examples {
            assert!(example.contains(&format!("{}(", op.name)), "{example}");
            let loaded = try_load(&material(example)).unwrap();
            assert!(loaded.warnings.is_empty(), "{}", loaded.warnings);
            assert!(sample(&loaded.program, SOMEWHERE).iter().all(|x| x.is_finite()), "{example}");
        }
    }
}

#[test]
fn every_option_is_in_an_example_of_some_op() {
    let examples: Vec<_> = registry().iter().flat_map(|op| &op.examples).collect();
    for argument in registry().iter().flat_map(|op| &op.arguments) {
        assert_ne!(argument.kind, ArgumentKind::Inferred, "{}", argument.name);
        for option in
            argument.options.iter().filter(|&option| Some(option) != argument.default.as_ref())
        {
            assert!(
                examples
                    .iter()
                    .any(|example| example.contains(&format!("{}={option}", argument.name))),
                "{option}"
            );
        }
    }
}

#[test]
fn options_and_limits_are_those_of_the_ir() {
    let argument = |op: &str, name: &str| {
        let op = registry().iter().find(|candidate| candidate.name == op).unwrap();
        op.arguments.iter().find(|argument| argument.name == name).unwrap()
    };
    for op in ["noise", "fbm", "eroded"] {
        assert_eq!(argument(op, "basis").options, matgraph_ir::Basis::NAMES);
    }
    assert_eq!(argument("cellular", "metric").options, matgraph_ir::Metric::NAMES);
    for name in ["octaves", "max_octaves"] {
        assert_eq!(
            argument("fbm", name).kind,
            ArgumentKind::Integer { min: 1, max: matgraph_ir::fields::MAX_OCTAVES }
        );
    }
}

#[test]
fn the_bundled_graphs_load_without_warnings() {
    let files: Vec<_> =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../graphs")).unwrap().collect();
    assert!(files.len() >= 9);
    for file in files {
        let loaded = load_file(file.unwrap().path()).unwrap();
        assert!(loaded.warnings.is_empty(), "{}", loaded.warnings);
    }
}

#[test]
fn scalar_functions_match_the_standard_library() {
    let within_one = [-0.99, -0.5, -1e-3, 0.0, 0.25, 0.9];
    let moderate = [-7.5, -2.5, -1.0, -0.25, 0.0, 0.5, 1.0, 1.25, 3.5];
    let (positive, wide) =
        ([1e-20, 0.1, 1.0, 7.0, 1e30], [-3e38, -1e12, -2.0, 0.0, 0.3, 1e9, 1e25]);
    type Case<'a> = (&'a str, fn(f64) -> f64, &'a [f64]);
    let cases: [Case; 22] = [
        ("tan", f64::tan, &moderate),
        ("asin", f64::asin, &within_one),
        ("acos", f64::acos, &within_one),
        ("atan", f64::atan, &wide),
        ("sinh", f64::sinh, &moderate),
        ("cosh", f64::cosh, &moderate),
        ("tanh", f64::tanh, &wide),
        ("asinh", f64::asinh, &wide),
        ("acosh", f64::acosh, &[1.0, 1.5, 1e9, 3e38]),
        ("atanh", f64::atanh, &within_one),
        ("exp", f64::exp, &moderate),
        ("log", f64::ln, &positive),
        ("inversesqrt", |x| x.sqrt().recip(), &positive),
        ("ceil", f64::ceil, &moderate),
        ("trunc", f64::trunc, &moderate),
        ("roundEven", f64::round_ties_even, &moderate),
        ("radians", f64::to_radians, &moderate),
        ("degrees", f64::to_degrees, &moderate),
        ("saturate", |x| x.clamp(0.0, 1.0), &moderate),
        ("stripes", |x| f64::from(x.rem_euclid(1.0) < 0.5), &moderate),
        (
            "srgb",
            |x| if x <= 0.04045 { x / 12.92 } else { ((x + 0.055) / 1.055).powf(2.4) },
            &[-1.0, 0.0, 0.03, 0.5, 1.0, 2.0],
        ),
        (
            "linear_to_srgb",
            |x| if x <= 0.0031308 { x * 12.92 } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 },
            &[-1.0, 0.002, 0.5, 2.0],
        ),
    ];
    for (name, exact, inputs) in cases {
        let program = load(&material(&format!("{name}(uv.x)")));
        for x in inputs.iter().map(|&x| f64::from(x as f32)) {
            assert_close(&sample(&program, [x, 0.0, 0.0]), &[exact(x)], &format!("{name}({x})"));
        }
    }
}

/// Each is tried as a literal, which folds, and as a parameter, which does not.
#[test]
fn edge_cases_are_as_documented() {
    let cases: [(&str, f64, f64); 21] = [
        ("1 / X", 0.0, 0.0),
        ("mod(3, X)", 0.0, 0.0),
        ("X % 3", -7.0, 2.0),
        ("fract(X)", -0.25, 0.75),
        ("sqrt(X)", -4.0, 0.0),
        ("inversesqrt(X)", 0.0, 0.0),
        ("normalize(vec2(X)).x", 0.0, 0.0),
        ("atan2(X, X)", 0.0, 0.0),
        ("pow(X, 0)", 0.0, 1.0),
        ("pow(X, 3)", -2.0, -8.0),
        ("pow(X, 0.5)", -2.0, 0.0),
        ("smoothstep(1, 0, X)", 0.25, 0.84375),
        ("smoothstep(1, 1, X)", 1.0, 1.0),
        ("round(X)", 2.5, 2.0),
        ("log(X)", 0.0, -126.0 * std::f64::consts::LN_2),
        ("asin(X)", 2.0, std::f64::consts::FRAC_PI_2),
        ("acosh(X)", -5.0, 0.0),
        ("atanh(X)", 7.0, 8.664_339_7),
        ("exp(X)", 100.0, 127f64.exp2()),
        ("clamp(X, 2, 1)", 0.0, 1.0),
        ("modf(X).fract + 10 * modf(X).whole", -2.25, -20.25),
    ];
    for (expression, x, expected) in cases {
        assert_close(
            &evaluate(&expression.replace('X', &format!("({x})"))),
            &[expected],
            expression,
        );
        let program = load(&format!("params: {{ X: {x} }}\n{}", material(expression)));
        assert_close(&sample(&program, SOMEWHERE), &[expected], expression);
    }
}

#[test]
fn vector_and_colour_ops_match_closed_forms() {
    let cases: [(&str, &[f64]); 17] = [
        ("cross([1, 2, 3], [4, 5, 6])", &[-3.0, 6.0, -3.0]),
        ("distance([1, 1], [4, 5])", &[5.0]),
        ("reflect([1, -1], [0, 1])", &[1.0, 1.0]),
        ("refract([0.6, -0.8], [0, 1], 4 / 3)", &[0.8, -0.6]),
        ("refract([0.8, -0.6], [0, 1], 1.5)", &[0.0, 0.0]),
        ("faceforward([0, 1], [0, 1], [0, 1])", &[0.0, -1.0]),
        ("vec4(any(uv > 0.5), all(uv > 0.5), not(uv > 0.5))", &[1.0, 0.0, 1.0, 0.0]),
        ("vec4(lessThanEqual([1, 2], 1), notEqual([1, 2], 1))", &[1.0, 0.0, 0.0, 1.0]),
        ("#808080", &[0.215_860_5; 3]),
        ("srgb(1, 0, 0.5, 0.5)", &[1.0, 0.0, 0.214_041_1, 0.5]),
        ("palette(uv.x, [0, 10, 30])", &[6.0]),
        ("palette(uv.y, [0, 10, 30], at=[0, 0.6, 0.8])", &[20.0]),
        ("vec2(palette(-5, [1, 2]), palette(5, [1, 2]))", &[1.0, 2.0]),
        ("palette(0.5, [0, 1, 2, 3], at=[0, 0.5, 0.5, 1])", &[2.0]),
        ("palette(uv.x, [[1, 2, 3]])", &[1.0, 2.0, 3.0]),
        ("cosine_palette(0.25, phase=[0, 0.25, 0.75])", &[0.5, 0.0, 1.0]),
        (
            "vec3(checker([0.5, 0.5]), checker([-0.5, 0.5]), checker([-0.5, -0.5]))",
            &[0.0, 1.0, 0.0],
        ),
    ];
    for (expression, expected) in cases {
        assert_close(&evaluate(expression), expected, expression);
    }
    assert_eq!(evaluate("#f00"), [1.0, 0.0, 0.0]);
}

#[test]
fn derivatives_match_closed_forms() {
    let [x, y, z] = SOMEWHERE;
    let cases: [(&str, &[f64]); 7] = [
        ("gradient(uv.x * uv.x * uv.y)", &[2.0 * x * y, x * x]),
        ("gradient(position.x * position.z)", &[z, 0.0, x]),
        ("gradient(uv.x * position.z, wrt=position)", &[0.0, 0.0, x]),
        ("gradient(time)", &[0.0, 0.0]),
        ("gradient(asinh(uv.x - uv.y * 0.3 / 0.7))", &[1.0, -0.3 / 0.7]),
        ("curl(uv.x * uv.x * uv.y)", &[x * x, -2.0 * x * y]),
        ("curl(position.yzx * [1, 2, 3])", &[-2.0, -3.0, -1.0]),
    ];
    for (expression, expected) in cases {
        assert_close(&evaluate(expression), expected, expression);
    }
}

#[test]
fn fractal_arguments_mean_what_they_say() {
    let equal = [
        ("fbm(uv, hurst=2)", "fbm(uv, gain=0.25)"),
        ("fbm(uv, octaves=auto, max_octaves=7)", "fbm(uv, octaves=7)"),
        ("fbm(uv, octaves=2, normalize=false)", "fbm(uv, octaves=2) * 0.75"),
        ("turbulence(uv, octaves=1)", "abs(fbm(uv, octaves=1))"),
        ("ridge(uv, octaves=1)", "pow(1 - turbulence(uv, octaves=1), 2)"),
        ("eroded(uv, damping=0)", "fbm(uv)"),
        ("warp(uv, strength=0)", "uv"),
        ("warp(uv, strength=[2, 0])", "vec2(warp(uv, strength=2).x, uv.y)"),
    ];
    for (a, b) in equal {
        assert_close(&evaluate(a), &evaluate(b), a);
    }
    let changes = [
        "octaves=4",
        "lacunarity=3",
        "gain=0.4",
        "basis=perlin",
        "basis=value",
        "seed=1",
        "rotate=1",
        "weighted=false",
    ];
    for change in changes {
        assert_ne!(evaluate(&format!("ridge(uv, {change})")), evaluate("ridge(uv)"), "{change}");
    }
}

#[test]
fn a_function_can_be_a_basis() {
    let with = |expression: &str| {
        let functions = "functions:
  one: { inputs: { p: any }, result: 1 }
  square: { inputs: { p: vec2 }, result: p.x * p.x }
  seeded: { inputs: { p: any, scale: 0, seed: 0 }, result: 'hash(p * scale, seed)' }\n";
        sample(&load(&format!("{functions}{}", material(expression))), SOMEWHERE)
    };
    assert_close(
        &with("fbm(uv, basis=one, octaves=3, normalize=false)"),
        &[0.875],
        "the amplitudes",
    );
    assert_close(&with("warp(uv, basis=one, strength=2, levels=2)"), &[2.3, 2.7], "a warp");
    // The second derivative of (f x + c)^2 is 2 f^2, whatever the offset c.
    let curvature = with(
        "gradient(gradient(fbm(uv, basis=square, octaves=2, lacunarity=3, normalize=false)).x).x",
    );
    assert_close(&curvature, &[0.5 * 2.0 + 0.25 * 18.0], "the frequencies");
    assert_ne!(with("fbm(uv, basis=seeded, octaves=1)"), with("fbm(uv, basis=seeded, octaves=2)"));
    let channels = with("fbm(uv, basis=seeded, channels=2)");
    assert_ne!(channels[0], channels[1]);
}

#[test]
fn large_seeds_are_exact_however_they_arrive() {
    let direct = |seed: &str| evaluate(&format!("noise(uv, seed={seed})"));
    assert_ne!(direct("16777216"), direct("16777217"));
    assert_ne!(direct("4294967294"), direct("4294967295"));
    assert_eq!(direct("-1"), direct("4294967295"));
    assert_eq!(direct("3.7"), direct("3"));
    assert_close(&direct("uv.y * 5"), &direct("3"), "a varying seed");
    let head = "params: { s: 16777216 }
functions: { f: { inputs: { p: vec2, k: 0 }, result: 'noise(p, seed=k + 1)' } }
nodes: { next: s + 1 }\n";
    for spelling in [
        "noise(uv, seed=next)",
        "f(uv, s)",
        "f(uv, 16777216)",
        "noise(uv, seed=select(uv.x < 1, next, 0))",
    ] {
        let program = load(&format!("{head}{}", material(spelling)));
        assert_close(&sample(&program, SOMEWHERE), &direct("16777217"), spelling);
    }
}

#[test]
fn a_parameter_is_an_integer_only_if_it_reaches_a_seed() {
    let program = load(
        "params: { s: 3, n: 3, x: 2.5 }\noutputs:\n  a: noise(uv * n, seed=s * 2 + 1) * noise(uv, seed=x)\n  b: s - 5",
    );
    assert_eq!(
        program.params.iter().map(|param| param.ty.to_string()).collect::<Vec<_>>(),
        ["uint", "float", "float"]
    );
    // As a float it does not wrap, and is not signed.
    assert_eq!(sample(&program, SOMEWHERE)[1], -2.0);
    let mut bindings = program.bindings();
    bindings.params[0][0] = 4e9;
    assert_close(&sample_with(&program, &bindings, SOMEWHERE)[1..], &[4e9], "a large seed");
}
