//! Runs kernel calls at arbitrary positions.
//!
//! The common forms get loops of their own, in which LLVM drops what is not asked for. They do the
//! same arithmetic as the general loops.

use super::registers::{Reader, Registers, Writer};
use super::tape::{Call, Place, Sum};
use fearless_simd::prelude::*;
use matgraph_ir::{Basis, Field, Kernel, Metric};
use matgraph_kernels::cellular::Cellular;
use matgraph_kernels::lattice::{Lattice, MAX_PERIODS, Period};
use matgraph_kernels::noise::{Noise, Sample};
use matgraph_kernels::{Lanes, Machine, cubic, hash, per_axis, simplex::Simplex};

/// Runs a block as a function of its own, compiled for the machine's instruction set.
macro_rules! outlined {
    ($m:expr, $body:expr) => {
        $crate::cpu::lattice::outline(
            $m,
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use outlined;

#[inline(never)]
pub(super) fn outline<S: Simd>(m: Lanes<S>, body: impl FnOnce()) {
    m.0.vectorize(body);
}

pub(super) fn call<S: Simd>(m: Lanes<S>, call: &Call, registers: &Registers) {
    match (call.kernel, call.position.len()) {
        (Kernel::Cellular(metric), 2) => cells::<S, 2>(m, call, metric, registers),
        (Kernel::Cellular(metric), _) => cells::<S, 3>(m, call, metric, registers),
        (_, 1) => hash_or_noise::<S, 1>(m, call, registers),
        (_, 2) => hash_or_noise::<S, 2>(m, call, registers),
        (_, 3) => hash_or_noise::<S, 3>(m, call, registers),
        _ => hash_or_noise::<S, 4>(m, call, registers),
    }
}

/// The operands of a call.
pub(super) struct Operands<'a, S: Simd, const D: usize> {
    m: Lanes<S>,
    position: [(Reader<'a>, S::f32s, S::f32s); D],
    salt: [Reader<'a>; D],
    periods: &'a [Place],
    registers: &'a Registers<'a>,
}

pub(super) type Periods<S, const D: usize> = [Period<<S as Simd>::f32s, D>; MAX_PERIODS];

impl<'a, S: Simd, const D: usize> Operands<'a, S, D> {
    #[inline(always)]
    pub fn new(m: Lanes<S>, call: &'a Call, registers: &'a Registers) -> Self {
        let position = per_axis!(D, axis => {
            let own = call.position[axis];
            (registers.reader(own.x), m.float(own.scale.into()), m.float(own.offset.into()))
        });
        Self {
            m,
            position,
            salt: per_axis!(D, axis => registers.reader(call.salt[axis])),
            periods: &call.periods,
            registers,
        }
    }

    #[inline(always)]
    fn position(&self, at: usize) -> [S::f32s; D] {
        per_axis!(D, axis => {
            let (x, scale, offset) = self.position[axis];
            self.m.fma(x.load(self.m, at), scale, offset)
        })
    }

    #[inline(always)]
    pub fn no_periods(&self) -> Periods<S, D> {
        [Period { jump: [self.m.float(0.0); D], dual: [self.m.float(0.0); D] }; MAX_PERIODS]
    }

    /// The lattice of a vector of samples; one that does not repeat unless `may_wrap`.
    #[inline(always)]
    pub fn lattice<'p>(
        &self,
        at: usize,
        may_wrap: bool,
        periods: &'p mut Periods<S, D>,
    ) -> Lattice<'p, Lanes<S>, D> {
        let (m, count) = (self.m, if may_wrap { self.periods.len() / (2 * D) } else { 0 });
        for (period, places) in periods[..count].iter_mut().zip(self.periods.chunks_exact(2 * D)) {
            period.jump = per_axis!(D, axis => self.registers.reader(places[axis]).load(m, at));
            period.dual = per_axis!(D, axis => self.registers.reader(places[D + axis]).load(m, at));
        }
        Lattice {
            m,
            salt: per_axis!(D, axis => m.bits(self.salt[axis].load(m, at))),
            periods: &periods[..count],
        }
    }
}

/// Where a result is added to its sum.
#[derive(Clone, Copy)]
struct Sink<'a, S: Simd> {
    out: Writer<'a>,
    weight: S::f32s,
    onto: Reader<'a>,
}

impl<S: Simd> Sink<'_, S> {
    #[inline(always)]
    fn add(&self, m: Lanes<S>, at: usize, result: S::f32s) {
        self.out.store(m, at, m.fma(result, self.weight, self.onto.load(m, at)));
    }
}

/// Where one value and its slopes go.
#[derive(Clone, Copy)]
struct Outputs<'a, S: Simd, const D: usize> {
    value: Sink<'a, S>,
    slopes: [Sink<'a, S>; D],
}

impl<'a, S: Simd, const D: usize> Outputs<'a, S, D> {
    #[inline(always)]
    fn new(m: Lanes<S>, call: &Call, index: usize, scale: f64, registers: &'a Registers) -> Self {
        let sinks = per_axis!(5, part => {
            let Sum { out, weight, onto } = call.sum(index, part.min(D));
            Sink { out: registers.writer(out), weight: m.float(f64::from(weight) * scale), onto: registers.reader(onto) }
        });
        Self { value: sinks[0], slopes: per_axis!(D, axis => sinks[1 + axis]) }
    }

    #[inline(always)]
    fn store(&self, m: Lanes<S>, at: usize, sample: Sample<S::f32s, D>, with_slopes: bool) {
        self.value.add(m, at, sample.value);
        for axis in 0..if with_slopes { D } else { 0 } {
            self.slopes[axis].add(m, at, sample.slope[axis]);
        }
    }
}

fn writers<'a, const D: usize>(
    places: &[Option<Place>],
    registers: &'a Registers,
) -> [Option<Writer<'a>>; D] {
    std::array::from_fn(|axis| places[axis].map(|place| registers.writer(place)))
}

