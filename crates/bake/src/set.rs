//! One bake: the names of its files, and the order in which they are made.

use crate::glb::{Glb, Texture};
use crate::manifest::{FileRecord, Manifest, hash_file};
use crate::maps::{self, Map, Outputs, Role};
use crate::paint::{self, Painter};
use crate::{Format, Geometry, Options, Preset, Source, mesh, mtlx};
use anyhow::Result;
use matgraph_files::StagedImage;
use matgraph_files::atomic::{self, Staged};
use matgraph_system::fs;
use rayon::prelude::*;
use std::io::Write;
use std::path::Path;

pub(crate) struct Set<'a> {
    folder: &'a Path,
    name: &'a str,
    source: &'a dyn Source,
    options: &'a Options<'a>,
    outputs: Outputs,
    /// The maps that become files, and then those that only the model needs.
    maps: Vec<Map>,
    kept: usize,
    /// The maps that the model embeds, as indices. glTF allows only PNG and its own packing.
    embedded: Vec<usize>,
}

impl<'a> Set<'a> {
    pub fn new(
        folder: &'a Path,
        name: &'a str,
        source: &'a dyn Source,
        options: &'a Options,
    ) -> Result<Self> {
        let outputs = Outputs::new(source, options.is_filtered(source))?;
        let mut maps = maps::plan(source, &outputs, options)?;
        let (kept, mut embedded) = (maps.len(), Vec::new());
        if options.geometry.is_some() {
            let for_gltf = Options { preset: Preset::Gltf, format: Format::Png, ..options.clone() };
            let wanted = maps::plan(source, &outputs, &for_gltf)?.into_iter();
            for map in wanted.filter(|map| !matches!(map.role, Role::Height | Role::Data)) {
                let same = maps.iter().position(|own| own.is_same_png(&map));
                embedded.push(same.unwrap_or(maps.len()));
                maps.extend(same.is_none().then_some(map));
            }
        }
        Ok(Self { folder, name, source, options, outputs, maps, kept, embedded })
    }

    /// For each texture sheet, what comes between the set's name and a map's.
    fn sheets(&self) -> Vec<String> {
        match self.options.geometry {
            Some(Geometry::Mesh { model, .. }) if model.sheets.len() > 1 => {
                (1..=model.sheets.len()).map(|number| format!("_part{number}")).collect()
            }
            _ => vec![String::new()],
        }
    }

    fn map_name(&self, sheet: &str, map: &Map) -> String {
        format!("{}{sheet}_{}.{}", self.name, map.name, map.storage.format().extension())
    }

    fn mtlx_name(&self, sheet: &str) -> Option<String> {
        self.options.mtlx.then(|| format!("{}{sheet}.mtlx", self.name))
    }

    fn glb_name(&self) -> String {
        format!("{}.glb", self.name)
    }

    pub fn manifest_name(&self) -> String {
        format!("{}.json", self.name)
    }

    pub fn file_names(&self) -> Vec<String> {
        let mut names = vec![self.manifest_name()];
        names.extend(self.options.geometry.map(|_| self.glb_name()));
        for sheet in &self.sheets() {
            names.extend(self.maps[..self.kept].iter().map(|map| self.map_name(sheet, map)));
            names.extend(self.mtlx_name(sheet));
        }
        names
    }

    /// Makes every file, and completes the manifest.
    pub fn write(
        &self,
        mut manifest: Manifest,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Manifest> {
        let (sheets, view) = (self.sheets(), &self.options.view);
        let (mut done, floats) = (0.0, self.outputs.program.channels());
        let mut advance = |pixels| {
            done += pixels as f64;
            progress(done / view.samples() as f64 / sheets.len() as f64);
        };
        let mut glb = self.options.geometry.map(Glb::new).transpose()?;
        let mut files = Vec::new();
        for (index, sheet) in sheets.iter().enumerate() {
            let named: Vec<_> =
                self.maps.iter().map(|map| (map, self.map_name(sheet, map))).collect();
            let paths: Vec<_> =
                named.iter().map(|(map, name)| (*map, self.folder.join(name))).collect();
            let staged = paint::stage(&*self.painter(index)?, view, floats, &paths, &mut advance)?;
            if let Some(glb) = &mut glb {
                let texture = |&map: &usize| {
                    Ok(Texture { map: &self.maps[map], png: fs::read(staged[map].file.path())? })
                };
                let textures = self.embedded.iter().map(texture).collect::<Result<_>>()?;
                glb.add_material(index, &format!("{}{sheet}", self.name), textures, manifest.tile);
            }
            let kept = &named[..self.kept];
            for ((map, name), StagedImage { file, clipped }) in kept.iter().zip(staged) {
                let key = format!("{sheet}_{}", map.name).split_off(1);
                manifest.add_map(key, name.clone(), map, clipped);
                files.push((name.clone(), file));
            }
            if let Some(name) = self.mtlx_name(sheet) {
                let is_green_up = self.options.preset.is_green_up();
                let text = mtlx::document(self.name, kept, is_green_up)?;
                files.push(self.stage(name, &text)?);
            }
        }
        if let Some(glb) = glb {
            let name = self.glb_name();
            files.push((
                name.clone(),
                atomic::stage(&self.folder.join(name), |file| glb.write(file))?,
            ));
        }

        let record = |(name, file): &(String, Staged)| {
            Ok(FileRecord { file: name.clone(), sha256: hash_file(file.path())? })
        };
        manifest.files = files.par_iter().map(record).collect::<Result<_>>()?;
        let text = serde_json::to_string_pretty(&manifest)? + "\n";
        files.push(self.stage(self.manifest_name(), text.as_bytes())?);
        atomic::commit(files.into_iter().map(|(_, file)| file))?;
        Ok(manifest)
    }

    fn painter(&self, sheet: usize) -> Result<Box<dyn Painter>> {
        let Self { source, outputs, options, .. } = self;
        let Some(Geometry::Mesh { model, padding }) = options.geometry else {
            return source.painter(&outputs.request, outputs.program.clone());
        };
        Ok(Box::new(mesh::Surface::new(model, sheet, options.view.size, padding, *source, outputs)))
    }

    fn stage(&self, name: String, bytes: &[u8]) -> Result<(String, Staged)> {
        let file = atomic::stage(&self.folder.join(&name), |file| Ok(file.write_all(bytes)?))?;
        Ok((name, file))
    }
}
