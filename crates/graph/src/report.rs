//! Collects the problems that every stage finds, and turns them into diagnostics at the end.

use crate::source::{Source, Span};
use crate::{Diagnostic, Diagnostics, Severity, limits, typography};

/// A diagnostic whose places are still spans.
#[derive(Clone, Debug)]
pub(crate) struct Problem {
    severity: Severity,
    span: Span,
    message: String,
    hint: Option<String>,
    notes: Vec<(Span, String)>,
}

impl Problem {
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        let hint = typography::stray_character(&message).map(str::to_owned);
        Self { severity, span, message, hint, notes: Vec::new() }
    }

    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, span, message)
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.or_hint(|| Some(hint.into()))
    }

    /// Adds a hint if there is one to give and none yet.
    pub fn or_hint(mut self, hint: impl FnOnce() -> Option<String>) -> Self {
        self.hint = self.hint.or_else(hint);
        self
    }

    /// Points at another place: `what` is followed by its location.
    pub fn note(mut self, span: Span, what: impl Into<String>) -> Self {
        self.notes.push((span, what.into()));
        self
    }
}

/// What the files read so far have used of the limits that they share.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spent {
    pub values: usize,
    pub text_bytes: usize,
    pub tokens: usize,
}

/// The files read so far and what is wrong with them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Report {
    pub sources: Vec<Source>,
    pub spent: Spent,
    problems: Vec<Problem>,
    errors: usize,
}

impl Report {
    /// Keeps a problem, unless it repeats one or there are too many to be of use.
    pub fn add(&mut self, problem: Problem) {
        let alike = || self.problems.iter().filter(|other| other.severity == problem.severity);
        let repeats =
            |other: &Problem| other.span == problem.span && other.message == problem.message;
        if alike().count() < limits::DIAGNOSTICS && !alike().any(repeats) {
            self.errors += usize::from(problem.severity == Severity::Error);
            self.problems.push(problem);
        }
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) {
        self.add(Problem::error(span, message));
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors are dropped, so that looking for their hints would be wasted.
    pub fn is_full(&self) -> bool {
        self.errors >= limits::DIAGNOSTICS
    }

    pub fn source(&self, span: Span) -> &Source {
        &self.sources[span.file.0 as usize]
    }

    /// Removes the problems so far, and locates them.
    pub fn take(&mut self) -> Diagnostics {
        let problems = std::mem::take(&mut self.problems);
        self.errors = 0;
        let mut located: Vec<_> =
            problems.into_iter().map(|problem| (problem.span.file, self.locate(problem))).collect();
        located.sort_by_key(|(file, diagnostic)| {
            (file.0, diagnostic.location.line, diagnostic.location.column)
        });
        Diagnostics(located.into_iter().map(|(_, diagnostic)| diagnostic).collect())
    }

    fn locate(&self, Problem { severity, span, message, hint, notes }: Problem) -> Diagnostic {
        const LONGEST_LINE: usize = 2000;
        let mut excerpt = self.source(span).excerpt(span);
        if excerpt.line.len() > LONGEST_LINE {
            (excerpt.line, excerpt.range) = ("", 0..0);
        }
        let note = |(span, what)| format!("{what} at {}", self.source(span).excerpt(span).location);
        Diagnostic {
            severity,
            message,
            location: excerpt.location,
            source_line: excerpt.line.to_owned(),
            underline: excerpt.range,
            hint,
            notes: notes.into_iter().map(note).collect(),
        }
    }
}
