//! The library as JavaScript sees it. `package/api` wraps this in the typed API of npm.
//!
//! A fault in the input is thrown as a `MatgraphError`, and leaves everything usable. After any
//! other exception the wrapper starts a new instance.
#![cfg(target_family = "wasm")]

mod evaluator;
mod material;

use matgraph::{Diagnostics, Error};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../error.js")]
extern "C" {
    /// A fault in the input.
    pub type MatgraphError;
    /// `diagnostics` is JSON.
    #[wasm_bindgen(constructor)]
    fn new(message: &str, diagnostics: &str) -> MatgraphError;
}

type Result<T, E = MatgraphError> = std::result::Result<T, E>;

impl From<Error> for MatgraphError {
    fn from(error: Error) -> Self {
        let diagnostics = match &error {
            Error::Load(diagnostics) => describe(diagnostics),
            _ => json!([]),
        };
        Self::new(&error.to_string(), &diagnostics.to_string())
    }
}

/// As `check --json` has them, and each as `text` too.
fn describe(diagnostics: &Diagnostics) -> Value {
    let described = diagnostics.iter().map(|diagnostic| {
        let mut described = json!(diagnostic);
        described["text"] = diagnostic.render(false).into();
        described
    });
    described.collect()
}

#[wasm_bindgen(start)]
fn start() {
    matgraph_system::throw_panics();
}

/// Whether a YAML file was meant as a material.
#[wasm_bindgen(js_name = isMaterial)]
pub fn is_material(bytes: &[u8]) -> bool {
    matgraph_graph::is_material(bytes)
}

/// The memory of the instance.
#[wasm_bindgen(js_name = currentMemory, unchecked_return_type = "WebAssembly.Memory")]
pub fn current_memory() -> JsValue {
    wasm_bindgen::memory()
}
