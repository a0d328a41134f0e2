//! Runs the generated WGSL through wgpu.
//!
//! A [`Renderer`](crate::Renderer) on [`Backend::Gpu`](crate::Backend::Gpu) computes into memory. A
//! [`Painter`] draws into a texture, with no read-back. Whatever goes wrong on the device comes back
//! as an error, never as a black image.

#[doc(hidden)]
pub use matgraph_runtime::gpu::Pipeline;
pub use matgraph_runtime::gpu::{Error, Gpu, Painter, wgpu};

use crate::{Material, Request, ShaderError};

impl Material {
    /// A painter for what `request` asks. [`Gpu::from_device`] wraps your own device.
    pub fn painter(
        &self,
        request: &Request,
        gpu: &Gpu,
        format: wgpu::TextureFormat,
    ) -> Result<Painter, crate::Error> {
        Painter::new(gpu, self.program(), request, format).map_err(|error| match error {
            Error::Shader(ShaderError::UnknownOutput(unknown)) => self.unknown_output(unknown),
            other => other.into(),
        })
    }
}
