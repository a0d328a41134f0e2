//! Draws the ground and the ball with plain wgpu. Nothing of matgraph runs here.

use crate::ball;
use glam::{Mat4, Vec2, Vec3};

const SHADER: &str =
    concat!(include_str!(concat!(env!("OUT_DIR"), "/terrain.wgsl")), include_str!("scene.wgsl"));
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SKY: wgpu::Color = wgpu::Color { r: 0.42, g: 0.58, b: 0.82, a: 1.0 };

/// The pipelines, on the caller's device.
pub struct Scene {
    device: wgpu::Device,
    queue: wgpu::Queue,
    frame: wgpu::Buffer,
    meshes: [Mesh; 2],
    depth: Option<wgpu::Texture>,
}

struct Mesh {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    vertices: u32,
}

impl Scene {
    /// A scene that draws into textures of an sRGB format.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, format: wgpu::TextureFormat) -> Self {
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let frame = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<[f32; 20]>() as u64,
            usage,
            mapped_at_creation: false,
        });
        let meshes = [("ground", 320), ("ball", 32)].map(|(name, cells): (_, u32)| {
            let options = wgpu::PipelineCompilationOptions {
                constants: &[("CELLS", cells.into())],
                ..Default::default()
            };
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(&format!("{name}_vertex")),
                    compilation_options: options.clone(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(&format!("{name}_fragment")),
                    compilation_options: options,
                    targets: &[Some(format.into())],
                }),
                primitive: wgpu::PrimitiveState {
                    cull_mode: Some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
            let entries =
                &[wgpu::BindGroupEntry { binding: 0, resource: frame.as_entire_binding() }];
            let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries,
            });
            Mesh { pipeline, bindings, vertices: 6 * cells * cells }
        });
        Self { device: device.clone(), queue: queue.clone(), frame, meshes, depth: None }
    }

    /// Draws one frame, from a camera that has gone `angle` radians around the basin.
    pub fn draw(&mut self, target: &wgpu::Texture, ball: Vec3, angle: f32) {
        let middle = Vec3::new(0.5, 0.5, 0.06);
        let eye = middle + (Vec2::from_angle(angle).rotate(Vec2::NEG_Y) * 0.5).extend(0.24);
        let lens =
            Mat4::perspective_rh(0.75, target.width() as f32 / target.height() as f32, 0.02, 4.0);
        let projection = lens * Mat4::look_at_rh(eye, middle, Vec3::Z);
        let frame =
            [&projection.to_cols_array()[..], &ball.extend(ball::RADIUS).to_array()].concat();
        self.queue.write_buffer(&self.frame, 0, bytemuck::cast_slice(&frame));

        self.depth.take_if(|depth| depth.size() != target.size());
        let depth = self.depth.get_or_insert_with(|| texture(&self.device, target.size(), DEPTH));
        let [color, depth] =
            [target, depth].map(|texture| texture.create_view(&Default::default()));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: cleared(SKY),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(cleared(1.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        for mesh in &self.meshes {
            pass.set_pipeline(&mesh.pipeline);
            pass.set_bind_group(0, &mesh.bindings, &[]);
            pass.draw(0..mesh.vertices, 0..1);
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }
}

fn cleared<V>(value: V) -> wgpu::Operations<V> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}

/// A texture to draw into and copy from.
pub(crate) fn texture(
    device: &wgpu::Device,
    size: wgpu::Extent3d,
    format: wgpu::TextureFormat,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}
