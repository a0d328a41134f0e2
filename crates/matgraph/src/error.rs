//! The error type of the library.

use crate::{BadValue, Diagnostics, ShaderError};
use std::fmt;

/// Why a material could not be loaded, changed, compiled or run.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source has errors. They print with their places and hints.
    #[error(transparent)]
    Load(#[from] Diagnostics),
    /// The material has nothing of this name.
    #[error("there is no {what} called `{name}`; {hint}")]
    #[non_exhaustive]
    Unknown {
        /// What was looked for, such as "parameter".
        what: &'static str,
        /// The name as given.
        name: String,
        /// The nearest name, or else the choices.
        hint: String,
    },
    /// A parameter cannot take this value.
    #[error(transparent)]
    Value(#[from] BadValue),
    /// The time is not a finite float32.
    #[error("{0} is not a time that a float32 can hold")]
    Time(f64),
    /// It is unclear which gradient is wanted.
    #[error(
        "`{0}` reads both `uv` and `position`; ask for `Root::UvGradient` or `Root::PositionGradient`"
    )]
    AmbiguousGradient(String),
    /// There is no shader.
    #[error(transparent)]
    Shader(#[from] ShaderError),
    /// The GPU gave no result.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] crate::gpu::Error),
}

impl Error {
    pub(crate) fn unknown(what: &'static str, name: &str, mut choices: Vec<&str>) -> Self {
        const MOST_LISTED: usize = 20;
        let hint = if let Some(nearest) = matgraph_graph::closest(name, choices.iter().copied()) {
            format!("did you mean `{nearest}`?")
        } else if choices.is_empty() {
            "the material has none".into()
        } else {
            if choices.len() > MOST_LISTED {
                choices.splice(MOST_LISTED.., ["..."]);
            }
            format!("the material has {}", choices.join(", "))
        };
        Self::Unknown { what, name: name.into(), hint }
    }
}

/// The same as `Display`, so that `unwrap` and `?` in a build script show something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
