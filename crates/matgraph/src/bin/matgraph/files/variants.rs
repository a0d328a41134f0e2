//! Sets of parameter values, from YAML or JSON: a list of them, or a mapping from names to them.

use anyhow::{Context, Result, bail, ensure};
use serde_yaml::Value;
use std::path::Path;

/// One set.
#[derive(Default)]
pub struct Variant {
    /// What to add to the material's name.
    pub name: Option<String>,
    /// Parameters and values, as `--set` takes them.
    pub values: Vec<(String, String)>,
}

/// Reads a file of variants.
pub fn read(path: &Path) -> Result<Vec<Variant>> {
    let variants = std::fs::read(path).map_err(Into::into).and_then(|bytes| parse(&bytes));
    variants.with_context(|| format!("cannot read variants from {}", path.display()))
}

fn parse(bytes: &[u8]) -> Result<Vec<Variant>> {
    let mut document: Value = serde_yaml::from_str(&encoding_rs::UTF_8.decode(bytes).0)?;
    document.apply_merge()?;
    let sets: Vec<_> = match document {
        Value::Mapping(sets) => sets.into_iter().collect(),
        Value::Sequence(sets) => (1u64..).zip(sets).map(name_listed).collect(),
        _ => Vec::new(),
    };
    ensure!(!sets.is_empty(), "expected a list like `- {{ name: dark, scale: 2 }}`");
    sets.iter().map(|(name, set)| variant(spell(name).context("a name")?, set)).collect()
}

/// A set in a list goes by its `name`, or else by its number.
fn name_listed((number, mut set): (u64, Value)) -> (Value, Value) {
    let name = set.as_mapping_mut().and_then(|set| set.shift_remove("name"));
    (name.unwrap_or(number.into()), set)
}

fn variant(name: String, set: &Value) -> Result<Variant> {
    let Some(set) = set.as_mapping() else { bail!("`{name}` must map parameters to values") };
    let pair = |(param, value)| {
        let param = spell(param)?;
        let value = spell(value).with_context(|| format!("`{param}` of `{name}`"))?;
        Ok((param, value))
    };
    Ok(Variant { values: set.iter().map(pair).collect::<Result<_>>()?, name: Some(name) })
}

fn spell(value: &Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Bool(switch) => switch.to_string(),
        Value::Sequence(items) => {
            format!("[{}]", items.iter().map(spell).collect::<Result<Vec<_>>>()?.join(", "))
        }
        Value::Null => bail!("it is empty; a colour needs quotes, as in \"#ff8800\""),
        _ => bail!("expected a number, a list of numbers or text"),
    })
}
