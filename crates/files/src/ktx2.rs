//! KTX2 output: uncompressed textures with every mip level, and volumes.
//!
//! The size of each level is known from the start, so rows go straight to their place in the file.

use crate::mips::{self, Reducer};
use crate::{Content, Layers, Levels, Shape};
use anyhow::{Result, anyhow};
use ktx2::{Format, Header, Index, LevelIndex, dfd};
use matgraph_codegen::Encoding;
use std::io::{Seek, SeekFrom, Write};
use std::iter::successors;

pub(crate) fn write(
    mut file: impl Write + Seek,
    shape: Shape,
    layers: Layers,
    (levels, content): (Levels, Content),
    strips: impl Iterator<Item = Vec<f32>>,
) -> Result<()> {
    let texels = Texels { levels, channels: shape.channels };
    let is_flat = layers == Layers::One;
    let shapes: Vec<_> =
        successors(Some(shape), |&shape| mips::halved(shape).filter(|_| is_flat)).collect();
    let (head, mut offsets) = head(&shapes, layers, texels)?;
    file.write_all(&head)?;

    let mut append = |level: usize, values: &[f32]| -> Result<()> {
        let bytes = texels.encode(values);
        file.seek(SeekFrom::Start(offsets[level]))?;
        offsets[level] += bytes.len() as u64;
        Ok(file.write_all(&bytes)?)
    };
    let mut reducers: Vec<_> = shapes.windows(2).map(|two| Reducer::new(two[0], two[1])).collect();
    for mut rows in strips {
        append(0, &rows)?;
        if !levels.sixteen_bits && is_flat {
            // Smaller levels average what the first one shows.
            let range = levels.range();
            rows.iter_mut().for_each(|x| *x = x.clamp(range.low as f32, range.high as f32));
        }
        content.weigh(&mut rows);
        for (level, reducer) in (1..).zip(&mut reducers) {
            rows = reducer.push(&rows);
            let mut shown = rows.clone();
            content.restore(&mut shown);
            append(level, &shown)?;
        }
    }
    Ok(())
}

/// How pixels are stored. Three channels get a fourth, since few GPUs have RGB formats.
#[derive(Clone, Copy)]
struct Texels {
    levels: Levels,
    channels: usize,
}

impl Texels {
    fn format(self) -> Format {
        match (self.levels.sixteen_bits, self.channels) {
            (true, 1) => Format::R32_SFLOAT,
            (true, 2) => Format::R32G32_SFLOAT,
            (true, _) => Format::R32G32B32A32_SFLOAT,
            (false, 1) => Format::R8_UNORM,
            (false, 2) => Format::R8G8_UNORM,
            _ if self.levels.encoding == Encoding::Srgb => Format::R8G8B8A8_SRGB,
            _ => Format::R8G8B8A8_UNORM,
        }
    }

    fn bytes(self) -> usize {
        self.channels.next_power_of_two() * if self.levels.sixteen_bits { 4 } else { 1 }
    }

    fn encode(self, values: &[f32]) -> Vec<u8> {
        fn padded<T: Copy>(values: &[T], one: T) -> Vec<T> {
            let texels = values.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, one]);
            texels.collect::<Vec<_>>().into_flattened()
        }
        if self.levels.sixteen_bits {
            let values = if self.channels == 3 { &padded(values, 1.0) } else { values };
            return values.iter().flat_map(|x| x.to_le_bytes()).collect();
        }
        let mut bytes = vec![0; values.len()];
        self.levels.quantize(values, self.channels, &mut bytes);
        if self.channels == 3 { padded(&bytes, u8::MAX) } else { bytes }
    }
}

/// All that comes before the texels, and where each level starts.
fn head(shapes: &[Shape], layers: Layers, texels: Texels) -> Result<(Vec<u8>, Vec<u64>)> {
    let (mut basic, type_size) =
        dfd::Basic::from_format(texels.format()).map_err(|error| anyhow!("{error}"))?;
    if texels.levels.encoding != Encoding::Srgb {
        // Data has no primaries, and loaders that see none convert nothing.
        basic.color_primaries = None;
    }
    let block = dfd::Block::Basic(basic).to_vec();
    let descriptor = [&(block.len() as u32 + 4).to_le_bytes()[..], &block].concat();

    let is_flat = layers == Layers::One;
    let orientation = if is_flat { "KTXorientation\0rd\0" } else { "KTXorientation\0ruo\0" };
    let mut pairs = Vec::new();
    for pair in [orientation, "KTXwriter\0matgraph\0"] {
        pairs.extend((pair.len() as u32).to_le_bytes().into_iter().chain(pair.bytes()));
        pairs.resize(pairs.len().next_multiple_of(4), 0);
    }

    let descriptor_start = Header::LENGTH + shapes.len() * LevelIndex::LENGTH;
    let pairs_start = descriptor_start + descriptor.len();
    // The format puts the smallest level first.
    let (mut end, mut index) = ((pairs_start + pairs.len()) as u64, Vec::new());
    for shape in shapes.iter().rev() {
        let byte_offset = end.next_multiple_of(texels.bytes().max(4) as u64);
        let byte_length = (shape.width * shape.height * layers.count() * texels.bytes()) as u64;
        index.push(LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length });
        end = byte_offset + byte_length;
    }
    index.reverse();

    let header = Header {
        format: Some(texels.format()),
        type_size,
        pixel_width: shapes[0].width.try_into()?,
        pixel_height: shapes[0].height.try_into()?,
        pixel_depth: if is_flat { 0 } else { layers.count().try_into()? },
        layer_count: 0,
        face_count: 1,
        level_count: shapes.len() as u32,
        supercompression_scheme: None,
        index: Index {
            dfd_byte_offset: descriptor_start as u32,
            dfd_byte_length: descriptor.len() as u32,
            kvd_byte_offset: pairs_start as u32,
            kvd_byte_length: pairs.len() as u32,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let mut head = header.as_bytes().to_vec();
    head.extend(index.iter().flat_map(LevelIndex::as_bytes).chain(descriptor).chain(pairs));
    Ok((head, index.iter().map(|level| level.byte_offset).collect()))
}
