//! Floats become sRGB colour or linear data, in 8 or 16 bits.
//!
//! The loops are plain arithmetic with no fused operations, so the compiler turns them into vectors
//! and every instruction set gives the same bytes.

use fearless_simd::{Level, dispatch};
use matgraph_codegen::Encoding;
use matgraph_ir::Interval;

/// How floats become integers.
#[derive(Clone, Copy, Debug)]
pub struct Levels {
    /// The curve or the range. The fourth channel of an sRGB image is alpha, and stays linear.
    pub encoding: Encoding,
    /// Whether a level has 16 bits, and not 8.
    pub sixteen_bits: bool,
}

impl Levels {
    /// What the lowest and highest levels stand for.
    pub fn range(self) -> Interval {
        if let Encoding::Linear(range) = self.encoding { range } else { Interval::UNIT }
    }

    pub(crate) fn bytes(self) -> usize {
        if self.sixteen_bits { 2 } else { 1 }
    }

    /// Writes the big-endian levels of a row, and returns the number of values that were outside
    /// the range by more than rounding.
    pub(crate) fn quantize(self, floats: &[f32], channels: usize, bytes: &mut [u8]) -> usize {
        dispatch!(Level::new(), _ => match self.sixteen_bits {
            true => self.quantize_to::<2>(floats, channels, bytes.as_chunks_mut().0),
            false => self.quantize_to::<1>(floats, channels, bytes.as_chunks_mut().0),
        })
    }

    #[inline(always)]
    fn quantize_to<const N: usize>(
        self,
        floats: &[f32],
        channels: usize,
        levels: &mut [[u8; N]],
    ) -> usize {
        let range = self.range();
        let (low, scale) = (range.low as f32, (range.high - range.low).recip() as f32);
        let margin = 1e-5 * (range.high - range.low);
        let (least, most) = ((range.low - margin) as f32, (range.high + margin) as f32);
        let (is_srgb, has_alpha) = (self.encoding == Encoding::Srgb, channels == 4);
        let mut clipped = 0;
        for (index, (level, &x)) in levels.iter_mut().zip(floats).enumerate() {
            clipped += u32::from((x < least) | (x > most));
            let unit = saturate((x - low) * scale);
            let is_alpha = has_alpha & (index as u32 % 4 == 3);
            let curved = if is_srgb { encode_srgb(unit) } else { unit };
            *level = nearest_level(if is_alpha { unit } else { curved });
        }
        clipped as usize
    }
}

#[inline(always)]
fn saturate(x: f32) -> f32 {
    // Unlike `clamp`, each of these is one instruction, and a NaN becomes 0.
    let positive = if x > 0.0 { x } else { 0.0 };
    if positive < 1.0 { positive } else { 1.0 }
}

/// The sRGB curve on [0, 1], within 1e-6. Above its toe it is a polynomial in the fourth root,
/// which interpolates it at Chebyshev nodes.
#[inline(always)]
fn encode_srgb(linear: f32) -> f32 {
    const POWERS: [f64; 8] = [
        -0.058_581_68,
        0.125_506_08,
        1.450_242_1,
        -1.120_849_3,
        1.146_515,
        -0.833_786_52,
        0.358_946_37,
        -0.067_992_262,
    ];
    let root = linear.sqrt().sqrt();
    let mut curve = POWERS[7] as f32;
    for power in (0..7).rev() {
        curve = curve * root + POWERS[power] as f32;
    }
    if linear <= 0.003_130_8 { 12.92 * linear } else { curve }
}

#[inline(always)]
fn nearest_level<const N: usize>(unit: f32) -> [u8; N] {
    /// From here on floats are whole, so adding it leaves a rounded number in the low bits.
    const WHOLE: f32 = (1 << 23) as f32;
    let level = (unit * ((1 << (8 * N)) - 1) as f32 + WHOLE).to_bits() as u16;
    let mut bytes = [0; N];
    bytes.copy_from_slice(&level.to_be_bytes()[2 - N..]);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_is_srgb() {
        for linear in (0..=1f32.to_bits()).rev().step_by(997).map(f32::from_bits) {
            let exact = matgraph_ir::color::encode_srgb(linear.into());
            assert!((f64::from(encode_srgb(linear)) - exact).abs() < 1e-6, "at {linear}");
        }
    }

    #[test]
    fn every_level_of_a_picture_comes_back() {
        for (sixteen_bits, most) in [(false, 255), (true, 65535)] {
            let levels = Levels { encoding: Encoding::Srgb, sixteen_bits };
            let decode =
                |level| matgraph_ir::color::decode_srgb(f64::from(level) / f64::from(most));
            let floats: Vec<_> = (0..=most).map(|level: u16| decode(level) as f32).collect();
            let mut bytes = vec![0; floats.len() * levels.bytes()];
            assert_eq!(levels.quantize(&floats, 1, &mut bytes), 0);
            for (level, bytes) in (0..=most).zip(bytes.chunks(levels.bytes())) {
                assert_eq!(bytes, &level.to_be_bytes()[2 - levels.bytes()..]);
            }
        }
    }
}
