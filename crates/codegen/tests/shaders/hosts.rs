//! Libraries inside the programs that users put them in.

use crate::{compile, materials, run};
use matgraph_codegen::{Interface, Target};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, ComposerError, NagaModuleDescriptor,
};
use std::process::Command;

fn glslang(stage: &str, source: &str) {
    let file = tempfile::Builder::new().suffix(stage).tempfile().unwrap();
    std::fs::write(&file, format!("#version 300 es\n{source}")).unwrap();
    run(Command::new("glslangValidator").arg(file.path()));
}

#[test]
fn all_glsl_libraries_fit_in_one_es_300_shader_of_either_stage() {
    let libraries: Vec<_> =
        materials().iter().map(|program| compile(program, Target::Glsl).text).collect();
    assert!(
        libraries
            .iter()
            .all(|text| text.contains("precision highp int;") && !text.contains("fwidth"))
    );
    for stage in [".vert", ".frag"] {
        glslang(stage, &format!("{}void main() {{}}", libraries.concat()));
    }
}

#[test]
fn shadertoy_needs_only_its_two_uniforms() {
    for program in materials() {
        let text = compile(&program, Target::Shadertoy).text;
        let main = "out vec4 color; void main() { mainImage(color, gl_FragCoord.xy); }";
        glslang(
            ".frag",
            &format!("uniform highp vec3 iResolution; uniform highp float iTime;\n{text}{main}"),
        );
    }
}

fn first_channel(interface: &Interface, params: &str) -> String {
    let Interface { entry, input_type, .. } = interface;
    interface.channel_expressions(&format!("{entry}({input_type}(), {params})")).remove(0)
}

#[test]
fn all_wgsl_libraries_fit_in_one_module_and_run_in_every_stage() {
    let shaders: Vec<_> =
        materials().iter().map(|program| compile(program, Target::Wgsl)).collect();
    let calls: Vec<_> = shaders
        .iter()
        .map(|shader| {
            first_channel(&shader.interface, &format!("{}()", shader.interface.default_params))
        })
        .collect();
    let (libraries, sum) =
        (shaders.into_iter().map(|shader| shader.text).collect::<String>(), calls.join(" + "));
    let source = format!(
        "{libraries}
        @vertex fn vertex() -> @builtin(position) vec4f {{ return vec4f({sum}); }}
        @fragment fn fragment() -> @location(0) vec4f {{ return vec4f({sum}); }}
        @compute @workgroup_size(1) fn compute() {{ _ = {sum}; }}"
    );
    let module = naga::front::wgsl::parse_str(&source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
    Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    assert!(module.global_variables.is_empty(), "a library declares no bindings");
}

#[test]
fn bevys_composer_imports_every_library() {
    for program in materials() {
        let shader = compile(&program, Target::Wgsl);
        let Interface { entry, input_type, params_type, .. } = &shader.interface;
        let source = format!(
            "#import material::{{{entry}, {input_type}, {params_type}}}
            @group(2) @binding(0) var<uniform> settings: {params_type};
            @fragment fn fragment() -> @location(0) vec4f {{ return vec4f({}); }}",
            first_channel(&shader.interface, "settings")
        );
        let mut composer = Composer::default();
        let library = ComposableModuleDescriptor {
            source: &shader.text,
            as_name: Some("material".into()),
            ..Default::default()
        };
        let explain = |error: ComposerError, composer: &Composer| {
            format!("{}: {}", program.name, error.emit_to_string(composer))
        };
        if let Err(error) = composer.add_composable_module(library) {
            panic!("{}", explain(error, &composer));
        }
        let composed = composer
            .make_naga_module(NagaModuleDescriptor { source: &source, ..Default::default() });
        let module = composed.unwrap_or_else(|error| panic!("{}", explain(error, &composer)));
        let (_, settings) = module.global_variables.iter().next().unwrap();
        assert_eq!(
            module.types[settings.ty].inner.size(module.to_ctx()) as usize,
            shader.interface.params_size()
        );
    }
}
