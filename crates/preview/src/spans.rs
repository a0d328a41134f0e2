//! Where the values of a YAML text are.

use anyhow::{Result, bail};
use saphyr_parser::{Event, Parser, ScalarStyle};
use std::ops::Range;

/// As much of YAML as finding a default takes.
pub(crate) enum Node {
    /// A scalar or an alias that can be replaced, and its bytes.
    Leaf(String, Range<usize>),
    List(Vec<Node>),
    /// Keys and values in turn.
    Map(Vec<Node>),
    /// A block of text.
    Block,
    /// A value with an anchor, which others may share.
    Shared,
}

impl Node {
    /// The value of the first key that is wanted.
    pub fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<&Self> {
        let Self::Map(items) = self else { return None };
        items.chunks(2).find_map(|entry| match entry {
            [Self::Leaf(key, _), value] if is_wanted(key) => Some(value),
            _ => None,
        })
    }
}

/// The front end's parser keeps no positions, so this uses one that does.
pub(crate) fn parse(text: &str) -> Result<Node> {
    let offsets: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
    let byte = |character: usize| offsets.get(character).copied().unwrap_or(text.len());
    let mut open: Vec<(usize, Vec<Node>)> = Vec::new();
    for event in Parser::new_from_str(text) {
        let (event, span) = event?;
        let range = byte(span.start.index())..byte(span.end.index());
        let node = match event {
            Event::MappingStart(anchor, _) | Event::SequenceStart(anchor, _) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => match open.pop() {
                Some((0, items)) if event == Event::MappingEnd => Node::Map(items),
                Some((0, items)) => Node::List(items),
                _ => Node::Shared,
            },
            Event::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded, ..) => Node::Block,
            Event::Scalar(value, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, 0, _) => {
                let end = range.start + quoted_length(&text[range.clone()]);
                Node::Leaf(value.into_owned(), range.start..end)
            }
            Event::Scalar(value, _, 0, _) => Node::Leaf(value.into_owned(), range),
            Event::Scalar(..) => Node::Shared,
            Event::Alias(_) => Node::Leaf(String::new(), range),
            _ => continue,
        };
        match open.last_mut() {
            Some((_, items)) => items.push(node),
            None => return Ok(node),
        }
    }
    bail!("the file is empty")
}

/// The parser's span of a quoted scalar runs on over spaces and a comment.
fn quoted_length(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        at += match (bytes[0], &bytes[at..]) {
            (b'"', [b'\\', _, ..]) | (b'\'', [b'\'', b'\'', ..]) => 2,
            (quote, [byte, ..]) if *byte == quote => return at + 1,
            (_, []) => return at,
            _ => 1,
        };
    }
}
