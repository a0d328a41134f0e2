//! Copies results out of their registers, with the channels of each sample side by side.

use super::execute::outlined;
use super::registers::{Reader, Registers, Vectors};
use super::tape::{Place, WIDEST};
use fearless_simd::prelude::*;
use matgraph_kernels::{Lanes, math, per_axis};
use std::ops::Range;

/// Where the wanted part of a batch goes.
pub(super) struct Destination<'a> {
    /// The floats from those of the first sample on.
    pub out: &'a mut [f32],
    /// The floats from the start of one row to the next.
    pub pitch: usize,
    /// The wanted samples of a tile. A list is one row.
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    /// The samples of the batch from one line of a row to its next.
    pub line_pitch: usize,
}

impl<'a> Destination<'a> {
    /// For the first samples of a batch, in order.
    pub fn list(length: usize, out: &'a mut [f32]) -> Self {
        Self { out, pitch: 0, columns: 0..length, rows: 0..1, line_pitch: WIDEST }
    }

    pub fn reborrow(&mut self) -> Destination<'_> {
        Destination {
            out: self.out,
            columns: self.columns.clone(),
            rows: self.rows.clone(),
            ..*self
        }
    }

    /// Where the results of a block go, for [`Registers::upcoming`].
    pub fn stream(&self, first: usize, channels: usize) -> [usize; 2] {
        let column = (first / self.line_pitch * WIDEST).saturating_sub(self.columns.start);
        let step = if self.pitch == 0 { WIDEST * channels } else { self.pitch };
        [self.out.as_ptr().wrapping_add(column * channels).addr(), step]
    }

    /// The floats of some pixels of one channel, if all are wanted.
    #[inline(always)]
    pub fn whole(&mut self, left: usize, row: usize, count: usize) -> Option<&mut [f32]> {
        let Self { columns, rows, .. } = self;
        if !(rows.contains(&row) && columns.start <= left && left + count <= columns.end) {
            return None;
        }
        Some(&mut self.out[(row - rows.start) * self.pitch + left - columns.start..][..count])
    }

    /// Puts the wanted ones of some pixels of one channel.
    pub fn put_clipped(&mut self, left: usize, row: usize, pixels: &[f32]) {
        let (from, to) = (left.max(self.columns.start), self.columns.end.min(left + pixels.len()));
        if from < to
            && let Some(out) = self.whole(from, row, to - from)
        {
            out.copy_from_slice(&pixels[from - left..to - left]);
        }
    }

    /// `write` gives the floats of some samples of a line, `channels` for each, from a first one on.
    #[inline(always)]
    fn copy(self, channels: usize, write: impl Fn(usize, &mut [f32])) {
        let (skipped, length) = (self.columns.start % WIDEST, self.columns.len());
        let head = (skipped.wrapping_neg() % WIDEST).min(length);
        for (index, row) in self.rows.enumerate() {
            let mut line = self.columns.start / WIDEST * self.line_pitch + row * WIDEST;
            let out = &mut self.out[index * self.pitch..][..length * channels];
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
    to: Destination,
) {
    let reader = |channel: usize| registers.reader(channels[channel]);
    match channels.len() {
        0 => {}
        1 => outlined!(m, lone(m, reader(0), to)),
        2 => outlined!(m, few(per_axis!(2, channel => reader(channel)), to)),
        3 => outlined!(m, few(per_axis!(3, channel => reader(channel)), to)),
        4 => outlined!(m, few(per_axis!(4, channel => reader(channel)), to)),
        _ => outlined!(m, many(m, registers, channels, to)),
    }
}

/// Goes four channels at a time. The last four overlap those before, unless the count divides.
#[inline(always)]
fn many<S: Simd>(m: Lanes<S>, registers: &Registers, channels: &[Place], to: Destination) {
    let (count, lanes) = (channels.len(), S::f32s::LEN);
    to.copy(
        count,
        #[inline(always)]
        |line, out| {
            for group in 0..count.div_ceil(4) {
                let first = (4 * group).min(count - 4);
                let readers =
                    per_axis!(4, channel => registers.reader(channels[first + channel]).line(line));
                let mut samples = [[0.0; 4]; WIDEST];
                for (index, words) in
                    samples.as_flattened_mut().chunks_exact_mut(4 * lanes).enumerate()
                {
                    let [a, b, c, d] =
                        per_axis!(4, channel => m.load(readers[channel], index * lanes));
                    let (even, odd) = (a.interleave(c), b.interleave(d));
                    let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
                    for (vector, words) in
                        [low.0, low.1, high.0, high.1].iter().zip(words.chunks_exact_mut(lanes))
                    {
                        vector.store_slice(words);
                    }
                }
                for (out, words) in out.chunks_exact_mut(count).zip(&samples[line % WIDEST..]) {
                    out[first..first + 4].copy_from_slice(words);
                }
            }
        },
    );
}

/// The tape leaves it to this to make a lone channel finite, which saves a pass.
#[inline(always)]
fn lone<S: Simd>(m: Lanes<S>, reader: Reader, to: Destination) {
    to.copy(
        1,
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
fn few<const N: usize>(readers: [Reader; N], to: Destination) {
    to.copy(
        N,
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
