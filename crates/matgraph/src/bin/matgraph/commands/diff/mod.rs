//! `diff`: the CPU against the GPU, with a picture of where they differ.

use crate::files::{self, Format, Levels, Shape, Storage};
use crate::options::{Filtering, Image, Settings, usage};
use crate::{Verdict, console::Console, flags, progress::Progress};
use anyhow::Result;
use matgraph::diff::{self, Comparison, OutputComparison, Scale, TOLERANCE};
use matgraph::{Encoding, Gpu, color::decode_srgb};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Both pictures of every output are held at once.
const MOST_PIXELS: usize = 4096 * 4096;

#[derive(clap::Args)]
pub struct Diff {
    /// The materials
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Write a .png with a row of CPU | GPU | heat map for each output
    #[arg(short, long, value_parser = flags::path_in(&[Format::Png]))]
    out: Option<(PathBuf, Format)>,
    /// Compare only this output or node; may be repeated [default: every output]
    #[arg(long, value_name = "NAME")]
    output: Vec<String>,
    #[command(flatten)]
    image: Image,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    filtering: Filtering,
}

impl Diff {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let gpu = Gpu::new()?;
        let (mut reports, mut drawn, progress) =
            (Vec::new(), Vec::new(), Progress::new("comparing", self.files.len()));
        for file in &self.files {
            let mut report = match self.compare(file, &gpu, console) {
                Ok(comparison) => {
                    progress.pause(|| console.text(&comparison.to_string()))?;
                    let outputs: Vec<_> = comparison.outputs.iter().map(as_json).collect();
                    let report = json!({ "ok": comparison.agrees(), "outputs": outputs });
                    drawn.extend(self.out.is_some().then_some(comparison));
                    report
                }
                Err(error) if error.is::<clap::Error>() => return Err(error),
                Err(error) => progress.pause(|| {
                    console.error(&error.context(format!("cannot compare {}", file.display())))
                }),
            };
            report["file"] = file.to_string_lossy().into();
            reports.push(report);
            progress.advance(1);
        }
        drop(progress);
        if let Some((out, _)) = &self.out {
            draw(out, &drawn)?;
        }
        let passed = reports.iter().all(|report| report["ok"] == true);
        console.result("", json!({ "ok": passed, "adapter": gpu.adapter(), "tolerance": TOLERANCE, "files": reports }))?;
        Ok(Verdict::of(passed))
    }

    fn compare(&self, file: &Path, gpu: &Gpu, console: Console) -> Result<Comparison> {
        let material = self.settings.load(file, console)?;
        let mut diff = diff::Diff::new(&material, gpu);
        diff.view = self.image.view(&material, 512)?;
        if diff.view.samples() > MOST_PIXELS {
            return Err(usage(
                "diff compares at most 4096x4096 pixels; choose a part with --window",
            ));
        }
        diff.antialias = self.filtering.is_on(&material);
        if !self.output.is_empty() {
            diff.outputs.clone_from(&self.output);
        }
        Ok(diff.run()?)
    }
}

fn as_json(output: &OutputComparison) -> Value {
    let worst = &output.worst;
    json!({
        "name": output.name, "ok": output.agrees(),
        "median": output.median, "p99": output.p99, "p999": output.p999, "max": output.max,
        "missed": output.missed, "excused": output.excused, "wrong": output.wrong, "allowed": output.allowed,
        "worst": { "pixel": worst.pixel, "uv": worst.uv, "cpu": worst.cpu, "gpu": worst.gpu },
        "first_diverging_node": output.first_diverging_node,
    })
}

fn draw(path: &Path, comparisons: &[Comparison]) -> Result<()> {
    let Some(first) = comparisons.first() else { return Ok(()) };
    let (width, height) = (first.view.window.width as usize, first.view.window.height as usize);
    let outputs: Vec<_> = comparisons.iter().flat_map(|comparison| &comparison.outputs).collect();
    let shape = Shape { width: 3 * width, height: outputs.len() * height, channels: 3 };
    let storage = Storage::Png(Levels { encoding: Encoding::Srgb, sixteen_bits: false });
    files::write_image(path, shape, storage, |rows, strip| {
        for (row, pixels) in rows.zip(strip.as_chunks_mut().0.chunks_mut(shape.width)) {
            let output = outputs[row / height];
            for column in 0..width {
                let index = row % height * width + column;
                pixels[column] = shown(output, &output.cpu, index);
                pixels[width + column] = shown(output, &output.gpu, index);
                pixels[2 * width + column] = heat(output.errors[index]);
            }
        }
        Ok(())
    })
}

/// A pixel as linear colour. Data runs from black to white over its range.
fn shown(output: &OutputComparison, image: &[f32], index: usize) -> [f32; 3] {
    let pixel = &image[index * output.channels..][..output.channels];
    let show = |&x: &f32| match output.scale {
        Scale::Color => x,
        Scale::Data(range) => {
            decode_srgb((f64::from(x) - range.low) / (range.high - range.low)) as f32
        }
    };
    if let [grey] = pixel {
        [show(grey); 3]
    } else {
        [0, 1, 2].map(|channel| pixel.get(channel).map_or(0.0, show))
    }
}

/// Black to blue over the four decades below the tolerance, and red to yellow over the two above.
fn heat(error: f32) -> [f32; 3] {
    let decades = (error / TOLERANCE as f32).log10();
    if decades > 0.0 {
        return [1.0, (decades / 2.0).min(1.0), 0.0];
    }
    let near = (1.0 + decades / 4.0).max(0.0).powi(2);
    [0.0, 0.25 * near * near, near]
}
