//! OpenEXR output: linear float32 scan lines, compressed without loss.

use crate::Shape;
use anyhow::{Result, anyhow};
use exr::block::{UncompressedBlock, writer::ChunksWriter};
use exr::meta::attribute::{ChannelDescription, LineOrder, SampleType};
use exr::meta::{BlockDescription, header::Header};
use exr::prelude::{Compression, Error};
use rayon::prelude::*;
use std::io::{Seek, Write};

/// The rows that the format compresses together.
pub(crate) const BLOCK_ROWS: usize = 16;

/// Writes `Y`, `RG`, `RGB` or `RGBA`. Each strip but the last is a whole number of blocks.
pub(crate) fn write(
    file: impl Write + Seek,
    shape: Shape,
    strips: impl Iterator<Item = Vec<f32>>,
) -> Result<()> {
    // The format wants channels in alphabetical order, which is ours reversed.
    let names = if shape.channels == 1 { &["Y"] } else { &["R", "G", "B", "A"][..shape.channels] };
    let channels =
        names.iter().rev().map(|&name| ChannelDescription::named(name, SampleType::F32)).collect();
    let mut header = Header::new("image".into(), (shape.width, shape.height), channels);
    header = header.with_encoding(
        Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;

    let written = exr::block::write(file, [header].into_iter().collect(), true, |meta, writer| {
        let mut places = meta.enumerate_ordered_header_block_indices();
        for strip in strips {
            let blocks: Vec<_> = strip.chunks(BLOCK_ROWS * shape.row()).zip(&mut places).collect();
            let compressed = blocks.into_par_iter().map(|(floats, (number, index))| {
                let planes = floats
                    .chunks(shape.row())
                    .flat_map(|row| (0..shape.channels).rev().map(move |channel| &row[channel..]));
                let data = planes
                    .flat_map(|plane| plane.iter().step_by(shape.channels))
                    .flat_map(|x| x.to_ne_bytes())
                    .collect();
                Ok((number, UncompressedBlock { index, data }.compress_to_chunk(&meta.headers)?))
            });
            for (number, chunk) in compressed.collect::<Result<Vec<_>, Error>>()? {
                writer.write_chunk(number, chunk)?;
            }
        }
        Ok(())
    });
    written.map_err(|error| anyhow!("{error}"))
}
