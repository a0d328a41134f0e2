//! Materials with their expected diagnostics written inside them.
//!
//! In `tests/diagnostics`, `=== title` starts a material, and
//! `#~ COLUMN SEVERITY: MESSAGE | HINT OR NOTE` expects a diagnostic on the line above. The texts
//! are substrings. Any diagnostic that is not expected fails the test.

use crate::try_load;
use matgraph_graph::Diagnostic;

fn is_expected(diagnostic: &Diagnostic, &(line, expectation): &(usize, &str)) -> bool {
    let (column, rest) = expectation.split_once(' ').unwrap();
    let (severity, rest) = rest.split_once(": ").unwrap();
    let (message, extra) = rest.split_once(" | ").unwrap_or((rest, ""));
    (diagnostic.location.line, diagnostic.location.column) == (line, column.parse().unwrap())
        && format!("{:?}", diagnostic.severity).eq_ignore_ascii_case(severity)
        && diagnostic.message.contains(message)
        && (extra.is_empty()
            || diagnostic.hint.iter().chain(&diagnostic.notes).any(|text| text.contains(extra)))
}

fn check(cases: &str) {
    let mut failures = Vec::new();
    for case in cases.split("=== ").skip(1) {
        let (title, body) = case.split_once('\n').unwrap();
        let (mut lines, mut expected) = (Vec::new(), Vec::new());
        for line in body.lines() {
            match line.strip_prefix("#~ ") {
                Some(expectation) => expected.push((lines.len(), expectation)),
                None => lines.push(line),
            }
        }
        let found = match try_load(&lines.join("\n")) {
            Ok(loaded) => [&loaded.warnings[..], &loaded.snaps[..]].concat(),
            Err(errors) => errors.to_vec(),
        };
        for diagnostic in found {
            match expected.iter().position(|expectation| is_expected(&diagnostic, expectation)) {
                Some(index) => _ = expected.remove(index),
                None => failures.push(format!("{title}: unexpected\n{diagnostic}")),
            }
        }
        failures.extend(
            expected.iter().map(|(line, text)| format!("{title}: missing on line {line}: {text}")),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

#[test]
fn yaml() {
    check(include_str!("../diagnostics/yaml.cases"));
}

#[test]
fn names() {
    check(include_str!("../diagnostics/names.cases"));
}

#[test]
fn types() {
    check(include_str!("../diagnostics/types.cases"));
}

#[test]
fn checks() {
    check(include_str!("../diagnostics/checks.cases"));
}

#[test]
fn they_print_like_rustc() {
    let errors = try_load("nodes:\n  grain: 1\noutputs:\n  value: grian * 2").unwrap_err();
    let expected = "\
error: unknown name `grian`
 --> test.yaml:4:10
  |
4 |   value: grian * 2
  |          ^^^^^
  |
  = help: did you mean `grain`?";
    assert_eq!(errors.to_string(), expected);
}

#[test]
fn text_from_the_file_cannot_control_the_terminal() {
    let errors = try_load(r#"{ "a\e[2J:b": , outputs: { value: 1 } }"#).unwrap_err();
    assert!(!errors.to_string().contains('\x1b'), "{errors}");
}

#[test]
fn a_control_character_is_located_and_named() {
    let errors = try_load("outputs:\n  value: 1\n\x1a").unwrap_err();
    assert_eq!((errors[0].location.line, errors[0].location.column), (3, 1));
    assert!(errors[0].message.contains("U+001A"), "{errors}");
}
