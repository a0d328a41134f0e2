//! Prints a material as WGSL or GLSL ES 3.00, and wraps it for the hosts that draw it.
//!
//! One printer serves both languages. It knows nothing of noise: kernels and guarded operations
//! arrive traced by the IR. By default no text leaves [`compile`] before naga has validated it.

mod dialect;
mod expr;
mod host;
mod interface;
mod library;
mod namer;
mod print;
mod validate;

pub use host::manifest::{describe as manifest, value as param_value};
pub use host::shadertoy::Encoding;
pub use interface::{Interface, Member};
pub use validate::Validator;

use dialect::Dialect;
use host::three::Renderer;
use library::Library;
use matgraph_ir::{Bindings, Numbers, Program, Request, Root, UnknownOutput};
use std::{fmt, str::FromStr};

/// What to generate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// A WGSL function library with no bindings, for any shader stage.
    Wgsl,
    /// The same library in GLSL ES 3.00, with no `#version` line.
    Glsl,
    /// A `mainImage` that draws one output.
    Shadertoy,
    /// An ES module of materials for three.js's `WebGLRenderer`.
    Three,
    /// The same interface for its `WebGPURenderer`.
    ThreeWebgpu,
    /// JSON that describes a library's parameters, inputs and outputs.
    Manifest,
    /// A Rust struct with the layout of a library's parameters.
    Rust,
}

impl Target {
    /// Every target.
    pub const ALL: [Self; 7] = [
        Self::Wgsl,
        Self::Glsl,
        Self::Shadertoy,
        Self::Three,
        Self::ThreeWebgpu,
        Self::Manifest,
        Self::Rust,
    ];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Wgsl => "wgsl",
            Self::Glsl => "glsl",
            Self::Shadertoy => "shadertoy",
            Self::Three => "three",
            Self::ThreeWebgpu => "three-webgpu",
            Self::Manifest => "manifest",
            Self::Rust => "rust",
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Target {
    type Err = Error;
    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|target| target.name() == name);
        found.ok_or_else(|| Error::UnknownTarget(name.into()))
    }
}

/// Choices that the material leaves open. The default compiles it as written.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What every global name starts with, in place of the material's name.
    pub prefix: Option<String>,
    /// What a library computes, in place of every output. Shadertoy draws the first, in place of
    /// `color` or else the first output.
    pub roots: Vec<Root>,
    /// Overrides the material's `antialias`.
    pub antialias: Option<bool>,
    /// Overrides the defaults of the parameters.
    pub bindings: Option<Bindings>,
    /// How Shadertoy turns values into pixels.
    pub encoding: Encoding,
    /// The third component of `position` in Shadertoy.
    pub z: f64,
    /// What checks the text.
    pub validator: Validator,
}

impl Options {
    /// The value that each parameter starts with.
    fn defaults(&self, program: &Program) -> Vec<Numbers> {
        self.bindings.clone().unwrap_or_else(|| program.bindings()).params
    }
}

impl From<Request> for Options {
    fn from(request: Request) -> Self {
        Self { roots: request.roots, antialias: Some(request.antialias), ..Self::default() }
    }
}

/// Generated source.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shader {
    /// The text.
    pub text: String,
    /// The names and the layout that a host needs to call it.
    pub interface: Interface,
    /// The manifest of a WGSL library, or the type declarations of a module.
    pub companion: Option<Companion>,
}

/// A file that belongs beside a [`Shader`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Companion {
    /// What replaces the extension of the shader's file.
    pub extension: &'static str,
    /// The text.
    pub text: String,
}

/// Why there is no shader.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no target of this name.
    #[error("there is no target called `{0}`; try {all}", all = Target::ALL.map(Target::name).join(", "))]
    UnknownTarget(String),
    /// The options name something that the material lacks.
    #[error(transparent)]
    UnknownOutput(#[from] UnknownOutput),
    /// The bindings belong to another material.
    #[error("the bindings hold {given} parameters, but the material has {wanted}")]
    Bindings {
        /// How many there are.
        given: usize,
        /// How many there should be.
        wanted: usize,
    },
    /// Shadertoy has no way to take the atlas.
    #[error("Shadertoy cannot load a material's images; use `glsl` or `three`")]
    Images,
    /// naga refused the text: the material is past a limit of the language, or matgraph has a bug.
    #[error("the generated shader is not valid:\n{0}")]
    Invalid(String),
}

/// Generates and validates the source for a target.
pub fn compile(program: &Program, target: Target, options: &Options) -> Result<Shader, Error> {
    let print = |dialect| Library::new(program, dialect, options).print();
    let banner = library::banner(program);
    match target {
        Target::Wgsl => print(Dialect::Wgsl).map(|library| {
            let manifest = host::manifest::text(program, options, &library.interface);
            let companion = Some(Companion { extension: "manifest.json", text: manifest });
            Shader { text: format!("{banner}\n{}", library.text), companion, ..library }
        }),
        Target::Glsl => print(Dialect::Glsl).map(|library| Shader {
            text: format!("{banner}\n{}{}", dialect::PRECISION, library.text),
            ..library
        }),
        Target::Shadertoy => host::shadertoy::compile(program, options),
        Target::Three => host::three::compile(program, options, Renderer::WebGl),
        Target::ThreeWebgpu => host::three::compile(program, options, Renderer::WebGpu),
        Target::Manifest => print(Dialect::Wgsl).map(|library| Shader {
            text: host::manifest::text(program, options, &library.interface),
            ..library
        }),
        Target::Rust => print(Dialect::Wgsl).map(|library| Shader {
            text: host::rust::text(program, options, &library.interface),
            ..library
        }),
    }
}
