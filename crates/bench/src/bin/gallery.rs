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
    let table = Table::new(["Material", "CPU", "lavapipe", "Its read-back", "Speed-up"]);
    let mut ratios = Vec::new();
    for file in gallery(&options.names)? {
        let material = Material::load(file)?;
        let view = material.view(options.size, options.size);
        let cpu = every_output(&material, &Backend::Cpu)?;
        let channels = cpu.channels();
        let shaders = [&material, &blank(channels)?].map(|one| every_output(one, &lavapipe));
        let [shader, empty_shader] = shaders;
        // The first run compiles, and so is never the best.
        let [mut cpu, mut shader, mut empty_shader] =
            [cpu, shader?, empty_shader?].map(|mut renderer| {
                let mut out = vec![1.0; view.samples() * channels];
                move || timed(|| renderer.render(&view, &mut out))
            });
        let [cpu, whole, read_back] =
            best_in_turns(options.runs + 1, [&mut cpu, &mut shader, &mut empty_shader])?;
        let ratio = (whole - read_back) / cpu;
        let name = material.name().into();
        table.row([name, figure(cpu), figure(whole - read_back), figure(read_back), times(ratio)]);
        ratios.push(ratio);
    }
    let least = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    println!("\nGeometric mean {}, least {}.", times(geometric_mean(&ratios)), times(least));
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
