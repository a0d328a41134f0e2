//! `bake`, and the animations and volumes of `render`.

mod batches;
mod maps;
mod meshes;
mod safety;
mod stacks;
mod textures;

use crate::Folder;
use serde_json::Value;
use std::collections::BTreeMap;

/// A dome, with every standard output.
const DOME: &str = "
params: { tint: '#808080', lift: 0.25 }
outputs:
  color: tint
  alpha: 0.4
  height: lift - dot(uv - 0.5, uv - 0.5)
  ao: 0.8
  roughness: 0.2
  metalness: 0.6
  emissive: vec3(4, 2, 0)
  wetness: uv.x
";

/// Noise in every map.
const ROCK: &str = "
params: { scale: 5 }
nodes: { n: 'fbm(warp(uv * scale, strength=0.3, octaves=2), octaves=4)' }
outputs:
  color: vec3(0.5 + 0.4 * n, 0.3, cellular(uv * 4).id)
  height: 0.05 * n
  roughness: 0.6 + 0.3 * n
";

impl Folder {
    fn manifest(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// The levels of one pixel of a PNG.
    fn pixel(&self, name: &str, x: usize, y: usize) -> Vec<u16> {
        self.pixels(name)[y][x].clone()
    }

    /// The levels of a PNG, by row, column and channel.
    fn pixels(&self, name: &str) -> Vec<Vec<Vec<u16>>> {
        let (info, bytes) = self.picture(name);
        let size = info.bit_depth as usize / 8;
        let level =
            |bytes: &[u8]| bytes.iter().fold(0, |level, &byte| level << 8 | u16::from(byte));
        let pixel = |bytes: &[u8]| bytes.chunks(size).map(level).collect();
        let row =
            |bytes: &[u8]| bytes.chunks(size * info.color_type.samples()).map(pixel).collect();
        bytes.chunks(info.line_size).map(row).collect()
    }

    /// Every file of a folder, hidden ones too.
    fn contents(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap);
        let files = entries.filter(|entry| entry.path().is_file());
        files
            .map(|file| {
                (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap())
            })
            .collect()
    }

    fn texture(&self, name: &str) -> ktx2::Reader<Vec<u8>> {
        ktx2::Reader::new(self.read(name)).unwrap()
    }
}

fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
}
