//! A material as the source of a shader.

use crate::{Encoding, Error, Material, Request, Root, Shader, ShaderError, Target};
use matgraph_codegen::Validator;

/// Choices that a material leaves open. The default compiles it as written.
///
/// ```
/// let mut options = matgraph::Options::default();
/// options.prefix = Some("ground".into());
/// let material = matgraph::Material::parse("outputs:\n  height: fbm(uv)")?;
/// assert_eq!(material.compile_with(matgraph::Target::Glsl, options)?.interface.entry, "ground_evaluate");
/// # Ok::<(), matgraph::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What every global name starts with, in place of the material's name.
    pub prefix: Option<String>,
    /// What a library computes, in place of every output. Shadertoy draws the first, in place of
    /// [`Material::main_output`].
    pub roots: Vec<Root>,
    /// Overrides the material's `antialias`.
    pub antialias: Option<bool>,
    /// The third component of `position` in Shadertoy.
    pub z: f64,
}

impl From<Request> for Options {
    fn from(request: Request) -> Self {
        Self { roots: request.roots, antialias: Some(request.antialias), ..Self::default() }
    }
}

impl Material {
    /// Generates and validates the source for a target, with every output. The current values of
    /// the parameters become its defaults.
    pub fn compile(&self, target: Target) -> Result<Shader, Error> {
        self.compile_with(target, Options::default())
    }

    /// The same, with choices.
    pub fn compile_with(&self, target: Target, options: Options) -> Result<Shader, Error> {
        self.compile_checked_by(Validator::default(), target, options)
    }

    /// The same for the npm package, which does without naga.
    #[doc(hidden)]
    pub fn compile_checked_by(
        &self,
        validator: Validator,
        target: Target,
        Options { prefix, roots, antialias, z }: Options,
    ) -> Result<Shader, Error> {
        let encoding = match (target, roots.first()) {
            (Target::Shadertoy, None) => self.levels(self.main_output())?.encoding,
            (Target::Shadertoy, Some(Root::Value(name))) => self.levels(name)?.encoding,
            _ => Encoding::default(),
        };
        let bindings = Some(self.bindings.clone());
        let options = matgraph_codegen::Options {
            prefix,
            roots,
            antialias,
            bindings,
            encoding,
            z,
            validator,
        };
        matgraph_codegen::compile(self.program(), target, &options).map_err(|error| match error {
            ShaderError::UnknownOutput(unknown) => self.unknown_output(unknown),
            other => other.into(),
        })
    }
}
