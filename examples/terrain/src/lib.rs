//! One material, used twice: the GPU draws it from generated WGSL, and the CPU asks it where the
//! ground is.

pub mod ball;
pub mod picture;
pub mod scene;

use matgraph::Material;

/// The material that `build.rs` also compiles.
pub fn material() -> Result<Material, matgraph::Error> {
    Material::parse(include_str!("../terrain.yaml"))
}

/// Compiles and runs the Rust in the docs, which needs both matgraph and wgpu.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
#[doc = include_str!("../../../docs/guides/wgpu.md")]
struct Docs;
