//! YAML as a tree with spans. Keys are text and unique, and aliases and merges are expanded.

mod mistakes;
mod text;
mod visitor;

pub(crate) use mistakes::{hex_comment_hint, stray_key_hint};
pub(crate) use text::normalize;
pub(crate) use visitor::offset_of;

use crate::report::{Problem, Report};
use crate::source::{FileId, Source, Span};
use crate::{limits, suggest, typography};
use rustc_hash::{FxHashMap, FxHashSet};

/// A YAML value.
#[derive(Clone, Debug)]
pub(crate) struct Yaml {
    pub data: Data,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Yaml>),
    Map(Vec<Entry>),
    /// A value whose fault has been reported.
    Invalid,
}

/// Some text and where it was written.
#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: Name,
    pub value: Yaml,
}

/// Adds a file to the report and reads it. `None` means that it is not YAML at all.
pub(crate) fn read(name: &str, text: &str, report: &mut Report) -> Option<Yaml> {
    let file = FileId(report.sources.len() as u32);
    if text.len() > limits::FILE_BYTES {
        return refuse_size(name, report);
    }
    let mut source = Source::new(name, text);
    let tree = visitor::parse(&source.text, file, &mut source.traces, &mut report.spent);
    report.sources.push(source);
    let mut tree = tree.map_err(|problem| report.add(*problem)).ok()?;
    tree.tidy(report);
    for pair in typography::decimal_commas(&report.sources[file.0 as usize].text) {
        let span = Span::at(file, 0).part(pair.clone());
        let message = format!("`{:.40}` is read as two numbers", &report.source(span).text[pair]);
        let hint = format!("{}; between two numbers, add a space", typography::DECIMAL_COMMA);
        report.add(Problem::warning(span, message).hint(hint));
    }
    Some(tree)
}

/// Reports a file that has no text to show.
pub(crate) fn refuse(name: &str, message: String, report: &mut Report) -> Option<Yaml> {
    let file = FileId(report.sources.len() as u32);
    report.sources.push(Source::new(name, ""));
    report.error(Span::at(file, 0), message);
    None
}

pub(crate) fn refuse_size(name: &str, report: &mut Report) -> Option<Yaml> {
    refuse(
        name,
        format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20),
        report,
    )
}

