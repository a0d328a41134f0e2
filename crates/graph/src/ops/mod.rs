//! The built-in ops.
//!
//! Every op is declared, documented and given examples in a file of `library/`, in the syntax of
//! users' functions. One with a `result` is defined there too; one without is [`native`].
//! A name that starts with `_` is a helper, which only the library can call.

mod basic;
mod calculus;
mod color;
mod fields;
pub(crate) mod image;
pub(crate) mod library;
mod loops;
mod reference;
mod scatter;

pub use library::registry;
pub use reference::reference_markdown;

use crate::lower::{Arguments, Item, Lowering, Outcome};
use matgraph_ir::{Prim, fields::Shape};

/// The body of an op that is written in Rust.
#[derive(Clone, Copy)]
pub(crate) enum Native {
    /// One primitive, with the arguments as its operands.
    Prim(Prim),
    /// A look-up in one of the material's images.
    Image(crate::images::Image),
    Code(fn(&mut Lowering, &Arguments) -> Outcome<Item>),
}

impl Native {
    pub fn run(self, lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
        match self {
            Self::Prim(prim) => Ok(lowering.builder.prim(prim, &arguments.values()).into()),
            Self::Image(own) => Ok(image::sample(lowering, arguments, own)),
            Self::Code(code) => code(lowering, arguments),
        }
    }
}

pub(crate) fn native(name: &str) -> Option<Native> {
    use Native::Code;
    Some(match name {
        "abs" => Native::Prim(Prim::Abs),
        "sign" => Native::Prim(Prim::Sign),
        "min" => Native::Prim(Prim::Min),
        "max" => Native::Prim(Prim::Max),
        "clamp" => Native::Prim(Prim::Clamp),
        "mix" => Native::Prim(Prim::Mix),
        "floor" => Native::Prim(Prim::Floor),
        "round" => Native::Prim(Prim::Round),
        "fract" => Native::Prim(Prim::Fract),
        "sqrt" => Native::Prim(Prim::Sqrt),
        "exp2" => Native::Prim(Prim::Exp2),
        "log2" => Native::Prim(Prim::Log2),
        "pow" => Native::Prim(Prim::Pow),
        "sin" => Native::Prim(Prim::Sin),
        "cos" => Native::Prim(Prim::Cos),
        "atan2" => Native::Prim(Prim::Atan2),
        "step" => Code(basic::step),
        "smoothstep" => Code(basic::smoothstep),
        "float" => Code(|lowering, arguments| basic::vector(lowering, arguments, 1)),
        "vec2" => Code(|lowering, arguments| basic::vector(lowering, arguments, 2)),
        "vec3" => Code(|lowering, arguments| basic::vector(lowering, arguments, 3)),
        "vec4" => Code(|lowering, arguments| basic::vector(lowering, arguments, 4)),
        "dot" => Code(basic::dot),
        "length" => {
            Code(|lowering, arguments| Ok(lowering.builder.length(arguments.value("x")).into()))
        }
        "normalize" => {
            Code(|lowering, arguments| Ok(lowering.builder.normalize(arguments.value("x")).into()))
        }
        "select" => Code(basic::select),
        "any" => Code(|lowering, arguments| Ok(basic::reduce(lowering, arguments, Prim::Or))),
        "all" => Code(|lowering, arguments| Ok(basic::reduce(lowering, arguments, Prim::And))),
        "srgb" => Code(color::srgb),
        "palette" => Code(color::palette),
        "gradient" => Code(calculus::gradient),
        "curl" => Code(calculus::curl),
        "footprint" => {
            Code(|lowering, arguments| Ok(lowering.builder.footprint(arguments.value("x")).into()))
        }
        "sharp" => {
            Code(|lowering, arguments| Ok(lowering.builder.sharp(arguments.value("x")).into()))
        }
        "fade" => Code(calculus::fade),
        "_across" => Code(calculus::across),
        "_border" => Code(calculus::border),
        "mix_layers" => Code(basic::mix_layers),
        "noise" => Code(fields::noise),
        "fbm" => Code(|lowering, arguments| fields::fractal(lowering, arguments, Shape::Fbm)),
        "turbulence" => {
            Code(|lowering, arguments| fields::fractal(lowering, arguments, Shape::Turbulence))
        }
        "billow" => Code(fields::billow),
        "_fetch" => Code(image::fetch),
        "repeat" => Code(loops::repeat),
        "scatter" => Code(scatter::scatter),
        "ridge" => Code(fields::ridge),
        "eroded" => Code(fields::eroded),
        "warp" => Code(fields::warp),
        "cellular" => Code(fields::cellular),
        "hash" => Code(fields::hash),
        "checker" => Code(fields::checker),
        _ => return None,
    })
}
