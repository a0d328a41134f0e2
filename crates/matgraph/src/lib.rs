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
//! | Bake texture sets | The `bake` module, behind the feature of that name |
//! | Count the work of a sample | [`Material::cost`] |
//! | Test that the CPU and the GPU agree | `assert_agrees` and the `diff` module |
//!
//! The `gpu` feature adds wgpu, and `bake` the file writers. The default `cli` feature adds both,
//! and the `matgraph` command. With `default-features = false` there is none of them.

#[cfg(feature = "bake")]
pub mod bake;
mod cost;
#[cfg(feature = "gpu")]
pub mod diff;
mod error;
mod evaluator;
mod levels;
mod material;
mod param;
#[cfg(feature = "preview")]
#[doc(hidden)]
pub mod preview;
mod renderer;

pub use cost::{Cost, NodeCost};
#[cfg(feature = "gpu")]
pub use diff::assert_agrees;
pub use error::Error;
pub use evaluator::{Coordinates, Evaluator, Volume};
pub use levels::{Levels, RangeSource};
pub use material::Material;
pub use param::ParamValue;
pub use renderer::{Backend, Renderer};

pub use matgraph_codegen::{Companion, Encoding, Interface, Member, Options, Shader, Target};
pub use matgraph_graph::{
    Diagnostic, Diagnostics, Document, Expression, Location, Section, Severity,
};
pub use matgraph_ir::{Bindings, Interval, Param, ParamKind, Request, Root, color, cost::Work};
#[cfg(feature = "gpu")]
pub use matgraph_runtime::gpu::{self, Gpu};
pub use matgraph_runtime::{View, Window};
