//! The shapes that show a flat texture set. Each is one unit across, around the origin.

use crate::mesh::Vertex;
use glam::{Vec2, Vec3};
use std::f32::consts::{PI, TAU};

/// A shape to show maps on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PreviewShape {
    /// A ball with the maps wrapped around it once.
    Sphere,
    /// A box with the maps on each face.
    Cube,
    /// A square that faces along `z`.
    Plane,
}

impl PreviewShape {
    /// The vertices, and three indices for each triangle.
    pub(super) fn build(self) -> (Vec<Vertex>, Vec<u32>) {
        let mut mesh = Patches::default();
        match self {
            Self::Plane => mesh.square(Vec3::Z, Vec3::X, 0.0),
            Self::Cube => {
                for normal in [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X] {
                    mesh.square(normal, Vec3::Y.cross(normal), 0.5);
                }
                mesh.square(Vec3::Y, Vec3::X, 0.5);
                mesh.square(Vec3::NEG_Y, Vec3::X, 0.5);
            }
            Self::Sphere => mesh.add([64, 32], |uv| {
                let ((east, front), (up, wide)) =
                    (((uv.x - 0.5) * TAU).sin_cos(), ((uv.y - 0.5) * PI).sin_cos());
                let normal = Vec3::new(east * wide, up, front * wide);
                [0.5 * normal, normal, Vec3::new(front, 0.0, -east)]
            }),
        }
        (mesh.vertices, mesh.indices)
    }
}

#[derive(Default)]
struct Patches {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Patches {
    fn square(&mut self, normal: Vec3, right: Vec3, distance: f32) {
        let up = normal.cross(right);
        self.add([1, 1], |uv| {
            [normal * distance + right * (uv.x - 0.5) + up * (uv.y - 0.5), normal, right]
        });
    }

    /// Adds a grid over the unit square. `at` gives the position, normal and tangent, with `v` up.
    fn add(&mut self, [columns, rows]: [u32; 2], at: impl Fn(Vec2) -> [Vec3; 3]) {
        for row in 0..=rows {
            for column in 0..=columns {
                let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let ([position, normal, tangent], here) = (at(uv), self.vertices.len() as u32);
                let texcoord = Vec2::new(uv.x, 1.0 - uv.y);
                self.vertices.push(Vertex {
                    position,
                    normal,
                    tangent: tangent.extend(1.0),
                    texcoord,
                });
                if row < rows && column < columns {
                    let above = here + columns + 1;
                    self.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
                }
            }
        }
    }
}
