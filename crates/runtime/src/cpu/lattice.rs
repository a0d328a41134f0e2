//! Runs kernel calls at arbitrary positions.
//!
//! The common forms get loops of their own, in which LLVM drops what is not asked for. They do the
//! same arithmetic as the general loops.

use super::execute::outlined;
use super::registers::{Reader, Registers, Vectors, Writer};
use super::tape::{Call, Place, Sum};
use fearless_simd::prelude::*;
use matgraph_ir::{Basis, Field, Kernel, Metric};
use matgraph_kernels::cellular::Cellular;
use matgraph_kernels::lattice::{Lattice, MAX_PERIODS, Period};
use matgraph_kernels::noise::{Noise, Sample};
use matgraph_kernels::{Lanes, Machine, cubic, hash, per_axis, simplex::Simplex};

/// On x86-64, noises run as native code instead. WebAssembly interprets small jobs.
const SPECIALIZES: bool = !cfg!(target_arch = "x86_64");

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

/// Where a call reads its position.
struct Position<'a, M: Vectors, const D: usize>([(Reader<'a>, M::F, M::F); D]);

impl<'a, M: Vectors, const D: usize> Position<'a, M, D> {
    #[inline(always)]
    fn new(m: M, call: &Call, registers: &'a Registers) -> Self {
        Self(per_axis!(D, axis => {
            let own = call.position[axis];
            (registers.reader(own.x), m.float(own.scale.into()), m.float(own.offset.into()))
        }))
    }

    #[inline(always)]
    fn at(&self, m: M, at: usize) -> [M::F; D] {
        per_axis!(D, axis => m.fma(m.load(self.0[axis].0, at), self.0[axis].1, self.0[axis].2))
    }
}

/// The salt and the periods of a call, for a vector of samples.
pub(super) struct Seeding<M: Vectors, const D: usize> {
    m: M,
    salt: [M::U; D],
    periods: [Period<M::F, D>; MAX_PERIODS],
    period_count: usize,
}

impl<M: Vectors, const D: usize> Seeding<M, D> {
    /// Periods are ignored unless `may_wrap`.
    #[inline(always)]
    pub fn load(m: M, call: &Call, registers: &Registers, at: usize, may_wrap: bool) -> Self {
        let period_count = if may_wrap { call.periods.len() / (2 * D) } else { 0 };
        let mut periods =
            [Period { jump: [m.float(0.0); D], dual: [m.float(0.0); D] }; MAX_PERIODS];
        for (period, places) in
            periods[..period_count].iter_mut().zip(call.periods.chunks_exact(2 * D))
        {
            period.jump = per_axis!(D, axis => m.load(registers.reader(places[axis]), at));
            period.dual = per_axis!(D, axis => m.load(registers.reader(places[D + axis]), at));
        }
        let salt = per_axis!(D, axis => m.bits(m.load(registers.reader(call.salt[axis]), at)));
        Self { m, salt, periods, period_count }
    }

    /// Moves on to another vector of samples.
    #[inline(always)]
    fn reload(&mut self, call: &Call, registers: &Registers, at: usize) {
        if !call.is_uniform {
            *self = Self::load(self.m, call, registers, at, true);
        }
    }

    #[inline(always)]
    pub fn lattice(&self) -> Lattice<'_, M, D> {
        Lattice { m: self.m, salt: self.salt, periods: &self.periods[..self.period_count] }
    }
}

/// Where a result is added to its sum.
#[derive(Clone, Copy)]
struct Sink<'a, M: Vectors> {
    out: Writer<'a>,
    weight: M::F,
    onto: Reader<'a>,
}

impl<M: Vectors> Sink<'_, M> {
    #[inline(always)]
    fn add(&self, m: M, at: usize, result: M::F) {
        m.store(self.out, at, m.fma(result, self.weight, m.load(self.onto, at)));
    }
}

/// Where one value and its slopes go.
#[derive(Clone, Copy)]
struct Outputs<'a, M: Vectors, const D: usize> {
    value: Sink<'a, M>,
    slopes: [Sink<'a, M>; D],
}

impl<'a, M: Vectors, const D: usize> Outputs<'a, M, D> {
    #[inline(always)]
    fn new(m: M, call: &Call, index: usize, scale: f64, registers: &'a Registers) -> Self {
        let sinks = per_axis!(5, part => {
            let Sum { out, weight, onto } = call.sum(index, part.min(D));
            Sink { out: registers.writer(out), weight: m.float(f64::from(weight) * scale), onto: registers.reader(onto) }
        });
        Self { value: sinks[0], slopes: per_axis!(D, axis => sinks[1 + axis]) }
    }

