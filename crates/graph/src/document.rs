//! A material as text-to-be: built or edited from Rust, and written as YAML.

use crate::report::Report;
use crate::yaml::{self, Data, Yaml};
use crate::{Diagnostics, FileAccess, Loaded};
use matgraph_ir::{Numbers, Param};
use serde_yaml::{Mapping, Value};

/// The contents of a material file, in the order and the spellings that they were given.
///
/// Nothing is checked until it is loaded. Comments are not kept, and aliases are written out.
///
/// ```
/// # use matgraph_graph::{Document, Expression};
/// let material = Document::new("clouds")
///     .param("scale", 4.0)
///     .node("density", Expression::call("fbm").with("p", "uv * scale").with("octaves", 6))
///     .output("color", "mix(#4a82d9, #fff, smoothstep(0, 0.4, density))");
/// # assert_eq!(material.load()?.program.params[0].name, "scale");
/// assert_eq!(Document::parse(&material.to_yaml(), "clouds.yaml")?, material);
/// # Ok::<(), matgraph_graph::Diagnostics>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document(Mapping);

/// A value in a [`Document`]: an expression as text, a number, a bool, a list or a mapping.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression(Value);

impl Expression {
    /// A mapping with no entries yet: a record, a function, its inputs, or a parameter with a range.
    pub fn mapping() -> Self {
        Self(Mapping::new().into())
    }

    /// A call in the mapping spelling, with no arguments yet.
    pub fn call(op: &str) -> Self {
        Self::mapping().with("op", op)
    }

    /// Adds or replaces an entry. Anything but a mapping first becomes the `default` of one, so
    /// `Expression::from(2.0).with("min", 0)` is a parameter with a range.
    #[must_use]
    pub fn with(self, key: &str, value: impl Into<Self>) -> Self {
        let mut mapping = match self.0 {
            Value::Mapping(mapping) => mapping,
            other => Mapping::from_iter([("default".into(), other)]),
        };
        mapping.insert(key.into(), value.into().0);
        Self(mapping.into())
    }

    /// A parameter as it would be written with this default.
    #[doc(hidden)]
    pub fn of_param(param: &Param, default: &Numbers) -> Self {
        let text = crate::spell_value(param, default);
        // YAML would read a hex colour as a comment.
        let plain = serde_yaml::from_str(&text).ok().filter(|value| *value != Value::Null);
        let hints = [
            ("min", param.min.map(Self::from)),
            ("max", param.max.map(Self::from)),
            ("doc", param.doc.clone().map(Self::from)),
        ];
        let hints = hints.into_iter().filter_map(|(key, hint)| Some((key, hint?)));
        hints.fold(Self(plain.unwrap_or(text.into())), |all, (key, hint)| all.with(key, hint))
    }

    /// The value as YAML.
    pub fn to_yaml(&self) -> String {
        serde_yaml::to_string(&self.0)
            .expect("scalars, lists and mappings with text keys can be written")
    }
}

impl From<f64> for Expression {
    fn from(number: f64) -> Self {
        let whole = number as i64;
        Self(if whole as f64 == number { whole.into() } else { number.into() })
    }
}

macro_rules! expression_from {
    ($($ty:ty),+) => {$(
        impl From<$ty> for Expression {
            fn from(value: $ty) -> Self {
                Self(value.into())
            }
        }
    )+};
}

expression_from!(&str, String, bool, i32, u32);

impl<T: Into<Self>> FromIterator<T> for Expression {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self(items.into_iter().map(|item| item.into().0).collect())
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Expression {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

/// A part of a [`Document`] that maps names to values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Section {
    /// `params`.
    Params,
    /// `images`.
    Images,
    /// `functions`.
    Functions,
    /// `nodes`.
    Nodes,
    /// `outputs`.
    Outputs,
}

impl Section {
    fn key(self) -> &'static str {
        ["params", "images", "functions", "nodes", "outputs"][self as usize]
    }
}

impl Document {
    /// An empty material.
    pub fn new(name: &str) -> Self {
        Self::default().setting("name", name)
    }

    /// Reads YAML without checking what it says; `name` is for messages.
    pub fn parse(text: &str, name: &str) -> Result<Self, Diagnostics> {
        let mut report = Report::default();
        let tree = yaml::read(name, text, &mut report);
        let entries = tree.as_ref().map_or(&[][..], |tree| tree.entries(&mut report));
        let sections = entries
            .iter()
            .map(|entry| (entry.key.text.to_lowercase().into(), expression(&entry.value).0))
            .collect();
        if report.has_errors() { Err(report.take()) } else { Ok(Self(sections)) }
    }

    /// The material as a file.
    pub fn to_yaml(&self) -> String {
        Expression(self.0.clone().into()).to_yaml()
    }

    /// Checks and lowers it. Errors point into [`to_yaml`](Self::to_yaml), and imports are relative
    /// to the working directory.
    #[doc(hidden)]
    pub fn load(&self) -> Result<Loaded, Diagnostics> {
        crate::load_text(&self.to_yaml(), "material.yaml", FileAccess::Allowed)
    }

    /// Sets a top-level key: `name`, `description`, `import`, `antialias`, `tile` or `loop`.
    #[must_use]
    pub fn setting(mut self, key: &str, value: impl Into<Expression>) -> Self {
        self.0.insert(key.to_lowercase().into(), value.into().0);
        self
    }

    /// Adds or replaces a parameter.
    #[must_use]
    pub fn param(self, name: &str, default: impl Into<Expression>) -> Self {
        self.with(Section::Params, name, default.into())
    }

    /// Adds or replaces a function: a [mapping](Expression::mapping) of `inputs`, `nodes` and `result`.
    #[must_use]
    pub fn function(self, name: &str, definition: Expression) -> Self {
        self.with(Section::Functions, name, definition)
    }

    /// Adds or replaces a node.
    #[must_use]
    pub fn node(self, name: &str, value: impl Into<Expression>) -> Self {
        self.with(Section::Nodes, name, value.into())
    }

    /// Adds or replaces an output.
    #[must_use]
    pub fn output(self, name: &str, value: impl Into<Expression>) -> Self {
        self.with(Section::Outputs, name, value.into())
    }

    /// Removes an entry, if it is there.
    #[must_use]
    pub fn without(mut self, section: Section, name: &str) -> Self {
        if let Some(Value::Mapping(entries)) = self.0.get_mut(section.key()) {
            entries.shift_remove(name);
        }
        self
    }

    /// The names and values in a section, in order.
    pub fn entries(&self, section: Section) -> impl Iterator<Item = (&str, Expression)> {
        let entries = self.0.get(section.key()).and_then(Value::as_mapping).into_iter().flatten();
        entries.filter_map(|(name, value)| Some((name.as_str()?, Expression(value.clone()))))
    }

    fn with(mut self, section: Section, name: &str, value: Expression) -> Self {
        let entries = self.0.entry(section.key().into()).or_insert(Value::Null);
        let mapping = if entries.is_mapping() {
            Expression(std::mem::take(entries))
        } else {
            Expression::mapping()
        };
        *entries = mapping.with(name, value).0;
        self
    }
}

fn expression(value: &Yaml) -> Expression {
    match &value.data {
        Data::Null | Data::Invalid => Expression(Value::Null),
        Data::Bool(truth) => (*truth).into(),
        Data::Number(number) => (*number).into(),
        Data::Text(text) => text.as_str().into(),
        Data::List(items) => items.iter().map(expression).collect(),
        Data::Map(entries) => entries.iter().fold(Expression::mapping(), |all, entry| {
            all.with(&entry.key.text, expression(&entry.value))
        }),
    }
}
