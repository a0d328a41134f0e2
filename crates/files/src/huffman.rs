//! Canonical Huffman codes, as deflate defines them.

use std::array::from_fn;

/// Four codes then fill at most 56 bits.
const LONGEST: u32 = 14;

/// The bits of a code at the top of a word, and their number at the bottom. One shift then serves
/// both, as in Collet's Huff0.
#[derive(Clone, Copy)]
pub(crate) struct Code(u64);

impl Code {
    pub fn length(self) -> u32 {
        self.0 as u32
    }

    /// The bits of up to four codes, the first lowest, and their number.
    #[inline(always)]
    pub fn join<const N: usize>(codes: [Self; N]) -> (u64, u32) {
        let (mut bits, mut count) = (0u64, 0u32);
        for code in codes {
            bits = bits.wrapping_shr(code.length()) | code.0;
            count = count.wrapping_add(code.length());
        }
        (bits.wrapping_shr(count.wrapping_neg()), count)
    }
}

/// A code for each symbol. No count may be 0.
pub(crate) fn codes<const N: usize>(mut counts: [u32; N]) -> [Code; N] {
    let mut lengths = depths(counts);
    while lengths.iter().any(|&length| length > LONGEST) {
        counts = counts.map(|count| count.div_ceil(2));
        lengths = depths(counts);
    }
    // Codes of one length are consecutive, and follow all shorter ones.
    let mut next = [0u64; LONGEST as usize + 2];
    lengths.iter().for_each(|&length| next[length as usize + 1] += 2);
    (1..next.len()).for_each(|length| next[length] += 2 * next[length - 1]);
    lengths.map(|length| {
        let code = next[length as usize];
        next[length as usize] += 1;
        Code(code.reverse_bits() | u64::from(length))
    })
}

/// The depth of each symbol in Huffman's tree, by van Leeuwen's two queues.
fn depths<const N: usize>(counts: [u32; N]) -> [u32; N] {
    let mut leaves: [_; N] = from_fn(|symbol| (counts[symbol], symbol));
    leaves.sort_by_key(|&(count, _)| count);
    let root = 2 * N - 2;
    let (mut weights, mut parents) = (leaves.map(|(count, _)| count).to_vec(), vec![0; root]);
    let (mut leaf, mut branch) = (0, N);
    for node in N..=root {
        let mut take_lightest = || {
            let is_leaf = leaf < N && (branch == node || weights[leaf] <= weights[branch]);
            let child = if is_leaf { &mut leaf } else { &mut branch };
            parents[*child] = node;
            *child += 1;
            weights[*child - 1]
        };
        let weight = take_lightest() + take_lightest();
        weights.push(weight);
    }
    let mut depths = vec![0; root + 1];
    (0..root).rev().for_each(|node| depths[node] = depths[parents[node]] + 1);
    let mut by_symbol = [0; N];
    leaves.into_iter().zip(depths).for_each(|((_, symbol), depth)| by_symbol[symbol] = depth);
    by_symbol
}
