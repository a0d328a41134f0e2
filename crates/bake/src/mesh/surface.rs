//! Paints a texture sheet with what a material is on the surface of a model.
//!
//! Padding is not smeared afterwards: a texel outside the islands evaluates the nearest triangle.
//! So it needs no neighbours, and sheets stream in strips as flat maps do.

use super::{Model, Vertex, raster::Triangle};
use crate::{Source, maps::Outputs, paint::Painter};
use anyhow::Result;
use glam::{Mat3, Vec2, Vec3};
use matgraph_ir::Input;
use matgraph_runtime::cpu::{SurfaceEvaluator, SurfacePoint};
use matgraph_runtime::{View, Window};

/// How many texels a triangle goes on past its edge. That is as far as bilinear filtering reads, so
/// both sides of a seam blend to the value on the seam itself.
const CONTINUATION: f32 = 1.5;

/// Triangles are sorted into bands of this many rows.
const BAND_ROWS: usize = 32;

pub(crate) struct Surface {
    evaluator: SurfaceEvaluator,
    triangles: Vec<Triangle>,
    /// For each band of rows, the triangles that reach it.
    bands: Vec<Vec<u32>>,
    padding: f32,
    /// Where a sample has a normal that is in object space.
    object_normal: Option<usize>,
    /// The channels of a texel far from all islands: their mean, which distant mip levels then keep.
    background: Vec<f32>,
}

/// The triangle that a texel shows, and the point of it.
type Hit<'a> = (&'a Triangle, Vec2);

impl Surface {
    pub fn new(
        model: &Model,
        sheet: usize,
        size: [u32; 2],
        padding: u32,
        source: &dyn Source,
        outputs: &Outputs,
    ) -> Self {
        let triangles: Vec<_> =
            model.sheets[sheet].iter().flat_map(|part| part.in_texels(size)).collect();
        // A texel on the edge between two triangles may be in neither, by rounding.
        let padding = (padding as f32).max(0.01);
        let mut bands = vec![Vec::new(); (size[1] as usize).div_ceil(BAND_ROWS)];
        for (index, triangle) in (0..).zip(&triangles) {
            let [first, last] = triangle.bounds(padding).map(|end| end.y as usize / BAND_ROWS);
            bands.iter_mut().take(last + 1).skip(first).for_each(|band| band.push(index));
        }
        let (normal, is_solid) =
            (outputs.program.place("normal"), source.program().has_solid_relief());
        let mut surface = Self {
            evaluator: SurfaceEvaluator::new(&outputs.program, source.bindings()),
            triangles,
            bands,
            padding,
            object_normal: normal.clone().filter(|_| is_solid).map(|place| place.start),
            background: vec![0.0; outputs.program.channels()],
        };
        surface.background = surface.mean();
        if let Some(place) = normal {
            surface.background[place].copy_from_slice(&[0.0, 0.0, 1.0]);
        }
        surface
    }

    /// The mean of each channel, from the middles of some triangles.
    fn mean(&self) -> Vec<f32> {
        let chosen = self.triangles.iter().step_by(self.triangles.len() / 4096 + 1);
        let hits: Vec<_> = chosen.map(|triangle| (triangle, triangle.centroid())).collect();
        let total: f64 = hits.iter().map(|(triangle, _)| f64::from(triangle.area)).sum();
        let mut mean = vec![0.0; self.background.len()];
        for (sample, (triangle, _)) in self.evaluate(&hits).chunks(mean.len()).zip(&hits) {
            let weight = f64::from(triangle.area) / total;
            mean.iter_mut().zip(sample).for_each(|(mean, &x)| *mean += f64::from(x) * weight);
        }
        mean.into_iter().map(|x| x as f32).collect()
    }

    /// What each texel of a window shows.
    fn hits(&self, window: Window) -> Vec<Option<Hit<'_>>> {
        let [first, last] =
            [window.y, window.y + window.height - 1].map(|y| y as usize / BAND_ROWS);
        // Where triangles overlap the first wins, so they keep their order.
        let mut near = self.bands[first..=last].concat();
        near.sort();
        near.dedup();
        let triangles = near.iter().map(|&index| &self.triangles[index as usize]);
        let mut hits = vec![None; window.width as usize * window.height as usize];
        let mut gaps = vec![self.padding; hits.len()];
        for triangle in triangles.clone() {
            for (index, centre) in triangle.texels(window, 0.0) {
                if hits[index].is_none() && triangle.contains(centre) {
                    (hits[index], gaps[index]) = (Some((triangle, centre)), 0.0);
                }
            }
        }
        if hits.iter().all(Option::is_some) {
            return hits;
        }
        for triangle in triangles {
            for (index, centre) in triangle.texels(window, self.padding) {
                if gaps[index] == 0.0 {
                    continue;
                }
                let edge = triangle.nearest(centre);
                let gap = edge.distance(centre);
                if gap < gaps[index] {
                    let point = edge + (centre - edge).clamp_length_max(CONTINUATION);
                    (hits[index], gaps[index]) = (Some((triangle, point)), gap);
                }
            }
        }
        hits
    }

    fn evaluate(&self, hits: &[Hit]) -> Vec<f32> {
        let vertices: Vec<_> = hits.iter().map(|&(triangle, point)| triangle.at(point)).collect();
        let points: Vec<_> =
            vertices.iter().zip(hits).map(|(vertex, hit)| inputs(vertex, hit.0)).collect();
        let mut samples = self.evaluator.sample(&points);
        if let Some(start) = self.object_normal {
            for (sample, vertex) in samples.chunks_mut(self.background.len()).zip(&vertices) {
                let normal = &mut sample[start..][..3];
                to_tangent_space(Vec3::from_slice(normal), vertex).write_to_slice(normal);
            }
        }
        samples
    }
}

impl Painter for Surface {
    fn paint(&self, view: &View, samples: &mut [f32]) -> Result<()> {
        let hits = self.hits(view.window);
        let found = self.evaluate(&hits.iter().flatten().copied().collect::<Vec<_>>());
        let mut found = found.chunks(self.background.len());
        for (hit, sample) in hits.iter().zip(samples.chunks_mut(self.background.len())) {
            sample.copy_from_slice(hit.and_then(|_| found.next()).unwrap_or(&self.background));
        }
        Ok(())
    }
}

/// A material's `v` points up, and glTF's points down.
fn inputs(vertex: &Vertex, triangle: &Triangle) -> SurfacePoint {
    let [across, up] = triangle.steps();
    let flipped = |texcoord: Vec2, top: f32| [texcoord.x, top - texcoord.y, 0.0];
    SurfacePoint::default()
        .with(Input::Uv, flipped(vertex.texcoord, 1.0))
        .with(Input::UvDx, flipped(across.texcoord, 0.0))
        .with(Input::UvDy, flipped(up.texcoord, 0.0))
        .with(Input::Position, vertex.position)
        .with(Input::PositionDx, across.position)
        .with(Input::PositionDy, up.position)
        .with(Input::Normal, vertex.normal)
}

/// Inverts what a viewer does. Its interpolated frame is not quite square, so three dot products
/// would leave a seam.
fn to_tangent_space(normal: Vec3, vertex: &Vertex) -> Vec3 {
    let tangent = vertex.tangent.truncate();
    let bitangent = vertex.normal.cross(tangent).normalize_or_zero() * vertex.tangent.w;
    let frame = Mat3::from_cols(tangent, bitangent, vertex.normal);
    frame.try_inverse().map_or(Vec3::Z, |inverse| (inverse * normal).normalize_or(Vec3::Z))
}
