//! Tells materials, broken ones included, from the other YAML files of a project.

use crate::yaml::{Data, Entry};
use crate::{files, lower::OUTPUTS, material::Sections, report::Report};

/// Whether a file was meant as a material: it has a mapping of `outputs`, and either one of them
/// has a meaning, such as `color`, or each top-level key is a section of the format.
///
/// ```
/// use matgraph_graph::is_material;
///
/// assert!(is_material(b"parms: { a: 1 }\noutputs: { color: a }"));
/// assert!(is_material(b"params: { a: 1 }\noutputs: { mask: a }"));
/// assert!(is_material(b"nodes:\n  unclosed: [\noutputs:\n"));
/// assert!(!is_material(b"title: Site\noutputs: { folder: dist }"));
/// assert!(!is_material(b"name: site\noutputs: [html, rss]"));
/// ```
pub fn is_material(bytes: &[u8]) -> bool {
    let is_section = |key: &str| Sections::KEYS.iter().any(|own| own.eq_ignore_ascii_case(key));
    let Some(tree) = files::parse_bytes("", bytes, &mut Report::default()) else {
        // In broken YAML, the top-level keys are still at the starts of lines.
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let lines = text.lines().filter(|line| line.starts_with(char::is_alphabetic));
        let keys: Vec<_> = lines.filter_map(|line| Some(line.split_once(':')?.0)).collect();
        return keys.contains(&"outputs") && keys.into_iter().all(is_section);
    };
    let (Data::Map(sections), Some(Data::Map(outputs))) =
        (&tree.data, tree.get("outputs").map(|outputs| &outputs.data))
    else {
        return false;
    };
    let has_meaning = |output: &Entry| {
        OUTPUTS.iter().any(|&(name, _)| name.eq_ignore_ascii_case(&output.key.text))
    };
    outputs.iter().any(has_meaning) || sections.iter().all(|entry| is_section(&entry.key.text))
}
