//! A material file as read and resolved, ready to lower.

use crate::functions::{Functions, Namespace};
use crate::report::{Problem, Report};
use crate::resolve::{Block, Resolver, Term};
use crate::source::Span;
use crate::yaml::{self, Data, Entry, Name, Yaml};
use crate::{limits, lower, syntax};
use matgraph_ir::Kind;

/// The newest version of the format.
const VERSION: f64 = 1.0;

/// The top-level keys of a file.
pub(crate) struct Sections<'a> {
    span: Span,
    name: Option<&'a Yaml>,
    description: Option<&'a Yaml>,
    pub import: Option<&'a Yaml>,
    pub images: Option<&'a Yaml>,
    pub functions: Option<&'a Yaml>,
    params: Option<&'a Yaml>,
    nodes: Option<&'a Yaml>,
    outputs: Option<&'a Yaml>,
    antialias: Option<&'a Yaml>,
    tile: Option<&'a Yaml>,
    looping: Option<&'a Yaml>,
}

impl<'a> Sections<'a> {
    pub const KEYS: [&'static str; 12] = [
        "version",
        "name",
        "description",
        "import",
        "images",
        "functions",
        "params",
        "nodes",
        "outputs",
        "antialias",
        "tile",
        "loop",
    ];

    /// `None` means that nothing more can be said about the file.
    pub fn read(tree: &'a Yaml, report: &mut Report) -> Option<Self> {
        if !matches!(tree.data, Data::Map(_) | Data::Null) {
            return tree.mismatch("a material, with sections such as `outputs:`", report);
        }
        // Another version may have other keys, so this comes before they are checked.
        if let Some(version) = tree.get("version").filter(|version| !version.is_null())
            && let Some(number) = version.number(report).filter(|&number| number != VERSION)
        {
            let problem = Problem::error(version.span, format!("unknown format version {number}"));
            report.add(problem.hint(format!("this release of matgraph reads version {VERSION}")));
            return None;
        }
        let [
            _,
            name,
            description,
            import,
            images,
            functions,
            params,
            nodes,
            outputs,
            antialias,
            tile,
            looping,
        ] = tree
            .fields(Self::KEYS, report)
            .map(|section| section.filter(|section| !section.is_empty()));
        Some(Self {
            span: tree.span,
            name,
            description,
            import,
            images,
            functions,
            params,
            nodes,
            outputs,
            antialias,
            tile,
            looping,
        })
    }
}

pub(crate) struct Material {
    pub name: Option<String>,
    pub description: Option<String>,
    pub params: Vec<Param>,
    /// Its slots are the parameters, then the nodes, then the outputs.
    pub block: Block,
    pub first_output: usize,
    pub antialias: bool,
    pub tile: bool,
    pub loop_seconds: Option<f64>,
    /// Where `tile` or `loop` is switched on.
    pub repeat_span: Span,
}

pub(crate) struct Param {
    pub name: Name,
    pub default: Term,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub doc: Option<String>,
}

