//! Times the CPU engine through the Rust library, beside quick-noise and fastnoise-lite.
//!
//! The peers are a separate program, so that they can be built for the native CPU while matgraph
//! is the ordinary release build.

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use matgraph::{Backend, Coordinates, Evaluator, Material, Request, View, Window};
use matgraph_bench::{
    Table, best_in_turns, best_of_each, figure, geometric_mean, in_repository, timed, times,
    workload,
};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::{convert::Infallible, fs, hint::black_box, path::PathBuf, process::Command};

const WORKLOADS: [&str; 8] =
    ["simplex", "warp1", "warp2", "ridge", "solid", "perlin", "value", "cellular"];
/// The side of the image, the cells across it, and the octaves.
type Setting = (u32, f32, u32);
const USUAL: Setting = (1024, 3.0, 5);
const OTHERS: [Setting; 10] = [
    (16, 1.0, 3),
    (100, 2.0, 4),
    (257, 1.0, 5),
    (777, 5.0, 2),
    (1024, 16.0, 5),
    (2048, 8.0, 8),
    (3001, 40.0, 3),
    (8192, 6.0, 6),
    (1024, 64.0, 5),
    (1024, 1024.0, 5),
];
const ROUNDS: usize = 15;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Images,
    Sizes,
    Antialiasing,
    Threads,
    Points,
}

/// Prints Markdown tables of milliseconds and ratios.
#[derive(Parser)]
struct Options {
    /// The tables to print.
    #[arg(default_values = ["images", "sizes", "antialiasing", "threads", "points"])]
    parts: Vec<Part>,
}

fn main() -> Result<()> {
    let (options, peer) = (Options::parse(), build_peer()?);
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    for part in options.parts {
        match part {
            // quick-noise's grid mode is several times slower at 1024 than at 1000.
            Part::Images => [USUAL.0, 1000].into_iter().try_for_each(|side| images(&peer, side))?,
            Part::Sizes => sizes(&peer)?,
            Part::Antialiasing => antialiasing()?,
            Part::Threads => {
                let cores = std::thread::available_parallelism()?.get();
                BTreeSet::from([2, cores.max(2)]).into_iter().try_for_each(threads)?
            }
            Part::Points => points(&peer)?,
        }
    }
    Ok(())
}

fn images(peer: &Peer, side: u32) -> Result<()> {
    let cases = Case::all((side, USUAL.1, USUAL.2))?;
    let table = Table::new([&format!("{side} x {side}"), "matgraph", "quick-noise", "Speed-up"]);
    let (best, mut ratios) =
        (best_of_each(2 * ROUNDS, &cases, |case| case.beside(peer))?, Vec::new());
    for (name, [ours, theirs]) in WORKLOADS.into_iter().zip(best) {
        ratios.push(theirs / ours);
        table.row([name.into(), figure(ours), figure(theirs), times(theirs / ours)]);
    }
    println!("\nGeometric mean {}.", times(geometric_mean(&ratios)));
    Ok(())
}

fn antialiasing() -> Result<()> {
    let table = Table::new(["Antialiased", "Usual cells", "Cells at which nothing fades", "There"]);
    let unfaded = |name| {
        let mut case = Case::new(name, USUAL)?;
        while case.fades()? {
            case = Case::new(name, (USUAL.0, case.setting.1 / 2.0, USUAL.2))?;
        }
        Ok([Case::new(name, USUAL)?, case])
    };
    let pairs = WORKLOADS.into_iter().map(unfaded).collect::<Result<Vec<_>>>()?;
    let best = best_of_each(ROUNDS, pairs.as_flattened(), |case| {
        Ok([case.image(false)?, case.image(true)?])
    })?;
    for ([_, case], &best) in pairs.iter().zip(best.as_chunks::<2>().0) {
        let [usual, there] = best.map(|[off, on]| times(on / off));
        table.row([case.name.into(), usual, figure(case.setting.1.into()), there]);
    }
    Ok(())
}

