//! The op reference, as Markdown.

use super::registry;
use crate::{Argument, ArgumentKind, Op};

const INTRODUCTION: &str = "\
# Ops

This page is generated from the op library. [format.md](format.md) explains how to call an op and
what the types mean. An `any` argument is a float or a vector; floats are broadcast, and vectors in
one call must be of one width. An argument that ends in `?` may be left out.
";

/// The reference page for every op.
pub fn reference_markdown() -> String {
    let groups = registry().chunk_by(|a, b| a.group == b.group);
    let index = groups.clone().map(|ops| {
        let links: Vec<_> =
            ops.iter().map(|op| format!("[{}](#{})", op.name, op.name.to_lowercase())).collect();
        format!("| {} | {} |\n", ops[0].group, links.join(", "))
    });
    let sections = groups
        .map(|ops| format!("\n## {}\n{}", ops[0].group, ops.iter().map(entry).collect::<String>()));
    format!(
        "{INTRODUCTION}\n| Group | Ops |\n|---|---|\n{}",
        index.chain(sections).collect::<String>()
    )
}

fn entry(op: &Op) -> String {
    let mut text = format!("\n### {}\n\n`{}`\n\n{}\n", op.name, op.signature(), op.doc);
    if op.arguments.iter().any(|argument| !argument.doc.is_empty()) {
        text += "\n| Argument | Type | Meaning |\n|---|---|---|\n";
        text.extend(op.arguments.iter().map(|argument| {
            format!("| `{}` | {} | {} |\n", argument.name, accepts(argument), argument.doc)
        }));
    }
    text.extend(op.examples.first().map(|example| format!("\nExample: `{example}`\n")));
    text
}

fn accepts(argument: &Argument) -> String {
    let kind = (argument.kind != ArgumentKind::Choice).then(|| argument.kind.to_string());
    argument
        .options
        .iter()
        .map(|option| format!("`{option}`"))
        .chain(kind)
        .collect::<Vec<_>>()
        .join(", ")
}
