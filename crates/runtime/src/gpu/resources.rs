//! Buffers, the atlas, and the bind groups that hold them.

use super::{Error, Gpu};
use std::sync::mpsc;
use wgpu::BufferUsages;

/// The binding of the atlas, after the two buffers of its group.
pub const ATLAS: u32 = 2;

/// A buffer of zeros.
pub fn zeroed(gpu: &Gpu, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    gpu.device.create_buffer(&descriptor)
}

/// A buffer with these contents.
pub fn filled(gpu: &Gpu, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
    // Unlike a buffer that is mapped at creation, this does not panic on a lost device.
    let buffer = zeroed(gpu, contents.len() as u64, usage | BufferUsages::COPY_DST);
    gpu.queue.write_buffer(&buffer, 0, contents);
    buffer
}

/// A buffer that a shader writes, for [`read`].
pub fn writable(gpu: &Gpu, size: usize) -> wgpu::Buffer {
    zeroed(gpu, size as u64, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
}

/// Waits for the work that was submitted, and shows the bytes of a buffer to `copy`.
pub fn read<T>(
    gpu: &Gpu,
    buffer: &wgpu::Buffer,
    copy: impl FnOnce(&[u8]) -> T,
) -> Result<T, Error> {
    let readable = gpu.checked(|| {
        let readable = zeroed(gpu, buffer.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(buffer, 0, &readable, 0, buffer.size());
        gpu.queue.submit([encoder.finish()]);
        readable
    })?;
    let wait = || -> Result<T, Box<dyn std::error::Error>> {
        let (sender, mapped) = mpsc::channel();
        readable.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        mapped.recv()??;
        Ok(copy(&readable.get_mapped_range(..)?))
    };
    gpu.checked(wait)?.map_err(|error| Error::Failed(error.to_string()))
}

/// The atlas as a texture.
pub fn upload(gpu: &Gpu, atlas: &matgraph_ir::Atlas) -> wgpu::TextureView {
    let (width, height) = (atlas.width as u32, atlas.height as u32);
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let rows = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    gpu.queue.write_texture(texture.as_image_copy(), atlas.texels.as_flattened(), rows, size);
    texture.create_view(&Default::default())
}

/// The layout of a group of buffers, and perhaps the atlas.
pub fn layout(
    gpu: &Gpu,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BufferBindingType],
    has_atlas: bool,
) -> wgpu::BindGroupLayout {
    let entry = |binding, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let buffers = (0..).zip(types).map(|(binding, &ty)| {
        let ty =
            wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        entry(binding, ty)
    });
    let texture = wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: false },
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let entries = &buffers.chain(has_atlas.then_some(entry(ATLAS, texture))).collect::<Vec<_>>();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

/// A group with such a layout.
pub fn group(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    buffers: &[&wgpu::Buffer],
    atlas: Option<&wgpu::TextureView>,
) -> wgpu::BindGroup {
    let entry = |binding, resource| wgpu::BindGroupEntry { binding, resource };
    let buffers = (0..).zip(buffers).map(|(at, buffer)| entry(at, buffer.as_entire_binding()));
    let atlas = atlas.map(|view| entry(ATLAS, wgpu::BindingResource::TextureView(view)));
    let entries = &buffers.chain(atlas).collect::<Vec<_>>();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
