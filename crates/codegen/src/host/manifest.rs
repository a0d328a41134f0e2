//! Describes a library in JSON, for hosts that set up their uniforms and sliders at run time.

use crate::{Interface, Member, Options};
use base64::{Engine, prelude::BASE64_STANDARD};
use matgraph_ir::{Atlas, Kind, Numbers, Param, Program, Reads};
use serde_json::{Value, json};

/// The manifest of a library.
pub fn describe(program: &Program, options: &Options, interface: &Interface) -> Value {
    let params = program.params.iter().zip(&interface.params).zip(options.defaults(program));
    let params: Vec<_> =
        params.map(|((own, member), default)| param(own, member, default)).collect();
    let output = |output: &Member| json!({ "name": output.name, "identifier": output.identifier, "components": output.ty.width });
    let inputs = [
        ("uv", Reads::UV),
        ("position", Reads::POSITION),
        ("normal", Reads::NORMAL),
        ("time", Reads::TIME),
    ];
    let inputs: Vec<_> = inputs
        .into_iter()
        .filter(|&(_, input)| interface.reads.any(input))
        .map(|(name, _)| name)
        .collect();
    json!({
        "name": program.name,
        "prefix": interface.prefix,
        "entry": interface.entry,
        "params_size": interface.params_size(),
        "params": params,
        "inputs": inputs,
        "outputs": interface.outputs.iter().map(output).collect::<Vec<_>>(),
        "normal_space": normal_space(program, interface),
        "tile": program.tile,
        "loop": program.loop_seconds,
        "atlas": interface.atlas.as_ref().map(|name| atlas(name, &program.atlas)),
    })
}

/// The texels go as runs of a count and four channels, which a host can unpack in three lines
/// and without waiting for a decoder.
fn atlas(identifier: &str, atlas: &Atlas) -> Value {
    let runs = atlas.texels.chunk_by(|a, b| a == b).flat_map(|run| run.chunks(u8::MAX.into()));
    let bytes: Vec<_> = runs.flat_map(|run| [run.len() as u8].into_iter().chain(run[0])).collect();
    json!({
        "identifier": identifier,
        "width": atlas.width,
        "height": atlas.height,
        "runs": BASE64_STANDARD.encode(bytes),
    })
}

/// The text of a manifest.
pub fn text(program: &Program, options: &Options, interface: &Interface) -> String {
    format!("{:#}\n", describe(program, options, interface))
}

fn normal_space(program: &Program, interface: &Interface) -> Option<&'static str> {
    interface.outputs.iter().find(|output| output.name == "normal" && output.ty.width == 3)?;
    Some(if program.has_solid_relief() { "object" } else { "tangent" })
}

/// The value of a parameter, with the few digits that its float32 needs.
pub fn value(param: &Param, numbers: Numbers) -> Value {
    let scalar = |&number: &f64| match param.ty.kind {
        Kind::Float => json!(crate::dialect::float(number).parse::<f64>().ok()),
        Kind::Uint => json!(number as u32),
        Kind::Bool => json!(number != 0.0),
    };
    if param.ty.width == 1 {
        scalar(&numbers[0])
    } else {
        numbers[..param.ty.width].iter().map(scalar).collect()
    }
}

fn param(param: &Param, member: &Member, default: Numbers) -> Value {
    let mut entry = json!({
        "name": param.name,
        "identifier": member.identifier,
        "kind": param.kind.name(),
        "type": member.ty.to_string(),
        "offset": member.offset,
        "default": value(param, default),
    });
    for (key, hint) in
        [("min", json!(param.min)), ("max", json!(param.max)), ("doc", json!(param.doc))]
    {
        if !hint.is_null() {
            entry[key] = hint;
        }
    }
    entry
}
