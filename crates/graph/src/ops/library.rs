//! The files of `library/`, of which a material pays only for the ops that it uses.
//!
//! A file is cut into ops by its indentation, and each is parsed when it is first called for. So an
//! anchor that several ops share must stand above `functions:`.

use crate::Op;
use crate::functions::{Declared, Definition, FunctionId, Functions, Namespace};
use crate::report::Report;
use crate::yaml::{self, Data, Entry};
use rustc_hash::FxHashMap;
use std::sync::{LazyLock, OnceLock};

/// Each group of ops, and its file.
const GROUPS: [(&str, &str); 13] = [
    ("Noise", include_str!("../../library/noise.yaml")),
    ("Patterns", include_str!("../../library/patterns.yaml")),
    ("Loops", include_str!("../../library/loops.yaml")),
    ("Images", include_str!("../../library/images.yaml")),
    ("Shapes", include_str!("../../library/shapes.yaml")),
    ("Positions", include_str!("../../library/domain.yaml")),
    ("Curves and layers", include_str!("../../library/shaping.yaml")),
    ("Colour", include_str!("../../library/color.yaml")),
    ("Derivatives and filtering", include_str!("../../library/derivatives.yaml")),
    ("Arithmetic", include_str!("../../library/arithmetic.yaml")),
    ("Trigonometry", include_str!("../../library/trigonometry.yaml")),
    ("Vectors", include_str!("../../library/vectors.yaml")),
    ("Logic", include_str!("../../library/logic.yaml")),
];

/// The built-in ops, which have the first ids.
pub(crate) static OPS: LazyLock<Vec<BuiltIn>> =
    LazyLock::new(|| GROUPS.into_iter().flat_map(|(group, text)| cut(group, text)).collect());

/// Every built-in op, group by group.
///
/// ```
/// let hash = matgraph_graph::registry().iter().find(|op| op.name == "hash").unwrap();
/// assert_eq!(hash.signature(), "hash(p, seed=0)");
/// ```
pub fn registry() -> &'static [Op] {
    static PUBLIC: LazyLock<Vec<Op>> =
        LazyLock::new(|| public().map(|own| own.op().clone()).collect());
    &PUBLIC
}

/// The ops that users can call.
pub(crate) fn public() -> impl Iterator<Item = &'static BuiltIn> + Clone {
    OPS.iter().filter(|own| !is_helper(own.name))
}

pub(crate) fn is_helper(name: &str) -> bool {
    name.starts_with('_')
}

/// An op or a helper, in any letter case.
pub(crate) fn find(name: &str) -> Option<FunctionId> {
    static IDS: LazyLock<FxHashMap<String, usize>> =
        LazyLock::new(|| OPS.iter().map(|own| own.name.to_ascii_lowercase()).zip(0..).collect());
    IDS.get(name).or_else(|| IDS.get(&name.to_ascii_lowercase())).copied().map(FunctionId)
}

/// A function that a native op relies on.
pub(crate) fn helper(name: &str) -> FunctionId {
    find(name).unwrap_or_else(|| panic!("the library has no `{name}`"))
}

pub(crate) struct BuiltIn {
    pub name: &'static str,
    group: &'static str,
    /// What its file has above `functions:`.
    anchors: &'static str,
    text: &'static str,
    parsed: OnceLock<Box<(Op, Entry, Report)>>,
    definition: OnceLock<Box<Definition>>,
}

fn cut(group: &'static str, file: &'static str) -> Vec<BuiltIn> {
    let (anchors, functions) = file.split_once("functions:").expect("a file has functions");
    let starts_op = |line: &str| line.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    let lines = functions.match_indices('\n').map(|(at, _)| at + 1);
    let mut starts: Vec<_> =
        lines.filter(|&at| functions[at..].strip_prefix("  ").is_some_and(starts_op)).collect();
    starts.push(functions.len());
    let built_in = |ends: &[usize]| {
        let (text, (parsed, definition)) = (&functions[ends[0]..ends[1]], Default::default());
        let name = text.split_once(':').expect("an op starts with its name").0.trim_start();
        BuiltIn { name, group, anchors, text, parsed, definition }
    };
    starts.windows(2).map(built_in).collect()
}

impl BuiltIn {
    pub fn op(&self) -> &Op {
        &self.parsed().0
    }

    pub fn definition(&self) -> &Definition {
        self.definition.get_or_init(|| {
            let (_, entry, report) = self.parsed();
            let (mut report, namespace) = (report.clone(), Namespace::of_library());
            let declared = Declared::read(entry, Some(self.group), &mut report).1;
            let id = helper(self.name);
            let definition = declared.define(id, &Functions::default(), &namespace, &mut report);
            self.assert_sound(&mut report);
            definition.into()
        })
    }

    fn parsed(&self) -> &(Op, Entry, Report) {
        self.parsed.get_or_init(|| {
            let (mut report, mut text) = (Report::default(), ["op:\n", self.text].concat());
            if self.text.contains(": *") {
                text.insert_str(0, self.anchors);
            }
            let last = |map: yaml::Yaml| match map.data {
                Data::Map(mut entries) => entries.pop(),
                _ => None,
            };
            let entry = yaml::read(self.group, &text, &mut report).and_then(last);
            self.assert_sound(&mut report);
            let entry = entry.and_then(|section| last(section.value)).expect("an op is a mapping");
            let op = Declared::read(&entry, Some(self.group), &mut report).0;
            (op, entry, report).into()
        })
    }

    fn assert_sound(&self, report: &mut Report) {
        let problems = report.take();
        assert!(problems.is_empty(), "the op `{}` is broken:\n{problems}", self.name);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cutting_finds_every_op_and_each_is_sound() {
        let report = &mut Report::default();
        let mut names = Vec::new();
        for (group, text) in GROUPS {
            let file = yaml::read(group, text, report).unwrap();
            let entries = file.get("functions").unwrap().entries(report);
            names.extend(entries.iter().map(|entry| entry.key.text.clone()));
        }
        assert_eq!(OPS.iter().map(|own| own.name).collect::<Vec<_>>(), names);
        for (index, own) in OPS.iter().enumerate() {
            assert_eq!(find(own.name), Some(FunctionId(index)), "`{}` is there twice", own.name);
            assert_eq!(own.definition().defaults.len(), own.op().arguments.len());
        }
    }
}
