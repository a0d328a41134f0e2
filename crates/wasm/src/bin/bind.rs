//! `bind MODULE.wasm FOLDER` writes the JavaScript around a module. This is wasm-bindgen's tool as
//! a library, so that the lock file keeps its version equal to the macro's.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().collect();
    let [_, module, folder] = &arguments[..] else { bail!("usage: bind MODULE.wasm FOLDER") };
    Bindgen::new()
        .input_path(module)
        .out_name("matgraph")
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .remove_name_section(true)
        .generate(folder)
}
