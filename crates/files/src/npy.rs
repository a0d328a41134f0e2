//! NumPy's `.npy` arrays.

use crate::strip::Strip;
use crate::{Layers, Shape, append_floats, atomic::Sink, stream::Encoder};
use anyhow::{Result, bail, ensure};
use npyz::{NpyFile, Order};
use std::io::Write;

/// The first bytes of every such file.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// Writes a list of float32 samples, with a last axis for the channels if there are several.
pub fn write_samples(mut file: impl Write, channels: usize, samples: &[f32]) -> Result<()> {
    let mut bytes = header(&[samples.len() / channels], channels);
    append_floats(samples, &mut bytes);
    Ok(file.write_all(&bytes)?)
}

/// The same for pictures.
pub(crate) struct Npy;

impl Npy {
    pub fn start(file: &mut Sink, shape: Shape, layers: Layers) -> Result<Self> {
        let axes = [layers.count(), shape.height, shape.width];
        file.write_all(&header(&axes[usize::from(layers == Layers::One)..], shape.channels))?;
        Ok(Self)
    }
}

impl Encoder for Npy {
    fn write(&mut self, strip: &Strip, file: &mut Sink) -> Result<usize> {
        strip.rows.clone().try_for_each(|y| file.write_all(strip.row(y)))?;
        Ok(0)
    }
}

/// Version 1.0, padded so that the numbers start at a multiple of 64 bytes.
fn header(axes: &[usize], channels: usize) -> Vec<u8> {
    let axes = axes.iter().chain((channels > 1).then_some(&channels));
    let shape: String = axes.map(|length| format!("{length},")).collect();
    let fields = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({shape})}}");
    let before = MAGIC.len() + 4;
    let length = (before + fields.len() + 1).next_multiple_of(64) - before;
    let text = format!("{fields:0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), text.as_bytes()].concat()
}

/// Reads a table of floats or integers: the number of columns, and the numbers row by row.
pub fn read_table(bytes: &[u8]) -> Result<(usize, Vec<f64>)> {
    let file = NpyFile::new(bytes)?;
    let &[rows, columns] = file.shape() else {
        bail!("its shape is {:?}, but points need (N, 2) or (N, 3)", file.shape())
    };
    ensure!(rows.saturating_mul(columns) <= bytes.len() as u64, "it is cut short");
    let (rows, columns, order) = (rows as usize, columns as usize, file.order());

    let kind = file.dtype().descr();
    let numbers = match kind.trim_matches(['\'', '<', '>', '|']) {
        "f8" => file.into_vec(),
        "f4" => file.data::<f32>()?.map(|x| x.map(f64::from)).collect(),
        "i4" => file.data::<i32>()?.map(|x| x.map(f64::from)).collect(),
        "i8" => file.data::<i64>()?.map(|x| x.map(|x| x as f64)).collect(),
        _ => bail!("it holds {kind}, but points must be float32, float64, int32 or int64"),
    };
    let Ok(numbers) = numbers else { bail!("it is cut short") };
    Ok(match order {
        Order::C => (columns, numbers),
        Order::Fortran => (
            columns,
            (0..rows * columns)
                .map(|index| numbers[index % columns * rows + index / columns])
                .collect(),
        ),
    })
}
