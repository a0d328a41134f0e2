//! Sets of parameter values, from YAML or JSON: a list of them, or a mapping from names to them.

use crate::report::{Problem, Report};
use crate::source::Span;
use crate::yaml::{Data, Entry, Yaml};
use crate::{Diagnostics, files, syntax};
use std::path::Path;

/// One set of values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variant {
    /// What to add to the material's name.
    pub name: Option<String>,
    /// Parameters and their values, as [`parse_value`](crate::parse_value) takes them.
    pub values: Vec<(String, String)>,
}

/// Reads a file of variants. One in a list goes by its `name`, or else by its number.
pub fn load_variants(path: impl AsRef<Path>) -> Result<Vec<Variant>, Diagnostics> {
    let report = &mut Report::default();
    let Some(tree) = files::read_file(path.as_ref(), report) else { return Err(report.take()) };
    let variants = match &tree.data {
        Data::Map(sets) => {
            let named = |Entry { key, value }: &Entry| Variant {
                name: Some(key.text.clone()),
                values: values(value.entries(report).iter(), report),
            };
            sets.iter().map(named).collect()
        }
        Data::List(sets) => {
            sets.iter().zip(1..).map(|(set, number)| listed(set, number, report)).collect()
        }
        _ => Vec::new(),
    };
    if variants.is_empty() {
        let problem = Problem::error(Span::at(tree.span.file, 0), "the file holds no variants");
        report.add(problem.hint("write a line such as `- { name: dark, scale: 2 }` for each"));
    }
    if report.has_errors() { Err(report.take()) } else { Ok(variants) }
}

fn listed(set: &Yaml, number: usize, report: &mut Report) -> Variant {
    let name = set.get("name").map_or(Some(number.to_string()), |name| name.label(report));
    let others = set.entries(report).iter();
    let others = others.filter(|entry| !entry.key.text.eq_ignore_ascii_case("name"));
    Variant { name, values: values(others, report) }
}

fn values<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    report: &mut Report,
) -> Vec<(String, String)> {
    let value = |entry @ Entry { key, value }: &Entry| {
        if !syntax::check_name(entry, report) {
            return None;
        }
        match value.data {
            Data::Null => {
                // For its error, which knows why a colour comes out empty.
                syntax::expression(value, report);
                None
            }
            Data::Map(_) => value.mismatch("a number, a list of numbers or text", report),
            _ => Some((key.text.clone(), value.spelling())),
        }
    };
    entries.filter_map(value).collect()
}
