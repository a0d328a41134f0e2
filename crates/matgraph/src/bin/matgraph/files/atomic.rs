//! Writes that replace a file completely or not at all.
//!
//! Bytes go to a temporary file beside the target, which is renamed over it at the end. An error
//! or an interrupt removes the temporary file and leaves the target as it was.

use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use tempfile::NamedTempFile;

/// What shells report for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// An open file that remembers a failure, because encoders write their last bytes while they are
/// dropped and cannot report one then.
pub struct Sink<'a> {
    file: BufWriter<&'a File>,
    failure: Option<io::Error>,
}

impl Sink<'_> {
    fn remember<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.map_err(|error| {
            let kind = error.kind();
            if kind != io::ErrorKind::Interrupted {
                self.failure.get_or_insert(error);
            }
            kind.into()
        })
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.file.write(bytes);
        self.remember(result)
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.file.flush();
        self.remember(result)
    }
}

impl Seek for Sink<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let result = self.file.seek(to);
        self.remember(result)
    }
}

/// Creates or replaces `path` with what `contents` writes.
pub fn write(path: &Path, contents: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    replace(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, contents: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(metadata) if metadata.is_dir() => bail!("it is a folder"),
        // Renaming over a pipe or a device would replace it.
        Some(metadata) if !metadata.is_file() => return fill(&File::create(path)?, contents),
        Some(metadata) if metadata.permissions().readonly() => bail!("it is read-only"),
        _ => {}
    }
    // A link stays a link, and its target gets the new contents.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    if !folder.is_dir() {
        bail!("there is no folder {}", folder.display());
    }

    let temporary = create_in(folder)?;
    let name = temporary.path().to_owned();
    let result = fill(temporary.as_file(), contents).and_then(|()| {
        if let Some(metadata) = existing {
            temporary.as_file().set_permissions(metadata.permissions())?;
        }
        temporary.persist(&path).map_err(|failure| failure.error)?;
        Ok(())
    });
    unfinished().retain(|other| *other != name);
    result
}

fn fill(file: &File, contents: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    let mut sink = Sink { file: BufWriter::with_capacity(1 << 16, file), failure: None };
    let result = contents(&mut sink).and_then(|()| Ok(sink.flush()?));
    sink.failure.map_or(result, |failure| Err(failure.into()))
}

/// A temporary file with the permissions of any new file, which an interrupt will remove.
fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler an interrupt leaves a hidden file behind, but still harms nothing.
        let _ = ctrlc::set_handler(|| {
            let unfinished = unfinished();
            for path in unfinished.iter() {
                let _ = fs::remove_file(path);
            }
            std::process::exit(INTERRUPTED);
        });
    });
    let mut unfinished = unfinished();
    let file = tempfile::Builder::new()
        .prefix(".matgraph-")
        .make_in(folder, |path| File::create_new(path))?;
    unfinished.push(file.path().to_owned());
    Ok(file)
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
