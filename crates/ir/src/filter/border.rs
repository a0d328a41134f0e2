//! Borders between cells, where a value jumps and no formula averages it.
//!
//! Half way between two ids is a third id, with a colour that neither cell has. So all that follows
//! from an id is computed for both sides of the border, and only the results are blended.

use super::{Filter, Mode, Operands};
use crate::{Axis, Builder, Field, Kernel, Kind, Metric, Op, ScopeKind, Value};

/// The second value of a pixel that a border may cross.
#[derive(Clone, Copy)]
pub(super) struct Border {
    beyond: Value,
    /// The part of the pixel that is beyond the border.
    share: Value,
    /// The share as it was first made, before it entered or left any function.
    origin: Value,
}

impl Border {
    pub fn new(beyond: Value, share: Value) -> Self {
        Self { beyond, share, origin: share }
    }

    pub fn blend(self, b: &mut Builder, own: Value) -> Value {
        b.mix(own, self.beyond, self.share)
    }
}

impl Builder {
    /// See [`Op::Border`].
    pub fn border(&mut self, own: Value, beyond: Value, share: Value) -> Value {
        self.push(Op::Border, &[own, beyond, share], self.ty(own))
    }

    /// A position just beyond the border that `p` is `edge` away from, and the share of the pixel
    /// that lies there.
    pub fn across(&mut self, p: Value, edge: Value) -> [Value; 2] {
        across(self, p, edge, |b, x, axis| b.derivative(x, axis))
    }
}

fn across(
    b: &mut Builder,
    p: Value,
    edge: Value,
    mut derivative: impl FnMut(&mut Builder, Value, Axis) -> Value,
) -> [Value; 2] {
    let (mut inward, mut squared) = (b.zero(b.ty(p)), b.float(0.0));
    for axis in [0, 1].map(Axis::Screen) {
        let (step, rise) = (derivative(b, p, axis), derivative(b, edge, axis));
        (inward, squared) = (b.mul_add(step, rise, inward), b.mul_add(rise, rise, squared));
    }
    let width = b.sqrt(squared);
    let share = spill(b, edge, width);
    let pixels = b.sub(share, 0.55);
    let scale = b.div(pixels, width);
    let shift = b.mul(inward, scale);
    let shift = b.hold(shift);
    [b.add(p, shift), b.hold(share)]
}

/// The part of a box of this width that is more than `edge` to one side of its middle.
fn spill(b: &mut Builder, edge: Value, width: Value) -> Value {
    let half = b.mul(width, 0.5);
    let past = b.sub(half, edge);
    let past = b.max(past, 0.0);
    let spill = b.div(past, width);
    let spill = b.within(spill, 0.0, 1.0);
    b.name(spill, "spill")
}

impl Filter<'_> {
    /// The border of the id that this call gives.
    pub(super) fn border_of_id(&mut self, call: Value) -> Option<Border> {
        let node = self.rebuild.b[call].clone();
        let (Op::Kernel(kernel), mut args) = (node.op, node.args) else { return None };
        let share;
        (args[0], share) = match kernel {
            Kernel::Cellular(metric) => self.across_cells(call, metric),
            _ => self.across_grid(args[0]),
        };
        let b = &mut self.rebuild.b;
        // A cell's id is the hash of the square that its feature is in, which needs no search.
        let beyond = if kernel == Kernel::Cellular(Metric::Euclidean) {
            args.remove(2);
            b.kernel(Kernel::Hash, &args)
        } else {
            b.kernel(kernel, &args)
        };
        let beyond = b.field(beyond, Field::Id);
        (!b.is(share, 0.0)).then(|| Border::new(beyond, b.hold(share)))
    }

    /// A position in the square that has most of the rest of the pixel, and its share.
    fn across_grid(&mut self, p: Value) -> (Value, Value) {
        let none = self.rebuild.b.float(0.0);
        let (width, b) = (self.width_with(p, none), &mut self.rebuild.b);
        let within = b.fract(p);
        let (rest, is_low) = (b.sub(1.0, within), b.lt(within, 0.5));
        let (edges, outward) = (b.min(within, rest), b.select(is_low, -0.5, 0.5));
        let spills = spill(b, edges, width);
        let each = b.components(spills);
        let share = each[1..].iter().fold(each[0], |most, &next| b.max(most, next));
        // Borders of two axes may coincide, and then rounding must not pick one of them.
        let nearly = b.mul(share, 0.99);
        let is_most = b.le(nearly, spills);
        let step = b.select(is_most, outward, 0.0);
        (b.add(p, step), share)
    }

    /// A position in the cell of the second nearest feature, and its share. In the Euclidean
    /// metric that is the feature itself.
    fn across_cells(&mut self, call: Value, metric: Metric) -> (Value, Value) {
        let b = &mut self.rebuild.b;
        let (p, [f1, f2]) = (b[call].args[0], [0, 1].map(|rank| b.field(call, Field::Value(rank))));
        let gap = b.sub(f2, f1);
        let [beyond, share] = across(b, p, gap, |b, x, axis| self.derivatives.of(b, x, axis));
        if metric != Metric::Euclidean {
            return (beyond, share);
        }
        let away = b.field(call, Field::Slope(1));
        let arm = b.mul(away, f2);
        (b.sub(p, arm), share)
    }

    /// The operands of `value` in the pixel's own cell, and beyond the first border among them if
    /// it can carry that. Every other border is blended here.
    pub(super) fn sides(
        &mut self,
        value: Value,
        needs: &[(Value, Mode)],
    ) -> (Operands, Option<(Operands, Border)>) {
        let source = self.rebuild.source;
        let carries = match source[value].op {
            Op::Enter(scope) | Op::Exit(scope) => matches!(source[scope], ScopeKind::Function(_)),
            Op::Carry(_) | Op::Merge(_) | Op::Border => false,
            _ => source.ty(value).kind != Kind::Uint,
        };
        let (mut own, mut beyond, mut carried) = (Operands::new(), Operands::new(), None);
        for &(operand, mode) in needs {
            let [near, far] = match self.borders.get(&self.key(operand, mode)) {
                Some(border)
                    if carries && carried.get_or_insert(*border).origin == border.origin =>
                {
                    [self.copy_of(operand, mode), border.beyond]
                }
                _ => [self.blended(operand, mode); 2],
            };
            own.push(near);
            beyond.push(far);
        }
        (own, carried.map(|border| (beyond, border)))
    }

    /// The border of a value that `op` makes `beyond` there, given that of its operands.
    pub(super) fn follow(&mut self, border: Border, op: Op, beyond: Value) -> Border {
        let b = &mut self.rebuild.b;
        let share = match op {
            Op::Enter(scope) => b.argument(scope, border.share, "share"),
            Op::Exit(scope) => match b[border.share].op {
                Op::Enter(own) if own == scope => b[border.share].args[0],
                _ => b.exit(scope, border.share),
            },
            _ => border.share,
        };
        Border { beyond, share, ..border }
    }

    /// The copy of a value, blended across its border.
    pub(super) fn blended(&mut self, value: Value, mode: Mode) -> Value {
        let own = self.copy_of(value, mode);
        let border = self.borders.get(&self.key(value, mode));
        border.map_or(own, |border| border.blend(&mut self.rebuild.b, own))
    }
}
