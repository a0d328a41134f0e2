//! Texture sets and textured models, as the `bake` command makes them.
//!
//! ```no_run
//! use matgraph::bake::{Batch, Options};
//! use matgraph::{Backend, Material};
//!
//! let file = std::path::Path::new("brick.yaml");
//! let brick = Material::load(file)?;
//! let (source, options) = (brick.for_baking(&Backend::Cpu), Options::new(brick.view(1024, 1024)));
//! let outcome = Batch::new("textures", false).bake(brick.name(), file, &source, &options, &|_| {})?;
//! println!("{}", outcome.manifest.maps["color"].file);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use matgraph_bake::{
    Batch, FileRecord, Format, Geometry, Manifest, MapRecord, Model, Options, Outcome, Preset,
    PreviewShape,
};

use crate::{Backend, Encoding, Interval, Material, Renderer, Request, View};
use anyhow::{Context, Result};
use matgraph_bake::{Painter, Source};
use matgraph_ir::{Bindings, Program};
use matgraph_runtime::cpu;
use matgraph_system::fs;
use std::sync::{Mutex, PoisonError};

impl Material {
    /// The material as something to bake. A bake through a mesh always runs on the CPU.
    pub fn for_baking<'a>(&'a self, backend: &'a Backend) -> impl Source + 'a {
        Bound { material: self, backend }
    }
}

struct Bound<'a> {
    material: &'a Material,
    backend: &'a Backend,
}

impl Source for Bound<'_> {
    fn program(&self) -> &Program {
        self.material.program()
    }

    fn bindings(&self) -> &Bindings {
        self.material.bindings()
    }

    fn range(&self, output: &str) -> Result<Interval> {
        Ok(match self.material.levels(output)?.encoding {
            Encoding::Linear(range) => range,
            Encoding::Srgb => self.material.data_range(output)?.0,
        })
    }

    fn identity(&self) -> Result<Vec<u8>> {
        let backend = match self.backend {
            Backend::Cpu => "cpu",
            Backend::Double => "double",
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => gpu.adapter(),
        };
        let mut parts = vec![backend.into(), self.material.loaded.text().as_bytes().to_vec()];
        for file in self.material.imports() {
            parts.push(fs::read(file).with_context(|| format!("cannot read {}", file.display()))?);
        }
        Ok(parts.join(&0))
    }

    fn painter(&self, request: &Request, view: &View) -> Result<Box<dyn Painter>> {
        if let Backend::Cpu = self.backend {
            let program = self.material.specialize(request)?;
            return Ok(Box::new(cpu::Evaluator::new(&program, self.bindings(), view.pixel())));
        }
        Ok(Box::new(WholeStrips(self.material.renderer(request, self.backend)?.into())))
    }
}

/// A back end that spreads its work by itself.
struct WholeStrips(Mutex<Renderer>);

impl Painter for WholeStrips {
    fn wants_rows(&self) -> bool {
        true
    }

    fn paint(&self, view: &View, samples: &mut [f32]) -> Result<()> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).render(view, samples)?)
    }
}
