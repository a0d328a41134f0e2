//! `render`: one output as an image, an animation or a volume.

use crate::console::{Console, counted, pair};
use crate::files::{self, Block, Content, Format, Grid, Layers, Levels, Shape, Storage, atomic};
use crate::lit::{Lit, Shot};
use crate::options::{Filtering, Image, Machine, Settings, usage};
use crate::stack::{self, Stack};
use crate::{Verdict, flags, progress::Progress};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use matgraph::{Backend, Encoding, Interval, Material, RangeSource, Request, View, Window};
use matgraph_runtime::cpu;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Render {
    /// The material
    file: PathBuf,
    /// The .png, .exr, .npy or .ktx2 file to write
    #[arg(short, long, value_parser = flags::path_in(&[Format::Png, Format::Exr, Format::Npy, Format::Ktx2]))]
    out: (PathBuf, Format),
    /// The output or node [default: color, else the first output]
    #[arg(long, value_name = "NAME")]
    output: Option<String>,
    /// Samples to average in each pixel, rounded up to a square grid
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=4096))]
    samples: u32,
    /// Bits for each channel of a PNG; in a KTX2, 16 means float [default: 16 for height, else 8]
    #[arg(long, value_parser = PossibleValuesParser::new(["8", "16"]).try_map(|bits| bits.parse::<u8>()))]
    bits: Option<u8>,
    /// The values that black and white stand for in a PNG, which is then linear
    #[arg(long, value_name = "LOW,HIGH", value_parser = flags::range, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
    #[command(flatten)]
    image: Image,
    #[command(flatten)]
    lit: Lit,
    #[command(flatten)]
    stack: Stack,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    filtering: Filtering,
    #[command(flatten)]
    machine: Machine,
}

impl Render {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let material = self.settings.load(&self.file, console)?;
        let (view, (out, format)) = (self.image.view(&material, Image::DEFAULT_SIDE)?, &self.out);
        let side = (self.samples - 1).isqrt() + 1;
        if let Some(shot) = self.lit.shot(view.size, side, self.filtering.is_on(&material))? {
            return self.photograph(material, &shot, view.size, console);
        }
        let name = self.output.as_deref().unwrap_or(material.main_output());
        let storage = match format {
            Format::Png => Storage::Png(self.levels(&material, name, console)?),
            Format::Ktx2 => self.texture(&material, name, console)?,
            _ if self.bits.is_some() || self.range.is_some() => {
                return Err(usage("--bits and --range apply only to .png and .ktx2 files"));
            }
            Format::Exr => Storage::Exr,
            Format::Npy => Storage::Npy,
        };
        let (range, layers) = (storage.levels().map(Levels::range), self.stack.layers(&material)?);
        if stack::cuts_loop(layers, &material) {
            console.note("the frames do not fill a whole number of loops, so the end will not join the start");
        }
        let (backend, machine) = self.machine.open(console)?;
        if !matches!(backend, Backend::Double) && is_finer_than_float32(&view) {
            console.note("float32 can hardly tell these pixels apart; --precision double renders them smoothly");
        }
        let request = Request::values([name], self.filtering.is_on(&material));
        let mut renderer = material.renderer(&request, &backend)?;

        let shape = Shape {
            width: view.window.width as usize,
            height: view.window.height as usize,
            channels: renderer.channels(),
        };
        let progress = Progress::new("rendering", shape.height * layers.count());
        let tiles =
            Grid { step: cpu::Evaluator::tile(&view)[1] as usize, origin: view.window.y as usize };
        let (mut staged, mut clipped) = (Vec::new(), 0);
        for (first, image) in
            stack::images(&self.out, shape, layers, storage)?.into_iter().enumerate()
        {
            let paint = |block: Block| {
                let (layer, rows) = (first + block.layer, block.rows.clone());
                if let (Layers::Frames { seconds, .. }, 1.., 0) = (layers, layer, rows.start) {
                    let time = material.bindings().time + seconds * layer as f64;
                    renderer.rebind(material.clone().set_time(time)?.bindings());
                }
                let window = Window {
                    y: view.window.y + rows.start as u32,
                    height: rows.len() as u32,
                    ..view.window
                };
                let part = self.stack.view(View { window, ..view }, layer);
                block.fill(|samples| Ok(renderer.supersample(&part, side, samples)?))?;
                progress.advance(rows.len());
                Ok(())
            };
            let image = files::stage_image(image, tiles, paint)?;
            clipped += image.clipped;
            staged.push(image.file);
        }
        atomic::commit(staged)?;
        drop(progress);

