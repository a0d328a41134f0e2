//! The JSON record of a bake: how to read its maps, and what is needed to tell that it is current.

use crate::maps::{Map, Role};
use crate::{Geometry, Options, Preset, Source};
use anyhow::Result;
use matgraph_codegen::param_value;
use matgraph_system::fs;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

const GENERATOR: &str = concat!("matgraph ", env!("CARGO_PKG_VERSION"));

/// What a bake wrote. It holds no date, so equal bakes have equal manifests.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The program and its version.
    pub generator: String,
    /// What the names of the files start with.
    pub name: String,
    /// The material's file, as it was given.
    pub source: String,
    /// A hash of all that the files depend on.
    pub fingerprint: String,
    /// The conventions that the maps follow.
    pub preset: Preset,
    /// The width and height of the whole image.
    pub size: [u32; 2],
    /// The pixels that the maps hold: `x`, `y`, width and height.
    pub window: [u32; 4],
    /// The corners of the whole image in `uv`.
    pub region: [f64; 4],
    /// The third component of `position`.
    pub z: f64,
    /// The time in seconds.
    pub time: f64,
    /// Whether the material repeats.
    pub tile: bool,
    /// Whether it was filtered.
    pub antialias: bool,
    /// The value of each parameter. Colours are linear.
    pub params: BTreeMap<String, Value>,
    /// `up` or `down`.
    pub normal_green: String,
    /// The height is `height_offset + height_scale * texel`, for texels from 0 to 1.
    pub height_scale: Option<f64>,
    /// See `height_scale`.
    pub height_offset: Option<f64>,
    /// What to multiply the emissive map by.
    pub emissive_strength: Option<f32>,
    /// The maps, by the last part of their file's name.
    pub maps: BTreeMap<String, MapRecord>,
    /// Every file but the manifest.
    pub files: Vec<FileRecord>,
    /// What the user should hear of, such as clipping.
    pub notes: Vec<String>,
}

/// How to read one map.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapRecord {
    /// The name of its file.
    pub file: String,
    /// What each channel holds.
    pub channels: Vec<String>,
    /// `srgb` or `linear`.
    pub color_space: String,
    /// 8 or 16 for integers, and 32 for floats.
    pub bits: u8,
    /// What the lowest and highest integers stand for.
    pub range: Option<[f64; 2]>,
    /// The number of values that were outside that range.
    pub clipped: usize,
}

/// One file beside the manifest.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileRecord {
    /// Its name.
    pub file: String,
    /// The hash of its contents.
    pub sha256: String,
}

impl Manifest {
    /// The record of a bake that has yet to make its files.
    pub(crate) fn new(
        name: &str,
        file: &Path,
        source: &dyn Source,
        options: &Options,
    ) -> Result<Self> {
        let (program, bindings, view) = (source.program(), source.bindings(), options.view);
        let mut hash = Sha256::new_with_prefix(source.identity()?);
        hash.update(format!("{GENERATOR} {name:?} {bindings:?} {options:?}"));
        let params = program.params.iter().zip(&bindings.params);
        let notes = match options.geometry {
            Some(Geometry::Mesh { model, .. }) => model.notes.clone(),
            _ => Vec::new(),
        };
        Ok(Self {
            generator: GENERATOR.into(),
            name: name.into(),
            source: file.to_string_lossy().into(),
            fingerprint: hex(hash),
            preset: options.preset,
            size: view.size,
            window: [view.window.x, view.window.y, view.window.width, view.window.height],
            region: view.region,
            z: view.z,
            time: bindings.time,
            tile: program.tile,
            antialias: options.is_filtered(source),
            params: params
                .map(|(param, value)| (param.name.clone(), param_value(param, *value)))
                .collect(),
            normal_green: if options.preset.is_green_up() { "up" } else { "down" }.into(),
            height_scale: None,
            height_offset: None,
            emissive_strength: None,
            maps: BTreeMap::new(),
            files: Vec::new(),
            notes,
        })
    }

    /// Reads a manifest, if that is what is there.
    pub(crate) fn read(path: &Path) -> Option<Self> {
        serde_json::from_reader(BufReader::new(fs::File::open(path).ok()?)).ok()
    }

    /// Whether every file is still as it was written.
    pub(crate) fn is_intact(&self, folder: &Path) -> bool {
        self.files.par_iter().all(|FileRecord { file, sha256 }| {
            hash_file(&folder.join(file)).is_ok_and(|found| found == *sha256)
        })
    }

    pub(crate) fn add_map(&mut self, key: String, file: String, map: &Map, clipped: usize) {
        let levels = map.storage.levels();
        let range = levels.map(|levels| [levels.range().low, levels.range().high]);
        let [low, high] = range.unwrap_or([0.0, 1.0]);
        match map.role {
            Role::Height => (self.height_scale, self.height_offset) = (Some(high - low), Some(low)),
            Role::Emissive => self.emissive_strength = Some(map.strength),
            _ => {}
        }
        if clipped > 0 {
            let remedy = if map.role == Role::Height { "--height-range or " } else { "" };
            self.notes.push(format!(
                "{file} clips {clipped} of its values to [{}, {}]; {remedy}--format exr keeps them",
                low as f32,
                high as f32 * map.strength
            ));
        }
        let record = MapRecord {
            file,
            channels: map.labels.clone(),
            color_space: if map.is_srgb() { "srgb" } else { "linear" }.into(),
            bits: levels.map_or(32, |levels| if levels.sixteen_bits { 16 } else { 8 }),
            range,
            clipped,
        };
        self.maps.insert(key, record);
    }
}

pub(crate) fn hash_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) =
        (BufReader::with_capacity(1 << 18, fs::File::open(path)?), Sha256::new());
    while let bytes @ [_, ..] = file.fill_buf()? {
        hash.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(hex(hash))
}

pub(crate) fn hex(hash: Sha256) -> String {
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
