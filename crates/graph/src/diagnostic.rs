//! Errors and warnings as users get them: plain data that prints like rustc's.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;
use std::{fmt, ops::Deref, ops::Range};

/// Whether a diagnostic stops the material from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// It does not, but the author probably meant something else.
    Warning,
    /// It only informs.
    Note,
}

/// A place in a file. It prints as `FILE:LINE:COLUMN`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The path or name that the file was loaded by.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// One error, warning or note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Which of those it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where. A fault of a whole file is at its start.
    #[serde(flatten)]
    pub location: Location,
    /// The text of that line; empty if there is none, or if it is too long to show.
    pub source_line: String,
    /// The bytes of the line to underline.
    #[serde(skip)]
    pub underline: Range<usize>,
    /// How to put it right.
    pub hint: Option<String>,
    /// Related places, such as the calls that led here.
    pub notes: Vec<String>,
}

impl Diagnostic {
    /// The diagnostic with its source line, with or without terminal colours.
    pub fn render(&self, color: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let Location { file, line, column } = &self.location;
        let group = Group::with_title(level.primary_title(&self.message));
        let group = if self.source_line.is_empty() {
            group.element(Origin::path(file).line(*line).char_column(*column))
        } else {
            let underline = AnnotationKind::Primary.span(self.underline.clone());
            group.element(
                Snippet::source(&self.source_line)
                    .line_start(*line)
                    .path(file)
                    .annotation(underline),
            )
        };
        // The renderer passes control characters in these through, and they may quote the file.
        let printable = |text: &String| text.replace(char::is_control, " ");
        let notes = self.notes.iter().map(|note| Level::NOTE.message(printable(note)));
        let hint = self.hint.iter().map(|hint| Level::HELP.message(printable(hint)));
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(notes.chain(hint))])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Diagnostics in the order of the source. It dereferences to a slice of them.
#[derive(Clone, Default, PartialEq, Eq, Serialize)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    /// All of them, a blank line apart, with or without terminal colours.
    pub fn render(&self, color: bool) -> String {
        self.iter().map(|diagnostic| diagnostic.render(color)).collect::<Vec<_>>().join("\n\n")
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];
    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show something readable.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
