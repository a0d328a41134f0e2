//! Times `render` and `bake` as whole processes, beside evaluation alone plus a PNG encoder alone.
//!
//! The encoder is the png crate at its fastest setting, which is fdeflate, a relative of fpng. It
//! gets finished levels in memory, and a thread for each file. Neither of those pays for a
//! process, so the floor is shown too: one that does nothing, and the plain writing of our bytes.

use anyhow::{Context, Result, ensure};
use clap::Parser;
use matgraph::{Backend, Material, Request};
use matgraph_bench::{
    Table, best_in_turns, best_of_each, figure, in_repository, timed, times, workload,
};
use rayon::prelude::*;
use std::fs::{self, File};
use std::io::{BufWriter, Cursor};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Prints Markdown tables of milliseconds.
#[derive(Parser)]
struct Options {
    /// The sides of the images.
    #[arg(long, value_delimiter = ',', default_value = "16,256,1024,2048,4096")]
    sizes: Vec<u32>,
    /// Threads for both; one for each core by default.
    #[arg(long, default_value_t = 0)]
    threads: usize,
    /// Runs, of which the best counts.
    #[arg(long, default_value_t = 7)]
    runs: usize,
    /// The `matgraph` command; by default a release build is made.
    #[arg(long)]
    program: Option<PathBuf>,
}

#[derive(Clone, Copy)]
enum Job {
    Render,
    Bake { format: &'static str },
}

fn main() -> Result<()> {
    let options = Options::parse();
    rayon::ThreadPoolBuilder::new().num_threads(options.threads).build_global()?;
    let program = options.program.map_or_else(build_program, Ok)?;
    let (set, runs) = (workload("set"), options.runs);
    let mut nothing = || timed(|| Command::new("true").output());
    let mut version = || timed(|| Command::new(&program).arg("--version").output());
    let [empty_process, start_up] = best_in_turns(20, [&mut nothing, &mut version])?;
    println!(
        "{} threads. `true` takes {}, and `matgraph --version` {}.",
        rayon::current_num_threads(),
        figure(empty_process),
        figure(start_up)
    );

    let table = Table::new([
        "Command",
        "Size",
        "Whole process",
        "Evaluation alone",
        "Encoder alone",
        "Their sum over ours",
        "Floor: `true` and writing",
        "Our bytes over its",
    ]);
    let (simplex, wood) = (workload("simplex"), in_repository("graphs/wood.yaml"));
    let jobs = [
        ("`render` of `simplex`", Job::Render, &simplex),
        ("`render` of `wood`", Job::Render, &wood),
        ("`bake` of `set`", Job::Bake { format: "png" }, &set),
    ];
    let sizes = &options.sizes;
    let cases: Vec<_> =
        jobs.iter().flat_map(|job| sizes.iter().map(move |&size| (job, size))).collect();
    let best = best_of_each(runs, &cases, |&(&(_, job, file), size)| {
        job.beside_parts(&program, file, size)
    })?;
    for ((&(label, ..), size), [whole, evaluation, encoding, writing, bytes]) in
        cases.into_iter().zip(best)
    {
        table.row([
            label.into(),
            size.to_string(),
            figure(whole),
            figure(evaluation),
            figure(encoding),
            times((evaluation + encoding) / whole),
            figure(empty_process + writing),
            times(bytes),
        ]);
    }

    let table = Table::new(["`bake` of `set` at 2048", "Whole process", "Evaluation alone", "MB"]);
    for format in ["png", "ktx2", "exr"] {
        let (job, out) = (Job::Bake { format }, tempfile::tempdir()?);
        let mut whole = || job.run(&program, &set, 2048, out.path());
        let [whole, alone] = best_in_turns(runs, [&mut whole, &mut job.evaluation(&set, 2048)?])?;
        let bytes = megabytes(out.path(), format)?;
        table.row([format.into(), figure(whole), figure(alone), figure(bytes)]);
    }
    Ok(())
}

impl Job {
    /// The times of the whole process, of evaluation, of the other encoder and of plain writing;
    /// then our bytes over that encoder's.
    fn beside_parts(self, program: &Path, file: &Path, size: u32) -> Result<[f64; 5]> {
        let (ours, theirs) = (tempfile::tempdir()?, tempfile::tempdir()?);
        let mut whole = || self.run(program, file, size, ours.path());
        whole()?;
        let pictures = files(ours.path(), "png")?.into_iter().map(Picture::read);
        let pictures = pictures.collect::<Result<Vec<_>>>()?;
        let store = |how: fn(&Picture, &Path) -> Result<()>| {
            empty(theirs.path())?;
            timed(|| pictures.par_iter().try_for_each(|picture| how(picture, theirs.path())))
        };
        let (mut write, mut encode) = (|| store(Picture::copy), || store(Picture::write));
        let mut evaluate = self.evaluation(file, size)?;
        // The encoder goes last, so that its files are there to be measured.
        let [whole, evaluation, writing, encoding] =
            best_in_turns(3, [&mut whole, &mut evaluate, &mut write, &mut encode])?;
        let bytes = megabytes(ours.path(), "png")? / megabytes(theirs.path(), "png")?;
        Ok([whole, evaluation, encoding, writing, bytes])
    }