#[inline(always)]
fn store_all<S: Simd, const D: usize>(
    m: Lanes<S>,
    at: usize,
    writers: &[Option<Writer>; D],
    vectors: [S::f32s; D],
) {
    for axis in 0..D {
        if let Some(writer) = writers[axis] {
            writer.store(m, at, vectors[axis]);
        }
    }
}

fn hash_or_noise<S: Simd, const D: usize>(m: Lanes<S>, call: &Call, registers: &Registers) {
    match call.kernel {
        Kernel::Noise(Basis::Simplex) => noise::<S, D, Simplex<_, D>>(m, call, registers),
        Kernel::Noise(Basis::Perlin) => noise::<S, D, cubic::Perlin<_, D>>(m, call, registers),
        Kernel::Noise(Basis::Value) => noise::<S, D, cubic::Value<_, D>>(m, call, registers),
        _ => outlined!(m, {
            let (operands, id) =
                (Operands::<S, D>::new(m, call, registers), writers::<1>(&[call.id], registers));
            let mut periods = operands.no_periods();
            for at in registers.vectors::<S>() {
                store_all(
                    m,
                    at,
                    &id,
                    [operands.lattice(at, true, &mut periods).random(operands.position(at))],
                );
            }
        }),
    }
}

fn noise<S: Simd, const D: usize, N: Noise<Lanes<S>, D>>(
    m: Lanes<S>,
    call: &Call,
    registers: &Registers,
) {
    let channels = (0..4).rposition(|index| call.wants(index)).map_or(0, |last| last + 1);
    let with_slopes = (0..4).any(|index| call.wants_slope(index));
    let (is_common, is_flat) = (const { D == 2 || D == 3 }, call.periods.is_empty());
    match (channels, with_slopes) {
        (1, false) if is_common && is_flat => {
            outlined!(m, noise_loop::<S, D, N>(m, call, registers, 1, false, false))
        }
        (1, true) if is_common && is_flat => {
            outlined!(m, noise_loop::<S, D, N>(m, call, registers, 1, true, false))
        }
        (2, false) if const { D == 2 } && is_flat => {
            outlined!(m, noise_loop::<S, D, N>(m, call, registers, 2, false, false))
        }
        (2, true) if const { D == 2 } && is_flat => {
            outlined!(m, noise_loop::<S, D, N>(m, call, registers, 2, true, false))
        }
        (_, false) => {
            outlined!(m, noise_loop::<S, D, N>(m, call, registers, channels, false, true))
        }
        (_, true) => outlined!(m, noise_loop::<S, D, N>(m, call, registers, channels, true, true)),
    }
}

