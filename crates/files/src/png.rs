//! PNG output, still or animated. Bands of rows are filtered and compressed in parallel.

use crate::deflate::{self, Checksum, Part};
use crate::{Grid, Layers, Levels, Shape, atomic::Sink, stream::Encoder, strip::Strip};
use anyhow::Result;
use fearless_simd::{Level, dispatch};
use matgraph_codegen::Encoding;
use rayon::prelude::*;
use std::{io::Write, ops::Range, sync::atomic::Ordering::Relaxed};

pub(crate) struct Png {
    grid: Grid,
    layers: usize,
    /// The body of an `fcTL` chunk, after its sequence number.
    frame_control: Option<Vec<u8>>,
    /// The number of chunks so far that belong to the animation.
    sequence: u32,
    checksum: Checksum,
    bands: Vec<Band>,
}

#[derive(Default)]
struct Band {
    filtered: Vec<u8>,
    part: Part,
}

impl Png {
    /// Starts grey, RGB or RGBA, with a band between each two lines of `grid`.
    pub fn start(
        file: &mut Sink,
        shape: Shape,
        layers: Layers,
        levels: Levels,
        grid: Grid,
    ) -> Result<Self> {
        let Shape { width, height, channels } = shape;
        let color_type = match channels {
            1 => 0,
            3 => 2,
            _ => 6,
        };
        let size = [i32::try_from(width)?, i32::try_from(height)?].map(i32::to_be_bytes).concat();
        file.write_all(b"\x89PNG\r\n\x1a\n")?;
        chunk(file, b"IHDR", &[&size, &[8 * levels.bytes() as u8, color_type, 0, 0, 0]])?;
        if levels.encoding == Encoding::Srgb {
            chunk(file, b"sRGB", &[&[0]])?;
        }
        let mut frame_control = None;
        if let Layers::Frames { count, seconds } = layers {
            // It plays for ever, and each frame replaces the whole of the one before.
            chunk(file, b"acTL", &[&u32::try_from(count)?.to_be_bytes(), &[0; 4]])?;
            let delay = fraction(seconds).map(u16::to_be_bytes).concat();
            frame_control = Some([&size[..], &[0; 8], &delay, &[0; 2]].concat());
        }
        Ok(Self {
            grid,
            layers: layers.count(),
            frame_control,
            sequence: 0,
            checksum: Checksum::EMPTY,
            bands: Vec::new(),
        })
    }
}

impl Encoder for Png {
    fn write(&mut self, strip: &Strip, file: &mut Sink) -> Result<usize> {
        let spans: Vec<_> = self.grid.cut(strip.rows.clone()).collect();
        let height = strip.shape.height;
        self.bands.resize_with(self.bands.len().max(spans.len()), Band::default);
        let jobs = self.bands.par_iter_mut().zip(spans.clone());
        jobs.for_each(|(band, rows)| band.encode(strip, rows));

        let mut next_number = || {
            self.sequence += 1;
            (self.sequence - 1).to_be_bytes()
        };
        for (Band { part, .. }, rows) in self.bands.iter().zip(spans) {
            let mut header: &[u8] = &[];
            if rows.start == 0 {
                (header, self.checksum) = (&deflate::HEADER, Checksum::EMPTY);
                if let Some(control) = &self.frame_control {
                    chunk(file, b"fcTL", &[&next_number(), control])?;
                }
            }
            self.checksum.add(part);
            let trailer: &[u8] = if rows.end == height { &self.checksum.trailer() } else { &[] };
            match strip.layer {
                0 => chunk(file, b"IDAT", &[header, part.bytes(), trailer])?,
                _ => chunk(file, b"fdAT", &[&next_number(), header, part.bytes(), trailer])?,
            }
        }
        if (strip.layer + 1, strip.rows.end) == (self.layers, height) {
            chunk(file, b"IEND", &[])?;
        }
        Ok(strip.clipped.load(Relaxed))
    }
}

impl Band {
    fn encode(&mut self, strip: &Strip, rows: Range<usize>) {
        const SUB: u8 = 1;
        const PAETH: u8 = 4;
        let (length, pixel) = (strip.row_bytes(), strip.row_bytes() / strip.shape.width);
        // The row above a band may be another strip's. Under a black row, Paeth's filter is `Sub`.
        let black = vec![0; length];
        let mut above = (SUB, &black[..]);
        self.filtered.resize(rows.len() * (1 + length), 0);
        for (y, line) in rows.zip(self.filtered.chunks_mut(1 + length)) {
            line[0] = above.0;
            dispatch!(Level::new(), _ => paeth(above.1, strip.row(y), pixel, &mut line[1..]));
            above = (PAETH, strip.row(y));
        }
        self.part.compress(&self.filtered);
    }
}

/// Subtracts from each byte the neighbour that is nearest to `left + up - corner`. It needs no more
/// than eight bits, and so fills whole vectors.
#[inline(always)]
fn paeth(above: &[u8], row: &[u8], pixel: usize, out: &mut [u8]) {
    // Left of the picture all is black, so the first pixel is nearest to the one above.
    let (first, out) = out.split_at_mut(pixel);
    (0..pixel).for_each(|index| first[index] = row[index].wrapping_sub(above[index]));
    // `abs_diff` would widen bytes to words.
    let distance = |a: u8, b: u8| a.max(b) - a.min(b);
    let length = out.len();
    let (lefts, corners) = (&row[..length], &above[..length]);
    let (bytes, ups) = (&row[pixel..][..length], &above[pixel..][..length]);
    for index in 0..length {
        let (left, up, corner) = (lefts[index], ups[index], corners[index]);
        let (to_left, to_up) = (distance(up, corner), distance(left, corner));
        let to_corner =
            if (left < corner) == (up < corner) { u8::MAX } else { distance(to_left, to_up) };
        let other = if to_up <= to_corner { up } else { corner };
        let nearest = if to_left <= to_up.min(to_corner) { left } else { other };
        out[index] = bytes[index].wrapping_sub(nearest);
    }
}

fn chunk(file: &mut Sink, name: &[u8; 4], body: &[&[u8]]) -> Result<()> {
    let length = i32::try_from(body.iter().map(|part| part.len()).sum::<usize>())?;
    file.write_all(&length.to_be_bytes())?;
    let mut crc = crc32fast::Hasher::new();
    for part in [&name[..]].iter().chain(body) {
        crc.update(part);
        file.write_all(part)?;
    }
    Ok(file.write_all(&crc.finalize().to_be_bytes())?)
}

/// The nearest fraction of 16-bit integers, which is how a frame's delay is stored.
fn fraction(seconds: f64) -> [u16; 2] {
    let error = |[top, bottom]: [u16; 2]| (f64::from(top) / f64::from(bottom) - seconds).abs();
    (1..=u16::MAX)
        .map(|bottom| [(seconds * f64::from(bottom)).round() as u16, bottom])
        .fold([0, 1], |best, next| if error(next) < error(best) { next } else { best })
}
