//! Draws the scene with no window.

use crate::scene::{self, Scene};
use anyhow::Result;
use glam::Vec3;

/// The width and height. Rows of this width need no padding when they are read back.
pub const SIZE: [u32; 2] = [1280, 720];

/// The scene with the ball at this place, as sRGB pixels with alpha, top row first.
pub fn take(ball: Vec3) -> Result<Vec<u8>> {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let ([width, height], format) = (SIZE, wgpu::TextureFormat::Rgba8UnormSrgb);
    let target =
        scene::texture(&device, wgpu::Extent3d { width, height, depth_or_array_layers: 1 }, format);
    Scene::new(&device, &queue, format).draw(&target, ball, 0.0);

    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * width * height).into(),
        usage,
        mapped_at_creation: false,
    });
    let layout =
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        target.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        target.size(),
    );
    queue.submit([encoder.finish()]);
    // If mapping fails, so does reading the range.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(buffer.get_mapped_range(..)?.to_vec())
}
