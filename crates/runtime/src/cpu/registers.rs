//! The memory that a tape runs in. This is the only unsafe code of the project: a bounds check on
//! each load would cost as much as the instruction that it serves.
#![allow(unsafe_code)]

use super::tape::{Line, Place, Tape, WIDEST};
use fearless_simd::prelude::*;
use matgraph_kernels::Lanes;
use std::{cell::Cell, marker::PhantomData, slice};

thread_local! {
    static SCRATCH: Cell<Vec<Line>> = const { Cell::new(Vec::new()) };
}

/// The registers of one tape, for one batch of samples.
pub(super) struct Registers<'a> {
    memory: *mut f32,
    count: usize,
    /// The words in each register, a multiple of [`WIDEST`].
    words: usize,
    samples: usize,
    constants: &'a [Line],
}

/// A place to load from. An index is masked, so any index stays inside the place.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    start: *const f32,
    mask: usize,
    registers: PhantomData<&'a ()>,
}

/// A register to store to, masked in the same way.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a>(Reader<'a>);

impl Registers<'_> {
    /// Lends this thread's scratch memory. Registers start with whatever was last in them.
    pub fn with<R>(tape: &Tape, samples: usize, body: impl FnOnce(&mut Registers) -> R) -> R {
        let words = samples.next_power_of_two().max(WIDEST);
        let mut scratch = SCRATCH.take();
        let lines = tape.registers * Self::stride(words) / WIDEST;
        if scratch.len() < lines {
            scratch.resize(lines, Line::default());
        }
        let memory = scratch.as_mut_ptr().cast();
        let result = body(&mut Registers {
            memory,
            count: tape.registers,
            words,
            samples,
            constants: &tape.constants,
        });
        SCRATCH.set(scratch);
        result
    }

    /// The padding keeps the same sample of different registers out of one cache set.
    const fn stride(words: usize) -> usize {
        words + WIDEST
    }

    /// The first sample of each [`Line`].
    #[inline(always)]
    pub fn lines(&self) -> impl Iterator<Item = usize> + use<> {
        (0..self.samples.div_ceil(WIDEST)).map(|index| index * WIDEST)
    }

    /// The first sample of each vector.
    #[inline(always)]
    pub fn vectors<S: Simd>(&self) -> impl Iterator<Item = usize> + use<S> {
        (0..self.samples.div_ceil(S::f32s::LEN)).map(|index| index * S::f32s::LEN)
    }

    #[inline(always)]
    pub fn reader(&self, place: Place) -> Reader<'_> {
        let (start, mask) = match place {
            Place::Constant(index) => (self.constants[index as usize].0.as_ptr(), 0),
            Place::Register(index) => {
                assert!((index as usize) < self.count);
                (
                    self.memory
                        .wrapping_add(index as usize * Self::stride(self.words))
                        .cast_const(),
                    self.words - 1,
                )
            }
        };
        Reader { start, mask, registers: PhantomData }
    }

    #[inline(always)]
    pub fn writer(&self, place: Place) -> Writer<'_> {
        assert!(matches!(place, Place::Register(_)));
        Writer(self.reader(place))
    }

    /// The word of a constant.
    pub fn constant(&self, place: Place) -> f32 {
        self.reader(place).word(0)
    }

    /// The words of a register.
    #[inline(always)]
    pub fn words(&mut self, place: Place) -> &mut [f32] {
        let start = self.writer(place).0.start.cast_mut();
        // SAFETY: a register has `words` floats, and `&mut self` rules out any reader or writer.
        unsafe { slice::from_raw_parts_mut(start, self.words) }
    }

    /// Computes one sample at a time, for what has no vector instruction.
    pub fn map_words(&mut self, operands: [Place; 2], out: Place, f: impl Fn(f32, f32) -> f32) {
        for sample in 0..self.samples.next_multiple_of(WIDEST) {
            let [a, b] = operands.map(|place| self.reader(place).word(sample));
            self.words(out)[sample] = f(a, b);
        }
    }

    /// Copies samples from `first` on into `out`, one word of each channel at a time.
    #[inline]
    pub fn interleave(&mut self, channels: &[Place], first: usize, out: &mut [f32]) {
        match *channels {
            [only @ Place::Register(_)] => {
                out.copy_from_slice(&self.words(only)[first..first + out.len()])
            }
            [a, b] => self.interleave_few([a, b], first, out),
            [a, b, c] => self.interleave_few([a, b, c], first, out),
            [a, b, c, d] => self.interleave_few([a, b, c, d], first, out),
            _ => self.interleave_any(channels, first, out),
        }
    }

    fn interleave_few<const N: usize>(&self, channels: [Place; N], first: usize, out: &mut [f32]) {
        let (readers, (out, _)) =
            (channels.map(|place| self.reader(place)), out.as_chunks_mut::<N>());
        if readers.iter().any(|reader| reader.mask == 0) {
            return self.interleave_any(&channels, first, out.as_flattened_mut());
        }
        // SAFETY: each is a register of `words` floats, and nothing is stored while these live.
        let columns =
            readers.map(|reader| unsafe { slice::from_raw_parts(reader.start, self.words) });
        let columns = columns.map(|column| &column[first..][..out.len()]);
        for sample in 0..out.len() {
            out[sample] = std::array::from_fn(|channel| columns[channel][sample]);
        }
    }

    fn interleave_any(&self, channels: &[Place], first: usize, out: &mut [f32]) {
        for (channel, &place) in channels.iter().enumerate() {
            let reader = self.reader(place);
            for (sample, out) in out.chunks_exact_mut(channels.len()).enumerate() {
                out[channel] = reader.word(first + sample);
            }
        }
    }
}

impl Reader<'_> {
    /// Just the [`Line`] that holds a sample, whose vectors need no further masking.
    #[inline(always)]
    pub fn line(self, sample: usize) -> Self {
        Self {
            start: self.start.wrapping_add(sample & self.mask & !(WIDEST - 1)),
            mask: WIDEST - 1,
            ..self
        }
    }

    #[inline(always)]
    fn word(self, sample: usize) -> f32 {
        // SAFETY: the mask keeps the index inside the place.
        unsafe { self.start.add(sample & self.mask).read() }
    }

    #[inline(always)]
    fn address<S: Simd>(self, sample: usize) -> *const f32 {
        const { assert!(S::f32s::LEN <= WIDEST) };
        self.start.wrapping_add(sample & (self.mask & !(S::f32s::LEN - 1)))
    }

    /// The vector that holds a sample.
    #[inline(always)]
    pub fn load<S: Simd>(self, m: Lanes<S>, sample: usize) -> S::f32s {
        // SAFETY: the address starts a whole vector inside the place, and the slice ends here.
        S::f32s::from_slice(m.0, unsafe {
            slice::from_raw_parts(self.address::<S>(sample), S::f32s::LEN)
        })
    }
}

impl Writer<'_> {
    #[inline(always)]
    pub fn line(self, sample: usize) -> Self {
        Self(self.0.line(sample))
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, m: Lanes<S>, sample: usize) -> S::f32s {
        self.0.load(m, sample)
    }

    #[inline(always)]
    pub fn store<S: Simd>(self, _: Lanes<S>, sample: usize, vector: S::f32s) {
        let address = self.0.address::<S>(sample).cast_mut();
        // SAFETY: as for `load`; a writer points into scratch memory, which only this thread has.
        vector.store_slice(unsafe { slice::from_raw_parts_mut(address, S::f32s::LEN) });
    }
}
