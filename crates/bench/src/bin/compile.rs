//! Times the way from YAML text to a shader that naga has validated.
//!
//! naga's own parsing and validation is a floor under every figure, so its share is printed too:
//! the time that is saved by leaving it out.
//!
//! One graph is timed beside MaterialX's generator, which `tests/run` installs in `target/python`.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use matgraph::{Material, Target};
use matgraph_bench::{
    Table, best_in_turns, best_of_each, figure, gallery, in_repository, timed, times,
};
use matgraph_codegen::Validator;
use std::{fs, process::Command};

/// That of the `matgraph` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Prints Markdown tables of milliseconds.
#[derive(Parser)]
struct Options {
    /// Runs, of which the best counts.
    #[arg(long, default_value_t = 25)]
    runs: usize,
    /// Print only the time of the first shader of this process.
    #[arg(long, hide = true)]
    first: bool,
}

fn main() -> Result<()> {
    let Options { runs, first } = Options::parse();
    let like = fs::read_to_string(in_repository("crates/bench/materialx/like.yaml"))?;
    if first {
        println!("{}", compile(&|| Material::parse(&like), Target::Glsl, Validator::default())?);
        return Ok(());
    }
    beside_materialx(&like, runs)?;
    of_gallery(runs)?;
    of_chains(runs)
}

type Load<'a> = &'a dyn Fn() -> Result<Material, matgraph::Error>;

fn compile(load: Load, target: Target, validator: Validator) -> Result<f64> {
    timed(|| load()?.compile_checked_by(validator, target, matgraph::Options::default()))
}

/// The best times with naga and without.
fn best(runs: usize, load: Load, target: Target) -> Result<[f64; 2]> {
    let run = |validator| compile(load, target, validator);
    best_in_turns(runs, [&mut || run(Validator::default()), &mut || run(Validator::NONE)])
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
    let ours = |which: usize| Ok(best(20, &|| Material::parse(like), Target::Glsl)?[which]);
    let [first, their_first, validated, their_validated, bare, their_bare] = best_in_turns(
        runs,
        [
            &mut || printed(Command::new(std::env::current_exe()?).arg("--first")),
            &mut || theirs("first"),
            &mut || ours(0),
            &mut || theirs("validated"),
            &mut || ours(1),
            &mut || theirs("later"),
        ],
    )?;
    let table = Table::new(["Text to GLSL ES", "matgraph", "MaterialX", "Speed-up"]);
    for (what, ours, theirs) in [
        (
            "First shader of a process, with the op library's load; only ours validated",
            first,
            their_first,
        ),
        ("A later shader; validated by naga and by glslangValidator", validated, their_validated),
        ("A later shader; only ours validated", validated, their_bare),
        ("A later shader; neither validated", bare, their_bare),
    ] {
        table.row([what.into(), figure(ours), figure(theirs), times(theirs / ours)]);
    }
    Ok(())
}

fn of_gallery(runs: usize) -> Result<()> {
    let table = Table::new(["Gallery, every output, on threads", "Median", "Worst", "Under 5 ms"]);
    let (cores, one) =
        (rayon::current_num_threads(), rayon::ThreadPoolBuilder::new().num_threads(1).build()?);
    let files = gallery(&[])?;
    for (target, threads) in [(Target::Wgsl, cores), (Target::Glsl, cores), (Target::Wgsl, 1)] {
        let least = best_of_each(runs, &files, |file| {
            let time = || best(1, &|| Material::load(file), target);
            if threads == 1 { one.install(time) } else { time() }
        })?;
        let names = files.iter().map(|file| file.file_stem().unwrap_or_default().display());
        let mut all: Vec<_> =
            least.iter().map(|&[whole, bare]| [whole, whole - bare, bare]).zip(names).collect();
        for (part, what) in ["validated", "naga's share", "our share"].into_iter().enumerate() {
            all.sort_by(|a, b| a.0[part].total_cmp(&b.0[part]));
            let (worst, name) = &all[all.len() - 1];
            let quick = all.partition_point(|(times, _)| times[part] < 5.0);
            table.row([
                format!("{target} on {threads}, {what}"),
                figure(all[all.len() / 2].0[part]),
                format!("{} ({name})", figure(worst[part])),
                format!("{quick} of {}", all.len()),
            ]);
        }
    }
    Ok(())
}

fn of_chains(runs: usize) -> Result<()> {
    let table = Table::new([
        "Chain to WGSL",
        "100 nodes",
        "1,000",
        "10,000",
        "Last step",
        "naga's share at 10,000",
    ]);
    for node in ["@ * 0.99 + uv.y", "sin(@ + uv.y)", "fbm(uv + @)"] {
        let chain = |count: usize| {
            let line =
                |index| format!("  n{index}: {}\n", node.replace('@', &format!("n{}", index - 1)));
            let nodes: String = (1..=count).map(line).collect();
            let yaml = format!("nodes:\n  n0: uv.x\n{nodes}outputs:\n  color: n{count}");
            best(runs.min(3), &|| Material::parse(&yaml), Target::Wgsl)
        };
        let [[few, _], [some, _], [many, bare]] = [chain(100)?, chain(1000)?, chain(10_000)?];
        table.row([
            format!("`{}`", node.replace('@', "x")),
            figure(few),
            figure(some),
            figure(many),
            times(many / some),
            figure(many - bare),
        ]);
    }
    Ok(())
}
