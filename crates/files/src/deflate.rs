//! A zlib compressor (RFCs 1950 and 1951) for pixels that have been turned into differences.
//!
//! Noise repeats nothing that a search could find, so there is none: a part gets a Huffman code
//! fitted to a sample of its bytes, and flat areas become runs. Parts end on a byte and refer to no
//! other, so threads can compress them side by side.

use crate::huffman::{self, Code};
use fearless_simd::{Level, dispatch};

/// What a stream starts with.
pub(crate) const HEADER: [u8; 2] = [0x78, 0x01];

/// The bytes that are coded together, either one by one or as more of a run.
const GROUP: usize = 8;
/// A run repeats what is this far back, which also covers a constant float.
const DISTANCE: usize = 4;
/// The code is fitted to about this many stretches of this many bytes.
const SAMPLE: [usize; 2] = [16, 512];

const END_OF_BLOCK: usize = 256;
const LONGEST_RUN: usize = 285;
const SYMBOLS: usize = 286;

/// One compressed part of a stream, and memory for the next.
#[derive(Default)]
pub(crate) struct Part {
    buffer: Vec<u8>,
    compressed_length: usize,
    length: usize,
    adler: u32,
}

impl Part {
    pub fn compress(&mut self, data: &[u8]) {
        // The table of the code, two bytes for each byte, and room to store whole words.
        let most = SYMBOLS + 2 * data.len();
        if self.buffer.len() < most {
            self.buffer = vec![0; most];
        }
        let bits = Bits { bytes: &mut self.buffer, at: 0, pending: 0, count: 0 };
        let codes = huffman::codes(count_symbols(data));
        self.compressed_length = dispatch!(Level::new(), _ => write_block(data, &codes, bits));
        (self.length, self.adler) = (data.len(), simd_adler32::adler32(&data));
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..self.compressed_length]
    }
}

/// The Adler-32 checksum of the parts of a stream so far.
pub(crate) struct Checksum([u64; 2]);

impl Checksum {
    pub const EMPTY: Self = Self([1, 0]);

    pub fn add(&mut self, part: &Part) {
        const MODULUS: u64 = 65521;
        let [sum, sum_of_sums] = self.0;
        let [own, own_sums] = [part.adler & 0xffff, part.adler >> 16].map(u64::from);
        // The part's own sums started from 1.
        let head_start = sum + MODULUS - 1;
        self.0 = [own + head_start, sum_of_sums + own_sums + head_start * part.length as u64]
            .map(|sum| sum % MODULUS);
    }

    /// What the stream ends with: an empty last block, and this checksum.
    pub fn trailer(&self) -> [u8; 6] {
        let [[a, b], [c, d]] = self.0.map(|sum| (sum as u16).to_be_bytes());
        [0x03, 0x00, c, d, a, b]
    }
}

/// What takes the groups and the runs that data is cut into.
trait Coder {
    fn group(&mut self, bytes: [u8; GROUP]);
    /// A symbol for a length, and the bits that follow it.
    fn repeat(&mut self, symbol: usize, bits: u64, count: u32);

    /// Returns the bytes that are too few for a group.
    #[inline(always)]
    fn cut<'a>(&mut self, data: &'a [u8]) -> &'a [u8] {
        let (groups, rest) = data.as_chunks();
        let Some((&first, others)) = groups.split_first() else { return rest };
        self.group(first);
        let mut run = 0;
        for (&group, &before) in others.iter().zip(data[GROUP - DISTANCE..].as_chunks().0) {
            if group == before {
                run += GROUP;
            } else {
                self.run(std::mem::take(&mut run));
                self.group(group);
            }
        }
        self.run(run);
        rest
    }

    #[inline(always)]
    fn run(&mut self, mut rest: usize) {
        while rest > 0 {
            // A match is 3 to 258 bytes long, so none may leave 1 or 2.
            let length = match rest {
                259 | 260 => 256,
                _ => rest.min(258),
            };
            let excess = length - 3;
            let extra_bits = if length == 258 { 0 } else { (excess | 4).ilog2() - 2 };
            let class = 4 * extra_bits as usize + (excess >> extra_bits);
            // The extra bits of the length, then the one bit of the distance.
            let distance = 1 << extra_bits;
            let bits = (excess as u64 % distance) | distance;
            self.repeat(LONGEST_RUN.min(END_OF_BLOCK + 1 + class), bits, extra_bits + 1);
            rest -= length;
        }
    }
}

/// How often each symbol occurs.
impl Coder for [u32; SYMBOLS] {
    fn group(&mut self, bytes: [u8; GROUP]) {
        bytes.iter().for_each(|&byte| self[usize::from(byte)] += 1);
    }

    fn repeat(&mut self, symbol: usize, _: u64, _: u32) {
        self[symbol] += 1;
    }
}

impl Coder for (Bits<'_>, &[Code; SYMBOLS]) {
    #[inline(always)]
    fn group(&mut self, bytes: [u8; GROUP]) {
        let (bits, codes) = self;
        for &[a, b, c, d] in bytes.as_chunks().0 {
            let code = |byte| codes[usize::from(byte)];
            bits.codes([code(a), code(b), code(c), code(d)]);
        }
    }

    #[inline(always)]
    fn repeat(&mut self, symbol: usize, extra: u64, extra_count: u32) {
        let (bits, count) = Code::join([self.1[symbol]]);
        self.0.put(bits | extra << count, count + extra_count);
    }
}

