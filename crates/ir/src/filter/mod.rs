//! The pass that resolves derivatives and antialiasing.
//!
//! Noises fade by themselves, in terms of [`Builder::footprint`]. This pass gives footprints their
//! values, and replaces steps, comparisons, sawteeth and sines by their averages over a pixel.

mod border;
mod constant;
mod edges;
mod mode;
mod spread;

use crate::derive::Derivatives;
use crate::rebuild::Rebuild;
use crate::{Axis, Builder, Field, Graph, Input, Kind, Loss, Op, Prim, Reads, Value};
use border::Border;
use edges::{BOX_VARIANCE, Rise};
pub(crate) use mode::Mode;
use mode::Modes;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spread::Spread;

type Operands = SmallVec<[Value; 4]>;

/// Copies what `roots` need into a graph without placeholders.
pub(crate) fn resolve(source: &Graph, roots: &[(Value, Mode)]) -> (Builder, Vec<Value>) {
    let mut pass = Filter {
        modes: Modes::new(source),
        rebuild: Rebuild::new(source),
        copies: vec![Default::default(); source.size()],
        coverage: FxHashMap::default(),
        borders: FxHashMap::default(),
        derivatives: Derivatives::default(),
        spread: Spread::default(),
    };
    let demanded = pass.demand(roots);
    let sloped = [Input::Uv, Input::Position]
        .map(|space| (space, pass.demand(&pass.sloped_along(space, &demanded))));
    pass.rebuild.b.reserve(2 * demanded.iter().filter(|&&modes| modes != 0).count());
    let mut carries = Vec::new();
    for value in source.values() {
        for mode in Mode::all_in(demanded[value.index()]) {
            let copy = pass.value(value, mode);
            pass.copies[value.index()][mode as usize] = pass.rebuild.keep_name(value, copy);
            if matches!(source[value].op, Op::Carry(_)) {
                carries.push((source.next(value), mode, copy));
                pass.derivatives.still.extend((!pass.modes.moves(value)).then_some(copy));
            }
            for (space, sloped) in &sloped {
                if sloped[value.index()] >> mode as u8 & 1 == 1 && pass.goes_by(*space, value) {
                    pass.derivatives.sloped.insert(copy, *space);
                }
            }
        }
        for (next, mode, carry) in carries.extract_if(.., |carry| carry.0 <= value) {
            let next = pass.blended(next, mode);
            pass.rebuild.b.set_next(carry, next);
        }
    }
    pass.derivatives.finish(&mut pass.rebuild.b);
    let roots = roots.iter().map(|&(value, mode)| pass.blended(value, mode)).collect();
    (pass.rebuild.b, roots)
}

struct Filter<'a> {
    modes: Modes<'a>,
    rebuild: Rebuild<'a>,
    /// For each value, its copy in each mode that it is needed in.
    copies: Vec<[Value; Mode::ALL.len()]>,
    /// For a boolean of the source, the part of the pixel where it holds.
    coverage: FxHashMap<(Value, Mode), Value>,
    borders: FxHashMap<(Value, Mode), Border>,
    derivatives: Derivatives,
    spread: Spread,
}

