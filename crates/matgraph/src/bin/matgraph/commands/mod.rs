//! One module for each command: its flags, and what it does with them.

pub mod bench;
pub mod check;
pub mod compile;
pub mod cost;
pub mod diff;
pub mod nodes;
pub mod render;
pub mod sample;
