//! Times every output of each gallery material on the CPU engine, beside its WGSL on lavapipe.
//!
//! Both get the same threads: `LP_NUM_THREADS` if that is set, and otherwise one for each core.

use anyhow::{Result, ensure};
use clap::Parser;
use matgraph::{Backend, Document, Gpu, Material, Renderer, Request};
use matgraph_bench::{Table, best_in_turns, figure, gallery, geometric_mean, timed, times};

/// Prints a Markdown table of milliseconds.
#[derive(Parser)]
struct Options {
    /// Materials of the gallery, by name; all by default.
    names: Vec<String>,
    /// The side of the image.
    #[arg(long, default_value_t = 512)]
    size: u32,
    /// Runs, of which the best counts.
    #[arg(long, default_value_t = 5)]
    runs: usize,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Ok(threads) = std::env::var("LP_NUM_THREADS") {
        rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build_global()?;
    }
    let gpu = Gpu::new()?;
    let adapter = gpu.adapter().to_owned();
    ensure!(adapter.contains("llvmpipe"), "this is {adapter}; set WGPU_ADAPTER_NAME=llvmpipe");
    println!("{adapter}, {} threads, {1} x {1}", rayon::current_num_threads(), options.size);

    let lavapipe = Backend::Gpu(gpu);
    let table = Table::new([
        "Material",
        "CPU",
        "lavapipe",
        "Speed-up",
        "Stores and read-back",
        "Without them",
    ]);
    let mut ratios = Vec::new();
    for file in gallery(&options.names)? {
        let material = Material::load(file)?;
        let view = material.view(options.size, options.size);
        let cpu = every_output(&material, &Backend::Cpu)?;
        let channels = cpu.channels();
        let shader = every_output(&material, &lavapipe)?;
        let empty_shader = every_output(&blank(channels)?, &lavapipe)?;
        // The first run compiles, and so is never the best.
        let [mut cpu, mut shader, mut empty_shader] = [cpu, shader, empty_shader].map(|renderer| {
            let mut out = vec![1.0; view.samples() * channels];
            move || timed(|| renderer.render(&view, &mut out))
        });
        let [cpu, whole, read_back] =
            best_in_turns(options.runs + 1, [&mut cpu, &mut shader, &mut empty_shader])?;
        let [with, without] = [whole, (whole - read_back).max(0.0)].map(|time| time / cpu);
        let name = material.name().into();
        table.row([
            name,
            figure(cpu),
            figure(whole),
            times(with),
            figure(read_back),
            times(without),
        ]);
        ratios.push([with, without]);
    }
    for (column, title) in ["Speed-up", "Without them"].into_iter().enumerate() {
        let ratios: Vec<_> = ratios.iter().map(|both| both[column]).collect();
        let (mean, least) = (geometric_mean(&ratios), ratios.into_iter().fold(f64::MAX, f64::min));
        println!("\n{title}: geometric mean {}, least {}.", times(mean), times(least));
    }
    Ok(())
}

fn every_output(material: &Material, backend: &Backend) -> Result<Renderer> {
    Ok(material.renderer(&Request::values(material.outputs(), material.antialias()), backend)?)
}

/// A material that computes nothing, to time what a shader spends on storing and reading back.
fn blank(channels: usize) -> Result<Material> {
    let add = |document: Document, index| document.output(&format!("channel{index}"), "uv.x");
    Ok(Material::from_document(&(0..channels).fold(Document::new("blank"), add))?)
}
