//! The other commands, exit statuses and JSON.

use crate::{Folder, Ran, repository};
use serde_json::json;

#[test]
fn check_reports_every_file_with_places() {
    let folder = Folder::with("nodes:\n  spare: 1\noutputs:\n  value: uv.x");
    folder.write("bad.yaml", "nodes:\n  grain: fbm(uv, octavs=4)\noutputs:\n  value: grian * 2");
    folder.ok("check m.yaml").says("m.yaml:2:3").says("1 warning");
    folder.exits(1, "check m.yaml --strict");
    let ran = folder
        .exits(1, "check bad.yaml missing.yaml m.yaml")
        .says("bad.yaml:2:18")
        .says("did you mean `grain`?")
        .says("cannot read `missing.yaml`")
        .says("1 warning");
    assert!(!ran.err.contains('\x1b'), "a pipe gets no colours");
    let report = folder.exits(1, "check bad.yaml m.yaml --json").json();
    assert_eq!(
        [&report["ok"], &report["files"][1]["ok"], &report["files"][0]["diagnostics"][1]["line"]],
        [&json!(false), &json!(true), &json!(4)]
    );
}

#[test]
fn check_lists_what_was_snapped() {
    let folder = Folder::with("tile: true\noutputs:\n  value: noise(uv * 3.3, basis=perlin)");
    assert_eq!(folder.ok("check m.yaml").out, "m.yaml: ok\n");
    folder.ok("check m.yaml --snapped").says("m.yaml:3:").says("3.3");
}

#[test]
fn wrong_usage_is_status_2_and_writes_nothing() {
    let folder = Folder::with_bundled("marble");
    for (flags, cause) in [
        ("-o a.jpg", "must end in .png"),
        ("-o a.png --size 0", "from 1 to 65536"),
        ("-o a.png --size 99999", "from 1 to 65536"),
        ("-o a.png --size 8 --window 4,0,5,1", "outside the 8x8 image"),
        ("-o a.png --region 0,0,1", "four numbers"),
        ("-o a.png --region 1,0,1,1", "no area"),
        ("-o a.png --time 0,5", "decimal comma"),
        ("-o a.png --time nan", "finite"),
        ("-o a.png --set scale", "NAME=VALUE"),
        ("-o a.png --threads 0", "--threads"),
        ("-o a.png --backend gpu --precision double", "needs --backend cpu"),
        ("-o a.exr --bits 16", "only to .png"),
    ] {
        folder.exits(2, &format!("render m.yaml {flags}")).says(cause);
    }
    folder.exits(2, "sample m.yaml").says("--at");
    folder.exits(2, "compile m.yaml --target hlsl").says("wgsl");
    folder.exits(2, "compile m.yaml --target glsl -o ./m.yaml").says("would replace the input");
    assert_eq!(folder.names(), ["m.yaml"]);
}

#[test]
fn a_fault_in_the_input_is_status_1_with_a_hint() {
    let folder = Folder::with_bundled("marble");
    folder.exits(1, "render m.yaml -o a.png --output colour").says("did you mean `color`?");
    folder.exits(1, "compile m.yaml --target wgsl --output colour").says("did you mean `color`?");
    folder.exits(1, "render m.yaml -o a.png --set twsit=2").says("did you mean `twist`?");
    folder.exits(1, "render m.yaml -o a.png --set twist=#fff").says("`twist`");
    let report = folder.exits(1, "render m.yaml -o nowhere/a.png --json").json();
    assert_eq!(
        report,
        json!({ "ok": false, "error": "cannot write nowhere/a.png: there is no folder nowhere" })
    );
    assert_eq!(folder.names(), ["m.yaml"]);
}

#[test]
fn compile_writes_every_target_to_a_file_or_standard_output() {
    let folder = Folder::with_bundled("marble");
    for target in matgraph::Target::ALL {
        let compile = format!("compile m.yaml --target {target} --set twist=7.25");
        let printed = folder.ok(&compile).says("7.25").out;
        folder.ok(&format!("{compile} -o shader.txt"));
        assert_eq!(printed.as_bytes(), folder.read("shader.txt"));
    }
    assert_eq!(folder.names(), ["m.yaml", "shader.d.ts", "shader.manifest.json", "shader.txt"]);
}

#[test]
fn shadertoy_maps_data_as_a_png_does() {
    Folder::with("outputs:\n  value: 3 * noise(uv)")
        .ok("compile m.yaml --target shadertoy")
        .says("/ 6.0");
}

