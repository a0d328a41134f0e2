//! Queries on the CPU. The memory of an instance never shrinks, so a large query passes through it
//! in parts.

use matgraph::{View, Window};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// An array that stays in JavaScript.
    #[wasm_bindgen(typescript_type = "Float32Array | Float64Array")]
    pub type Floats;
    #[wasm_bindgen(method, getter)]
    fn length(this: &Floats) -> usize;
    #[wasm_bindgen(method)]
    fn subarray(this: &Floats, start: usize, end: usize) -> Vec<f32>;
    #[wasm_bindgen(method)]
    fn set(this: &Floats, floats: &[f32], start: usize);
}

/// The points in one part.
const POINTS: usize = 4096;
/// The rows in one part: whole tiles of the engine.
const ROWS: u32 = 64;

#[wasm_bindgen]
pub struct Evaluator {
    pub(crate) inner: matgraph::Evaluator,
    /// The channels of the last lone point.
    sample: Vec<f32>,
}

impl Evaluator {
    pub(crate) fn new(inner: matgraph::Evaluator) -> Self {
        Self { sample: vec![0.0; inner.channels()], inner }
    }
}

#[wasm_bindgen]
impl Evaluator {
    pub fn channels(&self) -> usize {
        self.sample.len()
    }

    /// Evaluates one point, and gives its first channel.
    pub fn at(&mut self, x: f32, y: f32, z: f32) -> f32 {
        self.inner.at_into([x, y, z], &mut self.sample);
        self.sample[0]
    }

    /// Any channel of that point.
    pub fn channel(&self, index: usize) -> f32 {
        self.sample[index]
    }

    pub fn points(&self, coordinates: &Floats, dimensions: usize, out: &Floats) {
        let (count, channels) = (coordinates.length() / dimensions, self.channels());
        let mut values = vec![0.0; count.min(POINTS) * channels];
        for first in (0..count).step_by(POINTS) {
            let end = count.min(first + POINTS);
            let part = coordinates.subarray(first * dimensions, end * dimensions);
            values.truncate((end - first) * channels);
            match dimensions {
                2 => self.inner.points(part.as_chunks::<2>().0, &mut values),
                _ => self.inner.points(part.as_chunks::<3>().0, &mut values),
            }
            out.set(&values, first * channels);
        }
    }

    pub fn grid(&self, width: u32, height: u32, region: &[f64], z: f64, out: &Floats) {
        let region = std::array::from_fn(|index| region[index]);
        let whole = View { region, z, ..View::new(width, height) };
        let row = width as usize * self.channels();
        let mut values = vec![0.0; height.min(ROWS) as usize * row];
        for y in (0..height).step_by(ROWS as usize) {
            let window = Window { y, height: ROWS.min(height - y), ..whole.window };
            values.truncate(window.height as usize * row);
            self.inner.grid(&View { window, ..whole }, &mut values);
            out.set(&values, y as usize * row);
        }
    }

    /// The low and the high bound of each channel in turn, between two corners of three numbers.
    pub fn bounds(&self, corner: &[f32], opposite: &[f32]) -> Vec<f64> {
        let [corner, opposite] = [corner, opposite].map(|point| [point[0], point[1], point[2]]);
        let bounds = self.inner.bounds(corner, opposite);
        bounds.into_iter().flat_map(|range| [range.low, range.high]).collect()
    }
}
