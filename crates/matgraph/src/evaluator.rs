//! Queries on the CPU: points, grids, volumes and bounds.

use crate::ranges::channel_ranges;
use crate::{Error, Interval, Material, Request, Root, View};
use matgraph_ir::{Bindings, Reads, Specialized};
use matgraph_runtime::{Points, cpu};
use rayon::prelude::*;

/// `[u, v]`, which sets `uv`; or `[x, y, z]`, which sets `position`, and `uv` to its first two.
pub trait Coordinates: Copy + Sync {
    #[doc(hidden)]
    fn points(slice: &[Self]) -> Points<'_>;

    #[doc(hidden)]
    #[inline]
    fn position(self) -> [f32; 3] {
        Self::points(&[self]).position(0)
    }
}

impl Coordinates for [f32; 2] {
    #[inline]
    fn points(slice: &[Self]) -> Points<'_> {
        Points::Uv(slice)
    }
}

impl Coordinates for [f32; 3] {
    #[inline]
    fn points(slice: &[Self]) -> Points<'_> {
        Points::Position(slice)
    }
}

/// A box of voxels, which are sampled at their centres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    /// The number of voxels along `x`, `y` and `z`.
    pub size: [u32; 3],
    /// The corner where the first voxel is.
    pub low: [f64; 3],
    /// The opposite corner.
    pub high: [f64; 3],
}

impl Volume {
    /// The number of voxels.
    pub fn samples(&self) -> usize {
        self.size.iter().map(|&length| length as usize).product()
    }

    /// One layer, as an image that is upside down, so that `y` grows from row to row.
    fn layer(&self, index: usize) -> View {
        let Self { size: [width, height, depth], low, high } = *self;
        let z = low[2] + (high[2] - low[2]) * (index as f64 + 0.5) / f64::from(depth);
        View { region: [low[0], high[1], high[0], low[1]], z, ..View::new(width, height) }
    }
}

/// Exact, unfiltered values of a material, with the parameters and time that it had when this was
/// made, or last [rebound](Self::rebind).
///
/// It is `Send + Sync`. A thread allocates scratch memory for its first query, and no query
/// allocates after that. Large queries spread over rayon's threads.
#[derive(Clone, Debug)]
pub struct Evaluator {
    engine: cpu::Evaluator,
    program: Specialized,
    bindings: Bindings,
}

impl Material {
    /// An evaluator for an output or a node.
    ///
    /// ```
    /// let ramp = matgraph::Material::parse("outputs:\n  value: 2 * uv.x")?;
    /// assert_eq!(ramp.evaluator("value")?.at([0.25, 0.0]), [0.5]);
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    pub fn evaluator(&self, name: &str) -> Result<Evaluator, Error> {
        self.evaluator_for([Root::Value(name.into())])
    }

    /// An evaluator whose channels are a value, then the exact gradient of each of its components:
    /// along `x`, `y` and `z` if it reads `position`, and otherwise along `u` and `v`.
    ///
    /// ```
    /// let saddle = matgraph::Material::parse("outputs:\n  height: uv.x * uv.y")?;
    /// assert_eq!(saddle.evaluator_with_gradient("height")?.at([2.0, 3.0]), [6.0, 3.0, 2.0]);
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    pub fn evaluator_with_gradient(&self, name: &str) -> Result<Evaluator, Error> {
        self.evaluator_for([Root::Value(name.into()), self.gradient_of(name)?])
    }

    /// An evaluator for several things at once, which share their work. Their channels are
    /// interleaved in this order.
    pub fn evaluator_for(&self, roots: impl IntoIterator<Item = Root>) -> Result<Evaluator, Error> {
        let program =
            self.specialize(&Request { roots: roots.into_iter().collect(), antialias: false })?;
        let bindings = self.bindings().clone();
        let engine = cpu::Evaluator::new(&program, &bindings, [0.0; 2]);
        engine.prepare();
        Ok(Evaluator { engine, program, bindings })
    }

    /// The gradient of an output or node with respect to the input that it reads.
    pub fn gradient_of(&self, name: &str) -> Result<Root, Error> {
        let Specialized { graph, outputs, .. } =
            self.specialize(&Request::values([name], false))?;
        let reads = graph[outputs[0].value].reads;
        match (reads.any(Reads::UV), reads.any(Reads::POSITION)) {
            (true, true) => Err(Error::AmbiguousGradient(name.into())),
            (_, true) => Ok(Root::PositionGradient(name.into())),
            (_, false) => Ok(Root::UvGradient(name.into())),
        }
    }
}

