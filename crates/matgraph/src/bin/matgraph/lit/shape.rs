//! The shapes that a material is shown on, and the camera that looks at each.
//!
//! Every shape fills the cube from -0.5 to 0.5, and `uv` has the scale of `position`, so a `height`
//! in either unit is as tall as it should be. Only the sides that face the camera exist.

use glam::{Mat3, Vec2, Vec3, vec2, vec3};
use std::f32::consts::PI;

/// The radius of a cube's edges, and the distance from a seam over which relief flattens to meet it.
const BEVEL: f32 = 0.025;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Solid {
    Sphere,
    Cube,
    Cylinder,
    Plane,
}

/// A part of a shape with continuous `uv`.
#[derive(Clone, Copy)]
pub enum Patch {
    Globe,
    /// A side of the cube, given by its tangent and its normal.
    Face(Vec3, Vec3),
    Barrel,
    Lid,
    Sheet,
}

/// A point of a patch before it is displaced.
pub struct Frame {
    pub position: Vec3,
    /// The directions of `u` and `v`, and the normal.
    pub axes: Mat3,
    /// The share of `height` that moves the surface here.
    pub freedom: f32,
}

impl Solid {
    pub fn patches(self) -> &'static [Patch] {
        match self {
            Self::Sphere => &[Patch::Globe],
            Self::Cube => &[
                Patch::Face(Vec3::X, Vec3::Z),
                Patch::Face(Vec3::NEG_Z, Vec3::X),
                Patch::Face(Vec3::X, Vec3::Y),
            ],
            Self::Cylinder => &[Patch::Barrel, Patch::Lid],
            Self::Plane => &[Patch::Sheet],
        }
    }

    pub fn camera(self, size: [u32; 2]) -> Camera {
        let (yaw, pitch, reach) = match self {
            Self::Sphere => (0.0, 0.0, 0.56),
            Self::Cube => (0.6, 0.45, 0.86),
            Self::Cylinder => (0.0, 0.5, 0.77),
            Self::Plane => (0.0, 0.0, 0.49),
        };
        let size = Vec2::from(size.map(|side| side as f32));
        Camera {
            axes: Mat3::from_rotation_y(yaw) * Mat3::from_rotation_x(-pitch),
            middle: size / 2.0,
            focal_length: size.min_element() / 2.0 * Camera::DISTANCE / reach,
        }
    }
}

impl Patch {
    /// Its width and height. Places on it are measured from its middle.
    pub fn extent(self) -> Vec2 {
        match self {
            Self::Globe => Vec2::splat(PI / 2.0),
            Self::Barrel => vec2(PI / 2.0, 1.0),
            Self::Face(..) | Self::Lid | Self::Sheet => Vec2::ONE,
        }
    }

    pub fn frame(self, place: Vec2) -> Frame {
        let around = || Mat3::from_rotation_y(2.0 * place.x);
        let facing =
            |tangent, normal: Vec3| Mat3::from_cols(tangent, normal.cross(tangent), normal);
        let (position, axes, to_seam) = match self {
            Self::Globe => {
                let axes = around() * Mat3::from_rotation_x(-2.0 * place.y);
                (0.5 * axes.z_axis, axes, (PI / 4.0 - place.y.abs()) / 8.0)
            }
            Self::Face(tangent, normal) => {
                let sharp = facing(tangent, normal) * place.extend(0.5);
                let core = sharp.clamp(Vec3::splat(BEVEL - 0.5), Vec3::splat(0.5 - BEVEL));
                let normal = (sharp - core).normalize();
                let axes = facing(tangent.reject_from(normal).normalize(), normal);
                (core + BEVEL * normal, axes, 0.5 - place.abs().max_element())
            }
            Self::Barrel => {
                let axes = around();
                (0.5 * axes.z_axis + place.y * Vec3::Y, axes, 0.5 - place.y.abs())
            }
            Self::Lid => {
                let disc = place.clamp_length_max(0.5);
                (vec3(disc.x, 0.5, -disc.y), facing(Vec3::X, Vec3::Y), 0.5 - disc.length())
            }
            Self::Sheet => (place.extend(0.0), Mat3::IDENTITY, 0.5 - place.abs().max_element()),
        };
        Frame { position, axes, freedom: (to_seam / BEVEL).clamp(0.0, 1.0) }
    }
}

/// A perspective camera that looks at the origin.
pub struct Camera {
    /// Right, up and backwards.
    pub axes: Mat3,
    middle: Vec2,
    focal_length: f32,
}

impl Camera {
    const DISTANCE: f32 = 3.5;

    /// The column and the row where a point appears, and its depth.
    pub fn project(&self, point: Vec3) -> Vec3 {
        let seen = self.axes.transpose() * point;
        let depth = Self::DISTANCE - seen.z;
        (self.middle + vec2(seen.x, -seen.y) * self.focal_length / depth).extend(depth)
    }

    /// The direction from a point to the camera.
    pub fn toward(&self, point: Vec3) -> Vec3 {
        (Self::DISTANCE * self.axes.z_axis - point).normalize()
    }
}