    fn run(self, program: &Path, file: &Path, size: u32, out: &Path) -> Result<f64> {
        let mut command = Command::new(program);
        match self {
            Self::Render => command.args(["render", "-o", "out.png"]),
            Self::Bake { format } => command.args(["bake", "-o", ".", "--format", format]),
        };
        command.arg(file).arg(format!("--size={size}"));
        command.arg(format!("--threads={}", rayon::current_num_threads()));
        command.current_dir(out).stdout(Stdio::null());
        empty(out)?;
        timed(|| {
            let output = command.output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(())
        })
    }

    /// Times the same outputs, from a loaded material into memory that exists.
    fn evaluation(self, file: &Path, size: u32) -> Result<impl FnMut() -> Result<f64> + use<>> {
        let material = Material::load(file)?;
        let outputs = match self {
            Self::Render => vec![material.main_output()],
            Self::Bake { .. } => material.outputs(),
        };
        let request = Request::values(outputs, material.antialias());
        let renderer = material.renderer(&request, &Backend::Cpu)?;
        let view = material.view(size, size);
        let mut out = vec![1.0; view.samples() * renderer.channels()];
        Ok(move || timed(|| renderer.render(&view, &mut out)))
    }
}

struct Picture {
    path: PathBuf,
    info: png::OutputInfo,
    levels: Vec<u8>,
    /// The file as matgraph wrote it.
    bytes: Vec<u8>,
}

impl Picture {
    fn read(path: PathBuf) -> Result<Self> {
        let bytes = fs::read(&path)?;
        let mut reader = png::Decoder::new(Cursor::new(&bytes)).read_info()?;
        let mut levels = vec![0; reader.output_buffer_size().context("the PNG is too large")?];
        let info = reader.next_frame(&mut levels)?;
        drop(reader);
        Ok(Self { path, info, levels, bytes })
    }

    fn place_in(&self, folder: &Path) -> PathBuf {
        folder.join(self.path.file_name().unwrap_or_default())
    }

    fn copy(&self, folder: &Path) -> Result<()> {
        Ok(fs::write(self.place_in(folder), &self.bytes)?)
    }

    fn write(&self, folder: &Path) -> Result<()> {
        let file = BufWriter::with_capacity(1 << 16, File::create(self.place_in(folder))?);
        let mut encoder = png::Encoder::new(file, self.info.width, self.info.height);
        encoder.set_color(self.info.color_type);
        encoder.set_depth(self.info.bit_depth);
        encoder.set_compression(png::Compression::Fastest);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.levels)?;
        Ok(writer.finish()?)
    }
}

fn build_program() -> Result<PathBuf> {
    let target = in_repository("target");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--release", "--bin", "matgraph", "--target-dir"]).arg(&target);
    ensure!(cargo.current_dir(in_repository("")).status()?.success(), "cannot build matgraph");
    Ok(target.join("release/matgraph"))
}

fn empty(folder: &Path) -> Result<()> {
    fs::read_dir(folder)?.try_for_each(|entry| Ok(fs::remove_file(entry?.path())?))
}

fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.extension() == Some(extension.as_ref())).collect())
}

fn megabytes(folder: &Path, extension: &str) -> Result<f64> {
    files(folder, extension)?.iter().map(|path| Ok(path.metadata()?.len() as f64 / 1e6)).sum()
}
