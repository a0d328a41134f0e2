//! A JavaScript host. Its `system.js` lies one folder above the code that wasm-bindgen writes.

pub mod fs;
#[cfg(feature = "process")]
pub mod process;

use std::io::{self, ErrorKind};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// What the host throws.
    type Failure;
    #[wasm_bindgen(method, getter)]
    fn code(this: &Failure) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn message(this: &Failure) -> String;
}

impl From<Failure> for io::Error {
    fn from(failure: Failure) -> Self {
        let kind = match failure.code().as_deref() {
            Some("ENOENT") => ErrorKind::NotFound,
            Some("EEXIST") => ErrorKind::AlreadyExists,
            Some("EPIPE") => ErrorKind::BrokenPipe,
            _ => ErrorKind::Other,
        };
        Self::new(kind, failure.message())
    }
}

/// Makes a panic throw its message. Otherwise JavaScript sees only "unreachable".
pub fn throw_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