        if let Some(Interval { low, high }) = range.filter(|_| clipped > 0) {
            let values = counted(clipped, "value");
            console.note(&format!(
                "the {} clips {values} of `{name}` to [{}, {}]; .exr and .npy keep them",
                format.extension().to_uppercase(),
                low as f32,
                high as f32
            ));
        }
        let mut report = json!({
            "ok": true, "file": out.to_string_lossy(), "output": name, "backend": machine,
            "width": shape.width, "height": shape.height, "channels": shape.channels,
            "region": view.region, "samples": side * side, "range": range.map(pair), "clipped": clipped,
        });
        match layers {
            Layers::One => {}
            Layers::Frames { count, seconds } => {
                (report["frames"], report["fps"]) = (json!(count), json!(seconds.recip()));
            }
            Layers::Slices(count) => report["depth"] = json!(count),
        }
        console.result("", report)?;
        Ok(Verdict::Passed)
    }

    /// Writes the material as it looks on a lit shape.
    fn photograph(
        &self,
        mut material: Material,
        shot: &Shot,
        size: [u32; 2],
        console: Console,
    ) -> Result<Verdict> {
        let levels = Levels { encoding: Encoding::Srgb, sixteen_bits: self.bits == Some(16) };
        let storage = match self.out.1 {
            Format::Png => Storage::Png(levels),
            _ => return Err(usage("--lit needs a name that ends in .png")),
        };
        let ([width, height], layers) =
            (size.map(|side| side as usize), self.stack.layers(&material)?);
        let (start, progress) =
            (material.bindings().time, Progress::new("rendering", layers.count()));
        let images =
            stack::images(&self.out, Shape { width, height, channels: 3 }, layers, storage)?;
        let (mut staged, mut pixels) = (Vec::new(), Vec::new());
        for (first, image) in images.into_iter().enumerate() {
            let paint = |block: Block| {
                let (layer, rows) = (block.layer, block.rows.clone());
                if rows.start == 0 {
                    if let Layers::Frames { seconds, .. } = layers {
                        material.set_time(start + seconds * (first + layer) as f64)?;
                    }
                    pixels = shot.take(&material)?;
                    progress.advance(1);
                }
                block.fill(|samples| {
                    samples.copy_from_slice(&pixels[3 * width * rows.start..3 * width * rows.end]);
                    Ok(())
                })
            };
            staged.push(files::stage_image(image, Grid::every(1), paint)?.file);
        }
        atomic::commit(staged)?;
        let report = json!({
            "ok": true, "file": self.out.0.to_string_lossy(), "backend": "cpu",
            "width": width, "height": height, "channels": 3, "samples": shot.side * shot.side,
            "frames": layers.count(),
        });
        console.result("", report)?;
        Ok(Verdict::Passed)
    }

    /// How a KTX2 holds the output. Floats need no range.
    fn texture(&self, material: &Material, name: &str, console: Console) -> Result<Storage> {
        if self.bits.map_or(name == "height", |bits| bits == 16) {
            if self.range.is_some() {
                return Err(usage("this KTX2 holds floats; --range needs --bits 8"));
            }
            let levels = Levels { encoding: Encoding::Linear(Interval::UNIT), sixteen_bits: true };
            return Ok(Storage::Ktx2(levels, Content::Plain));
        }
        Ok(Storage::Ktx2(self.levels(material, name, console)?, Content::Plain))
    }

    /// How the PNG holds the output. A range that the user could not guess is announced.
    fn levels(&self, material: &Material, name: &str, console: Console) -> Result<Levels> {
        let sixteen_bits = self.bits.map_or(name == "height", |bits| bits == 16);
        if let Some([low, high]) = self.range {
            return Ok(Levels {
                encoding: Encoding::Linear(Interval::new(low, high)),
                sixteen_bits,
            });
        }
        let found = material.levels(name)?;
        let levels = Levels { encoding: found.encoding, sixteen_bits };
        let origin = match found.source {
            RangeSource::Standard => return Ok(levels),
            RangeSource::Guaranteed => "its guaranteed range",
            RangeSource::UnitSquare => "its guaranteed range over the unit square",
            RangeSource::Sampled => "its sampled range over the unit square",
        };
        let Interval { low, high } = levels.range();
        console.note(&format!(
            "`{name}` is mapped from [{}, {}], {origin}; --range chooses another",
            low as f32, high as f32
        ));
        Ok(levels)
    }
}

/// Whether neighbouring pixels are within a few float32 steps of each other.
fn is_finer_than_float32(view: &View) -> bool {
    let ([u0, v0, u1, v1], [width, height]) =
        (view.region.map(f64::abs), view.pixel().map(f64::abs));
    (width / u0.max(u1)).min(height / v0.max(v1)) < 4.0 * f64::from(f32::EPSILON)
}
