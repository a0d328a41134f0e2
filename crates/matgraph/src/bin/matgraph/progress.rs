//! A progress bar that shows only on a terminal, and only once the work has proved slow.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_millis(300);

/// The bar is cleared when this is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// A bar for `total` units of work.
    pub fn new(label: &str, total: usize) -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4}")
            .expect("the template is valid");
        let bar = ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden());
        Self(
            bar.with_style(style)
                .with_message(label.to_owned())
                .with_finish(ProgressFinish::AndClear),
        )
    }

    /// Hides the bar while something is printed.
    pub fn pause<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }

    /// Counts finished work.
    pub fn advance(&self, done: usize) {
        if self.0.is_hidden() && self.0.elapsed() > PATIENCE {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.0.inc(done as u64);
    }
}
