//! `render`: one output as an image, an animation or a volume.

mod stack;
mod storing;

use crate::console::{Console, counted, pair};
use crate::lit::{Lit, Shot};
use crate::options::{Filtering, Image, Machine, Settings, output_name};
use crate::{Verdict, flags, progress::Progress, refusals::usage};
use anyhow::Result;
use matgraph::{Backend, Encoding, Interval, Material, Request, View};
use matgraph_bake::paint::{self, Painter};
use matgraph_files::{Canvas, Format, Layers, Levels, Shape, Storage};
use serde_json::json;
use stack::Stack;
use std::path::PathBuf;
use storing::Storing;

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
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = flags::count(1..=4096))]
    samples: u32,
    #[command(flatten)]
    storing: Storing,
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
            return self.photograph(&material, &shot, view.size, console);
        }
        let name = output_name(&material, self.output.as_ref());
        let storage = self.storing.storage(*format, &material, name, console)?;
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
        let progress = Progress::new("rendering", view.samples().saturating_mul(layers.count()));
        let canvas = paint::canvas(&view, shape.channels, renderer.wants_rows());
        let file = matgraph_files::Image { path: out.clone(), shape, layers, storage };
        let clipped = stack::write(&material, file, canvas, |layer, blocks| {
            if let (Layers::Frames { .. }, 0) = (layers, blocks[0].rows.start) {
                renderer.rebind(stack::at_layer(&material, layers, layer)?.bindings());
            }
            let paint = |part: &View, out: &mut [f32]| Ok(renderer.supersample(part, side, out)?);
            progress.advance(paint::fill(blocks, &self.stack.view(view, layer), paint)?);
            Ok(())
        })?;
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
        material: &Material,
        shot: &Shot,
        size: [u32; 2],
        console: Console,
    ) -> Result<Verdict> {
        let levels =
            Levels { encoding: Encoding::Srgb, sixteen_bits: self.storing.bits == Some(16) };
        let storage = match self.out.1 {
            Format::Png => Storage::Png(levels),
            _ => return Err(usage("--lit needs a name that ends in .png")),
        };
        let ([width, height], layers) =
            (size.map(|side| side as usize), self.stack.layers(material)?);
        let (progress, shape) =
            (Progress::new("rendering", layers.count()), Shape { width, height, channels: 3 });
        let file = matgraph_files::Image { path: self.out.0.clone(), shape, layers, storage };
        let mut pixels = Vec::new();
        let whole = View::new(size[0], size[1]);
        stack::write(material, file, Canvas::of_rows(3), |layer, blocks| {
            if blocks[0].rows.start == 0 {
                pixels = shot.take(&stack::at_layer(material, layers, layer)?)?;
                progress.advance(1);
            }
            paint::fill(blocks, &whole, |part, samples| {
                let start = 3 * width * part.window.y as usize;
                samples.copy_from_slice(&pixels[start..][..samples.len()]);
                Ok(())
            })?;
            Ok(())
        })?;
        drop(progress);
        let report = json!({
            "ok": true, "file": self.out.0.to_string_lossy(), "backend": "cpu",
            "width": width, "height": height, "channels": 3, "samples": shot.side * shot.side,
            "frames": layers.count(),
        });
        console.result("", report)?;
        Ok(Verdict::Passed)
    }
}

/// Whether neighbouring pixels are within a few float32 steps of each other.
fn is_finer_than_float32(view: &View) -> bool {
    let ([u0, v0, u1, v1], [width, height]) =
        (view.region.map(f64::abs), view.pixel().map(f64::abs));
    (width / u0.max(u1)).min(height / v0.max(v1)) < 4.0 * f64::from(f32::EPSILON)
}
