//! What the benchmarks share: timing in turns, Markdown tables, and where the materials are.

use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use std::{fs, hint::black_box, time::Instant};

/// Runs once and says how many milliseconds that took; [`timed`] makes one of any work.
pub type Entrant<'a> = &'a mut dyn FnMut() -> Result<f64>;

/// The milliseconds that `work` takes. Its result is dropped after the clock stops.
pub fn timed<T, E>(work: impl FnOnce() -> Result<T, E>) -> Result<f64>
where
    anyhow::Error: From<E>,
{
    let start = Instant::now();
    let _result = black_box(work()?);
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// The best time of each entrant. They take turns, so that a busy moment slows them all.
pub fn best_in_turns<const N: usize>(
    rounds: usize,
    mut entrants: [Entrant; N],
) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, entrant) in best.iter_mut().zip(&mut entrants) {
            *best = best.min(entrant()?);
        }
    }
    Ok(best)
}

/// The best times of each case. A round takes every case, so that a busy spell spoils no case's
/// every run.
pub fn best_of_each<Case, const N: usize>(
    rounds: usize,
    cases: &[Case],
    mut times: impl FnMut(&Case) -> Result<[f64; N]>,
) -> Result<Vec<[f64; N]>> {
    let mut best = vec![[f64::INFINITY; N]; cases.len()];
    for _ in 0..rounds {
        for (best, case) in best.iter_mut().zip(cases) {
            best.iter_mut().zip(times(case)?).for_each(|(best, time)| *best = best.min(time));
        }
    }
    Ok(best)
}

/// The mean of some ratios.
pub fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// A Markdown table, printed a row at a time.
pub struct Table<const COLUMNS: usize>(());

impl<const COLUMNS: usize> Table<COLUMNS> {
    /// Prints the head.
    pub fn new(titles: [&str; COLUMNS]) -> Self {
        println!("\n| {} |\n|{}", titles.join(" | "), "---|".repeat(COLUMNS));
        Self(())
    }

    /// Prints a row.
    pub fn row(&self, cells: [String; COLUMNS]) {
        println!("| {} |", cells.join(" | "));
    }
}

/// A cell for a measurement, with at least three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0);
    format!("{value:.*}", decimals as usize)
}

/// A cell for a ratio.
pub fn times(ratio: f64) -> String {
    format!("{ratio:.2}x")
}

/// A path from the top of the repository.
pub fn in_repository(path: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The file of a workload.
pub fn workload(name: &str) -> PathBuf {
    in_repository(format!("crates/bench/workloads/{name}.yaml"))
}

/// The files of the gallery's materials with these names, or of them all.
pub fn gallery(names: &[String]) -> Result<Vec<PathBuf>> {
    let folder = in_repository("graphs");
    let mut files: Vec<_> = names.iter().map(|name| folder.join(format!("{name}.yaml"))).collect();
    if names.is_empty() {
        files = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
        files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml"));
        files.sort();
    }
    ensure!(!files.is_empty(), "the gallery is empty");
    Ok(files)
}
