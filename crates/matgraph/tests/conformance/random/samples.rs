//! Where and when a graph is evaluated. Its seed decides, so that it fails in the same way alone.

use super::graph::Graph;
use matgraph::{View, Window};
use matgraph_ir::Point;

pub struct Samples {
    pub points: [[f32; 3]; 10],
    /// A few pixels of an image, anywhere from so close that the CPU takes its grid paths to so far
    /// that most patterns have faded.
    pub view: View,
    pub time: f64,
}

impl Samples {
    pub fn of(graph: &Graph) -> Self {
        const SIDE: u32 = 24;
        let mut random = fastrand::Rng::with_seed(!graph.seed);
        let mut coordinate = || random.f32() * 2.0 - 0.75;
        let points = [(); 10].map(|()| [(); 3].map(|()| coordinate()));
        let [u, v, z, time] = [(); 4].map(|()| f64::from(coordinate()));
        let width = (random.f64() * 8.0 - 6.0).exp2();
        let (x, y) = (random.u32(..SIDE - 3), random.u32(..SIDE - 3));
        let view = View {
            size: [SIDE; 2],
            region: [u, v, u + width, v + 0.8 * width],
            z,
            window: Window { x, y, width: 3, height: 3 },
        };
        Self { points, view, time: time.abs() }
    }

    pub fn scattered(&self) -> impl Iterator<Item = Point> + use<> {
        self.points.into_iter().map(|point| Point::at(point.map(f64::from)))
    }

    pub fn pixels(&self) -> impl Iterator<Item = Point> + use<> {
        let (view, Window { x, y, width, height }) = (self.view, self.view.window);
        (0..width * height).map(move |index| view.point(x + index % width, y + index / width))
    }

    pub fn all(&self) -> impl Iterator<Item = Point> + use<> {
        self.scattered().chain(self.pixels())
    }
}
