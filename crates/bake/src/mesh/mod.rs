//! Models to bake through: their triangles, sorted onto texture sheets.

mod frames;
mod raster;
mod read;
mod surface;

pub(crate) use surface::Surface;

use crate::manifest::hex;
use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3, Vec4};
use matgraph_runtime::Window;
use matgraph_system::fs;
use raster::Triangle;
use sha2::{Digest, Sha256};
use std::{fmt, path::Path};

/// The most texture sheets that a model may need.
const MOST_SHEETS: usize = 64;

/// A `.glb` file, ready for any number of bakes.
pub struct Model {
    pub(crate) json: serde_json::Value,
    pub(crate) bytes: Vec<u8>,
    /// The parts that share each set of maps.
    pub(crate) sheets: Vec<Vec<Part>>,
    pub(crate) notes: Vec<String>,
    sha256: String,
}

/// One primitive.
pub(crate) struct Part {
    /// The index of its mesh, and its own index there.
    pub place: (usize, usize),
    pub label: String,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// The attributes that are not as in the file, and so must be written.
    pub made: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// To the right in the maps. `w` times the cross product of the normal and this is up.
    pub tangent: Vec4,
    /// As glTF has it: from the top left.
    pub texcoord: Vec2,
}

impl Model {
    /// Reads a `.glb` whose meshes all have UVs.
    pub fn load(path: &Path) -> Result<Self> {
        let model = fs::read(path).map_err(Into::into).and_then(|file| Self::parse(&file));
        model.with_context(|| format!("cannot bake onto {}", path.display()))
    }

    fn parse(file: &[u8]) -> Result<Self> {
        let (json, bytes) = read::chunks(file)?;
        let parts = read::parts(&json, &bytes)?;
        let sha256 = hex(Sha256::new_with_prefix(file));
        let mut model = Self { json, bytes, sheets: Vec::new(), notes: Vec::new(), sha256 };
        model.arrange(parts)?;
        Ok(model)
    }

    /// Puts each part on the first sheet that has room for its UVs.
    fn arrange(&mut self, parts: Vec<Part>) -> Result<()> {
        const SIDE: u32 = 1024;
        const WHOLE: Window = Window { x: 0, y: 0, width: SIDE, height: SIDE };
        let mut taken = Vec::<Vec<bool>>::new();
        for part in parts {
            let (mut texels, mut covered, mut twice) = (Vec::new(), vec![false; 1 << 20], 0);
            for triangle in part.in_texels([SIDE; 2]) {
                for (index, centre) in triangle.texels(WHOLE, 0.0) {
                    if triangle.is_well_inside(centre) {
                        if std::mem::replace(&mut covered[index], true) {
                            twice += 1
                        } else {
                            texels.push(index)
                        }
                    }
                }
            }
            if twice > 0 {
                let problem = "has UVs that overlap, and the first triangle there sets the texels";
                self.notes.push(format!("{} {problem}", part.label));
            }
            if part.made.contains(&"NORMAL") {
                self.notes.push(format!("{} has no normals, and gets smooth ones", part.label));
            }
            let has_room = |sheet: &Vec<bool>| !texels.iter().any(|&index| sheet[index]);
            if let Some(sheet) = taken.iter().position(has_room) {
                texels.iter().for_each(|&index| taken[sheet][index] = true);
                self.sheets[sheet].push(part);
            } else {
                ensure!(
                    taken.len() < MOST_SHEETS,
                    "more than {MOST_SHEETS} of its parts have the same UVs; pack them into an atlas"
                );
                taken.push(covered);
                self.sheets.push(vec![part]);
            }
        }
        Ok(())
    }
}

/// Only the hash of the file, which stands for the model in a bake's fingerprint.
impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Model").field(&self.sha256).finish()
    }
}

impl Part {
    fn corners(&self, triangle: [u32; 3]) -> [Vertex; 3] {
        triangle.map(|index| self.vertices[index as usize])
    }

    /// The triangles that have an area in maps of this size.
    fn in_texels(&self, size: [u32; 2]) -> impl Iterator<Item = Triangle> {
        self.triangles
            .iter()
            .filter_map(move |&triangle| Triangle::new(self.corners(triangle), size))
    }
}
