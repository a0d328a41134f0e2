//! Recognises the ways in which YAML reads something other than what the author meant.

use super::{Data, Entry, Yaml};
use crate::report::{Problem, Report};
use crate::source::{FileId, Span};
use crate::syntax::parse_hex;
use crate::typography::{self, DECIMAL_COMMA, PLAIN_SPACE};

/// The parser's own error, with its likely cause.
pub(super) fn explain(error: &serde_yaml::Error, text: &str, file: FileId) -> Problem {
    let offset = text.floor_char_boundary(error.location().map_or(0, |location| location.index()));
    let full = error.to_string();
    let message = full.split(" at line ").next().unwrap_or(&full);
    // Errors of the visitor come after the path of keys that leads to them.
    let message = message.rsplit_once(": ").map_or(message, |(_, message)| message);
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let line = text[line_start..].lines().next().unwrap_or("");

    // The parser gives no line for these.
    if message.contains("control characters")
        && let Some((at, found)) = text.char_indices().find(|&(_, c)| is_forbidden(c))
    {
        let message = format!("YAML does not allow the character U+{:04X}", u32::from(found));
        // Zeros come from UTF-16 with no byte-order mark.
        let hint = if text.contains('\0') { "save the file as UTF-8" } else { "delete it" };
        return Problem::error(Span::at(file, at), message).hint(hint);
    }
    // A comment inside brackets swallows the closing one, so the parser fails further down.
    if full.contains("flow")
        && let Some((at, color)) = bracketed_color(text)
    {
        let problem = Problem::error(
            Span::at(file, at),
            format!("YAML read `{color}` as the start of a comment"),
        );
        return problem.hint(format!("put the colour in quotes: \"{color}\""));
    }
    // It hides a key or an indent, which may fail on a later line too.
    let structural = |&(at, _): &(usize, &str)| text[..at].ends_with([':', '\n', ' ']);
    if let Some((at, _)) = text[..line_start + line.len()].match_indices('\u{a0}').find(structural)
    {
        return Problem::error(
            Span::at(file, at),
            "YAML does not take a non-breaking space for a space",
        )
        .hint(PLAIN_SPACE);
    }
    if message.contains("the limit") {
        return Problem::error(Span::at(file, offset), message);
    }
    let hint = if line.contains('\t') {
        Some("YAML does not allow tabs here; indent with spaces")
    } else if let Some(hint) = typography::stray_character(line) {
        Some(hint)
    } else if text.lines().any(|line| line.trim_start().starts_with("//")) {
        Some("a comment starts with `#`, not `//`")
    } else if message.contains("sequence entries") {
        Some(
            "YAML reads `- ` as an item of a list; write a negative value with no space, as in `-x`",
        )
    } else if line.trim_start().starts_with("```") {
        Some("remove the Markdown fence around the material")
    } else if message.contains("mapping values") {
        Some("check the indentation, and put a value that contains `: ` in quotes")
    } else if message.contains("did not find expected") {
        Some(
            "check the indentation and brackets; an expression that starts with `[`, `{` or a quote must be quoted whole",
        )
    } else {
        None
    };
    Problem::error(Span::at(file, offset), format!("invalid YAML: {message}"))
        .or_hint(|| hint.map(str::to_owned))
}

