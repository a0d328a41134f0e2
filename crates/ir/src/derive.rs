//! Forward-mode differentiation, on demand, within the graph that is being built.
//!
//! The same chain rule carries gradients, pixel footprints, lost variance and tiling periods.
//! Kernels give their own gradients; for higher orders the traced kernel is differentiated.

use crate::walk::three;
use crate::{
    Axis, Builder, Field, Input, Kernel, Kind, Op, Operand, Prim, Reads, ScopeKind, Value,
};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::f64::consts::LN_2;

/// The slope of a root, a logarithm or a power below 1 is limited to this near its cusp.
const STEEPEST_CUSP: f64 = 1e6;

/// A derivative; `None` where it is known to be zero.
pub(crate) type Tangent = Option<Value>;

/// `root` and what it needs, operands first. `operands` gives none for a value that is left out.
pub(crate) fn needed(
    root: Value,
    mut operands: impl FnMut(Value) -> Option<SmallVec<[Value; 4]>>,
) -> Vec<Value> {
    let Some(first) = operands(root) else { return Vec::new() };
    let (mut seen, mut found) =
        (FxHashSet::with_capacity_and_hasher(24, FxBuildHasher), vec![root]);
    let mut pending = SmallVec::<[_; 32]>::from_slice(&first);
    seen.insert(root);
    while let Some(value) = pending.pop() {
        if seen.insert(value)
            && let Some(operands) = operands(value)
        {
            found.push(value);
            pending.extend_from_slice(&operands);
        }
    }
    found.sort_unstable();
    found
}

/// Whether a value can have a derivative when the inputs in `moved` change.
fn can_move(b: &Builder, value: Value, moved: Reads) -> bool {
    b[value].reads.any(moved) && b.ty(value).kind == Kind::Float && !matches!(b[value].op, Op::Hold)
}

/// The one argument through which the result of a function depends on space, if there is only one.
///
/// Such a function is differentiated along that argument, once for all axes. A fractal then sums
/// its kernel's gradients as they are, and the warp before it is applied to the sum alone.
fn sole_argument(b: &Builder, result: Value) -> Option<Value> {
    let Op::Exit(function) = b[result].op else { return None };
    let ScopeKind::Function(_) = b[function] else { return None };
    let (mut arguments, mut is_complete) = (Vec::new(), true);
    needed(b[result].args[0], |value| {
        let node = &b[value];
        if !can_move(b, value, Reads::SPACE) || b[b.source(value)].op == Op::Hold {
            return None;
        }
        if node.op == Op::Enter(function) || b.depth(node.scope) < b.depth(function) {
            arguments.push(value);
            return None;
        }
        is_complete &= !matches!(node.op, Op::Carry(_)) || b.nexts.contains_key(&value);
        Some(b.dependencies(value).collect())
    });
    match arguments[..] {
        [only] if is_complete && b[only].op == Op::Enter(function) => Some(only),
        _ => None,
    }
}

/// The derivatives made so far.
#[derive(Default)]
pub(crate) struct Derivatives {
    known: FxHashMap<(Value, Axis), Tangent>,
    /// Kernel fields spelt out in primitives.
    traced: FxHashMap<Value, Value>,
    sole_arguments: FxHashMap<Value, Option<Value>>,
    /// Carried values that read space only through holds, such as a sum of lost variances.
    pub still: FxHashSet<Value>,
    /// Values that read only one of `uv` and `position`, and are differentiated along it anyway. Their
    /// screen derivatives follow from that, which saves a further pair of tangents for all that they read.
    pub sloped: FxHashMap<Value, Input>,
    /// Carried values whose tangents still need a next.
    unfinished: Vec<(Value, Axis)>,
}

impl Derivatives {
    /// The derivative of a value, as a value of the same type.
    pub fn of(&mut self, b: &mut Builder, root: Value, axis: Axis) -> Value {
        let moved = match axis {
            Axis::Uv(_) => Reads::UV,
            Axis::Position(_) => Reads::POSITION,
            Axis::Screen(_) | Axis::Argument(..) => Reads::SPACE,
        };
        let place = (b.scope, b.site);
        let is_inside = |value: Value| !matches!(axis, Axis::Argument(of, _) if b.depth(b[value].scope) < b.depth(b[of].scope));
        let open = needed(root, |value| {
            if !can_move(b, value, moved)
                || !is_inside(value)
                || self.known.contains_key(&(value, axis))
            {
                return None;
            }
            if matches!(axis, Axis::Screen(_)) && self.sloped.contains_key(&value) {
                return Some(SmallVec::new());
            }
            Some(b[self.sole_argument(b, value).unwrap_or(value)].operands())
        });
        for value in open {
            (b.scope, b.site) = (b[value].scope, b[value].site);
            let tangent = self.tangent(b, value, axis).filter(|&tangent| !b.is(tangent, 0.0));
            if let Some(tangent) = tangent {
                b.name_after(tangent, value, suffix(axis));
            }
            self.known.insert((value, axis), tangent);
        }
        (b.scope, b.site) = place;
        self.get(root, axis).unwrap_or_else(|| b.zero(b.ty(root)))
    }

