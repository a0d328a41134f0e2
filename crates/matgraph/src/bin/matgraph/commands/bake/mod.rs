//! `bake`: a texture set for each material and variant.

use crate::console::{Console, counted};
use crate::options::{Filtering, Image, Machine, Settings, usage};
use crate::{Verdict, flags, progress::Progress};
use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use matgraph::bake::{Batch, Format, Geometry, Model, Options, Outcome, Preset, PreviewShape};
use matgraph::{Backend, Interval, Material, View};
use matgraph_graph::{Variant, load_variants};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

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
    #[arg(long, default_value = "8", value_parser = choice(&[("8", 8u8), ("16", 16)]))]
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
    #[arg(long, value_name = "N", requires = "mesh", value_parser = clap::value_parser!(u32).range(0..=1024))]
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

/// A parser for one of some words.
fn choice<T: Copy + Send + Sync>(words: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words.iter().map(|&(word, _)| word)).try_map(|given| {
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&given));
        found.map(|&(_, value)| value).ok_or("there is no such choice")
    })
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
            let options = self.options(&material, view, model.as_ref());
            for variant in &variants {
                let outcome = vary(&material, variant).and_then(|(name, material)| {
                    let source = material.for_baking(&backend);
                    batch.bake(&name, file, &source, &options, &|share| tally.show(share))
                });
                tally.record(file, variant.name.as_deref(), outcome, 1)?;
            }
        }
        tally.finish(&machine)
    }

    fn options<'a>(
        &self,
        material: &Material,
        view: View,
        model: Option<&'a Model>,
    ) -> Options<'a> {
        let padding = self.padding.unwrap_or((view.size[0].max(view.size[1]) / 128).max(4));
        let mesh = model.map(|model| Geometry::Mesh { model, padding });
        Options {
            view: if mesh.is_some() { View { region: [0.0, 0.0, 1.0, 1.0], ..view } } else { view },
            antialias: self.filtering.is_on(material),
            preset: self.preset,
            format: self.format,
            sixteen_bits: self.bits == 16,
            height_range: self.height_range.map(|[low, high]| Interval::new(low, high)),
            geometry: mesh.or(self.glb.map(Geometry::Preview)),
            mtlx: self.mtlx,
        }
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

/// Reports each bake as it ends, and all of them at the end.
struct Tally {
    console: Console,
    bar: Progress,
    /// The steps of the bar that the current bake has taken.
    steps: AtomicUsize,
    reports: Vec<Value>,
}

impl Tally {
    const STEPS: usize = 1000;

    fn new(console: Console, bakes: usize) -> Self {
        let bar = Progress::new("baking", bakes * Self::STEPS);
        Self { console, bar, steps: 0.into(), reports: Vec::new() }
    }

    fn show(&self, share: f64) {
        let steps = (share * Self::STEPS as f64) as usize;
        self.bar.advance(steps - self.steps.swap(steps, Ordering::Relaxed));
    }

    /// Records an outcome that stands for this many `bakes` of the bar.
    fn record(
        &mut self,
        file: &Path,
        variant: Option<&str>,
        outcome: Result<Outcome>,
        bakes: usize,
    ) -> Result<()> {
        let mut report = self.bar.pause(|| match outcome {
            Ok(outcome) => self.describe(&outcome),
            Err(error) => {
                let mut report = self.console.error(&error.context(file.display().to_string()));
                report["status"] = "failed".into();
                Ok(report)
            }
        })?;
        (report["file"], report["variant"]) = (json!(file.to_string_lossy()), json!(variant));
        self.reports.push(report);
        self.bar.advance(bakes * Self::STEPS - std::mem::take(self.steps.get_mut()));
        Ok(())
    }

    fn describe(&self, Outcome { skipped, path, manifest, .. }: &Outcome) -> Result<Value> {
        manifest.notes.iter().for_each(|note| self.console.note(note));
        let done =
            if *skipped { "unchanged".into() } else { counted(manifest.files.len(), "file") };
        self.console.text(&format!("{}: {done}", path.display()))?;
        let files = manifest.files.iter().map(|record| path.with_file_name(&record.file));
        Ok(json!({
            "ok": true, "status": if *skipped { "skipped" } else { "baked" }, "name": manifest.name,
            "manifest": path.to_string_lossy(), "notes": manifest.notes,
            "files": files.map(|file| file.to_string_lossy().into_owned()).collect::<Vec<_>>(),
        }))
    }

    fn finish(self, backend: &str) -> Result<Verdict> {
        drop(self.bar);
        let [baked, skipped, failed] = ["baked", "skipped", "failed"]
            .map(|status| self.reports.iter().filter(|report| report["status"] == status).count());
        let summary = format!("{baked} baked, {skipped} unchanged, {failed} failed");
        self.console.result(
            if self.reports.len() > 1 { &summary } else { "" },
            json!({ "ok": failed == 0, "backend": backend, "baked": baked, "skipped": skipped, "failed": failed, "bakes": self.reports }),
        )?;
        Ok(Verdict::of(failed == 0))
    }
}
