//! The flags that several commands share, and what they make of them.

use crate::{console::Console, flags, native, refusals::usage};
use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use matgraph::{Backend, Material, View, Window};
use std::path::Path;

/// The output or node that `--output` names, or else the main output. As in a file, the standard
/// outputs have any letter case.
pub fn output_name<'a>(material: &'a Material, given: Option<&'a String>) -> &'a str {
    let Some(given) = given else { return material.main_output() };
    let outputs = material.outputs();
    let is_node = material.program().nodes.iter().any(|node| node.name == *given);
    let is_exact = is_node || outputs.contains(&given.as_str());
    let lower = outputs.into_iter().find(|&output| output == given.to_lowercase());
    lower.filter(|_| !is_exact).unwrap_or(given)
}

#[derive(Args)]
#[command(next_help_heading = "Material")]
pub struct Settings {
    /// Set a parameter, as in scale=2, tint=#ff8800 or offset=1,2; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = flags::assignment)]
    set: Vec<(String, String)>,
    /// The time, in seconds
    #[arg(long, value_name = "T", default_value = "0", value_parser = flags::number, allow_hyphen_values = true)]
    time: f64,
}

impl Settings {
    /// Loads a material, shows its warnings, and gives it these values.
    pub fn load(&self, file: &Path, console: Console) -> Result<Material> {
        let mut material = Material::load(file)?;
        console.diagnostics(material.warnings());
        for (name, value) in &self.set {
            material.set(name, value.as_str())?;
        }
        material.set_time(self.time)?;
        Ok(material)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Material")]
pub struct Filtering {
    /// Filter by the size of a pixel [default: as the file says]
    #[arg(long, value_name = "on|off", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    pub antialias: Option<bool>,
}

impl Filtering {
    pub fn is_on(&self, material: &Material) -> bool {
        self.antialias.unwrap_or(material.antialias())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Image")]
pub struct Image {
    /// Pixels, as N or WxH [default: 1024, and 512 for diff]
    #[arg(long, value_name = "N|WxH", value_parser = flags::size)]
    size: Option<[u32; 2]>,
    /// The bottom left and top right corners [default: the unit square, extended to keep pixels square]
    #[arg(long, value_name = "U0,V0,U1,V1", value_parser = flags::region, allow_hyphen_values = true)]
    region: Option<[f64; 4]>,
    /// Only these pixels, from the top left
    #[arg(long, value_name = "X,Y,W,H", value_parser = flags::window)]
    window: Option<[u32; 4]>,
    /// The third component of `position`
    #[arg(long, default_value = "0", value_parser = flags::number, allow_hyphen_values = true)]
    z: f64,
}

impl Image {
    pub const DEFAULT_SIDE: u32 = 1024;

    /// The view that the flags describe; without `--size` it is `side` pixels each way.
    pub fn view(&self, material: &Material, side: u32) -> Result<View> {
        let [columns, rows] = self.size.unwrap_or([side; 2]);
        let [x, y, width, height] = self.window.unwrap_or([0, 0, columns, rows]);
        if x + width > columns || y + height > rows {
            bail!(usage(&format!(
                "the window {x},{y},{width},{height} reaches outside the {columns}x{rows} image"
            )));
        }
        let usual = material.view(columns, rows);
        Ok(View {
            region: self.region.unwrap_or(usual.region),
            z: self.z,
            window: Window { x, y, width, height },
            ..usual
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Device {
    Cpu,
    Gpu,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Precision {
    Single,
    Double,
}

#[derive(Args)]
#[command(next_help_heading = "Evaluation")]
pub struct Machine {
    /// Where to evaluate
    #[arg(long, default_value = "cpu", ignore_case = true)]
    backend: Device,
    /// `double` is far slower, but smooth far from the origin and at deep zooms; CPU only
    #[arg(long, default_value = "single", ignore_case = true)]
    precision: Precision,
}

impl Machine {
    /// The back end and its name. A GPU is announced, since a machine may have several.
    pub fn open(&self, console: Console) -> Result<(Backend, String)> {
        Ok(match (self.backend, self.precision) {
            (Device::Cpu, Precision::Single) => (Backend::Cpu, "cpu".into()),
            (Device::Cpu, Precision::Double) => (Backend::Double, "cpu in double precision".into()),
            (Device::Gpu, Precision::Double) => {
                return Err(usage("--precision double needs --backend cpu"));
            }
            (Device::Gpu, Precision::Single) => {
                let (backend, name) = native::gpu()?;
                console.note(&format!("running on {name}"));
                (backend, name)
            }
        })
    }
}
