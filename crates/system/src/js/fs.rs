//! Stand-ins for the items of [`std::fs`] that have the same names, and temporary files.
#![allow(missing_docs)]

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::{mem, ops::Deref};

mod host {
    use crate::js::Failure;
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "../system.js")]
    extern "C" {
        pub type Stats;
        #[wasm_bindgen(method, getter)]
        pub fn mode(this: &Stats) -> u32;
        #[wasm_bindgen(method, getter)]
        pub fn size(this: &Stats) -> f64;

        #[wasm_bindgen(catch)]
        pub fn stat(path: &str) -> Result<Stats, Failure>;
        #[wasm_bindgen(catch)]
        pub fn realpath(path: &str) -> Result<String, Failure>;
        #[wasm_bindgen(catch)]
        pub fn mkdir(path: &str) -> Result<(), Failure>;
        #[wasm_bindgen(catch)]
        pub fn unlink(path: &str) -> Result<(), Failure>;
        #[wasm_bindgen(catch)]
        pub fn rename(from: &str, to: &str) -> Result<(), Failure>;
        /// An unused path. The host removes whatever is there if the command is interrupted.
        pub fn reserve(folder: &str, prefix: &str) -> String;

        #[wasm_bindgen(catch)]
        pub fn open(path: &str, flags: &str) -> Result<u32, Failure>;
        #[wasm_bindgen(catch)]
        pub fn close(file: u32) -> Result<(), Failure>;
        #[wasm_bindgen(catch)]
        pub fn fstat(file: u32) -> Result<Stats, Failure>;
        #[wasm_bindgen(catch)]
        pub fn fchmod(file: u32, mode: u32) -> Result<(), Failure>;
        #[wasm_bindgen(catch)]
        pub fn read(file: u32, bytes: &mut [u8], at: Option<f64>) -> Result<usize, Failure>;
        #[wasm_bindgen(catch)]
        pub fn write(file: u32, bytes: &[u8], at: Option<f64>) -> Result<usize, Failure>;
    }
}

/// Every path came from JavaScript or from YAML, so it is Unicode.
fn text(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().into_owned()
}

pub fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn metadata(path: impl AsRef<Path>) -> io::Result<Metadata> {
    Ok(Metadata::new(&host::stat(&text(path))?))
}

pub fn canonicalize(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    Ok(host::realpath(&text(path))?.into())
}

pub fn create_dir_all(path: impl AsRef<Path>) -> io::Result<()> {
    Ok(host::mkdir(&text(path))?)
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    Ok(host::unlink(&text(path))?)
}

/// `mode` has the bits of POSIX, which Node gives on every system.
pub struct Metadata {
    mode: u32,
    length: u64,
}

impl Metadata {
    const KIND: u32 = 0o170_000;

    fn new(stats: &host::Stats) -> Self {
        Self { mode: stats.mode(), length: stats.size() as u64 }
    }

    pub fn is_file(&self) -> bool {
        self.mode & Self::KIND == 0o100_000
    }

    pub fn is_dir(&self) -> bool {
        self.mode & Self::KIND == 0o040_000
    }

    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> u64 {
        self.length
    }

    pub fn permissions(&self) -> Permissions {
        Permissions(self.mode & !Self::KIND)
    }
}

pub struct Permissions(u32);

impl Permissions {
    pub fn readonly(&self) -> bool {
        self.0 & 0o222 == 0
    }
}

/// Node has no seek, so each read and write says where it goes.
pub struct File {
    descriptor: u32,
    /// `None` for a pipe or a device.
    position: Option<u64>,
}

impl File {
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::with_flags(path, "r")
    }

    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::with_flags(path, "w")
    }

    pub fn create_new(path: impl AsRef<Path>) -> io::Result<Self> {
        Self::with_flags(path, "wx")
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        Ok(Metadata::new(&host::fstat(self.descriptor)?))
    }

    pub fn set_permissions(&self, permissions: Permissions) -> io::Result<()> {
        Ok(host::fchmod(self.descriptor, permissions.0)?)
    }

    fn with_flags(path: impl AsRef<Path>, flags: &str) -> io::Result<Self> {
        let mut file = Self { descriptor: host::open(&text(path), flags)?, position: None };
        file.position = file.metadata()?.is_file().then_some(0);
        Ok(file)
    }

    fn at(&self) -> Option<f64> {
        self.position.map(|position| position as f64)
    }

    fn advance(&mut self, length: usize) -> usize {
        self.position = self.position.map(|position| position + length as u64);
        length
    }
}

impl Drop for File {
    fn drop(&mut self) {
        let _ = host::close(self.descriptor);
    }
}

impl Read for File {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        host::read(self.descriptor, bytes, self.at())
            .map(|length| self.advance(length))
            .map_err(Into::into)
    }
}

impl Write for File {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        host::write(self.descriptor, bytes, self.at())
            .map(|length| self.advance(length))
            .map_err(Into::into)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let current = self.position.ok_or(io::ErrorKind::NotSeekable)?;
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => current.checked_add_signed(step),
            SeekFrom::End(step) => self.metadata()?.len().checked_add_signed(step),
        };
        Ok(*self.position.insert(position.ok_or(io::ErrorKind::InvalidInput)?))
    }
}

pub struct TempPath(PathBuf);

impl Deref for TempPath {
    type Target = Path;
    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempPath {
    fn drop(&mut self) {
        let _ = remove_file(&self.0);
    }
}

pub fn temporary_in(folder: &Path, prefix: &str) -> io::Result<(File, TempPath)> {
    let path = PathBuf::from(host::reserve(&text(folder), prefix));
    Ok((File::create_new(&path)?, TempPath(path)))
}

pub fn persist(temporary: TempPath, target: &Path) -> io::Result<()> {
    host::rename(&text(&*temporary), &text(target))?;
    mem::forget(temporary);
    Ok(())
}
