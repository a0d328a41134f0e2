//! The generated text, judged by outside tools and by what a reader would expect of it.
//!
//! What shaders compute is tested where they run: in the runtime, the conformance suite and the
//! browser.

mod hosts;
mod layout;
mod text;

use matgraph_codegen::{Options, Shader, Target};
use matgraph_graph::{FileAccess, load_file, load_text};
use matgraph_ir::Program;

/// Names that the languages reserve or cannot spell, and a parameter of each kind and alignment.
const AWKWARD: &str = r##"
name: "3 mármol */ `${x}` \\"
params:
  filter: { default: 0.125, doc: "Ends in a backslash, after #import and */ \\" }
  tint1: "#804020"
  self: true
  shift: [1, 2]
  seed: 4294967295
  quad: [1, 2, 3, 4]
  PI: 3
functions:
  layer2: { inputs: { in: float }, result: in * in + 1 }
nodes:
  gl_FragColor: filter + shift.x + quad.w + PI
  a__b: layer2(gl_FragColor)
  mármol: a__b * a__b
  m3_marmol_x_finite: mármol + 1
  at: cellular(uv, seed=seed)
  params: select(self, at.f1, at.f2)
  mix: mix(params, m3_marmol_x_finite, uv.x)
outputs:
  color: tint1 * mix
  output: params
  f1: at.f1
"##;

fn load(yaml: &str) -> Program {
    load_text(yaml, "m.yaml", FileAccess::Denied)
        .unwrap_or_else(|errors| panic!("{errors}"))
        .program
}

fn compile(program: &Program, target: Target) -> Shader {
    matgraph_codegen::compile(program, target, &Options::default())
        .unwrap_or_else(|error| panic!("{}: {error}", program.name))
}

/// The bundled materials that need no texture from their host, and the awkward one.
fn materials() -> Vec<Program> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../graphs")).unwrap();
    let paths = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "yaml"));
    let bundled: Vec<_> = paths
        .map(|path| load_file(path).unwrap_or_else(|errors| panic!("{errors}")).program)
        .filter(|program| compile(program, Target::Wgsl).interface.atlas.is_none())
        .collect();
    assert!(bundled.len() >= 9);
    bundled.into_iter().chain([load(AWKWARD)]).collect()
}

/// Runs a program that must succeed, and returns what it printed.
fn run(command: &mut std::process::Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}; tests/run installs it"));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{command:?} failed:\n{printed}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    printed
}
