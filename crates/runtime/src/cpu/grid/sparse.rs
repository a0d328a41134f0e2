//! Perlin and value noise whose cells are too low for rows to share their lines.
//!
//! What depends only on the column or only on the row is still found once. That leaves hashing the
//! corners and summing them.

use super::canvas::Canvas;
use super::columns::vectors;
use super::cubic::{Octave, Strip};
use super::splat;
use super::words::Words;
use crate::cpu::tile::{Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_kernels::cubic::fade;
use matgraph_kernels::lattice::Lattice;
use matgraph_kernels::{Lanes, Machine};

/// For each row, one of the two planes of the lattice that it lies between.
#[derive(Default)]
struct Planes {
    keys: Words<{ Tile::MOST_ROWS }>,
    /// What the value and the slope of a line in it count for.
    weights: [Words<{ Tile::MOST_ROWS }>; 2],
}

/// The planes above and below each row.
#[derive(Default)]
pub(super) struct Sides([Planes; 2]);

impl Sides {
    /// `ramp` is that of axis 1.
    #[inline(always)]
    pub fn lay<S: Simd, const D: usize>(
        &mut self,
        lattice: &Lattice<Lanes<S>, D>,
        ramp: Ramp,
        rows: usize,
    ) {
        let (m, base) = (lattice.m, ramp.first.floor());
        for top in vectors::<S>(rows.min(Tile::MOST_ROWS).next_multiple_of(S::f32s::LEN)) {
            let y = line(m, ramp.first - base, ramp.down, counting(m, top));
            let (cell, one) = (m.floor(y), m.float(1.0));
            let (depth, fade) = (y - cell, fade(m, y - cell).0);
            let sides = [(base, one - fade, depth), (base + 1.0, fade, depth - one)];
            for (planes, (height, share, offset)) in self.0.iter_mut().zip(sides) {
                planes.keys.store(m, top, m.with_bits(lattice.plane_key(cell + m.float(height))));
                planes.weights[0].store(m, top, share);
                planes.weights[1].store(m, top, share * offset);
            }
        }
    }
}

/// A side of a cell has `C` corners.
#[inline(always)]
pub(super) fn paint<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
    m: Lanes<S>,
    octaves: &[Octave],
    Strip { layer, multiplier, left, columns }: Strip,
    mut canvas: Canvas,
) {
    let (tile, multiplier) = (canvas.tile, m.uint(multiplier));
    for top in (0..tile.rows).step_by(Tile::BAND) {
        for at in vectors::<S>(columns.min(tile.columns - left)) {
            let pixels = band::<S, D, C, SLOPED>(m, octaves, multiplier, [at, top]);
            canvas.put(m, layer, [left + at, top], pixels);
        }
    }
}

/// One vector in each row of a band.
#[inline(always)]
fn band<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
    m: Lanes<S>,
    octaves: &[Octave],
    multiplier: S::u32s,
    [at, top]: [usize; 2],
) -> [[S::f32s; 1]; Tile::BAND] {
    let mut pixels = [[m.float(0.0)]; Tile::BAND];
    for Octave { columns, sides, .. } in octaves {
        let column = columns.load::<S, D, C>(m, at);
        for Planes { keys, weights } in &sides.0 {
            for (row, [pixel]) in (top..).zip(&mut pixels) {
                let line = column.line::<SLOPED>(m, m.bits(splat(m, keys.0[row])), multiplier);
                for term in 0..1 + usize::from(SLOPED) {
                    *pixel = m.fma(line[term], splat(m, weights[term].0[row]), *pixel);
                }
            }
        }
    }
    pixels
}
