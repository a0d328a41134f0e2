//! Drives the YAML parser: builds the tree, numbers its nodes, and finds a node's offset.

use super::{Data, Entry, Name, Yaml, mistakes, text};
use crate::limits;
use crate::report::{Problem, Spent};
use crate::source::{FileId, Span, Trace};
use rustc_hash::FxHashMap;
use serde::de::{self, DeserializeSeed, Error as _};
use std::fmt;

/// Parses a file, and records a trace for each node.
pub(super) fn parse(
    text: &str,
    file: FileId,
    traces: &mut Vec<Trace>,
    spent: &mut Spent,
) -> Result<Yaml, Box<Problem>> {
    if let Some((offset, message)) = text::screen(text, *spent) {
        return Err(Problem::error(Span::at(file, offset), message).into());
    } else if let Some(problem) = mistakes::python_object(text, file) {
        return Err(problem.into());
    }
    let mut reader = Reader { file, spent: *spent, ..Reader::new(text, traces) };
    let documents = reader.documents();
    spent.values = reader.spent.values;
    spent.text_bytes = reader.spent.text_bytes.max(spent.text_bytes + text.len());
    let mut documents = documents.map_err(|error| mistakes::explain(&error, text, file))?;
    if let Some(second) = documents.get(1) {
        let problem = Problem::error(second.span, "the file holds more than one document");
        return Err(problem.hint("remove the `---` above this, or split the file").into());
    }
    Ok(documents.pop().unwrap_or(Yaml { data: Data::Null, span: Span::at(file, 0) }))
}

/// Where the node with this number starts. Only errors carry positions, so this reads the file
/// again and fails there.
pub(crate) fn offset_of(text: &str, node: u32) -> Option<usize> {
    let traces = &mut Vec::new();
    let mut reader = Reader { fail_at: Some(node), ..Reader::new(text, traces) };
    Some(reader.documents().err()?.location()?.index())
}

pub(super) fn too_large() -> String {
    let (values, size) = (limits::YAML_VALUES, limits::YAML_TEXT_BYTES >> 20);
    format!(
        "with its aliases and imports, the material is past the limit of {values} values or {size} MiB"
    )
}

struct Reader<'a> {
    text: &'a str,
    file: FileId,
    traces: &'a mut Vec<Trace>,
    integer_colors: FxHashMap<u64, usize>,
    depth: usize,
    spent: Spent,
    fail_at: Option<u32>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, traces: &'a mut Vec<Trace>) -> Self {
        let (file, depth, spent, fail_at) = Default::default();
        let integer_colors = text::integer_colors(text);
        Self { text, file, traces, integer_colors, depth, spent, fail_at }
    }

    /// The documents that are not empty, up to the second.
    fn documents(&mut self) -> Result<Vec<Yaml>, serde_yaml::Error> {
        let all = serde_yaml::Deserializer::from_str(self.text).map(|next| self.deserialize(next));
        all.filter(|document| !document.as_ref().is_ok_and(Yaml::is_null)).take(2).collect()
    }

    /// Gives the next node its number.
    fn number<E: de::Error>(&mut self, trace: Trace, length: usize) -> Result<Span, E> {
        let node = self.traces.len() as u32;
        self.spent.values += 1;
        self.spent.text_bytes += length;
        if self.fail_at == Some(node) {
            return Err(E::custom("found"));
        } else if self.depth > limits::NESTING {
            return Err(E::custom(limits::too_deep()));
        } else if self.spent.values > limits::YAML_VALUES
            || self.spent.text_bytes > limits::YAML_TEXT_BYTES
        {
            return Err(E::custom(too_large()));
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

    visit_numbers!(visit_i64 i64, visit_i128 i128, visit_u128 u128, visit_f64 f64);

    /// A colour such as `0xff8800` stays text, which the lexer explains; as a number it is white.
    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Yaml, E> {
        match (self.integer_colors.get(&number), self.text) {
            (Some(&at), text) => self.visit_str(&text[at..at + "0xRRGGBB".len()]),
            (None, _) => self.leaf(Data::Number(number as f64)),
        }
    }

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
