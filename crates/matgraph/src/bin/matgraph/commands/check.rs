//! `check`: every error and warning of every file.

use crate::Verdict;
use crate::console::{Console, counted};
use anyhow::Result;
use matgraph::{Diagnostics, Error, Material, Severity};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Check {
    /// The materials
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also list the frequencies that `tile` and `loop` changed
    #[arg(long)]
    snapped: bool,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let (mut passed, mut reports) = (true, Vec::new());
        for file in &self.files {
            let (diagnostics, snapped) = match Material::load(file) {
                Ok(material) => (material.warnings().clone(), material.snapped().clone()),
                Err(Error::Load(diagnostics)) => (diagnostics, Diagnostics::default()),
                Err(other) => return Err(other.into()),
            };
            let count = |severity| {
                diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
            };
            let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
            let ok = errors == 0 && !(self.strict && warnings > 0);
            passed &= ok;

            if !console.json {
                console.diagnostics(&diagnostics);
            }
            for snap in snapped.iter().filter(|_| self.snapped) {
                console.text(&format!("{}: {}", snap.location, snap.message))?;
            }
            let summary = if diagnostics.is_empty() {
                "ok".into()
            } else {
                format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"))
            };
            console.text(&format!("{}: {summary}", file.display()))?;
            reports.push(json!({ "file": file.to_string_lossy(), "ok": ok, "diagnostics": diagnostics, "snapped": snapped }));
        }
        console.result("", json!({ "ok": passed, "files": reports }))?;
        Ok(Verdict::of(passed))
    }
}
