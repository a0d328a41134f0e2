//! `render --lit`: a material on a shape under studio light, on the CPU.
//!
//! `height` displaces a fine grid, which gives the outline, the shadows and the place that each
//! sample shows. The material is then evaluated at exactly that place, with no texture in between.

mod raster;
mod relief;
mod shape;
mod skin;
mod studio;

use crate::{flags, refusals::usage};
use anyhow::Result;
use glam::{Vec2, Vec3, vec2};
use matgraph::Material;
use raster::Canvas;
use rayon::prelude::*;
use relief::Relief;
use shape::Solid;
use skin::Skin;

/// The picture is made whole, in memory.
const LONGEST_SIDE: u32 = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "Lighting")]
pub struct Lit {
    /// Show the whole material on a shape under studio light, with at least 4 samples
    #[arg(long = "lit", id = "lit", value_name = "SHAPE", ignore_case = true)]
    #[arg(conflicts_with_all = ["output", "range", "region", "window", "z", "depth", "backend", "precision"])]
    solid: Option<Solid>,
    /// The units of `uv` and `position` across the shape [default: 1]
    #[arg(long, requires = "lit", value_parser = span)]
    span: Option<f32>,
}

/// All that decides a picture, but for the material.
pub struct Shot {
    solid: Solid,
    span: f32,
    size: [u32; 2],
    /// The samples along each side of a pixel.
    pub side: u32,
    antialias: bool,
}

impl Lit {
    /// The picture that the flags ask for, if any.
    pub fn shot(&self, size: [u32; 2], side: u32, antialias: bool) -> Result<Option<Shot>> {
        let Some(solid) = self.solid else { return Ok(None) };
        if size.iter().any(|&side| side > LONGEST_SIDE) {
            return Err(usage(&format!("--lit draws at most {LONGEST_SIDE} pixels each way")));
        }
        Ok(Some(Shot { solid, span: self.span.unwrap_or(1.0), size, side: side.max(2), antialias }))
    }
}

impl Shot {
    /// Linear, tone-mapped RGB, row by row from the top.
    pub fn take(&self, material: &Material) -> Result<Vec<f32>> {
        let skin = Skin::new(material, self.antialias, self.span)?;
        let (camera, [width, height]) =
            (self.solid.camera(self.size), self.size.map(|side| side as usize));
        let grid = |&patch| {
            let relief = Relief::new(patch, width.min(height).clamp(256, 1536), |places| {
                skin.heights(patch, places)
            });
            (patch, relief.vertices(&camera))
        };
        let grids: Vec<_> = self.solid.patches().iter().map(grid).collect();

        let (mut sums, spacing) = (vec![Vec3::ZERO; width * height], (self.side as f32).recip());
        for pass in 0..self.side * self.side {
            let cell = vec2((pass % self.side) as f32, (pass / self.side) as f32);
            let mut canvas = Canvas::new([width, height], (cell + 0.5) * spacing);
            grids.iter().for_each(|(patch, grid)| canvas.draw(*patch, grid));
            let rows = sums.par_chunks_mut(width).zip(canvas.hits.par_chunks(width));
            rows.enumerate().for_each(|(y, (sums, hits))| {
                let places: Vec<_> =
                    hits.iter().flatten().map(|(patch, hit)| (*patch, hit.place)).collect();
                let mut surfaces = skin.surfaces(&places, &camera, spacing).into_iter();
                for (x, (sum, hit)) in sums.iter_mut().zip(hits).enumerate() {
                    let behind = studio::backdrop(Vec2::new(
                        x as f32 / width as f32,
                        y as f32 / height as f32,
                    ));
                    *sum += match hit.and_then(|(_, hit)| Some((hit, surfaces.next()?))) {
                        Some((hit, (surface, alpha, eye))) => behind
                            .lerp(studio::tone_map(surface.radiance(eye, hit.exposure)), alpha),
                        None => behind,
                    };
                }
            });
        }
        Ok(sums.iter().flat_map(|&sum| (sum * spacing * spacing).to_array()).collect())
    }
}

fn span(text: &str) -> Result<f32, String> {
    let number = flags::number(text)?;
    let is_usable = (1e-6..=1e6).contains(&number);
    is_usable.then_some(number as f32).ok_or_else(|| "expected a number from 1e-6 to 1e6".into())
}
