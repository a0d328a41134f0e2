//! `graph`: a drawing of the nodes.

use crate::options::{Settings, keep_input};
use crate::{Verdict, console::Console};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Graph {
    /// The material
    file: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long)]
    out: Option<PathBuf>,
    /// The kind of drawing [default: dot for a .dot or .gv file, and otherwise svg]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Dot,
}

impl Graph {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let material = self.settings.load(&self.file, console)?;
        if let Some(out) = &self.out {
            let mut inputs = material.imports().iter().chain([&self.file]);
            inputs.try_for_each(|input| keep_input(out, input))?;
        }
        let extension = self.out.as_ref().and_then(|out| out.extension());
        let is_dot = extension.is_some_and(|end| end == "dot" || end == "gv");
        let text = match self.format.unwrap_or(if is_dot { Format::Dot } else { Format::Svg }) {
            Format::Svg => material.graph_svg()?,
            Format::Dot => material.graph_dot()?,
        };
        console.deliver(&text, self.out.as_deref())?;
        Ok(Verdict::Passed)
    }
}
