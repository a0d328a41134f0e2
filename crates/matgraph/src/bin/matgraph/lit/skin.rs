//! Evaluates a material at places on a patch.

use super::shape::{Camera, Frame, Patch};
use super::studio::Surface;
use anyhow::Result;
use glam::{Mat2, Vec2, Vec3};
use matgraph::{Material, Request};
use matgraph_ir::Input;
use matgraph_runtime::cpu::{SurfaceEvaluator, SurfacePoint};
use std::ops::Range;

const DRAWN: [&str; 7] = ["color", "alpha", "roughness", "metalness", "ao", "emissive", "normal"];

/// A material that is ready to be wrapped around a shape.
pub struct Skin {
    drawn: SurfaceEvaluator,
    /// Where each of `DRAWN` is among the channels of a sample; empty if the material lacks it.
    channels: [Range<usize>; DRAWN.len()],
    height: Option<SurfaceEvaluator>,
    /// Whether `normal` is in object space rather than in tangent space.
    is_solid: bool,
    span: f32,
}

impl Skin {
    pub fn new(material: &Material, antialias: bool, span: f32) -> Result<Self> {
        let (program, bindings) = (material.program(), material.bindings());
        let outputs = material.outputs();
        let names = DRAWN.into_iter().filter(|name| outputs.contains(name));
        let drawn = program.specialize(&Request::values(names, antialias))?;
        let channels = DRAWN.map(|name| drawn.place(name).unwrap_or_default());
        anyhow::ensure!(
            drawn.channels() > 0,
            "there is nothing to light: give the material a `color` or a `height`"
        );
        let height = program.specialize(&Request::values(["height"], false)).ok();
        Ok(Self {
            drawn: SurfaceEvaluator::new(&drawn, bindings),
            channels,
            height: height
                .filter(|_| outputs.contains(&"height"))
                .map(|height| SurfaceEvaluator::new(&height, bindings)),
            is_solid: program.has_solid_relief(),
            span,
        })
    }

    /// The height at each place, in the units of the shape.
    pub fn heights(&self, patch: Patch, places: &[Vec2]) -> Vec<f32> {
        let Some(height) = &self.height else { return vec![0.0; places.len()] };
        let points: Vec<_> =
            places.iter().map(|&place| self.point(place, &patch.frame(place))).collect();
        height.sample(&points).into_iter().map(|height| height / self.span).collect()
    }

    /// The surface, its opacity and the direction to the eye, in the camera's space, for samples
    /// that are `spacing` pixels apart.
    pub fn surfaces(
        &self,
        places: &[(Patch, Vec2)],
        camera: &Camera,
        spacing: f32,
    ) -> Vec<(Surface, f32, Vec3)> {
        let frames: Vec<_> = places.iter().map(|&(patch, place)| patch.frame(place)).collect();
        let point = |(&(_, place), frame): (&(Patch, Vec2), &Frame)| {
            let [across, down] =
                pixel_steps(frame, camera).map(|step| (step * spacing * self.span).extend(0.0));
            self.point(place, frame)
                .with(Input::UvDx, across)
                .with(Input::UvDy, down)
                .with(Input::PositionDx, frame.axes * across)
                .with(Input::PositionDy, frame.axes * down)
        };
        let samples = self.drawn.sample(&places.iter().zip(&frames).map(point).collect::<Vec<_>>());
        let surface = |(sample, frame): (&[f32], &Frame)| {
            let [color, alpha, roughness, metalness, ao, emissive, normal] =
                self.channels.clone().map(|place| match sample[place] {
                    [x] => Some(Vec3::splat(x)),
                    [x, y, z, ..] => Some(Vec3::new(x, y, z)),
                    _ => None,
                });
            let share =
                |value: Option<Vec3>, usual| value.map_or(usual, |value| value.x.clamp(0.0, 1.0));
            let normal =
                normal.map(|normal| if self.is_solid { normal } else { frame.axes * normal });
            let normal = normal.and_then(Vec3::try_normalize).unwrap_or(frame.axes.z_axis);
            let surface = Surface {
                color: color.unwrap_or(Vec3::splat(0.5)).clamp(Vec3::ZERO, Vec3::ONE),
                roughness: share(roughness, 0.6),
                metalness: share(metalness, 0.0),
                ao: share(ao, 1.0),
                emissive: emissive.unwrap_or_default().clamp(Vec3::ZERO, Vec3::splat(1e6)),
                normal: camera.axes.transpose() * normal,
            };
            (surface, share(alpha, 1.0), camera.axes.transpose() * camera.toward(frame.position))
        };
        samples
            .chunks(self.channels.iter().map(Range::len).sum())
            .zip(&frames)
            .map(surface)
            .collect()
    }

    fn point(&self, place: Vec2, frame: &Frame) -> SurfacePoint {
        SurfacePoint::default()
            .with(Input::Uv, ((place + 0.5) * self.span).extend(0.0))
            .with(Input::Position, frame.position * self.span)
            .with(Input::Normal, frame.axes.z_axis)
    }
}

/// The moves along the surface that reach the next pixel across, and the next one down.
fn pixel_steps(frame: &Frame, camera: &Camera) -> [Vec2; 2] {
    const NUDGE: f32 = 0.01;
    let here = camera.project(frame.position);
    let shift =
        |axis: Vec3| (camera.project(frame.position + NUDGE * axis) - here).truncate() / NUDGE;
    let steps =
        Mat2::from_cols(shift(frame.axes.x_axis), shift(frame.axes.y_axis)).inverse_or_zero();
    [steps.x_axis, steps.y_axis]
}
