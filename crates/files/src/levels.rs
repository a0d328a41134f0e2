//! Floats become sRGB colour or linear data, in 8 or 16 bits.
//!
//! No operation is fused, so every instruction set gives the same bytes.

use fearless_simd::{Level, dispatch, f32x16, mask32x16, prelude::*, u32x16};
use matgraph_codegen::Encoding;
use matgraph_ir::Interval;

/// The floats that are converted side by side, since each step of the curve waits for the last.
const GROUP: usize = 32;

/// The channel that stays linear in an sRGB image.
const ALPHA: usize = 3;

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

    /// Those of one channel, when it is converted alone.
    pub(crate) fn of_channel(self, index: usize) -> Self {
        if index == ALPHA {
            Self { encoding: Encoding::Linear(self.range()), ..self }
        } else {
            self
        }
    }

    pub(crate) fn bytes(self) -> usize {
        if self.sixteen_bits { 2 } else { 1 }
    }

    /// Writes the big-endian levels of a row, and returns the number of values that were outside
    /// the range by more than rounding.
    pub(crate) fn quantize(self, floats: &[f32], channels: usize, bytes: &mut [u8]) -> usize {
        dispatch!(Level::new(), simd => {
            let mut quantizer = Quantizer::new(simd, self, channels);
            let (groups, rest) = floats.as_chunks();
            let (whole, last) = bytes.split_at_mut(groups.len() * GROUP * self.bytes());
            for (group, bytes) in groups.iter().zip(whole.chunks_exact_mut(GROUP * self.bytes())) {
                quantizer.group(group, bytes);
            }
            if !rest.is_empty() {
                let (mut group, mut bytes) = ([self.range().low as f32; GROUP], [0; 2 * GROUP]);
                group[..rest.len()].copy_from_slice(rest);
                quantizer.group(&group, &mut bytes[..GROUP * self.bytes()]);
                last.copy_from_slice(&bytes[..last.len()]);
            }
            quantizer.clipped.iter().map(|&count| count as usize).sum()
        })
    }
}

struct Quantizer<S: Simd> {
    levels: Levels,
    low: f32,
    scale: f32,
    /// The least and the greatest value that count as inside the range.
    limits: [f32; 2],
    is_alpha: mask32x16<S>,
    clipped: u32x16<S>,
}

impl<S: Simd> Quantizer<S> {
    #[inline(always)]
    fn new(simd: S, levels: Levels, channels: usize) -> Self {
        let Interval { low, high } = levels.range();
        let margin = 1e-5 * (high - low);
        let channel = u32x16::from_fn(simd, |lane| lane as u32 % 4 * u32::from(channels == 4));
        Self {
            levels,
            low: low as f32,
            scale: (high - low).recip() as f32,
            limits: [(low - margin) as f32, (high + margin) as f32],
            is_alpha: channel.simd_eq(ALPHA as u32),
            clipped: u32x16::splat(simd, 0),
        }
    }

    #[inline(always)]
    fn group(&mut self, floats: &[f32; GROUP], bytes: &mut [u8]) {
        /// From here on floats are whole, so adding it leaves a rounded number in the low bits.
        const WHOLE: f32 = (1 << 23) as f32;
        let (first, second) = floats.split_at(GROUP / 2);
        let mut units = [self.unit(first), self.unit(second)];
        if self.levels.encoding == Encoding::Srgb {
            let curved = encode_srgb(units);
            units = [
                self.is_alpha.select(units[0], curved[0]),
                self.is_alpha.select(units[1], curved[1]),
            ];
        }
        let highest = if self.levels.sixteen_bits { 65535.0 } else { 255.0 };
        let first: u32x16<S> = (units[0] * highest + WHOLE).bitcast();
        let levels = first.narrow((units[1] * highest + WHOLE).bitcast());
        if self.levels.sixteen_bits {
            (levels << 8 | levels >> 8).to_bytes().store_slice(bytes);
        } else {
            let (first, second) = levels.split();
            first.narrow(second).store_slice(bytes);
        }
    }

    /// Where floats lie in the range, from 0 to 1. A NaN becomes 0.
    #[inline(always)]
    fn unit(&mut self, floats: &[f32]) -> f32x16<S> {
        let (simd, [least, most]) = (self.clipped.simd, self.limits);
        let x = f32x16::from_slice(simd, floats);
        self.clipped = (x.simd_lt(least) | x.simd_gt(most)).select(self.clipped + 1, self.clipped);
        let unit = (x - self.low) * self.scale;
        unit.simd_gt(0.0).select(unit, f32x16::splat(simd, 0.0)).min(1.0)
    }
}

/// The sRGB curve on [0, 1], within 1e-6. Above its toe it is a polynomial in the fourth root,
/// which interpolates it at Chebyshev nodes.
#[inline(always)]
fn encode_srgb<S: Simd>(linear: [f32x16<S>; 2]) -> [f32x16<S>; 2] {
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
    let roots = [linear[0].sqrt().sqrt(), linear[1].sqrt().sqrt()];
    let mut curves = [f32x16::splat(linear[0].simd, POWERS[7] as f32); 2];
    for power in (0..7).rev() {
        for half in 0..2 {
            curves[half] = curves[half] * roots[half] + POWERS[power] as f32;
        }
    }
    for half in 0..2 {
        curves[half] = linear[half].simd_le(0.003_130_8).select(linear[half] * 12.92, curves[half]);
    }
    curves
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_is_srgb() {
        for linear in (0..=1f32.to_bits()).rev().step_by(997).map(f32::from_bits) {
            let exact = matgraph_ir::color::encode_srgb(linear.into());
            let curved = dispatch!(Level::new(), simd => encode_srgb([f32x16::splat(simd, linear); 2])[1][0]);
            assert!((f64::from(curved) - exact).abs() < 1e-6, "at {linear}");
        }
    }

    #[test]
    fn a_row_of_any_length_keeps_alpha_linear_and_counts_what_it_clips() {
        let levels = Levels { encoding: Encoding::Srgb, sixteen_bits: false };
        for pixels in 0..20 {
            let (floats, mut bytes) = ([0.2, -1.0, 7.0, 0.2].repeat(pixels), vec![9; 4 * pixels]);
            assert_eq!(levels.quantize(&floats, 4, &mut bytes), 2 * pixels);
            assert_eq!(bytes, [124, 0, 255, 51].repeat(pixels));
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
