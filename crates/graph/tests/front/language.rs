//! Expressions, nodes, parameters and functions.

use crate::{SOMEWHERE, assert_close, evaluate, load, sample, try_load};
use matgraph_graph::parse_value;
use matgraph_ir::{Op, ParamKind, Program, ScopeKind, Value};

#[test]
fn operators_bind_as_in_glsl() {
    let cases: [(&str, &[f64]); 14] = [
        ("1 + 2 * 3 - 4 / 2", &[5.0]),
        ("10 - 3 - 2", &[5.0]),
        ("24 / 4 / 2 * 3", &[9.0]),
        ("2 * 7 % 4 + 1", &[3.0]),
        ("-2 * -uv.x + +1", &[1.6]),
        ("1 + 1 < 3 == true", &[1.0]),
        ("true || false && false", &[1.0]),
        ("!true || 2 >= 2 && 1 != 2", &[1.0]),
        (".5 + 2. + 1e-1 + 1E1 + 1.0f", &[13.6]),
        ("tau / pi", &[2.0]),
        ("position.zyx.rg * [10, 100]", &[2.0, 70.0]),
        ("[uv, 1].xzz + uv.y.xxx", &[1.0, 1.7, 1.7]),
        ("{a: 1, b={c: uv}}.b.c.y", &[0.7]),
        ("select(uv.x < 0.5, {a: 1, b: uv}, {b: 0, a: 2}).b", &[0.3, 0.7]),
    ];
    for (expression, expected) in cases {
        assert_close(&evaluate(expression), expected, expression);
    }
}

#[test]
fn spelling_order_and_names_change_nothing() {
    let expected = evaluate("fbm(warp(uv * 2), octaves=3, basis=value)");
    let spellings = [
        "outputs:\n  value: { op: fbm, basis: value, p: { op: warp, p: uv * 2 }, octaves: 1 + 2 }",
        "outputs:\n  value: fbm(fbm, 3, basis=value)\nnodes:\n  fbm: warp(p=q)\n  q: uv * 2",
        // The option `value` is no use of the node `value`, which would make a cycle.
        "nodes:\n  value: n\n  n: fbm(warp(uv * 2), octaves=3, basis=value)\noutputs:\n  value: value",
    ];
    for text in spellings {
        assert_eq!(sample(&load(text), SOMEWHERE), expected, "{text}");
    }
}

#[test]
fn outputs_keep_their_order_and_can_use_each_other() {
    let program = load(
        "outputs:\n  ao: 1 - height\n  color: vec4(height)\n  height: uv.x\n  normal: normal\n  mask: uv.x < 1",
    );
    assert_eq!(program.output_names(), ["ao", "color", "alpha", "height", "normal", "mask"]);
    assert_close(
        &sample(&program, SOMEWHERE),
        &[0.7, 0.3, 0.3, 0.3, 0.3, 0.3, 0.0, 0.0, 1.0, 1.0],
        "outputs",
    );
}

#[test]
fn nodes_are_listed_after_their_uses_and_own_their_sites() {
    let loaded = try_load("nodes:\n  pair: { a: base * 2, b: base > 0 }\n  base: noise(uv)\noutputs:\n  value: pair.a").unwrap();
    let nodes = &loaded.program.nodes;
    assert_eq!(
        nodes.iter().map(|node| node.name.as_str()).collect::<Vec<_>>(),
        ["base", "pair.a", "pair.b"]
    );
    let base = &loaded.program.graph[nodes[0].value];
    assert_eq!((base.name.as_deref(), loaded.node_at(base.site)), (Some("base"), Some("base")));
}

const FUNCTIONS: &str = "
functions:
  split:
    inputs: { x: any, at: 0.5 }
    nodes: { high: x - low, low: 'min(x, at)' }
    result: { low: low, high: high }
  join:
    inputs: { parts: value, mode: { options: [sum, product], default: sum } }
    result: select(mode.sum, parts.low + parts.high, parts.low * parts.high)
  twice:
    inputs: { f: function, x: any }
    result: f(f(x))
  square: { inputs: { x: any }, result: x * x }
  fourth: { inputs: { x: any }, result: 'twice(square, x)' }
  detail:
    inputs: { p: vec2, octaves: 2, basis: { type: basis, default: perlin } }
    result: fbm(p, octaves=octaves + 1, basis=basis)
outputs:
  value: >
    ";

#[test]
fn functions_take_and_give_records_options_and_functions() {
    let cases = [
        ("split(uv).high", "[0, 0.2]"),
        ("split(uv.y, at=0.6).low", "0.6"),
        ("join(split(uv))", "uv"),
        ("join(split(uv), mode=product)", "[0, 0.1]"),
        ("twice(abs, -uv)", "uv"),
        ("twice(fourth, uv.y + 0.5)", "pow(1.2, 16)"),
        ("detail(uv)", "fbm(uv, octaves=3, basis=perlin)"),
        ("detail(uv, 4, value)", "fbm(uv, octaves=5, basis=value)"),
        ("detail(uv, basis=length)", "fbm(uv, octaves=3, basis=length)"),
    ];
    for (call, expected) in cases {
        assert_close(
            &sample(&load(&format!("{FUNCTIONS}{call}")), SOMEWHERE),
            &evaluate(expected),
            call,
        );
    }
}

