//! The result of a comparison, as data and as text.

use super::Scale;
use crate::View;
use std::fmt;

/// How a material's outputs compare. It prints as a report.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The material's name.
    pub material: String,
    /// The GPU that ran.
    pub adapter: String,
    /// The pixels that were compared.
    pub view: View,
    /// Each output.
    pub outputs: Vec<OutputComparison>,
}

/// How one output compares. Errors are in the units of its scale.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutputComparison {
    /// The output or node.
    pub name: String,
    /// What an error of 1 means.
    pub scale: Scale,
    /// The error that half of the pixels stay within.
    pub median: f64,
    /// The error that 99% stay within.
    pub p99: f64,
    /// The error that 99.9% stay within.
    pub p999: f64,
    /// The largest error, excused or not.
    pub max: f64,
    /// The worst wrong pixel, or if there is none the one with the largest error.
    pub worst: Miss,
    /// Pixels past the tolerance. When far more miss than could pass, not all are examined.
    pub missed: usize,
    /// Examined misses that float32 rounding explains.
    pub excused: usize,
    /// Examined misses that it does not.
    pub wrong: usize,
    /// The most pixels that may be excused.
    pub allowed: usize,
    /// On failure, the first node that differs; none if only the output's own expression does.
    pub first_diverging_node: Option<String>,
    /// The floats in a pixel.
    pub channels: usize,
    /// The CPU's picture.
    pub cpu: Vec<f32>,
    /// The GPU's picture.
    pub gpu: Vec<f32>,
    /// The error of each pixel.
    pub errors: Vec<f32>,
}

/// One pixel, on both back ends.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Miss {
    /// Its column and row.
    pub pixel: [u32; 2],
    /// Its centre.
    pub uv: [f64; 2],
    /// What the CPU made of it.
    pub cpu: Vec<f32>,
    /// What the GPU made of it.
    pub gpu: Vec<f32>,
}

impl Comparison {
    /// Whether every output passes.
    pub fn agrees(&self) -> bool {
        self.outputs.iter().all(OutputComparison::agrees)
    }
}

impl OutputComparison {
    /// Whether no pixel is wrong and few enough are excused.
    pub fn agrees(&self) -> bool {
        self.wrong == 0 && self.missed <= self.allowed
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verdict = if self.agrees() { "agrees" } else { "DISAGREES" };
        let (material, adapter, window) =
            (self.material.escape_debug(), &self.adapter, self.view.window);
        write!(
            f,
            "{material}: the CPU {verdict} with {adapter} at {}x{} (errors in 255ths)",
            window.width, window.height
        )?;
        self.outputs.iter().try_for_each(|output| write!(f, "\n{output}"))
    }
}

impl fmt::Display for OutputComparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            name,
            missed,
            excused,
            wrong,
            allowed,
            worst: Miss { pixel: [column, row], uv: [u, v], cpu, gpu },
            ..
        } = self;
        let [median, p99, p999, max] =
            [self.median, self.p99, self.p999, self.max].map(|error| error * 255.0);
        write!(
            f,
            "  {name:<10} median {median:.4}, 99% {p99:.4}, 99.9% {p999:.4}, max {max:.4}; worst at {column},{row}; {excused} excused"
        )?;
        if self.agrees() {
            return Ok(());
        }
        if *wrong > 0 {
            write!(
                f,
                "\n    {missed} pixels miss, and rounding does not explain {wrong} of the {} examined",
                wrong + excused
            )?;
        } else {
            write!(
                f,
                "\n    {missed} pixels miss and only {allowed} may: float32 is too coarse for this material here"
            )?;
        }
        write!(f, "\n    at uv ({u:.6}, {v:.6}) the CPU has {cpu:?} and the GPU {gpu:?}")?;
        match &self.first_diverging_node {
            Some(node) => write!(f, "\n    the first node that diverges is `{node}`"),
            None => write!(f, "\n    no node diverges before `{name}` itself"),
        }
    }
}