impl Yaml {
    /// Applies merges and drops duplicate keys, which the parser leaves to its caller.
    fn tidy(&mut self, report: &mut Report) {
        match &mut self.data {
            Data::List(items) => {
                mistakes::rejoin_items(items, report);
                items.iter_mut().for_each(|item| item.tidy(report));
            }
            Data::Map(entries) => {
                mistakes::rejoin_entries(entries, report);
                entries.iter_mut().for_each(|entry| entry.value.tidy(report));
                drop_duplicates(entries, report);
                merge(entries, report);
            }
            _ => {}
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// A scalar as text, whatever type YAML gave it.
    pub fn scalar(&self) -> Option<String> {
        match &self.data {
            Data::Bool(truth) => Some(truth.to_string()),
            Data::Number(number) => Some(number.to_string()),
            Data::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// A scalar or a list as an expression.
    pub fn spelling(&self) -> String {
        match &self.data {
            Data::List(items) => {
                format!("[{}]", items.iter().map(Self::spelling).collect::<Vec<_>>().join(", "))
            }
            _ => self.scalar().unwrap_or_default(),
        }
    }

    /// Whether this is one of the ways in which people and scripts write nothing.
    pub fn is_empty(&self) -> bool {
        match &self.data {
            Data::Null => true,
            Data::Text(text) => text.is_empty(),
            Data::List(items) => items.is_empty(),
            Data::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// The value of a key of the format's own, which may be in any letter case.
    pub fn get(&self, key: &str) -> Option<&Yaml> {
        let Data::Map(entries) = &self.data else { return None };
        entries
            .iter()
            .find(|entry| entry.key.text.eq_ignore_ascii_case(key))
            .map(|entry| &entry.value)
    }

    /// Reports that this is not what was `expected`.
    pub fn mismatch<T>(&self, expected: &str, report: &mut Report) -> Option<T> {
        let found = match &self.data {
            Data::Invalid => return None,
            Data::Null => "nothing".to_owned(),
            Data::List(_) => "a list".to_owned(),
            Data::Map(_) => "a mapping".to_owned(),
            _ => format!("`{:.40}`", self.scalar().unwrap_or_default()),
        };
        let problem = Problem::error(self.span, format!("expected {expected}, found {found}"));
        report.add(problem.or_hint(|| mistakes::scalar_hint(&self.scalar()?)));
        None
    }

    pub fn text(&self, report: &mut Report) -> Option<String> {
        self.scalar().or_else(|| self.mismatch("text", report))
    }

    /// Text that will name files, where quotes that YAML did not take for such would stay.
    pub fn label(&self, report: &mut Report) -> Option<String> {
        let text = self.text(report)?;
        if text.starts_with(['“', '”', '„', '‘']) && text.ends_with(['”', '“', '’', '‘'])
        {
            let problem = Problem::error(self.span, "these quotes would be part of the name");
            report.add(problem.hint(typography::CURLY_QUOTES));
        }
        Some(text)
    }

    pub fn number(&self, report: &mut Report) -> Option<f64> {
        let number = self.scalar().and_then(|text| text.trim().parse::<f64>().ok());
        number.filter(|number| number.is_finite()).or_else(|| self.mismatch("a number", report))
    }

    pub fn switch(&self, report: &mut Report) -> Option<bool> {
        self.scalar()
            .as_deref()
            .and_then(parse_switch)
            .or_else(|| self.mismatch("`true` or `false`", report))
    }

    /// The entries of a mapping; an empty section has none.
    pub fn entries(&self, report: &mut Report) -> &[Entry] {
        match &self.data {
            Data::Map(entries) => entries,
            _ if self.is_empty() => &[],
            _ => self.mismatch("lines of the form `name: value`", report).unwrap_or(&[]),
        }
    }

    /// The items of a list, for which a lone item may stand.
    pub fn items(&self) -> &[Yaml] {
        match &self.data {
            Data::List(items) => items,
            _ if self.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The values of a mapping's `keys`, in any letter case. Other keys are errors.
    pub fn fields<const N: usize>(
        &self,
        keys: [&str; N],
        report: &mut Report,
    ) -> [Option<&Yaml>; N] {
        let mut found = [None::<&Entry>; N];
        for entry in self.entries(report) {
            let Name { text, span } = &entry.key;
            match keys.iter().position(|key| key.eq_ignore_ascii_case(text)) {
                Some(index) => match found[index] {
                    Some(first) => report.add(defined_twice(&entry.key, first.key.span)),
                    None => found[index] = Some(entry),
                },
                // This is how a JSON file names its schema to an editor.
                None if text == "$schema" => {}
                None => {
                    let problem = Problem::error(*span, format!("unknown key `{text}`"));
                    let problem = problem
                        .or_hint(|| suggest::did_you_mean(text, keys))
                        .or_hint(|| stray_key_hint(entry));
                    report.add(problem.hint(suggest::choices(text, keys)));
                }
            }
        }
        found.map(|entry| entry.map(|entry| &entry.value))
    }
}

/// A boolean in any of the spellings of YAML 1.1.
pub(crate) fn parse_switch(text: &str) -> Option<bool> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

pub(crate) fn defined_twice(name: &Name, first: Span) -> Problem {
    let problem = Problem::error(name.span, format!("`{}` is defined twice", name.text));
    problem.note(first, "first defined").hint("rename or remove one of them")
}

fn drop_duplicates(entries: &mut Vec<Entry>, report: &mut Report) {
    let mut seen = FxHashMap::default();
    entries.retain(|Entry { key, .. }| {
        let first = *seen.entry(key.text.clone()).or_insert(key.span);
        if first != key.span {
            report.add(defined_twice(key, first));
        }
        first == key.span
    });
}

/// Puts the entries of `<<` in its place. The mapping's own keys win, then the earlier merges.
fn merge(entries: &mut Vec<Entry>, report: &mut Report) {
    let Some(index) = entries.iter().position(|entry| entry.key.text == "<<") else { return };
    let merges = entries.remove(index).value;
    let mut seen: FxHashSet<_> = entries.iter().map(|entry| entry.key.text.clone()).collect();
    let offered = merges.items().iter().flat_map(|mapping| mapping.entries(report));
    let new: Vec<_> =
        offered.filter(|entry| seen.insert(entry.key.text.clone())).cloned().collect();
    entries.splice(index..index, new);
}
