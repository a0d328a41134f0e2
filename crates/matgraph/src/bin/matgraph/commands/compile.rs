//! `compile`: a shader, to a file or to standard output.

use crate::options::{Filtering, Settings, output_name};
use crate::{Verdict, console::Console, flags, refusals::keep_inputs};
use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use matgraph::{Options, Root, Target};
use matgraph_files::atomic;
use matgraph_system::fs;
use serde_json::json;
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
pub struct Compile {
    /// The material
    file: PathBuf,
    /// What to generate
    #[arg(long, short, ignore_case = true, value_parser = PossibleValuesParser::new(Target::ALL.map(Target::name)).try_map(|name| name.to_lowercase().parse::<Target>()))]
    target: Target,
    /// The file to write; a manifest or type declarations go beside it [default: standard output]
    #[arg(short, long)]
    out: Option<PathBuf>,
    /// Compute only this output or node; may be repeated [default: every output]
    #[arg(long, value_name = "NAME")]
    output: Vec<String>,
    /// What every global name starts with [default: the material's name]
    #[arg(long)]
    prefix: Option<String>,
    /// The third component of `position`, for shadertoy
    #[arg(long, default_value = "0", value_parser = flags::number, allow_hyphen_values = true)]
    z: f64,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    filtering: Filtering,
}

impl Compile {
    pub fn run(self, console: Console) -> Result<Verdict> {
        let material = self.settings.load(&self.file, console)?;
        let root = |name| Root::Value(output_name(&material, Some(name)).into());
        let mut options = Options::default();
        options.roots = self.output.iter().map(root).collect();
        options.prefix = self.prefix;
        options.antialias = self.filtering.antialias;
        options.z = self.z;
        let shader = material.compile_with(self.target, options)?;
        let Some(out) = self.out else {
            console.result(
                &shader.text,
                json!({ "ok": true, "target": self.target.name(), "source": shader.text }),
            )?;
            return Ok(Verdict::Passed);
        };

        // A device such as /dev/stdout has no folder to put a companion in.
        let is_device = fs::exists(&out) && !fs::is_file(&out);
        let companion = shader
            .companion
            .filter(|_| !is_device)
            .map(|companion| (out.with_extension(companion.extension), companion.text));
        let files: Vec<_> = [(out, shader.text)].into_iter().chain(companion).collect();
        let stage = |(path, text): &(PathBuf, String)| {
            keep_inputs(path, material.files())?;
            atomic::stage(path, |file| Ok(file.write_all(text.as_bytes())?))
        };
        atomic::commit(files.iter().map(stage).collect::<Result<Vec<_>>>()?)?;
        let names: Vec<_> = files.iter().map(|(path, _)| path.to_string_lossy()).collect();
        if let Some(companion) = names.get(1) {
            console.note(&format!("also wrote {companion}"));
        }
        console.result("", json!({ "ok": true, "target": self.target.name(), "files": names }))?;
        Ok(Verdict::Passed)
    }
}
