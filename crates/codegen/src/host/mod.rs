//! Wrappers that fit a library to the program that draws it. A new host is one more file here.

pub mod manifest;
pub mod rust;
pub mod shadertoy;
pub mod three;