/// Every symbol counts at least once, since it may occur outside the sample.
fn count_symbols(data: &[u8]) -> [u32; SYMBOLS] {
    let ([stretches, length], mut counts) = (SAMPLE, [1; SYMBOLS]);
    // An odd step keeps the stretches from lining up in one column.
    for stretch in data.chunks(length).step_by((data.len() / length / stretches) | 1) {
        counts.cut(stretch);
    }
    counts
}

/// Returns the number of bytes written.
#[inline(always)]
fn write_block(data: &[u8], codes: &[Code; SYMBOLS], mut bits: Bits) -> usize {
    bits.table(codes);
    let mut coder = (bits, codes);
    let (rest, (mut bits, _)) = (coder.cut(data), coder);
    for &byte in rest {
        bits.codes([codes[usize::from(byte)]]);
    }
    bits.codes([codes[END_OF_BLOCK]]);
    // An empty stored block is the way to reach the end of a byte.
    bits.put(0, 3);
    bits.put(0, (8 - bits.count) % 8);
    bits.put(0xffff_0000, 32);
    bits.at
}

/// Writes bits, the lowest first.
struct Bits<'a> {
    bytes: &'a mut [u8],
    at: usize,
    /// Fewer than eight bits, which belong at `at`.
    pending: u64,
    count: u32,
}

impl Bits<'_> {
    /// Takes up to 56 bits. It always stores a whole word, which costs less than a branch.
    #[inline(always)]
    fn put(&mut self, bits: u64, count: u32) {
        let (pending, count) = (self.pending | bits << self.count, self.count + count);
        self.bytes[self.at..self.at + 8].copy_from_slice(&pending.to_le_bytes());
        self.at += count as usize / 8;
        (self.pending, self.count) = (pending.wrapping_shr(count & !7), count % 8);
    }

    #[inline(always)]
    fn codes<const N: usize>(&mut self, codes: [Code; N]) {
        let (bits, count) = Code::join(codes);
        self.put(bits, count);
    }

    /// Starts a block that is not the last, with these codes.
    #[inline(always)]
    fn table(&mut self, codes: &[Code; SYMBOLS]) {
        const DYNAMIC: u64 = 0b100;
        /// Distances 3 and 4 get a bit each, since a code must be complete.
        const DISTANCES: [u32; 4] = [0, 0, 1, 1];
        self.put(DYNAMIC, 3);
        self.put(SYMBOLS as u64 - 257, 5);
        self.put(DISTANCES.len() as u64 - 1, 5);
        // Of the 19 codes for lengths, the three for repeats go unused and the rest have four bits.
        self.put(19 - 4, 4);
        self.put(0, 3 * 3);
        (0..16).for_each(|_| self.put(4, 3));
        for length in codes.iter().map(|code| code.length()).chain(DISTANCES) {
            self.put((length.reverse_bits() >> 28).into(), 4);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stretches of noise, of runs and of bytes whose frequencies halve, which make long codes.
    fn stretches(random: &mut fastrand::Rng) -> Vec<u8> {
        let mut data = Vec::new();
        for _ in 0..random.usize(..6) {
            let scale = random.u32(..17);
            let (length, pattern) = (random.usize(..1 << scale), random.u32(..).to_le_bytes());
            match random.u8(..3) {
                0 => data.extend((0..length).map(|_| random.u8(..))),
                1 => data.extend(pattern.iter().cycle().take(length)),
                _ => data.extend((0..length).map(|_| random.u32(..).leading_zeros() as u8)),
            }
        }
        data
    }

    #[test]
    fn another_library_reads_back_any_parts() {
        let (mut random, mut part) = (fastrand::Rng::with_seed(1), Part::default());
        for case in 0..400 {
            let (mut whole, mut stream, mut checksum) = (vec![], HEADER.to_vec(), Checksum::EMPTY);
            // Runs of every length modulo the longest match come first.
            for data in [vec![7; 3 * case * GROUP], stretches(&mut random), stretches(&mut random)]
            {
                part.compress(&data);
                checksum.add(&part);
                stream.extend(part.bytes());
                whole.extend(data);
            }
            stream.extend(checksum.trailer());
            let read = miniz_oxide::inflate::decompress_to_vec_zlib(&stream);
            assert!(read.is_ok_and(|read| read == whole), "case {case}");
        }
    }

    #[test]
    fn sizes_are_near_the_entropy() {
        let (mut random, mut part) = (fastrand::Rng::with_seed(1), Part::default());
        let mut bits_a_byte = |data: Vec<u8>| {
            part.compress(&data);
            8.0 * part.bytes().len() as f64 / data.len() as f64
        };
        let halving = (0..1 << 18).map(|_| random.u32(..).leading_zeros() as u8).collect();
        assert!(bits_a_byte(halving) < 2.1);
        assert!(bits_a_byte((0..1 << 18).map(|_| random.u8(..)).collect()) < 8.1);
        assert!(bits_a_byte(vec![0; 1 << 18]) < 0.03);
    }
}
