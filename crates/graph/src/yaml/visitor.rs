//! Drives the YAML parser: builds the tree, numbers its nodes, and finds a node's offset.

use super::{Data, Entry, Name, Yaml, mistakes};
use crate::limits;
use crate::report::Problem;
use crate::source::{FileId, Span, Trace};
use serde::de::{self, DeserializeSeed, Error as _};
use std::fmt;

/// Parses a file, and records a trace for each node.
pub(super) fn parse(
    text: &str,
    file: FileId,
    traces: &mut Vec<Trace>,
) -> Result<Yaml, Box<Problem>> {
    if let Some(offset) = runaway_bracket(text) {
        return Err(Problem::error(Span::at(file, offset), too_deep()).into());
    }
    let mut reader = Reader { text, file, traces, depth: 0, text_bytes: 0, fail_at: None };
    reader.documents().map_err(|error| mistakes::explain(&error, text, file).into())
}

/// Where the node with this number starts. Only errors carry positions, so this reads the file
/// again and fails there.
pub(crate) fn offset_of(text: &str, node: u32) -> Option<usize> {
    let traces = &mut Vec::new();
    let mut reader =
        Reader { text, file: FileId(0), traces, depth: 0, text_bytes: 0, fail_at: Some(node) };
    Some(reader.documents().err()?.location()?.index())
}

/// The parser takes quadratic time in the depth of brackets, before any visitor can stop it.
fn runaway_bracket(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    text.bytes().position(|byte| {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > 4 * limits::NESTING
    })
}

fn too_deep() -> String {
    format!("this is nested deeper than the limit of {} levels", limits::NESTING)
}

struct Reader<'a> {
    text: &'a str,
    file: FileId,
    traces: &'a mut Vec<Trace>,
    depth: usize,
    text_bytes: usize,
    fail_at: Option<u32>,
}

impl Reader<'_> {
    /// The one document that is not empty.
    fn documents(&mut self) -> Result<Yaml, serde_yaml::Error> {
        let mut found = Yaml { data: Data::Null, span: Span::at(self.file, 0) };
        for document in serde_yaml::Deserializer::from_str(self.text) {
            let next = self.deserialize(document)?;
            match (found.is_null(), next.is_null()) {
                (_, true) => {}
                (true, false) => found = next,
                (false, false) => {
                    return Err(de::Error::custom("the file holds more than one document"));
                }
            }
        }
        Ok(found)
    }

    /// Gives the next node its number.
    fn number<E: de::Error>(&mut self, trace: Trace, length: usize) -> Result<Span, E> {
        let node = self.traces.len() as u32;
        self.text_bytes += length;
        if self.fail_at == Some(node) {
            return Err(E::custom("found"));
        } else if self.depth > limits::NESTING {
            return Err(E::custom(too_deep()));
        } else if self.traces.len() >= limits::YAML_VALUES
            || self.text_bytes > limits::YAML_TEXT_BYTES
        {
            let (values, size) = (limits::YAML_VALUES, limits::YAML_TEXT_BYTES >> 20);
            return Err(E::custom(format!(
                "with its aliases, the file is past the limit of {values} values or {size} MiB"
            )));
        }
        self.traces.push(trace);
        Ok(Span { file: self.file, node: Some(node), start: 0, end: length as u32 })
    }

    fn leaf<E: de::Error>(&mut self, data: Data) -> Result<Yaml, E> {
        Ok(Yaml { data, span: self.number(Trace::Unknown, 0)? })
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader<'_> {
    type Value = Yaml;
    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Yaml, D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// Reads a key as the text that was written, so that `y`, `null` and `1e3` stay names.
struct Key<'r, 'a>(&'r mut Reader<'a>);

impl<'de> DeserializeSeed<'de> for Key<'_, '_> {
    type Value = Name;
    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Name, D::Error> {
        let key = deserializer.deserialize_str(self.0)?;
        Ok(Name { text: key.scalar().unwrap_or_default(), span: key.span })
    }
}

macro_rules! visit_numbers {
    ($($method:ident $ty:ty),+) => {$(
        fn $method<E: de::Error>(self, number: $ty) -> Result<Yaml, E> {
            self.leaf(Data::Number(number as f64))
        }
    )+};
}

impl<'de> de::Visitor<'de> for &mut Reader<'_> {
    type Value = Yaml;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name")
    }

    visit_numbers!(visit_i64 i64, visit_u64 u64, visit_i128 i128, visit_u128 u128, visit_f64 f64);

    fn visit_unit<E: de::Error>(self) -> Result<Yaml, E> {
        self.leaf(Data::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Yaml, E> {
        self.leaf(Data::Null)
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<Yaml, E> {
        self.leaf(Data::Bool(truth))
    }

    /// Most scalars are lent straight from the file, which tells where they are for free.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Yaml, E> {
        let offset = text.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        let trace = match offset.filter(|&offset| offset < self.text.len()) {
            Some(offset) => Trace::Verbatim(offset..offset + text.len()),
            None => Trace::Decoded(text.into()),
        };
        Ok(Yaml { span: self.number(trace, text.len())?, data: Data::Text(text.to_owned()) })
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut access: A) -> Result<Yaml, A::Error> {
        let (span, mut items) = (self.number(Trace::Unknown, 0)?, Vec::new());
        self.depth += 1;
        while let Some(item) = access.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.depth -= 1;
        Ok(Yaml { data: Data::List(items), span })
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut access: A) -> Result<Yaml, A::Error> {
        let (span, mut entries) = (self.number(Trace::Unknown, 0)?, Vec::new());
        self.depth += 1;
        while let Some(key) = access.next_key_seed(Key(self))? {
            entries.push(Entry { key, value: access.next_value_seed(&mut *self)? });
        }
        self.depth -= 1;
        Ok(Yaml { data: Data::Map(entries), span })
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, _: A) -> Result<Yaml, A::Error> {
        Err(A::Error::custom("YAML reads a leading `!` as a tag; put the expression in quotes"))
    }
}
