//! A node-graph material compiler. One YAML file becomes WGSL or GLSL for the GPU, and a fast
//! evaluator for the CPU that gives the same values.
//!
//! ```
//! use matgraph::{Material, Target};
//!
//! let mut hills = Material::parse("
//! params:
//!   scale: 3.0
//! outputs:
//!   height: 0.1 * fbm(uv * scale)
//! ")?;
//! hills.set("scale", 5.0)?;
//!
//! let shader = hills.compile(Target::Wgsl)?;
//! assert!(shader.text.contains(&shader.interface.entry));
//!
//! let [height, du, dv] = hills.evaluator_with_gradient("height")?.at([0.25, 0.75]);
//! assert!(height.abs() <= 0.1 && du.hypot(dv) > 0.0);
//! # Ok::<(), matgraph::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load, set parameters, write shaders | [`Material`] |
//! | Build or edit a material in Rust | [`Document`] |
//! | Query points, grids, volumes and bounds on the CPU | [`Evaluator`] |
//! | Make pictures on any back end | [`Renderer`] |
//! | Draw into a texture on your own device | The `gpu` module |
//! | Bake texture sets | The `bake` module |
//! | Count the work of a sample | [`Material::cost`] |
//! | Test that the CPU and the GPU agree | `assert_agrees` and the `diff` module |
//!
//! The `gpu` feature adds wgpu, and `bake` the file writers. The default `cli` feature adds both,
//! and the `matgraph` command. With `default-features = false` there is none of them.
//!
//! # Stability
//!
//! What these pages show follows semantic versioning. Nothing else does: not the `matgraph-*`
//! crates that this one is built from, not its hidden items, and not its other features.

#[cfg(feature = "bake")]
pub mod bake;
mod compile;
mod cost;
#[cfg(feature = "gpu")]
pub mod diff;
mod error;
mod evaluator;
#[cfg(feature = "gpu")]
pub mod gpu;
mod levels;
mod material;
mod param;
#[cfg(feature = "preview")]
#[doc(hidden)]
pub mod preview;
mod ranges;
mod renderer;
mod supersample;

pub use compile::Options;
pub use cost::{Cost, NodeCost};
#[cfg(feature = "gpu")]
pub use diff::assert_agrees;
pub use error::Error;
pub use evaluator::{Coordinates, Evaluator, Volume};
#[cfg(feature = "gpu")]
pub use gpu::Gpu;
pub use levels::{Levels, RangeSource};
pub use material::Material;
pub use param::ParamValue;
pub use renderer::{Backend, Renderer};

pub use matgraph_codegen::{
    Companion, Encoding, Error as ShaderError, Interface, Member, Shader, Target,
};
pub use matgraph_graph::{
    BadValue, Diagnostic, Diagnostics, Document, Expression, Location, Section, Severity,
};
pub use matgraph_ir::{
    Atlas, Bindings, Interval, Kind, Param, ParamKind, Request, Root, Type, color, cost::Work,
};
pub use matgraph_runtime::{View, Window};
