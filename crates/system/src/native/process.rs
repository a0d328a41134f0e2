//! The arguments, the streams and the exit status of a command.

use crate::Stream;
use std::io::{self, Write};
use std::{ffi::OsString, process::ExitCode};

/// Runs a command on the arguments of the process, and ends with the status that it gives.
pub fn run(command: impl FnOnce(Vec<OsString>) -> u8) -> ExitCode {
    // The shells of Windows leave wildcards to the program.
    command(wild::args_os().collect()).into()
}

/// Writes text to standard output as it is.
pub fn print(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

/// Writes text that has ANSI styles, which are dropped unless the stream shows them.
pub fn print_styled(stream: Stream, text: &str) -> io::Result<()> {
    match stream {
        Stream::Output => anstream::stdout().write_all(text.as_bytes()),
        Stream::Error => anstream::stderr().write_all(text.as_bytes()),
    }
}
