//! Short arrays that the grid paths fill and read a vector at a time.

use fearless_simd::prelude::*;
use matgraph_kernels::Lanes;

#[repr(align(64))]
pub(super) struct Words<const N: usize>(pub [f32; N]);

impl<const N: usize> Default for Words<N> {
    fn default() -> Self {
        Self([0.0; N])
    }
}

impl<const N: usize> Words<N> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, m: Lanes<S>, first: usize) -> S::f32s {
        S::f32s::from_slice(m.0, &self.0[first..][..S::f32s::LEN])
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, _: Lanes<S>, first: usize, vector: S::f32s) {
        vector.store_slice(&mut self.0[first..][..S::f32s::LEN]);
    }
}
