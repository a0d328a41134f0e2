//! OpenEXR output: linear float32 scan lines, in ZIP chunks that are compressed in parallel.

use crate::deflate::{self, Checksum, Part};
use crate::{Grid, Shape, atomic::Sink, stream::Encoder, strip::Strip};
use anyhow::Result;
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::{BlockDescription, MetaData, header::Header, magic_number};
use exr::prelude::Compression;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use std::io::{Seek, SeekFrom, Write};
use std::ops::Range;

/// The rows that the format compresses together.
const CHUNK_ROWS: usize = 16;

pub(crate) struct Exr {
    /// Where the table of offsets goes, which is known only at the end.
    table: u64,
    offsets: Vec<u8>,
    end: u64,
    /// The first may hold rows of the strip before.
    chunks: Vec<Chunk>,
}

#[derive(Default)]
struct Chunk {
    plain: Vec<u8>,
    differences: Vec<u8>,
    part: Part,
}

impl Exr {
    /// Starts `Y`, `RG`, `RGB` or `RGBA`.
    pub fn start(file: &mut Sink, shape: Shape) -> Result<Self> {
        // The format wants channels in alphabetical order, which is ours reversed.
        let names =
            if shape.channels == 1 { &["Y"] } else { &["R", "G", "B", "A"][..shape.channels] };
        let described =
            names.iter().rev().map(|&name| ChannelDescription::named(name, SampleType::F32));
        let mut header = Header::new("".into(), (shape.width, shape.height), described.collect())
            .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing);
        header.own_attributes.layer_name = None;

        let (headers, mut head) = ([header], Vec::new());
        magic_number::write(&mut head)?;
        MetaData::validate(&headers, true)?.write(&mut head)?;
        Header::write_all(&headers, &mut head, false)?;
        let table = head.len() as u64;
        head.resize(head.len() + size_of::<u64>() * shape.height.div_ceil(CHUNK_ROWS), 0);
        file.write_all(&head)?;
        Ok(Self { table, offsets: Vec::new(), end: head.len() as u64, chunks: Vec::new() })
    }
}

impl Encoder for Exr {
    fn write(&mut self, strip: &Strip, file: &mut Sink) -> Result<usize> {
        let spans: Vec<_> = Grid::every(CHUNK_ROWS).cut(strip.rows.clone()).collect();
        self.chunks.resize_with(self.chunks.len().max(spans.len()), Chunk::default);
        let jobs = self.chunks.par_iter_mut().zip(spans.clone());
        let finished: usize = jobs.map(|(chunk, rows)| usize::from(chunk.add(strip, rows))).sum();

        for (Chunk { plain, part, .. }, rows) in self.chunks[..finished].iter().zip(&spans) {
            let mut checksum = Checksum::EMPTY;
            checksum.add(part);
            let zipped = [&deflate::HEADER, part.bytes(), &checksum.trailer()];
            let length = |parts: &[&[u8]]| parts.iter().map(|part| part.len()).sum::<usize>();
            // A reader takes a chunk that is no smaller than its pixels to be those pixels.
            let body: &[&[u8]] = if length(&zipped) < plain.len() { &zipped } else { &[plain] };
            let top = rows.start - rows.start % CHUNK_ROWS;
            let head = [i32::try_from(top)?, length(body).try_into()?].map(i32::to_le_bytes);
            self.offsets.extend(self.end.to_le_bytes());
            for bytes in [head.as_flattened()].iter().chain(body) {
                file.write_all(bytes)?;
                self.end += bytes.len() as u64;
            }
        }
        if finished < spans.len() {
            self.chunks.swap(0, finished);
        }
        if strip.rows.end == strip.shape.height {
            file.seek(SeekFrom::Start(self.table))?;
            file.write_all(&self.offsets)?;
        }
        Ok(0)
    }
}

impl Chunk {
    /// Takes its next rows. If they are its last, it compresses them all and says so.
    fn add(&mut self, strip: &Strip, rows: Range<usize>) -> bool {
        let Shape { width, height, channels } = strip.shape;
        let row_bytes = strip.row_bytes();
        let start = rows.start % CHUNK_ROWS * row_bytes;
        self.plain.resize(start + rows.len() * row_bytes, 0);
        let is_finished = rows.end == height || rows.end.is_multiple_of(CHUNK_ROWS);
        let mut planes = self.plain[start..].as_chunks_mut::<4>().0.chunks_mut(width);
        for row in rows.map(|y| strip.row(y).as_chunks().0) {
            for (channel, plane) in (0..channels).rev().zip(&mut planes) {
                for (bytes, pixel) in plane.iter_mut().zip(row.chunks_exact(channels)) {
                    *bytes = pixel[channel];
                }
            }
        }
        if is_finished {
            self.differences.resize(self.plain.len(), 0);
            dispatch!(Level::new(), _ => predict(self.plain.as_chunks().0, &mut self.differences));
            self.part.compress(&self.differences);
        }
        is_finished
    }
}

/// The even bytes and then the odd ones, each less the one before, plus 128.
#[inline(always)]
fn predict(pairs: &[[u8; 2]], out: &mut [u8]) {
    let difference = |before: u8, byte: u8| byte.wrapping_sub(before) ^ 128;
    let (evens, odds) = out.split_at_mut(pairs.len());
    (evens[0], odds[0]) = (pairs[0][0], difference(pairs[pairs.len() - 1][0], pairs[0][1]));
    let outs = evens[1..].iter_mut().zip(&mut odds[1..]);
    for ((even, odd), (before, pair)) in outs.zip(pairs.iter().zip(&pairs[1..])) {
        (*even, *odd) = (difference(before[0], pair[0]), difference(before[1], pair[1]));
    }
}