/// The names of the functions whose results the outputs use, once for each result.
fn calls(program: &Program) -> Vec<&str> {
    let (graph, live) =
        (&program.graph, program.graph.live(program.outputs.iter().map(|output| output.value)));
    let name = |value: Value| match graph[value].op {
        Op::Exit(scope) if let ScopeKind::Function(name) = &graph[scope] => Some(&**name),
        _ => None,
    };
    graph.values().filter(|value| live[value.index()]).filter_map(name).collect()
}

#[test]
fn functions_stay_functions_and_equal_calls_are_one() {
    let with = |call: &str| load(&format!("{FUNCTIONS}{call}"));
    assert_eq!(calls(&with("square(uv) + square(x=uv) + square(uv.yx)")), ["square", "square"]);
    assert_eq!(calls(&with("square(3) * tan(uv) * srgb(0.5)")), [""; 0]);
}

#[test]
fn parameters_have_kinds_and_take_values_from_text() {
    let program = load(
        "params:
  size: { default: 0.1, min: -pi, max: 2, doc: How big. }
  tint: '#fff'
  shift: [1, 0.1]
  shiny: on
  seed: 4294967295
outputs:
  color: select(shiny, tint, noise(uv * size + shift, seed=seed))",
    );
    let [size, tint, shift, shiny, seed] = &program.params[..] else { panic!() };
    let kinds = [
        ParamKind::Number,
        ParamKind::Color,
        ParamKind::Number,
        ParamKind::Switch,
        ParamKind::Seed,
    ];
    assert_eq!([size, tint, shift, shiny, seed].map(|param| param.kind), kinds);
    assert_eq!([size.default[0], shift.default[1], seed.default[0]], [0.1, 0.1, 4294967295.0]);
    assert_eq!(
        (size.min, size.max, size.doc.as_deref()),
        (Some(-std::f64::consts::PI), Some(2.0), Some("How big."))
    );

    let accepted: [(_, _, &[f64]); 11] = [
        (size, " 1/4 ", &[0.25]),
        (tint, "#F00", &[1.0, 0.0, 0.0]),
        (tint, "00ff00", &[0.0, 1.0, 0.0]),
        (tint, "0.5", &[0.5; 3]),
        (shift, "(1, -2)", &[1.0, -2.0]),
        (shift, "1 -2", &[1.0, -2.0]),
        (shift, "1,-2", &[1.0, -2.0]),
        (shift, "[3, 4]", &[3.0, 4.0]),
        (shift, "vec2(5, 6)", &[5.0, 6.0]),
        (shiny, "Off", &[0.0]),
        (seed, "16777217", &[16777217.0]),
    ];
    for (param, text, expected) in accepted {
        assert_eq!(&parse_value(param, text).unwrap()[..param.ty.width], expected, "{text}");
    }
    let refused = [
        (size, "0,5", "decimals with a point"),
        (size, "nan", "unknown name"),
        (size, "1e40", "finite"),
        (size, "", "expected a value"),
        (size, "“2”", "curly quotes"),
        (shift, "0,5, 0,25", "decimals take a point"),
        (shift, "1,2,3", "expected a vec2"),
        (shiny, "2", "`true` or `false`"),
        (seed, "1.5", "whole number"),
        (seed, "-1", "whole number"),
    ];
    for (param, text, reason) in refused {
        let error = parse_value(param, text).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn the_type_of_a_gradient_does_not_depend_on_folding() {
    let head = "functions: { slope: { inputs: { x: float }, result: gradient(x) } }
nodes: { _flat: position.x * 0 }\n";
    for (expression, width) in [
        ("gradient(position.x * 0)", 3),
        ("gradient(uv.x - uv.x)", 2),
        ("slope(_flat)", 3),
        ("slope(0).x * slope(_flat)", 3),
        ("position.xy + gradient(time)", 2),
    ] {
        let program = load(&format!("{head}{}", crate::material(expression)));
        assert_eq!(program.graph.width(program.outputs[0].value), width, "{expression}");
    }
}

#[test]
fn a_parameter_is_a_seed_by_its_use_and_not_by_its_name() {
    let program = load(
        "params: { seed: 1, seed_size: 2, variant: 3 }
outputs: { value: 'noise(uv * seed_size, seed=seed) + hash(uv, variant)' }",
    );
    let kinds: Vec<_> = program.params.iter().map(|param| param.kind.name()).collect();
    assert_eq!(kinds, ["seed", "number", "seed"]);
}
