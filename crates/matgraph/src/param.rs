//! Values for parameters, from Rust.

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
