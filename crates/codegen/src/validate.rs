//! Has naga parse and validate generated text.

use crate::{Error, dialect::Dialect};
use naga::valid::{self, Capabilities, ValidationFlags};

/// What checks generated text: by default, naga. It is a function and not a flag, so that the
/// linker can leave naga out of a program that never names it.
#[derive(Clone, Copy, Debug)]
pub struct Validator(fn(Dialect, &str) -> Result<(), Error>);

impl Validator {
    /// Leaves that to whatever runs the shader.
    pub const NONE: Self = Self(|_, _| Ok(()));

    pub(crate) fn check(self, dialect: Dialect, text: &str) -> Result<(), Error> {
        self.0(dialect, text)
    }
}

impl Default for Validator {
    fn default() -> Self {
        Self(library)
    }
}

/// Checks a library. naga reads no GLSL ES, so GLSL goes under a 4.50 header; the tests hold it
/// to ES 3.00 with glslangValidator and WebGL2.
fn library(dialect: Dialect, text: &str) -> Result<(), Error> {
    match dialect {
        Dialect::Wgsl => module(
            naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text)),
            text,
        ),
        Dialect::Glsl => {
            let text = format!("#version 450\n{text}\nvoid main() {{}}\n");
            let parsed = naga::front::glsl::Frontend::default()
                .parse(&naga::ShaderStage::Fragment.into(), &text);
            module(parsed.map_err(|errors| errors.emit_to_string(&text)), &text)
        }
    }
}

/// A stand-in for a host's declaration of a texture. naga's GLSL has no combined samplers.
pub fn texture(dialect: Dialect, name: &str) -> String {
    match dialect {
        Dialect::Wgsl => format!("@group(0) @binding(0) var {name}: texture_2d<f32>;\n"),
        Dialect::Glsl => format!(
            "layout(binding = 0) uniform texture2D Texels;\n\
             layout(binding = 1) uniform sampler Sampler;\n\
             #define {name} sampler2D(Texels, Sampler)\n"
        ),
    }
}

fn module(parsed: Result<naga::Module, String>, text: &str) -> Result<(), Error> {
    let mut validator = valid::Validator::new(ValidationFlags::all(), Capabilities::empty());
    let checked = validator.validate(&parsed.map_err(Error::Invalid)?);
    checked.map(drop).map_err(|error| Error::Invalid(error.emit_to_string(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_error_is_refused_in_either_language() {
        assert!(library(Dialect::Wgsl, "fn f() -> f32 { return 1.0; }").is_ok());
        assert!(library(Dialect::Wgsl, "fn f() -> f32 { return vec2f(1.0); }").is_err());
        assert!(library(Dialect::Glsl, "float f() { return 1.0; }").is_ok());
        assert!(library(Dialect::Glsl, "float f() { return vec2(1.0); }").is_err());
    }
}
