//! The one pass over the pixels: a strip is encoded for every image while the next is painted.

use crate::atomic::{self, Sink, Staged, cannot_write};
use crate::{Block, Canvas, Channel, Grid, Layers, Shape, Storage};
use crate::{exr::Exr, ktx2::Ktx2, npy::Npy, png::Png, recipe::Recipe, strip::Strip};
use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The most bytes in a strip, over all its images, unless its seams are further apart.
const STRIP_BYTES: usize = 1 << 25;

/// A file to write.
#[derive(Clone, Debug)]
pub struct Image {
    /// Where.
    pub path: PathBuf,
    /// The size of each picture.
    pub shape: Shape,
    /// How many pictures.
    pub layers: Layers,
    /// In what form.
    pub storage: Storage,
}

/// A complete image that has not yet replaced its target.
pub struct StagedImage {
    /// The file.
    pub file: Staged,
    /// The number of values that were outside the range of its levels by more than rounding.
    pub clipped: usize,
}

/// One format. It writes the start of a file when it is made, and the end with the last strip.
pub(crate) trait Encoder: Send {
    /// Returns the number of values that it clipped.
    fn write(&mut self, strip: &Strip, file: &mut Sink) -> Result<usize>;
}

/// Writes one plain image atomically. `fill` computes the given rows, top first with interleaved
/// channels.
pub fn write_image(
    path: &Path,
    shape: Shape,
    storage: Storage,
    mut fill: impl FnMut(Range<usize>, &mut [f32]) -> Result<()> + Send,
) -> Result<()> {
    let image = Image { path: path.into(), shape, layers: Layers::One, storage };
    let mut paint = |block: Block| {
        let rows = block.rows.clone();
        block.fill(|samples| fill(rows, samples))
    };
    let canvas = Canvas::of_rows(shape.channels);
    let staged = stage_image(image, canvas, |blocks| blocks.into_iter().try_for_each(&mut paint));
    atomic::commit([staged?.file])
}

/// Writes an image whose channels are the floats of each sample. `paint` gets the blocks of each
/// strip in turn.
pub fn stage_image(
    image: Image,
    canvas: Canvas,
    paint: impl FnMut(Vec<Block>) -> Result<()> + Send,
) -> Result<StagedImage> {
    let channels = (0..canvas.floats).map(Channel::at).collect();
    Ok(stage_images(vec![(image, channels)], canvas, paint)?.remove(0))
}

/// The same for images of one size and number of layers, each with its own channels of the samples.
pub fn stage_images(
    mut images: Vec<(Image, Vec<Channel>)>,
    canvas: Canvas,
    mut paint: impl FnMut(Vec<Block>) -> Result<()> + Send,
) -> Result<Vec<StagedImage>> {
    let Some(&(Image { shape, layers, .. }, _)) = images.first() else { return Ok(Vec::new()) };
    for (image, channels) in &mut images {
        let padding = image.storage.padding(channels.len());
        channels.extend(padding.map(|value| Channel::constant(value as f32)));
        image.shape.channels = channels.len();
    }
    let strip = |(image, channels): &(Image, Vec<_>)| {
        // A texture's mip levels are made of its floats.
        let levels = if let Storage::Png(levels) = image.storage { Some(levels) } else { None };
        Strip::new(
            image.shape,
            Recipe {
                floats: canvas.floats,
                is_planar: canvas.is_planar,
                channels: channels.clone(),
                levels,
            },
        )
    };
    let [mut painted, mut next]: [Vec<_>; 2] = [(); 2].map(|()| images.iter().map(strip).collect());
    let seams = canvas.seams(shape.width);
    // A strip that is one block is held as samples too.
    let samples = if canvas.columns.is_none() { shape.width * canvas.floats } else { 0 };
    let row_bytes = samples * size_of::<f32>() + next.iter().map(Strip::row_bytes).sum::<usize>();
    let fitting = STRIP_BYTES / seams.step / row_bytes;
    // A seam for each thread keeps them all busy, and no more than that stays in cache.
    let strips =
        Grid { step: seams.step * fitting.clamp(1, rayon::current_num_threads()), ..seams };

    let bands = canvas.bands(shape.width);
    let writers = images.into_iter().map(|(image, _)| Writer::open(image, bands));
    let mut writers = writers.collect::<Result<Vec<_>>>()?;
    let mut write = |strips: &[Strip]| {
        let jobs = writers.par_iter_mut().zip(strips).filter(|(_, strip)| !strip.rows.is_empty());
        jobs.try_for_each(|(writer, strip)| writer.write(strip))
    };
    // Inside the pool, no thread sleeps between strips.
    rayon::scope(|_| {
        for layer in 0..layers.count() {
            for rows in strips.cut(0..shape.height) {
                let blocks = Block::split(&mut next, canvas, layer, rows);
                let (written, filled) = rayon::join(|| write(&painted), || paint(blocks));
                written.and(filled)?;
                if fitting > 0 {
                    std::mem::swap(&mut painted, &mut next);
                } else {
                    // A second strip of this size would double the memory.
                    write(&next)?;
                }
            }
        }
        write(&painted)
    })?;
    writers.into_iter().map(Writer::finish).collect()
}

struct Writer {
    path: PathBuf,
    file: Sink,
    encoder: Box<dyn Encoder>,
    clipped: usize,
}

impl Writer {
    fn open(Image { path, shape, layers, storage }: Image, bands: Grid) -> Result<Self> {
        let start = || -> Result<_> {
            let mut file = Sink::open(&path)?;
            let encoder: Box<dyn Encoder> = match (storage, layers) {
                (Storage::Png(levels), Layers::One | Layers::Frames { .. }) => {
                    Box::new(Png::start(&mut file, shape, layers, levels, bands)?)
                }
                (Storage::Ktx2(levels, content), Layers::One | Layers::Slices(_)) => {
                    Box::new(Ktx2::start(&mut file, shape, layers, levels, content)?)
                }
                (Storage::Exr, Layers::One) => Box::new(Exr::start(&mut file, shape)?),
                (Storage::Npy, _) => Box::new(Npy::start(&mut file, shape, layers)?),
                _ => bail!("this format cannot hold such a stack of pictures"),
            };
            Ok((file, encoder))
        };
        let (file, encoder) = start().with_context(|| cannot_write(&path))?;
        Ok(Self { path, file, encoder, clipped: 0 })
    }

    fn write(&mut self, strip: &Strip) -> Result<()> {
        let clipped = self.encoder.write(strip, &mut self.file);
        self.clipped += clipped.with_context(|| cannot_write(&self.path))?;
        Ok(())
    }

    fn finish(self) -> Result<StagedImage> {
        let file = self.file.finish().with_context(|| cannot_write(&self.path))?;
        Ok(StagedImage { file, clipped: self.clipped })
    }
}
