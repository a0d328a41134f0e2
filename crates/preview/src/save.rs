//! Writes values into a material's text as its defaults, and leaves every other byte alone.

use crate::Subject;
use crate::spans::{Node, parse};
use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use matgraph_graph::{FileAccess, load_text, spell_value};
use matgraph_ir::{Numbers, Param, ParamKind};
use std::{ops::Range, path::Path};
use unicode_normalization::UnicodeNormalization;

type Edit = (Range<usize>, String);

/// The bytes of the subject's file, with its values as the defaults.
pub(crate) fn with_values(bytes: &[u8], path: &Path, subject: &Subject) -> Result<Vec<u8>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (text, _) = encoding.decode_without_bom_handling(&bytes[mark..]);
    let (tree, params) = (parse(&text)?, &subject.loaded.program.params);
    let section = tree.find(|key| key.eq_ignore_ascii_case("params"));
    let mut edits = Vec::new();
    for (param, value) in params.iter().zip(&subject.bindings.params) {
        if !is_same(value, &param.default) {
            let written =
                section.and_then(|section| section.find(|key| key.nfc().eq(param.name.chars())));
            edits.extend(edit(written, param, value, &text).with_context(|| {
                format!(
                    "`{}` is shared through an anchor or is not a plain value; edit it in the file",
                    param.name
                )
            })?);
        }
    }
    edits.sort_by_key(|(range, _)| range.start);
    let mut text = text.into_owned();
    edits.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));

    let reloaded = load_text(&text, &path.to_string_lossy(), FileAccess::Allowed)
        .context("these values would break the file")?;
    let defaults = reloaded.program.bindings().params;
    ensure!(
        defaults.len() == params.len()
            && defaults.iter().zip(&subject.bindings.params).all(|(a, b)| is_same(a, b)),
        "the file would not give these values back; edit it by hand"
    );
    let mut saved = bytes[..mark].to_vec();
    if encoding == UTF_8 {
        saved.extend(text.bytes());
    } else {
        let unit = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        saved.extend(text.encode_utf16().flat_map(unit));
    }
    Ok(saved)
}

/// Whether a shader would get the same numbers, as floats or as seeds.
fn is_same(a: &Numbers, b: &Numbers) -> bool {
    a.iter().zip(b).all(|(&a, &b)| a as f32 == b as f32 && a as u32 == b as u32)
}

fn edit(written: Option<&Node>, param: &Param, value: &Numbers, text: &str) -> Option<Vec<Edit>> {
    let mut written = written?;
    if let Node::Map(_) = written {
        written = written.find(|key| key.eq_ignore_ascii_case("default"))?;
    }
    let replace = |node: &Node, new: String| {
        let Node::Leaf(_, range) = node else { return None };
        let quote = match text[range.clone()].chars().next() {
            Some('\'') => "'",
            Some('"') => "\"",
            _ if param.kind == ParamKind::Color => "\"",
            _ => "",
        };
        Some((range.clone(), format!("{quote}{new}{quote}")))
    };
    match written {
        // Item by item, which keeps the layout and the comments of a list.
        Node::List(items) if items.len() == param.ty.width => (0..items.len())
            .filter(|&index| value[index] as f32 != param.default[index] as f32)
            .map(|index| replace(&items[index], (value[index] as f32).to_string()))
            .collect(),
        _ => Some(vec![replace(written, spell_value(param, value))?]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use matgraph_graph::parse_value;

    const OUTPUTS: &str = "\noutputs: { value: 1 }\n";

    fn save(text: &str, encode: fn(&str) -> Vec<u8>, values: &[(usize, &str)]) -> Result<Vec<u8>> {
        let loaded = load_text(text, "a.yaml", FileAccess::Denied)?;
        let mut bindings = loaded.program.bindings();
        for &(index, value) in values {
            bindings.params[index] = parse_value(&loaded.program.params[index], value)?;
        }
        with_values(
            &encode(text),
            Path::new("a.yaml"),
            &Subject { loaded: loaded.into(), bindings },
        )
    }

    #[test]
    fn only_the_value_changes() {
        for (before, value, after) in [
            ("params:\n  a:   1.50  # é\n  b: 1.50", "2", "params:\n  a:   2  # é\n  b: 1.50"),
            ("# 日本\r\nPARAMS:\r\n  a: tau / 4\r\n", "-1", "# 日本\r\nPARAMS:\r\n  a: -1\r\n"),
            ("params: {a: {min: 0, Default: 1 }}", ".25", "params: {a: {min: 0, Default: 0.25 }}"),
            ("params:\n  a: '#fff'  # c", "#102030", "params:\n  a: '#102030'  # c"),
            ("params:\n  a: srgb(1, 0, 0) # c", "#102030", "params:\n  a: \"#102030\" # c"),
            (
                "params:\n  a:\n  - pi # x\n  - 2.0 # y",
                "pi, 3",
                "params:\n  a:\n  - pi # x\n  - 3 # y",
            ),
            ("params:\n  a: \"1\" # \"c\"", "2", "params:\n  a: \"2\" # \"c\""),
            ("params:\n  a: vec2(1)", "1, 3", "params:\n  a: [1, 3]"),
            ("params:\n  \"a\": on", "false", "params:\n  \"a\": false"),
            (
                "version: &one 1\nparams:\n  a: *one # c",
                "4",
                "version: &one 1\nparams:\n  a: 4 # c",
            ),
        ] {
            let saved = save(&format!("{before}{OUTPUTS}"), |text| text.into(), &[(0, value)]);
            assert_eq!(String::from_utf8(saved.unwrap()).unwrap(), format!("{after}{OUTPUTS}"));
        }
    }

    #[test]
    fn the_encoding_and_its_mark_stay() {
        let encoders: [fn(&str) -> Vec<u8>; 3] = [
            |text| format!("\u{feff}{text}").into(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        for encode in encoders {
            let saved = save(&format!("params: {{ é: 1 }}{OUTPUTS}"), encode, &[(0, "20")]);
            assert_eq!(saved.unwrap(), encode(&format!("params: {{ é: 20 }}{OUTPUTS}")));
        }
    }

    #[test]
    fn a_shared_value_is_refused() {
        for params in ["a: &x 1\n  b: *x", "a: &x { default: 1 }\n  b: { <<: *x }"] {
            let saved =
                save(&format!("params:\n  {params}{OUTPUTS}"), |text| text.into(), &[(0, "2")]);
            assert!(saved.unwrap_err().to_string().contains("`a` is shared"));
        }
    }
}
