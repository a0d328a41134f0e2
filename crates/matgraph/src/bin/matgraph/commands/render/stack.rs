//! The flags that make `render` write several pictures: the frames of an animation, or the slices
//! of a volume.

use crate::flags;
use crate::refusals::{keep_inputs, usage};
use anyhow::Result;
use matgraph::{Material, View};
use matgraph_files::{Block, Canvas, Format, Image, Layers, atomic, stage_image};
use std::path::{Path, PathBuf};

const USUAL_FPS: f64 = 30.0;
const MOST_FRAMES: u32 = 100_000;

#[derive(clap::Args)]
#[command(next_help_heading = "Animation and volume")]
pub struct Stack {
    /// Write N frames, over one `loop` if there is one. A name like f_####.png gives a file for each
    #[arg(long, value_name = "N", value_parser = flags::count(1..=MOST_FRAMES))]
    frames: Option<u32>,
    /// Frames a second [default: 30]
    #[arg(long, value_name = "F", value_parser = positive)]
    fps: Option<f64>,
    /// Seconds to animate, from --time on [default: the material's `loop`]
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    duration: Option<f64>,
    /// Write a volume of N slices, as .npy or .ktx2
    #[arg(long, value_name = "N", conflicts_with_all = ["frames", "fps", "duration", "window", "z"], value_parser = flags::count(1..=65536))]
    depth: Option<u32>,
    /// The back and the front of the volume [default: 0,1]
    #[arg(long, value_name = "Z0,Z1", requires = "depth", value_parser = flags::range, allow_hyphen_values = true)]
    z_range: Option<[f64; 2]>,
}

impl Stack {
    /// The pictures that the flags ask for.
    pub fn layers(&self, material: &Material) -> Result<Layers> {
        if let Some(depth) = self.depth {
            return Ok(Layers::Slices(depth as usize));
        }
        let frames = self.frames.map(f64::from);
        let (count, duration) = match (frames, self.fps, self.duration) {
            (None, None, None) => return Ok(Layers::One),
            (Some(_), Some(_), Some(_)) => {
                return Err(usage("give at most two of --frames, --fps and --duration"));
            }
            (Some(count), Some(fps), None) => (count, count / fps),
            (_, fps, duration) => match (frames, duration.or(material.loop_seconds())) {
                (Some(count), duration) => (count, duration.unwrap_or(count / USUAL_FPS)),
                // The rate gives way, so that a whole number of frames fills the time.
                (None, Some(duration)) => {
                    ((duration * fps.unwrap_or(USUAL_FPS)).round().max(1.0), duration)
                }
                (None, None) => {
                    return Err(usage("the material has no `loop`; give --frames or --duration"));
                }
            },
        };
        if count > MOST_FRAMES.into() {
            return Err(usage(&format!("that is more than {MOST_FRAMES} frames")));
        }
        Ok(Layers::Frames { count: count as usize, seconds: duration / count })
    }

    /// The view of one picture. Rows of a volume go up, so that its axes are those of `position`.
    pub fn view(&self, view: View, layer: usize) -> View {
        let Some(depth) = self.depth else { return view };
        let ([u0, v0, u1, v1], [back, front]) = (view.region, self.z_range.unwrap_or([0.0, 1.0]));
        let z = back + (front - back) * (layer as f64 + 0.5) / f64::from(depth);
        View { region: [u0, v1, u1, v0], z, ..view }
    }
}

/// Whether the frames end in the middle of the material's `loop`.
pub fn cuts_loop(layers: Layers, material: &Material) -> bool {
    let (Layers::Frames { count, seconds }, Some(period)) = (layers, material.loop_seconds())
    else {
        return false;
    };
    let loops = count as f64 * seconds / period;
    (loops - loops.round()).abs() > 1e-9
}

/// The material at the time of one picture.
pub fn at_layer(material: &Material, layers: Layers, layer: usize) -> Result<Material> {
    let mut later = material.clone();
    if let Layers::Frames { seconds, .. } = layers {
        later.set_time(material.time() + seconds * layer as f64)?;
    }
    Ok(later)
}

/// Writes all the pictures of a material or none, and counts the values that were clipped. `paint`
/// gets the number of a picture and the blocks of some of its rows, in order.
pub fn write(
    material: &Material,
    whole: Image,
    canvas: Canvas,
    mut paint: impl FnMut(usize, Vec<Block>) -> Result<()> + Send,
) -> Result<usize> {
    let images = files(whole)?;
    images.iter().try_for_each(|image| keep_inputs(&image.path, material.files()))?;
    let (mut staged, mut clipped) = (Vec::new(), 0);
    for (first, image) in images.into_iter().enumerate() {
        let image = stage_image(image, canvas, |blocks| paint(first + blocks[0].layer, blocks))?;
        clipped += image.clipped;
        staged.push(image.file);
    }
    atomic::commit(staged)?;
    Ok(clipped)
}

/// The files that hold the pictures: one for all, or one for each frame.
fn files(whole: Image) -> Result<Vec<Image>> {
    let frame = |path| Image { path, layers: Layers::One, ..whole };
    match (whole.layers, whole.storage.format()) {
        (Layers::Frames { count, .. }, _) if numbered(&whole.path, 0).is_some() => {
            Ok((0..count).filter_map(|number| numbered(&whole.path, number)).map(frame).collect())
        }
        (Layers::Frames { .. }, Format::Exr | Format::Ktx2) => {
            Err(usage("this format holds one frame; put #### in the name for a file each"))
        }
        (Layers::Slices(_), Format::Png | Format::Exr) => {
            Err(usage("a volume needs a name that ends in .npy or .ktx2"))
        }
        _ => Ok(vec![whole]),
    }
}

/// The path with the last run of `#` in its name replaced by a number, if it has one.
fn numbered(path: &Path, number: usize) -> Option<PathBuf> {
    let (head, tail) = path.file_name()?.to_str()?.rsplit_once('#')?;
    let stem = head.trim_end_matches('#');
    let digits = head.len() - stem.len() + 1;
    Some(path.with_file_name(format!("{stem}{number:0digits$}{tail}")))
}

fn positive(text: &str) -> Result<f64, String> {
    let number = flags::number(text)?;
    if number > 0.0 { Ok(number) } else { Err("expected a number above 0".into()) }
}
