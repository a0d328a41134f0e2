//! Reads the triangles of a `.glb`. The gltf crate trusts what it is given, so this checks first.

use super::{Part, Vertex, frames};
use anyhow::{Context, Result, bail, ensure};
use glam::{Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Item, Iter};
use gltf::{Accessor, Document};
use serde_json::{Value, json};

/// How far UVs may stray from their square. Exporters often leave the tips at a sphere's poles out.
const OVERHANG: f32 = 0.05;

/// The JSON and the bytes.
pub(super) fn chunks(file: &[u8]) -> Result<(Value, Vec<u8>)> {
    ensure!(file.starts_with(b"glTF"), "it is not a .glb; export the model as binary glTF");
    let length =
        file.get(8..).and_then(|rest| rest.first_chunk()).map(|&b| u32::from_le_bytes(b) as usize);
    ensure!(length.is_some_and(|length| (20..=file.len()).contains(&length)), "it is cut short");
    let glb = gltf::Glb::from_slice(file)?;
    let json: Value = serde_json::from_slice(&glb.json).context("its JSON is damaged")?;
    for extension in list(&json["extensionsRequired"]).iter().filter_map(Value::as_str) {
        let is_packed =
            ["draco", "meshopt", "quantization"].iter().any(|word| extension.contains(word));
        ensure!(!is_packed, "it needs {extension}; export it without compression");
    }
    let buffers = list(&json["buffers"]);
    ensure!(
        buffers.iter().all(|buffer| buffer.is_object() && buffer["uri"].is_null()),
        "its geometry is in another file"
    );
    Ok((json, glb.bin.unwrap_or_default().into_owned()))
}

/// Every primitive that is made of triangles.
pub(super) fn parts(json: &Value, bytes: &[u8]) -> Result<Vec<Part>> {
    let mut tables = json!({ "asset": { "version": "2.0" } });
    for table in ["accessors", "bufferViews", "buffers"] {
        tables[table] = list(&json[table]).into();
    }
    let reader = Reader { tables: Document::from_json(serde_json::from_value(tables)?)?, bytes };
    let mut parts = Vec::new();
    for (index, mesh) in list(&json["meshes"]).iter().enumerate() {
        let label =
            mesh["name"].as_str().map_or(format!("mesh {index}"), |name| format!("mesh {name:?}"));
        for (number, primitive) in list(&mesh["primitives"]).iter().enumerate() {
            let part = reader.part(primitive, (index, number), &label);
            parts.extend(part.with_context(|| label.clone())?);
        }
    }
    ensure!(!parts.is_empty(), "it has no triangles");
    Ok(parts)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

struct Reader<'a> {
    tables: Document,
    bytes: &'a [u8],
}

