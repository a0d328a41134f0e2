//! `new`: a copy of a bundled material to start from.

use crate::{Verdict, console::Console};
use anyhow::{Context, Result, bail};
use matgraph_system::fs::{self, File};
use serde_json::{Value, json};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

/// The name and the text of each material in graphs/.
const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

/// The file beside a new material that its first line points editors to.
const SCHEMA: &str = "matgraph.schema.json";

#[derive(clap::Args)]
pub struct New {
    /// The bundled material; without one, they are listed
    name: Option<String>,
    /// The file to create [default: NAME.yaml]
    #[arg(short, long, requires = "name")]
    out: Option<PathBuf>,
}

impl New {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let Some(wanted) = self.name else { return list(console) };
        let stem = wanted.trim_end_matches(".yaml").replace(['-', ' '], "_").to_lowercase();
        let Some((name, text)) = BUNDLED.iter().find(|(name, _)| *name == stem) else {
            let names: Vec<_> = BUNDLED.iter().map(|(name, _)| *name).collect();
            bail!("no bundled material is called `{wanted}`; there are {}", names.join(", "));
        };
        let out = self.out.unwrap_or_else(|| format!("{name}.yaml").into());
        let text = format!("# yaml-language-server: $schema={SCHEMA}\n{text}");
        create(&out, &text).with_context(|| format!("cannot create {}", out.display()))?;
        let schema = out.with_file_name(SCHEMA);
        if !fs::exists(&schema) {
            create(&schema, &super::schema::text())
                .with_context(|| format!("cannot create {}", schema.display()))?;
            console.note(&format!("also wrote {}, for editors", schema.display()));
        }
        let report = json!({ "ok": true, "material": name, "file": out.to_string_lossy() });
        console.result(&format!("created {}", out.display()), report)?;
        Ok(Verdict::Passed)
    }
}

fn list(console: Console) -> Result<Verdict> {
    let width = BUNDLED.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut materials = Vec::new();
    for (name, text) in BUNDLED {
        let document: serde_yaml::Value = serde_yaml::from_str(text)?;
        let description = document["description"].as_str().unwrap_or_default().trim();
        let summary = description.split_inclusive(". ").next().unwrap_or_default().trim_end();
        console.text(&format!("{name:width$}  {summary}"))?;
        materials.push(json!({ "name": name, "description": description }));
    }
    console.result("", json!({ "ok": true, "materials": Value::Array(materials) }))?;
    Ok(Verdict::Passed)
}

/// The test for an existing file and its creation are one step, so nothing can be overwritten.
fn create(path: &Path, text: &str) -> Result<()> {
    let mut file = match File::create_new(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("it exists already; -o chooses another name")
        }
        file => file?,
    };
    Ok(file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))?)
}
