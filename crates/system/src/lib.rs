//! All that matgraph asks of the system that it runs on: files, arguments and a terminal.
//!
//! Usually this is the standard library. In WebAssembly with the `js` feature it is the module
//! `system.js` of the npm package, which lets the same commands run under Node. Both sides have
//! the same items, so code that keeps to them works on either.

// rustfmt does not see modules that are declared inside a macro.
#[cfg(all(target_family = "wasm", feature = "js"))]
mod js;
#[cfg(not(all(target_family = "wasm", feature = "js")))]
mod native;

cfg_select! {
    all(target_family = "wasm", feature = "js") => {
        use js as backend;
        pub use js::throw_panics;
    }
    _ => {
        use native as backend;
    }
}

#[cfg(feature = "process")]
pub use backend::process;

/// Files. Use these in place of [`std::fs`], and of the methods of `Path` that touch the disk.
pub mod fs {
    pub use crate::backend::fs::*;
    use std::path::Path;

    /// Whether anything is at this path.
    pub fn exists(path: &Path) -> bool {
        metadata(path).is_ok()
    }

    /// Whether it leads to a regular file, and not to a folder, a pipe or a device.
    pub fn is_file(path: &Path) -> bool {
        metadata(path).is_ok_and(|metadata| metadata.is_file())
    }

    /// Whether it leads to a folder.
    pub fn is_dir(path: &Path) -> bool {
        metadata(path).is_ok_and(|metadata| metadata.is_dir())
    }
}

/// Where a process writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Output = 1,
    /// Standard error.
    Error = 2,
}