    #[inline(always)]
    fn store(&self, m: M, at: usize, sample: Sample<M::F, D>, with_slopes: bool) {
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
fn store_all<M: Vectors, const D: usize>(
    m: M,
    at: usize,
    writers: &[Option<Writer>; D],
    vectors: [M::F; D],
) {
    for axis in 0..D {
        if let Some(writer) = writers[axis] {
            m.store(writer, at, vectors[axis]);
        }
    }
}

fn hash_or_noise<S: Simd, const D: usize>(m: Lanes<S>, call: &Call, registers: &Registers) {
    match call.kernel {
        Kernel::Noise(Basis::Simplex) => noise::<S, D, Simplex<_, D>>(m, call, registers),
        Kernel::Noise(Basis::Perlin) => noise::<S, D, cubic::Perlin<_, D>>(m, call, registers),
        Kernel::Noise(Basis::Value) => noise::<S, D, cubic::Value<_, D>>(m, call, registers),
        _ => outlined!(m, {
            let (position, id) =
                (Position::<_, D>::new(m, call, registers), writers::<1>(&[call.id], registers));
            let mut seeding = Seeding::load(m, call, registers, 0, true);
            for at in registers.occupied(S::f32s::LEN) {
                seeding.reload(call, registers, at);
                store_all(m, at, &id, [seeding.lattice().random(position.at(m, at))]);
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
    let is_plain = call.is_plain();
    match (channels, call.has_slopes()) {
        (1, false) if const { SPECIALIZES && (D == 2 || D == 3) } && is_plain => {
            outlined!(m, noise_loop::<_, D, N>(m, call, registers, 1, false, false))
        }
        (1, true) if const { SPECIALIZES && (D == 2 || D == 3) } && is_plain => {
            outlined!(m, noise_loop::<_, D, N>(m, call, registers, 1, true, false))
        }
        (2, false) if const { SPECIALIZES && D == 2 } && is_plain => {
            outlined!(m, noise_loop::<_, D, N>(m, call, registers, 2, false, false))
        }
        (2, true) if const { SPECIALIZES && D == 2 } && is_plain => {
            outlined!(m, noise_loop::<_, D, N>(m, call, registers, 2, true, false))
        }
        (_, false) => {
            outlined!(m, noise_loop::<_, D, N>(m, call, registers, channels, false, true))
        }
        (_, true) => {
            outlined!(m, noise_loop::<_, D, N>(m, call, registers, channels, true, true))
        }
    }
}

#[inline(always)]
fn noise_loop<S: Simd, const D: usize, N: Noise<Lanes<S>, D>>(
    m: Lanes<S>,
    call: &Call,
    registers: &Registers,
    channels: usize,
    with_slopes: bool,
    is_general: bool,
) {
    let position = Position::<_, D>::new(m, call, registers);
    let mut outputs = [Outputs::<_, D>::new(m, call, 0, N::SCALE, registers); 4];
    for index in 1..channels {
        outputs[index] = Outputs::new(m, call, index, N::SCALE, registers);
    }
    let mut seeding = Seeding::load(m, call, registers, 0, is_general);
    for at in registers.occupied(S::f32s::LEN) {
        if is_general {
            seeding.reload(call, registers, at);
        }
        let lattice = seeding.lattice();
        let noise = N::locate(&lattice, &lattice.cell(position.at(m, at)));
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
        Metric::Euclidean
            if const { SPECIALIZES || D == 3 } && call.wants_only_f1() && call.is_plain() =>
        {
            outlined!(m, cell_loop::<_, D>(m, call, Metric::Euclidean, registers, true))
        }
        Metric::Euclidean if const { SPECIALIZES || D == 3 } => {
            outlined!(m, cell_loop::<_, D>(m, call, Metric::Euclidean, registers, false))
        }
        _ => outlined!(m, cell_loop::<_, D>(m, call, metric, registers, false)),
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
    let (position, jitter) =
        (Position::<_, D>::new(m, call, registers), registers.reader(call.jitter));
    let outputs = per_axis!(3, index => Outputs::<_, D>::new(m, call, index, 1.0, registers));
    let (id, center) = (writers::<1>(&[call.id], registers), writers::<D>(&call.center, registers));
    let wants = [0, 1, 2].map(|index| call.wants(index));
    let second =
        !is_only_f1 && (0..3).any(|index| wants[index] && Field::Value(index).needs_second(metric));
    let wants_owner = id.iter().chain(&center).any(Option::is_some);
    let mut seeding = Seeding::load(m, call, registers, 0, !is_only_f1);
    for at in registers.occupied(S::f32s::LEN) {
        if !is_only_f1 {
            seeding.reload(call, registers, at);
        }
        let lattice = seeding.lattice();
        let cells = Cellular::locate(&lattice, position.at(m, at), m.load(jitter, at), metric);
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
