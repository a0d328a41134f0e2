//! Decides which maps a material has, and what goes into each of their channels.

use crate::{Options, Preset, Source, batch::file_safe};
use anyhow::Result;
use matgraph_codegen::Encoding;
use matgraph_files::{Channel, Content, Levels, Storage};
use matgraph_ir::{Interval, Request, Specialized};

/// The outputs that have a place in the standard maps.
const STANDARD: [&str; 8] =
    ["color", "alpha", "normal", "height", "ao", "roughness", "metalness", "emissive"];

/// The kind of file that maps go to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// PNG.
    Png,
    /// OpenEXR.
    Exr,
    /// A Khronos texture with mip levels.
    Ktx2,
}

/// Every output, computed together so that they share their work.
pub(crate) struct Outputs {
    pub request: Request,
    pub program: Specialized,
}

impl Outputs {
    pub fn new(source: &dyn Source, antialias: bool) -> Result<Self> {
        let request = Request::values(source.program().output_names(), antialias);
        Ok(Self { program: source.program().specialize(&request)?, request })
    }

    /// One component of an output, or else a constant.
    fn channel(&self, name: &str, component: usize, default: f32) -> Channel {
        let place = self.program.place(name);
        place.map_or(Channel::constant(default), |place| Channel::at(place.start + component))
    }
}

/// What a renderer does with a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Color,
    Normal,
    Height,
    Packed,
    Emissive,
    Data,
}

/// One image of a set.
#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub name: String,
    pub role: Role,
    /// What each channel holds, in words.
    pub labels: Vec<String>,
    pub channels: Vec<Channel>,
    pub storage: Storage,
    /// What a reader must multiply by, since light can be brighter than white.
    pub strength: f32,
}

impl Map {
    pub fn is_srgb(&self) -> bool {
        self.storage.levels().is_some_and(|levels| levels.encoding == Encoding::Srgb)
    }

    /// The index of the channel with this label.
    pub fn channel(&self, label: &str) -> Option<usize> {
        self.labels.iter().position(|own| own == label)
    }

    /// Whether a PNG of `other` would hold the same picture.
    pub fn is_same_png(&self, other: &Self) -> bool {
        matches!(self.storage, Storage::Png(_))
            && (self.role, &self.channels) == (other.role, &other.channels)
    }
}

/// The maps of a material.
pub(crate) fn plan(source: &dyn Source, outputs: &Outputs, options: &Options) -> Result<Vec<Map>> {
    let mut plan = Plan { outputs, options, maps: Vec::new() };
    let has = |name: &str| outputs.program.place(name).is_some();
    if has("color") || has("alpha") {
        plan.color();
    }
    if has("normal") {
        plan.normal();
    }
    if has("height") {
        let range = options.height_range.map_or_else(|| source.range("height"), Ok)?;
        plan.data("height".into(), Role::Height, "height", range);
    }
    if has("ao") || has("roughness") || has("metalness") {
        plan.packed(options.preset);
    }
    if has("emissive") {
        plan.emissive(source.range("emissive")?);
    }
    for output in source.program().outputs.iter().filter(|one| !STANDARD.contains(&&*one.name)) {
        let mut name = file_safe(&output.name);
        // Some file systems ignore letter case.
        while plan.maps.iter().any(|map| map.name.to_lowercase() == name.to_lowercase()) {
            name += "_data";
        }
        plan.data(name, Role::Data, &output.name, source.range(&output.name)?);
    }
    Ok(plan.maps)
}

struct Plan<'a> {
    outputs: &'a Outputs,
    options: &'a Options<'a>,
    maps: Vec<Map>,
}

impl Plan<'_> {
    const UNIT: Encoding = Encoding::Linear(Interval::UNIT);

    fn color(&mut self) {
        let mut channels = self.components("color", 3, 1.0);
        if self.outputs.program.place("alpha").is_some() {
            channels.extend(self.components("alpha", 1, 1.0));
        }
        self.add("color".into(), Role::Color, channels, Encoding::Srgb);
    }

    fn normal(&mut self) {
        // A region that runs backwards mirrors the picture, and the slopes with it.
        let [across, up] = self.options.view.pixel().map(|step| step.signum() as f32);
        let green = if self.options.preset.is_green_up() { up } else { -up };
        let mut channels = self.components("normal", 3, 0.0);
        for ((_, channel), sign) in channels.iter_mut().zip([across, green, 1.0]) {
            *channel = channel.then(0.5 * sign, 0.5);
        }
        self.add("normal".into(), Role::Normal, channels, Self::UNIT);
    }

    fn packed(&mut self, preset: Preset) {
        let (name, labels) = preset.packing();
        let channel = |label| match label {
            "smoothness" => self.outputs.channel("roughness", 0, 1.0).then(-1.0, 1.0),
            "unused" => Channel::constant(0.0),
            "metalness" => self.outputs.channel(label, 0, 0.0),
            _ => self.outputs.channel(label, 0, 1.0),
        };
        let channels = labels.iter().map(|&label| (label.into(), channel(label))).collect();
        self.add(name.into(), Role::Packed, channels, Self::UNIT);
    }

    fn emissive(&mut self, range: Interval) {
        let channels = self.components("emissive", 3, 0.0);
        let map = self.add("emissive".into(), Role::Emissive, channels, Encoding::Srgb);
        if map.is_srgb() {
            map.strength = (range.high as f32).max(1.0);
            for channel in &mut map.channels {
                *channel = channel.then(map.strength.recip(), 0.0);
            }
        }
    }

    fn data(&mut self, name: String, role: Role, output: &str, range: Interval) {
        let width = self.outputs.program.place(output).map_or(1, |place| place.len());
        self.add(name, role, self.components(output, width, 0.0), Encoding::Linear(range));
    }

    fn components(&self, output: &str, width: usize, default: f32) -> Vec<(String, Channel)> {
        let labelled = |(index, axis)| {
            let label = if width == 1 { output.into() } else { format!("{output}.{axis}") };
            (label, self.outputs.channel(output, index, default))
        };
        let axes = if matches!(output, "color" | "emissive") { "rgb" } else { "xyzw" };
        axes.chars().take(width).enumerate().map(labelled).collect()
    }

    fn add(
        &mut self,
        name: String,
        role: Role,
        channels: Vec<(String, Channel)>,
        encoding: Encoding,
    ) -> &mut Map {
        let sixteen_bits = self.options.sixteen_bits || role == Role::Height;
        let levels = Levels { encoding, sixteen_bits };
        let content = match (role, channels.len()) {
            (Role::Color, 4) => Content::Translucent,
            (Role::Normal, _) => Content::Normals,
            _ => Content::Plain,
        };
        let storage = match self.options.format {
            Format::Png => Storage::Png(levels),
            Format::Exr => Storage::Exr,
            Format::Ktx2 => Storage::Ktx2(levels, content),
        };
        let (labels, channels) = channels.into_iter().unzip();
        self.maps.push_mut(Map { name, role, labels, channels, storage, strength: 1.0 })
    }
}
