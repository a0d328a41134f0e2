//! Floats become sRGB colour or linear data, in 8 or 16 bits.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u32x16};
use matgraph_codegen::Encoding;
use matgraph_ir::Interval;

/// The floats that are converted together, whose levels fill a vector.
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
    /// Linear data has no curve.
    toe: Option<Toe<S>>,
    clipped: i32x16<S>,
}

/// The straight part of the sRGB curve.
#[derive(Clone, Copy)]
struct Toe<S: Simd> {
    end: f32x16<S>,
    slope: f32x16<S>,
}

impl<S: Simd> Toe<S> {
    /// For pixels of this many channels. Alpha is straight all the way.
    #[inline(always)]
    fn new(simd: S, channels: usize) -> Self {
        let is_alpha = |lane: usize| channels == ALPHA + 1 && lane % (ALPHA + 1) == ALPHA;
        Self {
            end: f32x16::from_fn(simd, |lane| if is_alpha(lane) { 1.0 } else { 0.003_130_8 }),
            slope: f32x16::from_fn(simd, |lane| if is_alpha(lane) { 1.0 } else { 12.92 }),
        }
    }
}

impl<S: Simd> Quantizer<S> {
    #[inline(always)]
    fn new(simd: S, levels: Levels, channels: usize) -> Self {
        let Interval { low, high } = levels.range();
        let margin = 1e-5 * (high - low);
        Self {
            levels,
            low: low as f32,
            scale: (high - low).recip() as f32,
            limits: [(low - margin) as f32, (high + margin) as f32],
            toe: if levels.encoding == Encoding::Srgb {
                Some(Toe::new(simd, channels))
            } else {
                None
            },
            clipped: i32x16::splat(simd, 0),
        }
    }

    #[inline(always)]
    fn group(&mut self, floats: &[f32; GROUP], bytes: &mut [u8]) {
        /// From here on floats are whole, so adding it leaves a rounded number in the low bits.
        const WHOLE: f32 = (1 << 23) as f32;
        let (first, second) = floats.split_at(GROUP / 2);
        let [first, second] = [self.counted(first), self.counted(second)];
        let [first, second] = if let Some(toe) = self.toe {
            [encode_srgb(saturate(first), toe), encode_srgb(saturate(second), toe)]
        } else {
            [saturate((first - self.low) * self.scale), saturate((second - self.low) * self.scale)]
        };
        let highest = if self.levels.sixteen_bits { 65535.0 } else { 255.0 };
        let first: u32x16<S> = first.mul_add(highest, WHOLE).bitcast();
        let levels = first.narrow(second.mul_add(highest, WHOLE).bitcast());
        if self.levels.sixteen_bits {
            (levels << 8 | levels >> 8).to_bytes().store_slice(bytes);
        } else {
            let (first, second) = levels.split();
            first.narrow(second).store_slice(bytes);
        }
    }

    /// Loads floats, and counts those that are outside the range.
    #[inline(always)]
    fn counted(&mut self, floats: &[f32]) -> f32x16<S> {
        let (x, [least, most]) = (f32x16::from_slice(self.clipped.simd, floats), self.limits);
        self.clipped -= (x.simd_lt(least) | x.simd_gt(most)).to_vector();
        x
    }
}

/// A NaN becomes 0.
#[inline(always)]
fn saturate<S: Simd>(x: f32x16<S>) -> f32x16<S> {
    let positive: f32x16<S> = (x.simd_gt(0.0).to_vector() & x.bitcast::<i32x16<S>>()).bitcast();
    positive.min(1.0)
}

/// The sRGB curve on [0, 1], within 1e-6. Above its toe it is a polynomial in the fourth root,
/// which interpolates it at Chebyshev nodes.
#[inline(always)]
fn encode_srgb<S: Simd>(linear: f32x16<S>, toe: Toe<S>) -> f32x16<S> {
    const EVEN: [f32; 4] = [-0.058_581_68, 1.450_242, 1.146_515, 0.358_946_37];
    const ODD: [f32; 4] = [0.125_506_08, -1.120_849_3, -0.833_786_5, -0.067_992_26];
    #[inline(always)]
    fn cubic<S: Simd>(x: f32x16<S>, [a, b, c, d]: [f32; 4]) -> f32x16<S> {
        x.mul_add(d, c).mul_add(x, b).mul_add(x, a)
    }
    // Its even and odd powers need only the first root, and so do not wait for the second.
    let root = linear.sqrt();
    let curve = cubic(root, ODD).mul_add(root.sqrt(), cubic(root, EVEN));
    linear.simd_le(toe.end).select(linear * toe.slope, curve)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_curve_is_srgb() {
        for linear in (0..=1f32.to_bits()).rev().step_by(997).map(f32::from_bits) {
            let exact = matgraph_ir::color::encode_srgb(linear.into());
            let curved = dispatch!(Level::new(), simd => encode_srgb(f32x16::splat(simd, linear), Toe::new(simd, 1))[0]);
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
