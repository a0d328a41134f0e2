//! Times one workload in one setting, on matgraph or on its peer.

use anyhow::{Context, Result, ensure};
use matgraph::{Backend, Coordinates, Evaluator, Material, Request, View, Window};
use matgraph_bench::{best_in_turns, in_repository, timed, workload};
use std::{convert::Infallible, fs, hint::black_box, path::PathBuf, process::Command};

pub const WORKLOADS: [&str; 8] =
    ["simplex", "warp1", "warp2", "ridge", "solid", "perlin", "value", "cellular"];
/// The side of the image, the cells across it, and the octaves.
pub type Setting = (u32, f32, u32);

/// A workload in one setting.
pub struct Case {
    pub name: &'static str,
    pub setting: Setting,
    pub material: Material,
}

impl Case {
    pub fn new(name: &'static str, setting @ (_, cells, octaves): Setting) -> Result<Self> {
        let text = fs::read_to_string(workload(name))?;
        let mut material =
            Material::parse(&text.replace("octaves=5", &format!("octaves={octaves}")))?;
        material.set("scale", cells)?;
        Ok(Self { name, setting, material })
    }

    pub fn all(setting: Setting) -> Result<Vec<Self>> {
        WORKLOADS.into_iter().map(|name| Self::new(name, setting)).collect()
    }

    /// Small jobs need many runs to show their best.
    fn runs(&self) -> usize {
        (8_000_000 / self.setting.0.pow(2) as usize).clamp(2, 500)
    }

    fn best(&self, mut work: impl FnMut() -> Result<()>) -> Result<f64> {
        Ok(best_in_turns(self.runs(), [&mut || timed(&mut work)])?[0])
    }

    pub fn image(&self, antialias: bool) -> Result<f64> {
        let view = View::new(self.setting.0, self.setting.0);
        let renderer =
            self.material.renderer(&Request::values(["value"], antialias), &Backend::Cpu)?;
        let mut out = vec![1.0; view.samples()];
        self.best(|| Ok(renderer.render(&view, black_box(&mut out))?))
    }

    /// The time of a query, and of changing a parameter before it.
    pub fn rebound(&self, mut query: impl FnMut(&Evaluator)) -> Result<f64> {
        let (mut material, mut cells) = (self.material.clone(), self.setting.1);
        let mut evaluator = material.evaluator("value")?;
        self.best(|| {
            cells = cells.next_up();
            evaluator.rebind(material.set("scale", cells)?.bindings());
            query(&evaluator);
            Ok(())
        })
    }

    /// The times of our image and of the peer's.
    pub fn beside(&self, peer: &Peer) -> Result<[f64; 2]> {
        Ok([self.image(false)?, peer.time(self, "image")?])
    }

    /// Whether antialiasing changes any of a grid of pixels, in double precision.
    pub fn fades(&self) -> Result<bool> {
        let (side, mut pixels) = (self.setting.0, [Vec::new(), Vec::new()]);
        for (antialias, pixels) in [false, true].into_iter().zip(&mut pixels) {
            let request = Request::values(["value"], antialias);
            let renderer = self.material.renderer(&request, &Backend::Double)?;
            let lines = || (0..side).step_by(side as usize / 32);
            for (x, y) in lines().flat_map(|x| lines().map(move |y| (x, y))) {
                let (window, mut pixel) = (Window { x, y, width: 1, height: 1 }, [0.0]);
                renderer.render(&View { window, ..View::new(side, side) }, &mut pixel)?;
                pixels.push(pixel);
            }
        }
        Ok(pixels[0] != pixels[1])
    }

    pub fn scattered(&self, peer: &Peer, points: &[impl Coordinates]) -> Result<[f64; 5]> {
        let (value, gradient) =
            (self.material.evaluator("value")?, self.material.evaluator_with_gradient("value")?);
        let batch = |evaluator: &Evaluator| {
            let mut out = vec![1.0; points.len() * evaluator.channels()];
            self.best(|| {
                evaluator.points(points, black_box(&mut out));
                Ok(())
            })
        };
        let one_by_one = || {
            points.iter().for_each(|&point| {
                black_box(value.at::<1>(black_box(point)));
            });
            Ok::<_, Infallible>(())
        };
        Ok([
            batch(&value)?,
            peer.time(self, "points")?,
            batch(&gradient)?,
            timed(one_by_one)?,
            peer.time(self, "single")?,
        ])
    }
}

pub struct Peer(PathBuf);

impl Peer {
    pub fn time(&self, case: &Case, layout: &str) -> Result<f64> {
        let (side, cells, octaves) = case.setting;
        let runs = if layout == "single" { 1 } else { case.runs() };
        let numbers = [side.to_string(), cells.to_string(), octaves.to_string(), runs.to_string()];
        let output = Command::new(&self.0).args([case.name, layout]).args(numbers).output()?;
        ensure!(
            output.status.success(),
            "the peer failed: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    }
}

pub fn build_peer() -> Result<Peer> {
    let target = in_repository("target/peer");
    // Only rustup's own `cargo` overrules the nightly toolchain that quick-noise's package names.
    let status = Command::new("cargo")
        .args(["build", "--quiet", "--release", "--locked", "--target-dir"])
        .arg(&target)
        .current_dir(in_repository("crates/bench/peer"))
        .env("RUSTFLAGS", "-C target-cpu=native")
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "cannot build the peer");
    Ok(Peer(target.join("release/matgraph-bench-peer")))
}
