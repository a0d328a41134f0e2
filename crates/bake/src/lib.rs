//! Bakes a material to a set of textures, flat or through the UVs of a model.
//!
//! ```text
//! Source -> maps (what each file holds) -> paint (one pass, in strips) -> files, glb, mtlx, manifest
//! ```
//!
//! All the files of a bake are staged first and committed together, with the manifest last.

mod batch;
mod glb;
mod manifest;
mod maps;
mod mesh;
mod mtlx;
pub mod paint;
mod preset;
mod set;

pub use batch::{Batch, Outcome};
pub use glb::PreviewShape;
pub use manifest::{FileRecord, Manifest, MapRecord};
pub use maps::Format;
pub use mesh::Model;
pub use preset::Preset;

use anyhow::Result;
use matgraph_ir::{Bindings, Interval, Program, Request, Specialized};
use matgraph_runtime::View;
use paint::Painter;

/// A material with values for its parameters, and a way to evaluate it.
pub trait Source {
    /// The graph.
    fn program(&self) -> &Program;

    /// The parameters and the time.
    fn bindings(&self) -> &Bindings;

    /// The range to store an output in. It must not depend on a picture's size or region.
    fn range(&self, output: &str) -> Result<Interval>;

    /// Bytes that change whenever the graph or the way of evaluating it does.
    fn identity(&self) -> Result<Vec<u8>>;

    /// What computes a request, of which this is the program.
    fn painter(&self, request: &Request, program: Specialized) -> Result<Box<dyn Painter>>;
}

/// What to bake. Whatever is here is part of the fingerprint that decides on skipping.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The pixels. With a model, only the size and the window count.
    pub view: View,
    /// Overrides the material's `antialias`.
    pub antialias: Option<bool>,
    /// The engine whose conventions the maps follow.
    pub preset: Preset,
    /// The kind of file.
    pub format: Format,
    /// Whether every map gets 16 bits, as `height` always does.
    pub sixteen_bits: bool,
    /// What the lowest and highest levels of `height` stand for, in place of the range that
    /// `render` chooses.
    pub height_range: Option<Interval>,
    /// The model to write, if any.
    pub geometry: Option<Geometry<'a>>,
    /// Whether to write a MaterialX document.
    pub mtlx: bool,
}

/// What goes into a `.glb` with the maps.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Geometry<'a> {
    /// A shape that shows the flat maps.
    Preview(PreviewShape),
    /// A model, whose surface the maps are baked from.
    Mesh {
        /// The model.
        model: &'a Model,
        /// The texels to fill around each UV island.
        padding: u32,
    },
}

impl Options<'_> {
    /// PNG maps for glTF, and nothing more.
    pub fn new(view: View) -> Self {
        Self {
            view,
            antialias: None,
            preset: Preset::Gltf,
            format: Format::Png,
            sixteen_bits: false,
            height_range: None,
            geometry: None,
            mtlx: false,
        }
    }

    fn is_filtered(&self, source: &dyn Source) -> bool {
        self.antialias.unwrap_or(source.program().antialias)
    }
}
