//! Pictures and point lists, on whichever back end is asked for.

use crate::{Error, Material, Request, View, Window};
use matgraph_ir::{Bindings, Point, Reference, Specialized};
use matgraph_runtime::{Points, cpu};
use rayon::prelude::*;

/// What does the arithmetic.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Backend {
    /// The SIMD engine, in float32.
    #[default]
    Cpu,
    /// The scalar reference, in `f64`, on all threads. It is far slower, but stays smooth a million
    /// units out or a millionth of a unit across.
    Double,
    /// The generated WGSL, on this device.
    #[cfg(feature = "gpu")]
    Gpu(crate::Gpu),
}

/// A material made ready for one back end, with the parameters and time that it had then.
///
/// ```
/// use matgraph::{Backend, Material, Request, View};
///
/// let floor = Material::parse("outputs:\n  value: checker(uv * 4096)")?;
/// let mut pixels = vec![0.0; 16 * 16];
/// floor.renderer(&Request::values(["value"], true), &Backend::Cpu)?.render(&View::new(16, 16), &mut pixels)?;
/// assert!(pixels.iter().all(|grey| (grey - 0.5).abs() < 0.01), "distant checks fade to grey");
/// # Ok::<(), matgraph::Error>(())
/// ```
#[derive(Debug)]
pub struct Renderer {
    program: Specialized,
    bindings: Bindings,
    engine: Engine,
}

#[derive(Debug)]
enum Engine {
    /// The CPU engine is bound to a pixel size, so the last one is kept.
    Cpu(Option<([f64; 2], Box<cpu::Evaluator>)>),
    Double,
    #[cfg(feature = "gpu")]
    Gpu(Box<crate::gpu::Pipeline>),
}

impl Material {
    /// A renderer for what `request` asks.
    pub fn renderer(&self, request: &Request, backend: &Backend) -> Result<Renderer, Error> {
        let program = self.specialize(request)?;
        let engine = match backend {
            Backend::Cpu => Engine::Cpu(None),
            Backend::Double => Engine::Double,
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => {
                Engine::Gpu(crate::gpu::Pipeline::new(gpu, self.program(), request)?.into())
            }
        };
        Ok(Renderer { program, bindings: self.bindings().clone(), engine })
    }
}

impl Renderer {
    /// The number of floats for each sample.
    pub fn channels(&self) -> usize {
        self.program.channels()
    }

    /// Takes other parameters or another time, from [`Material::bindings`] of the same material.
    /// No shader is compiled again.
    pub fn rebind(&mut self, bindings: &Bindings) {
        self.bindings.clone_from(bindings);
        if let Engine::Cpu(last) = &mut self.engine {
            *last = None;
        }
    }

    /// Computes the window of a view, row by row from the top. Only a GPU can fail.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each pixel.
    pub fn render(&mut self, view: &View, out: &mut [f32]) -> Result<(), Error> {
        assert_eq!(out.len(), view.samples() * self.channels(), "the buffer must fit the window");
        let Window { x, y, width, .. } = view.window;
        match &mut self.engine {
            Engine::Cpu(last) => {
                bound(last, &self.program, &self.bindings, view.pixel()).render(view, out)
            }
            Engine::Double => self.in_double(out, |index| {
                view.point(x + (index % width as usize) as u32, y + (index / width as usize) as u32)
            }),
            #[cfg(feature = "gpu")]
            Engine::Gpu(pipeline) => pipeline.render(view, &self.bindings, out)?,
        }
        Ok(())
    }

