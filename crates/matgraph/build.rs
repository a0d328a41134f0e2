//! Lists the materials in graphs/, so that `matgraph new` carries them.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let mut entries = Vec::new();
    if env::var_os("CARGO_FEATURE_COMMANDS").is_some() {
        // A package holds a copy of what the link leads to. A checkout on Windows may have no links.
        let here = env::current_dir()?;
        let link = here.join("graphs");
        let folder = if link.is_dir() { link } else { here.join("../../graphs") };
        println!("cargo::rerun-if-changed={}", folder.display());
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if let (Some(name), true) =
                (path.file_stem(), path.extension() == Some("yaml".as_ref()))
            {
                entries.push(format!("({name:?}, include_str!({path:?}))"));
            }
        }
    }
    entries.sort();
    println!("cargo::rerun-if-changed=build.rs");
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("bundled.rs"), format!("&[{}]", entries.join(",\n")))
}
