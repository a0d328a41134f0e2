//! What the three noises have in common.
//!
//! Kernels work in lattice coordinates, where vertices are the integer points. The caller skews a
//! simplex position first, so a fractal does that once and tiling treats all noises alike.

use crate::{
    Machine,
    lattice::{Cell, Lattice},
};

/// A kind of noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Basis {
    /// Gradients on a simplex lattice (Perlin 2001).
    Simplex,
    /// Gradients on a cubic lattice, with a quintic fade (Perlin 2002).
    Perlin,
    /// Values on a cubic lattice, with a quintic fade.
    Value,
}

impl Basis {
    /// Every basis.
    pub const ALL: [Self; 3] = [Self::Simplex, Self::Perlin, Self::Value];
    /// Their names, in the same order.
    pub const NAMES: [&str; 3] = ["simplex", "perlin", "value"];
}

/// The value of a field and its derivative.
#[derive(Clone, Copy, Debug)]
pub struct Sample<F, const D: usize> {
    /// The value.
    pub value: F,
    /// The derivative along each lattice axis.
    pub slope: [F; D],
}

/// A noise in two steps, so that channels share the search of the lattice.
pub trait Noise<M: Machine, const D: usize> {
    /// What a raw sample is multiplied by to fill [-1, 1].
    const SCALE: f64;

    /// Finds the vertices that reach the point in `cell`.
    fn locate(lattice: &Lattice<M, D>, cell: &Cell<M, D>) -> Self;

    /// The raw sample of the channel with this multiplier from [`CHANNEL`](crate::hash::CHANNEL).
    fn channel(&self, m: M, multiplier: M::U) -> Sample<M::F, D>;
}
