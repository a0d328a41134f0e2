//! Texture sets and textured models, as the `bake` command makes them.
//!
//! Errors here are [`anyhow`]'s, and say which file is at fault.
//!
//! ```no_run
//! use matgraph::{Backend, Material, bake::Options};
//!
//! let brick = Material::load("brick.yaml")?;
//! let outcome = brick.bake("textures", &Options::new(brick.view(1024, 1024)), &Backend::Cpu)?;
//! println!("{}", outcome.manifest.maps["color"].file);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use matgraph_bake::{
    FileRecord, Format, Geometry, Manifest, MapRecord, Model, Options, Outcome, Preset,
    PreviewShape,
};

use crate::{Backend, Encoding, Interval, Material, Renderer, Request, View};
use anyhow::{Context, Result};
#[doc(hidden)]
pub use matgraph_bake::Batch;
use matgraph_bake::{Source, paint::Painter};
use matgraph_ir::{Bindings, Program, Specialized};
use matgraph_system::fs;
use std::path::Path;

impl Material {
    /// Writes a texture set and its manifest into a folder, unless they are there already. On an
    /// error, no file has changed. A bake through a mesh always runs on the CPU.
    pub fn bake(
        &self,
        folder: impl AsRef<Path>,
        options: &Options,
        backend: &Backend,
    ) -> Result<Outcome> {
        let mut batch = Batch::new(folder.as_ref(), false);
        self.bake_in(&mut batch, self.name(), options, backend, &|_| {})
    }

    /// The same as one of several, to files that start with `name`. `progress` hears the share that
    /// is done.
    #[doc(hidden)]
    pub fn bake_in(
        &self,
        batch: &mut Batch,
        name: &str,
        options: &Options,
        backend: &Backend,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Outcome> {
        for input in self.files() {
            batch.protect(input);
        }
        let file = self.file.as_deref().unwrap_or(Path::new(""));
        batch.bake(name, file, &Bound { material: self, backend }, options, progress)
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
        for file in &self.material.loaded.imports {
            parts.push(fs::read(file).with_context(|| format!("cannot read {}", file.display()))?);
        }
        Ok(parts.join(&0))
    }

    fn painter(&self, request: &Request, program: Specialized) -> Result<Box<dyn Painter>> {
        Ok(Box::new(Renderer::new(self.material, request, program, self.backend)?))
    }
}

#[doc(hidden)]
impl Painter for Renderer {
    fn wants_rows(&self) -> bool {
        self.is_on_gpu()
    }

    fn is_planar(&self) -> bool {
        self.simd().is_some()
    }

    fn paint(&self, view: &View, samples: &mut [f32]) -> Result<()> {
        match self.simd() {
            Some(engine) => engine(view.pixel()).render_planes(view, samples),
            None => self.render(view, samples)?,
        }
        Ok(())
    }
}
