//! Pictures and point lists, on whichever back end is asked for.

use crate::{Error, Material, Request, View, Window};
use matgraph_ir::{Bindings, Point, Reference, Specialized};
use matgraph_runtime::{Points, cpu};
use rayon::prelude::*;
use std::sync::{Arc, Mutex, PoisonError};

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

/// A material made ready for one back end, with the parameters and time that it had then. It is
/// `Send + Sync`.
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
    Cpu(LastBound),
    Double,
    #[cfg(feature = "gpu")]
    Gpu(Box<crate::gpu::Pipeline>),
}

/// The CPU engine is bound to a pixel size, so the last one is kept.
#[derive(Debug, Default)]
struct LastBound(Mutex<Option<([f64; 2], Arc<cpu::Evaluator>)>>);

impl Material {
    /// A renderer for what `request` asks.
    pub fn renderer(&self, request: &Request, backend: &Backend) -> Result<Renderer, Error> {
        Renderer::new(self, request, self.specialize(request)?, backend)
    }
}

impl Renderer {
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
    pub(crate) fn new(
        material: &Material,
        request: &Request,
        program: Specialized,
        backend: &Backend,
    ) -> Result<Self, Error> {
        let engine = match backend {
            Backend::Cpu => Engine::Cpu(LastBound::default()),
            Backend::Double => Engine::Double,
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => {
                Engine::Gpu(crate::gpu::Pipeline::new(gpu, material.program(), request)?.into())
            }
        };
        Ok(Self { program, bindings: material.bindings().clone(), engine })
    }

    #[cfg(feature = "bake")]
    pub(crate) fn is_on_gpu(&self) -> bool {
        !matches!(self.engine, Engine::Cpu(_) | Engine::Double)
    }

    /// The SIMD engine for any pixel size, if that is the back end.
    #[cfg(feature = "bake")]
    pub(crate) fn simd(&self) -> Option<impl Fn([f64; 2]) -> Arc<cpu::Evaluator>> {
        let Engine::Cpu(last) = &self.engine else { return None };
        Some(|pixel| self.bound(last, pixel))
    }

    /// The number of floats for each sample.
    pub fn channels(&self) -> usize {
        self.program.channels()
    }

    /// Takes other parameters or another time, from [`Material::bindings`] of the same material.
    /// No shader is compiled again.
    ///
    /// # Panics
    /// If the bindings have another number of parameters.
    pub fn rebind(&mut self, bindings: &Bindings) {
        if self.program.rebind(&mut self.bindings, bindings)
            && let Engine::Cpu(last) = &mut self.engine
        {
            *last = LastBound::default();
        }
    }

    /// Computes the window of a view, row by row from the top. Only a GPU can fail.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each pixel.
    pub fn render(&self, view: &View, out: &mut [f32]) -> Result<(), Error> {
        assert_eq!(out.len(), view.samples() * self.channels(), "the buffer must fit the window");
        let Window { x, y, width, .. } = view.window;
        match &self.engine {
            Engine::Cpu(last) => self.bound(last, view.pixel()).render(view, out),
            Engine::Double => self.in_double(out, |index| {
                view.point(x + (index % width as usize) as u32, y + (index / width as usize) as u32)
            }),
            #[cfg(feature = "gpu")]
            Engine::Gpu(pipeline) => pipeline.render(view, &self.bindings, out)?,
        }
        Ok(())
    }

    /// Computes unfiltered values at positions, whose first two components are also `uv`. All but
    /// [`Backend::Double`] round them to float32 first.
    ///
    /// # Panics
    /// If `out` does not hold exactly [`channels`](Self::channels) floats for each position.
    pub fn sample(&self, positions: &[[f64; 3]], out: &mut [f32]) -> Result<(), Error> {
        assert_eq!(out.len(), positions.len() * self.channels(), "the buffer must fit the points");
        let rounded =
            || positions.iter().map(|position| position.map(|x| x as f32)).collect::<Vec<_>>();
        match &self.engine {
            Engine::Cpu(last) => {
                self.bound(last, [0.0; 2]).sample(Points::Position(&rounded()), out)
            }
            Engine::Double => self.in_double(out, |index| Point::at(positions[index])),
            #[cfg(feature = "gpu")]
            Engine::Gpu(pipeline) => {
                pipeline.sample(Points::Position(&rounded()), &self.bindings, out)?
            }
        }
        Ok(())
    }

    /// The CPU engine for a pixel size.
    fn bound(&self, last: &LastBound, pixel: [f64; 2]) -> Arc<cpu::Evaluator> {
        let mut last = last.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(bound_to, _)| *bound_to != pixel);
        let bind = || (pixel, cpu::Evaluator::new(&self.program, &self.bindings, pixel).into());
        Arc::clone(&last.get_or_insert_with(bind).1)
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
