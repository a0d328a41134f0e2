//! Draws a material into a texture that stays on the device.

use super::material::{Job, Material};
use super::{Error, Gpu, resources};
use crate::View;
use matgraph_codegen::Interface;
use matgraph_ir::{Bindings, Program, Request};

/// A material compiled to draw into textures of one format.
///
/// The first four channels of the request become red, green, blue and alpha; a lone one becomes
/// grey. Values are linear, so colour belongs in a float or an `Srgb` format.
#[derive(Debug)]
pub struct Painter {
    material: Material,
    pipeline: wgpu::RenderPipeline,
    /// On a software driver, the layout of a flag that a loop was cut short.
    status: Option<wgpu::BindGroupLayout>,
}

fn entry_points(interface: &Interface, has_status: bool) -> String {
    let report = if has_status { "if loops_were_cut_short() { status = 1u; }" } else { "" };
    let color = match &interface.channel_expressions("result")[..] {
        [grey] => format!("vec3f({grey}), 1.0"),
        [red, green] => format!("{red}, {green}, 0.0, 1.0"),
        [red, green, blue] => format!("{red}, {green}, {blue}, 1.0"),
        more => more[..4].join(", "),
    };
    format!(
        "
@group(1) @binding(0) var<storage, read_write> status: u32;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {{
    return vec4f(select(-1.0, 3.0, index == 1u), select(-1.0, 3.0, index == 2u), 0.0, 1.0);
}}

@fragment
fn paint(@builtin(position) texel: vec4f) -> @location(0) vec4f {{
    let result = evaluate_at(pixel_position(vec2u(texel.xy)));
    {report}
    return vec4f({color});
}}
"
    )
}

impl Painter {
    /// Compiles what `request` needs of a program.
    #[doc(hidden)]
    pub fn new(
        gpu: &Gpu,
        program: &Program,
        request: &Request,
        format: wgpu::TextureFormat,
    ) -> Result<Self, Error> {
        // Waiting for the flag would stall hardware, which runs its loops to their end.
        let is_software = gpu.device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let material = Material::new(gpu, program, request, |text, interface| {
            text + &entry_points(interface, is_software)
        })?;
        gpu.checked(|| {
            let (module, flag) =
                (&material.module, wgpu::BufferBindingType::Storage { read_only: false });
            let status = is_software
                .then(|| resources::layout(gpu, wgpu::ShaderStages::FRAGMENT, &[flag], false));
            let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(&program.name),
                layout: Some(&material.pipeline_layout(status.as_ref())),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            });
            Self { material, pipeline, status }
        })
    }

    /// Submits a draw of the window of a view, one pixel to a texel, top row first. `target` is as
    /// large as the window and has the usage `RENDER_ATTACHMENT`.
    ///
    /// This does not wait for a hardware GPU. It waits for a software driver, which may end long
    /// loops early: that is [`Error::Unfinished`].
    pub fn draw(
        &self,
        view: &View,
        bindings: &Bindings,
        target: &wgpu::TextureView,
    ) -> Result<(), Error> {
        self.material.check(bindings)?;
        let gpu = &self.material.gpu;
        let status = gpu.checked(|| {
            let attachment = wgpu::RenderPassColorAttachment {
                view: target,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            };
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            });
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.material.bind(Job::of_view(view), bindings), &[]);
            let status = self.status.as_ref().map(|layout| {
                let flag = resources::writable(gpu, size_of::<u32>());
                pass.set_bind_group(1, &resources::group(gpu, layout, &[&flag], None), &[]);
                flag
            });
            pass.draw(0..3, 0..1);
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
            status
        })?;
        match status {
            Some(flag) if resources::read(gpu, &flag, |bytes| bytes != [0; 4])? => {
                Err(Error::Unfinished)
            }
            _ => Ok(()),
        }
    }
}
