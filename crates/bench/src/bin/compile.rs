//! Times the way from YAML text to a shader that naga has validated.
//!
//! One graph is timed beside MaterialX's generator, which `tests/run` installs in `target/python`.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use matgraph::{Material, Target};
use matgraph_bench::{Table, best_in_turns, figure, gallery, in_repository, timed, times};
use std::{fs, process::Command};

/// Prints Markdown tables of milliseconds.
#[derive(Parser)]
struct Options {
    /// Runs, of which the best counts.
    #[arg(long, default_value_t = 5)]
    runs: usize,
    /// Print only the time of the first shader of this process.
    #[arg(long, hide = true)]
    first: bool,
}

fn main() -> Result<()> {
    let Options { runs, first } = Options::parse();
    let like = fs::read_to_string(in_repository("crates/bench/materialx/like.yaml"))?;
    if first {
        println!("{}", compile(&like, Target::Glsl)?);
        return Ok(());
    }
    beside_materialx(&like, runs)?;
    of_gallery(runs)?;
    of_chains(runs)
}

fn compile(yaml: &str, target: Target) -> Result<f64> {
    timed(|| Material::parse(yaml)?.compile(target))
}

/// The number that a program prints.
fn printed(command: &mut Command) -> Result<f64> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

fn beside_materialx(like: &str, runs: usize) -> Result<()> {
    let theirs = |mode: &str| {
        let mut python = Command::new(in_repository("target/python/bin/python"));
        printed(python.arg(in_repository("crates/bench/materialx/generate.py")).arg(mode))
    };
    let [first, their_first, later, their_later, their_validated] = best_in_turns(
        runs,
        [
            &mut || printed(Command::new(std::env::current_exe()?).arg("--first")),
            &mut || theirs("first"),
            &mut || Ok(best_in_turns(20, [&mut || compile(like, Target::Glsl)])?[0]),
            &mut || theirs("later"),
            &mut || theirs("validated"),
        ],
    )?;
    let table = Table::new(["Text to GLSL ES", "matgraph, validated", "MaterialX", "Speed-up"]);
    for (what, ours, theirs) in [
        ("First shader of a process, with the op library's load", first, their_first),
        ("A later shader; MaterialX's validated by glslangValidator", later, their_validated),
        ("A later shader; MaterialX's not validated", later, their_later),
    ] {
        table.row([what.into(), figure(ours), figure(theirs), times(theirs / ours)]);
    }
    Ok(())
}

fn of_gallery(runs: usize) -> Result<()> {
    let table = Table::new(["Gallery, every output", "Median", "Worst", "Under 5 ms"]);
    for target in [Target::Wgsl, Target::Glsl] {
        let mut all = Vec::new();
        for file in gallery(&[])? {
            let [time] =
                best_in_turns(runs, [&mut || timed(|| Material::load(&file)?.compile(target))])?;
            all.push((time, file.file_stem().unwrap_or_default().display().to_string()));
        }
        all.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (worst, name) = &all[all.len() - 1];
        table.row([
            target.to_string(),
            figure(all[all.len() / 2].0),
            format!("{} ({name})", figure(*worst)),
            format!("{} of {}", all.partition_point(|(time, _)| *time < 5.0), all.len()),
        ]);
    }
    Ok(())
}

fn of_chains(runs: usize) -> Result<()> {
    let table = Table::new(["Chain to WGSL", "100 nodes", "1,000", "10,000", "Last step"]);
    for node in ["@ * 0.99 + uv.y", "sin(@ + uv.y)", "fbm(uv + @)"] {
        let mut row = [0.0; 3];
        for (time, count) in row.iter_mut().zip([100, 1000, 10_000]) {
            let line =
                |index| format!("  n{index}: {}\n", node.replace('@', &format!("n{}", index - 1)));
            let nodes: String = (1..=count).map(line).collect();
            let yaml = format!("nodes:\n  n0: uv.x\n{nodes}outputs:\n  color: n{count}");
            [*time] = best_in_turns(runs.min(3), [&mut || compile(&yaml, Target::Wgsl)])?;
        }
        let [few, some, many] = row.map(figure);
        table.row([
            format!("`{}`", node.replace('@', "x")),
            few,
            some,
            many,
            times(row[2] / row[1]),
        ]);
    }
    Ok(())
}
