//! Copies results out of their registers, with the channels of each sample side by side.

use super::execute::outlined;
use super::registers::{Reader, Registers};
use super::tape::{Place, WIDEST};
use fearless_simd::prelude::*;
use matgraph_kernels::{Lanes, math, per_axis};

/// Which samples go where.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub count: usize,
    /// The floats from the start of one row of the output to the next.
    pub pitch: usize,
    /// The samples in each row.
    pub length: usize,
    /// The first sample of the first row. That of the next row is a line further.
    pub first: usize,
    /// The samples from one line of a row to its next.
    pub line_pitch: usize,
}

impl Rows {
    /// The first samples of a batch, in order.
    pub fn list(length: usize) -> Self {
        Self { count: 1, pitch: 0, length, first: 0, line_pitch: WIDEST }
    }

    /// `write` gives the floats of some samples of a line, `channels` for each, from a first one on.
    #[inline(always)]
    fn copy(self, channels: usize, out: &mut [f32], write: impl Fn(usize, &mut [f32])) {
        let skipped = self.first % WIDEST;
        let head = (skipped.wrapping_neg() % WIDEST).min(self.length);
        for row in 0..self.count {
            let mut line = self.first - skipped + row * WIDEST;
            let out = &mut out[row * self.pitch..][..self.length * channels];
            let (partial, out) = out.split_at_mut(head * channels);
            if head > 0 {
                write(line + skipped, partial);
                line += self.line_pitch;
            }
            let mut whole = out.chunks_exact_mut(WIDEST * channels);
            for out in &mut whole {
                write(line / WIDEST * WIDEST, out);
                line += self.line_pitch;
            }
            let rest = whole.into_remainder();
            if !rest.is_empty() {
                write(line, rest);
            }
        }
    }
}

pub(super) fn copy<S: Simd>(
    m: Lanes<S>,
    registers: &Registers,
    channels: &[Place],
    rows: Rows,
    out: &mut [f32],
) {
    let reader = |channel: usize| registers.reader(channels[channel]);
    match channels.len() {
        0 => {}
        1 => outlined!(m, lone(m, reader(0), rows, out)),
        2 => outlined!(m, few(per_axis!(2, channel => reader(channel)), rows, out)),
        3 => outlined!(m, few(per_axis!(3, channel => reader(channel)), rows, out)),
        4 => outlined!(m, few(per_axis!(4, channel => reader(channel)), rows, out)),
        count => rows.copy(count, out, |line, out| {
            // The last group overlaps the one before, if the count is no multiple of four.
            for first in (0..count - 4).step_by(4).chain([count - 4]) {
                let group = interleaved(per_axis!(4, channel => reader(first + channel)), line);
                for (out, words) in out.chunks_exact_mut(count).zip(&group[line % WIDEST..]) {
                    out[first..first + 4].copy_from_slice(words);
                }
            }
        }),
    }
}

/// The tape leaves it to this to make a lone channel finite, which saves a pass.
#[inline(always)]
fn lone<S: Simd>(m: Lanes<S>, reader: Reader, rows: Rows, out: &mut [f32]) {
    rows.copy(
        1,
        out,
        #[inline(always)]
        |line, out| {
            let mut words = reader.words(line);
            for words in words.chunks_exact_mut(S::f32s::LEN) {
                math::finite(m, S::f32s::from_slice(m.0, words)).store_slice(words);
            }
            out.copy_from_slice(&words[line % WIDEST..][..out.len()]);
        },
    );
}

#[inline(always)]
fn few<const N: usize>(readers: [Reader; N], rows: Rows, out: &mut [f32]) {
    rows.copy(
        N,
        out,
        #[inline(always)]
        |line, out| {
            out.copy_from_slice(
                &interleaved(readers, line)[line % WIDEST..].as_flattened()[..out.len()],
            );
        },
    );
}

#[inline(always)]
fn interleaved<const N: usize>(readers: [Reader; N], line: usize) -> [[f32; N]; WIDEST] {
    let lines = per_axis!(N, channel => readers[channel].words(line));
    per_axis!(WIDEST, lane => per_axis!(N, channel => lines[channel][lane]))
}
