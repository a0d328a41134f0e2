//! A `mainImage` that draws one output as a PNG of it would look.

use crate::dialect::{self, Dialect};
use crate::library::{self, Library};
use crate::{Error, Interface, Options, Shader};
use matgraph_ir::{Interval, Program, Root};

/// How values become the levels of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    /// Linear colour, shown as sRGB.
    #[default]
    Srgb,
    /// Data, with this range running from black to white.
    Linear(Interval),
}

/// The source to paste into Shadertoy.
pub fn compile(program: &Program, options: &Options) -> Result<Shader, Error> {
    let mut library = Library::new(program, Dialect::Glsl, options);
    if options.roots.is_empty() && program.output("color").is_some() {
        library.request.roots = vec![Root::Value("color".into())];
    }
    library.request.roots.truncate(1);
    let Shader { text, interface, .. } = library.print()?;
    if interface.atlas.is_some() {
        return Err(Error::Images);
    }
    let text = format!("{text}\n{}", main_image(program, options, &interface));
    options.validator.check(Dialect::Glsl, &format!("vec3 iResolution;\nfloat iTime;\n{text}"))?;
    Ok(Shader {
        text: format!("{}\n{}{text}", library::banner(program), dialect::PRECISION),
        interface,
        companion: None,
    })
}

fn main_image(program: &Program, options: &Options, interface: &Interface) -> String {
    let Interface { input_type, default_params, entry, outputs, .. } = interface;
    let pixel = if program.tile {
        "1.0 / iResolution.xy"
    } else {
        "vec2(1.0 / min(iResolution.x, iResolution.y))"
    };
    let time = program
        .loop_seconds
        .map_or("iTime".into(), |seconds| format!("mod(iTime, {})", dialect::float(seconds)));
    let z = dialect::float(options.z);
    let (ty, member) = (outputs[0].ty, &outputs[0].identifier);
    let encode = match options.encoding {
        Encoding::Srgb => format!(
            "value = clamp(value, 0.0, 1.0);\n    \
             value = mix(12.92 * value, 1.055 * pow(value, {ty}(1.0 / 2.4)) - 0.055, step(0.0031308, value));"
        ),
        Encoding::Linear(Interval { low, high }) => {
            format!(
                "value = clamp((value - {}) / {}, 0.0, 1.0);",
                dialect::float(low),
                dialect::float(high - low)
            )
        }
    };
    let color = ["vec4(vec3(value), 1.0)", "vec4(value, 0.0, 1.0)", "vec4(value, 1.0)", "value"]
        [ty.width - 1];
    format!(
        "void mainImage(out vec4 fragColor, in vec2 fragCoord) {{
    vec2 pixel = {pixel};
    vec3 position = vec3(fragCoord * pixel, {z});
    vec3 dx = vec3(pixel.x, 0.0, 0.0);
    vec3 dy = vec3(0.0, pixel.y, 0.0);
    {input_type} at = {input_type}(position.xy, position, vec3(0.0, 0.0, 1.0), {time}, dx.xy, dy.xy, dx, dy);
    {ty} value = {entry}(at, {default_params}()).{member};
    {encode}
    fragColor = {color};
}}
"
    )
}
