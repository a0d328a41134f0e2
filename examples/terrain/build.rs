//! Compiles the material to a WGSL library, so that a mistake in it fails the build.

use matgraph::{Material, Target};
use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let material = Material::load("terrain.yaml")?;
    material.files().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
    let shader = material.compile(Target::Wgsl)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("terrain.wgsl"), shader.text)?;
    Ok(())
}
