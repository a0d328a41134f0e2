//! Feeds strips of pixels to encoders, which run on threads of their own while the next strip is
//! computed.

use crate::atomic::{self, Staged};
use crate::{Layers, Shape, Storage, exr, ktx2, npy, png};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::{ops::Range, panic, sync::mpsc, thread};

/// Strips are a multiple of this many rows: whole tiles of the CPU engine, and whole EXR blocks.
pub const STRIP_ROWS: usize = 2 * exr::BLOCK_ROWS;

/// About how many floats a strip holds, over all its images.
const STRIP_FLOATS: usize = 1 << 22;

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

impl Image {
    fn stage(&self, strips: mpsc::Receiver<Vec<f32>>) -> Result<Staged> {
        let Self { shape, layers, .. } = *self;
        atomic::stage(&self.path, |file| {
            let mut rows = 0;
            let strips = strips.into_iter().inspect(|strip| rows += strip.len() / shape.row());
            match (self.storage, layers) {
                (Storage::Png(levels), Layers::One | Layers::Frames { .. }) => {
                    png::write(file, shape, layers, levels, strips)
                }
                (Storage::Ktx2(levels, content), Layers::One | Layers::Slices(_)) => {
                    ktx2::write(file, shape, layers, (levels, content), strips)
                }
                (Storage::Exr, Layers::One) => exr::write(file, shape, strips),
                (Storage::Npy, _) => {
                    let axes = [layers.count(), shape.height, shape.width];
                    let first = usize::from(layers == Layers::One);
                    npy::write(file, &axes[first..], shape.channels, strips)
                }
                _ => bail!("this format cannot hold such a stack of pictures"),
            }?;
            ensure!(rows == shape.height * layers.count(), "the picture is incomplete");
            Ok(())
        })
    }
}

/// Writes one plain image atomically. `fill` computes the given rows, top first with interleaved
/// channels.
pub fn write_image(
    path: &Path,
    shape: Shape,
    storage: Storage,
    mut fill: impl FnMut(Range<usize>, &mut [f32]) -> Result<()>,
) -> Result<()> {
    let image = Image { path: path.into(), shape, layers: Layers::One, storage };
    atomic::commit(stage_images(&[image], |_, rows, strips| fill(rows, &mut strips[0]))?)
}

/// Writes images of one size and number of layers in a single pass. `fill` gets a layer, some of
/// its rows, and a strip to fill for each image.
pub fn stage_images(
    images: &[Image],
    mut fill: impl FnMut(usize, Range<usize>, &mut [Vec<f32>]) -> Result<()>,
) -> Result<Vec<Staged>> {
    let Some(&Image { shape: Shape { height, .. }, layers, .. }) = images.first() else {
        return Ok(Vec::new());
    };
    let row: usize = images.iter().map(|image| image.shape.row()).sum();
    // Even a small image comes in several strips, so that encoding overlaps with evaluation.
    let step = STRIP_FLOATS.div_ceil(row).min(height.div_ceil(4)).next_multiple_of(STRIP_ROWS);
    thread::scope(|threads| {
        let start = |image| {
            let (sender, strips) = mpsc::sync_channel(0);
            (sender, threads.spawn(move || Image::stage(image, strips)))
        };
        let (senders, encoders): (Vec<_>, Vec<_>) = images.iter().map(start).unzip();
        for layer in 0..layers.count() {
            for rows in (0..height).step_by(step).map(|top| top..height.min(top + step)) {
                let mut strips: Vec<_> =
                    images.iter().map(|image| vec![0.0; rows.len() * image.shape.row()]).collect();
                fill(layer, rows, &mut strips)?;
                // An encoder hangs up only when it has failed, and says why below.
                if let Some(failed) =
                    senders.iter().zip(strips).position(|(to, strip)| to.send(strip).is_err())
                {
                    drop(senders);
                    return encoders.into_iter().skip(failed).map(join).collect();
                }
            }
        }
        drop(senders);
        encoders.into_iter().map(join).collect()
    })
}

fn join<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}
