//! Materials near the limits, through the whole library, on the small stack of a user's thread.

use matgraph::{Backend, Gpu, Material, Request, Target, View};
use matgraph_graph::limits;

/// Nodes `n1` to `n<count>`, each this expression of `@`, the one before, and `$`, its number.
fn chain(count: usize, node: impl Fn(usize) -> &'static str) -> String {
    let line = |index: usize| {
        let before = format!("n{}", index - 1);
        format!(
            "  n{index}: {}\n",
            node(index).replace('@', &before).replace('$', &index.to_string())
        )
    };
    (1..=count).map(line).collect()
}

/// Compiles, measures and draws a material, and holds the CPU and the GPU to the reference.
fn exercise(yaml: String, targets: &'static [Target]) {
    let work = move || {
        let material = Material::parse(&yaml).unwrap();
        targets.iter().for_each(|&target| drop(material.compile(target).unwrap()));
        assert!(material.graph_svg().unwrap().contains("height"));
        let (request, view) = (Request::values(material.outputs(), true), View::new(4, 4));
        let backends = [Backend::Double, Backend::Cpu, Backend::Gpu(Gpu::new().unwrap())];
        let [reference, images @ ..] = backends.map(|backend| {
            let renderer = material.renderer(&request, &backend).unwrap();
            let mut image = vec![f32::NAN; view.samples() * renderer.channels()];
            renderer.render(&view, &mut image).unwrap();
            image
        });
        assert_ne!(reference[..4], reference[4..8], "the pixels must differ");
        for image in images {
            let is_close = image.iter().zip(&reference).all(|(a, b)| (a - b).abs() < 2e-3);
            assert!(is_close, "{image:?}\n{reference:?}");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_chain_of_ten_thousand_nodes_compiles_and_renders() {
    let nodes = chain(10_000, |index| ["@ * 0.9999", "@ + 0.0001 * uv.y"][index % 2]);
    exercise(format!("nodes:\n  n0: uv.x\n{nodes}outputs:\n  height: n10000"), &[Target::Glsl]);
}

/// Records, loops, guards, bools and parameters all cross from one stage of the shader to the next.
#[test]
fn long_bodies_are_split_without_a_trace() {
    let nodes = chain(2400, |index| match index % 800 {
        100 => "@ + 0.01 * (cells.f1 + fbm(p + $, octaves=2))",
        400 => "select(is_left, @, @ + 0.01 * cells.f2 * gain)",
        _ => "mix(@, n0, 0.0001)",
    });
    let start = "  n0: p.x * gain\n  cells: cellular(p * 3)\n  is_left: p.x < 0.5\n";
    let body = format!("{start}{nodes}");
    let outputs = "params: { gain: 0.5 }\noutputs:\n  height:";
    exercise(format!("nodes:\n  p: uv\n{body}{outputs} n2400"), &Target::ALL);
    let function = "  inputs: { p: vec2, gain: float }\n  result: n2400\n  nodes:\n";
    let body = body.replace("  ", "    ");
    exercise(format!("functions:\n f:\n{function}{body}{outputs} f(uv, gain)"), &[Target::Glsl]);
}

#[test]
fn a_wide_sum_compiles_and_renders() {
    let sum: Vec<_> = (1..=1100).map(|index| format!("n{index}")).collect();
    let (nodes, sum) = (chain(1100, |_| "uv.x * uv.y + uv.x * 0.$"), sum.join(" + "));
    exercise(format!("nodes:\n{nodes}outputs:\n  height: ({sum}) / 1100"), &[Target::Glsl]);
}

#[test]
fn the_deepest_calls_compile_and_render() {
    let depth = limits::EXPANDED_NESTING - 8;
    let function = |index: usize| {
        let result = if index == 0 { "noise(p)".into() } else { format!("f{}(p)", index - 1) };
        format!("  f{index}: {{ inputs: {{ p: vec2 }}, result: {result} }}\n")
    };
    let functions: String = (0..=depth).map(function).collect();
    let rest = format!("tile: true\noutputs:\n  height: f{depth}(uv * 2)");
    exercise(format!("functions:\n{functions}{rest}"), &Target::ALL);
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_allocation_is_an_error() {
    let folder = crate::Folder::with("outputs: { value: uv.x }");
    let script = r#"ulimit -d 1000000 && exec "$0" bench "$1" --size 65536 --threads 1"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_matgraph")]).arg(folder.path("m.yaml"));
    let output = shell.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("not enough memory"), "{message}");
}
