//! Times the bake of a full texture set, and splits the time between evaluation and encoding.
//!
//! The two overlap in a bake, so each is also timed alone: evaluation with nowhere to go, and a bake
//! whose pixels are already in memory.

use anyhow::Result;
use clap::Parser;
use matgraph::bake::{Batch, Format, Options, Painter, Source};
use matgraph::{Backend, Interval, Material, Request, View, Window};
use matgraph_ir::{Bindings, Program};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::{collections::HashMap, fs, hint::black_box, sync::Arc, time::Instant};

/// Prints a Markdown table of milliseconds.
#[derive(Parser)]
struct Flags {
    /// The material.
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/workloads/set.yaml"))]
    file: PathBuf,
    /// The side of each map.
    #[arg(long, default_value_t = 2048)]
    size: u32,
    /// Runs, of which the best counts.
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

fn main() -> Result<()> {
    let flags = Flags::parse();
    let material = Material::load(&flags.file)?;
    let (source, view) =
        (material.for_baking(&Backend::Cpu), material.view(flags.size, flags.size));
    let painter = source.painter(&Request::values(material.outputs(), true), &view)?;
    let windows = blocks(flags.size, painter.block());
    let paint =
        |&window: &Window| Ok(([window.x, window.y], painter.paint(&View { window, ..view })?));
    let evaluation = best(flags.runs, || {
        windows.par_iter().try_for_each(|window| paint(window).map(|block| drop(black_box(block))))
    })?;
    let painted = Painted(Arc::new(windows.par_iter().map(paint).collect::<Result<_>>()?));
    let replay = Replay { source: &source, painted };

    println!(
        "| Format | Whole bake | Evaluation alone | Encoding alone | Share of encoding | MB |"
    );
    println!("|---|---|---|---|---|---|");
    for format in [Format::Png, Format::Ktx2, Format::Exr] {
        let (folder, options) = (tempfile::tempdir()?, Options { format, ..Options::new(view) });
        let time = |source: &dyn Source| {
            best(flags.runs, || {
                Batch::new(folder.path(), true)
                    .bake("set", &flags.file, source, &options, &|_| {})
                    .map(drop)
            })
        };
        let (whole, encoding) = (time(&source)?, time(&replay)?);
        println!(
            "| {} | {whole:.0} | {evaluation:.0} | {encoding:.0} | {:.0}% | {:.0} |",
            format.extension(),
            100.0 * encoding / (encoding + evaluation),
            bytes_in(folder.path())? as f64 / 1e6,
        );
    }
    Ok(())
}

fn best(runs: usize, run: impl Fn() -> Result<()>) -> Result<f64> {
    (0..runs).try_fold(f64::MAX, |best, _| {
        let start = Instant::now();
        run()?;
        Ok(best.min(start.elapsed().as_secs_f64() * 1e3))
    })
}

fn blocks(side: u32, [columns, rows]: [u32; 2]) -> Vec<Window> {
    let spans = |step: u32| {
        (0..side).step_by(step as usize).map(move |start| (start, step.min(side - start)))
    };
    spans(rows)
        .flat_map(|(y, height)| {
            spans(columns).map(move |(x, width)| Window { x, y, width, height })
        })
        .collect()
}

fn bytes_in(folder: &Path) -> Result<u64> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.metadata()?.len())).sum()
}

/// Blocks of pixels, by their corner.
#[derive(Clone)]
struct Painted(Arc<HashMap<[u32; 2], Vec<f32>>>);

impl Painter for Painted {
    fn paint(&self, view: &View) -> Result<Vec<f32>> {
        Ok(self.0[&[view.window.x, view.window.y]].clone())
    }
}

/// A source whose pixels are known.
struct Replay<'a> {
    source: &'a dyn Source,
    painted: Painted,
}

impl Source for Replay<'_> {
    fn program(&self) -> &Program {
        self.source.program()
    }

    fn bindings(&self) -> &Bindings {
        self.source.bindings()
    }

    fn range(&self, output: &str) -> Result<Interval> {
        self.source.range(output)
    }

    fn identity(&self) -> Result<Vec<u8>> {
        self.source.identity()
    }

    fn painter(&self, _: &Request, _: &View) -> Result<Box<dyn Painter>> {
        Ok(Box::new(self.painted.clone()))
    }
}
