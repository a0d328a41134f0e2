//! Times the CPU engine on one thread, beside quick-noise in the same run.
//!
//! The peer is a separate program, so that it can be built for the native CPU while matgraph is
//! the ordinary release build. The two take turns, and each keeps its best time.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use matgraph_ir::{Program, Request, Root};
use matgraph_runtime::{Points, View, cpu::Evaluator};
use std::path::{Path, PathBuf};
use std::{hint::black_box, process::Command, time::Instant};

const HERE: &str = env!("CARGO_MANIFEST_DIR");
const WORKLOADS: [&str; 8] =
    ["simplex", "warp1", "warp2", "ridge", "solid", "perlin", "value", "cellular"];
const ROUNDS: usize = 3;

/// Prints a Markdown table of milliseconds and ratios.
#[derive(Parser)]
struct Options {
    /// Workloads to run; all by default.
    #[arg(value_parser = WORKLOADS)]
    workloads: Vec<String>,
    /// The side of the image. Its square is the number of scattered points.
    #[arg(long, default_value_t = 1024)]
    size: u32,
    /// Cells across the image in the first octave.
    #[arg(long, default_value_t = 3.0)]
    scale: f64,
    /// Runs in each of three rounds.
    #[arg(long, default_value_t = 5)]
    runs: usize,
}

fn main() -> Result<()> {
    let options = Options::parse();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let peer = build_peer()?;
    println!(
        "| Workload | Image | quick-noise | Speed-up | Points | quick-noise | Speed-up | With gradient | Antialiased |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    let is_chosen = |name: &&str| {
        options.workloads.is_empty() || options.workloads.iter().any(|chosen| chosen == name)
    };
    for name in WORKLOADS.into_iter().filter(is_chosen) {
        let program =
            matgraph_graph::load_file(Path::new(HERE).join(format!("workloads/{name}.yaml")))?
                .program;
        let mut best = [f64::MAX; 6];
        for _ in 0..ROUNDS {
            let times = round(name, &program, &peer, &options)?;
            best = std::array::from_fn(|index| best[index].min(times[index]));
        }
        let [image, peer_image, points, peer_points, gradient, filtered] = best;
        let pair =
            |ours: f64, theirs: f64| format!("{ours:.3} | {theirs:.3} | {:.2}x", theirs / ours);
        println!(
            "| {name} | {} | {} | {:.2}x | {:.2}x |",
            pair(image, peer_image),
            pair(points, peer_points),
            gradient / points,
            filtered / image
        );
    }
    Ok(())
}

fn round(name: &str, program: &Program, peer: &Path, options: &Options) -> Result<[f64; 6]> {
    let view = View::new(options.size, options.size);
    let mut bindings = program.bindings();
    bindings.params[0][0] = options.scale;
    let mut random = fastrand::Rng::with_seed(1);
    let solid: Vec<_> =
        (0..view.samples()).map(|_| [random.f32(), random.f32(), random.f32()]).collect();
    let flat: Vec<_> = solid.iter().map(|&[u, v, _]| [u, v]).collect();
    let value = || "value".to_owned();
    let (points, gradient) = match name {
        "solid" => (Points::Position(&solid), Root::PositionGradient(value())),
        _ => (Points::Uv(&flat), Root::UvGradient(value())),
    };
    let ours = |gradient: Option<Root>, antialias, points: Option<Points>| -> Result<f64> {
        let request = Request {
            roots: [Root::Value(value())].into_iter().chain(gradient).collect(),
            antialias,
        };
        let evaluator = Evaluator::new(&program.specialize(&request)?, &bindings, view.pixel());
        let mut out = vec![1.0; view.samples() * evaluator.channels()];
        let times = (0..options.runs).map(|_| {
            let start = Instant::now();
            match points {
                Some(points) => evaluator.sample(points, black_box(&mut out)),
                None => evaluator.render(&view, black_box(&mut out)),
            }
            start.elapsed().as_secs_f64() * 1e3
        });
        Ok(times.fold(f64::MAX, f64::min))
    };
    let theirs = |layout: &str| -> Result<f64> {
        let numbers =
            [options.size.to_string(), options.scale.to_string(), options.runs.to_string()];
        let output = Command::new(peer).args([name, layout]).args(numbers).output()?;
        ensure!(
            output.status.success(),
            "the peer failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    };
    Ok([
        ours(None, false, None)?,
        theirs("image")?,
        ours(None, false, Some(points))?,
        theirs("points")?,
        ours(Some(gradient), false, Some(points))?,
        ours(None, true, None)?,
    ])
}

fn build_peer() -> Result<PathBuf> {
    let target = Path::new(HERE).join("../../target/peer");
    let status = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--release", "--target-dir"])
        .arg(&target)
        .current_dir(Path::new(HERE).join("peer"))
        .env("RUSTFLAGS", "-C target-cpu=native")
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "cannot build the peer");
    Ok(target.join("release/matgraph-bench-peer"))
}
