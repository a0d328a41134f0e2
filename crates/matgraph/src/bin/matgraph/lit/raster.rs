//! Finds the nearest point of the displaced grids behind each pixel.

use super::relief::Vertex;
use super::shape::Patch;
use glam::{Vec2, Vec3, vec2};

/// What each pixel shows, row by row.
pub struct Canvas {
    pub hits: Vec<Option<(Patch, Vertex)>>,
    size: [usize; 2],
    /// Where the sample is within each pixel.
    offset: Vec2,
}

impl Canvas {
    pub fn new(size: [usize; 2], offset: Vec2) -> Self {
        Self { hits: vec![None; size[0] * size[1]], size, offset }
    }

    /// Draws a square grid of vertices.
    pub fn draw(&mut self, patch: Patch, grid: &[Vertex]) {
        let side = grid.len().isqrt();
        for (below, above) in grid.chunks(side).zip(grid.chunks(side).skip(1)) {
            for x in 1..side {
                self.triangle(patch, [&below[x - 1], &below[x], &above[x]]);
                self.triangle(patch, [&below[x - 1], &above[x], &above[x - 1]]);
            }
        }
    }

    /// Triangles are about a pixel wide, so interpolation can ignore perspective.
    fn triangle(&mut self, patch: Patch, [a, b, c]: [&Vertex; 3]) {
        let corner = |vertex: &Vertex| vertex.screen.truncate() - self.offset;
        let (p, q, r) = (corner(a), corner(b), corner(c));
        let (low, end) = (p.min(q).min(r).ceil(), p.max(q).max(r) + 1.0);
        for y in low.y as usize..(end.y as usize).min(self.size[1]) {
            for x in low.x as usize..(end.x as usize).min(self.size[0]) {
                let pixel = vec2(x as f32, y as f32);
                let (p, q, r) = (p - pixel, q - pixel, r - pixel);
                let areas = Vec3::new(r.perp_dot(q), p.perp_dot(r), q.perp_dot(p));
                if areas.min_element() < 0.0 || areas.element_sum() <= 0.0 {
                    continue;
                }
                let Vec3 { x: u, y: v, z: w } = areas / areas.element_sum();
                let screen = u * a.screen + v * b.screen + w * c.screen;
                let hit = &mut self.hits[y * self.size[0] + x];
                if hit.is_none_or(|(_, nearest)| screen.z < nearest.screen.z) {
                    let place = u * a.place + v * b.place + w * c.place;
                    let exposure = u * a.exposure + v * b.exposure + w * c.exposure;
                    *hit = Some((patch, Vertex { screen, place, exposure }));
                }
            }
        }
    }
}
