//! Has naga parse and validate generated text.

use crate::{Error, dialect::Dialect};
use naga::valid::{self, Capabilities, ValidationFlags};

/// About a millisecond of naga's time, which is worth waking a thread for.
const SHORTEST_PART: usize = 12_000;

/// What checks generated text: by default, naga. It is a function and not a flag, so that the
/// linker can leave naga out of a program that never names it.
#[derive(Clone, Copy, Debug)]
pub struct Validator(fn(Dialect, &str) -> Result<(), Error>);

impl Validator {
    /// Leaves that to whatever runs the shader.
    pub const NONE: Self = Self(|_, _| Ok(()));

    pub(crate) fn check(self, dialect: Dialect, text: &str) -> Result<(), Error> {
        self.0(dialect, text)
    }
}

impl Default for Validator {
    fn default() -> Self {
        Self(library)
    }
}

/// naga takes over half the time of a compile, so threads share a long library.
fn library(dialect: Dialect, text: &str) -> Result<(), Error> {
    match text.len() / SHORTEST_PART {
        0 | 1 => whole(dialect, text),
        most => in_parts(dialect, text, most.min(rayon::current_num_threads())),
    }
}

/// Cuts a library between items, and checks each part after the outline of those before it.
fn in_parts(dialect: Dialect, text: &str, count: usize) -> Result<(), Error> {
    const END: &str = "\n}\n";
    let ends = text.match_indices(END).map(|(at, _)| at + END.len());
    // The last part has the longest outline and the densest text, so it is a quarter shorter.
    let length = 4 * text.len() / (4 * count - 1);
    let cut = |part| ends.clone().min_by_key(|end| end.abs_diff(part * length));
    let mut cuts: Vec<_> =
        [0].into_iter().chain((1..count).filter_map(cut)).chain([text.len()]).collect();
    cuts.dedup();
    let part = |index: usize| {
        let (start, end) = (cuts[index], cuts[index + 1]);
        whole(dialect, &(outline(dialect, &text[..start]) + &text[start..end]))
    };
    let mut others: Vec<_> = cuts[2..].iter().map(|_| Ok(())).collect();
    // This thread takes a part too, since it is awake and has the text in its cache.
    let last = rayon::in_place_scope(|scope| {
        for (index, result) in others.iter_mut().enumerate() {
            scope.spawn(move |_| *result = part(index));
        }
        part(cuts.len() - 2)
    });
    others.into_iter().chain([last]).collect()
}

/// The same declarations, with functions that only return.
fn outline(dialect: Dialect, text: &str) -> String {
    let (mut outline, mut is_body) = (String::new(), false);
    for line in text.lines() {
        is_body &= line != "}";
        if !is_body {
            outline.extend([line, "\n"]);
        }
        if !is_body
            && !line.starts_with(' ')
            && let Some(body) = dialect.idle_body(line)
        {
            outline += &body;
            is_body = true;
        }
    }
    outline
}

/// naga reads no GLSL ES, so GLSL goes under a 4.50 header; the tests hold it to ES 3.00 with
/// glslangValidator and WebGL2.
fn whole(dialect: Dialect, text: &str) -> Result<(), Error> {
    match dialect {
        Dialect::Wgsl => module(
            naga::front::wgsl::parse_str(text).map_err(|error| error.emit_to_string(text)),
            text,
        ),
        Dialect::Glsl => {
            let text = format!("#version 450\n{text}\nvoid main() {{}}\n");
            let parsed = naga::front::glsl::Frontend::default()
                .parse(&naga::ShaderStage::Fragment.into(), &text);
            module(parsed.map_err(|errors| errors.emit_to_string(&text)), &text)
        }
    }
}

/// A stand-in for a host's declaration of a texture. naga's GLSL has no combined samplers.
pub fn texture(dialect: Dialect, name: &str) -> String {
    match dialect {
        Dialect::Wgsl => format!("@group(0) @binding(0) var {name}: texture_2d<f32>;\n"),
        Dialect::Glsl => format!(
            "layout(binding = 0) uniform texture2D Texels;\n\
             layout(binding = 1) uniform sampler Sampler;\n\
             #define {name} sampler2D(Texels, Sampler)\n"
        ),
    }
}

fn module(parsed: Result<naga::Module, String>, text: &str) -> Result<(), Error> {
    let mut validator = valid::Validator::new(ValidationFlags::all(), Capabilities::empty());
    let checked = validator.validate(&parsed.map_err(Error::Invalid)?);
    checked.map(drop).map_err(|error| Error::Invalid(error.emit_to_string(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_error_is_refused_in_either_language() {
        assert!(library(Dialect::Wgsl, "fn f() -> f32 { return 1.0; }").is_ok());
        assert!(library(Dialect::Wgsl, "fn f() -> f32 { return vec2f(1.0); }").is_err());
        assert!(library(Dialect::Glsl, "float f() { return 1.0; }").is_ok());
        assert!(library(Dialect::Glsl, "float f() { return vec2(1.0); }").is_err());
    }

    #[test]
    fn a_fault_is_found_in_any_part_and_between_parts() {
        for dialect in [Dialect::Wgsl, Dialect::Glsl] {
            let float = dialect.ty(matgraph_ir::Type::FLOAT);
            let function = |name: &str, result: &str| {
                let body = format!(
                    "    if (x < 0.0) {{\n        return x;\n    }}\n    return {result};\n"
                );
                dialect.function(name, &[dialect.typed("x", float)], float, &body)
            };
            let mut sound =
                vec![dialect.structure("Pair", &[dialect.typed("a", float)]), function("f0", "x")];
            sound.extend((1..8).map(|index| function(&format!("f{index}"), "Pair(f0(x)).a")));
            for count in 1..12 {
                assert!(in_parts(dialect, &sound.join("\n"), count).is_ok());
                for place in 2..=sound.len() {
                    for fault in
                        [function("g", "f0(x, x)"), function("g", "Pair(x)"), function("f0", "x")]
                    {
                        let items = [&sound[..place], &[fault], &sound[place..]].concat();
                        assert!(in_parts(dialect, &items.join("\n"), count).is_err());
                    }
                }
            }
        }
    }
}
