//! Reads the `images` section of a file.

mod album;

pub(crate) use album::{Album, Image};

use crate::files::Refusal;
use crate::report::{Problem, Report};
use crate::yaml::{Data, Entry};
use crate::{FileAccess, suggest, syntax};
use base64::{Engine, prelude::BASE64_STANDARD};
use matgraph_system::fs;
use std::io::{BufReader, Cursor};
use std::path::Path;

impl Album {
    /// Adds an entry of `images`: a file, or a mapping of `file` and `space`.
    pub fn read(
        &mut self,
        entry: &Entry,
        open: impl FnOnce(&str) -> Result<fs::File, Refusal>,
        report: &mut Report,
    ) -> Option<Image> {
        const SPACES: [&str; 2] = ["srgb", "data"];
        syntax::check_name(entry, report);
        let [file, space] = match entry.value.data {
            Data::Map(_) => entry.value.fields(["file", "space"], report),
            _ => [None, None],
        };
        let file = file.unwrap_or(&entry.value);
        let source = file.scalar().or_else(|| file.mismatch("the path of a PNG", report))?;
        let mut is_color = true;
        if let Some(space) = space {
            let word = space.text(report)?.to_lowercase();
            if !SPACES.contains(&word.as_str()) {
                let problem = Problem::error(space.span, format!("unknown space `{word}`"));
                report.add(problem.hint(suggest::choices(&word, SPACES)));
            }
            is_color = word == SPACES[0];
        }
        let image = match embedded(&source) {
            Some(bytes) => bytes.and_then(|bytes| self.add(bytes, is_color)),
            None => open(&source).and_then(|file| self.add(BufReader::new(file), is_color)),
        };
        let refuse = |(reason, hint): Refusal| {
            let message = format!("cannot use the image `{}`: {reason}", entry.key.text);
            report.add(Problem::error(file.span, message).hint(hint));
        };
        image.map_err(refuse).ok()
    }
}

pub(crate) fn open(path: &Path, access: FileAccess) -> Result<fs::File, Refusal> {
    const WHERE: &str = "the path is relative to the file that names it";
    if access == FileAccess::Denied {
        let hint = "embed it, as `data:image/png;base64,` and then the file in base64";
        return Err(("file access is off".to_owned(), hint));
    } else if !fs::is_file(path) {
        return Err((format!("`{}` is not a file", path.display()), WHERE));
    }
    fs::File::open(path).map_err(|error| (error.to_string(), WHERE))
}

/// The bytes of a `data:` URI, or `None` for a path.
fn embedded(source: &str) -> Option<Result<Cursor<Vec<u8>>, Refusal>> {
    const HINT: &str = "write it as `data:image/png;base64,` and then the file in base64";
    let rest = source.strip_prefix("data:")?.strip_prefix("image/png;base64,");
    let decode = |text: &str| {
        let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
        bytes.map(Cursor::new).map_err(|error| (error.to_string(), HINT))
    };
    Some(rest.map_or(Err(("it is not a PNG in base64".to_owned(), HINT)), decode))
}