    /// Completes the loops that have gained tangents. Call it once every next is set.
    pub fn finish(&mut self, b: &mut Builder) {
        // In order, since a second derivative needs the next of the first.
        let mut done = 0;
        while let Some(&(carry, axis)) = self.unfinished.get(done) {
            let next = self.of(b, b.next(carry), axis);
            b.set_next(self.get(carry, axis).expect("an unfinished carry has a tangent"), next);
            done += 1;
        }
    }

    fn sole_argument(&mut self, b: &Builder, value: Value) -> Option<Value> {
        let Op::Exit(_) = b[value].op else { return None };
        *self.sole_arguments.entry(value).or_insert_with(|| sole_argument(b, value))
    }

    fn get(&self, value: Value, axis: Axis) -> Tangent {
        self.known.get(&(value, axis)).copied().flatten()
    }

    fn tangent(&mut self, b: &mut Builder, value: Value, axis: Axis) -> Tangent {
        let node = b[value].unnamed();
        match node.op {
            Op::Input(input) => Some(seed(b, input, axis)),
            _ if let Axis::Argument(of, index) = axis
                && of == value =>
            {
                Some(unit(b, node.ty.width, index))
            }
            _ if let (Axis::Screen(_), Some(&space)) = (axis, self.sloped.get(&value)) => {
                Some(self.through_space(b, value, space, axis))
            }
            _ if let Some(argument) = self.sole_argument(b, value) => {
                self.through(b, value, argument, axis)
            }
            Op::Field(field) => self.field(b, value, field, axis),
            Op::Carry(_) if self.still.contains(&value) => None,
            Op::Carry(scope) => {
                let first = self.get(node.args[0], axis).unwrap_or_else(|| b.zero(node.ty));
                self.unfinished.push((value, axis));
                Some(b.carry_reading(scope, first, node.reads))
            }
            _ => {
                let tangents: SmallVec<[_; 4]> =
                    node.args.iter().map(|&arg| self.get(arg, axis)).collect();
                chain(b, value, &tangents)
            }
        }
    }

    fn through_space(&mut self, b: &mut Builder, value: Value, space: Input, axis: Axis) -> Value {
        let step = seed(b, space, axis);
        let slopes: Vec<_> =
            (0..b.width(step)).map(|index| self.of(b, value, Axis::along(space, index))).collect();
        if b.width(value) == 1 {
            let gradient = b.construct(&slopes);
            return b.dot(gradient, step);
        }
        let (steps, zero) = (b.components(step), b.zero(b.ty(value)));
        slopes.into_iter().zip(steps).fold(zero, |sum, (slope, step)| b.mul_add(slope, step, sum))
    }

    /// The chain rule at the edge of a function.
    fn through(&mut self, b: &mut Builder, result: Value, argument: Value, axis: Axis) -> Tangent {
        let (moved, function) = (self.get(b[argument].args[0], axis)?, b[argument].scope);
        let mut sum = b.zero(b.ty(result));
        for (index, moved) in b.components(moved).into_iter().enumerate() {
            let inside = self.of(b, b[result].args[0], Axis::Argument(argument, index));
            let slope = b.exit(function, inside);
            sum = b.mul_add(slope, moved, sum);
        }
        Some(sum)
    }

    fn field(&mut self, b: &mut Builder, value: Value, field: Field, axis: Axis) -> Tangent {
        let call = b[value].args[0];
        let (Op::Kernel(kernel), args) = (b[call].op, b[call].args.clone()) else {
            unreachable!("a field is of a call")
        };
        let jitter_moves =
            matches!(kernel, Kernel::Cellular(_)) && self.get(args[2], axis).is_some();
        match field {
            Field::Id => None,
            Field::Center if !jitter_moves => None,
            Field::Value(index) if !jitter_moves => {
                let (moved, slope) = (self.get(args[0], axis)?, b.field(call, Field::Slope(index)));
                Some(b.dot(slope, moved))
            }
            _ => {
                let traced =
                    *self.traced.entry(value).or_insert_with(|| spell_out(b, kernel, &args, field));
                Some(self.of(b, traced, axis))
            }
        }
    }
}

