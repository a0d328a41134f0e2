//! What `bake` says of its bakes.

use crate::console::{Console, counted};
use crate::{Verdict, progress::Progress};
use anyhow::Result;
use matgraph::bake::Outcome;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Reports each bake as it ends, and all of them at the end.
pub struct Tally {
    console: Console,
    pub bar: Progress,
    /// The steps of the bar that the current bake has taken.
    steps: AtomicUsize,
    reports: Vec<Value>,
}

impl Tally {
    const STEPS: usize = 1000;

    pub fn new(console: Console, bakes: usize) -> Self {
        let bar = Progress::new("baking", bakes * Self::STEPS);
        Self { console, bar, steps: 0.into(), reports: Vec::new() }
    }

    pub fn show(&self, share: f64) {
        let steps = (share * Self::STEPS as f64) as usize;
        self.bar.advance(steps - self.steps.swap(steps, Ordering::Relaxed));
    }

    /// Records an outcome that stands for this many `bakes` of the bar.
    pub fn record(
        &mut self,
        file: &Path,
        variant: Option<&str>,
        outcome: Result<Outcome>,
        bakes: usize,
    ) -> Result<()> {
        let mut report = self.bar.pause(|| match outcome {
            Ok(outcome) => self.describe(&outcome),
            Err(error) => {
                let mut report = self.console.error(&error.context(file.display().to_string()));
                report["status"] = "failed".into();
                Ok(report)
            }
        })?;
        (report["file"], report["variant"]) = (json!(file.to_string_lossy()), json!(variant));
        self.reports.push(report);
        self.bar.advance(bakes * Self::STEPS - std::mem::take(self.steps.get_mut()));
        Ok(())
    }

    fn describe(&self, Outcome { skipped, path, manifest, .. }: &Outcome) -> Result<Value> {
        manifest.notes.iter().for_each(|note| self.console.note(note));
        let done =
            if *skipped { "unchanged".into() } else { counted(manifest.files.len(), "file") };
        self.console.text(&format!("{}: {done}", path.display()))?;
        let files = manifest.files.iter().map(|record| path.with_file_name(&record.file));
        Ok(json!({
            "ok": true, "status": if *skipped { "skipped" } else { "baked" }, "name": manifest.name,
            "manifest": path.to_string_lossy(), "notes": manifest.notes,
            "files": files.map(|file| file.to_string_lossy().into_owned()).collect::<Vec<_>>(),
        }))
    }

    pub fn finish(self, backend: &str) -> Result<Verdict> {
        drop(self.bar);
        let [baked, skipped, failed] = ["baked", "skipped", "failed"]
            .map(|status| self.reports.iter().filter(|report| report["status"] == status).count());
        let summary = format!("{baked} baked, {skipped} unchanged, {failed} failed");
        self.console.result(
            if self.reports.len() > 1 { &summary } else { "" },
            json!({ "ok": failed == 0, "backend": backend, "baked": baked, "skipped": skipped, "failed": failed, "bakes": self.reports }),
        )?;
        Ok(Verdict::of(failed == 0))
    }
}
