//! Marks of keyboards, locales and word processors that look right and mean something else.

use std::ops::Range;

pub(crate) const CURLY_QUOTES: &str = "replace the curly quotes with straight ones";
pub(crate) const DECIMAL_COMMA: &str = "write decimals with a point, as in `0.5`, not a comma";
pub(crate) const PLAIN_SPACE: &str = "replace the non-breaking space with a plain one";

/// The fix, if some text that could not be read holds a character that explains why.
pub fn stray_character(text: &str) -> Option<&'static str> {
    text.chars().find_map(|c| match c {
        // A right single quote alone is an apostrophe.
        '“' | '”' | '„' | '‘' | '«' => Some(CURLY_QUOTES),
        '\u{a0}' | '\u{202f}' => Some(PLAIN_SPACE),
        '：' | '，' | '（' | '）' | '\u{3000}' => {
            Some("replace the full-width punctuation or space with the plain kind")
        }
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {
            Some("this holds an invisible character; type it again")
        }
        _ => None,
    })
}

/// The inside of a pair of brackets.
#[derive(Default)]
struct List {
    is_spaced: bool,
    /// Pairs of whole numbers with only a comma between them.
    tight: Vec<Range<usize>>,
}

/// Where a comma within brackets is probably decimal, as in `[0,5, 0,25]` and `fbm(uv * 2,5)`. These
/// parse, so only the spacing tells: an author who means `vec3(1,0,0)` puts no space anywhere.
pub(crate) fn decimal_commas(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut open, mut found) = (text.as_bytes(), Vec::<List>::new(), Vec::new());
    let mut is_comment = false;
    for (at, &byte) in bytes.iter().enumerate() {
        let [before, after] =
            [at.wrapping_sub(1), at + 1].map(|at| *bytes.get(at).unwrap_or(&b' '));
        match (byte, open.last_mut()) {
            (b'\n', _) => {
                open.clear();
                is_comment = false;
            }
            _ if is_comment => {}
            (b'#', _) => is_comment = before.is_ascii_whitespace(),
            (b'(' | b'[', _) => open.push(List::default()),
            (b')' | b']', _) => found.extend(
                open.pop().filter(|list| list.is_spaced).into_iter().flat_map(|list| list.tight),
            ),
            (b' ', Some(list)) => {
                list.is_spaced |= !b"([".contains(&before) && !b")]".contains(&after)
            }
            (b',', Some(list)) => list.tight.extend(tight_pair(text, at)),
            _ => {}
        }
    }
    found
}

fn tight_pair(text: &str, comma: usize) -> Option<Range<usize>> {
    let before = text[..comma].trim_end_matches(|c: char| c.is_ascii_digit());
    let after = text[comma + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
    let range = before.len()..text.len() - after.len();
    let is_pair = range.start < comma && range.end > comma + 1;
    let is_whole = !before.ends_with(|c: char| c.is_alphabetic() || "._".contains(c))
        && after.trim_start().starts_with([',', ')', ']', '+', '-', '*', '/']);
    (is_pair && is_whole).then_some(range)
}
