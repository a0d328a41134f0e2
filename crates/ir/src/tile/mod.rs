//! Makes a program repeat over the unit square, in time, or both.
//!
//! A value's *jump* is what it gains over one period. `uv` jumps by 1, sums and scalings follow,
//! and a periodic operation has no jump once its operand's is snapped to whole periods. So a
//! position may be affine plus periodic, and an output must be left with no jump.

mod grain;
mod snap;

use crate::derive::{chain, unit};
use crate::rebuild::Rebuild;
use crate::{Field, Input, Numbers, Op, Param, Prim, Program, Reads, Site, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An axis that a value can jump along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Along {
    /// `u`, and `position.x` with it.
    U,
    /// `v`, and `position.y` with it.
    V,
    /// `position.z`, which never repeats. It is followed to tell a drift from an axis of time.
    Z,
    /// `time`.
    Time,
}

const AXES: [Along; 4] = [Along::U, Along::V, Along::Z, Along::Time];

/// Why something cannot repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A value that keeps growing goes into this operation, which is neither linear nor periodic.
    NotPeriodic(&'static str),
    /// A value that keeps growing is multiplied by one that varies.
    VaryingScale,
    /// An output, or a sum of octaves, keeps growing.
    Grows,
    /// Time moves a noise across space by other than whole tiles.
    Drift,
}

/// Something that cannot repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Where it was written.
    pub site: Site,
    /// The axis that it fails along.
    pub along: Along,
    /// Why.
    pub reason: Reason,
}

/// A frequency that was changed, at the default parameters and in a fractal's first octave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snap {
    /// Where it was written.
    pub site: Site,
    /// The axis.
    pub along: Along,
    /// Cells or waves in one period, as written.
    pub from: f64,
    /// The same after snapping.
    pub to: f64,
}

/// Rewrites `program` as its `tile` and `loop_seconds` ask. On a fault it is left as it was.
pub fn repeat(program: &mut Program) -> Result<Vec<Snap>, Vec<Fault>> {
    if !program.tile && program.loop_seconds.is_none() {
        return Ok(Vec::new());
    }
    let source = &program.graph;
    let drawn = source.live(program.outputs.iter().map(|output| output.value));
    let live = source.live(program.outputs.iter().chain(&program.nodes).map(|named| named.value));
    let mut tiler = Tiler {
        rebuild: Rebuild::new(source),
        params: &program.params,
        is_hard: [program.tile, program.tile, false, program.loop_seconds.is_some()],
        seconds: program.loop_seconds.unwrap_or(0.0),
        copies: vec![Default::default(); source.size()],
        nominal: Default::default(),
        snaps: Vec::new(),
    };
    tiler.rebuild.b.reserve(2 * source.size());
    let (steps, mut faults) = (grain::shared_steps(source, &drawn), Vec::new());
    for value in source.values().filter(|value| live[value.index()]) {
        let listed = tiler.snaps.len();
        let fault = tiler.value(value, steps[value.index()]).err();
        if drawn[value.index()] {
            faults.extend(fault);
        } else {
            tiler.snaps.truncate(listed);
        }
    }
    let copy = |value: Value| tiler.copies[value.index()];
    let carries = source
        .values()
        .filter(|value| live[value.index()] && matches!(source[*value].op, Op::Carry(_)));
    let nexts: Vec<_> = carries.map(|carry| (carry, source.next(carry))).collect();
    let sums = nexts
        .iter()
        .filter(|(carry, _)| drawn[carry.index()])
        .map(|&(_, next)| (next, source[next].site));
    for (value, site) in
        sums.chain(program.outputs.iter().map(|output| (output.value, output.site)))
    {
        faults.extend(tiler.hard_jumps(&copy(value).1).first().map(|&(along, _)| Fault {
            site,
            along,
            reason: Reason::Grows,
        }));
    }
    if !faults.is_empty() {
        faults.sort_by_key(|fault| fault.site);
        faults.dedup_by_key(|fault| fault.site);
        return Err(faults);
    }
    let Tiler { rebuild: Rebuild { mut b, .. }, copies, mut snaps, .. } = tiler;
    for (carry, next) in nexts {
        b.set_next(copies[carry.index()].0, copies[next.index()].0);
    }
    program.graph = b.finish();
    for named in program.outputs.iter_mut().chain(&mut program.nodes) {
        named.value = copies[named.value.index()].0;
    }
    snaps.dedup();
    Ok(snaps)
}

