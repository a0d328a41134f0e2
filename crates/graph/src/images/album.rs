//! Decodes images, and packs them with their mipmaps into the atlas.
//!
//! An image lies at the left of a band of the atlas, bottom row first. Its mipmaps are stacked at
//! its right, where `_image_level` in `library/images.yaml` looks for them.

use crate::{files::Refusal, limits};
use matgraph_ir::Atlas;
use matgraph_ir::color::{decode_srgb, encode_srgb};
use std::io::{BufRead, Seek};

/// Where an image is in the atlas, and what it holds.
#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub bottom: usize,
    pub size: [usize; 2],
    /// Whether it is sRGB with an alpha, rather than four channels of data.
    pub is_color: bool,
}

/// An image or one of its mipmaps.
struct Level {
    size: [usize; 2],
    texels: Vec<[u8; 4]>,
}

/// The images so far. They are packed last, so that a material with errors is refused quickly.
#[derive(Default)]
pub(crate) struct Album {
    images: Vec<(Image, Level)>,
    rows: usize,
}

fn damaged(error: png::DecodingError) -> Refusal {
    (error.to_string(), "images must be PNG files")
}

fn mipmaps([width, height]: [usize; 2]) -> usize {
    width.max(height).ilog2() as usize
}

impl Album {
    /// Reads a PNG of any colour type and depth, and gives it a band of the atlas.
    pub(super) fn add(
        &mut self,
        file: impl BufRead + Seek,
        is_color: bool,
    ) -> Result<Image, Refusal> {
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let reader = decoder.read_info().map_err(damaged)?;
        let size @ [width, height] = <[u32; 2]>::from(reader.info().size()).map(|n| n as usize);
        if width.max(height) > limits::IMAGE_SIDE {
            let most = limits::IMAGE_SIDE;
            let reason = format!("it is {width} by {height}, and the limit is {most} each way");
            return Err((reason, "scale it down"));
        }
        let rows = self.rows + height + mipmaps(size);
        if rows > limits::ATLAS_ROWS {
            let most = limits::ATLAS_ROWS;
            let reason = format!("the images need {rows} rows together, and the limit is {most}");
            return Err((reason, "scale some of them down"));
        }
        let image = Image { bottom: std::mem::replace(&mut self.rows, rows), size, is_color };
        self.images.push((image, Level::decode(reader, size)?));
        Ok(image)
    }

    pub fn pack(self) -> Atlas {
        let widths = self.images.iter().map(|(image, _)| image.size[0]);
        let width = widths.map(|width| width + (width / 2).max(1)).max().unwrap_or(0);
        let mut atlas = Atlas { width, height: self.rows, texels: vec![[0; 4]; width * self.rows] };
        for (Image { bottom, size: size @ [width, height], is_color }, mut level) in self.images {
            level.copy_to(&mut atlas, 0, bottom);
            for index in 0..mipmaps(size) {
                level = level.halved(is_color);
                // The spare row for each level makes room for those that can get no lower than 1.
                level.copy_to(&mut atlas, width, bottom + height - (height >> index) + index);
            }
        }
        atlas
    }
}

impl Level {
    fn decode(
        mut reader: png::Reader<impl BufRead + Seek>,
        size @ [width, height]: [usize; 2],
    ) -> Result<Self, Refusal> {
        let channels = reader.output_color_type().0.samples();
        let mut bytes = vec![0; width * height * channels];
        reader.next_frame(&mut bytes).map_err(damaged)?;
        let widen = |texel: &[u8]| {
            let alpha = if channels.is_multiple_of(2) { texel[channels - 1] } else { 255 };
            let [red, green, blue] = [0, 1, 2].map(|c| texel[if channels < 3 { 0 } else { c }]);
            [red, green, blue, alpha]
        };
        let rows = bytes.chunks(width * channels).rev();
        Ok(Self { size, texels: rows.flat_map(|row| row.chunks(channels).map(widen)).collect() })
    }

    /// The next mipmap. Colour is averaged in linear light and weighted by its alpha.
    fn halved(&self, is_color: bool) -> Self {
        let size = self.size.map(|side| (side / 2).max(1));
        let unit = |byte: u8| f64::from(byte) / 255.0;
        let linear: Vec<_> =
            (0..=255).map(unit).map(|x| if is_color { decode_srgb(x) } else { x }).collect();
        let average = |index: usize| {
            let (mut sums, mut weights) = ([0.0; 4], [0.0; 4]);
            for (y, tall) in overlaps(index / size[0], size[1], self.size[1]) {
                for (x, wide) in overlaps(index % size[0], size[0], self.size[0]) {
                    let texel = self.texels[y * self.size[0] + x];
                    let (area, alpha) = (tall * wide, unit(texel[3]));
                    let weight = if is_color { area * alpha } else { area };
                    for channel in 0..3 {
                        sums[channel] += weight * linear[usize::from(texel[channel])];
                        weights[channel] += weight;
                    }
                    sums[3] += area * alpha;
                    weights[3] += area;
                }
            }
            [0, 1, 2, 3].map(|channel| {
                let mean = sums[channel] / weights[channel].max(f64::MIN_POSITIVE);
                let stored = if is_color && channel < 3 { encode_srgb(mean) } else { mean };
                (stored * 255.0).round() as u8
            })
        };
        Self { size, texels: (0..size[0] * size[1]).map(average).collect() }
    }

    fn copy_to(&self, atlas: &mut Atlas, left: usize, bottom: usize) {
        for (y, row) in self.texels.chunks(self.size[0]).enumerate() {
            atlas.texels[(bottom + y) * atlas.width + left..][..row.len()].copy_from_slice(row);
        }
    }
}

/// Which of `many` texels lie under texel `index` of `few`, and by how much.
fn overlaps(index: usize, few: usize, many: usize) -> impl Iterator<Item = (usize, f64)> {
    let (from, to) = (index * many, (index + 1) * many);
    (from / few..to.div_ceil(few))
        .map(move |under| (under, (to.min((under + 1) * few) - from.max(under * few)) as f64))
}
