//! The live preview, drawings of a material's graph, and the schema of the format.

pub use matgraph_preview::{Server, schema};

use crate::bake::Options;
use crate::{Backend, Material, Request, Root, Shader, Target, View};
use anyhow::Result;
use matgraph_preview::{Engine, Measure, Picture, Subject, drawing};
use std::path::Path;

/// The side of a baked set, and of the view that nodes are measured over.
const SIDE: u32 = 1024;

/// Starts to listen for a preview of a material or a folder of them; see [`Server::bind`].
pub fn listen(path: &Path, port: u16) -> Result<Server> {
    Server::bind(path, port, Cpu)
}

#[doc(hidden)]
impl Material {
    /// The node graph as SVG, with the range and the cost of each node.
    pub fn graph_svg(&self) -> Result<String> {
        Ok(drawing::svg(&self.loaded, &self.measures()?))
    }

    /// The same as DOT, for Graphviz.
    pub fn graph_dot(&self) -> Result<String> {
        Ok(drawing::dot(&self.loaded, &self.measures()?))
    }

    fn measures(&self) -> Result<Vec<Measure>> {
        let nodes = self.cost(&self.view(SIDE, SIDE))?.nodes.into_iter();
        let measure = |node: crate::NodeCost| Measure {
            name: node.name,
            is_output: node.is_output,
            work: node.work,
            range: node.sampled,
        };
        Ok(nodes.map(measure).collect())
    }
}

struct Cpu;

fn material(Subject { loaded, bindings }: &Subject) -> Material {
    Material { loaded: loaded.clone(), bindings: bindings.clone(), file: None }
}

impl Engine for Cpu {
    fn measure(&self, subject: &Subject) -> Result<Vec<Measure>> {
        material(subject).measures()
    }

    fn compile(&self, subject: &Subject, target: Target) -> Result<Shader> {
        Ok(material(subject).compile(target)?)
    }

    fn render(&self, subject: &Subject, picture: &Picture) -> Result<Vec<f32>> {
        let material = material(subject);
        let root = if picture.is_output { Root::Value } else { Root::Node }(picture.name.clone());
        let request = Request { roots: vec![root], antialias: material.antialias() };
        let view = View { region: picture.region, ..View::new(picture.side, picture.side) };
        let renderer = material.renderer(&request, &Backend::Cpu)?;
        let mut samples = vec![0.0; view.samples() * renderer.channels()];
        renderer.render(&view, &mut samples)?;
        Ok(samples)
    }

    fn bake(&self, subject: &Subject, file: &Path, folder: &Path) -> Result<()> {
        let material = Material { file: Some(file.into()), ..material(subject) };
        material.bake(folder, &Options::new(material.view(SIDE, SIDE)), &Backend::Cpu)?;
        Ok(())
    }
}