/// What a value gains over one period of each axis.
#[derive(Clone, Copy, Default)]
struct Jumps {
    along: [Option<Value>; 4],
    /// A number that the jumps are known to be multiples of.
    grain: Option<f64>,
    /// Whether it grows smoothly, rather than only in steps as a `floor` does.
    slides: bool,
}

struct Tiler<'a> {
    rebuild: Rebuild<'a>,
    params: &'a [Param],
    /// Which axes have to repeat. Jumps along the others are dropped where they cannot be followed.
    is_hard: [bool; 4],
    seconds: f64,
    copies: Vec<(Value, Jumps)>,
    nominal: [FxHashMap<Value, Numbers>; 2],
    snaps: Vec<Snap>,
}

impl Tiler<'_> {
    fn hard_jumps(&self, jumps: &Jumps) -> SmallVec<[(Along, Value); 3]> {
        AXES.into_iter()
            .filter(|&axis| self.is_hard[axis as usize])
            .filter_map(|axis| Some((axis, jumps.along[axis as usize]?)))
            .collect()
    }

    fn fault(&self, along: Along, reason: Reason) -> Fault {
        Fault { site: self.rebuild.b.site, along, reason }
    }

    /// Copies one value. After a fault it has no jump, so that each cause is reported once.
    fn value(&mut self, value: Value, shared_step: Option<f64>) -> Result<(), Fault> {
        let source = self.rebuild.source;
        let (mut args, mut jumps): (SmallVec<[Value; 4]>, SmallVec<[Jumps; 4]>) =
            source[value].args.iter().map(|arg| self.copies[arg.index()]).unzip();
        let op = self.rebuild.visit(value, false, |condition| self.copies[condition.index()].0);
        let snapped = self.snap_operand(value, op, &mut args, &mut jumps);
        let mut copy = self.rebuild.copy(value, op, &args);
        let outcome = snapped.and_then(|()| self.jumps(value, op, &args, &jumps));
        let mut own = outcome.unwrap_or_default();
        if let Some(step) = shared_step {
            let step = self.rebuild.b.float(step);
            copy = self.snap_components(copy, &mut own, step);
        }
        self.copies[value.index()] = (self.rebuild.keep_name(value, copy), own);
        outcome.map(drop)
    }

    /// Snaps the first operand of a periodic operation.
    fn snap_operand(
        &mut self,
        value: Value,
        op: Op,
        args: &mut SmallVec<[Value; 4]>,
        jumps: &mut [Jumps],
    ) -> Result<(), Fault> {
        if jumps.first().is_none_or(|first| self.hard_jumps(first).is_empty()) {
            return Ok(());
        }
        match (op, grain::period(self.rebuild.source, value)) {
            (Op::Kernel(kernel), _) => {
                let (p, periods) = self.snap_lattice(args[0], &mut jumps[0], kernel)?;
                args[0] = p;
                args.extend(periods);
            }
            (_, Some(period)) => {
                let step = self.rebuild.b.float(period);
                args[0] = self.snap_components(args[0], &mut jumps[0], step);
            }
            (Op::Prim(Prim::Mod), None) => {
                if let Some(&(along, _)) = self
                    .hard_jumps(&jumps[0])
                    .iter()
                    .find(|(axis, _)| !self.is_steady(args[1], *axis))
                {
                    return Err(self.fault(along, Reason::VaryingScale));
                }
                args[0] = self.snap_components(args[0], &mut jumps[0], args[1]);
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether a factor may scale a jump along `axis`.
    fn is_steady(&self, factor: Value, axis: Along) -> bool {
        let time = if axis == Along::Time { Reads::TIME } else { Reads::NONE };
        !self.rebuild.b[factor].reads.any(Reads::SPACE | Reads::NORMAL | time)
    }

    fn jumps(
        &mut self,
        value: Value,
        op: Op,
        args: &[Value],
        operands: &[Jumps],
    ) -> Result<Jumps, Fault> {
        let source = self.rebuild.source;
        if let Op::Input(input) = op {
            return Ok(self.of_input(input));
        }
        let mut own = Jumps::default();
        for axis in AXES {
            let tangents: SmallVec<[_; 4]> =
                operands.iter().map(|jumps| jumps.along[axis as usize]).collect();
            if tangents.iter().any(Option::is_some) {
                own.along[axis as usize] = match self.jump(value, op, args, &tangents, axis) {
                    Ok(jump) => jump.filter(|&jump| !self.rebuild.b.is(jump, 0.0)),
                    Err(reason) if self.is_hard[axis as usize] => {
                        return Err(self.fault(axis, reason));
                    }
                    Err(_) => None,
                };
            }
        }
        let moving: SmallVec<[_; 4]> =
            operands.iter().filter(|jumps| !self.hard_jumps(jumps).is_empty()).collect();
        let is_stepped = matches!(op, Op::Prim(Prim::Floor | Prim::Round) | Op::Field(_));
        own.slides = !is_stepped && moving.iter().any(|jumps| jumps.slides);
        let common = |a: Option<f64>, b: Option<f64>| {
            Some(a?.min(b?))
                .filter(|&fine| grain::is_multiple(a.unwrap_or(fine).max(b.unwrap_or(fine)), fine))
        };
        let factor = if matches!(op, Op::Kernel(_) | Op::Field(_)) {
            Some(1.0)
        } else {
            grain::terms(source, value).map(|terms| terms.1)
        };
        own.grain = moving
            .iter()
            .map(|jumps| jumps.grain)
            .reduce(common)
            .flatten()
            .zip(factor)
            .map(|(grain, factor)| grain * factor);
        Ok(own)
    }

    fn of_input(&mut self, input: Input) -> Jumps {
        let (b, mut jumps) =
            (&mut self.rebuild.b, Jumps { along: [None; 4], grain: Some(1.0), slides: true });
        match input {
            Input::Uv | Input::Position => {
                let width = input.ty().width;
                for axis in 0..width {
                    jumps.along[axis] = Some(unit(b, width, axis));
                }
            }
            Input::Time if self.is_hard[Along::Time as usize] => {
                (jumps.along[Along::Time as usize], jumps.grain) =
                    (Some(b.float(self.seconds)), Some(self.seconds));
            }
            _ => {}
        }
        jumps
    }

    /// The jump of a result, when some operand has one.
    fn jump(
        &mut self,
        value: Value,
        op: Op,
        args: &[Value],
        tangents: &[Option<Value>],
        axis: Along,
    ) -> Result<Option<Value>, Reason> {
        use Prim::*;
        let ty = self.rebuild.source.ty(value);
        let only_first = tangents[1..].iter().all(Option::is_none);
        let is_free = |index: usize| tangents[index].is_none() && self.is_steady(args[index], axis);
        match op {
            Op::Prim(Fract | Sin | Cos | Mod) if only_first => return Ok(None),
            Op::Derivative(_) | Op::Lost(_) => return Ok(None),
            Op::Field(field) => return Ok(tangents[0].filter(|_| field == Field::Center)),
            Op::Kernel(_)
            | Op::Prim(Floor | Round)
            | Op::Enter(_)
            | Op::Hold
            | Op::Blurred
            | Op::Drawn
                if only_first =>
            {
                return Ok(tangents[0]);
            }
            Op::Prim(Add | Sub | Neg) | Op::Construct | Op::Swizzle(_) | Op::Exit(_) => {}
            Op::Prim(Mul) | Op::Dot if is_free(0) || is_free(1) => {}
            Op::Prim(Div) if is_free(1) => {}
            Op::Prim(Mix) if is_free(2) => {}
            Op::Prim(Select) if is_free(0) => {}
            // Blending or choosing between two copies of one ramp leaves that ramp.
            Op::Prim(Mix) if tangents[0] == tangents[1] && tangents[2].is_none() => {
                return Ok(tangents[0].map(|jump| self.rebuild.b.splat(jump, ty.width)));
            }
            Op::Prim(Select) if tangents[1] == tangents[2] => {
                return Ok(tangents[1].map(|jump| self.rebuild.b.splat(jump, ty.width)));
            }
            Op::Dot if args[0] == args[1] => return Err(Reason::NotPeriodic("length")),
            Op::Prim(Mul | Div | Mix) | Op::Dot => return Err(Reason::VaryingScale),
            Op::Prim(Lt | Le | Eq) => return Err(Reason::NotPeriodic("comparison")),
            Op::Prim(ToInt) => return Err(Reason::NotPeriodic("seed")),
            Op::Prim(prim) => return Err(Reason::NotPeriodic(prim.name())),
            _ => return Err(Reason::Grows),
        }
        // The operation is linear, so its jump is its derivative. Factors are taken from outside
        // their functions, where constants fold and equal jumps are seen to cancel.
        let b = &mut self.rebuild.b;
        let outside = |mut factor: Value| {
            while matches!(b[factor].op, Op::Enter(_)) && !matches!(op, Op::Exit(_)) {
                factor = b[factor].args[0];
            }
            factor
        };
        let args: SmallVec<[_; 4]> = args.iter().copied().map(outside).collect();
        let linear = b.intern(op, &args, ty);
        Ok(chain(b, linear, tangents))
    }
}
