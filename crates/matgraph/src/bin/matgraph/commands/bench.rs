//! `bench`: the time to evaluate into memory. Loading, compiling and files are not counted.

use crate::console::{Console, counted};
use crate::options::{Filtering, Image, Machine, Settings, output_name};
use crate::{Verdict, flags, refusals::buffer};
use anyhow::Result;
use matgraph::{Backend, Request};
use serde_json::json;
use std::path::PathBuf;
use web_time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Bench {
    /// The material
    file: PathBuf,
    /// Time this many random points in the unit cube, in place of an image
    #[arg(long, value_name = "N", value_parser = flags::count(1..=1 << 28), conflicts_with_all = ["size", "region", "window"])]
    points: Option<u32>,
    /// The output or node [default: color, else the first output]
    #[arg(long, value_name = "NAME")]
    output: Option<String>,
    /// Compute the gradient too
    #[arg(long)]
    gradient: bool,
    #[command(flatten)]
    image: Image,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    filtering: Filtering,
    #[command(flatten)]
    machine: Machine,
}

impl Bench {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let material = self.settings.load(&self.file, console)?;
        let view = self.image.view(&material, Image::DEFAULT_SIDE)?;
        let name = output_name(&material, self.output.as_ref());
        let mut request =
            Request::values([name], self.points.is_none() && self.filtering.is_on(&material));
        request.roots.extend(self.gradient.then(|| material.gradient_of(name)).transpose()?);
        let (backend, machine) = self.machine.open(console)?;
        let renderer = material.renderer(&request, &backend)?;

        let samples = self.points.map_or(view.samples(), |points| points as usize);
        let mut out = buffer(samples * renderer.channels())?;
        let times = match (self.points, backend) {
            (None, _) => measure(|| renderer.render(&view, &mut out))?,
            (Some(_), Backend::Cpu) => {
                let (evaluator, points) =
                    (material.evaluator_for(request.roots)?, random_points::<f32>(samples)?);
                measure(|| {
                    evaluator.points(&points, &mut out);
                    Ok(())
                })?
            }
            (Some(_), _) => {
                let points = random_points(samples)?;
                measure(|| renderer.sample(&points, &mut out))?
            }
        };

        let [ms, median_ms] = [0, times.len() / 2].map(|rank| times[rank].as_secs_f64() * 1e3);
        let (threads, runs, nanoseconds) =
            (rayon::current_num_threads(), times.len(), ms * 1e6 / samples as f64);
        let job = self
            .points
            .map_or(format!("{}x{} pixels", view.window.width, view.window.height), |_| {
                counted(samples, "point")
            });
        let text = format!(
            "`{name}`, {job} on {machine}, {}: {ms:.3} ms, {nanoseconds:.2} ns a sample (best of {runs})",
            counted(threads, "thread")
        );
        let report = json!({
            "ok": true, "output": name, "backend": machine, "threads": threads, "samples": samples,
            "ms": ms, "median_ms": median_ms, "runs": runs,
        });
        console.result(&text, report)?;
        Ok(Verdict::Passed)
    }
}

/// The same points on every run.
fn random_points<T: From<f32> + Copy + Default>(count: usize) -> Result<Vec<[T; 3]>> {
    let (mut random, mut points) = (fastrand::Rng::with_seed(1), buffer(count)?);
    points.fill_with(|| [(); 3].map(|()| random.f32().into()));
    Ok(points)
}

/// The times of several runs after one to warm up, the shortest first.
fn measure(mut work: impl FnMut() -> Result<(), matgraph::Error>) -> Result<Vec<Duration>> {
    const RUNS: std::ops::Range<usize> = 5..1000;
    const ENOUGH: Duration = Duration::from_millis(400);
    work()?;
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < RUNS.start || (times.len() < RUNS.end && began.elapsed() < ENOUGH) {
        let start = Instant::now();
        work()?;
        times.push(start.elapsed());
    }
    times.sort();
    Ok(times)
}
