//! One module for each command: its flags, and what it does with them.

pub mod bake;
pub mod bench;
pub mod check;
pub mod compile;
pub mod completions;
pub mod cost;
#[cfg(feature = "cli")]
pub mod diff;
pub mod graph;
pub mod new;
pub mod nodes;
#[cfg(feature = "cli")]
pub mod preview;
pub mod render;
pub mod sample;
pub mod schema;
