//! Reads any YAML value as an expression: text is parsed, a mapping with `op` is a call, and one
//! without is a record.

use super::{Argument, Expr, ExprKind, Literal, is_name, lexer, parser};
use crate::limits;
use crate::report::{Problem, Report};
use crate::yaml::{self, Data, Entry, Name, Yaml};

pub(crate) fn expression(value: &Yaml, report: &mut Report) -> Expr {
    let span = value.span;
    let kind = match &value.data {
        Data::Invalid => Ok(ExprKind::Invalid),
        Data::Null => Err(Problem::error(span, "this value is empty")),
        Data::Bool(truth) => Ok(ExprKind::Literal(Literal::Bool(*truth))),
        Data::Number(number) => lexer::number_literal(*number)
            .map(ExprKind::Literal)
            .map_err(|why| Problem::error(span, why)),
        Data::Text(_) if report.spent.tokens > limits::TOKENS => Ok(ExprKind::Invalid),
        Data::Text(text) => parser::parse(text, span, &mut report.spent.tokens)
            .map(|expr| expr.kind)
            .map_err(|problem| *problem),
        Data::List(items) => {
            Ok(ExprKind::List(items.iter().map(|item| expression(item, report)).collect()))
        }
        Data::Map(entries) => Ok(mapping(entries, report)),
    };
    let kind = kind.unwrap_or_else(|problem| {
        let problem = problem.or_hint(|| yaml::hex_comment_hint(span, report));
        report.add(problem);
        ExprKind::Invalid
    });
    Expr { kind, span }
}

fn mapping(entries: &[Entry], report: &mut Report) -> ExprKind {
    if entries.iter().filter(|entry| !check_name(entry, report)).count() > 0 {
        return ExprKind::Invalid;
    }
    let op = entries.iter().position(|entry| entry.key.text.eq_ignore_ascii_case("op"));
    let others = entries.iter().enumerate().filter(|&(index, _)| Some(index) != op);
    let fields: Vec<_> =
        others.map(|(_, entry)| (entry.key.clone(), expression(&entry.value, report))).collect();
    let Some(op) = op.map(|index| &entries[index].value) else { return ExprKind::Record(fields) };
    let Some(text) = op.scalar().or_else(|| op.mismatch("the name of an op", report)) else {
        return ExprKind::Invalid;
    };
    let arguments = fields.into_iter().map(|(name, value)| Argument { name: Some(name), value });
    ExprKind::Call(Name { text: text.trim().to_owned(), span: op.span }, arguments.collect())
}

/// Whether the key of an entry is a name; reports it if not.
pub(crate) fn check_name(entry: &Entry, report: &mut Report) -> bool {
    let Name { text, span } = &entry.key;
    let problem = if lexer::constant(text).is_some() {
        Problem::error(*span, format!("`{text}` is a built-in constant"))
            .hint("choose another name")
    } else if text.len() > limits::NAME_BYTES {
        Problem::error(*span, lexer::name_too_long())
    } else if !is_name(text) {
        let problem = Problem::error(*span, format!("`{text}` is not a valid name"))
            .or_hint(|| yaml::stray_key_hint(entry));
        problem.hint("a name has letters, digits and `_`, and does not start with a digit")
    } else {
        return true;
    };
    report.add(problem);
    false
}
