//! A loaded material. What has no counterpart in wasm-bindgen crosses as JSON.

use crate::{Result, describe, evaluator::Evaluator};
use matgraph::{Error, Options, Param, ParamKind, Root};
use matgraph_codegen::{Validator, param_value};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Material(matgraph::Material);

#[wasm_bindgen]
impl Material {
    /// Reads `path`, and the files that it names, from `system.js`.
    #[wasm_bindgen(constructor)]
    pub fn load(path: &str) -> Result<Self> {
        Ok(Self(matgraph::Material::load(path)?))
    }

    pub fn describe(&self) -> String {
        let Self(material) = self;
        let default = |param: &Param| (param.name.clone(), param_value(param, param.default));
        let colors = material.params().iter().filter(|param| param.kind == ParamKind::Color);
        let described = json!({
            "name": material.name(), "description": material.description(),
            "defaults": Value::from_iter(material.params().iter().map(default)),
            "colors": Value::from_iter(colors.map(|param| param.name.as_str())),
            "outputs": material.outputs(),
            "main": material.main_output(), "warnings": describe(material.warnings()),
        });
        described.to_string()
    }

    /// Takes a value as `--set` does, and gives it back as the manifest has it.
    pub fn set(&mut self, name: &str, value: &str) -> Result<String> {
        let material = self.0.set(name, value)?;
        let mut values = material.params().iter().zip(&material.bindings().params);
        let own = values.find(|(param, _)| param.name == name);
        Ok(json!(own.map(|(param, &numbers)| param_value(param, numbers))).to_string())
    }

    #[wasm_bindgen(js_name = setTime)]
    pub fn set_time(&mut self, seconds: f64) -> Result<()> {
        self.0.set_time(seconds)?;
        Ok(())
    }

    pub fn compile(
        &self,
        target: &str,
        outputs: Vec<String>,
        prefix: Option<String>,
        antialias: Option<bool>,
        z: f64,
    ) -> Result<String> {
        let mut options = Options::default();
        options.roots = outputs.into_iter().map(Root::Value).collect();
        (options.prefix, options.antialias, options.z) = (prefix, antialias, z);
        let target = target.parse().map_err(Error::Shader)?;
        // naga would be a quarter of the download, and a browser validates each shader anyway.
        let shader = self.0.compile_checked_by(Validator::NONE, target, options)?;
        let companion = shader.companion.map(|companion| companion.text);
        Ok(json!({ "text": shader.text, "companion": companion }).to_string())
    }

    /// The region that `render` shows at this size.
    pub fn region(&self, width: u32, height: u32) -> Vec<f64> {
        self.0.view(width, height).region.into()
    }

    /// The channels of each name in turn, each followed by its gradient if that is wanted.
    pub fn evaluator(&self, names: Vec<String>, gradient: bool) -> Result<Evaluator> {
        let mut roots = Vec::new();
        for name in names {
            let gradient = gradient.then(|| self.0.gradient_of(&name)).transpose()?;
            roots.extend([Root::Value(name)].into_iter().chain(gradient));
        }
        Ok(Evaluator::new(self.0.evaluator_for(roots)?))
    }

    /// Gives one of its evaluators the current parameters and time.
    pub fn rebind(&self, evaluator: &mut Evaluator) {
        evaluator.inner.rebind(self.0.bindings());
    }
}
