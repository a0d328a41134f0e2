//! What a command says. Results go to standard output, as text or as one JSON object; errors,
//! warnings and notes go to standard error, in colour on a terminal.

use anyhow::{Context, Result};
use clap::error::{ContextKind, ErrorKind};
use matgraph::{Diagnostics, Interval};
use matgraph_system::{Stream, process};
use serde_json::{Value, json};
use std::io::{self, Write};

#[derive(Clone, Copy)]
pub struct Console {
    pub json: bool,
}

impl Console {
    /// Prints the result in the form that was asked for.
    pub fn result(self, text: &str, json: Value) -> Result<()> {
        if self.json { print(&format!("{json:#}\n")) } else { self.text(text) }
    }

    /// Prints part of the result at once, unless JSON will carry it.
    pub fn text(self, text: &str) -> Result<()> {
        if self.json || text.is_empty() {
            Ok(())
        } else {
            print(&format!("{}\n", text.trim_end_matches('\n')))
        }
    }

    /// Puts a result that is one text in a file, or else on standard output.
    pub fn deliver(self, text: &str, out: Option<&std::path::Path>) -> Result<()> {
        let Some(out) = out else {
            return self.result(text, json!({ "ok": true, "source": text }));
        };
        matgraph_files::atomic::write(out, |file| Ok(file.write_all(text.as_bytes())?))?;
        self.result("", json!({ "ok": true, "file": out.to_string_lossy() }))
    }

    /// Says something that is not the result.
    pub fn note(self, message: &str) {
        say(&format!("\x1b[1;32mnote\x1b[0m: {message}\n"));
    }

    pub fn diagnostics(self, diagnostics: &Diagnostics) {
        if !diagnostics.is_empty() {
            say(&format!("{}\n\n", diagnostics.render(true)));
        }
    }

    /// Shows an error, and gives it as JSON.
    pub fn error(self, error: &anyhow::Error) -> Value {
        if let Some(matgraph::Error::Load(diagnostics)) = error.downcast_ref() {
            self.diagnostics(diagnostics);
            return json!({ "ok": false, "error": "the material has errors", "diagnostics": diagnostics });
        }
        say(&format!("\x1b[1;31merror\x1b[0m: {error:#}\n"));
        json!({ "ok": false, "error": format!("{error:#}") })
    }

    /// Shows the error that ended a command.
    pub fn fail(self, error: &anyhow::Error) {
        // If standard output is what failed, there is nowhere left to say so.
        let _ = self.result("", self.error(error));
    }
}

/// Shows wrong usage, or the help that was asked for, and gives the exit status.
pub fn usage(error: &clap::Error) -> u8 {
    let stream = if error.use_stderr() { Stream::Error } else { Stream::Output };
    let _ = process::print_styled(stream, &error.render().ansi().to_string());
    if let Some(cause) = stray_cause(error) {
        say(&format!("\x1b[1;36mhelp\x1b[0m: {cause}\n"));
    }
    error.exit_code() as u8
}

/// The fix, if clap did not know a word because a word processor had changed it.
fn stray_cause(error: &clap::Error) -> Option<&'static str> {
    let word = error.get(match error.kind() {
        ErrorKind::InvalidValue => ContextKind::InvalidValue,
        ErrorKind::UnknownArgument => ContextKind::InvalidArg,
        ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
        _ => return None,
    });
    let word = word?.to_string();
    let dash =
        word.starts_with(['–', '—', '−']).then_some("a flag starts with plain hyphens, `--`");
    dash.or_else(|| matgraph_graph::stray_character(&word))
}

/// If standard error fails, there is nowhere left to say so.
fn say(styled: &str) {
    let _ = process::print_styled(Stream::Error, styled);
}

fn print(text: &str) -> Result<()> {
    match process::print(text) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// A range as JSON.
pub fn pair(range: Interval) -> Value {
    json!([range.low, range.high])
}

/// `count` and a noun that agrees with it.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rows as aligned columns. `numeric` says which are set to the right.
pub fn table<const N: usize>(rows: &[[String; N]], numeric: std::ops::Range<usize>) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.chars().count());
        if numeric.contains(&column) { padding + text } else { text.clone() + &padding }
    };
    rows.iter()
        .map(|row| {
            row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned()
                + "\n"
        })
        .collect()
}
