//! Renders a material on the CPU and on a GPU, and judges whether they agree.
//!
//! One epsilon cannot do that: each level of warping multiplies rounding error, and a threshold can
//! flip a lone pixel outright. So a pixel passes within [`TOLERANCE`], or when the `f64` reference,
//! shaken by float32 rounding, moves as far there. Those pixels are counted as excused, and more
//! than [`MOST_EXCUSED`] of them fails too.

mod judge;
mod origin;
mod report;

pub use judge::Scale;
pub use report::{Comparison, Miss, OutputComparison};

use crate::ranges::range_of;
use crate::{Backend, Error, Gpu, Material, Request, Root, View, gpu::Pipeline};
use judge::Ranking;
use matgraph_ir::{Point, Reference};
use rayon::prelude::*;

/// How far apart a pixel may be: one level of encoded colour, or that share of data's range.
pub const TOLERANCE: f64 = 1.0 / 255.0;

/// The share of pixels that may be excused as ill-conditioned.
pub const MOST_EXCUSED: f64 = 0.001;

/// Panics with a report unless every output of a material is the same on the CPU and on this
/// machine's GPU. A machine with no adapter fails.
///
/// ```
/// let clouds = matgraph::Material::parse("outputs:\n  cover: smoothstep(0, 0.4, fbm(warp(uv * 3)))")?;
/// matgraph::assert_agrees(&clouds);
/// # Ok::<(), matgraph::Error>(())
/// ```
#[track_caller]
pub fn assert_agrees(material: &Material) {
    match Gpu::new().map_err(Error::from).and_then(|gpu| Diff::new(material, &gpu).run()) {
        Ok(comparison) => assert!(comparison.agrees(), "{comparison}"),
        Err(error) => panic!("cannot compare {}: {error}", material.name()),
    }
}

/// A comparison to make.
pub struct Diff<'a> {
    material: &'a Material,
    gpu: &'a Gpu,
    /// The pixels to compare; at first 256 by 256 of the unit square.
    pub view: View,
    /// The outputs or nodes to compare; at first every output.
    pub outputs: Vec<String>,
    /// Whether to filter; at first as the material says.
    pub antialias: bool,
    /// Changes the WGSL before it runs, so that a test can see a planted fault found.
    #[doc(hidden)]
    pub edit: &'a dyn Fn(String) -> String,
}

/// What both back ends made of one root.
struct Pair {
    channels: usize,
    cpu: Vec<f32>,
    gpu: Vec<f32>,
}

impl Pair {
    fn pixel(&self, index: usize) -> [&[f32]; 2] {
        [&self.cpu, &self.gpu].map(|image| &image[index * self.channels..][..self.channels])
    }

    fn data_scale(&self) -> Scale {
        Scale::of_data(range_of(self.cpu.iter().copied()))
    }
}

impl<'a> Diff<'a> {
    /// The comparison that [`assert_agrees`] makes.
    pub fn new(material: &'a Material, gpu: &'a Gpu) -> Self {
        let outputs = material.outputs().into_iter().map(String::from).collect();
        Self {
            material,
            gpu,
            view: material.view(256, 256),
            outputs,
            antialias: material.antialias(),
            edit: &|text| text,
        }
    }

    /// Renders and compares.
    ///
    /// # Panics
    /// If the view's window is empty.
    pub fn run(&self) -> Result<Comparison, Error> {
        assert!(self.view.samples() > 0, "there must be pixels to compare");
        let pairs = self.render(self.outputs.iter().cloned().map(Root::Value).collect())?;
        let outputs = self
            .outputs
            .iter()
            .zip(pairs)
            .map(|(name, pair)| self.compare(name, pair))
            .collect::<Result<_, _>>()?;
        Ok(Comparison {
            material: self.material.name().into(),
            adapter: self.gpu.adapter().into(),
            view: self.view,
            outputs,
        })
    }

