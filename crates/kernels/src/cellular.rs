//! Cellular noise (Worley 1996) in two and three dimensions.
//!
//! A feature may lie anywhere in its cell, so the usual search of three cells along each axis
//! misses some. Where one further out could win, this search goes on to five.

use crate::lattice::{Cell, Lattice};
use crate::noise::Sample;
use crate::{Machine, State, hash, math};

/// How distance is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Metric {
    /// In a straight line.
    Euclidean,
    /// The sum over the axes.
    Manhattan,
    /// The largest over the axes.
    Chebyshev,
}

impl Metric {
    /// Every metric.
    pub const ALL: [Self; 3] = [Self::Euclidean, Self::Manhattan, Self::Chebyshev];
    /// Their names, in the same order.
    pub const NAMES: [&str; 3] = ["euclidean", "manhattan", "chebyshev"];

    /// Adds one axis to a measure, which grows with distance and needs no root.
    #[inline(always)]
    pub fn extend<M: Machine>(self, m: M, measure: M::F, delta: M::F) -> M::F {
        match self {
            Self::Euclidean => m.fma(delta, delta, measure),
            Self::Manhattan => measure + m.abs(delta),
            Self::Chebyshev => m.max(measure, m.abs(delta)),
        }
    }

    /// The measure of a whole vector.
    #[inline(always)]
    pub fn measure<M: Machine, const D: usize>(self, m: M, v: [M::F; D]) -> M::F {
        apart!(m, {
            if self == Self::Euclidean {
                return m.dot(v, v);
            }
            let mut measure = m.abs(v[0]);
            for axis in 1..D {
                measure = self.extend(m, measure, v[axis]);
            }
            measure
        })
    }

    /// The distance that has this measure.
    #[inline(always)]
    pub fn distance<M: Machine>(self, m: M, measure: M::F) -> M::F {
        if self == Self::Euclidean { m.sqrt(measure) } else { measure }
    }

    /// The distance to a feature, and its slope as the point moves.
    #[inline(always)]
    fn sample<M: Machine, const D: usize>(self, m: M, feature: Found<M::F, D>) -> Sample<M::F, D> {
        apart!(m, {
            let (value, to) = (self.distance(m, feature.measure), feature.to);
            let slope = match self {
                Self::Euclidean => {
                    let inverse = m.div(m.float(-1.0), m.max(value, m.float(1e-12)));
                    per_axis!(D, axis => to[axis] * inverse)
                }
                Self::Manhattan => per_axis!(D, axis => -math::sign(m, to[axis])),
                Self::Chebyshev => per_axis!(D, axis => {
                    m.select(m.lt(m.abs(to[axis]), value), m.float(0.0), -math::sign(m, to[axis]))
                }),
            };
            Sample { value, slope }
        })
    }
}

/// Keeps features strictly inside their cells, so that a feature's cell is its floor.
const INSET: f64 = 1.0 - 1.0 / 4096.0;
/// More than any measure within the search.
const FAR: f64 = 64.0;

/// The feature of the cell with this key and this middle.
#[inline(always)]
pub fn feature<M: Machine, const D: usize>(
    m: M,
    key: M::U,
    jitter: M::F,
    middle: [M::F; D],
) -> [M::F; D] {
    apart!(m, {
        let spread = jitter * m.float(0.5 * INSET / hash::INT_RANGE);
        per_axis!(D, axis => m.fma(m.to_float(key * m.uint(hash::CHANNEL[axis])), spread, middle[axis]))
    })
}

#[derive(Clone, Copy)]
struct Found<F, const D: usize> {
    measure: F,
    to: [F; D],
}

impl<F: Copy, const D: usize> Found<F, D> {
    #[inline(always)]
    fn or_closer<M: Machine<F = F>>(self, m: M, other: Self) -> Self {
        apart!(m, {
            let closer = m.lt(other.measure, self.measure);
            let to = per_axis!(D, axis => m.select(closer, other.to[axis], self.to[axis]));
            Self { measure: m.min(self.measure, other.measure), to }
        })
    }
}

impl<F: Copy, const D: usize> State<F> for Found<F, D> {
    fn parts(&mut self) -> Vec<(&'static str, &mut [F])> {
        vec![("best", std::slice::from_mut(&mut self.measure)), ("toward", &mut self.to)]
    }
}

