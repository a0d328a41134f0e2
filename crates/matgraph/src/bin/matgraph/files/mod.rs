//! The files that commands read and write.

pub mod points;
pub mod variants;

pub use matgraph_files::*;
