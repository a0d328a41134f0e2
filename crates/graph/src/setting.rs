//! Values for parameters that come from outside the material: from text, and back to it.

use crate::functions::{Functions, Namespace};
use crate::report::Report;
use crate::resolve::Resolver;
use crate::source::{Source, Span};
use crate::yaml::{self, Data, Yaml};
use crate::{lower, syntax, typography};
use matgraph_ir::color::{decode_srgb, encode_srgb};
use matgraph_ir::{Kind, Numbers, Param, ParamKind};

/// Text that is no value for a parameter.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`{text}` is not a value for `{name}`: {reason}")]
pub struct BadValue {
    name: String,
    text: String,
    reason: String,
}

/// Reads a value for a parameter, as from a command line: anything that its default could be, or
/// components with commas between them. One number fills a vector.
pub fn parse_value(param: &Param, text: &str) -> Result<Numbers, BadValue> {
    let text = text.trim();
    let refuse =
        |reason: String| BadValue { name: param.name.clone(), text: text.to_owned(), reason };
    if let Some(fix) = typography::stray_character(text) {
        return Err(refuse(fix.to_owned()));
    } else if param.ty.kind == Kind::Bool {
        let truth = yaml::parse_switch(text)
            .ok_or_else(|| refuse("expected `true` or `false`".to_owned()))?;
        return Ok([truth.into(), 0.0, 0.0, 0.0]);
    }
    let is_bare_hex = param.kind == ParamKind::Color
        && text.len() == 6
        && syntax::parse_hex(&format!("#{text}")).is_some();
    let spelt = match text {
        _ if is_bare_hex => format!("#{text}"),
        _ if param.ty.width > 1 && !text.starts_with('[') => format!("[{}]", components(text)),
        _ => text.to_owned(),
    };
    let mut report = Report::default();
    report.sources.push(Source::new(&param.name, &spelt));
    let (functions, namespace) = (Functions::default(), Namespace::default());
    let value = Yaml { span: Span::default().part(0..spelt.len()), data: Data::Text(spelt) };
    let term = Resolver::new(&functions, &namespace, &mut report).read(&value);
    let Some((ty, numbers)) = lower::constant(&term, &functions, &mut report) else {
        let reasons = report
            .take()
            .0
            .into_iter()
            .take(1)
            .flat_map(|error| [error.message].into_iter().chain(error.hint));
        return Err(refuse(reasons.collect::<Vec<_>>().join("; ")));
    };
    if ty.kind != Kind::Float || ![1, param.ty.width].contains(&ty.width) {
        let hint = if text.contains(',') { "; decimals take a point, as in `0.5`" } else { "" };
        return Err(refuse(format!("expected a {}, found a {ty}{hint}", param.ty)));
    } else if param.ty.kind == Kind::Uint && f64::from(numbers[0] as u32) != numbers[0] {
        return Err(refuse(format!(
            "it is a seed, so it must be a whole number from 0 to {}",
            u32::MAX
        )));
    }
    Ok(std::array::from_fn(|index| {
        if index < param.ty.width { numbers[index.min(ty.width - 1)] } else { 0.0 }
    }))
}

/// Plain numbers may stand in parentheses, and with only spaces between them.
fn components(text: &str) -> String {
    let inside = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    let words: Vec<_> = match inside.contains(',') {
        true => inside.split(',').map(str::trim).collect(),
        false => inside.split_whitespace().collect(),
    };
    let are_numbers = words.iter().all(|word| word.parse::<f64>().is_ok());
    if are_numbers { words.join(", ") } else { text.to_owned() }
}

/// The reverse: text for a default that has this value, and leaves the parameter's kind as it is.
pub fn spell_value(param: &Param, value: &Numbers) -> String {
    let number = |&x: &f64| format!("{:?}", x as f32).trim_end_matches(".0").to_owned();
    let list = |numbers: &[f64]| numbers.iter().map(number).collect::<Vec<_>>().join(", ");
    match (param.kind, &value[..param.ty.width]) {
        (ParamKind::Switch, _) => (value[0] != 0.0).to_string(),
        (ParamKind::Seed, _) => (value[0] as u32).to_string(),
        (ParamKind::Color, &[r, g, b]) => {
            let encoded = [r, g, b].map(encode_srgb);
            let levels @ [r, g, b] = encoded.map(|x| (x * 255.0).round() as u8);
            let is_level = |(level, x): (u8, &f64)| {
                (decode_srgb(f64::from(level) / 255.0) - x).abs() <= 1e-6 * x.abs()
            };
            if levels.into_iter().zip(value).all(is_level) {
                format!("#{r:02x}{g:02x}{b:02x}")
            } else {
                format!("srgb({})", list(&encoded))
            }
        }
        (_, [only]) => number(only),
        (_, numbers) => format!("[{}]", list(numbers)),
    }
}
