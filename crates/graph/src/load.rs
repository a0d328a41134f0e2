//! The way from text to a program: read, link, resolve, lower, lint, repeat.

use crate::functions::{Functions, Namespace};
use crate::imports::{self, Linker};
use crate::lower::{self, Origin};
use crate::material::{Material, Sections};
use crate::report::Report;
use crate::resolve::Resolver;
use crate::source::Span;
use crate::yaml::{self, Data, Yaml};
use crate::{Diagnostics, Location, lint, repeat, syntax};
use matgraph_ir::{Kind, Numbers, Param, ParamKind, Program, Site};
use std::path::{Path, PathBuf};

/// Whether a material may `import` files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileAccess {
    /// It may read any file that the process can.
    Allowed,
    /// An import is an error. Use this for text that is not trusted.
    Denied,
}

/// A material that has no errors.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// What to compile or evaluate. It already repeats, if it was asked to.
    pub program: Program,
    /// Its `description`.
    pub description: Option<String>,
    /// What is probably a mistake.
    pub warnings: Diagnostics,
    /// A note for each frequency that `tile` or `loop` changed.
    pub snaps: Diagnostics,
    /// The files that it imports, directly or not, and those of its images.
    pub imports: Vec<PathBuf>,
    /// Its nodes and outputs, each after those that it uses.
    pub outline: Vec<crate::Vertex>,
    origins: Vec<Origin>,
    report: Report,
}

impl Loaded {
    /// The text that it was loaded from.
    pub fn text(&self) -> &str {
        &self.report.sources[0].text
    }

    /// The node or output of the material that a site of the program is part of.
    pub fn node_at(&self, site: Site) -> Option<&str> {
        Origin::find(&self.origins, site).map(|origin| &*origin.node)
    }

    /// Where a site of the program was written.
    pub fn locate(&self, site: Site) -> Option<Location> {
        Origin::find(&self.origins, site)
            .map(|origin| self.report.source(origin.span).excerpt(origin.span).location)
    }
}

/// Loads a material from a file, with the files that it imports.
pub fn load_file(path: impl AsRef<Path>) -> Result<Loaded, Diagnostics> {
    let (path, mut report) = (path.as_ref(), Report::default());
    let name = path.display().to_string();
    let tree = match imports::read_bytes(path) {
        Ok(bytes) => imports::parse_bytes(&name, &bytes, &mut report),
        Err(error) => yaml::refuse(&name, format!("cannot read `{name}`: {error}"), &mut report),
    };
    load(tree, path, FileAccess::Allowed, report)
}

/// Loads a material from text.
///
/// `name` stands for its path: messages show it, its stem is the material's default name, and
/// imports are found relative to it.
///
/// ```
/// use matgraph_graph::{FileAccess, load_text};
///
/// let errors = load_text("outputs:\n  value: fmb(uv)", "mine.yaml", FileAccess::Denied).unwrap_err();
/// assert_eq!(errors[0].location.to_string(), "mine.yaml:2:10");
/// assert_eq!(errors[0].hint.as_deref(), Some("did you mean `fbm`?"));
/// ```
pub fn load_text(text: &str, name: &str, access: FileAccess) -> Result<Loaded, Diagnostics> {
    let mut report = Report::default();
    let tree = yaml::read(name, text, &mut report);
    load(tree, Path::new(name), access, report)
}

fn load(
    tree: Option<Yaml>,
    path: &Path,
    access: FileAccess,
    mut report: Report,
) -> Result<Loaded, Diagnostics> {
    let Some(sections) = tree.as_ref().and_then(|tree| Sections::read(tree, &mut report)) else {
        return Err(report.take());
    };
    let mut linker = Linker::new(access, &mut report);
    let (namespace, _) = linker.link(path, &sections);
    let Linker { functions, files, atlas, .. } = linker;
    let material = Material::read(&sections, &functions, &namespace, &mut report);
    let mut lowered = lower::lower(&material, &functions, &mut report);
    if !report.has_errors() {
        lint::check_ranges(&lowered, &mut report);
        repeat::apply(&mut lowered, material.repeat_span, &mut report);
    }
    if report.has_errors() {
        return Err(report.take());
    }
    let (snaps, warnings) = report
        .take()
        .0
        .into_iter()
        .partition(|diagnostic| diagnostic.severity == crate::Severity::Note);
    let stem =
        || path.file_stem().map_or("material".into(), |stem| stem.to_string_lossy()).into_owned();
    Ok(Loaded {
        outline: crate::outline::outline(&material, &functions),
        program: Program {
            name: material.name.filter(|name| !name.trim().is_empty()).unwrap_or_else(stem),
            atlas: atlas.into(),
            ..lowered.program
        },
        description: material.description,
        warnings: Diagnostics(warnings),
        snaps: Diagnostics(snaps),
        imports: files,
        origins: lowered.origins,
        report,
    })
}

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
    let refuse =
        |reason: String| BadValue { name: param.name.clone(), text: text.to_owned(), reason };
    if param.ty.kind == Kind::Bool {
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
    report.sources.push(crate::source::Source::new(&param.name, &spelt));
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
        return Err(refuse(format!("expected a {}, found a {ty}", param.ty)));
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
