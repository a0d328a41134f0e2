//! Perlin and value noise whose cells are too low for rows to share their lines.
//!
//! What depends only on the column or only on the row is still found once. That leaves hashing the
//! corners and summing them.

use super::canvas::Canvas;
use super::columns::{Columns, Fractal, Laid, STRIP, vectors};
use super::words::Words;
use super::{MOST_OCTAVES, splat};
use crate::cpu::execute::outlined;
use crate::cpu::registers::{Scratch, with_scratch};
use crate::cpu::tile::{Ramp, Tile, counting, line};
use fearless_simd::prelude::*;
use matgraph_kernels::cubic::fade;
use matgraph_kernels::lattice::Lattice;
use matgraph_kernels::{Lanes, Machine, hash};

/// For each row, one of the two planes of the lattice that it lies between.
#[derive(Default)]
struct Planes {
    keys: Words<{ Tile::MOST_ROWS }>,
    /// What the value and the slope of a line in it count for.
    weights: [Words<{ Tile::MOST_ROWS }>; 2],
}

/// One channel of one call.
#[derive(Default)]
struct Octave {
    columns: Columns,
    sides: [Planes; 2],
}

thread_local! {
    static OCTAVES: Scratch<Octave> = const { Scratch::new(Vec::new()) };
}

/// Sets this thread's scratch memory aside.
pub(super) fn prepare() {
    with_scratch(&OCTAVES, MOST_OCTAVES, |_| {});
}

impl Laid for Octave {
    #[inline(always)]
    fn columns(&mut self) -> &mut Columns {
        &mut self.columns
    }

    #[inline(always)]
    fn lay_rows<S: Simd, const D: usize>(
        &mut self,
        lattice: &Lattice<Lanes<S>, D>,
        ramp: Ramp,
        rows: usize,
        is_slope: bool,
    ) {
        assert!(!is_slope, "no grid path suits the slopes of such cells");
        let (m, base) = (lattice.m, ramp.first.floor());
        for top in vectors::<S>(rows.min(Tile::MOST_ROWS).next_multiple_of(S::f32s::LEN)) {
            let y = line(m, ramp.first - base, ramp.down, counting(m, top));
            let (cell, one) = (m.floor(y), m.float(1.0));
            let (depth, fade) = (y - cell, fade(m, y - cell).0);
            let sides = [(base, one - fade, depth), (base + 1.0, fade, depth - one)];
            for (planes, (height, share, offset)) in self.sides.iter_mut().zip(sides) {
                planes.keys.store(m, top, m.with_bits(lattice.plane_key(cell + m.float(height))));
                planes.weights[0].store(m, top, share);
                planes.weights[1].store(m, top, share * offset);
            }
        }
    }
}

/// A side of a cell has `C` corners.
pub(super) fn paint<S: Simd, const D: usize, const C: usize, const SLOPED: bool>(
    m: Lanes<S>,
    fractal: Fractal,
    mut canvas: Canvas,
) {
    let (tile, layer) = (canvas.tile, fractal.layer());
    with_scratch(&OCTAVES, fractal.calls.len(), |octaves| {
        for left in (0..tile.columns).step_by(STRIP) {
            let columns = (tile.columns - left).min(STRIP);
            outlined!(m, fractal.lay::<S, D, C, SLOPED>(m, octaves, &tile, [left, columns]));
            outlined!(m, {
                let (mut canvas, multiplier) =
                    (canvas.reborrow(), m.uint(hash::CHANNEL[fractal.channel]));
                for top in (0..tile.rows).step_by(Tile::BAND) {
                    for at in vectors::<S>(columns) {
                        let pixels = band::<S, D, C, SLOPED>(m, octaves, multiplier, [at, top]);
                        canvas.put(m, layer, [left + at, top], pixels);
                    }
                }
            });
        }
    });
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
    for Octave { columns, sides } in octaves {
        let column = columns.load::<S, D, C>(m, at);
        for Planes { keys, weights } in sides {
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
