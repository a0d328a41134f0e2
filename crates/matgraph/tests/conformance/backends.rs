//! Runs batches on every float32 back end. A missing adapter, browser or validator is a failure.

use crate::batch::{Batch, Run, Samples};
use matgraph::{Gpu, Shader, Target, gpu::Pipeline};
use matgraph_runtime::Points;
use matgraph_runtime::cpu::{Evaluator, SimdLevel};
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

pub struct Backend {
    pub name: &'static str,
    /// By batch, then by run.
    pub results: Vec<Vec<Vec<f32>>>,
}

pub fn run_everywhere(batches: &[Batch]) -> Vec<Backend> {
    std::thread::scope(|threads| {
        let browser = threads.spawn(|| in_webgl(batches));
        let on_level = |level: SimdLevel| Backend {
            name: level.name,
            results: batches.iter().map(|batch| on_cpu(batch, level)).collect(),
        };
        let mut backends: Vec<_> = SimdLevel::available().into_iter().map(on_level).collect();
        backends.push(Backend { name: "wgpu", results: batches.iter().map(on_wgpu).collect() });
        backends.push(Backend { name: "webgl", results: browser.join().unwrap() });
        backends
    })
}

/// Fills a buffer for each run. It starts as NaN, so a float that is not written fails.
fn each_run(batch: &Batch, fill: impl Fn(&Run, &mut [f32])) -> Vec<Vec<f32>> {
    let filled = |run: &Run| {
        let mut out = vec![f32::NAN; run.points().len() * batch.channels.len()];
        fill(run, &mut out);
        out
    };
    batch.runs.iter().map(filled).collect()
}

fn on_cpu(batch: &Batch, level: SimdLevel) -> Vec<Vec<f32>> {
    each_run(batch, |run, out| {
        let evaluator =
            Evaluator::new(&batch.program, &run.bindings(), run.pixel()).with_level(level);
        match &run.samples {
            Samples::Points(points) => evaluator.sample(Points::Position(points), out),
            Samples::Image(view) => evaluator.render(view, out),
        }
    })
}

fn on_wgpu(batch: &Batch) -> Vec<Vec<f32>> {
    let pipeline = Pipeline::new(&GPU, batch.material.program(), &batch.request).unwrap();
    each_run(batch, |run, out| match &run.samples {
        Samples::Points(points) => {
            pipeline.sample(Points::Position(points), &run.bindings(), out).unwrap()
        }
        Samples::Image(view) => pipeline.render(view, &run.bindings(), out).unwrap(),
    })
}

fn in_webgl(batches: &[Batch]) -> Vec<Vec<Vec<f32>>> {
    let jobs: Value = batches.iter().map(webgl_job).collect();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/browser/evaluate.js");
    let answers: Vec<Value> =
        serde_json::from_str(&pipe(Command::new("node").arg(script), &jobs.to_string())).unwrap();
    let floats = |run: &Value| {
        run.as_array().unwrap().iter().map(|x| x.as_f64().map_or(f32::NAN, |x| x as f32)).collect()
    };
    let runs = |answer: &Value| {
        answer["runs"]
            .as_array()
            .unwrap_or_else(|| panic!("WebGL2 refused a shader: {answer}"))
            .iter()
            .map(floats)
            .collect()
    };
    answers.iter().map(runs).collect()
}

fn webgl_job(batch: &Batch) -> Value {
    let Shader { text, interface, .. } =
        batch.material.compile_with(Target::Glsl, batch.request.clone().into()).unwrap();
    assert_is_es_300(&text);
    let run = |run: &Run| {
        let points: Vec<_> = run.points().iter().map(|point| point.position).collect();
        json!({ "params": interface.params_bytes(&run.bindings()), "points": points, "pixel": run.pixel() })
    };
    let runs: Value = batch.runs.iter().map(run).collect();
    json!({ "glsl": text, "prefix": interface.prefix, "channels": interface.channel_expressions("result"), "runs": runs })
}

pub fn assert_is_es_300(library: &str) {
    pipe(
        Command::new("glslangValidator").args(["--stdin", "-S", "frag"]),
        &format!("#version 300 es\n{library}\nvoid main() {{}}\n"),
    );
}

/// What a program that must succeed prints for this input.
fn pipe(command: &mut Command, input: &str) -> String {
    let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = started
        .unwrap_or_else(|error| panic!("cannot start {command:?}; tests/run installs it: {error}"));
    let sent = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && sent.is_ok(), "{command:?} failed: {text}");
    text
}
