//! KTX2 output: uncompressed textures with every mip level, and volumes.
//!
//! The size of each level is known from the start, so rows go straight to their place in the file.

use crate::mips::{self, Reducer};
use crate::strip::Strip;
use crate::{Content, Layers, Levels, Shape, append_floats, atomic::Sink, stream::Encoder};
use anyhow::{Result, anyhow};
use ktx2::{Format, Header, Index, LevelIndex, dfd};
use matgraph_codegen::Encoding;
use std::io::{Seek, SeekFrom, Write};
use std::iter::successors;

pub(crate) struct Ktx2 {
    texels: Texels,
    content: Content,
    reducers: Vec<Reducer>,
    /// For each level, where its next rows go, and those rows.
    levels: Vec<(u64, Vec<u8>)>,
}

impl Ktx2 {
    pub fn start(
        file: &mut Sink,
        shape: Shape,
        layers: Layers,
        levels: Levels,
        content: Content,
    ) -> Result<Self> {
        let texels = Texels { levels, channels: shape.channels };
        let halved = |&shape: &Shape| mips::halved(shape).filter(|_| layers == Layers::One);
        let shapes: Vec<_> = successors(Some(shape), halved).collect();
        let (head, offsets) = head(&shapes, layers, texels)?;
        file.write_all(&head)?;
        let reducers = shapes.windows(2).map(|two| Reducer::new(two[0], two[1])).collect();
        let levels = offsets.into_iter().map(|offset| (offset, Vec::new())).collect();
        Ok(Self { texels, content, reducers, levels })
    }
}

impl Encoder for Ktx2 {
    fn write(&mut self, strip: &Strip, file: &mut Sink) -> Result<usize> {
        let (mut weighed, mut shown, mut clipped) = (Vec::new(), Vec::new(), 0);
        for y in strip.rows.clone() {
            weighed.clear();
            weighed.extend(strip.row(y).as_chunks().0.iter().copied().map(f32::from_le_bytes));
            clipped += self.texels.append(&weighed, &mut self.levels[0].1);
            self.texels.clamp(&mut weighed);
            self.content.weigh(&mut weighed);
            let mut means = weighed.as_slice();
            for (reducer, (_, bytes)) in self.reducers.iter_mut().zip(&mut self.levels[1..]) {
                let Some(finished) = reducer.push(means) else { break };
                means = finished;
                means.clone_into(&mut shown);
                self.content.restore(&mut shown);
                self.texels.append(&shown, bytes);
            }
        }
        for (offset, bytes) in self.levels.iter_mut().filter(|(_, bytes)| !bytes.is_empty()) {
            file.seek(SeekFrom::Start(*offset))?;
            file.write_all(bytes)?;
            *offset += bytes.len() as u64;
            bytes.clear();
        }
        Ok(clipped)
    }
}

/// How pixels are stored.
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
        self.channels * if self.levels.sixteen_bits { 4 } else { 1 }
    }

    /// Returns the number of values that it clipped.
    fn append(self, values: &[f32], bytes: &mut Vec<u8>) -> usize {
        if self.levels.sixteen_bits {
            append_floats(values, bytes);
            return 0;
        }
        let start = bytes.len();
        bytes.resize(start + values.len(), 0);
        self.levels.quantize(values, self.channels, &mut bytes[start..])
    }

    /// Limits values to what can be stored, so that smaller levels average what the first shows.
    fn clamp(self, values: &mut [f32]) {
        if !self.levels.sixteen_bits {
            let (low, high) = (self.levels.range().low as f32, self.levels.range().high as f32);
            values.iter_mut().for_each(|x| *x = x.clamp(low, high));
        }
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
