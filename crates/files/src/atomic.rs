//! Writes that replace a file completely or not at all.
//!
//! Bytes go to a temporary file beside the target, which is renamed over it at the end. An error
//! or an interrupt removes the temporary file and leaves the target as it was. Files that belong
//! together are staged first, and committed once all are complete.

use anyhow::{Context, Result, bail};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::{NamedTempFile, TempPath};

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

/// A complete file that has not yet replaced its target. Dropping it removes it.
pub struct Staged {
    target: PathBuf,
    /// None for a pipe or a device, which has had its bytes already.
    temporary: Option<TempPath>,
}

impl Staged {
    /// Where its contents can be read.
    pub fn path(&self) -> &Path {
        self.temporary.as_deref().unwrap_or(&self.target)
    }
}

/// Creates or replaces `path` with what `contents` writes.
pub fn write(path: &Path, contents: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    commit([stage(path, contents)?])
}

/// Prepares to do so.
pub fn stage(path: &Path, contents: impl FnOnce(&mut Sink) -> Result<()>) -> Result<Staged> {
    prepare(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Renames the files over their targets, in order. An interrupt waits until all are in place.
pub fn commit(files: impl IntoIterator<Item = Staged>) -> Result<()> {
    let mut unfinished = unfinished();
    for Staged { target, temporary } in files {
        if let Some(temporary) = temporary {
            unfinished.remove(&*temporary);
            let renamed = temporary.persist(&target).map_err(|failure| failure.error);
            renamed.with_context(|| format!("cannot write {}", target.display()))?;
        }
    }
    Ok(())
}

/// Removes every temporary file and ends the process. This is for a handler of interrupts.
pub fn abandon(status: i32) -> ! {
    let unfinished = unfinished();
    for path in unfinished.iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(status)
}

fn prepare(path: &Path, contents: impl FnOnce(&mut Sink) -> Result<()>) -> Result<Staged> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(metadata) if metadata.is_dir() => bail!("it is a folder"),
        // Renaming over a pipe or a device would replace it.
        Some(metadata) if !metadata.is_file() => {
            fill(&File::create(path)?, contents)?;
            return Ok(Staged { target: path.into(), temporary: None });
        }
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
    fill(temporary.as_file(), contents)?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(Staged { target: path, temporary: Some(temporary.into_temp_path()) })
}

fn fill(file: &File, contents: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    let mut sink = Sink { file: BufWriter::with_capacity(1 << 16, file), failure: None };
    let result = contents(&mut sink).and_then(|()| Ok(sink.flush()?));
    sink.failure.map_or(result, |failure| Err(failure.into()))
}

/// A temporary file with the permissions of any new file, which an interrupt will remove.
fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut unfinished = unfinished();
    let file = tempfile::Builder::new()
        .prefix(".matgraph-")
        .make_in(folder, |path| File::create_new(path))?;
    unfinished.insert(file.path().to_owned());
    Ok(file)
}

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
