//! The arguments, the streams and the exit status of a command.

use crate::Stream;
use std::{ffi::OsString, io, process::ExitCode};

mod host {
    use crate::js::Failure;
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen(raw_module = "../system.js")]
    extern "C" {
        pub fn args() -> Vec<String>;
        pub fn finish(status: u8);
        #[wasm_bindgen(js_name = showsStyles)]
        pub fn shows_styles(stream: u32) -> bool;
        #[wasm_bindgen(catch)]
        pub fn print(stream: u32, text: &str) -> Result<(), Failure>;
    }
}

/// Runs a command on the arguments of the process, and ends with the status that it gives.
pub fn run(command: impl FnOnce(Vec<OsString>) -> u8) -> ExitCode {
    crate::throw_panics();
    let status = command(host::args().into_iter().map(OsString::from).collect());
    host::finish(status);
    status.into()
}

/// Writes text to standard output as it is.
pub fn print(text: &str) -> io::Result<()> {
    Ok(host::print(Stream::Output as u32, text)?)
}

/// Writes text that has ANSI styles, which are dropped unless the stream shows them.
pub fn print_styled(stream: Stream, text: &str) -> io::Result<()> {
    let plain = anstream::adapter::strip_str(text).to_string();
    Ok(host::print(stream as u32, if host::shows_styles(stream as u32) { text } else { &plain })?)
}