    /// Renders roots together, as a host would, and then takes their channels apart.
    fn render(&self, roots: Vec<Root>) -> Result<Vec<Pair>, Error> {
        let request = Request { roots, antialias: self.antialias };
        let program = self.material.specialize(&request)?;
        let [mut cpu, mut gpu] =
            [(); 2].map(|()| vec![0.0; self.view.samples() * program.channels()]);
        self.material.renderer(&request, &Backend::Cpu)?.render(&self.view, &mut cpu)?;
        Pipeline::edited(self.gpu, self.material.program(), &request, self.edit)?.render(
            &self.view,
            self.material.bindings(),
            &mut gpu,
        )?;

        let pairs = program.places().map(|(_, place)| {
            let [cpu, gpu] = [&cpu, &gpu].map(|image| {
                let pixels = image.chunks(program.channels());
                pixels.flat_map(|pixel| &pixel[place.clone()]).copied().collect()
            });
            Pair { channels: place.len(), cpu, gpu }
        });
        Ok(pairs.collect())
    }

    fn compare(&self, name: &str, pair: Pair) -> Result<OutputComparison, Error> {
        /// Enough misses to tell a fault from rounding, when there are too many to pass anyway.
        const EXAMINED_PAST_FAILURE: usize = 256;
        let scale = if self.material.is_color(name) { Scale::Color } else { pair.data_scale() };
        let error = |index| {
            let [cpu, gpu] = pair.pixel(index);
            scale.error(cpu, gpu) as f32
        };
        let errors: Vec<_> = (0..self.view.samples()).into_par_iter().map(error).collect();
        let ranking = Ranking::new(&errors);
        let allowed = (MOST_EXCUSED * errors.len() as f64) as usize;
        let examined: Vec<_> =
            ranking.misses(TOLERANCE).take(allowed + EXAMINED_PAST_FAILURE).collect();
        let wrong =
            self.unexplained(Root::Value(name.into()), &pair, scale, &examined, TOLERANCE)?;

        let mut comparison = OutputComparison {
            name: name.into(),
            scale,
            median: ranking.quantile(0.5),
            p99: ranking.quantile(0.99),
            p999: ranking.quantile(0.999),
            max: ranking.quantile(1.0),
            worst: self.miss(wrong.first().copied().unwrap_or(ranking.worst()), &pair),
            missed: ranking.misses(TOLERANCE).len(),
            excused: examined.len() - wrong.len(),
            wrong: wrong.len(),
            allowed,
            first_diverging_node: None,
            channels: pair.channels,
            cpu: pair.cpu,
            gpu: pair.gpu,
            errors,
        };
        if !comparison.agrees() {
            comparison.first_diverging_node = self.first_diverging_node(
                name,
                if wrong.is_empty() { &examined } else { &wrong },
                !wrong.is_empty(),
            )?;
        }
        Ok(comparison)
    }

    /// Those of the pixels at which rounding does not explain both results.
    fn unexplained(
        &self,
        root: Root,
        pair: &Pair,
        scale: Scale,
        pixels: &[usize],
        tolerance: f64,
    ) -> Result<Vec<usize>, Error> {
        if pixels.is_empty() {
            return Ok(Vec::new());
        }
        let program =
            self.material.specialize(&Request { roots: vec![root], antialias: self.antialias })?;
        let (bindings, view) = (self.material.bindings(), &self.view);
        let is_unexplained = |&index: &usize| {
            !scale.rounding_explains(
                &mut Reference::new(&program, bindings),
                &locate(view, index).1,
                pair.pixel(index),
                tolerance,
            )
        };
        Ok(pixels.par_iter().copied().filter(is_unexplained).collect())
    }

    fn miss(&self, index: usize, pair: &Pair) -> Miss {
        let ((pixel, point), [cpu, gpu]) =
            (locate(&self.view, index), pair.pixel(index).map(<[f32]>::to_vec));
        Miss { pixel, uv: point.uv, cpu, gpu }
    }
}

/// The column and row of a pixel of the window, and its inputs.
fn locate(view: &View, index: usize) -> ([u32; 2], Point) {
    let width = view.window.width as usize;
    let [column, row] =
        [view.window.x + (index % width) as u32, view.window.y + (index / width) as u32];
    ([column, row], view.point(column, row))
}