/// The two nearest features.
#[derive(Clone, Copy)]
pub struct Nearest<F, const D: usize>(Found<F, D>, Found<F, D>);

impl<F: Copy, const D: usize> State<F> for Nearest<F, D> {
    fn parts(&mut self) -> Vec<(&'static str, &mut [F])> {
        let names = ["first", "to_first", "second", "to_second"];
        let parts = self.0.parts().into_iter().chain(self.1.parts());
        names.into_iter().zip(parts.map(|(_, part)| part)).collect()
    }
}

/// The cells around one point.
pub struct Cellular<'a, M: Machine, const D: usize> {
    lattice: &'a Lattice<'a, M, D>,
    /// How distance is measured.
    pub metric: Metric,
    jitter: M::F,
    cell: Cell<M, D>,
    /// From the point to the middle of its cell.
    to_middle: [M::F; D],
}

impl<'a, M: Machine, const D: usize> Cellular<'a, M, D> {
    /// Finds the cell of `p`. `jitter` must be within [0, 1].
    #[inline(always)]
    pub fn locate(
        lattice: &'a Lattice<'a, M, D>,
        p: [M::F; D],
        jitter: M::F,
        metric: Metric,
    ) -> Self {
        let m = lattice.m;
        let cell = lattice.cell(p);
        let to_middle =
            m.vector("to_middle", per_axis!(D, axis => m.float(0.5) - cell.local[axis]));
        Self { lattice, metric, jitter, cell, to_middle }
    }

    /// Searches for the nearest feature, and for the next too if `second`.
    #[inline(always)]
    pub fn nearest(&self, second: bool) -> Nearest<M::F, D> {
        let m = self.lattice.m;
        let none = Found { measure: m.float(FAR), to: [m.float(0.0); D] };
        self.search(
            Nearest(none, none),
            #[inline(always)]
            |best| if second { best.1.measure } else { best.0.measure },
            #[inline(always)]
            |best, to| {
                let found = Found { measure: m.name("measure", self.metric.measure(m, to)), to };
                let wins = m.lt(found.measure, best.0.measure);
                let loser = Found {
                    measure: m.max(found.measure, best.0.measure),
                    to: per_axis!(D, axis => m.select(wins, best.0.to[axis], to[axis])),
                };
                Nearest(best.0.or_closer(m, found), best.1.or_closer(m, loser))
            },
        )
    }

    /// The distance to the nearest feature (0), the second nearest (1) or the border (2).
    #[inline(always)]
    pub fn distance(&self, nearest: &Nearest<M::F, D>, which: usize) -> Sample<M::F, D> {
        match which {
            0 => self.f1(nearest),
            1 => self.f2(nearest),
            _ => self.edge(nearest),
        }
    }

    #[inline(always)]
    fn f1(&self, nearest: &Nearest<M::F, D>) -> Sample<M::F, D> {
        self.metric.sample(self.lattice.m, nearest.0)
    }

    #[inline(always)]
    fn f2(&self, nearest: &Nearest<M::F, D>) -> Sample<M::F, D> {
        self.metric.sample(self.lattice.m, nearest.1)
    }

    /// The number in [0, 1) and the position of the nearest feature. Both come from its cell
    /// alone, so they are constant to the last bit.
    #[inline(always)]
    pub fn owner(&self, nearest: &Nearest<M::F, D>) -> (M::F, [M::F; D]) {
        let (m, cell) = (self.lattice.m, &self.cell);
        let owner = per_axis!(D, axis => cell.corner[axis] + m.floor(cell.local[axis] + nearest.0.to[axis]));
        let owner = m.vector("owner", owner);
        let key = self.lattice.key(owner);
        let feature = feature(m, key, self.jitter, [m.float(0.5); D]);
        (hash::unit(m, key), per_axis!(D, axis => owner[axis] + feature[axis]))
    }

