//! What the page can ask for. Each action is a POST of a JSON [`Query`].
//!
//! A query picks a material from a listing by name; no path is ever built from its text.

use crate::drawing::{self, Drawing};
use crate::watch::{self, Good, Watched};
use crate::{Engine, Picture, Subject, save};
use anyhow::{Context, Result, ensure};
use matgraph_codegen::{Options, Target, compile};
use matgraph_files::atomic;
use matgraph_graph::{Diagnostics, parse_value};
use matgraph_ir::{Program, Root};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, ops::RangeInclusive};

const PICTURE_SIDES: RangeInclusive<u32> = 1..=1024;

pub(crate) struct Reply {
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

impl Reply {
    fn json(value: Value) -> Self {
        Self { media_type: "application/json", body: value.to_string().into() }
    }

    fn bytes(body: impl Into<Vec<u8>>) -> Self {
        Self { media_type: "application/octet-stream", body: body.into() }
    }
}

pub(crate) struct Refusal {
    pub status: u16,
    pub message: String,
}

impl Refusal {
    pub fn new(status: u16, message: &str) -> Self {
        Self { status, message: message.into() }
    }

    pub fn not_found() -> Self {
        Self::new(404, "the preview has no such thing")
    }

    fn changed() -> Self {
        Self::new(409, "the file has changed since this page loaded it")
    }
}

impl<E: Into<anyhow::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self { status: 400, message: format!("{:#}", error.into()) }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Query {
    file: String,
    /// The version that the page has.
    revision: Option<String>,
    /// The parameters that differ from their defaults, as `--set` would spell them.
    values: BTreeMap<String, String>,
    time: f64,
    target: String,
    picture: Option<Picture>,
}

pub(crate) struct Api {
    /// A material, or a folder of them.
    root: PathBuf,
    engine: Box<dyn Engine>,
    watched: Mutex<HashMap<String, Arc<Watched>>>,
}

impl Api {
    pub fn new(root: &Path, engine: Box<dyn Engine>) -> Result<Self> {
        let shown = root.display();
        let metadata = fs::metadata(root).with_context(|| format!("cannot read {shown}"))?;
        ensure!(metadata.is_dir() || metadata.is_file(), "{shown} is not a file or a folder");
        let api = Self { root: root.into(), engine, watched: Mutex::default() };
        ensure!(!api.listing().is_empty(), "there are no .yaml files in {shown}");
        Ok(api)
    }

    pub fn answer(&self, action: &str, body: &[u8]) -> Result<Reply, Refusal> {
        let query: Query = serde_json::from_slice(body)?;
        if action == "files" {
            return Ok(Reply::json(json!(self.listing().keys().collect::<Vec<_>>())));
        }
        let watched = self.find(&query.file).ok_or_else(Refusal::not_found)?;
        if action == "watch" {
            return Ok(Reply::json(next(&watched, query.revision.as_deref())));
        }
        let good = watched.lock().good.clone();
        let good = good.filter(|good| Some(&good.revision) == query.revision.as_ref());
        let good = good.ok_or_else(Refusal::changed)?;
        let subject = bind(&good, &query)?;
        Ok(match action {
            "graph" => Reply::json(graph(&subject)?),
            "measures" => Reply::json(self.measures(&subject)?),
            "shader" => Reply::bytes(self.engine.compile(&subject, query.target.parse()?)?.text),
            "bake" => Reply::bytes(self.bake(&subject, &watched.path)?),
            "render" => Reply::bytes(self.render(&subject, query.picture)?),
            "save" => save_values(&watched, &good, &subject)?,
            _ => return Err(Refusal::not_found()),
        })
    }

    /// The path of each material, by name.
    fn listing(&self) -> BTreeMap<String, PathBuf> {
        let is_material = |path: &PathBuf| {
            let end = path.extension().unwrap_or_default();
            ["yaml", "yml"].iter().any(|own| end.eq_ignore_ascii_case(own)) && path.is_file()
        };
        let paths = match fs::read_dir(&self.root) {
            Ok(entries) => {
                entries.flatten().map(|entry| entry.path()).filter(is_material).collect()
            }
            Err(_) => vec![self.root.clone()],
        };
        let named = |path: PathBuf| Some((path.file_name()?.to_string_lossy().into_owned(), path));
        paths.into_iter().filter_map(named).collect()
    }

    /// A file that was once listed stays known, since an editor may remove it while it saves.
    fn find(&self, name: &str) -> Option<Arc<Watched>> {
        let mut watched = self.watched.lock().unwrap_or_else(PoisonError::into_inner);
        if !watched.contains_key(name) {
            watched.insert(name.into(), Arc::new(Watched::new(self.listing().remove(name)?)));
        }
        watched.get(name).cloned()
    }

