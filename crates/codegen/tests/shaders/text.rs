//! Shaders are small and readable.

use crate::{AWKWARD, compile, load, materials};
use matgraph_codegen::{Error, Options, Target};
use matgraph_ir::Root;

fn wgsl(yaml: &str) -> String {
    compile(&load(yaml), Target::Wgsl).text
}

/// The entry function for one expression.
fn entry(expression: &str) -> String {
    let text = wgsl(&format!("params: {{ k: 1 }}\noutputs:\n  value: {expression}"));
    text[text.find("fn m_evaluate").unwrap()..].into()
}

/// A material whose node `n` is `step` of node `n - 1`, which `step` calls `@`.
fn chain(length: usize, step: &str) -> String {
    let nodes: String = (1..=length)
        .map(|n| format!("  n{n}: {}\n", step.replace('@', &format!("n{}", n - 1))))
        .collect();
    format!("nodes:\n  n0: uv.x\n{nodes}outputs:\n  value: n{length}\n")
}

#[test]
fn awkward_names_compile_for_every_target() {
    let program = load(AWKWARD);
    for target in Target::ALL {
        assert!(compile(&program, target).text.to_lowercase().contains("m3"), "{target}");
    }
}

#[test]
fn nodes_keep_their_names_and_octaves_stay_a_loop() {
    let text = wgsl(
        "antialias: false\nnodes:\n  p: uv * 3\n  turb: turbulence(p, octaves=7)\n  band: sin(turb * 9)\noutputs:\n  value: band + 1",
    );
    for line in [
        "let p = at.uv * 3.0;",
        "let turb = m_turbulence(",
        "let band = m_sin(turb * 9.0);",
        "octave < 7",
    ] {
        assert!(text.contains(line), "no `{line}` in:\n{text}");
    }
}

#[test]
fn a_function_is_printed_once_for_all_its_calls() {
    let text = wgsl(
        "functions:\n  bell: { inputs: { x: float }, result: 1 / (1 + x * x) }\noutputs:\n  value: bell(uv.x) + bell(uv.y) + fbm(uv) + fbm(uv + 5)",
    );
    assert_eq!(
        ["fn m_bell", "m_bell(", "fn m_fbm(", "m_fbm("].map(|part| text.matches(part).count()),
        [1, 3, 1, 3],
        "{text}"
    );
}

#[test]
fn a_long_noise_is_printed_once_for_all_its_channels() {
    let text = wgsl("antialias: false\noutputs:\n  a: noise(position)\n  b: warp(position)");
    assert_eq!(text.matches("let cell = floor(p);").count(), 1, "{text}");
}

#[test]
fn the_stages_of_a_long_chain_pass_on_few_values() {
    let text = wgsl(&chain(1000, "sin(@ + uv.y)"));
    let stages = text.lines().filter(|line| line.starts_with("fn m_stage"));
    let most = stages.map(|head| head.matches(':').count()).max();
    assert!(most.is_some_and(|parameters| parameters < 16), "{most:?}");
}

#[test]
fn every_function_is_prefixed_and_used() {
    for program in materials() {
        let shader = compile(&program, Target::Wgsl);
        for name in
            shader.text.lines().filter_map(|line| line.strip_prefix("fn ")?.split('(').next())
        {
            let is_public =
                name == shader.interface.entry || name == shader.interface.default_params;
            assert!(name.starts_with(&shader.interface.prefix), "{name}");
            assert!(
                is_public || shader.text.matches(&format!("{name}(")).count() > 1,
                "{name} is never called"
            );
        }
    }
}

#[test]
fn a_guard_goes_only_where_ranges_prove_it_idle() {
    for (expression, spelling) in [
        ("uv.x / k", "m_divide(at.uv.x, params.k)"),
        ("uv.x / (abs(k) + 1)", "at.uv.x / (abs(params.k) + 1.0)"),
        ("sqrt(k)", "sqrt(max(params.k, 0.0))"),
        ("sqrt(abs(k))", "sqrt(abs(params.k))"),
        ("pow(k, 0.35)", "m_pow(params.k, 0.35)"),
        ("pow(fract(k), 0.35)", "= pow(fract(params.k), 0.35)"),
        ("smoothstep(1, 0, k)", "m_smoothstep(1.0, 0.0, params.k)"),
        ("smoothstep(0, 1, k)", "= smoothstep(0.0, 1.0, params.k)"),
        ("clamp(uv.x, k, 1)", "min(max(at.uv.x, params.k), 1.0)"),
        ("length(uv)", "length(at.uv)"),
    ] {
        let text = entry(expression);
        assert!(text.contains(spelling), "`{expression}` became:\n{text}");
    }
}

#[test]
fn a_diamond_gives_text_of_linear_size() {
    let [short, long] =
        [15, 30].map(|depth| wgsl(&chain(depth, "noise(@ + 1) + noise(@ * 2)")).len());
    assert!(long < 2 * short + 500, "{short} bytes at depth 15, {long} at 30");
}

#[test]
fn a_chain_of_ten_thousand_nodes_compiles() {
    let program = load(&chain(10_000, "@ * 0.5 + uv.y"));
    for target in [Target::Wgsl, Target::Glsl] {
        let text = compile(&program, target).text;
        assert!(text.contains("n10000 = n9999 * 0.5 + uv.y;"));
        let longest = text.split("\n}\n").map(|function| function.lines().count()).max();
        assert!(longest < Some(1000), "naga takes quadratic time over one function");
    }
}

#[test]
fn options_set_the_prefix_the_outputs_and_the_defaults() {
    let program = load("params: { k: 1 }\noutputs: { a: k * uv.x, b: noise(uv) }");
    let mut bindings = program.bindings();
    bindings.params[0][0] = 2.5;
    let mut options = Options {
        prefix: Some("my rock".into()),
        roots: vec![Root::Value("a".into())],
        bindings: Some(bindings),
        ..Options::default()
    };
    let text = matgraph_codegen::compile(&program, Target::Glsl, &options).unwrap().text;
    assert!(
        text.contains("my_rock_evaluate")
            && text.contains("params.k = 2.5;")
            && !text.contains("simplex"),
        "{text}"
    );
    options.roots = vec![Root::Value("c".into())];
    assert!(matches!(
        matgraph_codegen::compile(&program, Target::Glsl, &options),
        Err(Error::UnknownOutput(_))
    ));
}
