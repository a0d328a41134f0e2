//! The operating system.

pub mod fs;
#[cfg(feature = "process")]
pub mod process;