    fn measures(&self, subject: &Subject) -> Result<Value> {
        let measures = self.engine.measure(subject)?.into_iter().map(|measure| {
            json!({
                "name": measure.name,
                "is_output": measure.is_output,
                "range": [measure.range.low, measure.range.high],
                "summary": drawing::summary(&measure),
            })
        });
        Ok(measures.collect())
    }

    /// Little-endian floats.
    fn render(&self, subject: &Subject, picture: Option<Picture>) -> Result<Vec<u8>> {
        let picture = picture.context("there is no `picture` to render")?;
        ensure!(PICTURE_SIDES.contains(&picture.side), "the side must be in {PICTURE_SIDES:?}");
        let is_finite = picture.region.iter().all(|&edge| (edge as f32).is_finite());
        ensure!(is_finite, "the region is beyond what a float32 can hold");
        Ok(self.engine.render(subject, &picture)?.into_iter().flat_map(f32::to_le_bytes).collect())
    }

    /// A ZIP archive of a texture set. The images are compressed already.
    fn bake(&self, subject: &Subject, file: &Path) -> Result<Vec<u8>> {
        let folder = tempfile::tempdir()?;
        self.engine.bake(subject, file, folder.path())?;
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for entry in fs::read_dir(&folder)? {
            let entry = entry?;
            let options = zip::write::SimpleFileOptions::default();
            archive.start_file(entry.file_name().to_string_lossy(), options)?;
            archive.write_all(&fs::read(entry.path())?)?;
        }
        Ok(archive.finish()?.into_inner())
    }
}

fn bind(good: &Good, query: &Query) -> Result<Subject> {
    let program = &good.loaded.program;
    let mut bindings = program.bindings();
    ensure!((query.time as f32).is_finite(), "the time is beyond what a float32 can hold");
    bindings.time = program.wrap_time(query.time);
    for (name, text) in &query.values {
        let index = program.params.iter().position(|param| param.name == *name);
        let index = index.with_context(|| format!("there is no parameter called `{name}`"))?;
        bindings.params[index] = parse_value(&program.params[index], text)?;
    }
    Ok(Subject { loaded: Arc::clone(&good.loaded), bindings })
}

/// Waits for a version other than `seen`, and gives only what its first frame needs.
fn next(watched: &Watched, seen: Option<&str>) -> Value {
    let state = watched.next(seen);
    let (revision, texts) = (state.revision(), |all: &Diagnostics| {
        all.iter().map(ToString::to_string).collect::<Vec<_>>()
    });
    match (state.errors, state.good) {
        _ if Some(&*revision) == seen => json!({ "revision": revision }),
        (None, Some(good)) => match library(&good.loaded.program, Vec::new()) {
            Ok(library) => json!({
                "revision": revision,
                "library": library,
                "description": good.loaded.description,
                "warnings": texts(&good.loaded.warnings),
                "targets": Target::ALL.map(Target::name),
            }),
            Err(error) => json!({ "revision": revision, "errors": [format!("error: {error:#}")] }),
        },
        (errors, _) => {
            json!({ "revision": revision, "errors": texts(&errors.unwrap_or_default()) })
        }
    }
}

/// The manifest of a GLSL library, with its `source`. No roots means every output.
fn library(program: &Program, roots: Vec<Root>) -> Result<Value> {
    let options = Options { prefix: Some("material".into()), roots, ..Options::default() };
    let shader = compile(program, Target::Glsl, &options)?;
    let mut manifest = matgraph_codegen::manifest(program, &options, &shader.interface);
    manifest["source"] = shader.text.into();
    Ok(manifest)
}

/// The drawing, and a library whose outputs are the nodes.
fn graph(subject: &Subject) -> Result<Value> {
    /// Every thumbnail runs the code of all, so the work grows with the square of this.
    const MOST_THUMBNAILS: usize = 200;
    let program = &subject.loaded.program;
    let drawn = program.shown_nodes().take(MOST_THUMBNAILS);
    let roots: Vec<_> = drawn.map(|node| Root::Node(node.name.clone())).collect();
    let library = if roots.is_empty() { Value::Null } else { library(program, roots)? };
    Ok(json!({ "drawing": Drawing::new(&subject.loaded), "library": library }))
}

fn save_values(watched: &Watched, good: &Good, subject: &Subject) -> Result<Reply, Refusal> {
    let bytes = save::with_values(&good.contents[0], &watched.path, subject)?;
    let _one_save_at_a_time = watched.lock();
    let staged = atomic::stage(&watched.path, |file| Ok(file.write_all(&bytes)?))?;
    // Last of all, to leave an editor the least time in which to be overwritten.
    if watch::read(&watched.path) != good.contents[0] {
        return Err(Refusal::changed());
    }
    atomic::commit([staged])?;
    Ok(Reply::json(json!({})))
}
