//! `graph`: a drawing of the nodes.

use crate::{Verdict, console::Console, options::Settings, refusals::keep_inputs};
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
        self.out.iter().try_for_each(|out| keep_inputs(out, material.files()))?;
        let extension = self.out.as_ref().and_then(|out| out.extension());
        let is_dot = extension
            .is_some_and(|end| ["dot", "gv"].iter().any(|own| end.eq_ignore_ascii_case(own)));
        let text = match self.format.unwrap_or(if is_dot { Format::Dot } else { Format::Svg }) {
            Format::Svg => material.graph_svg()?,
            Format::Dot => material.graph_dot()?,
        };
        console.deliver(&text, self.out.as_deref())?;
        Ok(Verdict::Passed)
    }
}
