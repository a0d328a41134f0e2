//! The `matgraph` command. Exit status 0 is success, 1 a fault in the input or a failed check, and
//! 2 wrong usage.

mod commands;
mod console;
mod flags;
mod lit;
mod native;
mod options;
mod points;
mod progress;
mod refusals;

use anyhow::Result;
use clap::{Parser, Subcommand};
use console::Console;
use matgraph_system::process;
use std::{ffi::OsString, process::ExitCode};

/// Compiles node-graph materials from YAML to shaders, and renders them on the CPU or the GPU.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example: matgraph new brick && matgraph render brick.yaml -o brick.png --lit sphere"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON
    #[arg(long, global = true, help_heading = "General")]
    json: bool,
    /// Threads for work on the CPU [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = flags::count(1..=1024), help_heading = "General")]
    threads: Option<u32>,
}

#[derive(Subcommand)]
enum Command {
    /// Copy a bundled material to start from, or list them
    New(commands::new::New),
    /// Show a material and its nodes in a browser, live as you edit
    Preview(native::Preview),
    /// Report every error and warning
    Check(commands::check::Check),
    /// Write a shader
    Compile(commands::compile::Compile),
    /// Write one output as an image, an animation or a volume
    Render(commands::render::Render),
    /// Write texture sets for an engine, flat or onto a model
    Bake(commands::bake::Bake),
    /// Give exact values at points
    Sample(commands::sample::Sample),
    /// Render on the CPU and on the GPU, and compare
    Diff(native::Diff),
    /// Show the work of a sample and the range of each node
    Cost(commands::cost::Cost),
    /// Time the evaluation of an image or of random points
    Bench(commands::bench::Bench),
    /// List the ops, or describe some
    Nodes(commands::nodes::Nodes),
    /// Draw the node graph as SVG or DOT
    Graph(commands::graph::Graph),
    /// Write the JSON Schema of the format, for editors
    Schema(commands::schema::Schema),
    /// Write a completion script for a shell
    Completions(commands::completions::Completions),
}

/// How a command ended, if it ran to its end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Passed,
    Failed,
}

impl Verdict {
    fn of(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

fn main() -> ExitCode {
    process::run(status)
}

fn status(arguments: Vec<OsString>) -> u8 {
    let cli = match Cli::try_parse_from(arguments.into_iter().map(without_line_end)) {
        Ok(cli) => cli,
        Err(usage) => return console::usage(&usage),
    };
    let console = Console { json: cli.json };
    match run(cli, console) {
        Ok(Verdict::Passed) => 0,
        Ok(Verdict::Failed) => 1,
        Err(error) => match error.downcast::<clap::Error>() {
            Ok(usage) => console::usage(&usage),
            Err(error) => {
                console.fail(&error);
                1
            }
        },
    }
}

/// A script that was saved with CRLF leaves a carriage return on the last word of each line.
fn without_line_end(argument: OsString) -> OsString {
    let stripped = argument.to_str().and_then(|text| text.strip_suffix('\r')).map(OsString::from);
    stripped.unwrap_or(argument)
}

fn run(cli: Cli, console: Console) -> Result<Verdict> {
    native::start(cli.threads, matches!(cli.command, Command::Render(_) | Command::Bake(_)))?;
    match cli.command {
        Command::New(command) => command.run(console),
        Command::Preview(command) => command.run(console),
        Command::Check(command) => command.run(console),
        Command::Compile(command) => command.run(console),
        Command::Render(command) => command.run(console),
        Command::Bake(command) => command.run(console),
        Command::Sample(command) => command.run(console),
        Command::Diff(command) => command.run(console),
        Command::Cost(command) => command.run(console),
        Command::Bench(command) => command.run(console),
        Command::Nodes(command) => command.run(console),
        Command::Graph(command) => command.run(console),
        Command::Schema(command) => command.run(console),
        Command::Completions(command) => command.run(console),
    }
}
