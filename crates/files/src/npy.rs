//! NumPy's `.npy` arrays.

use anyhow::{Result, bail, ensure};
use npyz::{NpyFile, Order, WriteOptions, WriterBuilder};
use std::io::Write;

/// The first bytes of every such file.
pub const MAGIC: &[u8] = b"\x93NUMPY";

/// Writes float32 samples of this shape, with a last axis for the channels if there are several.
pub fn write(
    file: impl Write,
    shape: &[usize],
    channels: usize,
    parts: impl Iterator<Item = Vec<f32>>,
) -> Result<()> {
    let shape: Vec<_> = shape
        .iter()
        .copied()
        .chain((channels > 1).then_some(channels))
        .map(|length| length as u64)
        .collect();
    let mut writer = WriteOptions::new().default_dtype().shape(&shape).writer(file).begin_nd()?;
    writer.extend(parts.flatten())?;
    Ok(writer.finish()?)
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
