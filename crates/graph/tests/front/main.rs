//! Tests of the front end, through its public API and the reference evaluator.

mod diagnostics;
mod document;
mod files;
mod images;
mod language;
mod library;
mod limits;
mod ops;

use matgraph_graph::{Diagnostics, FileAccess, Loaded, load_text};
use matgraph_ir::{Bindings, Point, Program, Reference, Request};

fn try_load(text: &str) -> Result<Loaded, Diagnostics> {
    load_text(text, "test.yaml", FileAccess::Denied)
}

fn load(text: &str) -> Program {
    try_load(text).unwrap().program
}

/// A material whose one output is this expression.
fn material(expression: &str) -> String {
    format!("outputs:\n  value: |\n    {expression}\n")
}

const SOMEWHERE: [f64; 3] = [0.3, 0.7, 0.2];

fn sample_with(program: &Program, bindings: &Bindings, at: [f64; 3]) -> Vec<f64> {
    let specialized = program
        .specialize(&Request::values(program.outputs.iter().map(|output| &output.name), false))
        .unwrap();
    Reference::new(&specialized, bindings).evaluate(&Point::at(at))
}

/// All the outputs at a point, with the default parameters.
fn sample(program: &Program, at: [f64; 3]) -> Vec<f64> {
    sample_with(program, &program.bindings(), at)
}

fn evaluate(expression: &str) -> Vec<f64> {
    sample(&load(&material(expression)), SOMEWHERE)
}

/// Equal but for the rounding of constants to float32.
#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], what: &str) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 2e-6 * b.abs().max(1.0);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(close),
        "{what}: {found:?}, expected {expected:?}"
    );
}