#[inline(always)]
fn noise_loop<S: Simd, const D: usize, N: Noise<Lanes<S>, D>>(
    m: Lanes<S>,
    call: &Call,
    registers: &Registers,
    channels: usize,
    with_slopes: bool,
    may_wrap: bool,
) {
    let operands = Operands::<S, D>::new(m, call, registers);
    let mut outputs = [Outputs::<S, D>::new(m, call, 0, N::SCALE, registers); 4];
    for index in 1..channels {
        outputs[index] = Outputs::new(m, call, index, N::SCALE, registers);
    }
    let mut periods = operands.no_periods();
    for at in registers.vectors::<S>() {
        let lattice = operands.lattice(at, may_wrap, &mut periods);
        let noise = N::locate(&lattice, &lattice.cell(operands.position(at)));
        for index in 0..channels {
            outputs[index].store(
                m,
                at,
                noise.channel(m, m.uint(hash::CHANNEL[index])),
                with_slopes,
            );
        }
    }
}

fn cells<S: Simd, const D: usize>(m: Lanes<S>, call: &Call, metric: Metric, registers: &Registers) {
    match metric {
        Metric::Euclidean if call.wants_only_f1() && call.periods.is_empty() => {
            outlined!(m, cell_loop::<S, D>(m, call, Metric::Euclidean, registers, true))
        }
        Metric::Euclidean => {
            outlined!(m, cell_loop::<S, D>(m, call, Metric::Euclidean, registers, false))
        }
        _ => outlined!(m, cell_loop::<S, D>(m, call, metric, registers, false)),
    }
}

#[inline(always)]
fn cell_loop<S: Simd, const D: usize>(
    m: Lanes<S>,
    call: &Call,
    metric: Metric,
    registers: &Registers,
    is_only_f1: bool,
) {
    let (operands, jitter) =
        (Operands::<S, D>::new(m, call, registers), registers.reader(call.jitter));
    let outputs = per_axis!(3, index => Outputs::<S, D>::new(m, call, index, 1.0, registers));
    let (id, center) = (writers::<1>(&[call.id], registers), writers::<D>(&call.center, registers));
    let wants = [0, 1, 2].map(|index| call.wants(index));
    let second =
        !is_only_f1 && (0..3).any(|index| wants[index] && Field::Value(index).needs_second(metric));
    let wants_owner = id.iter().chain(&center).any(Option::is_some);
    let mut periods = operands.no_periods();
    for at in registers.vectors::<S>() {
        let lattice = operands.lattice(at, !is_only_f1, &mut periods);
        let cells = Cellular::locate(&lattice, operands.position(at), jitter.load(m, at), metric);
        let nearest = cells.nearest(second);
        if is_only_f1 {
            outputs[0].store(m, at, cells.distance(&nearest, 0), false);
            continue;
        }
        for index in 0..3 {
            if wants[index] {
                outputs[index].store(m, at, cells.distance(&nearest, index), true);
            }
        }
        if wants_owner {
            let owner = cells.owner(&nearest);
            store_all(m, at, &id, [owner.0]);
            store_all(m, at, &center, owner.1);
        }
    }
}
