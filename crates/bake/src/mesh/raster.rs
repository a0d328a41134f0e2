//! A triangle as it lies in the maps: the texels near it, and the surface under each.

use super::Vertex;
use glam::{Vec2, Vec3};
use matgraph_runtime::Window;

/// Coordinates are in texels, from the top left.
pub(super) struct Triangle {
    corners: [Vertex; 3],
    points: [Vec2; 3],
    /// What the weights of the corners gain for one texel to the right, and for one down.
    slopes: [Vec3; 2],
    pub area: f32,
}

impl Triangle {
    /// None if it has no area.
    pub fn new(corners: [Vertex; 3], [width, height]: [u32; 2]) -> Option<Self> {
        let size = Vec2::new(width as f32, height as f32);
        let points @ [a, b, c] = corners.map(|corner| corner.texcoord * size);
        let twice = (b - a).perp_dot(c - a);
        let slopes = [
            Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y),
            Vec3::new(c.x - b.x, a.x - c.x, b.x - a.x),
        ];
        let area = twice.abs() / 2.0;
        (area > 1e-7).then(|| Self {
            corners,
            points,
            slopes: slopes.map(|slope| slope / twice),
            area,
        })
    }

    /// The first and the last coordinates within `margin` of it.
    pub fn bounds(&self, margin: f32) -> [Vec2; 2] {
        let [a, b, c] = self.points;
        [a.min(b).min(c) - margin, a.max(b).max(c) + margin]
    }

    /// The texels of a window that are within those bounds: the index there, and the centre.
    pub fn texels(
        &self,
        window: Window,
        margin: f32,
    ) -> impl Iterator<Item = (usize, Vec2)> + use<> {
        let [low, high] = self.bounds(margin);
        let columns =
            (low.x as u32).max(window.x)..(high.x.ceil() as u32).min(window.x + window.width);
        let rows =
            (low.y as u32).max(window.y)..(high.y.ceil() as u32).min(window.y + window.height);
        rows.take(if columns.is_empty() { 0 } else { usize::MAX }).flat_map(move |y| {
            let start = (y - window.y) as usize * window.width as usize;
            columns.clone().map(move |x| {
                (start + (x - window.x) as usize, Vec2::new(x as f32, y as f32) + 0.5)
            })
        })
    }

    pub fn centroid(&self) -> Vec2 {
        self.points.iter().sum::<Vec2>() / 3.0
    }

    fn weights(&self, point: Vec2) -> Vec3 {
        let offset = point - self.points[0];
        Vec3::X + self.slopes[0] * offset.x + self.slopes[1] * offset.y
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.weights(point).min_element() >= 0.0
    }

    /// Whether a point is so far inside that rounding cannot give it to a neighbour too.
    pub fn is_well_inside(&self, point: Vec2) -> bool {
        self.weights(point).cmpge(0.01 * (self.slopes[0].abs() + self.slopes[1].abs())).all()
    }

    /// The point of its border that is nearest.
    pub fn nearest(&self, point: Vec2) -> Vec2 {
        let [a, b, c] = self.points;
        let on_edges = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let along = (point - from).dot(to - from) / from.distance_squared(to);
            from + (to - from) * along.clamp(0.0, 1.0)
        });
        let nearer = |p: Vec2, q: Vec2| {
            if q.distance_squared(point) < p.distance_squared(point) { q } else { p }
        };
        nearer(nearer(on_edges[0], on_edges[1]), on_edges[2])
    }

    /// The surface at a point. Outside the triangle, its plane goes on.
    pub fn at(&self, point: Vec2) -> Vertex {
        let mut vertex = self.blend(self.weights(point));
        vertex.normal = vertex.normal.normalize_or(self.corners[0].normal);
        let tangent = vertex.tangent.truncate().normalize_or_zero();
        Vertex { tangent: tangent.extend(vertex.tangent.w.signum()), ..vertex }
    }

    /// What the surface gains for one texel to the right, and for one up.
    pub fn steps(&self) -> [Vertex; 2] {
        [self.slopes[0], -self.slopes[1]].map(|slope| self.gain(slope))
    }

    fn blend(&self, weights: Vec3) -> Vertex {
        let (first, gain) = (self.corners[0], self.gain(weights));
        Vertex {
            position: first.position + gain.position,
            normal: first.normal + gain.normal,
            tangent: first.tangent + gain.tangent,
            texcoord: first.texcoord + gain.texcoord,
        }
    }

    /// Sums along the edges from the first corner, which stays precise far from the origin.
    fn gain(&self, Vec3 { y, z, .. }: Vec3) -> Vertex {
        let [a, b, c] = &self.corners;
        Vertex {
            position: (b.position - a.position) * y + (c.position - a.position) * z,
            normal: (b.normal - a.normal) * y + (c.normal - a.normal) * z,
            tangent: (b.tangent - a.tangent) * y + (c.tangent - a.tangent) * z,
            texcoord: (b.texcoord - a.texcoord) * y + (c.texcoord - a.texcoord) * z,
        }
    }
}
