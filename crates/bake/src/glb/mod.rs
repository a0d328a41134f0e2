//! Writes binary glTF. A model's own JSON and bytes are kept as they are and only added to, so its
//! skins, animations and extensions survive.

mod shapes;

pub use shapes::PreviewShape;

use crate::Geometry;
use crate::maps::{Map, Role};
use crate::mesh::{Part, Vertex};
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::io::Write;

/// OpenGL's numbers, which glTF uses.
mod gl {
    pub const UNSIGNED_INT: u32 = 5125;
    pub const FLOAT: u32 = 5126;
    pub const LINEAR: u32 = 9729;
    pub const LINEAR_MIPMAP_LINEAR: u32 = 9987;
    pub const REPEAT: u32 = 10497;
    pub const CLAMP_TO_EDGE: u32 = 33071;
    pub const ARRAY_BUFFER: u32 = 34962;
    pub const ELEMENT_ARRAY_BUFFER: u32 = 34963;
}

/// A map and its file.
pub(crate) struct Texture<'a> {
    pub map: &'a Map,
    pub png: Vec<u8>,
}

/// A file being put together.
pub(crate) struct Glb {
    json: Value,
    bytes: Vec<u8>,
    /// For each texture sheet, the mesh and the primitive of each part that shows it.
    sheets: Vec<Vec<(usize, usize)>>,
    /// Whether its maps may repeat. An atlas must not: its far edge would bleed in.
    may_repeat: bool,
}

impl Glb {
    pub fn new(geometry: Geometry) -> Result<Self> {
        let model = match geometry {
            Geometry::Preview(shape) => return Ok(Self::of_shape(shape)),
            Geometry::Mesh { model, .. } => model,
        };
        for list in ["materials", "textures", "images", "samplers", "extensionsUsed"] {
            let list_value = &model.json[list];
            ensure!(
                list_value.is_array() || list_value.is_null(),
                "the model's `{list}` is not a list"
            );
        }
        let places = |parts: &Vec<Part>| parts.iter().map(|part| part.place).collect();
        let (json, bytes) = (model.json.clone(), model.bytes.clone());
        let mut glb = Self {
            json,
            bytes,
            sheets: model.sheets.iter().map(places).collect(),
            may_repeat: false,
        };
        for part in model.sheets.iter().flatten() {
            glb.add_attributes(part.place, &part.vertices, &part.made);
        }
        Ok(glb)
    }