fn spell_out(b: &mut Builder, kernel: Kernel, args: &[Value], field: Field) -> Value {
    let name = format!("{}_curvature", kernel.name(b.width(args[0])));
    let scope = b.open(ScopeKind::Function(name.into()));
    let mut entered = Vec::new();
    for (index, &arg) in args.iter().enumerate() {
        entered.push(b.argument(scope, arg, kernel.operand_name(index)));
    }
    let result = b.trace_kernel(kernel, &entered, &[field])[0];
    b.close(scope);
    b.exit(scope, result)
}

fn suffix(axis: Axis) -> &'static str {
    match axis {
        Axis::Uv(index) => ["du", "dv"][index],
        Axis::Position(index) => ["dpx", "dpy", "dpz"][index],
        Axis::Screen(index) => ["dx", "dy"][index],
        Axis::Argument(_, index) => ["by_x", "by_y", "by_z", "by_w"][index],
    }
}

fn seed(b: &mut Builder, input: Input, axis: Axis) -> Value {
    match (input, axis) {
        (Input::Uv, Axis::Screen(index)) => b.input([Input::UvDx, Input::UvDy][index]),
        (_, Axis::Screen(index)) => b.input([Input::PositionDx, Input::PositionDy][index]),
        (_, Axis::Uv(index) | Axis::Position(index) | Axis::Argument(_, index)) => {
            unit(b, input.ty().width, index)
        }
    }
}

/// The unit vector along one axis.
pub(crate) fn unit(b: &mut Builder, width: usize, axis: usize) -> Value {
    b.floats(&[0, 1, 2, 3].map(|component| f64::from(component == axis))[..width])
}

/// How `value` changes when its operands change by `tangents`. Inputs, kernels and carried
/// values are the caller's business.
pub(crate) fn chain(b: &mut Builder, value: Value, tangents: &[Tangent]) -> Tangent {
    let node = b[value].unnamed();
    if node.ty.kind != Kind::Float || tangents.iter().all(Option::is_none) {
        return None;
    }
    let mut d: SmallVec<[Value; 4]> = node
        .args
        .iter()
        .zip(tangents)
        .map(|(&arg, tangent)| tangent.unwrap_or_else(|| b.zero(b.ty(arg))))
        .collect();
    let tangent = match node.op {
        Op::Prim(prim) => primitive(b, prim, &node.args, value, &d)?,
        Op::Dot if node.args[0] == node.args[1] && d[0] == d[1] => {
            let half = b.dot(node.args[0], d[0]);
            b.mul(half, 2.0)
        }
        Op::Dot => {
            let (left, right) = (b.dot(d[0], node.args[1]), b.dot(node.args[0], d[1]));
            b.add(left, right)
        }
        // A constant is more use folded than passed in, and a guard needs only the value.
        Op::Enter(scope)
            if b.constant(d[0]).is_some() || matches!(b[scope], ScopeKind::Guard(_)) =>
        {
            d[0]
        }
        Op::Construct | Op::Swizzle(_) | Op::Enter(_) | Op::Exit(_) => b.push(node.op, &d, node.ty),
        Op::Merge(_) => {
            d[0] = node.args[0];
            b.push(node.op, &d, node.ty)
        }
        Op::Within => d[0],
        _ => return None,
    };
    Some(b.splat(tangent, node.ty.width))
}

