//! Follows a file's imports, and gathers the functions that it can call.

use crate::files::{self, Refusal};
use crate::functions::{FunctionId, Functions, Namespace};
use crate::images::{self, Album};
use crate::material::Sections;
use crate::report::{Problem, Report};
use crate::yaml::Yaml;
use crate::{FileAccess, limits};
use matgraph_system::fs;
use rustc_hash::FxHashMap;
use std::io;
use std::path::{Path, PathBuf};

/// The functions that a file itself defines, or `None` if it is too broken to tell.
type Exports = Option<Vec<(String, FunctionId)>>;

pub(crate) struct Linker<'a> {
    pub functions: Functions,
    /// Every import and image that was read, by the path that led to it.
    pub files: Vec<PathBuf>,
    pub album: Album,
    access: FileAccess,
    report: &'a mut Report,
    /// By canonical path, so that a file that is imported twice is read once.
    finished: FxHashMap<PathBuf, Exports>,
    /// The chain of files whose imports are being read: canonical paths, and the paths as shown.
    open: Vec<(Option<PathBuf>, PathBuf)>,
}

impl<'a> Linker<'a> {
    pub fn new(access: FileAccess, report: &'a mut Report) -> Self {
        Self {
            functions: Functions::default(),
            files: Vec::new(),
            album: Album::default(),
            access,
            report,
            finished: Default::default(),
            open: Vec::new(),
        }
    }

    /// Reads the imports and functions of the file at `path`, and gives all that it can call.
    pub fn link(&mut self, path: &Path, sections: &Sections) -> (Namespace, Exports) {
        let (mut namespace, folder) =
            (Namespace::default(), path.parent().unwrap_or(Path::new("")));
        let canonical =
            (self.access == FileAccess::Allowed).then(|| fs::canonicalize(path).ok()).flatten();
        self.open.push((canonical, path.to_owned()));
        for item in sections.import.map_or(&[][..], Yaml::items) {
            let exports = self.import(item, folder);
            namespace.incomplete |= exports.is_none();
            for (name, id) in exports.into_iter().flatten() {
                if namespace.names.insert(name.clone(), id).is_some_and(|other| other != id) {
                    let problem = Problem::error(
                        item.span,
                        format!("an earlier import also defines `{name}`"),
                    );
                    self.report.add(problem.hint("rename the function in one of the files"));
                }
            }
        }
        self.open.pop();

        let mut exports = Vec::new();
        for entry in sections.images.map_or(&[][..], |section| section.entries(self.report)) {
            let name = &entry.key.text;
            let open = |written: &str| {
                let path = files::beside(folder, written);
                images::open(&path, self.access).inspect(|_| self.files.push(path))
            };
            let image = self.album.read(entry, open, self.report);
            namespace.incomplete |= image.is_none();
            exports.extend(image.map(|own| (name.clone(), self.functions.add_image(name, own))));
            if sections.functions.is_some_and(|section| section.get(name).is_some()) {
                self.report.error(entry.key.span, format!("`{name}` is also a function"));
            }
        }
        namespace.names.extend(exports.iter().cloned());
        let entries = sections.functions.map_or(&[][..], |section| section.entries(self.report));
        let ids = self.functions.add_section(entries, &mut namespace, self.report);
        exports.extend(entries.iter().map(|entry| entry.key.text.clone()).zip(ids));
        (namespace, Some(exports))
    }

    fn import(&mut self, item: &Yaml, folder: &Path) -> Exports {
        let written = item.scalar().or_else(|| item.mismatch("the path of a file", self.report))?;
        self.try_import(&files::beside(folder, &written)).unwrap_or_else(|(reason, hint)| {
            let message = format!("cannot import `{written}`: {reason}");
            self.report.add(Problem::error(item.span, message).hint(hint));
            None
        })
    }

    fn try_import(&mut self, path: &Path) -> Result<Exports, Refusal> {
        if self.access == FileAccess::Denied {
            return Err(("file access is off".to_owned(), "copy the functions into this material"));
        }
        let unreadable = |error: io::Error| {
            (error.to_string(), "the path is relative to the file that imports it")
        };
        let canonical = fs::canonicalize(path).map_err(unreadable)?;
        if let Some(exports) = self.finished.get(&canonical) {
            return Ok(exports.clone());
        } else if let Some(start) =
            self.open.iter().position(|(open, _)| open.as_ref() == Some(&canonical))
        {
            let cycle = self.open[start..]
                .iter()
                .chain([&self.open[start]])
                .map(|(_, shown)| shown.display().to_string());
            let reason =
                format!("the imports form a cycle: {}", cycle.collect::<Vec<_>>().join(" -> "));
            return Err((reason, "move what they share into a third file"));
        } else if self.files.len() >= limits::IMPORTS {
            return Err((
                format!("the limit is {} imported files", limits::IMPORTS),
                "merge some of them",
            ));
        } else if !fs::is_file(&canonical) {
            // Opening a pipe or a device could block for ever.
            return Err(("it is not a file".to_owned(), "list each YAML file by its path"));
        }
        let bytes = files::read_bytes(path).map_err(unreadable)?;
        self.files.push(path.to_owned());
        let tree = files::parse_bytes(&path.display().to_string(), &bytes, self.report);
        let sections = tree.as_ref().and_then(|tree| Sections::read(tree, self.report));
        let exports = sections.and_then(|sections| self.link(path, &sections).1);
        self.finished.insert(canonical, exports.clone());
        Ok(exports)
    }
}