    fn of_shape(shape: PreviewShape) -> Self {
        let json = json!({
            "asset": { "version": "2.0", "generator": "matgraph" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{}] }],
            "buffers": [{}],
        });
        let mut glb =
            Self { json, bytes: Vec::new(), sheets: vec![vec![(0, 0)]], may_repeat: true };
        let (vertices, indices) = shape.build();
        glb.add_attributes((0, 0), &vertices, &["POSITION", "NORMAL", "TANGENT", "TEXCOORD_0"]);
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes());
        let view = glb.add_view(bytes, Some(gl::ELEMENT_ARRAY_BUFFER));
        let accessor = json!({ "bufferView": view, "componentType": gl::UNSIGNED_INT, "type": "SCALAR", "count": indices.len() });
        glb.primitive((0, 0))["indices"] = glb.push("accessors", accessor);
        glb
    }

    /// Gives the parts of a sheet a material with these textures.
    pub fn add_material(&mut self, sheet: usize, name: &str, textures: Vec<Texture>, tiles: bool) {
        let wrap = if tiles && self.may_repeat { gl::REPEAT } else { gl::CLAMP_TO_EDGE };
        let sampler = self.push(
            "samplers",
            json!({ "magFilter": gl::LINEAR, "minFilter": gl::LINEAR_MIPMAP_LINEAR, "wrapS": wrap, "wrapT": wrap }),
        );
        let mut material = json!({ "name": name, "pbrMetallicRoughness": { "metallicFactor": 0 } });
        for Texture { map, png } in textures {
            let view = self.add_view(png, None);
            let image = self.push(
                "images",
                json!({ "name": map.name, "mimeType": "image/png", "bufferView": view }),
            );
            let index = self.push("textures", json!({ "source": image, "sampler": sampler }));
            self.connect(&mut material, map, json!({ "index": index }));
        }

        let parts = std::mem::take(&mut self.sheets[sheet]);
        for &place in &parts {
            let before = self.primitive(place)["material"].as_u64();
            if before
                .is_some_and(|index| self.json["materials"][index as usize]["doubleSided"] == true)
            {
                material["doubleSided"] = true.into();
            }
        }
        let index = self.push("materials", material);
        parts.into_iter().for_each(|place| self.primitive(place)["material"] = index.clone());
    }

    fn connect(&mut self, material: &mut Value, map: &Map, texture: Value) {
        const PBR: &str = "pbrMetallicRoughness";
        const STRENGTH: &str = "KHR_materials_emissive_strength";
        match map.role {
            Role::Color => {
                material[PBR]["baseColorTexture"] = texture;
                material["alphaMode"] =
                    if map.channels.len() == 4 { "BLEND" } else { "OPAQUE" }.into();
            }
            Role::Normal => material["normalTexture"] = texture,
            Role::Packed => {
                material[PBR]["metallicFactor"] = 1.into();
                material[PBR]["metallicRoughnessTexture"] = texture.clone();
                material["occlusionTexture"] = texture;
            }
            Role::Emissive => {
                material["emissiveTexture"] = texture;
                material["emissiveFactor"] = json!([1, 1, 1]);
                if map.strength > 1.0 {
                    material["extensions"][STRENGTH]["emissiveStrength"] = map.strength.into();
                    let used = self.json["extensionsUsed"].as_array();
                    if !used.is_some_and(|used| used.contains(&STRENGTH.into())) {
                        self.push("extensionsUsed", STRENGTH.into());
                    }
                }
            }
            Role::Height | Role::Data => {}
        }
    }

    pub fn write(mut self, file: impl Write) -> Result<()> {
        self.json["buffers"][0]["byteLength"] = self.bytes.len().into();
        let json = serde_json::to_vec(&self.json)?;
        // The header and two chunk headers, with up to three bytes of padding for each chunk.
        let most = u32::try_from(12 + 2 * (8 + 3) + json.len() + self.bytes.len());
        let length = most.ok().context("a .glb cannot hold more than 4 GB")?;
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length };
        Ok(gltf::Glb { header, json: json.into(), bin: Some(self.bytes.into()) }.to_writer(file)?)
    }

    fn add_attributes(&mut self, place: (usize, usize), vertices: &[Vertex], names: &[&str]) {
        for &name in names {
            let floats: Vec<f32> = match name {
                "POSITION" => vertices.iter().flat_map(|v| v.position.to_array()).collect(),
                "NORMAL" => vertices.iter().flat_map(|v| v.normal.to_array()).collect(),
                "TANGENT" => vertices.iter().flat_map(|v| v.tangent.to_array()).collect(),
                _ => vertices.iter().flat_map(|v| v.texcoord.to_array()).collect(),
            };
            let view =
                self.add_view(floats.iter().flat_map(|x| x.to_le_bytes()), Some(gl::ARRAY_BUFFER));
            let ty = format!("VEC{}", floats.len() / vertices.len());
            let mut accessor = json!({ "bufferView": view, "componentType": gl::FLOAT, "type": ty, "count": vertices.len() });
            if name == "POSITION" {
                let positions = vertices.iter().map(|vertex| vertex.position);
                accessor["min"] =
                    json!(positions.clone().reduce(glam::Vec3::min).map(|p| p.to_array()));
                accessor["max"] = json!(positions.reduce(glam::Vec3::max).map(|p| p.to_array()));
            }
            self.primitive(place)["attributes"][name] = self.push("accessors", accessor);
        }
    }

    fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> Value {
        let start = self.bytes.len().next_multiple_of(4);
        self.bytes.resize(start, 0);
        self.bytes.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.push("bufferViews", view)
    }

    /// Adds to a list at the top level, and gives the index.
    fn push(&mut self, list: &str, item: Value) -> Value {
        let mut items =
            if let Value::Array(items) = self.json[list].take() { items } else { vec![] };
        let index = items.len();
        items.push(item);
        self.json[list] = items.into();
        index.into()
    }

    fn primitive(&mut self, (mesh, primitive): (usize, usize)) -> &mut Value {
        &mut self.json["meshes"][mesh]["primitives"][primitive]
    }
}