fn primitive(
    b: &mut Builder,
    prim: Prim,
    args: &[Value],
    result: Value,
    tangents: &[Value],
) -> Tangent {
    use Prim::*;
    let ([x, y, z], [dx, dy, dz]) = (three(args), three(tangents));
    Some(match prim {
        Sub if b.is(dx, 0.0) => scaled(b, -1.0, dy),
        Add | Sub => b.prim(prim, tangents),
        Neg => scaled(b, -1.0, dx),
        Fract | Finite => dx,
        Mul if x == y && dx == dy => {
            let doubled = scaled(b, 2.0, dx);
            scaled(b, x, doubled)
        }
        Mul => {
            let (left, right) = (scaled(b, y, dx), scaled(b, x, dy));
            b.add(left, right)
        }
        Div => {
            let stretch = b.mul(result, dy);
            let change = b.sub(dx, stretch);
            // Every axis shares this division.
            let inverse = b.div(1.0, y);
            b.mul(inverse, change)
        }
        Mod => {
            let whole = b.sub(result, x);
            let laps = b.div(whole, y);
            let change = b.mul_add(laps, dy, dx);
            let (sign, zero) = (b.sign(y), b.float(0.0));
            let is_void = b.prim(Eq, &[sign, zero]);
            b.select(is_void, 0.0, change)
        }
        Min | Max => {
            let is_first = if prim == Min { b.le(x, y) } else { b.le(y, x) };
            if !b.is(dy, 0.0) {
                return Some(b.select(is_first, dx, dy));
            }
            let gate = b.select(is_first, 1.0, 0.0);
            scaled(b, gate, dx)
        }
        Clamp => {
            let (is_low, raised) = (b.lt(x, y), b.max(x, y));
            let (is_high, free) = (b.lt(z, raised), b.select(is_low, dy, dx));
            b.select(is_high, dz, free)
        }
        Mix => {
            let (ends, span) = (b.mix(dx, dy, z), b.sub(y, x));
            b.mul_add(span, dz, ends)
        }
        Select => b.select(x, dy, dz),
        Abs | Sqrt | Exp2 | Log2 | Sin | Cos => {
            let slope = slope(b, prim, x, result);
            scaled(b, slope, dx)
        }
        Pow => {
            let (lowered, is_cusp) = (b.sub(y, 1.0), b.lt(y, 1.0));
            let power = b.pow(x, lowered);
            let free = b.mul(y, power);
            let limited = b.clamp(free, -STEEPEST_CUSP, STEEPEST_CUSP);
            let (slope, size) = (b.select(is_cusp, limited, free), b.abs(x));
            let (logarithm, scaled) = (b.log2(size), b.mul(dy, LN_2));
            let growth = b.mul(logarithm, scaled);
            let growth = b.mul(result, growth);
            b.mul_add(slope, dx, growth)
        }
        Atan2 => {
            let (up, across, squared) = (b.mul(y, dx), b.mul(x, dy), b.mul(x, x));
            let (turn, squared) = (b.sub(up, across), b.mul_add(y, y, squared));
            b.div(turn, squared)
        }
        SmoothStep => {
            let (past, width) = (b.sub(z, x), b.sub(y, x));
            let t = b.div(past, width);
            let t = b.clamp(t, 0.0, 1.0);
            let (edge, rest, steepness) = (b.mix(dx, dy, t), b.sub(1.0, t), b.div(6.0, width));
            let (hump, change) = (b.mul(t, rest), b.sub(dz, edge));
            let slope = b.mul(hump, steepness);
            b.mul(slope, change)
        }
        _ => return None,
    })
}

/// `factor * tangent`. Along a chain of such steps the factors are multiplied first, since their
/// product is the same for every axis. Uniform ones stay with a kernel's slope, where the CPU
/// engine applies them for nothing.
fn scaled(b: &mut Builder, factor: impl Operand, tangent: Value) -> Value {
    let factor = factor.value(b);
    let Some((earlier, base)) =
        product(b, tangent).filter(|product| b.width(product.0) == b.width(factor))
    else {
        return b.mul(factor, tangent);
    };
    let is_uniform = !b[factor].reads.any(Reads::SPACE);
    if is_uniform && is_scaled_slope(b, base) {
        let base = scaled(b, factor, base);
        b.mul(earlier, base)
    } else if !is_uniform && is_scaled_slope(b, tangent) {
        b.mul(factor, tangent)
    } else {
        let both = b.mul(earlier, factor);
        b.mul(both, base)
    }
}

fn product(b: &Builder, value: Value) -> Option<(Value, Value)> {
    (b[value].op == Op::Prim(Prim::Mul)).then(|| (b[value].args[0], b[value].args[1]))
}

fn is_scaled_slope(b: &Builder, value: Value) -> bool {
    product(b, value).is_some_and(|(factor, slope)| {
        let is_component =
            matches!(b[slope].op, Op::Swizzle(_)) && matches!(b[b[slope].args[0]].op, Op::Field(_));
        is_component && !b[factor].reads.any(Reads::SPACE)
    })
}

fn slope(b: &mut Builder, prim: Prim, x: Value, result: Value) -> Value {
    match prim {
        Prim::Abs => b.sign(x),
        Prim::Exp2 => b.mul(result, LN_2),
        Prim::Sin => b.cos(x),
        Prim::Cos => {
            let sine = b.sin(x);
            b.neg(sine)
        }
        _ => {
            let slope = if prim == Prim::Sqrt { b.div(0.5, result) } else { b.div(1.0 / LN_2, x) };
            b.clamp(slope, 0.0, STEEPEST_CUSP)
        }
    }
}
