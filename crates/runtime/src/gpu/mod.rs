//! Runs the generated WGSL through wgpu.
//!
//! A [`Pipeline`] computes images and points into memory. A [`Painter`] draws into a texture, with
//! no read-back. Whatever goes wrong on the device comes back as an [`Error`], never as a black
//! image.

mod material;
mod painter;
mod pipeline;
mod resources;
#[cfg(test)]
mod tests;

pub use painter::Painter;
pub use pipeline::Pipeline;
pub use wgpu;

use std::sync::{Arc, OnceLock};

/// Why the GPU gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The machine has no usable driver.
    #[error(
        "there is no GPU adapter; install a driver (on Linux, Mesa's lavapipe needs no GPU) or use the CPU back end ({0})"
    )]
    NoAdapter(String),
    /// The adapter would not open.
    #[error("cannot open the GPU: {0}")]
    NoDevice(#[from] wgpu::RequestDeviceError),
    /// There is no shader to run.
    #[error(transparent)]
    Shader(#[from] matgraph_codegen::Error),
    /// The device refused the work, or ran out of memory.
    #[error("the GPU failed: {0}")]
    Failed(String),
    /// The driver was reset, or the device was destroyed.
    #[error("the GPU was lost: {0}")]
    Lost(String),
    /// The driver ended a loop of the shader early.
    #[error("the material's loops are too long for this GPU's driver; use the CPU back end")]
    Unfinished,
    /// The caller's buffer does not fit the results.
    #[error("the results are {wanted} floats, but the buffer holds {given}")]
    BufferSize {
        /// The length of the buffer.
        given: usize,
        /// The samples times the channels.
        wanted: usize,
    },
}

/// An open device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    adapter: String,
    lost: Arc<OnceLock<String>>,
}

impl Gpu {
    /// Opens the fastest adapter, or the first whose name contains `WGPU_ADAPTER_NAME`.
    /// `WGPU_BACKEND` picks the graphics API.
    pub fn new() -> Result<Self, Error> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(find_adapter(&instance))?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("matgraph"),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let gpu = Self::from_device(&device, &queue);
        let lost = Arc::clone(&gpu.lost);
        device.set_device_lost_callback(move |reason, message| {
            drop(lost.set(format!("{reason:?} {message}").trim().into()))
        });
        Ok(gpu)
    }

    /// Uses the caller's own device and queue, and leaves their callbacks alone.
    pub fn from_device(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let info = device.adapter_info();
        Self {
            device: device.clone(),
            queue: queue.clone(),
            adapter: format!("{} on {:?}", info.name, info.backend),
            lost: Arc::default(),
        }
    }

    /// The name of the adapter and of its graphics API.
    pub fn adapter(&self) -> &str {
        &self.adapter
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Its queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Runs `work`, and returns the errors that wgpu would otherwise panic on.
    fn checked<T>(&self, work: impl FnOnce() -> T) -> Result<T, Error> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let scopes =
            [OutOfMemory, Internal, Validation].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        match (self.lost.get(), errors.last()) {
            (Some(reason), _) => Err(Error::Lost(reason.clone())),
            (None, Some(error)) => Err(Error::Failed(error.to_string())),
            (None, None) => Ok(result),
        }
    }
}

async fn find_adapter(instance: &wgpu::Instance) -> Result<wgpu::Adapter, Error> {
    // wgpu's own reader of this variable panics when nothing matches.
    if let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME") {
        let adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        let found = adapters.into_iter().find(|adapter| {
            adapter.get_info().name.to_lowercase().contains(&wanted.to_lowercase())
        });
        return found
            .ok_or_else(|| Error::NoAdapter(format!("WGPU_ADAPTER_NAME asks for `{wanted}`")));
    }
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    instance.request_adapter(&options).await.map_err(|error| Error::NoAdapter(error.to_string()))
}
