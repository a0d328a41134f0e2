//! An ES module for three.js, with its type declarations.
//!
//! The scripts in this folder are real modules, so that they can be linted and type-checked. Here
//! they are joined into one, after the constants that `generated.d.ts` declares.

use super::manifest;
use crate::dialect::Dialect;
use crate::library::{Library, banner, comment_text};
use crate::{Companion, Error, Interface, Options, Shader};
use matgraph_ir::{Param, ParamKind, Program};
use serde_json::json;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// Which of three's renderers a module is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Renderer {
    WebGl,
    /// `WebGPURenderer`, which needs both languages because it falls back to WebGL2.
    WebGpu,
}

/// The module, with its declarations as the companion.
pub fn compile(program: &Program, options: &Options, renderer: Renderer) -> Result<Shader, Error> {
    let print = |dialect| {
        let mut library = Library::new(program, dialect, options);
        library.limits_octaves = true;
        library.print()
    };
    let Shader { text: glsl, interface, .. } = print(Dialect::Glsl)?;
    // A library holds no backtick, backslash or dollar sign: see `comment_text`.
    let (script, second) = match renderer {
        Renderer::WebGl => (
            include_str!("webgl.js"),
            format!(
                "const KEY = \"{:016x}\";",
                BuildHasherDefault::<DefaultHasher>::new().hash_one(&glsl)
            ),
        ),
        Renderer::WebGpu => {
            (include_str!("webgpu.js"), format!("const WGSL = `\n{}`;", print(Dialect::Wgsl)?.text))
        }
    };
    // Escaping `<` lets the module be pasted into a script element.
    let described = manifest::describe(program, options, &interface);
    let manifest = described.to_string().replace('<', "\\u003c");
    let (imports, own) = split(script);
    let mut shared = split(include_str!("shared.js")).1.replace("\nexport ", "\n");
    for (function, is_called) in
        [("unpack", !described["atlas"].is_null()), ("convert", !program.params.is_empty())]
    {
        if !is_called {
            remove_function(&mut shared, function);
        }
    }
    // Every page downloads this. Shaders keep their shape, in tabs, since people read those.
    let shaders = format!("const GLSL = `\n{glsl}`;\n\n{second}").replace("    ", "\t");
    let script = format!("{shared}\n{own}");
    let script: String = script.split_inclusive('\n').map(str::trim_start).collect();
    let text = format!(
        "{}\n{imports}\n\nexport const manifest = {manifest};\n\n{shaders}\n\n{script}",
        banner(program)
    );
    let companion =
        Companion { extension: "d.ts", text: declarations(program, options, &interface, renderer) };
    Ok(Shader { text, interface, companion: Some(companion) })
}

/// A script's imports of packages, which come before its first blank line, and its code. Comments
/// are left out, since a page would only have to download them.
fn split(script: &str) -> (String, String) {
    let script = script.replace('\r', "");
    let (imports, code) = script.split_once("\n\n").unwrap_or_default();
    let imports = imports.split_inclusive(';').filter(|import| !import.contains("\"./")).collect();
    let mut pieces = code.split("/**");
    let mut bare = String::from(pieces.next().unwrap_or_default());
    bare.extend(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1.trim_start())));
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    (imports, bare.split_inclusive('\n').filter(is_code).collect())
}

/// Cuts a top-level function out of a formatted script.
fn remove_function(script: &mut String, name: &str) {
    const END: &str = "\n}\n";
    if let Some(start) = script.find(&format!("\nfunction {name}("))
        && let Some(length) = script[start..].find(END)
    {
        script.replace_range(start..start + length + END.len(), "");
    }
}

/// The type that a parameter reads as, and what else it accepts.
fn types(param: &Param) -> (String, String) {
    let numbers = format!(" | readonly [{}]", vec!["number"; param.ty.width].join(", "));
    match (param.kind, param.ty.width) {
        (ParamKind::Switch, _) => ("boolean".into(), String::new()),
        (ParamKind::Color, _) => ("THREE.Color".into(), numbers + " | string | number"),
        (_, 1) => ("number".into(), String::new()),
        (_, width) => (format!("THREE.Vector{width}"), numbers),
    }
}

fn declarations(
    program: &Program,
    options: &Options,
    interface: &Interface,
    renderer: Renderer,
) -> String {
    let (mut live, mut given) = (String::new(), String::new());
    for (param, default) in program.params.iter().zip(options.defaults(program)) {
        let doc = param.doc.as_deref().map_or_else(String::new, |doc| comment_text(doc) + " ");
        let range = param
            .min
            .zip(param.max)
            .map_or_else(String::new, |(min, max)| format!("Usually {min} to {max}. "));
        let doc =
            format!("  /** {doc}{range}@defaultValue {} */\n", manifest::value(param, default));
        let (name, (own, others)) = (json!(param.name), types(param));
        live += &format!("{doc}  get {name}(): {own};\n  set {name}(value: {own}{others});\n");
        given += &format!("{doc}  {name}?: {own}{others};\n");
    }
    let outputs: Vec<_> =
        interface.outputs.iter().map(|output| json!(output.name).to_string()).collect();
    let [package, lit, unlit, renderer, target] = match renderer {
        Renderer::WebGl => [
            "three",
            "MeshPhysicalMaterial",
            "ShaderMaterial",
            "WebGLRenderer",
            "WebGLRenderTarget",
        ],
        Renderer::WebGpu => [
            "three/webgpu",
            "MeshPhysicalNodeMaterial",
            "MeshBasicNodeMaterial",
            "WebGPURenderer",
            "RenderTarget",
        ],
    };
    format!(
        "{}
import type * as THREE from \"{package}\";

/** The parameters of one material. Setting them compiles nothing. */
export interface Params {{
{live}}}

/** Values to use in place of the defaults. */
export interface ParamValues {{
{given}}}

export type OutputName = {};
export type LitMaterial = THREE.{lit} & Procedural;
export type UnlitMaterial = THREE.{unlit} & Procedural;
type LitOptions = THREE.{lit}Parameters;
type Renderer = THREE.{renderer};
type Target = THREE.{target};

{}",
        banner(program),
        outputs.join(" | "),
        include_str!("exports.d.ts")
    )
}
