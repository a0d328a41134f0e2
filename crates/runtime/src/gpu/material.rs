//! What the compute and render pipelines share: the library, and the uniforms that drive it.

use super::resources::{ATLAS, filled, group, layout, upload};
use super::{Error, Gpu};
use crate::View;
use matgraph_codegen::{Interface, Options, Target};
use matgraph_ir::{Bindings, Program, Request};

/// The prefix that the shaders in this folder call the library by.
const PREFIX: &str = "material";

/// The `Job` of `job.wgsl`.
#[derive(Clone, Copy, Default)]
pub(super) struct Job {
    corner: [f32; 2],
    pixel: [f32; 2],
    /// The column and row of the top left pixel.
    pub origin: [u32; 2],
    /// The pixels in a row; 0 for a list of points.
    pub columns: u32,
    /// The samples to compute.
    pub count: u32,
    z: f32,
}

impl Job {
    /// The whole window of a view.
    pub fn of_view(view: &View) -> Self {
        Self {
            corner: [view.region[0] as f32, view.region[3] as f32],
            pixel: view.pixel().map(|size| size as f32),
            origin: [view.window.x, view.window.y],
            columns: view.window.width,
            count: 0,
            z: view.z as f32,
        }
    }

    fn words(self, time: f32) -> [u32; 12] {
        let [u, v, width, height, z, time] =
            [self.corner[0], self.corner[1], self.pixel[0], self.pixel[1], self.z, time]
                .map(f32::to_bits);
        let ([x, y], test_trips) = (self.origin, 2);
        [u, v, width, height, x, y, self.columns, self.count, z, time, test_trips, 0]
    }
}

/// A library on a device.
#[derive(Debug)]
pub(super) struct Material {
    pub gpu: Gpu,
    pub interface: Interface,
    pub module: wgpu::ShaderModule,
    /// Group 0: the job, the parameters, and the atlas if it is read.
    pub uniforms: wgpu::BindGroupLayout,
    atlas: Option<wgpu::TextureView>,
    loop_seconds: Option<f64>,
}

impl Material {
    /// Compiles the library that `request` needs, as `finish` completes it.
    pub fn new(
        gpu: &Gpu,
        program: &Program,
        request: &Request,
        finish: impl FnOnce(String, &Interface) -> String,
    ) -> Result<Self, Error> {
        let options = Options { prefix: Some(PREFIX.into()), ..request.clone().into() };
        let shader = matgraph_codegen::compile(program, Target::Wgsl, &options)?;
        let mut source = finish(shader.text, &shader.interface) + include_str!("job.wgsl");
        if let Some(name) = &shader.interface.atlas {
            source += &format!("@group(0) @binding({ATLAS}) var {name}: texture_2d<f32>;\n");
        }
        gpu.checked(|| {
            let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&program.name),
                source: wgpu::ShaderSource::Wgsl(source.into()),
            });
            let atlas = shader.interface.atlas.is_some().then(|| upload(gpu, &program.atlas));
            let uniforms = layout(
                gpu,
                wgpu::ShaderStages::COMPUTE | wgpu::ShaderStages::FRAGMENT,
                &[wgpu::BufferBindingType::Uniform; 2],
                atlas.is_some(),
            );
            Self {
                gpu: gpu.clone(),
                interface: shader.interface,
                module,
                uniforms,
                atlas,
                loop_seconds: program.loop_seconds,
            }
        })
    }

    /// Refuses bindings that belong to another material.
    pub fn check(&self, bindings: &Bindings) -> Result<(), Error> {
        let (given, wanted) = (bindings.params.len(), self.interface.params.len());
        if given == wanted {
            Ok(())
        } else {
            Err(matgraph_codegen::Error::Bindings { given, wanted }.into())
        }
    }

    /// Group 0 for one job. Its buffers are its own, so jobs can be in flight together.
    pub fn bind(&self, job: Job, bindings: &Bindings) -> wgpu::BindGroup {
        let time =
            self.loop_seconds.map_or(bindings.time, |seconds| bindings.time.rem_euclid(seconds));
        let job = filled(
            &self.gpu,
            bytemuck::cast_slice(&job.words(time as f32)),
            wgpu::BufferUsages::UNIFORM,
        );
        let params =
            filled(&self.gpu, &self.interface.params_bytes(bindings), wgpu::BufferUsages::UNIFORM);
        group(&self.gpu, &self.uniforms, &[&job, &params], self.atlas.as_ref())
    }

    /// The layout of a pipeline with the uniforms and perhaps a second group.
    pub fn pipeline_layout(&self, second: Option<&wgpu::BindGroupLayout>) -> wgpu::PipelineLayout {
        let groups: Vec<_> = [&self.uniforms].into_iter().chain(second).map(Some).collect();
        self.gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &groups,
            ..Default::default()
        })
    }
}
