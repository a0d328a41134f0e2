//! Bakes through the UVs of a model. The browser tests compare them with the live material.

use crate::Folder;
use serde_json::{Value, json};

const SOLID: &str = "outputs: { color: 0.5, height: 0.5 * position.z, place: position / 4, facing: normal, at: uv }";

/// Writes `model.glb`: a square that faces along `x`. In the maps it is the middle quarter, with
/// `z` to the right and `y` down.
fn write_model(folder: &Folder, edit: impl Fn(&mut Value)) {
    let positions = [[1., 0., 0.], [1., 2., 0.], [1., 0., 2.], [1., 2., 2.]];
    let texcoords = [[0.25, 0.25], [0.25, 0.75], [0.75, 0.25], [0.75, 0.75f32]];
    let shifted = texcoords.map(|[u, v]| [u, v + 1.0]);
    let floats =
        [positions.as_flattened(), texcoords.as_flattened(), shifted.as_flattened()].concat();
    let accessor = |offset, ty| json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 4, "type": ty });
    let mut json = json!({
        "asset": { "version": "2.0" },
        "extras": "kept",
        "buffers": [{ "byteLength": 112 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 112 }],
        "accessors": [accessor(0, "VEC3"), accessor(48, "VEC2"), accessor(80, "VEC2")],
        "meshes": [{ "name": "lid", "primitives": [{ "mode": 5, "attributes": { "POSITION": 0, "TEXCOORD_0": 1 } }] }],
    });
    edit(&mut json);
    let bytes: Vec<_> = floats.iter().flat_map(|x| x.to_le_bytes()).collect();
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    let glb =
        gltf::Glb { header, json: json.to_string().into_bytes().into(), bin: Some(bytes.into()) };
    folder.write("model.glb", glb.to_vec().unwrap());
}

fn baked_json(folder: &Folder) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(&folder.read("out/m.glb")).unwrap().json).unwrap()
}

const BAKE: &str = "bake m.yaml -o out --size 64 --mesh model.glb";

#[test]
fn texels_hold_the_surface_and_go_on_past_its_edge() {
    let folder = Folder::with(SOLID);
    write_model(&folder, |_| {});
    folder.ok(&format!("{BAKE} --format ktx2 --bits 16")).says("has no normals");
    let texel = |map: &str, x: usize, y: usize| {
        let floats = super::floats(
            folder.texture(&format!("out/m_{map}.ktx2")).levels().next().unwrap().data,
        );
        floats.chunks(floats.len() / 4096).nth(y * 64 + x).unwrap().to_vec()
    };
    let is_near = |found: Vec<f32>, expected: &[f32]| {
        assert!(crate::largest_difference(&found[..expected.len()], expected) < 1e-6, "{found:?}")
    };
    is_near(texel("place", 20, 40), &[0.25, 24.5 / 64.0, 4.5 / 64.0]);
    is_near(texel("facing", 20, 40), &[1.0, 0.0, 0.0]);
    is_near(texel("at", 20, 40), &[20.5 / 64.0, 23.5 / 64.0]);
    // The surface rises to the right, so its normal leans left.
    let lean = 0.2f32.sqrt();
    is_near(texel("normal", 20, 40), &[0.5 - lean / 2.0, 0.5, 0.5 + lean]);

    is_near(texel("place", 15, 40), &[0.25, 24.5 / 64.0, -0.5 / 64.0]);
    is_near(texel("place", 12, 40), &[0.25, 24.5 / 64.0, -1.5 / 64.0]);
    is_near(texel("place", 11, 40), &[0.25, 0.25, 0.25]);
    is_near(texel("normal", 11, 40), &[0.5, 0.5, 1.0]);

    let json = baked_json(&folder);
    assert_eq!(json["extras"], "kept");
    assert!(json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"].is_u64());
}

#[test]
fn parts_with_the_same_uvs_get_their_own_maps() {
    let folder = Folder::with(SOLID);
    write_model(&folder, |json| {
        let mut second = json["meshes"][0].clone();
        second["primitives"][0]["attributes"]["TEXCOORD_0"] = json!(2);
        json["meshes"].as_array_mut().unwrap().push(second);
    });
    folder.ok(BAKE);
    assert!(
        folder.read("out/m_part1_at.png") == folder.read("out/m_part2_at.png"),
        "UVs one square down are moved back"
    );
    let json = baked_json(&folder);
    assert_eq!(
        [0, 1].map(|mesh| json["meshes"][mesh]["primitives"][0]["material"].clone()),
        [0, 1]
    );
}

#[test]
fn a_mesh_bake_is_reproducible_and_follows_its_model() {
    let folder = Folder::with_bundled("log");
    for shape in ["sphere", "cube"] {
        folder.ok(&format!("bake m.yaml -o {shape} --size 1 --glb {shape}"));
    }
    let [one, many] = [1, 5].map(|threads| {
        let ran = folder.ok(&format!(
            "bake m.yaml -o out{threads} --size 300 --mesh sphere/m.glb --threads {threads}"
        ));
        assert_eq!(ran.err, "");
        folder.contents(&format!("out{threads}"))
    });
    assert!(one == many);
    folder.ok("bake m.yaml -o out1 --size 300 --mesh sphere/m.glb").says("unchanged");
    folder
        .ok("bake m.yaml -o out1 --size 300 --mesh cube/m.glb")
        .says("3 files")
        .says("UVs that overlap");
    folder.exits(1, "bake m.yaml -o sphere --mesh sphere/m.glb").says("would replace the input");
}

#[test]
fn unusable_models_get_clear_errors() {
    let folder = Folder::with(SOLID);
    for (pointer, value, words) in [
        (
            "/meshes/0/primitives/0/attributes",
            json!({ "POSITION": 0 }),
            "mesh \"lid\": it has no UVs",
        ),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "an accessor is missing"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(1), "wrong type or size"),
        ("/meshes/0/primitives/0/mode", json!(1), "no triangles"),
        ("/accessors/0/count", json!(u64::MAX), "wrong type or size"),
        ("/accessors/0/count", json!(0), "wrong type or size"),
        ("/accessors/1/count", json!(3), "differ in length"),
        ("/accessors/1/byteOffset", json!(0), "would repeat"),
        ("/buffers/0", json!({ "uri": "model.bin", "byteLength": 112 }), "in another file"),
    ] {
        write_model(&folder, |json| *json.pointer_mut(pointer).unwrap() = value.clone());
        folder.exits(1, BAKE).says("cannot bake onto model.glb").says(words);
    }
    write_model(&folder, |json| json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]));
    folder.exits(1, BAKE).says("without compression");
    folder.write("model.glb", &folder.read("model.glb")[..100]);
    folder.exits(1, BAKE).says("cut short");
    folder.exits(1, "bake m.yaml -o out --mesh m.yaml").says("not a .glb");
    assert_eq!(folder.names(), ["m.yaml", "model.glb"]);
}
