//! Holds every back end to the same values: the `f64` reference, each SIMD level that this machine
//! can run, WGSL on wgpu, and GLSL in Chromium's WebGL2. glslangValidator reads every GLSL shader
//! as ES 3.00.
//!
//! The cases come from the op registry, so a new op is tested without a line here.
#![cfg(feature = "gpu")]

mod backends;
mod batch;
mod diff;
mod edges;
mod examples;
mod frozen;
mod oracles;
mod random;
