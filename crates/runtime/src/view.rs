//! Where samples are taken: the pixels of an image, or a list of points.

use matgraph_ir::Point;

/// A rectangle of pixels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// An image of a region of the plane, and the part of it to compute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The width and height of the whole image.
    pub size: [u32; 2],
    /// `[u0, v0, u1, v1]`: the bottom left corner of the image, then its top right.
    pub region: [f64; 4],
    /// The third component of `position`.
    pub z: f64,
    /// The pixels to compute. On the CPU, no pixel depends on this choice.
    pub window: Window,
}

impl View {
    /// A whole image of the unit square, extended along its longer side to keep pixels square.
    pub fn new(width: u32, height: u32) -> Self {
        let side = f64::from(width.min(height).max(1));
        let region = [0.0, 0.0, f64::from(width) / side, f64::from(height) / side];
        Self { size: [width, height], region, z: 0.0, window: Window { x: 0, y: 0, width, height } }
    }

    /// The width and height of a pixel in `uv`.
    pub fn pixel(&self) -> [f64; 2] {
        let [u0, v0, u1, v1] = self.region;
        [(u1 - u0) / f64::from(self.size[0]), (v1 - v0) / f64::from(self.size[1])]
    }

    /// The centre of a pixel of the whole image.
    pub fn uv(&self, column: u32, row: u32) -> [f64; 2] {
        let [width, height] = self.pixel();
        [
            self.region[0] + (f64::from(column) + 0.5) * width,
            self.region[3] - (f64::from(row) + 0.5) * height,
        ]
    }

    /// The same pixel, for the reference evaluator.
    #[doc(hidden)]
    pub fn point(&self, column: u32, row: u32) -> Point {
        let [u, v] = self.uv(column, row);
        Point::at([u, v, self.z]).with_pixel(self.pixel())
    }

    /// The number of pixels in the window.
    pub fn samples(&self) -> usize {
        self.window.width as usize * self.window.height as usize
    }
}

/// Points to sample.
#[derive(Clone, Copy, Debug)]
pub enum Points<'a> {
    /// Each sets `uv`, and `position` to `(u, v, 0)`.
    Uv(&'a [[f32; 2]]),
    /// Each sets `position`, and `uv` to its first two components.
    Position(&'a [[f32; 3]]),
}

impl Points<'_> {
    /// The number of points.
    pub fn len(&self) -> usize {
        match self {
            Self::Uv(points) => points.len(),
            Self::Position(points) => points.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The position of one point.
    #[inline]
    pub fn position(&self, index: usize) -> [f32; 3] {
        match self {
            Self::Uv(points) => [points[index][0], points[index][1], 0.0],
            Self::Position(points) => points[index],
        }
    }

    /// Some of the points.
    pub fn slice(&self, range: std::ops::Range<usize>) -> Self {
        match self {
            Self::Uv(points) => Self::Uv(&points[range]),
            Self::Position(points) => Self::Position(&points[range]),
        }
    }
}