    /// The same, with each pixel the mean of `side` by `side` samples. A filtered request is
    /// filtered for the size of one sample.
    ///
    /// # Panics
    /// As [`render`](Self::render) does, or if `side` is 0 or above 256.
    pub fn supersample(&mut self, view: &View, side: u32, out: &mut [f32]) -> Result<(), Error> {
        /// The most samples across a block, and down it.
        const BLOCK: [u32; 2] = [4096, 256];
        assert!((1..=BLOCK[1]).contains(&side), "a pixel takes 1 to 256 samples each way");
        if side == 1 || out.is_empty() {
            return self.render(view, out);
        }
        let (whole, channels) = (view.window, self.channels());
        assert_eq!(out.len(), view.samples() * channels, "the buffer must fit the window");
        let ([columns, rows], row_length) =
            (BLOCK.map(|samples| samples / side), whole.width as usize * channels);
        let mut samples = Vec::new();
        for (top, band) in
            (0..).step_by(rows as usize).zip(out.chunks_mut(rows as usize * row_length))
        {
            for left in (0..whole.width).step_by(columns as usize) {
                let (width, height) =
                    (columns.min(whole.width - left), rows.min(whole.height - top));
                let window = Window {
                    x: (whole.x + left) * side,
                    y: (whole.y + top) * side,
                    width: width * side,
                    height: height * side,
                };
                let fine = View { size: view.size.map(|length| length * side), window, ..*view };
                samples.resize(fine.samples() * channels, 0.0);
                self.render(&fine, &mut samples)?;
                let sample_rows = samples.par_chunks(samples.len() / height as usize);
                band.par_chunks_mut(row_length).zip(sample_rows).for_each(|(row, samples)| {
                    average(
                        samples,
                        side as usize,
                        channels,
                        &mut row[left as usize * channels..][..width as usize * channels],
                    );
                });
            }
        }
        Ok(())
    }

    /// Computes unfiltered values at positions, whose first two components are also `uv`. All but
    /// [`Backend::Double`] round them to float32 first.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each position.
    pub fn sample(&mut self, positions: &[[f64; 3]], out: &mut [f32]) -> Result<(), Error> {
        assert_eq!(out.len(), positions.len() * self.channels(), "the buffer must fit the points");
        let rounded =
            || positions.iter().map(|position| position.map(|x| x as f32)).collect::<Vec<_>>();
        match &mut self.engine {
            Engine::Cpu(last) => bound(last, &self.program, &self.bindings, [0.0; 2])
                .sample(Points::Position(&rounded()), out),
            Engine::Double => self.in_double(out, |index| Point::at(positions[index])),
            #[cfg(feature = "gpu")]
            Engine::Gpu(pipeline) => {
                pipeline.sample(Points::Position(&rounded()), &self.bindings, out)?
            }
        }
        Ok(())
    }

    fn in_double(&self, out: &mut [f32], point: impl Fn(usize) -> Point + Sync) {
        let (program, bindings) = (&self.program, &self.bindings);
        out.par_chunks_mut(self.channels().max(1)).enumerate().for_each_init(
            || Reference::new(program, bindings),
            |reference, (index, out)| {
                out.iter_mut()
                    .zip(reference.evaluate(&point(index)))
                    .for_each(|(out, x)| *out = x as f32)
            },
        );
    }
}

/// The CPU engine for a pixel size.
fn bound<'a>(
    last: &'a mut Option<([f64; 2], Box<cpu::Evaluator>)>,
    program: &Specialized,
    bindings: &Bindings,
    pixel: [f64; 2],
) -> &'a cpu::Evaluator {
    last.take_if(|(bound_to, _)| *bound_to != pixel);
    &last.get_or_insert_with(|| (pixel, cpu::Evaluator::new(program, bindings, pixel).into())).1
}

/// Averages `side` rows of samples into one row of pixels.
fn average(samples: &[f32], side: usize, channels: usize, pixels: &mut [f32]) {
    let row_length = pixels.len() * side;
    for (index, mean) in pixels.iter_mut().enumerate() {
        let first = index / channels * channels * side + index % channels;
        let within = samples
            .chunks(row_length)
            .flat_map(|row| row[first..].iter().step_by(channels).take(side));
        *mean = (within.map(|&x| f64::from(x)).sum::<f64>() / (side * side) as f64) as f32;
    }
}