fn is_forbidden(c: char) -> bool {
    (c.is_control() && !"\t\n\u{85}".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// What PyYAML's `dump` makes of a NumPy number, an `OrderedDict` or the like.
pub(super) fn python_object(text: &str, file: FileId) -> Option<Problem> {
    let at = text.find("!!python/object")?;
    let is_comment = text[..at].rsplit('\n').next()?.contains('#');
    let hint =
        "convert it with `float()`, `.tolist()` or `dict()`, and write with `yaml.safe_dump`";
    (!is_comment)
        .then(|| Problem::error(Span::at(file, at), "this is a pickled Python object").hint(hint))
}

/// The first unquoted hex colour that follows an open bracket on its line.
fn bracketed_color(text: &str) -> Option<(usize, &str)> {
    let mut line_start = 0;
    text.split_inclusive('\n').find_map(|line| {
        let start = line_start;
        line_start += line.len();
        let open = line.find(['[', '{'])?;
        let is_bare = |&(at, _): &(usize, &str)| at > open && !line[..at].ends_with(['"', '\'']);
        let (at, _) = line.match_indices('#').find(is_bare)?;
        Some((start + at, leading_color(&line[at..])?))
    })
}

fn leading_color(text: &str) -> Option<&str> {
    let digits = text.strip_prefix('#')?;
    let color = &text[..=digits.find(|c: char| !c.is_alphanumeric()).unwrap_or(digits.len())];
    parse_hex(color).map(|_| color)
}

/// The fix, if a value ends at `span` because a hex colour was read as a comment.
pub(crate) fn hex_comment_hint(span: Span, report: &Report) -> Option<String> {
    if report.is_full() {
        return None;
    }
    let color = leading_color(report.source(span).rest_of_line(span).trim_start())?;
    Some(format!("YAML read `{color}` as a comment; put it in quotes: \"{color}\""))
}

/// Why a key that has no value might be there.
pub(crate) fn stray_key_hint(Entry { key, value }: &Entry) -> Option<String> {
    if !value.is_null() {
        None
    } else if key.text.bytes().all(|byte| byte.is_ascii_digit()) {
        Some(DECIMAL_COMMA.to_owned())
    } else {
        let comma = "inside `{ }` a comma ends the value; put text that has one in quotes";
        missing_space(&key.text).or_else(|| Some(comma.to_owned()))
    }
}

/// Why a scalar might not be the number or mapping that was expected.
pub(super) fn scalar_hint(text: &str) -> Option<String> {
    let is_decimal = text.contains(',') && text.replace(',', ".").parse::<f64>().is_ok();
    is_decimal.then(|| DECIMAL_COMMA.to_owned()).or_else(|| missing_space(text))
}

fn missing_space(text: &str) -> Option<String> {
    let (key, value) = text.split_once(':')?;
    Some(format!("put a space after the colon: `{key:.40}: {value:.40}`"))
}

/// Reports `[mix(a, b, t)]`, which YAML splits at every comma.
pub(super) fn rejoin_items(items: &mut Vec<Yaml>, report: &mut Report) {
    rejoin(items, |item| item, Yaml::scalar, report);
}

/// The same for `{v: mix(a, b, t)}`, where the pieces become keys with no value.
pub(super) fn rejoin_entries(entries: &mut Vec<Entry>, report: &mut Report) {
    let piece = |entry: &Entry| entry.value.is_null().then(|| entry.key.text.clone());
    rejoin(entries, |entry| &mut entry.value, piece, report);
}

fn rejoin<T>(
    all: &mut Vec<T>,
    value: fn(&mut T) -> &mut Yaml,
    piece: fn(&T) -> Option<String>,
    report: &mut Report,
) {
    let unclosed =
        |text: &str| text.matches('(').count() as isize - text.matches(')').count() as isize;
    let mut rest = std::mem::take(all).into_iter().peekable();
    while let Some(mut first) = rest.next() {
        let Yaml { data, span } = value(&mut first);
        if let Data::Text(text) = data {
            let (mut open, mut joined) = (unclosed(text), None);
            while open > 0
                && let Some(piece) = rest.peek().and_then(piece)
            {
                open += unclosed(&piece);
                joined.get_or_insert_with(|| text.clone()).extend([", ", &piece]);
                rest.next();
            }
            if let Some(joined) = joined {
                let hint = format!(
                    "put it in quotes, \"{joined:.80}\", or use block style, one entry to a line"
                );
                report.add(Problem::error(*span, "YAML split this call at its commas").hint(hint));
                *data = Data::Invalid;
            }
        }
        all.push(first);
    }
}
