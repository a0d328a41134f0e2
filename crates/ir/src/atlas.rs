//! The images of a material, packed into one texture.
//!
//! Back ends only fetch whole texels from it. Wrapping and filtering are ordinary arithmetic in the
//! graph, so they are the same everywhere and have derivatives.

use crate::{Builder, Op, Type, Value};

/// An RGBA8 texture with no colour space and no mipmaps of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Atlas {
    /// Texels in a row.
    pub width: usize,
    /// Rows; 0 if the material has no image.
    pub height: usize,
    /// The rows in order of `y`.
    pub texels: Vec<[u8; 4]>,
}

impl Atlas {
    /// One channel of a texel, within [0, 1]; 0 outside the atlas.
    #[doc(hidden)]
    #[inline]
    pub fn fetch(&self, x: f64, y: f64, channel: usize) -> f64 {
        // Rounding lets a perturbed reference find the same texel.
        let [x, y] = [x, y].map(|place| (place + 0.5) as u32 as usize);
        if x >= self.width || y >= self.height {
            return 0.0;
        }
        f64::from(self.texels[y * self.width + x][channel]) / 255.0
    }
}

impl Builder {
    /// The texel of the atlas at whole coordinates within it.
    pub fn texel(&mut self, x: Value, y: Value) -> Value {
        self.push(Op::Texel(0), &[x, y], Type::floats(4))
    }
}
