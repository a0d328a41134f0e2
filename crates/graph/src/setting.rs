//! Reads a value for a parameter that comes from outside the material.

use crate::functions::{Functions, Namespace};
use crate::report::Report;
use crate::resolve::Resolver;
use crate::source::{Source, Span};
use crate::yaml::{self, Data, Yaml};
use crate::{lower, syntax, typography};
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
        _ if param.ty.width > 1 && !text.trim_start().starts_with('[') => format!("[{text}]"),
        _ => text.to_owned(),
    };
    let mut report = Report::default();
    report.sources.push(Source::new(&param.name, &spelt));
    let (functions, namespace) = (Functions::new(), Namespace::default());
    let expr = syntax::expression(
        &Yaml { span: Span::default().part(0..spelt.len()), data: Data::Text(spelt) },
        &mut report,
    );
    let term = Resolver::new(&functions, &namespace, &mut report).term(&expr);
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
