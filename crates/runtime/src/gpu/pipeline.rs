//! Computes images and points into memory, in batches that fit the device.

use super::material::{Job, Material};
use super::{Error, Gpu, resources};
use crate::{Points, View};
use matgraph_codegen::Interface;
use matgraph_ir::{Bindings, Program, Request};

const WORKGROUP: usize = 64;

/// Drivers reset a GPU that is busy for about two seconds, so batches stay well short of that.
const LARGEST_BATCH: usize = 1 << 20;

/// Two words follow the results of a batch: whether its last sample ran, and whether a loop was
/// cut short. Drivers report neither.
const STATUS_BYTES: usize = 2 * size_of::<f32>();

/// A compiled material. Parameters and time are given with each call, and never recompile it.
#[derive(Debug)]
pub struct Pipeline {
    material: Material,
    storage: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
}

fn entry_point(interface: &Interface) -> String {
    let channels = interface.channel_expressions("result");
    let stores: String = channels
        .iter()
        .enumerate()
        .map(|(index, channel)| format!("    results[first + {index}u] = {channel};\n"))
        .collect();
    format!(
        "
@group(1) @binding(0) var<storage> points: array<vec4f>;
@group(1) @binding(1) var<storage, read_write> results: array<f32>;

@compute @workgroup_size({WORKGROUP})
fn main(@builtin(global_invocation_id) id: vec3u) {{
    if id.x >= job.count {{
        return;
    }}
    var position: vec3f;
    if job.columns == 0u {{
        position = points[id.x].xyz;
    }} else {{
        position = pixel_position(vec2u(id.x % job.columns, id.x / job.columns));
    }}
    let result = evaluate_at(position);
    let first = id.x * {width}u;
{stores}
    let status = job.count * {width}u;
    if id.x + 1u == job.count {{
        results[status] = 1.0;
    }}
    if loops_were_cut_short() {{
        results[status + 1u] = 1.0;
    }}
}}
",
        width = channels.len()
    )
}

impl Pipeline {
    /// Compiles what `request` needs of a program.
    pub fn new(gpu: &Gpu, program: &Program, request: &Request) -> Result<Self, Error> {
        Self::edited(gpu, program, request, |text| text)
    }

    /// The same, after `edit` has changed the text of the library, whose prefix is `material`.
    /// Tests use this to plant a fault.
    #[doc(hidden)]
    pub fn edited(
        gpu: &Gpu,
        program: &Program,
        request: &Request,
        edit: impl FnOnce(String) -> String,
    ) -> Result<Self, Error> {
        let material = Material::new(gpu, program, request, |text, interface| {
            edit(text) + &entry_point(interface)
        })?;
        gpu.checked(|| {
            let types =
                [true, false].map(|read_only| wgpu::BufferBindingType::Storage { read_only });
            let storage = resources::layout(gpu, wgpu::ShaderStages::COMPUTE, &types, false);
            let pipeline = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(&program.name),
                layout: Some(&material.pipeline_layout(Some(&storage))),
                module: &material.module,
                entry_point: None,
                compilation_options: Default::default(),
                cache: None,
            });
            Self { material, storage, pipeline }
        })
    }

    /// The number of floats for each sample.
    pub fn channels(&self) -> usize {
        self.material.interface.channels()
    }

    /// Computes the window of a view. `results` holds its samples times the channels.
    pub fn render(
        &self,
        view: &View,
        bindings: &Bindings,
        results: &mut [f32],
    ) -> Result<(), Error> {
        self.check(view.samples(), bindings, results)?;
        if results.is_empty() {
            return Ok(());
        }
        // A batch is whole rows if one fits, and otherwise part of a row.
        let (whole, channels, batch) = (Job::of_view(view), self.channels(), self.batch());
        let width = whole.columns as usize;
        let rows = (batch / width).max(1);
        for (band, results) in results.chunks_mut(rows * width * channels).enumerate() {
            for (part, results) in results.chunks_mut(batch * channels).enumerate() {
                let mut job = whole;
                job.origin = [
                    whole.origin[0] + (part * batch) as u32,
                    whole.origin[1] + (band * rows) as u32,
                ];
                self.run(job, bindings, &[[0.0; 4]], results)?;
            }
        }
        Ok(())
    }

    /// Computes unfiltered values at points. `results` holds their number times the channels.
    pub fn sample(
        &self,
        points: Points,
        bindings: &Bindings,
        results: &mut [f32],
    ) -> Result<(), Error> {
        self.check(points.len(), bindings, results)?;
        let (channels, batch) = (self.channels(), self.batch());
        for (part, results) in results.chunks_mut(batch * channels).enumerate() {
            let positions =
                (0..results.len() / channels).map(|index| points.position(part * batch + index));
            let padded: Vec<_> = positions.map(|[x, y, z]| [x, y, z, 0.0]).collect();
            self.run(Job::default(), bindings, &padded, results)?;
        }
        Ok(())
    }

    fn check(&self, samples: usize, bindings: &Bindings, results: &[f32]) -> Result<(), Error> {
        self.material.check(bindings)?;
        let (given, wanted) = (results.len(), samples.saturating_mul(self.channels()));
        if given == wanted { Ok(()) } else { Err(Error::BufferSize { given, wanted }) }
    }

    /// The most samples that one dispatch may have.
    fn batch(&self) -> usize {
        let limits = self.material.gpu.device.limits();
        let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
        let by_memory = usize::try_from(bytes).unwrap_or(usize::MAX).saturating_sub(STATUS_BYTES)
            / (size_of::<f32>() * self.channels().max(4));
        let by_threads =
            (limits.max_compute_workgroups_per_dimension as usize).saturating_mul(WORKGROUP);
        LARGEST_BATCH.min(by_memory).min(by_threads).max(1)
    }

    fn run(
        &self,
        mut job: Job,
        bindings: &Bindings,
        points: &[[f32; 4]],
        results: &mut [f32],
    ) -> Result<(), Error> {
        let gpu = &self.material.gpu;
        job.count = (results.len() / self.channels()) as u32;
        let written = gpu.checked(|| {
            let usage = wgpu::BufferUsages::STORAGE;
            let points = resources::filled(gpu, bytemuck::cast_slice(points), usage);
            let written = resources::writable(gpu, size_of_val(results) + STATUS_BYTES);
            let storage = resources::group(gpu, &self.storage, &[&points, &written], None);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            pass.set_bind_group(0, &self.material.bind(job, bindings), &[]);
            pass.set_bind_group(1, &storage, &[]);
            pass.dispatch_workgroups(job.count.div_ceil(WORKGROUP as u32), 1, 1);
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
            written
        })?;
        let copy = |bytes: &[u8]| {
            let (values, status) = bytes.split_at(size_of_val(results));
            bytemuck::cast_slice_mut(results).copy_from_slice(values);
            bytemuck::pod_read_unaligned::<[f32; 2]>(status)
        };
        match resources::read(gpu, &written, copy)? {
            [1.0, 0.0] => Ok(()),
            [1.0, _] => Err(Error::Unfinished),
            _ => Err(Error::Failed("the driver did not run the shader".into())),
        }
    }
}
