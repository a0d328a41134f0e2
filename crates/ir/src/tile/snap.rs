//! Moves jumps to the nearest that repeat. The arithmetic is IR, so it follows live parameters,
//! and folds away for constants.

use super::{Along, Fault, Jumps, Snap, Tiler, grain};
use crate::{Basis, Builder, Input, Kernel, Node, Numbers, Op, Reads, Value};
use matgraph_kernels::simplex;

/// Independent periods, each with its dual; see `matgraph_kernels::lattice::Period`.
#[derive(Default)]
struct Periods(Vec<[Value; 2]>);

impl Periods {
    /// The part of `v` at right angles to the periods so far (Gram-Schmidt).
    fn residual(&self, b: &mut Builder, v: Value) -> Value {
        self.split(b, v, false).1
    }

    /// How many of each period `v` holds, rounded if `whole`, and what is left of it.
    fn split(&self, b: &mut Builder, mut v: Value, whole: bool) -> (Vec<Value>, Value) {
        let mut counts = vec![v; self.0.len()];
        for (count, &[jump, dual]) in counts.iter_mut().zip(&self.0).rev() {
            *count = b.dot(v, dual);
            if whole {
                *count = b.round(*count);
            }
            let taken = b.mul(jump, *count);
            v = b.sub(v, taken);
        }
        (counts, v)
    }

    fn push(&mut self, b: &mut Builder, jump: Value) {
        let own = self.residual(b, jump);
        let squared = b.dot(own, own);
        let dual = b.div(own, squared);
        self.0.push([b.name(jump, "period"), b.name(dual, "period_dual")]);
    }
}

/// Rounds to whole steps. Components as large as `leading` keep at least one, so that a slow
/// pattern does not freeze.
fn nearest(b: &mut Builder, jump: Value, step: Value, leading: Value) -> Value {
    // Like any other value, it stays outside the loops that it does not depend on.
    let home = b.deepest_scope(&[jump, step, leading]);
    let outer = std::mem::replace(&mut b.scope, home);
    let arguments = [("period", jump), ("step", step), ("leading", leading)];
    let whole = b.function("snapped", arguments, &[], round_to_steps);
    b.scope = outer;
    whole
}

fn round_to_steps(b: &mut Builder, [jump, step, leading]: [Value; 3]) -> Value {
    let steps = b.div(jump, step);
    let (rounded, size) = (b.round(steps), b.abs(jump));
    let (sign, leads, whole) = (b.sign(steps), b.le(leading, size), b.abs(rounded));
    let (least, is_lost) = (b.select(leads, sign, 0.0), b.lt(whole, 0.5));
    let steps = b.select(is_lost, least, rounded);
    b.mul(steps, step)
}

fn largest(b: &mut Builder, magnitudes: impl IntoIterator<Item = Value>) -> Value {
    let sizes: Vec<_> = magnitudes.into_iter().map(|x| b.abs(x)).collect();
    sizes.into_iter().reduce(|a, c| b.max(a, c)).unwrap_or_else(|| b.float(0.0))
}

fn length(v: Numbers) -> f64 {
    v.iter().map(|x| x * x).sum::<f64>().sqrt()
}