impl Material {
    pub fn read(
        sections: &Sections,
        functions: &Functions,
        namespace: &Namespace,
        report: &mut Report,
    ) -> Self {
        let [params, nodes, outputs] = [sections.params, sections.nodes, sections.outputs]
            .map(|section| section.map_or(&[][..], |section| section.entries(report)));
        for (entries, what) in [(params, "parameters"), (outputs, "outputs")] {
            if let Some(excess) = entries.get(limits::MEMBERS) {
                let message = format!("the limit is {} {what}", limits::MEMBERS);
                report.error(excess.key.span, message);
            }
        }
        if outputs.is_empty() && !report.has_errors() {
            let hint = match sections.functions {
                Some(_) if nodes.is_empty() => {
                    "to use these functions, list this file under `import:` in a material"
                }
                _ => "add `outputs:` with a line such as `color: vec3(uv, 0)`",
            };
            report.add(
                Problem::error(Span::at(sections.span.file, 0), "the material has no outputs")
                    .hint(hint),
            );
        }
        let tile = sections.tile.filter(|tile| tile.switch(report) == Some(true));
        Self {
            name: sections.name.and_then(|name| name.label(report)),
            description: sections
                .description
                .and_then(|text| text.text(report))
                .map(|text| text.trim().to_owned()),
            params: params
                .iter()
                .map(|entry| Param::read(entry, functions, namespace, report))
                .collect(),
            antialias: sections
                .antialias
                .and_then(|antialias| antialias.switch(report))
                .unwrap_or(true),
            tile: tile.is_some(),
            loop_seconds: sections
                .looping
                .and_then(|seconds| loop_seconds(seconds, functions, namespace, report)),
            repeat_span: tile.or(sections.looping).map_or(sections.span, |switch| switch.span),
            first_output: params.len() + nodes.len(),
            block: Resolver::new(functions, namespace, report).material(params, nodes, outputs),
        }
    }
}

/// The numbers of a constant expression, such as `tau` or `[0, 1]`.
fn numbers(
    value: &Yaml,
    functions: &Functions,
    namespace: &Namespace,
    report: &mut Report,
) -> Option<Vec<f64>> {
    let term = Resolver::new(functions, namespace, report).read(value);
    let (ty, numbers) = lower::constant(&term, functions, report)?;
    if ty.kind == Kind::Float {
        Some(numbers[..ty.width].to_vec())
    } else {
        value.mismatch("a number", report)
    }
}

fn loop_seconds(
    value: &Yaml,
    functions: &Functions,
    namespace: &Namespace,
    report: &mut Report,
) -> Option<f64> {
    if !matches!(value.data, Data::Number(_))
        && value.scalar().and_then(|text| yaml::parse_switch(&text)) == Some(false)
    {
        return None;
    }
    match numbers(value, functions, namespace, report)?[..] {
        [seconds] if (1e-6..=1e9).contains(&seconds) => Some(seconds),
        _ => value.mismatch("a number of seconds from 1e-6 to 1e9", report),
    }
}

impl Param {
    fn read(
        entry: &Entry,
        functions: &Functions,
        namespace: &Namespace,
        report: &mut Report,
    ) -> Self {
        let (name, value) = (entry.key.clone(), &entry.value);
        let errors_before = report.errors();
        let [default, min, max, doc] = match value.data {
            _ if !syntax::check_name(entry, report) => [None; 4],
            Data::Map(_) if value.get("op").is_none() => {
                value.fields(["default", "min", "max", "doc"], report)
            }
            _ => [Some(value), None, None, None],
        };
        let default = match default {
            Some(default) => Resolver::new(functions, namespace, report).read(default),
            None => {
                // A misspelt `default` has been reported already.
                if report.errors() == errors_before {
                    let problem = Problem::error(
                        name.span,
                        format!("parameter `{}` has no `default`", name.text),
                    );
                    report.add(problem.hint("write it as `{ default: 1, min: 0, max: 2 }`"));
                }
                Term::invalid(value.span)
            }
        };
        // The components of a vector share one slider range.
        let mut bound = |bound: Option<&Yaml>, widest: fn(f64, f64) -> f64| {
            let is_open = |bound: &&Yaml| matches!(bound.data, Data::Number(x) if x.is_infinite());
            numbers(
                bound.filter(|bound| !bound.is_null() && !is_open(bound))?,
                functions,
                namespace,
                report,
            )?
            .into_iter()
            .reduce(widest)
        };
        let (min, max) = (bound(min, f64::min), bound(max, f64::max));
        if let (Some(min), Some(max)) = (min, max)
            && min > max
        {
            report.add(
                Problem::warning(
                    name.span,
                    format!("the `min` of `{}` is above its `max`", name.text),
                )
                .hint("swap them"),
            );
        }
        Self { name, default, min, max, doc: doc.and_then(Yaml::scalar) }
    }
}
