//! Integer hashes, and what is drawn from their bits.
//!
//! A vertex is keyed by `(i * A + s) ^ (j * B + t) ^ ..` with one salt per axis. Without the
//! second salt the field mirrors itself, and with `+` for `^` it repeats along a line. One more
//! multiplication gives a hash whose high bits are good enough for noise; see the tests on
//! correlation.

use crate::Machine;

/// What each axis of a cell is multiplied by.
pub const AXIS: [u32; 4] = [0x9e37_79b1, 0x6c8e_9cf5, 0xb529_7a4d, 0x1b56_c4e9];

/// What a vertex key is multiplied by, for each independent channel.
pub const CHANNEL: [u32; 4] = [0x2c1b_3c6d, 0xd168_aaad, 0x7feb_352d, 0xaf72_3597];

/// Mixes every bit into every other: the `lowbias32` hash that Chris Wellons found by search.
#[inline(always)]
pub fn scramble<M: Machine>(m: M, x: M::U) -> M::U {
    let [x] = m.uints("mixed", [(x ^ m.shr(x, 16)) * m.uint(0x7feb_352d)]);
    let [x] = m.uints("mixed", [(x ^ m.shr(x, 15)) * m.uint(0x846c_a68b)]);
    x ^ m.shr(x, 16)
}

/// A well-mixed number in [0, 1), with 24 bits.
#[inline(always)]
pub fn unit<M: Machine>(m: M, key: M::U) -> M::F {
    apart!(m, m.to_float(m.shr(scramble(m, key), 8)) * m.float(1.0 / f64::from(1 << 24)))
}

/// The magnitude that [`Machine::to_float`] reaches.
pub const INT_RANGE: f64 = 2_147_483_648.0;

const SIGN: u32 = 0x8000_0000;
/// The lowest exponent bit, which doubles a float whose exponent is even.
const DOUBLE: u32 = 0x0080_0000;
const TWO: u32 = 0x4000_0000;

/// A gradient assembled from the bits of a hash, with no table.
///
/// Each set is symmetric, so its second moments, and with them the spectrum, favour no direction:
/// 2D has the 8 directions `(±2, ±4)` and `(±4, ±2)`; 3D has the 32 of `(±2, ±4, ±4)`, its
/// rotations and `(±2, ±2, ±2)`; 4D has the 64 pairs of 2D ones; 1D has slopes of 2 to 4.
#[inline(always)]
pub fn gradient<M: Machine, const D: usize>(m: M, hash: M::U) -> [M::F; D] {
    apart!(m, {
        m.of_hash(
            ["gradient_1d", "gradient_2d", "gradient_3d", "gradient_4d"][D - 1],
            hash,
            #[inline(always)]
            |hash| {
                let two = m.uint(TWO);
                let mut bits = [two; 4];
                match D {
                    1 => bits[0] = (hash & m.uint(SIGN | (DOUBLE - 1))) | two,
                    3 => {
                        // The subtraction borrows from the sign of z if a third bit of the hash is set.
                        let x = (hash & m.uint(SIGN | DOUBLE)) | two;
                        let y = m.shl(hash, 1) & m.uint(SIGN | TWO | DOUBLE);
                        bits = [x, y | two, ((x ^ y) - two) | two, two];
                    }
                    _ => {
                        [bits[0], bits[1]] = planar(m, hash);
                        [bits[2], bits[3]] = planar(m, m.shl(hash, 2));
                    }
                }
                per_axis!(D, axis => m.with_bits(bits[axis]))
            },
        )
    })
}

/// The subtraction flips the doubling bit and turns the top two bits into an independent sign.
/// Both forms give the same bits.
#[inline(always)]
fn planar<M: Machine>(m: M, hash: M::U) -> [M::U; 2] {
    if m.fuses_logic() {
        let kept = m.uint(SIGN | DOUBLE);
        return [(hash & kept) | m.uint(TWO), ((hash + m.uint(TWO)) & kept) ^ m.uint(TWO | DOUBLE)];
    }
    let [bits] = m.uints("bits", [hash & m.uint(SIGN | TWO | DOUBLE)]);
    [bits | m.uint(TWO), (m.uint(DOUBLE) - bits) | m.uint(TWO)]
}
