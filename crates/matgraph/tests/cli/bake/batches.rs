//! Many files and variants, skipping, and names that collide.

use crate::Folder;
use std::fs;

const PAINT: &str = "params: { tint: '#808080', gain: 1 }\noutputs: { color: tint * gain }";

#[test]
fn only_what_changed_is_baked_again() {
    let folder = Folder::with(
        "import: [lib.yaml]\nparams: { gain: 1 }\noutputs: { color: gain * half(uv.x) }",
    );
    let library =
        |factor| format!("functions:\n  half: {{ inputs: {{ x: float }}, result: x * {factor} }}");
    folder.write("lib.yaml", library(0.5));
    let status = |flags: &str| {
        folder.ok(&format!("bake m.yaml -o out --size 8 --json {flags}")).json()["bakes"][0]["status"].clone()
    };
    assert_eq!(status(""), "baked");
    let modified = || fs::metadata(folder.path("out/m_color.png")).unwrap().modified().unwrap();
    let before = modified();
    assert_eq!(status("--threads 1"), "skipped");
    assert_eq!(modified(), before);
    assert_eq!(status("--force"), "baked");

    for flags in [
        "--set gain=2",
        "--time 1",
        "--preset unreal",
        "--bits 16",
        "--antialias off",
        "--glb cube",
        "--mtlx",
        "--z 1",
    ] {
        assert_eq!(
            [status(flags), status(flags), status("")],
            ["baked", "skipped", "baked"],
            "{flags}"
        );
    }
    folder.write("lib.yaml", library(0.25));
    assert_eq!(status(""), "baked");
    folder.write("out/m_color.png", "damaged");
    assert_eq!(status(""), "baked");
    fs::remove_file(folder.path("out/m_color.png")).unwrap();
    assert_eq!(status(""), "baked");
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let folder = Folder::with(PAINT);
    folder.write("bad.yaml", "outputs: { color: fmb(uv) }");
    let report = folder
        .exits(1, "bake bad.yaml absent.yaml m.yaml ./m.yaml -o out --size 4 --json")
        .says("bad.yaml:1:")
        .json();
    assert_eq!([&report["baked"], &report["failed"]], [1, 2]);
    assert!(report["bakes"][0]["diagnostics"].is_array());
    assert!(folder.contents("out").keys().eq(["m.json", "m_color.png"]));
}

#[test]
fn variants_come_from_a_list_or_a_mapping() {
    let folder = Folder::with(PAINT);
    folder.write(
        "list.yaml",
        "\u{feff}- { name: red, tint: '#ff0000' }\n- { gian: 1 }\n- { tint: [0, '2e0', 0] }",
    );
    folder
        .exits(1, "bake m.yaml -o out --size 1 --variants list.yaml --set gain=0.5")
        .says("did you mean `gain`?");
    assert_eq!(folder.pixel("out/m_red_color.png", 0, 0), [188, 0, 0]);
    assert_eq!(folder.pixel("out/m_3_color.png", 0, 0), [0, 255, 0]);

    folder.write("named.json", r#"{ "dark": { "gain": 0 } }"#);
    folder.ok("bake m.yaml -o out --size 1 --variants named.json");
    assert_eq!(folder.pixel("out/m_dark_color.png", 0, 0), [0, 0, 0]);
    folder.write("bare.yaml", "- tint: #ff0000");
    folder.exits(1, "bake m.yaml -o out --variants bare.yaml").says("put it in quotes");
}

#[test]
fn two_inputs_never_share_a_file() {
    let folder = Folder::with(PAINT);
    folder.write("twin.yaml", "name: M\noutputs: { color: 1 }");
    folder
        .exits(1, "bake m.yaml twin.yaml -o out --size 1 --force")
        .says("belongs to a bake of m.yaml");
    folder.write("twin.yaml", "name: m\noutputs: { color: 1 }");
    folder.exits(1, "bake twin.yaml -o out --size 1").says("earlier bake of m.yaml");
    assert_eq!(folder.pixel("out/m_color.png", 0, 0), [128; 3]);

    folder.write("a.yaml", "outputs: { b_color: 0 }");
    folder.write("a_b.yaml", PAINT);
    folder.exits(1, "bake a.yaml a_b.yaml -o out --size 1").says("a_b_color.png belongs");
    folder.exits(1, "bake a_b.yaml -o out --size 1").says("a_b_color.png belongs");
}

#[test]
fn names_stay_in_the_folder_and_inputs_are_kept() {
    let folder = Folder::with("name: ../up\noutputs: { color: 1 }");
    folder.ok("bake m.yaml -o out --size 1");
    assert_eq!(folder.names(), ["m.yaml", "out"]);

    folder.write("own.json", r#"{ "outputs": { "color": 1 } }"#);
    folder.exits(1, "bake own.json -o . --size 1 --force").says("would replace the input");
    folder.write("own.yaml", PAINT);
    folder.exits(1, "bake own.yaml -o . --size 1").says("not the manifest of a bake");
}
