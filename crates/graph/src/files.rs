//! Reads YAML files, in whatever encoding they were saved.

use crate::limits;
use crate::report::{Problem, Report};
use crate::source::{FileId, Span};
use crate::yaml::{self, Yaml};
use matgraph_system::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Why a file cannot be used, and a hint.
pub(crate) type Refusal = (String, &'static str);

/// The path that a file in `folder` means, on whatever system it was written.
pub(crate) fn beside(folder: &Path, written: &str) -> PathBuf {
    let written = written.replace('\\', "/");
    // WebAssembly knows no drives, even under Node on Windows.
    let has_drive = matches!(written.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    if has_drive { written.into() } else { folder.join(written) }
}

/// The bytes of a file. Reading stops just past the size limit.
pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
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

#[test]
fn a_path_of_windows_means_the_same_on_any_system() {
    assert_eq!(beside("art".as_ref(), r"lib\wood.yaml"), Path::new("art/lib/wood.yaml"));
    assert_eq!(beside("art".as_ref(), r"C:\lib\wood.yaml"), Path::new("C:/lib/wood.yaml"));
}
