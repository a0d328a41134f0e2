//! `render`: one output as an image file.

use crate::console::{Console, counted, pair};
use crate::files::{self, Format, Shape, Storage, png};
use crate::options::{Filtering, Image, Machine, Settings, usage};
use crate::{Verdict, flags, progress::Progress};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use matgraph::{Backend, Encoding, Interval, Material, RangeSource, Request, View, Window};
use rayon::prelude::*;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Render {
    /// The material
    file: PathBuf,
    /// The .png, .exr or .npy file to write
    #[arg(short, long, value_parser = flags::path_in(&[Format::Png, Format::Exr, Format::Npy]))]
    out: (PathBuf, Format),
    /// The output or node [default: color, else the first output]
    #[arg(long, value_name = "NAME")]
    output: Option<String>,
    /// Samples to average in each pixel, rounded up to a square grid
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=4096))]
    samples: u32,
    /// Bits for each channel of a PNG [default: 16 for height, else 8]
    #[arg(long, value_parser = PossibleValuesParser::new(["8", "16"]).try_map(|bits| bits.parse::<u8>()))]
    bits: Option<u8>,
    /// The values that black and white stand for in a PNG, which is then linear
    #[arg(long, value_name = "LOW,HIGH", value_parser = flags::range, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
    #[command(flatten)]
    image: Image,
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
        let name = self.output.as_deref().unwrap_or(material.main_output());
        let storage = match format {
            Format::Png => Storage::Png(self.levels(&material, name, console)?),
            _ if self.bits.is_some() || self.range.is_some() => {
                return Err(usage("--bits and --range apply only to .png files"));
            }
            Format::Exr => Storage::Exr,
            Format::Npy => Storage::Npy,
        };
        let range = if let Storage::Png(levels) = storage { Some(levels.range()) } else { None };
        let (backend, machine) = self.machine.open(console)?;
        if !matches!(backend, Backend::Double) && is_finer_than_float32(&view) {
            console.note("float32 can hardly tell these pixels apart; --precision double renders them smoothly");
        }
        let mut renderer = material
            .renderer(&Request::values([name], self.filtering.is_on(&material)), &backend)?;

        let shape = Shape {
            width: view.window.width as usize,
            height: view.window.height as usize,
            channels: renderer.channels(),
        };
        let side = (self.samples - 1).isqrt() + 1;
        let (progress, mut clipped) = (Progress::new("rendering", shape.height), 0);
        files::write_image(out, shape, storage, |rows, strip| {
            let window = Window {
                y: view.window.y + rows.start as u32,
                height: rows.len() as u32,
                ..view.window
            };
            renderer.supersample(&View { window, ..view }, side, strip)?;
            clipped += range.map_or(0, |range| count_outside(strip, range));
            progress.advance(rows.len());
            Ok(())
        })?;
        drop(progress);

        if let Some(Interval { low, high }) = range.filter(|_| clipped > 0) {
            let values = counted(clipped, "value");
            console.note(&format!(
                "the PNG clips {values} of `{name}` to [{}, {}]; .exr and .npy keep them",
                low as f32, high as f32
            ));
        }
        let report = json!({
            "ok": true, "file": out.to_string_lossy(), "output": name, "backend": machine,
            "width": shape.width, "height": shape.height, "channels": shape.channels,
            "region": view.region, "samples": side * side, "range": range.map(pair), "clipped": clipped,
        });
        console.result("", report)?;
        Ok(Verdict::Passed)
    }

    /// How the PNG holds the output. A range that the user could not guess is announced.
    fn levels(&self, material: &Material, name: &str, console: Console) -> Result<png::Levels> {
        let sixteen_bits = self.bits.map_or(name == "height", |bits| bits == 16);
        if let Some([low, high]) = self.range {
            return Ok(png::Levels {
                encoding: Encoding::Linear(Interval::new(low, high)),
                sixteen_bits,
            });
        }
        let found = material.levels(name)?;
        let levels = png::Levels { encoding: found.encoding, sixteen_bits };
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

/// The values that are outside a range by more than rounding.
fn count_outside(values: &[f32], range: Interval) -> usize {
    let margin = 1e-5 * (range.high - range.low);
    let (low, high) = ((range.low - margin) as f32, (range.high + margin) as f32);
    let count = |part: &[f32]| {
        part.iter().map(|&x| u32::from((x < low) | (x > high))).sum::<u32>() as usize
    };
    values.par_chunks(1 << 16).map(count).sum()
}
