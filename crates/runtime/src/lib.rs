//! Runs specialized programs: on a SIMD CPU engine, and with the `gpu` feature through wgpu.
//!
//! Results are `f32`, row by row from the top, with the channels of all outputs interleaved.

pub mod cpu;
#[cfg(feature = "gpu")]
pub mod gpu;
mod view;

pub use view::{Points, View, Window};
