//! Parsers for the values of flags. Each error says what would have been right.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use matgraph_files::Format;
use std::{ops::RangeInclusive, path::PathBuf};

type Parsed<T> = Result<T, String>;

/// The longest side of an image.
const LONGEST_SIDE: u32 = 65536;

/// Windows's shell passes single quotes on.
fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).map_or(text, str::trim)
}

/// Says that `text` is not what was `expected`, and why if its characters tell.
fn refusal(text: &str, expected: &str) -> String {
    let cause = matgraph_graph::stray_character(text).map(|fix| format!("; {fix}"));
    format!("`{text:.40}` is not {expected}{}", cause.unwrap_or_default())
}

/// A number that a float32 can hold, at full precision.
pub fn number(text: &str) -> Parsed<f64> {
    let text = unquoted(text);
    let has_comma = |word: &str| word.replacen(',', ".", 1).parse::<f64>().is_ok();
    match text.parse().or_else(|_| text.replace(['\u{2212}', '\u{2013}'], "-").parse::<f64>()) {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        Ok(_) => Err(refusal(text, "a finite float32")),
        Err(_) if has_comma(text) => {
            Err(format!("`{text}` has a decimal comma; write {}", text.replace(',', ".")))
        }
        Err(_) => Err(refusal(text, "a number")),
    }
}

/// A whole number within a range. Scripts that divide one write it as `512.0`.
pub fn count(range: RangeInclusive<u32>) -> impl Fn(&str) -> Parsed<u32> + Clone {
    move |text| {
        let is_count = |&x: &f64| f64::from(x as u32) == x && range.contains(&(x as u32));
        let count = number(text).ok().filter(is_count).map(|count| count as u32);
        let (least, most) = (range.start(), range.end());
        count.ok_or_else(|| refusal(text.trim(), &format!("a whole number from {least} to {most}")))
    }
}

/// One of some words, in any letter case if the flag allows that.
pub fn choice<T: Copy + Send + Sync>(
    words: &'static [(&str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words.iter().map(|&(word, _)| word)).try_map(|given| {
        let found = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&given));
        found.map(|&(_, value)| value).ok_or("there is no such choice")
    })
}

/// The bits of a channel.
pub fn bits() -> impl TypedValueParser<Value = u8> {
    choice(&[("8", 8), ("16", 16)])
}

/// The items of a list, split at semicolons or spaces where that shows a comma to be decimal.
fn list<T>(text: &str, item: impl Fn(&str) -> Parsed<T>) -> Parsed<Vec<T>> {
    let text = unquoted(text).trim_matches(['(', ')', '[', ']']).trim();
    if text.contains(';') {
        text.split(';').map(item).collect()
    } else if text.contains(char::is_whitespace) && !text.contains(" ,") {
        text.split_whitespace().map(|word| item(word.trim_end_matches(','))).collect()
    } else {
        text.split(',').map(item).collect()
    }
}

fn four<T>(text: &str, item: impl Fn(&str) -> Parsed<T>, form: &str) -> Parsed<[T; 4]> {
    list(text, item)?
        .try_into()
        .map_err(|found: Vec<T>| miscounted(&format!("the four numbers {form}"), found.len()))
}

fn miscounted(form: &str, found: usize) -> String {
    format!("expected {form}, found {found} numbers (decimals take a point, as in 0.5)")
}

/// `N` or `WxH`.
pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let (text, side) = (unquoted(text), count(1..=LONGEST_SIDE));
    let sides = text.split_once(['x', 'X', '×', '*']).filter(|(_, height)| !height.is_empty());
    let (width, height) = sides.unwrap_or((text, text));
    Ok([side(width)?, side(height)?])
}

/// `U0,V0,U1,V1`.
pub fn region(text: &str) -> Parsed<[f64; 4]> {
    let region @ [u0, v0, u1, v1] = four(text, number, "U0,V0,U1,V1")?;
    if u0 == u1 || v0 == v1 {
        Err("the region has no area: U1 must differ from U0, and V1 from V0".into())
    } else {
        Ok(region)
    }
}

/// `X,Y,W,H`.
pub fn window(text: &str) -> Parsed<[u32; 4]> {
    let window @ [_, _, width, height] = four(text, count(0..=LONGEST_SIDE), "X,Y,W,H")?;
    if width == 0 || height == 0 {
        Err("a window needs at least one pixel each way".into())
    } else {
        Ok(window)
    }
}

/// `LOW,HIGH`.
pub fn range(text: &str) -> Parsed<[f64; 2]> {
    match list(text, number)?[..] {
        [low, high] if (low as f32) < high as f32 => Ok([low, high]),
        [_, _] => Err("LOW must be below HIGH, as a float32 holds them".into()),
        ref found => Err(miscounted("LOW,HIGH", found.len())),
    }
}

/// The coordinates of one point.
#[derive(Clone, Debug)]
pub struct Point(pub Vec<f64>);

/// `X,Y` or `X,Y,Z`.
pub fn point(text: &str) -> Parsed<Point> {
    let coordinates = list(text, number)?;
    match coordinates.len() {
        2 | 3 => Ok(Point(coordinates)),
        found => Err(miscounted("X,Y or X,Y,Z", found)),
    }
}

/// `NAME=VALUE`. Only the material knows what the value should be.
pub fn assignment(text: &str) -> Parsed<(String, String)> {
    let pair = unquoted(text).split_once('=');
    let pair = pair.filter(|(name, _)| matgraph_graph::stray_character(name).is_none());
    let (name, value) = pair.ok_or_else(|| refusal(text, "NAME=VALUE, as in scale=2"))?;
    Ok((name.trim().into(), unquoted(value).into()))
}

/// A path whose extension is one of `formats`.
pub fn path_in(formats: &'static [Format]) -> impl Fn(&str) -> Parsed<(PathBuf, Format)> + Clone {
    move |text| match Format::of(text.as_ref()) {
        Some(format) if formats.contains(&format) => Ok((text.into(), format)),
        _ => {
            let extensions: Vec<_> =
                formats.iter().map(|format| format!(".{}", format.extension())).collect();
            Err(format!("the name must end in {}", extensions.join(" or ")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_read_alike_however_they_were_typed() {
        for text in ["0.5,-2", "(0.5, -2)", "[ .5 , -2e0 ]", "'0.5,−2'", "0.5 -2", "0.5;-2"] {
            assert_eq!(point(text).unwrap().0, [0.5, -2.0], "{text}");
        }
        for text in ["64x32", "64 X 32", "64×32", "64*32", "'64x32'", "64.0x32.0"] {
            assert_eq!(size(text), Ok([64, 32]), "{text}");
        }
        for text in ["tint=#f80", "'tint=#f80'", "tint = '#f80'"] {
            assert_eq!(assignment(text), Ok(("tint".into(), "#f80".into())), "{text}");
        }
    }

    #[test]
    fn errors_name_their_cause() {
        for (error, cause) in [
            (number("0,5").err(), "decimal comma"),
            (point("0,5;2").err(), "decimal comma"),
            (point("0,5, 2").err(), "decimal comma"),
            (point("0,5,0,25").err(), "decimals take a point"),
            (range("0,5,1").err(), "decimals take a point"),
            (size("“64”").err(), "curly quotes"),
            (assignment("“scale=2”").err(), "curly quotes"),
            (size("65537").err(), "from 1 to 65536"),
            (size("16px").err(), "`16px`"),
            (count(1..=9)("“2”").err(), "curly quotes"),
            (size("1.5").err(), "whole number"),
        ] {
            assert!(error.as_ref().is_some_and(|error| error.contains(cause)), "{error:?}");
        }
    }
}
