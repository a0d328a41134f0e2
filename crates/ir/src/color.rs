//! The sRGB transfer curve. All arithmetic in a material is linear; this is for its edges.

/// Encodes a linear component. The curve continues above 1, and is mirrored below 0.
///
/// ```
/// assert_eq!((matgraph_ir::color::encode_srgb(0.216) * 255.0).round(), 128.0);
/// ```
pub fn encode_srgb(linear: f64) -> f64 {
    let size = linear.abs();
    let encoded =
        if size <= 0.003_130_8 { size * 12.92 } else { 1.055 * size.powf(1.0 / 2.4) - 0.055 };
    encoded.copysign(linear)
}

/// The inverse of [`encode_srgb`].
pub fn decode_srgb(encoded: f64) -> f64 {
    let size = encoded.abs();
    let linear = if size <= 0.040_45 { size / 12.92 } else { ((size + 0.055) / 1.055).powf(2.4) };
    linear.copysign(encoded)
}
