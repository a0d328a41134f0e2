//! The files that commands read and write.

pub mod points;

pub use matgraph_files::*;