    /// The distance to the border. Only Euclidean borders are planes; for the other metrics this
    /// is `(f2 - f1) / 2`, which is 0 on the border and never more than the distance to it.
    #[inline(always)]
    fn edge(&self, nearest: &Nearest<M::F, D>) -> Sample<M::F, D> {
        let m = self.lattice.m;
        let (f1, half) = (self.f1(nearest), m.float(0.5));
        if self.metric != Metric::Euclidean {
            let f2 = self.f2(nearest);
            let slope = per_axis!(D, axis => (f2.slope[axis] - f1.slope[axis]) * half);
            return Sample { value: (f2.value - f1.value) * half, slope };
        }
        let own = nearest.0.to;
        let border = self.search(
            Found { measure: m.float(FAR), to: [m.float(0.0); D] },
            // A bisector is at least half the difference of the two distances away.
            #[inline(always)]
            |best| {
                let reach = m.fma(best.measure, m.float(2.0), f1.value);
                reach * reach
            },
            #[inline(always)]
            |best, to| {
                let apart = m.vector("apart", per_axis!(D, axis => own[axis] - to[axis]));
                let squared = m.name("squared", m.dot(apart, apart));
                let inverse = m.div(m.float(1.0), m.sqrt(m.max(squared, m.float(1e-12))));
                let inward = m.vector("inward", per_axis!(D, axis => apart[axis] * inverse));
                let across = m.dot(per_axis!(D, axis => own[axis] + to[axis]), inward) * -half;
                // Features of different cells are further apart than this, thanks to the inset.
                let is_own = m.lt(squared, m.float(1e-9));
                let measure = m.name("across", m.select(is_own, m.float(FAR), across));
                best.or_closer(m, Found { measure, to: inward })
            },
        );
        Sample { value: m.max(border.measure, m.float(0.0)), slope: border.to }
    }

    /// Shows `visit` the vector to each feature whose measure may be under `limit`.
    #[inline(always)]
    fn search<S: State<M::F>>(
        &self,
        state: S,
        limit: impl Fn(&S) -> M::F,
        visit: impl Fn(S, [M::F; D]) -> S,
    ) -> S {
        let m = self.lattice.m;
        let (zero, one) = (m.float(0.0), m.float(1.0));
        // The margin keeps rounding from deciding whether a cell is visited.
        let reach = m.name("reach", m.fma(self.jitter, m.float(0.5), m.float(1e-3)));

        // One level of the nested loops: the cells along `axis` that are near enough.
        macro_rules! along {
            ($axis:expr, $state:ident, $steps:ident, $gap:ident, $is_new:expr, $inner:expr) => {
                m.outward(
                    2,
                    $state,
                    #[inline(always)]
                    |step, $state| {
                        let mut $steps = $steps;
                        $steps[$axis] = m.name(
                            "cells",
                            m.select(m.lt(zero, self.to_middle[$axis]), -step, step),
                        );
                        let clear =
                            m.max(m.abs($steps[$axis] + self.to_middle[$axis]) - reach, zero);
                        let $gap = m.name("gap", self.metric.extend(m, $gap, clear));
                        m.when(
                            m.lt($gap, limit(&$state)) & $is_new,
                            $state,
                            #[inline(always)]
                            |$state| $inner,
                        )
                    },
                )
            };
        }
        let (steps, gap, all) = ([zero; D], zero, m.truth(true));
        macro_rules! plane {
            ($state:ident, $steps:ident, $gap:ident, $is_new:expr) => {
                along!(1, $state, $steps, $gap, all, {
                    along!(0, $state, $steps, $gap, $is_new, visit($state, self.to_feature($steps)))
                })
            };
        }
        if D > 2 {
            return along!(D - 1, state, steps, gap, all, plane!(state, steps, gap, all));
        }

        // In a plane, testing the nine nearest cells would cost about as much as visiting them.
        let state = m.adjacent(
            state,
            #[inline(always)]
            |row, state| {
                m.adjacent(
                    state,
                    #[inline(always)]
                    |column, state| {
                        visit(state, self.to_feature(per_axis!(D, axis => [column, row][axis % 2])))
                    },
                )
            },
        );
        let farthest = Metric::Chebyshev;
        let margin = m.name("margin", m.float(2.0) - reach - farthest.measure(m, self.to_middle));
        m.when(
            m.lt(self.metric.measure(m, [margin]), limit(&state)),
            state,
            #[inline(always)]
            |state| plane!(state, steps, gap, m.lt(one, farthest.measure(m, steps))),
        )
    }

    #[inline(always)]
    fn to_feature(&self, steps: [M::F; D]) -> [M::F; D] {
        apart!(self.lattice.m, {
            let m = self.lattice.m;
            let key = self.lattice.neighbor_key(&self.cell, steps);
            let middle = per_axis!(D, axis => steps[axis] + self.to_middle[axis]);
            m.vector("to_feature", feature(m, key, self.jitter, middle))
        })
    }
}
