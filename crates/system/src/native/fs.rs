//! The part of [`std::fs`] that JavaScript can stand in for, and temporary files.

pub use std::fs::{File, canonicalize, create_dir_all, metadata, read, remove_file};
#[cfg(feature = "temporary")]
pub use temporary::*;

#[cfg(feature = "temporary")]
mod temporary {
    use std::{fs::File, io, path::Path};
    pub use tempfile::TempPath;

    /// A new file whose name starts with `prefix`, with the permissions of any new file. Dropping
    /// the path removes it.
    pub fn temporary_in(folder: &Path, prefix: &str) -> io::Result<(File, TempPath)> {
        let create = |path: &Path| File::create_new(path);
        Ok(tempfile::Builder::new().prefix(prefix).make_in(folder, create)?.into_parts())
    }

    /// Renames a temporary file over `target`.
    pub fn persist(temporary: TempPath, target: &Path) -> io::Result<()> {
        temporary.persist(target).map_err(|failure| failure.error)
    }
}
