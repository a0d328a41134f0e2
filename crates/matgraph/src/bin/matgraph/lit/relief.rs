//! A patch as a fine grid that `height` displaces. The shapes are convex, so only relief casts
//! shadows, and those come from the horizon that each vertex sees in the grid (horizon mapping).

use super::shape::{Camera, Patch};
use super::studio::{self, LAMPS};
use glam::{Vec2, Vec3, Vec4, vec2};
use rayon::prelude::*;
use std::f32::consts::TAU;

/// Relief is cut off here, so that a terrain in metres still looks like its shape.
const TALLEST: f32 = 0.12;
/// The distances at which the horizon is searched.
const STEPS: [f32; 9] = [0.003, 0.006, 0.01, 0.015, 0.022, 0.032, 0.046, 0.066, 0.095];
const AZIMUTHS: usize = 6;

/// What is interpolated over a triangle.
#[derive(Clone, Copy)]
pub struct Vertex {
    /// The column, the row and the depth.
    pub screen: Vec3,
    pub place: Vec2,
    /// How much it sees of each lamp, and then of the room.
    pub exposure: Vec4,
}

/// Heights over a patch, with `side` of them each way.
pub struct Relief {
    patch: Patch,
    side: usize,
    heights: Vec<f32>,
}

impl Relief {
    /// `measure` gives the height at each of some places. Their mean stays on the shape.
    pub fn new(patch: Patch, side: usize, measure: impl Fn(&[Vec2]) -> Vec<f32> + Sync) -> Self {
        let mut relief = Self { patch, side, heights: Vec::new() };
        let places: Vec<_> = (0..side * side).map(|index| relief.place(index)).collect();
        let heights: Vec<_> = places.par_chunks(side).flat_map_iter(&measure).collect();
        let mean = heights.iter().map(|&h| f64::from(h)).sum::<f64>() / heights.len() as f64;
        relief.heights =
            heights.iter().map(|h| (h - mean as f32).clamp(-TALLEST, TALLEST)).collect();
        relief
    }

    /// The vertices, row by row.
    pub fn vertices(&self, camera: &Camera) -> Vec<Vertex> {
        let lamps = LAMPS.map(|lamp| camera.axes * lamp.direction());
        let azimuths: [_; AZIMUTHS] = std::array::from_fn(|turn| {
            Vec2::from_angle((turn as f32 + 0.3) * TAU / AZIMUTHS as f32)
        });
        let vertex = |(index, &height): (usize, &f32)| {
            let place = self.place(index);
            let frame = self.patch.frame(place);
            let horizon = |way, stride| self.horizon(place, height, way, stride);
            let lit = lamps.map(|lamp| {
                let lamp = frame.axes.transpose() * lamp;
                let clearance = lamp.z - horizon(lamp.truncate().normalize_or_zero(), 1);
                studio::smoothstep(-0.2, 0.2, clearance)
            });
            let hidden: f32 = azimuths.iter().map(|&way| horizon(way, 2)).sum();
            let position = frame.position + frame.axes.z_axis * height * frame.freedom;
            let exposure = Vec3::from(lit).extend(1.0 - hidden / AZIMUTHS as f32);
            Vertex { screen: camera.project(position), place, exposure }
        };
        self.heights.par_iter().enumerate().map(vertex).collect()
    }

    fn place(&self, index: usize) -> Vec2 {
        let cell = vec2((index % self.side) as f32, (index / self.side) as f32);
        (cell / (self.side - 1) as f32 - 0.5) * self.patch.extent()
    }

    /// The sine of the steepest angle up to the relief in one direction.
    fn horizon(&self, place: Vec2, height: f32, way: Vec2, stride: usize) -> f32 {
        let last = self.side - 1;
        let density = last as f32 / self.patch.extent();
        let (start, way) = (place * density + self.side as f32 / 2.0, way * density);
        let mut slope = 0.0_f32;
        for distance in STEPS.iter().step_by(stride) {
            let [x, y] = [start.x + way.x * distance, start.y + way.y * distance];
            let there = self.heights[(y as usize).min(last) * self.side + (x as usize).min(last)];
            slope = slope.max((there - height) / distance);
        }
        slope / (1.0 + slope * slope).sqrt()
    }
}
