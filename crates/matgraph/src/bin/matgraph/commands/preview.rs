//! `preview`: serves the live preview until it is interrupted.

use crate::{Verdict, console::Console};
use anyhow::Result;
use serde_json::json;
use std::io::{IsTerminal, stdout};
use std::{env, path::PathBuf, thread};

#[derive(clap::Args)]
pub struct Preview {
    /// The material, or a folder of them
    file: PathBuf,
    /// The port on 127.0.0.1, or the next that is free; 0 is any
    #[arg(long, value_name = "N", default_value = "7410")]
    port: u16,
    /// Do not open a browser
    #[arg(long)]
    no_open: bool,
}

impl Preview {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let server = matgraph::preview::listen(&self.file, self.port)?;
        let url = format!("http://127.0.0.1:{}/", server.port());
        if ![0, server.port()].contains(&self.port) {
            console.note(&format!("port {} is taken, so this uses {}", self.port, server.port()));
        }
        console.result(
            &format!("previewing {} at {url} (Ctrl-C stops it)", self.file.display()),
            json!({ "ok": true, "url": url, "port": server.port() }),
        )?;
        if !self.no_open && stdout().is_terminal() && has_desktop() {
            thread::spawn(move || {
                if let Err(error) = open::that(&url) {
                    console.note(&format!("cannot open a browser: {error}"));
                }
            });
        }
        server.run()?;
        Ok(Verdict::Passed)
    }
}

/// Without one, a text browser could take over the terminal.
fn has_desktop() -> bool {
    let signs = ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"];
    !cfg!(target_os = "linux") || signs.iter().any(|name| env::var_os(name).is_some())
}
