//! Writes that replace a file completely or not at all.
//!
//! Bytes go to a temporary file beside the target, which is renamed over it at the end. An error
//! or an interrupt removes the temporary file and leaves the target as it was. Files that belong
//! together are staged first, and committed once all are complete.

use anyhow::{Context, Result, bail};
use matgraph_system::fs::{self, File, TempPath};
use std::collections::BTreeSet;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A file that is being written. Dropping it removes it.
pub struct Sink {
    file: BufWriter<File>,
    staged: Staged,
}

impl Sink {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let sink = |file, target, temporary| Self {
            file: BufWriter::with_capacity(1 << 16, file),
            staged: Staged { target, temporary },
        };
        let existing = fs::metadata(path).ok();
        match &existing {
            Some(metadata) if metadata.is_dir() => bail!("it is a folder"),
            // Renaming over a pipe or a device would replace it.
            Some(metadata) if !metadata.is_file() => {
                return Ok(sink(File::create(path)?, path.into(), None));
            }
            Some(metadata) if metadata.permissions().readonly() => bail!("it is read-only"),
            _ => {}
        }
        // A link stays a link, and its target gets the new contents.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !fs::is_dir(folder) {
            bail!("there is no folder {}", folder.display());
        }

        let (file, temporary) = create_in(folder)?;
        if let Some(metadata) = existing {
            file.set_permissions(metadata.permissions())?;
        }
        Ok(sink(file, path, Some(temporary)))
    }

    pub(crate) fn finish(mut self) -> Result<Staged> {
        self.file.flush()?;
        Ok(self.staged)
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Sink {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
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
    let written = Sink::open(path).and_then(|mut sink| contents(&mut sink).map(|()| sink));
    written.and_then(Sink::finish).with_context(|| cannot_write(path))
}

/// Renames the files over their targets, in order. An interrupt waits until all are in place.
pub fn commit(files: impl IntoIterator<Item = Staged>) -> Result<()> {
    let mut unfinished = unfinished();
    for Staged { target, temporary } in files {
        if let Some(temporary) = temporary {
            unfinished.remove(&*temporary);
            let renamed = fs::persist(temporary, &target);
            renamed.with_context(|| cannot_write(&target))?;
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

pub(crate) fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A temporary file that an interrupt will remove.
fn create_in(folder: &Path) -> io::Result<(File, TempPath)> {
    let mut unfinished = unfinished();
    let (file, path) = fs::temporary_in(folder, ".matgraph-")?;
    unfinished.insert(path.to_path_buf());
    Ok((file, path))
}

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}
