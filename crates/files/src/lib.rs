//! The files that matgraph writes. Nothing here knows of materials.
//!
//! Images are written a strip at a time, so memory does not grow with their height:
//!
//! ```text
//! blocks (painted in parallel) -> a strip of each image -> bands (compressed in parallel) -> files
//! ```

pub mod atomic;
mod canvas;
mod deflate;
mod exr;
mod huffman;
mod ktx2;
mod levels;
mod mips;
pub mod npy;
mod png;
mod recipe;
mod stream;
mod strip;

pub use canvas::{Canvas, Grid};
pub use levels::Levels;
pub use mips::Content;
pub use recipe::Channel;
pub use stream::{Image, StagedImage, stage_image, stage_images, write_image};
pub use strip::Block;

use std::path::Path;

/// The dimensions of an image.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The floats in a pixel, from 1 to 4.
    pub channels: usize,
}

impl Shape {
    /// The number of floats in a row.
    fn row(self) -> usize {
        self.width * self.channels
    }
}

/// How many pictures a file holds. An EXR holds one, and a PNG cannot hold slices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layers {
    /// A plain image.
    One,
    /// An animation.
    Frames {
        /// The number of frames.
        count: usize,
        /// How long each one shows.
        seconds: f64,
    },
    /// A volume, whose rows go up and whose slices come towards the viewer.
    Slices(usize),
}

impl Layers {
    /// The number of pictures.
    pub fn count(self) -> usize {
        match self {
            Self::One => 1,
            Self::Frames { count, .. } | Self::Slices(count) => count,
        }
    }
}

/// The kinds of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// PNG.
    Png,
    /// OpenEXR.
    Exr,
    /// A NumPy array.
    Npy,
    /// A Khronos texture.
    Ktx2,
}

impl Format {
    /// The format that a path's extension names, in either letter case.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        [Self::Png, Self::Exr, Self::Npy, Self::Ktx2]
            .into_iter()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Its extension, without the dot.
    pub fn extension(self) -> &'static str {
        ["png", "exr", "npy", "ktx2"][self as usize]
    }
}

/// How to store an image.
#[derive(Clone, Copy, Debug)]
pub enum Storage {
    /// A PNG with these levels.
    Png(Levels),
    /// Float32 in an EXR.
    Exr,
    /// Float32 in a NumPy array.
    Npy,
    /// A texture, with mip levels unless it is a volume. It has 8 bits for each channel, but holds
    /// plain float32 if the levels ask for sixteen: loaders support that more widely.
    Ktx2(Levels, Content),
}

impl Storage {
    /// The kind of file.
    pub fn format(self) -> Format {
        match self {
            Self::Png(_) => Format::Png,
            Self::Exr => Format::Exr,
            Self::Npy => Format::Npy,
            Self::Ktx2(..) => Format::Ktx2,
        }
    }

    /// How floats become integers, if they do.
    pub fn levels(self) -> Option<Levels> {
        match self {
            Self::Png(levels) => Some(levels),
            Self::Ktx2(levels, _) => Some(levels).filter(|levels| !levels.sixteen_bits),
            Self::Exr | Self::Npy => None,
        }
    }

    /// The value of one more channel, if the format needs one after this many. A PNG would show the
    /// second of two as transparency, and few GPUs have formats with three.
    fn padding(self, channels: usize) -> Option<f64> {
        match (self, channels) {
            (Self::Png(levels), 2) => Some(levels.range().low),
            (Self::Ktx2(..), 3) => Some(self.levels().map_or(1.0, |levels| levels.range().high)),
            _ => None,
        }
    }
}

/// Appends little-endian float32.
fn append_floats(floats: &[f32], bytes: &mut Vec<u8>) {
    bytes.extend(floats.iter().flat_map(|x| x.to_le_bytes()));
}
