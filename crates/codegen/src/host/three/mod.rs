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
    let manifest =
        manifest::describe(program, options, &interface).to_string().replace('<', "\\u003c");
    let imports: String = script
        .lines()
        .filter(|line| line.starts_with("import ") && !line.contains("\"./"))
        .flat_map(|line| [line, "\n"])
        .collect();
    let shared = body(include_str!("shared.js")).replace("\nexport ", "\n");
    let text = format!(
        "{}\n{imports}\nexport const manifest = {manifest};\n\nconst GLSL = `\n{glsl}`;\n\n{second}\n{shared}{}",
        banner(program),
        body(script)
    );
    let companion =
        Companion { extension: "d.ts", text: declarations(program, options, &interface, renderer) };
    Ok(Shader { text, interface, companion: Some(companion) })
}

/// A script without its imports and comments, which a page would only have to download.
fn body(script: &str) -> String {
    let mut pieces = script.split("/**");
    let mut bare = String::from(pieces.next().unwrap_or_default());
    for (_, rest) in pieces.filter_map(|piece| piece.split_once("*/")) {
        bare += rest.trim_start();
    }
    let is_code = |line: &&str| !line.starts_with("import ") && !line.trim_start().starts_with("//");
    bare.lines().filter(is_code).flat_map(|line| [line, "\n"]).collect()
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
