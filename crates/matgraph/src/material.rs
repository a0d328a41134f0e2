//! A loaded material with the current values of its parameters.

use crate::{Atlas, Diagnostics, Document, Error, Expression, Param, ParamValue, Request, View};
use matgraph_graph::{FileAccess, Loaded};
use matgraph_ir::{Bindings, Program, Specialized, UnknownOutput};
use std::{path::Path, path::PathBuf, sync::Arc};

/// A material that has no errors, with values for its parameters and a time.
///
/// A clone shares the graph and has its own values.
#[derive(Clone, Debug)]
pub struct Material {
    pub(crate) loaded: Arc<Loaded>,
    pub(crate) bindings: Bindings,
    pub(crate) file: Option<PathBuf>,
}

impl Material {
    /// Loads a file, with the files that it imports.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let file = Some(path.as_ref().into());
        Ok(Self { file, ..Self::new(matgraph_graph::load_file(path)?) })
    }

    /// Loads YAML text. This never touches the file system, so the text need not be trusted; an
    /// `import` is an error.
    ///
    /// ```
    /// let error = matgraph::Material::parse("outputs:\n  value: fmb(uv)").unwrap_err();
    /// assert!(error.to_string().contains("did you mean `fbm`?"));
    /// ```
    pub fn parse(text: &str) -> Result<Self, Error> {
        Ok(Self::new(matgraph_graph::load_text(text, "material.yaml", FileAccess::Denied)?))
    }

    /// Loads a material that was built or edited in Rust. Imports are found from the working
    /// directory.
    ///
    /// ```
    /// use matgraph::{Document, Material};
    ///
    /// let document = Document::new("ramp").param("slope", 2.0).output("height", "slope * uv.x");
    /// assert_eq!(Material::from_document(&document)?.outputs(), ["height", "normal"]);
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    pub fn from_document(document: &Document) -> Result<Self, Error> {
        Ok(Self::new(document.load()?))
    }

    fn new(loaded: Loaded) -> Self {
        Self { bindings: loaded.program.bindings(), loaded: Arc::new(loaded), file: None }
    }

    /// Its `name`, or else the stem of its file.
    pub fn name(&self) -> &str {
        &self.program().name
    }

    /// Its `description`.
    pub fn description(&self) -> Option<&str> {
        self.loaded.description.as_deref()
    }

    /// What in the source is probably a mistake.
    pub fn warnings(&self) -> &Diagnostics {
        &self.loaded.warnings
    }

    /// A note for each frequency that `tile` or `loop` changed, at the default parameters.
    pub fn snapped(&self) -> &Diagnostics {
        &self.loaded.snaps
    }

    /// Every file that it was read from, for a build script to watch: its own if it has one, then
    /// its imports and images.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.file.iter().chain(&self.loaded.imports).map(PathBuf::as_path)
    }

    /// Its images, as the texture that a shader's [`Interface::atlas`](crate::Interface::atlas)
    /// must be bound to.
    pub fn atlas(&self) -> &Atlas {
        &self.program().atlas
    }

    /// Its parameters, in the order written.
    pub fn params(&self) -> &[Param] {
        &self.program().params
    }

    /// The names of its outputs as written, then `normal` if that is derived from `height`.
    pub fn outputs(&self) -> Vec<&str> {
        self.program().output_names()
    }

    /// `color`, or else the first output.
    pub fn main_output(&self) -> &str {
        let program = self.program();
        &program.output("color").unwrap_or(&program.outputs[0]).name
    }

    /// Whether it asks for its pictures to be filtered.
    pub fn antialias(&self) -> bool {
        self.program().antialias
    }

    /// The seconds after which it repeats, if it has a `loop`.
    pub fn loop_seconds(&self) -> Option<f64> {
        self.program().loop_seconds
    }

    /// The usual view at this size: [`View::new`], or exactly one period if the material tiles.
    pub fn view(&self, width: u32, height: u32) -> View {
        let view = View::new(width, height);
        if self.program().tile { View { region: [0.0, 0.0, 1.0, 1.0], ..view } } else { view }
    }

    /// Sets a parameter, for the evaluators, renderers and shader defaults that are made from now on.
    ///
    /// ```
    /// let mut paint = matgraph::Material::parse("params: { tint: '#fff', gain: 1 }\noutputs: { color: tint * gain }")?;
    /// paint.set("tint", "#ff0000")?.set("gain", 0.5)?;
    /// assert_eq!(paint.evaluator("color")?.at([0.0, 0.0]), [0.5, 0.0, 0.0]);
    /// assert!(paint.set("gain", [1.0, 2.0]).is_err());
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    pub fn set(&mut self, name: &str, value: impl Into<ParamValue>) -> Result<&mut Self, Error> {
        let params = self.params();
        let unknown = || {
            Error::unknown(
                "parameter",
                name,
                params.iter().map(|param| param.name.as_str()).collect(),
            )
        };
        let index = params.iter().position(|param| param.name == name).ok_or_else(unknown)?;
        self.bindings.params[index] = matgraph_graph::parse_value(&params[index], &value.into().0)?;
        Ok(self)
    }

    /// Sets `time`. A loop wraps it before it is rounded to a float32, and so stays smooth however
    /// long it runs.
    pub fn set_time(&mut self, seconds: f64) -> Result<&mut Self, Error> {
        if !(seconds as f32).is_finite() {
            return Err(Error::Time(seconds));
        }
        self.bindings.time = self.program().wrap_time(seconds);
        Ok(self)
    }

    /// The time that was set, within one loop.
    pub fn time(&self) -> f64 {
        self.bindings.time
    }

    /// Its source, with the current values of its parameters as their defaults. Comments are lost.
    ///
    /// ```
    /// let mut material = matgraph::Material::parse("params: { level: 1 }\noutputs: { value: level }")?;
    /// assert!(material.set("level", 0.25)?.to_document()?.to_yaml().contains("level: 0.25"));
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    pub fn to_document(&self) -> Result<Document, Error> {
        let mut document = Document::parse(self.loaded.text(), self.name())?;
        for (param, value) in self.params().iter().zip(&self.bindings.params) {
            if *value != param.default {
                document = document.param(&param.name, Expression::of_param(param, value));
            }
        }
        Ok(document)
    }

    /// The graph, for the other crates of matgraph.
    #[doc(hidden)]
    pub fn program(&self) -> &Program {
        &self.loaded.program
    }

    /// The current parameters and time, for [`Renderer::rebind`](crate::Renderer::rebind),
    /// [`Interface::params_bytes`](crate::Interface::params_bytes) and a painter.
    pub fn bindings(&self) -> &Bindings {
        &self.bindings
    }

    pub(crate) fn specialize(&self, request: &Request) -> Result<Specialized, Error> {
        self.program().specialize(request).map_err(|unknown| self.unknown_output(unknown))
    }

    pub(crate) fn unknown_output(&self, UnknownOutput(name): UnknownOutput) -> Error {
        let mut names = self.outputs();
        names.extend(self.program().nodes.iter().map(|node| node.name.as_str()));
        Error::unknown("output or node", &name, names)
    }
}
