//! Times the CPU engine through the Rust library, beside quick-noise and fastnoise-lite.
//!
//! The peers are a separate program, so that they can be built for the native CPU while matgraph
//! is the ordinary release build.

mod case;

use anyhow::Result;
use case::{Case, Peer, Setting, WORKLOADS, build_peer};
use clap::{Parser, ValueEnum};
use matgraph::View;
use matgraph_bench::{Table, best_in_turns, best_of_each, figure, geometric_mean, timed, times};
use rayon::prelude::*;
use std::{collections::BTreeSet, convert::Infallible, hint::black_box};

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
    Frames,
}

/// Prints Markdown tables of milliseconds and ratios.
#[derive(Parser)]
struct Options {
    /// The tables to print.
    #[arg(default_values = ["images", "sizes", "antialiasing", "threads", "points", "frames"])]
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
            Part::Frames => frames(&peer)?,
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

/// What it costs to change a parameter before each query, which the peer does for nothing.
fn frames(peer: &Peer) -> Result<()> {
    const SIDES: [u32; 3] = [64, 256, 1000];
    let table = Table::new(["Frames", "New evaluator", "Rebind and a point", "64", "256", "1000"]);
    let set_ups = best_of_each(ROUNDS, &Case::all(USUAL)?, |case| {
        Ok([
            timed(|| case.material.evaluator("value"))?,
            case.rebound(|evaluator| evaluator.at_into([0.3, 0.4], black_box(&mut [0.0])))?,
        ])
    })?;
    let cases = |name| SIDES.into_iter().map(move |side| Case::new(name, (side, USUAL.1, USUAL.2)));
    let cases = WORKLOADS.into_iter().flat_map(cases).collect::<Result<Vec<_>>>()?;
    let images = best_of_each(ROUNDS, &cases, |case| {
        let view = View::new(case.setting.0, case.setting.0);
        let mut out = vec![1.0; view.samples()];
        let ours = case.rebound(|evaluator| evaluator.grid(&view, black_box(&mut out)))?;
        Ok([ours, peer.time(case, "image")?])
    })?;
    for ((name, [new, point]), images) in
        WORKLOADS.into_iter().zip(set_ups).zip(images.as_chunks::<3>().0)
    {
        let [small, middling, large] = images.map(|[ours, theirs]| times(theirs / ours));
        table.row([name.into(), figure(new), figure(point), small, middling, large]);
    }
    Ok(())
}
