//! What surrounds an author's editor: the live preview, drawings of the node graph, and a schema.
//!
//! ```text
//! page --HTTP--> server (who may ask) -> api (what they get) -> watch (the files) -> Engine
//! ```
//!
//! The server keeps no values of parameters. The page sends them with each request, so two pages
//! can show one file in two ways.

mod api;
mod assets;
pub mod drawing;
mod save;
mod schema;
mod server;
mod spans;
mod watch;

pub use schema::schema;
pub use server::Server;

use anyhow::Result;
use matgraph_codegen::{Shader, Target};
use matgraph_graph::Loaded;
use matgraph_ir::{Bindings, Interval, cost::Work};
use std::{path::Path, sync::Arc};

/// A material with values for its parameters.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The material.
    pub loaded: Arc<Loaded>,
    /// The parameters and the time.
    pub bindings: Bindings,
}

/// What a node, a field of a record or an output costs, and the values that it takes.
#[derive(Clone, Debug)]
pub struct Measure {
    /// The name as written; a field is `node.field`.
    pub name: String,
    /// Whether it is an output.
    pub is_output: bool,
    /// Its work for each sample.
    pub work: Work,
    /// The values that it took over the unit square.
    pub range: Interval,
}

/// The work that the preview shares with other commands, so that both give the same results.
pub trait Engine: Send + Sync {
    /// Measures every node and output.
    fn measure(&self, subject: &Subject) -> Result<Vec<Measure>>;

    /// Generates a shader whose defaults are the subject's values.
    fn compile(&self, subject: &Subject, target: Target) -> Result<Shader>;

    /// Renders a square picture of a region on the CPU, row by row from the top.
    fn render(&self, subject: &Subject, picture: &Picture) -> Result<Vec<f32>>;

    /// Bakes a texture set into a folder.
    fn bake(&self, subject: &Subject, file: &Path, folder: &Path) -> Result<()>;
}

/// A square picture of one output or node.
#[derive(Clone, Debug, serde::Deserialize)]
pub struct Picture {
    /// What to draw.
    pub name: String,
    /// Whether that is an output, since a node may have the same name.
    pub is_output: bool,
    /// Pixels each way.
    pub side: u32,
    /// The bottom left corner, then the top right.
    pub region: [f64; 4],
}
