//! Splits an expression into tokens.

use super::Literal;
use crate::report::Problem;
use crate::source::Span;
use crate::{limits, typography};

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    Literal(Literal),
    Name(&'a str),
    Symbol(&'static str),
    End,
}

/// Longer ones first, so that the first match is right.
const SYMBOLS: [&str; 24] = [
    "||", "&&", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "!", "=", "(", ")", "[",
    "]", "{", "}", ",", ".", ":",
];

/// The words that are literals, and so can name nothing else.
pub(crate) const CONSTANTS: [(&str, Literal); 4] = [
    ("pi", Literal::Number(std::f64::consts::PI)),
    ("tau", Literal::Number(std::f64::consts::TAU)),
    ("true", Literal::Bool(true)),
    ("false", Literal::Bool(false)),
];

pub(crate) fn constant(word: &str) -> Option<Literal> {
    CONSTANTS.iter().find(|(name, _)| *name == word).map(|&(_, literal)| literal)
}

fn starts_name(c: char) -> bool {
    unicode_ident::is_xid_start(c) || c == '_'
}

fn continues_name(c: char) -> bool {
    unicode_ident::is_xid_continue(c) && c != '·'
}

/// Whether an expression could refer to something by this name.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

/// The bytes of `#RGB` or `#RRGGBB`.
pub(crate) fn parse_hex(text: &str) -> Option<[u8; 3]> {
    let digits = text.strip_prefix('#')?.chars().map(|c| c.to_digit(16).map(|digit| digit as u8));
    match digits.collect::<Option<Vec<_>>>()?[..] {
        [r, g, b] => Some([r, g, b].map(|digit| digit * 17)),
        [r, r2, g, g2, b, b2] => Some([r * 16 + r2, g * 16 + g2, b * 16 + b2]),
        _ => None,
    }
}

/// The tokens of the scalar at `span`, the last of them `End`. They are added to `spent`.
pub(super) fn tokens<'a>(
    text: &'a str,
    span: Span,
    spent: &mut usize,
) -> Result<Vec<(Token<'a>, Span)>, Box<Problem>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        *spent += 1;
        if *spent > limits::TOKENS {
            let most = limits::TOKENS;
            let message = format!("the material has more than the limit of {most} tokens");
            return Err(Problem::error(span, message).into());
        }
        let start = text.len() - rest.len();
        let (length, token) = next(rest);
        let span = span.part(start..start + length);
        let problem = |(message, hint): Refusal| {
            Problem::error(span, message).or_hint(|| hint.map(str::to_owned))
        };
        tokens.push((token.map_err(problem)?, span));
        rest = rest[length..].trim_start();
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, span.part(end..end)));
    Ok(tokens)
}

/// A message and a hint.
type Refusal = (String, Option<&'static str>);

/// The length and meaning of the token at the start of `text`.
fn next(text: &str) -> (usize, Result<Token<'_>, Refusal>) {
    let run = |from: usize| {
        text[from..].find(|c| !continues_name(c)).map_or(text.len(), |length| from + length)
    };
    let first = text.chars().next().unwrap_or(' ');
    if text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit()) {
        let length = run(number_length(text));
        (length, number(&text[..length]))
    } else if starts_name(first) || first == '#' {
        let length = run(first.len_utf8());
        (length, word(&text[..length]))
    } else if matches!(first, '"' | '\'')
        && let Some((quoted, _)) = text[1..].split_once(first)
    {
        (quoted.len() + 2, word(quoted))
    } else if text.starts_with("//") || text.starts_with("/*") {
        let hint = "a comment starts with `#`, and cannot be inside an expression";
        (2, Err((format!("unexpected `{}` in an expression", &text[..2]), Some(hint))))
    } else if text.starts_with("**") {
        (2, Err(unexpected('^', "**")))
    } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        (symbol.len(), Ok(Token::Symbol(symbol)))
    } else {
        (first.len_utf8(), Err(unexpected(first, &text[..first.len_utf8()])))
    }
}

fn number_length(text: &str) -> usize {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let skip = |at: usize, any: &[char]| at + usize::from(text[at..].starts_with(any));
    let mantissa = digits(skip(digits(0), &['.']));
    let exponent = skip(mantissa, &['e', 'E']);
    if exponent == mantissa { mantissa } else { digits(skip(exponent, &['+', '-'])) }
}

fn number(text: &str) -> Result<Token<'_>, Refusal> {
    // Authors bring the suffix and the separators from other languages.
    let digits = text.strip_suffix('f').unwrap_or(text);
    match digits.parse().or_else(|_| digits.replace('_', "").parse()) {
        Ok(number) => number_literal(number).map(Token::Literal).map_err(|message| (message, None)),
        Err(_) => {
            let hint = match text.starts_with("0x") {
                true => "write a colour as \"#ff8800\", and a seed in decimal",
                false => "to multiply, write `*` between the factors",
            };
            Err((format!("`{text}` is not a number"), Some(hint)))
        }
    }
}

pub(super) fn number_literal(number: f64) -> Result<Literal, String> {
    if (number as f32).is_finite() {
        Ok(Literal::Number(number))
    } else {
        Err("a number must be finite and at most 3.4e38".to_owned())
    }
}

fn word(text: &str) -> Result<Token<'_>, Refusal> {
    if text.starts_with('#') {
        let color = parse_hex(text).map(|color| Token::Literal(Literal::Color(color)));
        return color.ok_or_else(|| {
            (format!("`{text}` is not a colour"), Some("write `#RGB` or `#RRGGBB`"))
        });
    }
    match constant(text) {
        Some(literal) => Ok(Token::Literal(literal)),
        None if text.len() > limits::NAME_BYTES => Err((name_too_long(), None)),
        None if is_name(text) => Ok(Token::Name(text)),
        None => Err(("only a colour or a name can be in quotes here".to_owned(), None)),
    }
}

fn unexpected(first: char, text: &str) -> Refusal {
    let hint = match first {
        '’' => Some(typography::CURLY_QUOTES),
        '−' | '–' | '—' => Some("replace the dash with a plain minus, `-`"),
        '×' | '·' => Some("multiply with `*`"),
        '^' => Some("for a power, write `pow(x, y)`"),
        '?' => Some("for a choice, write `select(condition, yes, no)`"),
        '&' | '|' => Some("the logical operators are `&&` and `||`"),
        ';' => Some("an expression ends without a semicolon"),
        '"' | '\'' => Some("this quote is never closed"),
        _ if !first.is_ascii() => {
            Some("this may be an invisible or look-alike character; type it again")
        }
        _ => None,
    };
    (format!("unexpected `{}` in an expression", text.escape_debug()), hint)
}

pub(super) fn name_too_long() -> String {
    format!("this name is longer than the limit of {} bytes", limits::NAME_BYTES)
}