fn threads(count: usize) -> Result<()> {
    const SIDES: [u32; 3] = [1024, 2048, 4096];
    let table = Table::new([&format!("Speed-up on {count} threads"), "1024", "2048", "4096"]);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build()?;
    let time = |name: Option<&'static str>, side: u32| match name {
        Some(name) => Case::new(name, (side, USUAL.1, USUAL.2))?.image(false),
        None => filling(side),
    };
    let names: Vec<_> = WORKLOADS.map(Some).into_iter().chain([None]).collect();
    let cases: Vec<_> = names.iter().map(|&name| SIDES.map(|side| (name, side))).collect();
    let best = best_of_each(ROUNDS, cases.as_flattened(), |&(name, side)| {
        Ok([time(name, side)?, pool.install(|| time(name, side))?])
    })?;
    for (name, best) in names.into_iter().zip(best.as_chunks::<3>().0) {
        let [small, middling, large] = best.map(|[one, many]| times(one / many));
        table.row([name.unwrap_or("Only filling the memory").into(), small, middling, large]);
    }
    Ok(())
}

/// The time of writing one number to every pixel.
fn filling(side: u32) -> Result<f64> {
    let mut out = vec![1f32; side.pow(2) as usize];
    let mut fill = || {
        black_box(&mut out).par_chunks_mut(1 << 16).for_each(|chunk| chunk.fill(0.5));
        Ok::<_, Infallible>(())
    };
    Ok(best_in_turns(3, [&mut || timed(&mut fill)])?[0])
}

fn sizes(peer: &Peer) -> Result<()> {
    let mut titles = ["Side, cells, octaves"; WORKLOADS.len() + 2];
    titles[1..=WORKLOADS.len()].copy_from_slice(&WORKLOADS);
    titles[WORKLOADS.len() + 1] = "Mean";
    let (table, mut ordinary) = (Table::new(titles), Vec::new());
    // The largest images take seconds, which evens out busy spells by itself.
    let rounds = |&(side, ..): &Setting| if side > 4096 { 2 } else { ROUNDS };
    for setting @ (side, cells, octaves) in OTHERS {
        let best = best_of_each(rounds(&setting), &Case::all(setting)?, |case| case.beside(peer))?;
        let mut ratios: Vec<_> = best.iter().map(|[ours, theirs]| theirs / ours).collect();
        ratios.push(geometric_mean(&ratios));
        ordinary.extend(ratios.last().filter(|_| cells < side as f32).copied());
        table.row(std::array::from_fn(|column| match column {
            0 => format!("{side}, {cells}, {octaves}"),
            _ => times(ratios[column - 1]),
        }));
    }
    println!("\nGeometric mean {}, but for a cell a pixel.", times(geometric_mean(&ordinary)));
    Ok(())
}

fn points(peer: &Peer) -> Result<()> {
    let table = Table::new([
        "Points",
        "matgraph",
        "quick-noise",
        "Speed-up",
        "With gradient",
        "One a call",
        "fastnoise-lite",
        "Speed-up",
    ]);
    let mut random = fastrand::Rng::with_seed(1);
    let solid: Vec<_> = (0..USUAL.0.pow(2)).map(|_| [(); 3].map(|()| random.f32())).collect();
    let flat: Vec<_> = solid.iter().map(|&[u, v, _]| [u, v]).collect();
    let best = best_of_each(ROUNDS, &Case::all(USUAL)?, |case| match case.name {
        "solid" => case.scattered(peer, &solid),
        _ => case.scattered(peer, &flat),
    })?;
    for (name, [ours, theirs, gradient, single, their_single]) in WORKLOADS.into_iter().zip(best) {
        table.row([
            name.into(),
            figure(ours),
            figure(theirs),
            times(theirs / ours),
            times(gradient / ours),
            figure(single),
            figure(their_single),
            times(their_single / single),
        ]);
    }
    Ok(())
}

/// A workload in one setting.
struct Case {
    name: &'static str,
    setting: Setting,
    material: Material,
}