impl Evaluator {
    /// Takes other parameters or another time, from [`Material::bindings`] of the same material.
    ///
    /// This is quick enough for every frame, since it compiles nothing: queries are interpreted
    /// until they have been asked for enough samples to repay that. So they may allocate again. A
    /// change to something that the evaluator does not read leaves it as it was.
    ///
    /// ```
    /// let mut tide = matgraph::Material::parse("outputs:\n  height: uv.x + time")?;
    /// let mut water = tide.evaluator("height")?;
    /// water.rebind(tide.set_time(2.0)?.bindings());
    /// assert_eq!(water.at([0.5, 0.0]), [2.5]);
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    ///
    /// # Panics
    /// If the bindings have another number of parameters.
    pub fn rebind(&mut self, bindings: &Bindings) {
        if self.program.rebind(&mut self.bindings, bindings) {
            self.engine = cpu::Evaluator::new(&self.program, bindings, [0.0; 2]).patient();
        }
    }

    /// The number of floats for each sample.
    pub fn channels(&self) -> usize {
        self.engine.channels()
    }

    /// The channels at one point.
    ///
    /// # Panics
    /// If `N` is not [`channels`](Self::channels).
    #[inline]
    pub fn at<const N: usize>(&self, point: impl Coordinates) -> [f32; N] {
        let mut out = [0.0; N];
        self.at_into(point, &mut out);
        out
    }

    /// The same where the number of channels is not a constant.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats.
    #[inline]
    pub fn at_into(&self, point: impl Coordinates, out: &mut [f32]) {
        self.engine.at(point.position(), out);
    }

    /// The channels of each point in turn. This is far faster than a point at a time.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each point.
    pub fn points<P: Coordinates>(&self, points: &[P], out: &mut [f32]) {
        self.engine.sample(P::points(points), out);
    }

    /// The channels at the pixel centres of a view's window, row by row from the top. This is
    /// faster still.
    ///
    /// ```
    /// use matgraph::{Material, View};
    ///
    /// let mut heights = [0.0; 4];
    /// Material::parse("outputs:\n  height: uv.y")?.evaluator("height")?.grid(&View::new(2, 2), &mut heights);
    /// assert_eq!(heights, [0.75, 0.75, 0.25, 0.25]);
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each pixel.
    pub fn grid(&self, view: &View, out: &mut [f32]) {
        self.engine.render(view, out);
    }

    /// The channels of each voxel, from the low corner, with `x` changing fastest and `z` slowest.
    ///
    /// ```
    /// use matgraph::{Material, Volume};
    ///
    /// let field = Material::parse("outputs:\n  density: position.y + 10 * position.z")?;
    /// let mut voxels = [0.0; 4];
    /// field.evaluator("density")?.volume(&Volume { size: [1, 2, 2], low: [0.0; 3], high: [2.0; 3] }, &mut voxels);
    /// assert_eq!(voxels, [5.5, 6.5, 15.5, 16.5]);
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each voxel.
    pub fn volume(&self, volume: &Volume, out: &mut [f32]) {
        /// Fewer voxels than this are not worth waking other threads for.
        const PARALLEL_VOXELS: usize = 1 << 16;
        assert_eq!(out.len(), volume.samples() * self.channels(), "the buffer must fit the volume");
        let length = (volume.layer(0).samples() * self.channels()).max(1);
        let layer = |(index, out)| self.grid(&volume.layer(index), out);
        if volume.samples() >= PARALLEL_VOXELS && rayon::current_num_threads() > 1 {
            out.par_chunks_mut(length).enumerate().for_each(layer);
        } else {
            out.chunks_mut(length).enumerate().for_each(layer);
        }
    }

    /// For each channel, bounds that hold throughout the box between two corners, for culling.
    /// They may be loose: a noise counts as reaching its whole range in any box.
    ///
    /// ```
    /// let coast = matgraph::Material::parse("outputs:\n  height: uv.x + 0.1 * fbm(uv)")?.evaluator("height")?;
    /// let is_under_water = coast.bounds([-2.0, 0.0], [-1.0, 1.0])[0].high < 0.0;
    /// assert!(is_under_water);
    /// # Ok::<(), matgraph::Error>(())
    /// ```
    pub fn bounds<P: Coordinates>(&self, corner: P, opposite: P) -> Vec<Interval> {
        /// The analysis is in `f64`; this share of a bound's size covers float32 rounding.
        const MARGIN: f64 = 1e-5;
        let [a, b] = [corner, opposite].map(|point| point.position().map(f64::from));
        let space = [0, 1, 2].map(|axis| Interval::only(a[axis]).union(Interval::only(b[axis])));
        let widen = |Interval { low, high }| {
            let margin = MARGIN * f64::max(low.abs(), high.abs()).max(1.0);
            Interval::new(low - margin, high + margin)
        };
        channel_ranges(&self.program, &self.bindings, space, Interval::only(self.bindings.time))
            .map(widen)
            .collect()
    }
}
