//! Reads files, and gathers the functions that each can call.

use crate::functions::{FunctionId, Functions, Namespace};
use crate::images::{self, Album, Image, Refusal};
use crate::material::Sections;
use crate::report::{Problem, Report};
use crate::source::{FileId, Span};
use crate::yaml::{self, Data, Entry, Yaml};
use crate::{FileAccess, limits, suggest, syntax};
use matgraph_system::fs;
use rustc_hash::FxHashMap;
use std::io::{self, BufRead, Read, Seek};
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

/// The bytes of a file. Reading stops just past the size limit.
fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Adds the file that the user named to the report, and reads it.
pub(crate) fn read_file(path: &Path, report: &mut Report) -> Option<Yaml> {
    let name = path.display().to_string();
    match read_bytes(path) {
        Ok(bytes) => parse_bytes(&name, &bytes, report),
        Err(error) => yaml::refuse(&name, format!("cannot read `{name}`: {error}"), report),
    }
}

/// Adds a file to the report and reads it: as UTF-8, or as what its byte-order mark says.
pub(crate) fn parse_bytes(name: &str, bytes: &[u8], report: &mut Report) -> Option<Yaml> {
    if bytes.len() > limits::FILE_BYTES {
        return yaml::refuse_size(name, report);
    }
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    let file = FileId(report.sources.len() as u32);
    let tree = yaml::read(name, &text, report);
    if malformed {
        let offset =
            report.sources[file.0 as usize].text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let problem = Problem::error(
            Span::at(file, offset),
            format!("this is not valid {}", encoding.name()),
        );
        report.add(problem.hint("save the file as UTF-8"));
    }
    tree.filter(|_| !malformed)
}

impl<'a> Linker<'a> {
    pub fn new(access: FileAccess, report: &'a mut Report) -> Self {
        Self {
            functions: Functions::new(),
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
        let mut namespace = Namespace::default();
        let canonical =
            (self.access == FileAccess::Allowed).then(|| fs::canonicalize(path).ok()).flatten();
        self.open.push((canonical, path.to_owned()));
        for item in sections.import.map_or(&[][..], Yaml::items) {
            let exports = self.import(item, path.parent().unwrap_or(Path::new("")));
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
            let image = self.image(entry, path.parent().unwrap_or(Path::new("")));
            namespace.incomplete |= image.is_none();
            exports.extend(image.map(|own| (name.clone(), self.functions.add_image(name, own))));
            if sections.functions.is_some_and(|section| section.get(name).is_some()) {
                self.report.error(entry.key.span, format!("`{name}` is also a function"));
            }
        }
        let declared = sections
            .functions
            .map(|section| self.functions.declare(section, "", self.report))
            .unwrap_or_default();
        exports.extend(declared.iter().map(|own| (own.entry.key.text.clone(), own.id)));
        namespace.names.extend(exports.iter().cloned());
        for function in declared {
            self.functions.define(function, &namespace, self.report);
        }
        (namespace, Some(exports))
    }

    /// Reads an entry of `images`: a file, or a mapping of `file` and `space`.
    fn image(&mut self, entry: &Entry, folder: &Path) -> Option<Image> {
        const SPACES: [&str; 2] = ["srgb", "data"];
        syntax::check_name(entry, self.report);
        let [file, space] = match entry.value.data {
            Data::Map(_) => entry.value.fields(["file", "space"], self.report),
            _ => [None, None],
        };
        let file = file.unwrap_or(&entry.value);
        let source = file.scalar().or_else(|| file.mismatch("the path of a PNG", self.report))?;
        let mut is_color = true;
        if let Some(space) = space {
            let word = space.text(self.report)?.to_lowercase();
            if !SPACES.contains(&word.as_str()) {
                let problem = Problem::error(space.span, format!("unknown space `{word}`"));
                self.report.add(problem.hint(suggest::choices(&word, SPACES)));
            }
            is_color = word == SPACES[0];
        }
        let image = match images::embedded(&source) {
            Some(bytes) => bytes.and_then(|bytes| self.album.add(bytes, is_color)),
            None => self
                .open_image(folder.join(source.replace('\\', "/")))
                .and_then(|file| self.album.add(file, is_color)),
        };
        let refuse = |(reason, hint): Refusal| {
            let message = format!("cannot use the image `{}`: {reason}", entry.key.text);
            self.report.add(Problem::error(file.span, message).hint(hint));
        };
        image.map_err(refuse).ok()
    }

    fn open_image(&mut self, path: PathBuf) -> Result<impl BufRead + Seek + use<>, Refusal> {
        const WHERE: &str = "the path is relative to the file that names it";
        if self.access == FileAccess::Denied {
            let hint = "embed it, as `data:image/png;base64,` and then the file in base64";
            return Err(("file access is off".to_owned(), hint));
        } else if !fs::is_file(&path) {
            return Err((format!("`{}` is not a file", path.display()), WHERE));
        }
        let file = fs::File::open(&path).map_err(|error| (error.to_string(), WHERE))?;
        self.files.push(path);
        Ok(io::BufReader::new(file))
    }

    fn import(&mut self, item: &Yaml, folder: &Path) -> Exports {
        let written = item.scalar().or_else(|| item.mismatch("the path of a file", self.report))?;
        self.try_import(&folder.join(written.replace('\\', "/"))).unwrap_or_else(
            |(reason, hint)| {
                self.report.add(
                    Problem::error(item.span, format!("cannot import `{written}`: {reason}"))
                        .hint(hint),
                );
                None
            },
        )
    }

    /// The error is a reason and a hint.
    fn try_import(&mut self, path: &Path) -> Result<Exports, (String, &'static str)> {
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
        let bytes = read_bytes(path).map_err(unreadable)?;
        self.files.push(path.to_owned());
        let tree = parse_bytes(&path.display().to_string(), &bytes, self.report);
        let sections = tree.as_ref().and_then(|tree| Sections::read(tree, self.report));
        let exports = sections.and_then(|sections| self.link(path, &sections).1);
        self.finished.insert(canonical, exports.clone());
        Ok(exports)
    }
}
