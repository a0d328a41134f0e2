//! The text of a file, and the way from a span back to a line and column.
//!
//! The YAML parser keeps no positions. A span therefore names a YAML node by its number and counts
//! bytes in that node's decoded text; it is matched to the file only when someone asks.

use crate::{Location, yaml};
use std::ops::Range;

/// An index into the sources of a report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FileId(pub u32);

/// Some bytes of a scalar, or the start of any other node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub file: FileId,
    /// The node's number in document order; without one the bytes are the file's own.
    pub node: Option<u32>,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// One place in the text of a file.
    pub fn at(file: FileId, offset: usize) -> Self {
        Self { file, ..Self::default() }.part(offset..offset)
    }

    /// Other bytes of the same scalar.
    pub fn part(self, range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32, ..self }
    }

    /// From here to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

/// What reading showed of where a node is.
#[derive(Clone, Debug)]
pub(crate) enum Trace {
    /// A scalar that is in the file as it is, at these bytes.
    Verbatim(Range<usize>),
    /// A scalar that was folded or unescaped to this text.
    Decoded(Box<str>),
    /// Anything else.
    Unknown,
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub name: String,
    /// As [`yaml::normalize`] leaves it.
    pub text: String,
    /// One for each node.
    pub traces: Vec<Trace>,
    line_starts: Vec<usize>,
}

/// A span as part of one line.
pub(crate) struct Excerpt<'a> {
    pub location: Location,
    pub line: &'a str,
    pub range: Range<usize>,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        let text = yaml::normalize(text);
        let line_starts =
            [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { name: name.to_owned(), text, traces: Vec::new(), line_starts }
    }

    pub fn excerpt(&self, span: Span) -> Excerpt<'_> {
        let Range { start, end } = self.range(span);
        let start = self.text.floor_char_boundary(start);
        let number = self.line_starts.partition_point(|&line_start| line_start <= start);
        let line_start = self.line_starts[number - 1];
        let line = self.text[line_start..].lines().next().unwrap_or("");
        let range = start - line_start..line.floor_char_boundary(end.max(start) - line_start);
        let column = line[..range.start].chars().count() + 1;
        Excerpt {
            location: Location { file: self.name.clone(), line: number, column },
            line,
            range,
        }
    }

    /// What follows a span on its line.
    pub fn rest_of_line(&self, span: Span) -> &str {
        let excerpt = self.excerpt(span);
        &excerpt.line[excerpt.range.end..]
    }

    fn range(&self, span: Span) -> Range<usize> {
        let (start, end) = (span.start as usize, span.end as usize);
        let Some(node) = span.node else { return start..end };
        let offset = || self.offset_of(node);
        match &self.traces[node as usize] {
            Trace::Verbatim(text) => text.start + start..text.start + end,
            Trace::Decoded(decoded) => {
                let offset = offset();
                let first = decoded[start..].chars().next().map_or(0, char::len_utf8);
                let start = self.skip(offset, &decoded[..start + first]).saturating_sub(first);
                start..self.skip(offset, &decoded[..end])
            }
            Trace::Unknown => {
                let offset = offset();
                offset..offset
            }
        }
    }

    /// Where a node starts. Asking the parser costs a pass over the file, which is too slow to do
    /// for every error of a large one; there it is the first word after the last known scalar.
    fn offset_of(&self, node: u32) -> usize {
        const LARGE: usize = 32 << 10;
        if self.text.len() <= LARGE {
            return yaml::offset_of(&self.text, node).unwrap_or(0);
        }
        let end =
            |trace: &Trace| if let Trace::Verbatim(text) = trace { Some(text.end) } else { None };
        let known = self.traces[..node as usize].iter().rev().find_map(end).unwrap_or(0);
        self.text.len() - self.text[known..].trim_start_matches([':', ',', ' ', '"', '\'']).len()
    }

    /// The offset after `decoded`, which the file spells from `offset` on with other white space,
    /// quotes and escapes.
    fn skip(&self, offset: usize, decoded: &str) -> usize {
        const LONGEST_GAP: usize = 256;
        decoded.chars().filter(|c| !c.is_whitespace()).fold(offset, |offset, wanted| {
            let ahead = self.text.get(offset..).unwrap_or("");
            // The letter of an escape such as `\n` is not in the decoded text.
            let is_wanted = |&(gap, c): &(usize, char)| {
                c == wanted && !(c.is_alphabetic() && ahead[..gap].ends_with('\\'))
            };
            let found = ahead.char_indices().take(LONGEST_GAP).find(is_wanted);
            found.map_or(offset, |(gap, c)| offset + gap + c.len_utf8())
        })
    }
}
