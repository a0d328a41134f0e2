//! `sample`: exact values at points.

use crate::options::{Machine, Settings, output_name};
use crate::refusals::{buffer, keep_inputs};
use crate::{Verdict, console::Console, flags, points, progress::Progress};
use anyhow::Result;
use matgraph::Request;
use matgraph_files::{Format, atomic, npy};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("where").required(true).args(["at", "points"]))]
pub struct Sample {
    /// The material
    file: PathBuf,
    /// A point: two numbers set `uv`, three set `position` too; may be repeated
    #[arg(long, value_name = "X,Y[,Z]", value_parser = flags::point, allow_hyphen_values = true)]
    at: Vec<flags::Point>,
    /// A .npy or CSV file of such points, one to a row
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// The .npy file to write [default: print a line for each point]
    #[arg(short, long, value_parser = flags::path_in(&[Format::Npy]))]
    out: Option<(PathBuf, Format)>,
    /// The output or node [default: color, else the first output]
    #[arg(long, value_name = "NAME")]
    output: Option<String>,
    /// Follow the value with the gradient of each of its components
    #[arg(long)]
    gradient: bool,
    /// The third component of `position`, for points that have two
    #[arg(long, default_value = "0", value_parser = flags::number, allow_hyphen_values = true)]
    z: f64,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    machine: Machine,
}

impl Sample {
    pub fn run(self, console: Console) -> Result<Verdict> {
        /// Points between two steps of the progress bar.
        const BATCH: usize = 1 << 18;
        let material = self.settings.load(&self.file, console)?;
        let name = output_name(&material, self.output.as_ref());
        let mut request = Request::values([name], false);
        request.roots.extend(self.gradient.then(|| material.gradient_of(name)).transpose()?);
        let positions = self.positions()?;
        let (backend, machine) = self.machine.open(console)?;
        let renderer = material.renderer(&request, &backend)?;

        let channels = renderer.channels();
        let mut values = buffer(positions.len() * channels)?;
        let progress = Progress::new("sampling", positions.len());
        for (positions, values) in positions.chunks(BATCH).zip(values.chunks_mut(BATCH * channels))
        {
            renderer.sample(positions, values)?;
            progress.advance(positions.len());
        }
        drop(progress);

        let mut report = json!({ "ok": true, "output": name, "backend": machine, "points": positions.len(), "channels": channels });
        if let Some((out, _)) = &self.out {
            atomic::write(out, |file| npy::write_samples(file, channels, &values))?;
            report["file"] = out.to_string_lossy().into();
            console.result("", report)?;
        } else if console.json {
            report["values"] = values
                .chunks(channels)
                .map(|sample| if let [x] = sample { Value::from(*x) } else { sample.into() })
                .collect();
            console.result("", report)?;
        } else {
            let line = |sample: &[f32]| {
                sample.iter().map(|x| format!("{x:?}")).collect::<Vec<_>>().join(" ") + "\n"
            };
            console.text(&values.chunks(channels).map(line).collect::<String>())?;
        }
        Ok(Verdict::Passed)
    }

    fn positions(&self) -> Result<Vec<[f64; 3]>> {
        let position =
            |point: &[f64]| [point[0], point[1], point.get(2).copied().unwrap_or(self.z)];
        let Some(path) = &self.points else {
            return Ok(self.at.iter().map(|point| position(&point.0)).collect());
        };
        self.out.iter().try_for_each(|(out, _)| keep_inputs(out, [path.as_path()]))?;
        let table = points::read(path)?;
        Ok(table.numbers.chunks(table.columns).map(position).collect())
    }
}
