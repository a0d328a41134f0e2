//! A JSON Schema (draft 7) of the format, made from the op registry.
//!
//! It gives editors keys, op names, options and help. It cannot see into expressions, and it lets
//! any unknown `op` pass, since that may be a function.

use matgraph_graph::{Argument, ArgumentKind, Op, registry};
use serde_json::{Map, Value, json};

const INPUT_TYPES: [&str; 15] = [
    "any", "float", "vec2", "vec3", "vec4", "color", "bool", "seed", "int", "flag", "choice",
    "function", "basis", "list", "value",
];

/// The schema of a material, or of a file of functions.
pub fn schema() -> Value {
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "matgraph material",
        "type": "object",
        "additionalProperties": false,
        "properties": {
            "$schema": text("Where an editor finds this schema, in a JSON file."),
            "version": { "const": 1, "description": "The version of the format." },
            "name": text("Names the generated code and the baked files. The default is the file's stem."),
            "description": text("What the material is."),
            "import": {
                "description": "Files whose functions this one can call, relative to it.",
                "type": ["array", "string", "null"],
                "items": { "type": "string" },
            },
            "images": section("PNG files, which are called like ops.", image()),
            "params": section("Values that can change without a new shader.", param()),
            "functions": section("Reusable subgraphs, which are called like ops.", function()),
            "nodes": section("Named values, in any order.", any_value()),
            "outputs": outputs(),
            "antialias": switch("Filter what is drawn by the size of a pixel.", true),
            "tile": switch("Repeat with period 1 in `uv`.", false),
            "loop": {
                "description": "Repeat after this many seconds.",
                "type": ["number", "string", "boolean"],
            },
        },
        "definitions": { "value": value_definition() },
    })
}

fn text(description: &str) -> Value {
    json!({ "description": description, "type": ["string", "number"] })
}

fn switch(description: &str, default: bool) -> Value {
    let spellings = json!([true, false, "on", "off", "yes", "no"]);
    json!({ "description": description, "enum": spellings, "default": default })
}

fn section(description: &str, entry: Value) -> Value {
    json!({ "description": description, "type": ["object", "null"], "additionalProperties": entry })
}

fn any_value() -> Value {
    json!({ "$ref": "#/definitions/value" })
}

/// In draft 7 a `$ref` hides whatever is beside it.
fn value(description: &str) -> Value {
    json!({ "description": description, "allOf": [any_value()] })
}

fn image() -> Value {
    json!({
        "type": ["string", "object"],
        "required": ["file"],
        "additionalProperties": false,
        "properties": {
            "file": text("A path relative to this file, or a `data:` URL."),
            "space": { "description": "Whether it holds colours.", "enum": ["srgb", "data"] },
        },
    })
}

fn param() -> Value {
    json!({
        "if": { "type": "object", "not": { "required": ["op"] } },
        "then": {
            "required": ["default"],
            "additionalProperties": false,
            "properties": {
                "default": value("A number, a list of numbers, a quoted hex colour, or true or false."),
                "min": value("The low end of the slider. It limits nothing."),
                "max": value("The high end of the slider. It limits nothing."),
                "doc": text("What the parameter does."),
            },
        },
        "else": any_value(),
    })
}

fn function() -> Value {
    let input = json!({
        "examples": INPUT_TYPES,
        "additionalProperties": false,
        "properties": {
            "type": { "description": "What the input accepts.", "enum": INPUT_TYPES },
            "default": value("What stands in when a call leaves the input out."),
            "options": { "description": "The words that it accepts.", "type": "array" },
            "min": { "description": "The least value of an `int`.", "type": "integer" },
            "max": { "description": "The greatest value of an `int`.", "type": "integer" },
            "doc": text("What the input means."),
        },
    });
    json!({
        "type": "object",
        "required": ["result"],
        "additionalProperties": false,
        "properties": {
            "doc": text("What the function computes."),
            "inputs": section("For each input a type, a default, or a mapping of both.", input),
            "nodes": section("Named values, which see only the inputs.", any_value()),
            "result": value("What a call gives; it may be a record."),
        },
    })
}

fn outputs() -> Value {
    let mut outputs = section("What the material gives. Other names are plain data.", any_value());
    outputs["properties"] = json!({
        "color": value("The base colour, in linear light."),
        "alpha": value("Opacity."),
        "roughness": value("From 0, a mirror, to 1."),
        "metalness": value("0 for a dielectric and 1 for a metal."),
        "ao": value("Ambient occlusion: 1 is open."),
        "emissive": value("Emitted light."),
        "height": value("In the units of `uv`, or of `position` if it reads that."),
        "normal": value("Derived from `height` unless written."),
    });
    outputs
}

/// An expression, a list, a call or a record.
fn value_definition() -> Value {
    let name = |op: &Op| {
        let help = format!("`{}`\n\n{}", op.signature(), op.doc);
        json!({ "const": op.name, "description": help, "markdownDescription": help })
    };
    let names: Vec<_> = registry().iter().map(name).chain([json!({ "type": "string" })]).collect();
    json!({
        "type": ["string", "number", "boolean", "array", "object"],
        "items": any_value(),
        "properties": { "op": { "description": "The op or function to call.", "anyOf": names } },
        "additionalProperties": any_value(),
        "allOf": registry().iter().map(call).collect::<Vec<_>>(),
    })
}

/// The arguments that a mapping may have once its `op` is this one. Their values are checked by
/// the definition that holds this.
fn call(op: &Op) -> Value {
    let mut properties: Map<_, _> =
        op.arguments.iter().map(|own| (own.name.clone(), argument(own))).collect();
    properties.insert("op".into(), json!({}));
    let required = op.arguments.iter().filter(|own| own.required).map(|own| &own.name);
    json!({
        "if": { "type": "object", "required": ["op"], "properties": { "op": { "const": op.name } } },
        "then": {
            "required": required.collect::<Vec<_>>(),
            "properties": properties,
            "additionalProperties": false,
        },
    })
}

fn argument(argument: &Argument) -> Value {
    let default = argument.default.as_ref().map(|default| format!(", default {default}"));
    let help = format!("{} ({}{})", argument.doc, argument.kind, default.unwrap_or_default());
    let mut schema = json!({ "description": help.trim_start() });
    if !argument.options.is_empty() {
        // Offered but not enforced: inside a function, an input may stand for the option.
        schema["anyOf"] = json!([{ "enum": argument.options }, {}]);
    }
    if let ArgumentKind::Integer { min, max } = argument.kind {
        (schema["minimum"], schema["maximum"]) = (min.into(), max.into());
    }
    schema
}
