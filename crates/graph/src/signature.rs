//! What an op takes. Built-in ops and users' functions are declared in the same way.

use crate::report::{Problem, Report};
use crate::syntax::{self, Expr};
use crate::yaml::{Data, Entry, Yaml};
use crate::{limits, suggest};
use matgraph_ir::Basis;
use serde::Serialize;
use std::fmt;

/// An op, as the reference describes it.
#[derive(Clone, Debug, Serialize)]
pub struct Op {
    /// The name to call it by.
    pub name: String,
    /// The heading that it is listed under.
    pub group: String,
    /// What it computes, in Markdown.
    pub doc: String,
    /// What it takes, in positional order.
    pub arguments: Vec<Argument>,
    /// Expressions that are valid as an output, and between them use each mode and dimension.
    pub examples: Vec<String>,
}

/// One argument of an op.
#[derive(Clone, Debug, Serialize)]
pub struct Argument {
    /// The name to pass it by.
    pub name: String,
    /// What it accepts.
    pub kind: ArgumentKind,
    /// Whether a call must give it.
    pub required: bool,
    /// The expression that stands in when it is left out. Some optional arguments have none.
    pub default: Option<String>,
    /// The bare words that it accepts, besides any values of its kind.
    pub options: Vec<String>,
    /// What it means; may be empty.
    pub doc: String,
}

/// What an argument accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ArgumentKind {
    /// A float or a vector. A built-in op wants all such vectors in a call to be of one width.
    Any,
    /// Floats of exactly this width, to which a lone float is broadcast.
    Floats(usize),
    /// A bool, or a vector of them from a comparison.
    Bool,
    /// A 32-bit integer, which may be a parameter or vary in space.
    Seed,
    /// A constant whole number.
    Integer {
        /// The least allowed.
        min: u32,
        /// The greatest allowed.
        max: u32,
    },
    /// A constant bool.
    Flag,
    /// One of the argument's options, and nothing else.
    Choice,
    /// The name of an op or a function.
    Function,
    /// A list of values.
    List,
    /// Any value, records included.
    Value,
    /// Whatever type the default has. No built-in op has such an argument.
    Inferred,
}

/// The spelling of each kind in a function's `inputs`.
const KINDS: [(&str, ArgumentKind); 15] = [
    ("any", ArgumentKind::Any),
    ("float", ArgumentKind::Floats(1)),
    ("vec2", ArgumentKind::Floats(2)),
    ("vec3", ArgumentKind::Floats(3)),
    ("vec4", ArgumentKind::Floats(4)),
    ("color", ArgumentKind::Floats(3)),
    ("bool", ArgumentKind::Bool),
    ("seed", ArgumentKind::Seed),
    ("int", ArgumentKind::Integer { min: 0, max: u32::MAX }),
    ("flag", ArgumentKind::Flag),
    ("choice", ArgumentKind::Choice),
    ("function", ArgumentKind::Function),
    ("basis", ArgumentKind::Function),
    ("list", ArgumentKind::List),
    ("value", ArgumentKind::Value),
];

impl fmt::Display for ArgumentKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer { min, max } => write!(f, "int from {min} to {max}"),
            _ => f.write_str(
                KINDS.iter().find(|(_, kind)| kind == self).map_or("value", |(name, _)| name),
            ),
        }
    }
}

impl Op {
    /// The op as a call with its defaults, such as `hash(p, seed=0)`. Other optional arguments end
    /// in `?`.
    pub fn signature(&self) -> String {
        let spell = |argument: &Argument| match &argument.default {
            Some(default) => format!("{}={default}", argument.name),
            None => format!("{}{}", argument.name, if argument.required { "" } else { "?" }),
        };
        format!(
            "{}({})",
            self.name,
            self.arguments.iter().map(spell).collect::<Vec<_>>().join(", ")
        )
    }

    /// The index of an argument, by its exact name or else in another letter case.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        let exact = self.arguments.iter().position(|argument| argument.name == name);
        exact.or_else(|| {
            self.arguments.iter().position(|argument| argument.name.eq_ignore_ascii_case(name))
        })
    }
}

impl Argument {
    /// The index of an option, in any letter case.
    pub(crate) fn option(&self, word: &str) -> Option<usize> {
        self.options.iter().position(|option| option.eq_ignore_ascii_case(word))
    }
}

/// Reads `inputs`, and gives each argument with its default.
pub(crate) fn read_inputs(
    inputs: &Yaml,
    built_in: bool,
    report: &mut Report,
) -> Vec<(Argument, Option<Expr>)> {
    let entries = inputs.entries(report);
    if let Some(excess) = entries.get(limits::INPUTS) {
        report.error(
            excess.key.span,
            format!("a function may have at most {} inputs", limits::INPUTS),
        );
    }
    entries.iter().take(limits::INPUTS).map(|entry| read_input(entry, built_in, report)).collect()
}

fn read_input(entry: &Entry, built_in: bool, report: &mut Report) -> (Argument, Option<Expr>) {
    let value = &entry.value;
    syntax::check_name(entry, report);
    let [ty, default, options, min, max, doc] = match &value.data {
        Data::Map(_) => value.fields(["type", "default", "options", "min", "max", "doc"], report),
        Data::Text(text)
            if syntax::is_name(text) && syntax::constant(&text.to_lowercase()).is_none() =>
        {
            [Some(value), None, None, None, None, None]
        }
        _ => [None, Some(value), None, None, None, None],
    };
    let mut options: Vec<_> = options
        .map_or(&[][..], Yaml::items)
        .iter()
        .filter_map(|option| option.text(report))
        .collect();
    let spelling = ty.and_then(|ty| Some((ty.text(report)?.to_lowercase(), ty.span)));
    let mut kind = match &spelling {
        Some((text, span)) => {
            KINDS.iter().find(|(name, _)| name == text).map(|&(_, kind)| kind).unwrap_or_else(
                || {
                    let hint = suggest::choices(text, KINDS.map(|(name, _)| name));
                    report.add(Problem::error(*span, format!("unknown type `{text}`")).hint(hint));
                    ArgumentKind::Value
                },
            )
        }
        None if !options.is_empty() => ArgumentKind::Choice,
        None if default.is_some() => ArgumentKind::Inferred,
        None => ArgumentKind::Any,
    };
    if spelling.is_some_and(|(text, _)| text == "basis") {
        options.extend(Basis::NAMES.map(str::to_owned));
    }
    if let ArgumentKind::Integer { min: least, max: greatest } = &mut kind {
        for (bound, written) in [(least, min), (greatest, max)] {
            *bound = written
                .and_then(|written| written.number(report))
                .map_or(*bound, |number| number as u32);
        }
    }
    let required = default.is_none();
    // Only an op that is written in Rust can tell that an argument was left out.
    let default = default.filter(|default| !(built_in && default.is_null()));
    let argument = Argument {
        name: entry.key.text.clone(),
        kind,
        required,
        default: default.map(Yaml::spelling),
        options,
        doc: doc.and_then(Yaml::scalar).unwrap_or_default(),
    };
    (argument, default.map(|default| syntax::expression(default, report)))
}