impl Case {
    fn new(name: &'static str, setting @ (_, cells, octaves): Setting) -> Result<Self> {
        let text = fs::read_to_string(workload(name))?;
        let mut material =
            Material::parse(&text.replace("octaves=5", &format!("octaves={octaves}")))?;
        material.set("scale", cells)?;
        Ok(Self { name, setting, material })
    }

    fn all(setting: Setting) -> Result<Vec<Self>> {
        WORKLOADS.into_iter().map(|name| Self::new(name, setting)).collect()
    }

    /// Small jobs need many runs to show their best.
    fn runs(&self) -> usize {
        (8_000_000 / self.setting.0.pow(2) as usize).clamp(2, 500)
    }

    fn best(&self, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
        Ok(best_in_turns(self.runs(), [&mut || timed(&mut work)])?[0])
    }

    fn image(&self, antialias: bool) -> Result<f64> {
        let view = View::new(self.setting.0, self.setting.0);
        let renderer =
            self.material.renderer(&Request::values(["value"], antialias), &Backend::Cpu)?;
        let mut out = vec![1.0; view.samples()];
        self.best(|| Ok(renderer.render(&view, black_box(&mut out))?))
    }

    /// The times of our image and of the peer's.
    fn beside(&self, peer: &Peer) -> Result<[f64; 2]> {
        Ok([self.image(false)?, peer.time(self, "image")?])
    }

    /// Whether antialiasing changes any of a grid of pixels, in double precision.
    fn fades(&self) -> Result<bool> {
        let (side, mut pixels) = (self.setting.0, [Vec::new(), Vec::new()]);
        for (antialias, pixels) in [false, true].into_iter().zip(&mut pixels) {
            let request = Request::values(["value"], antialias);
            let renderer = self.material.renderer(&request, &Backend::Double)?;
            let lines = || (0..side).step_by(side as usize / 32);
            for (x, y) in lines().flat_map(|x| lines().map(move |y| (x, y))) {
                let (window, mut pixel) = (Window { x, y, width: 1, height: 1 }, [0.0]);
                renderer.render(&View { window, ..View::new(side, side) }, &mut pixel)?;
                pixels.push(pixel);
            }
        }
        Ok(pixels[0] != pixels[1])
    }

    fn scattered(&self, peer: &Peer, points: &[impl Coordinates]) -> Result<[f64; 5]> {
        let (value, gradient) =
            (self.material.evaluator("value")?, self.material.evaluator_with_gradient("value")?);
        let batch = |evaluator: &Evaluator| {
            let mut out = vec![1.0; points.len() * evaluator.channels()];
            self.best(|| {
                evaluator.points(points, black_box(&mut out));
                Ok(())
            })
        };
        let one_by_one = || {
            points.iter().for_each(|&point| {
                black_box(value.at::<1>(black_box(point)));
            });
            Ok::<_, Infallible>(())
        };
        Ok([
            batch(&value)?,
            peer.time(self, "points")?,
            batch(&gradient)?,
            timed(one_by_one)?,
            peer.time(self, "single")?,
        ])
    }
}

struct Peer(PathBuf);

impl Peer {
    fn time(&self, case: &Case, layout: &str) -> Result<f64> {
        let (side, cells, octaves) = case.setting;
        let runs = if layout == "single" { 1 } else { case.runs() };
        let numbers = [side.to_string(), cells.to_string(), octaves.to_string(), runs.to_string()];
        let output = Command::new(&self.0).args([case.name, layout]).args(numbers).output()?;
        ensure!(
            output.status.success(),
            "the peer failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    }
}

fn build_peer() -> Result<Peer> {
    let target = in_repository("target/peer");
    // Only rustup's own `cargo` overrules the nightly toolchain that quick-noise's package names.
    let status = Command::new("cargo")
        .args(["build", "--quiet", "--release", "--locked", "--target-dir"])
        .arg(&target)
        .current_dir(in_repository("crates/bench/peer"))
        .env("RUSTFLAGS", "-C target-cpu=native")
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "cannot build the peer");
    Ok(Peer(target.join("release/matgraph-bench-peer")))
}
