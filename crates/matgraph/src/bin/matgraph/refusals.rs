//! What commands check before they do harm.

use anyhow::{Result, ensure};
use matgraph_system::fs;
use std::path::Path;

/// An error that ends in exit status 2, for flags that are wrong only together.
pub fn usage(message: &str) -> anyhow::Error {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).into()
}

/// Refuses to write over a file that the command reads.
pub fn keep_inputs<'a>(out: &Path, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    let Ok(out) = fs::canonicalize(out) else { return Ok(()) };
    match inputs.into_iter().find(|input| fs::canonicalize(input).is_ok_and(|same| same == out)) {
        Some(input) => {
            Err(usage(&format!("writing there would replace the input {}", input.display())))
        }
        None => Ok(()),
    }
}

/// A zeroed buffer, or an error if the machine cannot hold it.
pub fn buffer<T: Clone + Default>(length: usize) -> Result<Vec<T>> {
    let mut buffer = Vec::new();
    ensure!(
        buffer.try_reserve_exact(length).is_ok(),
        "there is not enough memory for {length} values"
    );
    buffer.resize(length, T::default());
    Ok(buffer)
}
