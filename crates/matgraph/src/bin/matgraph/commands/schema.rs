//! `schema`: the JSON Schema that gives editors completion and help.

use crate::{Verdict, console::Console};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Schema {
    /// The file to write [default: standard output]
    #[arg(short, long)]
    out: Option<PathBuf>,
}

impl Schema {
    pub fn run(self, console: Console) -> Result<Verdict> {
        match &self.out {
            Some(out) => console.deliver(&text(), Some(out))?,
            // The schema is JSON already.
            None => console.result(&text(), matgraph::preview::schema())?,
        }
        Ok(Verdict::Passed)
    }
}

pub fn text() -> String {
    format!("{:#}\n", matgraph::preview::schema())
}
