//! Times the wgpu renderer on this machine's fastest adapter, with and without read-back.

use anyhow::Result;
use clap::Parser;
use matgraph::gpu::{Painter, Pipeline, wgpu};
use matgraph::{Gpu, Material, Request};
use matgraph_bench::{Table, best_in_turns, figure, timed, workload};

/// Prints a Markdown table of milliseconds.
#[derive(Parser)]
struct Options {
    /// The side of the image.
    #[arg(long, default_value_t = 2048)]
    size: u32,
    /// Runs, of which the best counts.
    #[arg(long, default_value_t = 5)]
    runs: usize,
}

fn main() -> Result<()> {
    let Options { size, runs } = Options::parse();
    let (gpu, format) = (Gpu::new()?, wgpu::TextureFormat::R32Float);
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size, height: size, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let target = texture.create_view(&Default::default());
    println!("{}, {size} x {size}", gpu.adapter());

    let table = Table::new(["Workload", "Into a texture", "Read back into memory"]);
    for name in ["simplex", "warp1", "warp2"] {
        let material = Material::load(workload(name))?;
        let (program, bindings) = (material.program(), material.bindings());
        let (view, request) = (material.view(size, size), Request::values(["value"], false));
        let painter = Painter::new(&gpu, program, &request, format)?;
        let pipeline = Pipeline::new(&gpu, program, &request)?;
        let draw = || -> Result<_> {
            painter.draw(&view, bindings, &target)?;
            Ok(gpu.device().poll(wgpu::PollType::wait_indefinitely())?)
        };
        let mut out = vec![1.0; view.samples()];
        let mut read = || timed(|| pipeline.render(&view, bindings, &mut out));
        // The first run compiles, and so is never the best.
        let [drawn, read] = best_in_turns(runs + 1, [&mut || timed(draw), &mut read])?;
        table.row([name.into(), figure(drawn), figure(read)]);
    }
    Ok(())
}