impl Reader<'_> {
    fn part(&self, primitive: &Value, place: (usize, usize), label: &str) -> Result<Option<Part>> {
        const TRIANGLES: u64 = 4;
        const STRIP: u64 = 5;
        let mode = primitive["mode"].as_u64().unwrap_or(TRIANGLES);
        let attribute = |name: &str| self.accessor(&primitive["attributes"][name]);
        let (TRIANGLES.., Some(positions)) = (mode, attribute("POSITION")?) else {
            return Ok(None);
        };
        let Some(texcoords) = attribute("TEXCOORD_0")? else {
            bail!("it has no UVs (TEXCOORD_0); unwrap it in a modelling tool and export it again")
        };
        let vertex =
            |position| Vertex { position: Vec3::from_array(position), ..Vertex::default() };
        let mut vertices: Vec<_> = self.floats(&positions)?.into_iter().map(vertex).collect();
        let mut made = Vec::new();
        fill(&mut vertices, self.texcoords(&texcoords)?, |vertex, uv| vertex.texcoord = uv.into())?;
        let corners = match self.accessor(&primitive["indices"])? {
            Some(indices) => self.indices(&indices)?,
            None => (0..vertices.len() as u32).collect(),
        };
        ensure!(
            corners.iter().all(|&index| (index as usize) < vertices.len()),
            "an index has no vertex"
        );
        let triangles: Vec<_> = match mode {
            TRIANGLES => corners.as_chunks().0.to_vec(),
            STRIP => (0..)
                .zip(corners.windows(3))
                .map(|(n, c)| [c[0], c[1 + n % 2], c[2 - n % 2]])
                .collect(),
            _ => corners.windows(3).map(|c| [c[1], c[2], corners[0]]).collect(),
        };
        if triangles.is_empty() {
            return Ok(None);
        }
        let tile = tile(corners.iter().map(|&index| vertices[index as usize].texcoord))?;
        if tile != Vec2::ZERO {
            vertices.iter_mut().for_each(|vertex| vertex.texcoord -= tile);
            made.push("TEXCOORD_0");
        }

        let mut part = Part { place, label: label.into(), vertices, triangles, made };
        ensure!(
            part.in_texels([1024; 2]).next().is_some(),
            "its UVs have no area; unwrap it and export it again"
        );
        let normals = attribute("NORMAL")?;
        match &normals {
            Some(normals) => fill(&mut part.vertices, self.floats(normals)?, |vertex, n| {
                vertex.normal = Vec3::from_array(n).normalize_or(Vec3::Z)
            })?,
            None => frames::make_normals(&mut part),
        }
        match normals.and(attribute("TANGENT")?) {
            Some(tangents) => fill(&mut part.vertices, self.floats(&tangents)?, |vertex, t| {
                vertex.tangent = Vec4::from_array(t)
            })?,
            None => frames::make_tangents(&mut part)?,
        }
        Ok(Some(part))
    }

    fn accessor(&self, index: &Value) -> Result<Option<Accessor<'_>>> {
        let Some(index) = index.as_u64() else { return Ok(None) };
        self.tables.accessors().nth(index as usize).context("an accessor is missing").map(Some)
    }

    fn texcoords(&self, accessor: &Accessor) -> Result<Vec<[f32; 2]>> {
        fn scaled<T: Into<f32>>(pairs: Vec<[T; 2]>, most: f32) -> Vec<[f32; 2]> {
            pairs.into_iter().map(|pair| pair.map(|x| x.into() / most)).collect()
        }
        match accessor.data_type() {
            DataType::U8 => Ok(scaled::<u8>(self.items(accessor)?, 255.0)),
            DataType::U16 => Ok(scaled::<u16>(self.items(accessor)?, 65535.0)),
            _ => self.floats(accessor),
        }
    }

    fn indices(&self, accessor: &Accessor) -> Result<Vec<u32>> {
        Ok(match accessor.data_type() {
            DataType::U8 => self.items::<u8>(accessor)?.into_iter().map(u32::from).collect(),
            DataType::U16 => self.items::<u16>(accessor)?.into_iter().map(u32::from).collect(),
            _ => self.items(accessor)?,
        })
    }

    fn floats<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f32; N]>>
    where
        [f32; N]: Item,
    {
        let items: Vec<[f32; N]> = self.items(accessor)?;
        ensure!(
            items.as_flattened().iter().all(|x| x.is_finite()),
            "accessor {} holds a number that is not finite",
            accessor.index()
        );
        Ok(items)
    }

    fn items<T: Item>(&self, accessor: &Accessor) -> Result<Vec<T>> {
        let (index, length) = (accessor.index(), self.bytes.len());
        ensure!(
            accessor.sparse().is_none(),
            "accessor {index} is sparse; export it without sparse accessors"
        );
        let is_sound = accessor.view().is_some_and(|view| {
            accessor.size() == size_of::<T>()
                && view.stride().is_none_or(|stride| stride >= accessor.size())
                && accessor.count() > 0
                && [accessor.count(), accessor.offset(), view.offset(), view.length()]
                    .iter()
                    .all(|&number| number <= length)
        });
        let items = is_sound.then(|| Iter::new(accessor.clone(), |_| Some(self.bytes))).flatten();
        Ok(items.with_context(|| format!("accessor {index} has the wrong type or size"))?.collect())
    }
}

fn fill<T>(vertices: &mut [Vertex], values: Vec<T>, set: impl Fn(&mut Vertex, T)) -> Result<()> {
    ensure!(values.len() == vertices.len(), "its attributes differ in length");
    vertices.iter_mut().zip(values).for_each(|(vertex, value)| set(vertex, value));
    Ok(())
}

/// The corner of the one unit square that holds the UVs.
fn tile(texcoords: impl Iterator<Item = Vec2>) -> Result<Vec2> {
    let (low, high) =
        texcoords.fold((Vec2::MAX, Vec2::MIN), |(low, high), uv| (low.min(uv), high.max(uv)));
    let tile = low.midpoint(high).floor();
    ensure!(
        (tile - low).max(high - tile - 1.0).max_element() <= OVERHANG,
        "its UVs run from {low} to {high}, so the maps would repeat; fit them into the unit square"
    );
    Ok(tile)
}
