//! Values for parameters: from Rust, and back into a document.

use crate::color::{decode_srgb, encode_srgb};
use crate::{Expression, Param, ParamKind};
use matgraph_ir::Numbers;

/// A value for [`Material::set`](crate::Material::set): a number, an array of them, a `bool`, or
/// text as a material would have it, such as `"#ff8800"` or `"tau / 4"`.
///
/// Hex colours are sRGB and numbers are linear. A lone number fills a vector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParamValue(pub(crate) String);

macro_rules! from_numbers {
    ($($number:ty),+) => {$(
        impl From<$number> for ParamValue {
            fn from(number: $number) -> Self {
                Self(format!("{number:?}"))
            }
        }

        impl<const N: usize> From<[$number; N]> for ParamValue {
            fn from(numbers: [$number; N]) -> Self {
                Self(format!("{numbers:?}"))
            }
        }
    )+};
}

from_numbers!(f32, f64, i32, u32);

impl From<bool> for ParamValue {
    fn from(switch: bool) -> Self {
        Self(switch.to_string())
    }
}

impl From<&str> for ParamValue {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

/// A value as a default that leaves the parameter's kind as it is.
pub(crate) fn spell(param: &Param, value: Numbers) -> Expression {
    match (param.kind, &value[..param.ty.width]) {
        (ParamKind::Switch, _) => (value[0] != 0.0).into(),
        (ParamKind::Color, &[r, g, b]) => spell_color([r, g, b]).into(),
        (_, &[number]) => number.into(),
        (_, numbers) => numbers.iter().copied().collect(),
    }
}

fn spell_color(linear: [f64; 3]) -> String {
    let encoded = linear.map(encode_srgb);
    let levels = encoded.map(|x| (x * 255.0).round() as u8);
    let is_level = |(level, x): (u8, f64)| (decode_srgb(f64::from(level) / 255.0) - x).abs() < 1e-6;
    if levels.into_iter().zip(linear).all(is_level) {
        let [r, g, b] = levels;
        format!("#{r:02x}{g:02x}{b:02x}")
    } else {
        let [r, g, b] = encoded.map(|x| x as f32);
        format!("srgb({r:?}, {g:?}, {b:?})")
    }
}
