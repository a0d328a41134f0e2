//! Parsers for the values of flags. Each error says what would have been right.

use crate::files::Format;
use std::path::PathBuf;

type Parsed<T> = Result<T, String>;

/// The longest side of an image.
const LONGEST_SIDE: u32 = 65536;

/// A number that a float32 can hold, at full precision.
pub fn number(text: &str) -> Parsed<f64> {
    let text = text.trim();
    match text.replace('\u{2212}', "-").parse::<f64>() {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        Ok(_) => Err(format!("`{text}` is not a finite float32")),
        Err(_) if text.replacen(',', ".", 1).parse::<f64>().is_ok() => {
            Err(format!("`{text}` has a decimal comma; write {}", text.replace(',', ".")))
        }
        Err(_) => Err(format!("`{text}` is not a number")),
    }
}

fn pixels(text: &str) -> Parsed<u32> {
    let count = text.trim().parse().ok().filter(|&count| count <= LONGEST_SIDE);
    count.ok_or_else(|| {
        format!("`{}` is not a whole number of pixels up to {LONGEST_SIDE}", text.trim())
    })
}

fn list<T>(text: &str, item: impl Fn(&str) -> Parsed<T>) -> Parsed<Vec<T>> {
    text.trim().trim_matches(['(', ')', '[', ']']).split(',').map(item).collect()
}

fn four<T>(text: &str, item: impl Fn(&str) -> Parsed<T>, form: &str) -> Parsed<[T; 4]> {
    list(text, item)?
        .try_into()
        .map_err(|found: Vec<T>| format!("expected the four numbers {form}, found {}", found.len()))
}

/// `N` or `WxH`.
pub fn size(text: &str) -> Parsed<[u32; 2]> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let size = [pixels(width)?, pixels(height)?];
    if size.contains(&0) {
        Err("an image needs at least one pixel each way".into())
    } else {
        Ok(size)
    }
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
    let window @ [_, _, width, height] = four(text, pixels, "X,Y,W,H")?;
    if width == 0 || height == 0 {
        Err("a window needs at least one pixel each way".into())
    } else {
        Ok(window)
    }
}

/// `LOW,HIGH`.
pub fn range(text: &str) -> Parsed<[f64; 2]> {
    match list(text, number)?[..] {
        [low, high] if low < high => Ok([low, high]),
        _ => Err("expected LOW,HIGH with LOW below HIGH".into()),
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
        found => Err(format!(
            "expected X,Y or X,Y,Z, found {found} numbers (decimals take a point, as in 0.5)"
        )),
    }
}

/// `NAME=VALUE`. Only the material knows what the value should be.
pub fn assignment(text: &str) -> Parsed<(String, String)> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, as in scale=2")?;
    Ok((name.trim().into(), value.trim().into()))
}

/// A path whose extension is one of `formats`.
pub fn path_in(formats: &'static [Format]) -> impl Fn(&str) -> Parsed<(PathBuf, Format)> + Clone {
    move |text| match Format::of(text.as_ref()) {
        Some(format) if formats.contains(&format) => Ok((text.into(), format)),
        _ => {
            let extensions: Vec<_> =
                formats.iter().map(|format| format!(".{format:?}").to_lowercase()).collect();
            Err(format!("the name must end in {}", extensions.join(" or ")))
        }
    }
}
