//! Normals and tangents for parts that come without them.

use super::{Part, Vertex};
use anyhow::{Result, anyhow};
use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec3, Vec4};

/// Each vertex gets the mean normal of its triangles, weighted by area.
pub(super) fn make_normals(part: &mut Part) {
    for &triangle in &part.triangles {
        let [a, b, c] = part.corners(triangle).map(|corner| corner.position);
        for index in triangle {
            part.vertices[index as usize].normal += (b - a).cross(c - a);
        }
    }
    part.vertices.iter_mut().for_each(|vertex| vertex.normal = vertex.normal.normalize_or(Vec3::Z));
    part.made.push("NORMAL");
}

/// MikkTSpace tangents, which are what tools compute when they ignore those in a file. A vertex
/// that MikkTSpace would split keeps one of its tangents; the bake uses that same one.
pub(super) fn make_tangents(part: &mut Part) -> Result<()> {
    generate_tangents(part).map_err(|error| anyhow!("cannot make tangents: {error}"))?;
    for Vertex { normal, tangent, .. } in &mut part.vertices {
        let along = tangent.truncate().reject_from_normalized(*normal);
        *tangent = along.normalize_or(normal.any_orthonormal_vector()).extend(tangent.w.signum());
    }
    part.made.push("TANGENT");
    Ok(())
}

impl Part {
    fn corner(&self, face: usize, corner: usize) -> &Vertex {
        &self.vertices[self.triangles[face][corner] as usize]
    }
}

impl Geometry for Part {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.corner(face, corner).position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.corner(face, corner).normal.into()
    }

    /// With `v` up, so that the bitangent is where a normal map's green points.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let texcoord = self.corner(face, corner).texcoord;
        [texcoord.x, 1.0 - texcoord.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some(space) = space {
            let index = self.triangles[face][corner] as usize;
            self.vertices[index].tangent = Vec4::from_array(space.tangent_encoded());
        }
    }
}
