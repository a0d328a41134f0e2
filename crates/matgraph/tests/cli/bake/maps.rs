//! What the maps hold.

use super::{DOME, ROCK};
use crate::Folder;
use serde_json::json;

#[test]
fn a_set_holds_every_output() {
    let folder = Folder::with(DOME);
    folder.ok("bake m.yaml -o out --size 5 --set lift=0.125");
    let names = [
        "m.json",
        "m_color.png",
        "m_emissive.png",
        "m_height.png",
        "m_normal.png",
        "m_orm.png",
        "m_wetness.png",
    ];
    assert!(folder.contents("out").keys().eq(names));
    assert_eq!(folder.pixel("out/m_color.png", 0, 0), [128, 128, 128, 102], "alpha is linear");
    assert_eq!(folder.pixel("out/m_emissive.png", 0, 0), [255, 188, 0]);
    assert_eq!(folder.pixel("out/m_wetness.png", 2, 0), [128]);

    let manifest = folder.manifest("out/m.json");
    assert_eq!(manifest["params"]["lift"], 0.125);
    assert_eq!(manifest["emissive_strength"], 4.0);
    assert_eq!(manifest["maps"]["color"]["color_space"], "srgb");
    assert_eq!(manifest["maps"]["orm"]["color_space"], "linear");
    assert_eq!(manifest["maps"]["height"]["bits"], 16);
    let [scale, offset] =
        ["height_scale", "height_offset"].map(|key| manifest[key].as_f64().unwrap());
    let height = offset + scale * f64::from(folder.pixel("out/m_height.png", 1, 2)[0]) / 65535.0;
    assert!((height - (0.125 - 0.04)).abs() < scale / 65535.0, "{height}");

    folder.ok("bake m.yaml -o out --size 5 --bits 16");
    assert_eq!(
        folder.pixel("out/m_color.png", 0, 0),
        [128, 128, 128, 102].map(|level| level * 257)
    );
}

#[test]
fn presets_set_the_packing_and_the_green_direction() {
    let folder = Folder::with(DOME);
    let orm = [204, 51, 153].as_slice();
    for (flag, map, packed, is_green_up) in [
        ("", "orm", orm, true),
        ("--preset gltf", "orm", orm, true),
        ("--preset godot", "orm", orm, true),
        ("--preset unreal", "orm", orm, false),
        ("--preset unity", "mask", &[153, 204, 0, 204], true),
    ] {
        folder.ok(&format!("bake m.yaml -o out --size 8 {flag}"));
        assert_eq!(folder.pixel(&format!("out/m_{map}.png"), 3, 3), packed, "{flag}");
        let top_right = folder.pixel("out/m_normal.png", 6, 1);
        assert!(top_right[0] > 160, "{flag}");
        assert!(if is_green_up { top_right[1] > 160 } else { top_right[1] < 96 }, "{flag}");
    }
}

#[test]
fn missing_channels_are_neutral_and_data_never_takes_a_standard_name() {
    let folder = Folder::with("outputs: { roughness: 0.2, mask: 0.6 }");
    folder.ok("bake m.yaml -o out --size 2");
    assert_eq!(folder.pixel("out/m_orm.png", 0, 0), [255, 51, 0]);
    folder.ok("bake m.yaml -o out --size 2 --preset unity");
    assert_eq!(folder.pixel("out/m_mask.png", 0, 0), [0, 255, 0, 204]);
    assert_eq!(folder.pixel("out/m_mask_data.png", 0, 0), [153]);
}

#[test]
fn normals_are_exact_at_any_size() {
    let folder = Folder::with(DOME);
    for (size, x, y) in [(2, 1, 0), (6, 4, 1), (486, 364, 121)] {
        folder.ok(&format!("bake m.yaml -o out --bits 16 --size {size}"));
        // At (0.75, 0.75) the normal is (0.5, 0.5, 1) over its length.
        assert_eq!(folder.pixel("out/m_normal.png", x, y), [46145, 46145, 59522], "{size}");
    }
}

#[test]
fn the_height_range_ignores_size_and_region_and_clipping_is_told() {
    let folder = Folder::with(DOME);
    folder.ok("bake m.yaml -o near --size 8");
    folder
        .ok("bake m.yaml -o far --size 16 --region 5,5,6,6")
        .says("m_height.png clips 256 of its values");
    let [near, far] = ["near", "far"]
        .map(|out| folder.manifest(&format!("{out}/m.json"))["maps"]["height"].clone());
    assert_eq!(near["range"], far["range"]);
    assert_eq!([&near["clipped"], &far["clipped"]], [0, 256]);
    folder.ok("bake m.yaml -o far --size 16 --region 5,5,6,6").says("unchanged").says("clips");

    folder.ok("bake m.yaml -o far --size 16 --region 5,5,6,6 --height-range -64,0");
    let manifest = folder.manifest("far/m.json");
    assert_eq!(
        (&manifest["height_scale"], &manifest["maps"]["height"]["clipped"]),
        (&json!(64.0), &json!(0))
    );
}

#[test]
fn exr_maps_hold_the_floats_that_render_gives() {
    let folder = Folder::with(DOME);
    folder.ok("bake m.yaml -o out --size 40 --format exr");
    for map in ["height", "emissive"] {
        folder.ok(&format!("render m.yaml -o alone.exr --size 40 --output {map}"));
        assert!(folder.read("alone.exr") == folder.read(&format!("out/m_{map}.exr")), "{map}");
    }
}

#[test]
fn bytes_do_not_depend_on_threads() {
    let folder = Folder::with(ROCK);
    for format in ["png", "exr", "ktx2"] {
        let [one, many] = [1, 7].map(|threads| {
            let out = format!("{format}{threads}");
            folder.ok(&format!("bake m.yaml -o {out} --size 530x301 --glb --mtlx --format {format} --threads {threads}"));
            folder.contents(&out)
        });
        assert!(one.len() == 7 && one == many, "{format}");
    }
}

#[test]
fn windows_join_exactly() {
    let folder = Folder::with(ROCK);
    let bake = |flags: &str| {
        folder.ok(&format!("bake m.yaml -o out --size 300x200 --bits 16 {flags}"));
        ["color", "normal", "height", "orm"].map(|map| folder.pixels(&format!("out/m_{map}.png")))
    };
    let whole = bake("");
    for [x, y, width, height] in
        [[0, 0, 101, 77], [101, 0, 199, 77], [0, 77, 101, 123], [101, 77, 199, 123]]
    {
        for (part, whole) in bake(&format!("--window {x},{y},{width},{height}")).iter().zip(&whole)
        {
            assert!(part.iter().eq(whole[y..y + height].iter().map(|row| &row[x..x + width])));
        }
    }
}

#[test]
fn the_gpu_bakes_the_same_maps() {
    let folder = Folder::with(ROCK);
    let [cpu, gpu] = ["cpu", "gpu"].map(|backend| {
        folder.ok(&format!("bake m.yaml -o out --size 96 --backend {backend}")).says("4 files");
        folder.picture("out/m_normal.png").1
    });
    assert!(cpu.iter().zip(&gpu).all(|(a, b)| a.abs_diff(*b) <= 1));
}
