//! The files that commands read and write. Nothing here knows of materials.
//!
//! Images are written a strip at a time, so memory does not grow with their height.

pub mod atomic;
mod exr;
pub mod npy;
pub mod png;
pub mod points;

use anyhow::{Result, bail};
use std::{ops::Range, path::Path, sync::mpsc, thread};

/// The dimensions of an image.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub width: usize,
    pub height: usize,
    pub channels: usize,
}

impl Shape {
    /// The number of floats in a row.
    fn row(self) -> usize {
        self.width * self.channels
    }

    /// The rows of each strip: about a megapixel, in whole EXR blocks.
    fn strips(self) -> impl Iterator<Item = Range<usize>> {
        let rows = (1usize << 20).div_ceil(self.width).next_multiple_of(exr::BLOCK_ROWS);
        let rows = rows.min(self.height.div_ceil(4).next_multiple_of(4 * exr::BLOCK_ROWS));
        (0..self.height).step_by(rows).map(move |top| top..self.height.min(top + rows))
    }
}

/// The kinds of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Exr,
    Npy,
}

impl Format {
    /// The format that a path's extension names, in either letter case.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Some(Self::Png),
            "exr" => Some(Self::Exr),
            "npy" => Some(Self::Npy),
            _ => None,
        }
    }
}

/// How to store an image.
#[derive(Clone, Copy, Debug)]
pub enum Storage {
    Png(png::Levels),
    Exr,
    Npy,
}

/// Writes an image atomically. `fill` computes the given rows, top first with interleaved
/// channels, while another thread encodes the strip before.
pub fn write_image(
    path: &Path,
    shape: Shape,
    storage: Storage,
    mut fill: impl FnMut(Range<usize>, &mut [f32]) -> Result<()>,
) -> Result<()> {
    atomic::write(path, |file| {
        thread::scope(|threads| {
            let (sender, strips) = mpsc::sync_channel(1);
            let encoder = threads.spawn(move || match storage {
                Storage::Png(levels) => png::write(file, shape, levels, strips.into_iter()),
                Storage::Exr => exr::write(file, shape, strips.into_iter()),
                Storage::Npy => npy::write(
                    file,
                    &[shape.height, shape.width],
                    shape.channels,
                    strips.into_iter(),
                ),
            });
            for rows in shape.strips() {
                let mut strip = vec![0.0; rows.len() * shape.row()];
                fill(rows, &mut strip)?;
                // The encoder hangs up only when it has failed, and says why below.
                if sender.send(strip).is_err() {
                    break;
                }
            }
            drop(sender);
            let Ok(result) = encoder.join() else { bail!("the encoder stopped unexpectedly") };
            result
        })
    })
}
