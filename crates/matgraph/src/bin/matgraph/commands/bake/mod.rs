//! `bake`: a texture set for each material and variant.

mod tally;

use crate::flags::{self, choice};
use crate::options::{Filtering, Image, Machine, Settings};
use crate::{Verdict, console::Console, refusals::usage};
use anyhow::{Context, Result};
use matgraph::bake::{Batch, Format, Geometry, Model, Options, Preset, PreviewShape};
use matgraph::{Backend, Interval, Material, View};
use matgraph_graph::{Variant, load_variants};
use std::path::PathBuf;
use tally::Tally;

#[derive(clap::Args)]
pub struct Bake {
    /// The materials
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,
    /// The engine whose channel packing and normal maps to follow
    #[arg(long, default_value = "gltf", ignore_case = true, value_parser = choice(&[("gltf", Preset::Gltf), ("unity", Preset::Unity), ("unreal", Preset::Unreal), ("godot", Preset::Godot)]))]
    preset: Preset,
    /// The kind of file for the maps
    #[arg(long, default_value = "png", ignore_case = true, value_parser = choice(&[("png", Format::Png), ("exr", Format::Exr), ("ktx2", Format::Ktx2)]))]
    format: Format,
    /// Bits for each channel; height always has 16. In a KTX2, 16 means float
    #[arg(long, default_value = "8", value_parser = flags::bits())]
    bits: u8,
    /// The heights that black and white stand for [default: as `render` chooses]
    #[arg(long, value_name = "LOW,HIGH", value_parser = flags::range, allow_hyphen_values = true)]
    height_range: Option<[f64; 2]>,
    /// Also write a .glb with the maps on a shape
    #[arg(long, value_name = "SHAPE", num_args = 0..=1, default_missing_value = "sphere", ignore_case = true, value_parser = choice(&[("sphere", PreviewShape::Sphere), ("cube", PreviewShape::Cube), ("plane", PreviewShape::Plane)]))]
    glb: Option<PreviewShape>,
    /// Also write a MaterialX document that uses the maps
    #[arg(long)]
    mtlx: bool,
    /// Bake through the UVs of this model, and write it back with the maps
    #[arg(long, value_name = "MODEL.glb", conflicts_with_all = ["glb", "region", "window", "z"])]
    mesh: Option<PathBuf>,
    /// Texels to fill around each UV island [default: 1/128 of the size, and at least 4]
    #[arg(long, value_name = "N", requires = "mesh", value_parser = flags::count(0..=1024))]
    padding: Option<u32>,
    /// Bake once for each set of parameter values in this YAML or JSON list
    #[arg(long, value_name = "FILE")]
    variants: Option<PathBuf>,
    /// Bake what is unchanged too, and replace another material's earlier bake
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    image: Image,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    filtering: Filtering,
    #[command(flatten)]
    machine: Machine,
}

impl Bake {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let (backend, machine) = self.machine.open(console)?;
        if self.mesh.is_some() && !matches!(backend, Backend::Cpu) {
            return Err(usage("--mesh works only on the CPU, in single precision"));
        }
        let model = self.mesh.as_deref().map(Model::load).transpose()?;
        let variants = self
            .variants
            .as_deref()
            .map(load_variants)
            .transpose()
            .map_err(matgraph::Error::Load)?;
        let variants = variants.unwrap_or_else(|| vec![Variant::default()]);
        let mut batch = Batch::new(&self.out, self.force);
        let files: Vec<_> = self.files.iter().filter(|file| batch.protect(file)).collect();
        for input in self.mesh.iter().chain(&self.variants) {
            batch.protect(input);
        }

        let mut tally = Tally::new(console, files.len() * variants.len());
        for file in files {
            let material = match tally.bar.pause(|| self.settings.load(file, console)) {
                Ok(material) => material,
                Err(error) => {
                    tally.record(file, None, Err(error), variants.len())?;
                    continue;
                }
            };
            let view = self.image.view(&material, Image::DEFAULT_SIDE)?;
            let options = self.options(view, model.as_ref());
            for variant in &variants {
                let outcome = vary(&material, variant).and_then(|(name, material)| {
                    material
                        .bake_in(&mut batch, &name, &options, &backend, &|share| tally.show(share))
                });
                tally.record(file, variant.name.as_deref(), outcome, 1)?;
            }
        }
        tally.finish(&machine)
    }

    fn options<'a>(&self, view: View, model: Option<&'a Model>) -> Options<'a> {
        let padding = self.padding.unwrap_or((view.size[0].max(view.size[1]) / 128).max(4));
        let mesh = model.map(|model| Geometry::Mesh { model, padding });
        let mut options = Options::new(view);
        if mesh.is_some() {
            options.view.region = [0.0, 0.0, 1.0, 1.0];
        }
        options.antialias = self.filtering.antialias;
        options.preset = self.preset;
        options.format = self.format;
        options.sixteen_bits = self.bits == 16;
        options.height_range = self.height_range.map(|[low, high]| Interval::new(low, high));
        options.geometry = mesh.or(self.glb.map(Geometry::Preview));
        options.mtlx = self.mtlx;
        options
    }
}

/// The name and the material of a variant.
fn vary(material: &Material, variant: &Variant) -> Result<(String, Material)> {
    let mut varied = material.clone();
    let Some(name) = &variant.name else { return Ok((material.name().into(), varied)) };
    for (param, value) in &variant.values {
        varied.set(param, value.as_str()).with_context(|| format!("variant `{name}`"))?;
    }
    Ok((format!("{}_{name}", material.name()), varied))
}
