//! `diff`: the CPU against the GPU, with a picture of where they differ.

mod picture;

use crate::options::{Filtering, Image, Settings, output_name};
use crate::refusals::{keep_inputs, usage};
use crate::{Verdict, console::Console, flags, progress::Progress};
use anyhow::Result;
use matgraph::Gpu;
use matgraph::diff::{self, Comparison, OutputComparison, TOLERANCE};
use matgraph_files::Format;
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
            picture::draw(out, &drawn)?;
        }
        let passed = reports.iter().all(|report| report["ok"] == true);
        console.result("", json!({ "ok": passed, "adapter": gpu.adapter(), "tolerance": TOLERANCE, "files": reports }))?;
        Ok(Verdict::of(passed))
    }

    fn compare(&self, file: &Path, gpu: &Gpu, console: Console) -> Result<Comparison> {
        let material = self.settings.load(file, console)?;
        self.out.iter().try_for_each(|(out, _)| keep_inputs(out, material.files()))?;
        let mut diff = diff::Diff::new(&material, gpu);
        diff.view = self.image.view(&material, 512)?;
        if diff.view.samples() > MOST_PIXELS {
            return Err(usage(
                "diff compares at most 4096x4096 pixels; choose a part with --window",
            ));
        }
        diff.antialias = self.filtering.is_on(&material);
        if !self.output.is_empty() {
            diff.outputs =
                self.output.iter().map(|name| output_name(&material, Some(name)).into()).collect();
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
