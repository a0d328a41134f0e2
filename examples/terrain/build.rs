//! Compiles the material to a WGSL library, so that a mistake in it fails the build.

use matgraph::{Material, Target};
use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=terrain.yaml");
    let shader = Material::load("terrain.yaml")?.compile(Target::Wgsl)?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("terrain.wgsl"), shader.text)?;
    Ok(())
}