impl Tiler<'_> {
    /// A uniform value at the default parameters, on the first trip of its loops. With `generic`,
    /// a parameter that happens to be 0 is taken as 1, to learn the structure that it may give.
    fn nominal(&mut self, value: Value, generic: bool) -> Numbers {
        let params = self.params;
        let leaf = |node: &Node| {
            Some(match node.op {
                Op::Param(index) => {
                    params[index].default.map(|x| if generic && x == 0.0 { 1.0 } else { x })
                }
                Op::Field(_) => [1.0; 4],
                _ => [0.0; 4],
            })
        };
        let b = &self.rebuild.b;
        let mut numbers = b
            .evaluate_uniform(value, &mut self.nominal[usize::from(generic)], leaf)
            .unwrap_or_default();
        numbers[b.width(value)..].fill(0.0);
        numbers
    }

    /// Makes each component of `x` jump by multiples of `step`.
    pub(super) fn snap_components(&mut self, x: Value, jumps: &mut Jumps, step: Value) -> Value {
        let size = self
            .rebuild
            .b
            .constant(step)
            .filter(|_| self.rebuild.b.width(step) == 1)
            .map(|step| step[0].abs());
        if matches!((jumps.grain, size), (Some(grain), Some(size)) if grain::is_multiple(grain, size))
        {
            return x;
        }
        let (hard, b) = (self.hard_jumps(jumps), &mut self.rebuild.b);
        let in_space =
            largest(b, hard.iter().filter(|(axis, _)| *axis != Along::Time).map(|&(_, jump)| jump));
        let zero = b.float(0.0);
        let snapped: Vec<_> = hard
            .iter()
            .map(|&(axis, jump)| {
                (axis, nearest(b, jump, step, if axis == Along::Time { zero } else { in_space }))
            })
            .collect();
        jumps.grain = size;
        self.retarget(x, jumps, &snapped, size.unwrap_or(1.0), None)
    }

    /// Makes a position jump by lattice vectors. Returns it, and the operands that wrap the kernel.
    pub(super) fn snap_lattice(
        &mut self,
        p: Value,
        jumps: &mut Jumps,
        kernel: Kernel,
    ) -> Result<(Value, Vec<Value>), Fault> {
        self.check_drift(jumps, kernel)?;
        let mut hard = self.hard_jumps(jumps);
        // Of two parallel jumps, the shorter must become the period.
        if let [(Along::U, u), (Along::V, v), ..] = hard[..]
            && length(self.nominal(v, true)) < length(self.nominal(u, true))
        {
            hard.swap(0, 1);
        }
        let is_whole = jumps.grain.is_some_and(|grain| grain::is_multiple(grain, 1.0));
        let (mut periods, mut unsnapped, mut snapped) =
            (Periods::default(), Periods::default(), Vec::new());
        for (axis, jump) in hard {
            let b = &mut self.rebuild.b;
            let (components, one) = (b.components(jump), b.float(1.0));
            let leading = largest(b, components);
            let mut whole = if is_whole { jump } else { nearest(b, jump, one, leading) };
            let is_new =
                self.is_independent(&unsnapped, jump) && self.is_independent(&periods, whole);
            let b = &mut self.rebuild.b;
            if is_new {
                unsnapped.push(b, jump);
                periods.push(b, whole);
            } else {
                // The same count of periods in every octave keeps a drift rigid.
                let counts = unsnapped.split(b, jump, true).0;
                let none = b.zero(b.ty(jump));
                whole = counts
                    .iter()
                    .zip(&periods.0)
                    .fold(none, |sum, (&count, period)| b.mul_add(period[0], count, sum));
            }
            snapped.push((axis, whole));
        }
        jumps.grain = Some(1.0);
        Ok((self.retarget(p, jumps, &snapped, 1.0, Some(kernel)), periods.0.concat()))
    }

    fn is_independent(&mut self, periods: &Periods, jump: Value) -> bool {
        let residual = periods.residual(&mut self.rebuild.b, jump);
        length(self.nominal(residual, true)) > 1e-4 * length(self.nominal(jump, true))
    }

    /// A jump at the default parameters, as the author's position has it.
    fn as_written(&mut self, jump: Value, kernel: Option<Kernel>) -> Numbers {
        let (mut numbers, dimensions) = (self.nominal(jump, false), self.rebuild.b.width(jump));
        if kernel == Some(Kernel::Noise(Basis::Simplex)) {
            let shift = numbers.iter().sum::<f64>() * simplex::unskew(dimensions);
            numbers[..dimensions].iter_mut().for_each(|x| *x -= shift);
        }
        numbers
    }

    /// Time may move a noise along the axes that space moves it along only by whole tiles.
    fn check_drift(&mut self, jumps: &Jumps, kernel: Kernel) -> Result<(), Fault> {
        let [u, v, z, mut drift] = jumps
            .along
            .map(|jump| jump.map_or([0.0; 4], |jump| self.as_written(jump, Some(kernel))));
        let (scale, tolerance) = (length(u).max(length(v)).max(length(z)), 1e-4 * length(drift));
        for axis in
            (0..4).filter(|&axis| [u, v, z].iter().all(|jump| jump[axis].abs() <= 1e-4 * scale))
        {
            drift[axis] = 0.0;
        }
        if self.is_hard[Along::U as usize] {
            let b = &mut Builder::default();
            let mut tiles = Periods::default();
            for jump in [u, v] {
                let jump = b.floats(&jump);
                tiles.push(b, jump);
            }
            let whole = b.floats(&drift);
            let rest = tiles.split(b, whole, true).1;
            drift = b.constant(rest).unwrap_or(drift);
        }
        if length(drift) > tolerance {
            Err(self.fault(Along::Time, super::Reason::Drift))
        } else {
            Ok(())
        }
    }

    /// Changes the jumps of `x` to `snapped`, by adding the difference times a coordinate that
    /// jumps by 1.
    fn retarget(
        &mut self,
        x: Value,
        jumps: &mut Jumps,
        snapped: &[(Along, Value)],
        step: f64,
        kernel: Option<Kernel>,
    ) -> Value {
        let stairs = self.stairs(x, jumps);
        let mut moved = x;
        for &(axis, new) in snapped {
            let Some(old) = jumps.along[axis as usize] else { continue };
            let [from, to] = [old, new].map(|jump| self.as_written(jump, kernel));
            let differs =
                length(std::array::from_fn(|index| to[index] - from[index])) > 1e-6 * length(from);
            if differs {
                let (from, to) = (length(from) / step, length(to) / step);
                self.snaps.push(Snap { site: self.rebuild.b.site, along: axis, from, to });
            }
            let b = &mut self.rebuild.b;
            if differs || b.constant(old).is_none() {
                let coordinate =
                    stairs[axis as usize].unwrap_or_else(|| coordinate(b, x, axis, self.seconds));
                let change = b.sub(new, old);
                let change = b.name(change, "snap");
                moved = b.mul_add(change, coordinate, moved);
                jumps.along[axis as usize] = Some(new).filter(|&new| !b.is(new, 0.0));
            }
        }
        moved
    }

    /// A value that is constant within cells must stay so, so its coordinates come from itself.
    fn stairs(&mut self, x: Value, jumps: &Jumps) -> [Option<Value>; 4] {
        let (mut stairs, mut periods, hard) =
            ([None; 4], Periods::default(), self.hard_jumps(jumps));
        for &(_, jump) in &hard {
            if jumps.slides || !self.is_independent(&periods, jump) {
                return stairs;
            }
            periods.push(&mut self.rebuild.b, jump);
        }
        for ((axis, _), count) in
            hard.into_iter().zip(periods.split(&mut self.rebuild.b, x, false).0)
        {
            stairs[axis as usize] = Some(count);
        }
        stairs
    }
}

/// The input that jumps by 1 along an axis, from the space that `x` is in.
fn coordinate(b: &mut Builder, x: Value, axis: Along, seconds: f64) -> Value {
    if axis == Along::Time {
        let time = b.input(Input::Time);
        return b.div(time, seconds);
    }
    let space = b.input(if b[x].reads.any(Reads::UV) { Input::Uv } else { Input::Position });
    b.component(space, axis as usize)
}
