//! The shader, the manifest and the Rust struct agree on where each parameter is.

use crate::{AWKWARD, compile, load, materials, run};
use matgraph_codegen::Target;
use serde_json::{Value, json};
use std::process::Command;

#[test]
fn the_manifest_has_the_offsets_that_naga_finds() {
    for program in materials() {
        let shader = compile(&program, Target::Wgsl);
        let manifest: Value = serde_json::from_str(&shader.companion.unwrap().text).unwrap();
        let module = naga::front::wgsl::parse_str(&shader.text).unwrap();
        let (_, params) = module
            .types
            .iter()
            .find(|(_, ty)| ty.name.as_ref() == Some(&shader.interface.params_type))
            .unwrap();
        let naga::TypeInner::Struct { members, span } = &params.inner else {
            panic!("not a struct")
        };
        assert_eq!((&manifest["params_size"], span % 16), (&json!(span), 0));
        for (listed, member) in manifest["params"].as_array().unwrap().iter().zip(members) {
            assert_eq!(
                (&listed["identifier"], &listed["offset"]),
                (&json!(member.name), &json!(member.offset))
            );
        }
    }
}

#[test]
fn the_manifest_describes_each_kind_of_parameter() {
    let manifest: Value =
        serde_json::from_str(&compile(&load(AWKWARD), Target::Manifest).text).unwrap();
    assert_eq!(manifest["inputs"], json!(["uv"]));
    assert_eq!(manifest["params"][1]["kind"], "color");
    assert_eq!(
        manifest["params"][2],
        json!({ "name": "self", "identifier": "self_value", "kind": "switch", "type": "uint", "offset": 28, "default": true })
    );
    assert_eq!(manifest["params"][4]["default"], u32::MAX);
}

#[test]
fn the_rust_struct_compiles_and_holds_the_same_bytes() {
    let (mut modules, mut calls, mut expected) = (String::new(), String::new(), String::new());
    for (index, program) in materials().iter().enumerate() {
        let shader = compile(program, Target::Rust);
        let name = shader
            .text
            .split("pub struct ")
            .nth(1)
            .and_then(|rest| rest.split(' ').next())
            .unwrap();
        modules += &format!("mod m{index} {{\n{}}}\n", shader.text);
        calls += &format!("show(m{index}::{name}::default(), m{index}::{name}::to_bytes);\n");
        expected +=
            &format!("{:?}\n", shader.interface.params_bytes(&program.bindings())).repeat(2);
    }
    let show = r#"fn show<T: Copy, const N: usize>(params: T, to_bytes: fn(T) -> [u8; N]) {
        assert_eq!(size_of::<T>(), N);
        println!("{:?}\n{:?}", to_bytes(params), unsafe { std::mem::transmute_copy::<T, [u8; N]>(&params) });
    }"#;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("main.rs"),
        format!("{modules}{show}\nfn main() {{\n{calls}}}"),
    )
    .unwrap();
    run(Command::new("rustc")
        .args(["--edition=2024", "-Dwarnings", "--out-dir"])
        .arg(folder.path())
        .arg(folder.path().join("main.rs")));
    assert_eq!(run(&mut Command::new(folder.path().join("main"))), expected);
}
