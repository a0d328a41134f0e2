//! What is done to the text of a file before the parser sees it.

use super::visitor::too_large;
use crate::limits;
use crate::report::Spent;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// The text with no byte-order mark, `\n` for every line end, and its accents composed.
pub(crate) fn normalize(text: &str) -> String {
    let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if text.contains(['\t', '\u{feff}']) {
        text = text.split_inclusive('\n').map(tidy_line).collect();
    }
    if text.trim_start().starts_with(['{', '[']) {
        text = join_surrogates(&text);
    }
    if text.is_ascii() { text } else { text.nfc().collect() }
}

/// Joining files leaves byte-order marks at the starts of lines, and a tab that indents nothing is
/// harmless.
fn tidy_line(line: &str) -> String {
    let line = line.trim_start_matches('\u{feff}');
    let is_blank = line.trim_start().chars().next().is_none_or(|first| first == '#');
    if is_blank { line.replace('\t', " ") } else { line.to_owned() }
}

/// JSON escapes a character past U+FFFF as two halves, which YAML refuses.
fn join_surrogates(json: &str) -> String {
    let (mut joined, mut rest) = (String::new(), json);
    while let Some(at) = rest.find("\\u") {
        let half =
            |at: usize| u16::from_str_radix(rest.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
        let halves = half(at).zip(half(at + 6)).map(<[u16; 2]>::from);
        let whole = halves.and_then(|halves| char::decode_utf16(halves).next()?.ok());
        let whole = whole.filter(|whole| whole.len_utf16() == 2);
        joined.push_str(&rest[..if whole.is_some() { at } else { at + 2 }]);
        joined.extend(whole);
        rest = &rest[at + if whole.is_some() { 12 } else { 2 }..];
    }
    joined + rest
}

/// Where and why the parser must not be given this text. It reads a whole document into memory
/// before any visitor can stop it, in time that is quadratic in the depth of brackets.
pub(super) fn screen(text: &str, spent: Spent) -> Option<(usize, String)> {
    let (mut depth, mut marks) = (0usize, spent.values);
    if spent.text_bytes + text.len() > limits::YAML_TEXT_BYTES {
        return Some((0, too_large()));
    }
    text.bytes().enumerate().find_map(|(at, byte)| {
        depth += usize::from(matches!(byte, b'[' | b'{'));
        depth = depth.saturating_sub(matches!(byte, b']' | b'}').into());
        marks += usize::from(matches!(byte, b'[' | b'{' | b',' | b':' | b'?' | b'-'));
        // Each use of a handle is expanded to its prefix, which may be as long as the file.
        if byte == b'%' && text[at..].starts_with("%TAG") && is_line_start(text, at) {
            Some((at, "a material has no use for `%TAG` directives; remove them".to_owned()))
        } else if depth > 4 * limits::NESTING {
            Some((at, limits::too_deep()))
        } else {
            (marks > limits::YAML_VALUES).then(|| (at, too_large()))
        }
    })
}

fn is_line_start(text: &str, at: usize) -> bool {
    at == 0 || text[..at].ends_with(['\n', '\u{85}', '\u{2028}', '\u{2029}'])
}

/// The offset of each `0xRRGGBB`, by the integer that YAML makes of this colour of three.js.
pub(super) fn integer_colors(text: &str) -> FxHashMap<u64, usize> {
    let color = |(at, _)| {
        let word = text[at + 2..].split(|c: char| !c.is_ascii_hexdigit()).next()?;
        let number = u64::from_str_radix(word, 16).ok().filter(|_| word.len() == 6)?;
        // Black is 0 either way.
        (number > 0).then_some((number, at))
    };
    text.match_indices("0x").filter_map(color).collect()
}