impl Filter<'_> {
    /// For each value, a bit for each mode that it is needed in.
    fn demand(&self, roots: &[(Value, Mode)]) -> Vec<u8> {
        let source = self.rebuild.source;
        let (mut demanded, mut pending) = (vec![0; source.size()], roots.to_vec());
        while let Some((value, mode)) = pending.pop() {
            let mode = self.modes.simplest(value, mode);
            if demanded[value.index()] >> mode as u8 & 1 == 0 {
                demanded[value.index()] |= 1 << mode as u8;
                pending.extend(self.needs(value, mode));
            }
        }
        demanded
    }

    /// The operands of the demanded derivatives along `space`.
    fn sloped_along(&self, space: Input, demanded: &[u8]) -> Vec<(Value, Mode)> {
        let source = self.rebuild.source;
        let is_along = |op| (0..3).any(|index| op == Op::Derivative(Axis::along(space, index)));
        let derivatives = source.values().filter(|&value| is_along(source[value].op));
        let copies = derivatives
            .flat_map(|value| Mode::all_in(demanded[value.index()]).map(move |mode| (value, mode)));
        copies.flat_map(|(value, mode)| self.needs(value, mode)).collect()
    }

    /// Whether the gradient of a value along `space` should give its screen derivatives.
    ///
    /// Before any noise, a screen derivative is as short as its conversion. Inside a function, the
    /// gradient may be along an argument instead. A kernel call has no tangent of its own.
    fn goes_by(&self, space: Input, value: Value) -> bool {
        let (source, other) =
            (self.rebuild.source, if space == Input::Uv { Reads::POSITION } else { Reads::UV });
        let node = &source[value];
        // A carried value lives inside its loop, but belongs to the scope around that.
        let depth = source.depth(node.scope) - u32::from(matches!(node.op, Op::Carry(_)));
        self.modes.fades(value)
            && depth == 0
            && !matches!(node.op, Op::Kernel(_))
            && !node.reads.any(other)
    }

    /// The operands of a value, and the next of a carried one, each in its mode.
    fn needs(&self, value: Value, mode: Mode) -> SmallVec<[(Value, Mode); 4]> {
        let source = self.rebuild.source;
        let mut needs: SmallVec<[_; 4]> = source
            .dependencies(value)
            .enumerate()
            .map(|(index, operand)| (operand, self.modes.of_operand(value, mode, index)))
            .collect();
        match source[value].op {
            Op::Derivative(Axis::Screen(_)) | Op::Lost(_) if mode == Mode::Exact => needs.clear(),
            Op::Blurred if mode == Mode::Exact => needs.truncate(1),
            Op::Border if mode < Mode::Shared => needs.truncate(1),
            Op::Drawn if needs.len() == 2 => {
                needs.remove(usize::from(mode <= Mode::Position));
            }
            _ => {}
        }
        if let Some((saw, _)) = self.stripes(value, mode) {
            needs[saw].1 = Mode::Position;
        }
        needs
    }

    fn key(&self, value: Value, mode: Mode) -> (Value, Mode) {
        (value, self.modes.simplest(value, mode))
    }

    fn copy_of(&self, value: Value, mode: Mode) -> Value {
        self.copies[value.index()][self.modes.simplest(value, mode) as usize]
    }

    fn value(&mut self, value: Value, mode: Mode) -> Value {
        let node = &self.rebuild.source[value];
        let mut needs = self.needs(value, mode);
        needs.truncate(node.args.len());
        let covers: SmallVec<[_; 4]> = needs
            .iter()
            .map(|&(operand, mode)| self.coverage.get(&self.key(operand, mode)).copied())
            .collect();
        let (args, other_side) = self.sides(value, &needs);
        let condition = |old: Value| {
            self.copies[old.index()][self.modes.simplest(old, mode.min(Mode::Position)) as usize]
        };
        let op = self.rebuild.visit(value, mode == Mode::Exact, condition);
        let (own, mut cover) = self.apply(value, mode, op, &args, &covers);
        let border = match (op, other_side) {
            (_, Some((args, border))) => {
                let (beyond, far_cover) = self.apply(value, mode, op, &args, &covers);
                let border = self.follow(border, op, far_cover.unwrap_or(beyond));
                cover = cover.map(|cover| border.blend(&mut self.rebuild.b, cover));
                Some(border).filter(|_| node.ty.kind == Kind::Float && beyond != own)
            }
            _ if mode < Mode::Shared => None,
            (Op::Border, _) => Some(Border::new(args[1], args[2])),
            (Op::Field(Field::Id), _) => self.border_of_id(args[0]),
            _ => None,
        };
        self.borders.extend(border.map(|border| ((value, mode), border)));
        self.coverage.extend(cover.map(|cover| ((value, mode), cover)));
        own
    }

    /// The copy of a value with these operands; for a boolean, also where in the pixel it holds.
    fn apply(
        &mut self,
        value: Value,
        mode: Mode,
        op: Op,
        args: &[Value],
        covers: &[Option<Value>],
    ) -> (Value, Option<Value>) {
        let (node, b) = (&self.rebuild.source[value], &mut self.rebuild.b);
        let sharp = match op {
            Op::Derivative(_) | Op::Lost(_) if args.is_empty() => b.zero(node.ty),
            Op::Derivative(axis) => self.derivatives.of(b, args[0], axis),
            Op::Lost(loss) => self.spread.of(b, args[0], loss),
            Op::Border => args[0],
            Op::Blurred | Op::Drawn => {
                for (loss, &variance) in [Loss::Value, Loss::Slope].into_iter().zip(&args[1..]) {
                    self.spread.declare(b, args[0], loss, variance);
                }
                args[0]
            }
            // Spelt out only here, so that the filter still sees a power.
            Op::Prim(Prim::Pow) if b.is(args[1], 3.0) && b.width(args[0]) == node.ty.width => {
                let squared = b.mul(args[0], args[0]);
                b.mul(squared, args[0])
            }
            _ => self.rebuild.copy(value, op, args),
        };
        if mode == Mode::Exact || !node.reads.any(Reads::SPACE) {
            (sharp, None)
        } else if node.ty.kind == Kind::Bool {
            (sharp, self.cover(value, mode, op, args, covers))
        } else {
            (self.smooth(value, mode, sharp, args, covers).unwrap_or(sharp), None)
        }
    }

    /// The part of the pixel where a boolean holds.
    fn cover(
        &mut self,
        value: Value,
        mode: Mode,
        op: Op,
        args: &[Value],
        covers: &[Option<Value>],
    ) -> Option<Value> {
        if mode < Mode::Shared {
            return None;
        }
        if let Op::Prim(prim @ (Prim::Lt | Prim::Le)) = op {
            return Some(self.comparison(value, mode, args, prim == Prim::Le));
        }
        covers.iter().find_map(|&cover| cover)?;
        let b = &mut self.rebuild.b;
        let parts: SmallVec<[_; 4]> = args
            .iter()
            .zip(covers)
            .map(|(&arg, cover)| cover.unwrap_or_else(|| b.select(arg, 1.0, 0.0)))
            .collect();
        Some(match op {
            Op::Prim(Prim::Not) => b.sub(1.0, parts[0]),
            Op::Prim(Prim::And) => b.mul(parts[0], parts[1]),
            Op::Prim(Prim::Or) => b.mix(parts[0], 1.0, parts[1]),
            Op::Enter(_) | Op::Exit(_) | Op::Swizzle(_) | Op::Construct => {
                b.push(op, &parts, crate::Type::floats(self.rebuild.source.width(value)))
            }
            _ => return None,
        })
    }

    /// The average of a float operation, if it differs from the sharp result.
    fn smooth(
        &mut self,
        value: Value,
        mode: Mode,
        sharp: Value,
        args: &[Value],
        covers: &[Option<Value>],
    ) -> Option<Value> {
        let node = &self.rebuild.source[value];
        let (Op::Prim(prim), Kind::Float) = (node.op, node.ty.kind) else { return None };
        let b = &mut self.rebuild.b;
        let smooth = match prim {
            Prim::Abs if self.modes.is_distance(node.args[0]) => return None,
            Prim::Abs => {
                let [variance, slopes] =
                    [Loss::Value, Loss::Slope].map(|loss| self.spread.of(b, args[0], loss));
                let magnitude = edges::magnitude(b, args[0], variance);
                self.spread.declare(b, magnitude, Loss::Value, variance);
                self.spread.declare(b, magnitude, Loss::Slope, slopes);
                magnitude
            }
            _ if mode < Mode::Relief => return None,
            Prim::Pow if b.known(args[1]).is_some_and(|exponent| exponent[0] > 1.0) => {
                let variance = self.spread.of(b, args[0], Loss::Value);
                edges::power(b, sharp, args[0], args[1], variance)
            }
            Prim::Pow
                if self.modes.is_distance(node.args[0])
                    && let Some([exponent @ 0.01..1.0, ..]) = b.known(args[1]) =>
            {
                let none = b.float(0.0);
                let width = self.width_with(args[0], none);
                edges::blunt_root(&mut self.rebuild.b, args[0], args[1], exponent, width)
            }
            Prim::Select => b.mix(args[2], args[1], covers[0]?),
            Prim::Step if mode >= Mode::Shared => self.comparison(value, mode, args, true),
            Prim::SmoothStep => self.smoothstep(value, mode, args),
            Prim::Sin | Prim::Cos => {
                // These edges follow the box filter's own gain, sinc(width / 2), to its first zero.
                let width = self.width(args[0]);
                self.fade(sharp, width, [0.5, 6.8], [0.0, 0.5, 0.5])
            }
            Prim::Fract => self.sawtooth(mode, sharp, args[0]),
            Prim::Mod => {
                let (phase, turns) = (b.div(sharp, args[1]), b.div(args[0], args[1]));
                let (smooth, b) = (self.sawtooth(mode, phase, turns), &mut self.rebuild.b);
                let change = b.sub(smooth, phase);
                b.mul_add(change, args[1], sharp)
            }
            _ => return None,
        };
        Some(self.rebuild.b.splat(smooth, node.ty.width))
    }

    fn sawtooth(&mut self, mode: Mode, phase: Value, turns: Value) -> Value {
        let width = self.width(turns);
        if mode == Mode::Linear {
            edges::sawtooth(&mut self.rebuild.b, phase, width)
        } else {
            self.fade(phase, width, [0.25, 1.0], [0.5, BOX_VARIANCE, 0.0])
        }
    }

    /// Fades a wave to its mean as `width` goes from `start` to `end`. `slopes` is the mean square
    /// of its slope.
    fn fade(
        &mut self,
        wave: Value,
        width: Value,
        [start, end]: [f64; 2],
        [mean, variance, slopes]: [f64; 3],
    ) -> Value {
        let b = &mut self.rebuild.b;
        let gone = b.smoothstep(start, end, width);
        let faded = b.mix(wave, mean, gone);
        let [variance, slopes] = crate::fields::losses(b, gone, width, variance, slopes);
        self.spread.declare(b, faded, Loss::Value, variance);
        self.spread.declare(b, faded, Loss::Slope, slopes);
        faded
    }

    /// The part of the pixel where the first operand is below the second.
    fn comparison(&mut self, value: Value, mode: Mode, args: &[Value], inclusive: bool) -> Value {
        // With the varying side on the left, it is the complement of a rise of that side.
        if self.rebuild.b[args[1]].reads.any(Reads::SPACE) {
            return self.rise(value, mode, Rise::Step { edge: args[0], inclusive }, 1, args);
        }
        let above =
            self.rise(value, mode, Rise::Step { edge: args[1], inclusive: !inclusive }, 0, args);
        self.rebuild.b.sub(1.0, above)
    }

    fn smoothstep(&mut self, value: Value, mode: Mode, args: &[Value]) -> Value {
        let b = &mut self.rebuild.b;
        let (low, high) = (b.min(args[0], args[1]), b.max(args[0], args[1]));
        let rising = self.rise(value, mode, Rise::Smooth { low, high }, 2, args);
        let b = &mut self.rebuild.b;
        let (is_reversed, falling) = (b.lt(args[1], args[0]), b.sub(1.0, rising));
        b.select(is_reversed, falling, rising)
    }

    /// The average of a rise of the operand with index `moving`.
    fn rise(
        &mut self,
        value: Value,
        mode: Mode,
        rise: Rise,
        moving: usize,
        args: &[Value],
    ) -> Value {
        let (x, b) = (args[moving], &mut self.rebuild.b);
        let past = match rise {
            Rise::Step { edge, .. } => b.sub(x, edge),
            Rise::Smooth { low, high } => {
                let middle = b.mix(low, high, 0.5);
                b.sub(x, middle)
            }
        };
        let width = self.width(past);
        let (stripes, b) = (self.stripes(value, mode), &mut self.rebuild.b);
        match stripes {
            Some((_, period)) => rise.striped(b, x, period, width),
            None if self.modes.is_distance(self.rebuild.source[value].args[moving]) => {
                rise.mirrored(b, x, width)
            }
            None => rise.blurred(b, x, width),
        }
    }

    /// If a value is a threshold on a sawtooth that may be filtered across its wrap: which operand
    /// that is, and its period.
    fn stripes(&self, value: Value, mode: Mode) -> Option<(usize, f64)> {
        let source = self.rebuild.source;
        let node = &source[value];
        let Op::Prim(prim @ (Prim::Step | Prim::Lt | Prim::Le | Prim::SmoothStep)) = node.op else {
            return None;
        };
        let mut moving =
            (0..node.args.len()).filter(|&index| source[node.args[index]].reads.any(Reads::SPACE));
        let index = moving.next().filter(|_| mode >= Mode::Bent && moving.next().is_none())?;
        if prim == Prim::SmoothStep && index != 2 {
            return None;
        }
        let mut saw = &source[source.source(node.args[index])];
        if matches!(saw.op, Op::Swizzle(_)) {
            saw = &source[source.source(saw.args[0])];
        }
        match saw.op {
            Op::Prim(Prim::Fract) => Some((index, 1.0)),
            Op::Prim(Prim::Mod) if source.width(saw.args[1]) == 1 => {
                Some((index, source.constant(saw.args[1])?[0])).filter(|saw| saw.1 > 0.0)
            }
            _ => None,
        }
    }

    /// For each component, the width of the box that has the variance of `x` over the pixel.
    fn width(&mut self, x: Value) -> Value {
        let lost = self.spread.of(&mut self.rebuild.b, x, Loss::Value);
        self.width_with(x, lost)
    }

    fn width_with(&mut self, x: Value, lost: Value) -> Value {
        let b = &mut self.rebuild.b;
        let mut squared = b.mul(lost, 1.0 / BOX_VARIANCE);
        for axis in [0, 1] {
            let change = self.derivatives.of(b, x, Axis::Screen(axis));
            squared = b.mul_add(change, change, squared);
        }
        let width = b.sqrt(squared);
        let width = b.hold(width);
        b.name(width, "blur")
    }
}