#[test]
fn diff_reports_draws_and_fails() {
    let folder = Folder::with_bundled("mountains");
    folder.ok("diff m.yaml --size 100 -o diff.png").says("the CPU agrees with");
    let (header, _) = folder.picture("diff.png");
    assert_eq!((header.width, header.height), (300, 300));

    folder.write(
        "chaos.yaml",
        "antialias: false\nnodes:\n  grain: fract(fbm(uv * 5) * 1e6)\noutputs:\n  value: grain",
    );
    let report = folder.exits(1, "diff missing.yaml chaos.yaml m.yaml --size 100 --json").json();
    assert_eq!([0, 1, 2].map(|index| report["files"][index]["ok"] == true), [false, false, true]);
    assert_eq!(report["files"][1]["outputs"][0]["first_diverging_node"], "grain");
}

#[test]
fn no_adapter_fails_diff_but_not_the_cpu() {
    let folder = Folder::with_bundled("marble");
    let without_gpu =
        |arguments| Ran::of(folder.command(arguments).env("WGPU_ADAPTER_NAME", "no such adapter"));
    assert_eq!(without_gpu("diff m.yaml").says("there is no GPU adapter").status, 1);
    assert_eq!(without_gpu("render m.yaml --size 8 -o a.png --backend gpu").status, 1);
    assert_eq!(without_gpu("render m.yaml --size 8 -o a.png").status, 0);
}

#[test]
fn cost_counts_noise_and_holds_a_budget() {
    let clouds = Folder::with_bundled("clouds");
    let report = clouds.ok("cost m.yaml --size 1920x1080 --json --budget 15").json();
    assert_eq!(
        [&report["noise_evaluations"], &report["frame"]["noise_evaluations"]],
        [15, 31_104_000]
    );
    clouds.exits(1, "cost m.yaml --budget 14").says("takes 15 lattice visits");

    let report = Folder::with_bundled("flow").ok("cost m.yaml --json").json();
    assert_eq!([&report["noise_evaluations"], &report["lattice_visits"]], [25, 15]);
    let q = report["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "q").unwrap();
    assert_eq!([&q["noise_evaluations"], &q["lattice_visits"]], [10, 5]);
    assert_eq!(
        [0, 1].map(|end| (q["guaranteed_range"][end].as_f64().unwrap() * 1e6).round()),
        [-1e6, 1e6]
    );
    assert!((0.3..1.0).contains(&q["sampled_range"][1].as_f64().unwrap()));
}

#[test]
fn fewer_octaves_are_visible_in_a_smaller_picture() {
    let folder =
        Folder::with("outputs:\n  height: fbm(warp(uv * 4, strength=0.2, octaves=1), octaves=10)");
    let visible = |size| {
        folder.ok(&format!("cost m.yaml --json --size {size}")).json()["visible_octaves"]
            .as_f64()
            .unwrap()
    };
    assert_eq!(visible(65536), 11.0);
    assert!((visible(256) - visible(32) - 3.0).abs() < 0.2, "each halving hides an octave");
}

#[test]
fn bench_says_what_it_timed() {
    let folder = Folder::with_bundled("log");
    for (flags, samples) in
        [("--size 16x8", 128), ("--points 100 --gradient", 100), ("--points 9 --backend gpu", 9)]
    {
        let report = folder.ok(&format!("bench m.yaml --json --threads 1 {flags}")).json();
        assert_eq!([&report["samples"], &report["threads"]], [samples, 1]);
        assert!(report["ms"].as_f64().unwrap() <= report["median_ms"].as_f64().unwrap());
    }
}

#[test]
fn nodes_lists_and_describes_ops() {
    let folder = Folder::with("");
    folder.ok("nodes").says("hash(p, seed=0)");
    folder.ok("nodes Cellular").says("euclidean, manhattan, chebyshev");
    folder.exits(1, "nodes fmb").says("did you mean `fbm`?");
    assert_eq!(
        folder.ok("nodes --json").json()["ops"].as_array().unwrap().len(),
        matgraph_graph::registry().len()
    );
}

#[test]
fn the_op_reference_is_current() {
    let page = std::fs::read_to_string(repository().join("docs/ops.md")).unwrap();
    assert!(
        page == Folder::with("").ok("nodes --markdown").out,
        "run `cargo run -- nodes --markdown > docs/ops.md`"
    );
}

#[test]
fn flags_read_as_people_and_scripts_type_them() {
    let folder = Folder::with("outputs: { Roughness: uv.x }");
    let mut command = folder.command("sample m.yaml --at 0.5,0 --threads 2.0 --output");
    assert_eq!(crate::Ran::of(command.arg("Roughness\r")).out, "0.5\n");
    folder.exits(2, "sample m.yaml --at 0,0 --backend “cpu”").says("curly quotes");
    folder.exits(2, "sample m.yaml --at 0,0 —time 1").says("plain hyphens");
}
