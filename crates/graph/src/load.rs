//! The way from text to a program: read, link, resolve, lower, lint, repeat.

use crate::imports::Linker;
use crate::lower::{self, Origin};
use crate::material::{Material, Sections};
use crate::report::Report;
use crate::yaml::{self, Yaml};
use crate::{Diagnostics, files, lint, order, repeat};
use matgraph_ir::{Program, Site};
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
    text: String,
}

impl Loaded {
    /// The text that it was loaded from.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The node or output of the material that a site of the program is part of.
    pub fn node_at(&self, site: Site) -> Option<&str> {
        Origin::find(&self.origins, site).map(|origin| &*origin.node)
    }
}

/// Loads a material from a file, with the files that it imports.
pub fn load_file(path: impl AsRef<Path>) -> Result<Loaded, Diagnostics> {
    let (path, mut report) = (path.as_ref(), Report::default());
    let tree = files::read_file(path, &mut report);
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
    let (namespace, own) = linker.link(path, &sections);
    let Linker { functions, files: imports, album, .. } = linker;
    let material = Material::read(&sections, &functions, &namespace, &mut report);
    let mut lowered = lower::lower(&material, &functions, &mut report);
    let own = own.into_iter().flatten().map(|(_, id)| id);
    lower::check_uncalled(own, &lowered, &functions, &mut report);
    if !report.has_errors() {
        order::check(&lowered, &mut report);
        lint::check_output_names(&lowered, &mut report);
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
            atlas: album.pack().into(),
            ..lowered.program
        },
        description: material.description,
        warnings: Diagnostics(warnings),
        snaps: Diagnostics(snaps),
        imports,
        origins: lowered.origins,
        text: report.sources.swap_remove(0).text,
    })
}
