//! `completions`: a script that completes commands and flags in a shell.

use crate::{Cli, Verdict, console::Console};
use anyhow::Result;
use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "matgraph", &mut script);
        console.deliver(&String::from_utf8(script)?, None)?;
        Ok(Verdict::Passed)
    }
}
