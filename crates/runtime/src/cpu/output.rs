//! Copies results out of their registers.

use super::execute::outlined;
use super::registers::{Reader, Registers, SMALLEST, Vectors};
use super::tape::{Place, WIDEST};
use fearless_simd::prelude::*;
use matgraph_kernels::{Lanes, per_axis};
use std::ops::Range;

/// Memory takes this many rows in step as quickly as one, and twice as many five times slower.
const ROWS_AT_ONCE: usize = 8;

/// Where the wanted part of a batch goes.
pub(super) struct Destination<'a> {
    /// The floats from those of the first sample on.
    pub out: &'a mut [f32],
    /// The floats from the start of one row to the next.
    pub pitch: usize,
    /// The floats from one channel of a row to the next, unless those of each sample are together.
    pub plane: Option<usize>,
    /// The wanted samples of a tile.
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    /// The rows of the whole tile.
    pub height: usize,
}

/// The floats of [`WIDEST`] columns, from the top left on.
pub(super) struct Strip<'a> {
    pub out: &'a mut [f32],
    /// The floats from the start of one row to the next.
    pub pitch: usize,
}

impl Strip<'_> {
    /// Where the results go that come after `samples` of these, for [`Registers::upcoming`]: further
    /// on if rows touch, and otherwise in the next strip.
    pub fn next_stream(&self, samples: usize) -> [usize; 2] {
        let ahead = if self.pitch == WIDEST { samples } else { WIDEST };
        [self.out.as_ptr().wrapping_add(ahead).addr(), self.pitch * size_of::<f32>()]
    }
}

/// The floats from one sample of a row to the next. See [`Destination::plane`].
pub(super) fn stride(plane: Option<usize>, channels: usize) -> usize {
    if plane.is_some() { 1 } else { channels }
}

impl<'a> Destination<'a> {
    /// For the samples of a list, which is one strip whose last row may be short.
    pub fn list(length: usize, channels: usize, out: &'a mut [f32]) -> Self {
        let height = length.div_ceil(WIDEST);
        Self {
            out,
            pitch: WIDEST * channels,
            plane: None,
            columns: 0..WIDEST,
            rows: 0..height,
            height,
        }
    }

    /// Whether the top left sample of the tile is wanted.
    pub fn starts_tile(&self) -> bool {
        self.columns.start == 0 && self.rows.start == 0
    }

    /// Where the results of a block go, for [`Registers::upcoming`].
    pub fn stream(&self, first: usize, channels: usize) -> [usize; 2] {
        let (strip, row) = (first / WIDEST / self.height, first / WIDEST % self.height);
        let column = (strip * WIDEST).saturating_sub(self.columns.start);
        let offset = row.saturating_sub(self.rows.start) * self.pitch
            + column * stride(self.plane, channels);
        [self.out.as_ptr().wrapping_add(offset).addr(), self.pitch * size_of::<f32>()]
    }

    /// How many strips of a lone channel, from the first on, are wanted in every sample that is run.
    pub fn whole_strips(&self) -> usize {
        let (strips, rows) =
            (self.columns.end / WIDEST, self.height.next_multiple_of(SMALLEST / WIDEST));
        let has_room = (rows - 1) * self.pitch + strips * WIDEST <= self.out.len();
        if self.starts_tile() && self.rows.end == rows && has_room { strips } else { 0 }
    }

    /// One of those, from a row on.
    pub fn strip(&mut self, index: usize, top: usize) -> Strip<'_> {
        Strip { out: &mut self.out[top * self.pitch + index * WIDEST..], pitch: self.pitch }
    }

    /// What is left after some of those, if anything.
    pub fn after(self, strips: usize) -> Option<Self> {
        let columns = self.columns.start + strips * WIDEST..self.columns.end;
        (!columns.is_empty()).then(|| Self {
            out: &mut self.out[strips * WIDEST..],
            columns,
            ..self
        })
    }

    /// `write` gives the floats of some samples of a line, `channels` for each, from a first one on.
    #[inline(always)]
    fn copy(self, channels: usize, write: impl Fn(usize, &mut [f32])) {
        let Self { out, pitch, columns, rows, height, .. } = self;
        let at_once = if columns.len() > WIDEST { ROWS_AT_ONCE } else { height };
        for top in rows.clone().step_by(at_once) {
            for strip in columns.start / WIDEST..columns.end.div_ceil(WIDEST) {
                let (from, to) =
                    (columns.start.max(strip * WIDEST), columns.end.min((strip + 1) * WIDEST));
                let (mut line, length) = ((strip * height + top) * WIDEST, (to - from) * channels);
                let out =
                    &mut out[(top - rows.start) * pitch + (from - columns.start) * channels..];
                for out in out.chunks_mut(pitch).take(at_once.min(rows.end - top)) {
                    if length == WIDEST * channels
                        && let Some(out) = out.get_mut(..WIDEST * channels)
                    {
                        write(line / WIDEST * WIDEST, out);
                    } else {
                        let length = length.min(out.len());
                        write(line + from % WIDEST, &mut out[..length]);
                    }
                    line += WIDEST;
                }
            }
        }
    }
}

/// Fills a slice that is shorter than a line. A call of `memcpy` would spill every vector.
#[inline(always)]
pub(super) fn copy_short(to: &mut [f32], from: &[f32]) {
    #[inline(always)]
    fn piece<const N: usize>(to: &mut [f32], from: &[f32]) {
        let first = to.len() & !(2 * N - 1);
        if to.len() & N != 0 {
            to[first..][..N].copy_from_slice(&from[first..][..N]);
        }
    }
    piece::<8>(to, from);
    piece::<4>(to, from);
    piece::<2>(to, from);
    piece::<1>(to, from);
}

pub(super) fn copy<S: Simd>(
    m: Lanes<S>,
    registers: &Registers,
    channels: &[Place],
    to: Destination,
) {
    let reader = |channel: usize| registers.reader(channels[channel]);
    match channels.len() {
        count if count < 2 || to.plane.is_some() => outlined!(
            m,
            for channel in 0..count {
                let (out, columns, rows) = (
                    &mut to.out[channel * to.plane.unwrap_or(0)..],
                    to.columns.clone(),
                    to.rows.clone(),
                );
                lone(reader(channel), Destination { out, columns, rows, ..to });
            }
        ),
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

#[inline(always)]
fn lone(reader: Reader, to: Destination) {
    to.copy(
        1,
        #[inline(always)]
        |line, out| match out.as_mut_array() {
            Some(whole) => *whole = reader.words(line),
            None => copy_short(out, &reader.words(line)[line % WIDEST..]),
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
