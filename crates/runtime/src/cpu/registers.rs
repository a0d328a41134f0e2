//! The memory that a tape runs in. It is unsafe code, because a bounds check on each load would
//! cost as much as the instruction that it serves.
#![allow(unsafe_code)]

use super::tape::{Line, Place, Tape, WIDEST};
use fearless_simd::prelude::*;
use matgraph_jit::convention::Upcoming;
use matgraph_kernels::{Lanes, Machine};
use std::{cell::RefCell, marker::PhantomData, ops::Range, ptr::NonNull, slice, thread::LocalKey};

/// Memory that a thread keeps for its next query.
pub(super) type Scratch<T = Line> = RefCell<Vec<T>>;

thread_local! {
    static SCRATCH: Scratch = const { RefCell::new(Vec::new()) };
}

/// Lends `length` items of scratch memory, with whatever was last in them.
#[inline(always)]
pub(super) fn with_scratch<T: Default, R>(
    scratch: &'static LocalKey<Scratch<T>>,
    length: usize,
    body: impl FnOnce(&mut [T]) -> R,
) -> R {
    /// An item is made on the stack, and a large frame takes time to enter.
    #[cold]
    #[inline(never)]
    fn grow<T: Default>(scratch: &mut Vec<T>, length: usize) {
        scratch.resize_with(length, T::default);
    }
    scratch.with_borrow_mut(|scratch| {
        if scratch.len() < length {
            grow(scratch, length);
        }
        body(&mut scratch[..length])
    })
}

/// Samples are run in multiples of this.
pub(super) const SMALLEST: usize = 4 * WIDEST;

/// The registers of one tape, for one batch of samples.
pub(super) struct Registers<'a> {
    /// One for each kind of [`Place`], so that finding a place takes no branch.
    banks: [Bank; 3],
    /// The samples that instructions now run over.
    current: Range<usize>,
    /// How many of them are not padding.
    occupied: usize,
    /// The points of the next batch and the results of this one, which native code prefetches.
    pub upcoming: Upcoming,
    memory: PhantomData<&'a ()>,
}

/// Places of one size.
struct Bank {
    start: NonNull<f32>,
    count: usize,
    stride: usize,
    /// One less than a power of two, which is no more than the stride.
    mask: usize,
}

impl Bank {
    /// The bank of a place, and its index there.
    #[inline(always)]
    fn of(place: Place) -> (usize, usize) {
        match place {
            Place::Constant(index) => (0, index as usize),
            Place::Register(index) => (1, index as usize),
            Place::Batch(index) => (2, index as usize),
        }
    }

    /// The padding keeps the same sample of different registers out of one cache set.
    #[inline(always)]
    fn lines(count: usize, words: usize) -> usize {
        count * (words / WIDEST + 1)
    }

    /// `words` is a power of two.
    #[inline(always)]
    fn of_registers(lines: &mut [Line], count: usize, words: usize) -> Self {
        let start = NonNull::from(&mut lines[..Self::lines(count, words)]).cast();
        Self { start, count, stride: words + WIDEST, mask: words - 1 }
    }
}

/// A place to load from. An index is masked, so any index stays inside the place.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    start: NonNull<f32>,
    mask: usize,
    registers: PhantomData<&'a ()>,
}

/// A register to store to, masked in the same way.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a>(Reader<'a>);

impl Registers<'_> {
    /// Lends the registers for a batch.
    #[inline(always)]
    pub fn with<R>(tape: &Tape, samples: usize, body: impl FnOnce(&mut Registers) -> R) -> R {
        let batch = samples.next_power_of_two().max(SMALLEST);
        let block = tape.block().next_power_of_two().clamp(SMALLEST, batch);
        let (split, end) =
            (Bank::lines(tape.registers, block), Bank::lines(tape.batch_registers, batch));
        with_scratch(&SCRATCH, split + end, |scratch| {
            let (for_block, for_batch) = scratch.split_at_mut(split);
            let constants = NonNull::from(&tape.constants[..]).cast();
            let banks = [
                Bank { start: constants, count: tape.constants.len(), stride: WIDEST, mask: 0 },
                Bank::of_registers(for_block, tape.registers, block),
                Bank::of_registers(for_batch, tape.batch_registers, batch),
            ];
            let upcoming = [[constants.addr().get(), 0]; 2];
            body(&mut Registers {
                banks,
                current: 0..0,
                occupied: 0,
                upcoming,
                memory: PhantomData,
            })
        })
    }

    /// Makes instructions run over these samples. Only registers for the batch can hold more than
    /// a block of them.
    #[inline(always)]
    pub fn focus(&mut self, samples: Range<usize>) {
        self.occupied = samples.len();
        self.current = samples.start..samples.end.next_multiple_of(SMALLEST);
    }

    /// The first sample of each vector of `lanes` samples.
    #[inline(always)]
    pub fn every(&self, lanes: usize) -> impl Iterator<Item = usize> + use<> {
        let Range { start, end } = self.current;
        (0..(end - start) / lanes).map(move |index| start + index * lanes)
    }

    /// The same without the vectors that are all padding, for instructions that are costly.
    #[inline(always)]
    pub fn occupied(&self, lanes: usize) -> impl Iterator<Item = usize> + use<> {
        self.every(lanes).take(self.occupied.div_ceil(lanes))
    }

    #[inline(always)]
    pub fn reader(&self, place: Place) -> Reader<'_> {
        let (bank, index) = Bank::of(place);
        let Bank { start, count, stride, mask } = self.banks[bank];
        assert!(index < count);
        // SAFETY: the bank holds `count` places.
        Reader { start: unsafe { start.add(index * stride) }, mask, registers: PhantomData }
    }

    #[inline(always)]
    pub fn writer(&self, place: Place) -> Writer<'_> {
        assert!(!matches!(place, Place::Constant(_)));
        Writer(self.reader(place))
    }

    /// The word of a constant.
    #[inline(always)]
    pub fn constant(&self, place: Place) -> f32 {
        self.reader(place).words(0)[0]
    }

    /// The bytes of a register that hold the current samples, rounded up to a multiple of `step`,
    /// and where those of each start.
    #[inline(always)]
    pub fn addresses(&mut self, step: usize) -> (usize, impl Fn(Place) -> *mut f32 + use<>) {
        let bytes = (self.occupied * size_of::<f32>()).next_multiple_of(step);
        let (first, length) = (self.current.start, bytes / size_of::<f32>());
        let banks = self.banks.each_ref().map(|&Bank { start, count, stride, mask }| {
            let has_room = (first & mask) + length <= mask + 1;
            (start.as_ptr().wrapping_add(first & mask), if has_room { count } else { 0 }, stride)
        });
        let address = move |place| {
            let (bank, index) = Bank::of(place);
            let (start, count, stride) = banks[bank];
            assert!(index < count);
            start.wrapping_add(index * stride)
        };
        (bytes, address)
    }

    /// The current samples of a register.
    #[inline(always)]
    pub fn words(&mut self, place: Place) -> &mut [f32] {
        let Writer(Reader { start, mask, .. }) = self.writer(place);
        // SAFETY: a register has `mask + 1` floats, and `&mut self` rules out any reader or writer.
        let all = unsafe { slice::from_raw_parts_mut(start.as_ptr(), mask + 1) };
        &mut all[self.current.start & mask..][..self.current.len()]
    }
}

impl Reader<'_> {
    /// Just the `length` samples around one, whose vectors need no further masking.
    #[inline(always)]
    fn run(self, sample: usize, length: usize) -> Self {
        Self { start: self.address(sample, length), mask: length - 1, ..self }
    }

    /// Just the [`Line`] that holds a sample.
    #[inline(always)]
    pub fn line(self, sample: usize) -> Self {
        self.run(sample, WIDEST)
    }

    /// The words of the [`Line`] that holds a sample.
    #[inline(always)]
    pub fn words(self, sample: usize) -> [f32; WIDEST] {
        // SAFETY: the address starts a whole line inside the place.
        unsafe { self.address(sample, WIDEST).cast::<Line>().read().0 }
    }

    /// `lanes` is a power of two, and no more than the place holds.
    #[inline(always)]
    fn address(self, sample: usize, lanes: usize) -> NonNull<f32> {
        // SAFETY: the mask keeps the index inside the place.
        unsafe { self.start.add(sample & (self.mask & !(lanes - 1))) }
    }
}

impl<'a> Writer<'a> {
    /// Just the `N` samples around one, whose vectors need no further masking.
    #[inline(always)]
    pub fn run<const N: usize>(self, sample: usize) -> Self {
        const { assert!(N.is_power_of_two() && WIDEST <= N && N <= SMALLEST) };
        Self(self.0.run(sample, N))
    }

    #[inline(always)]
    pub fn reader(self) -> Reader<'a> {
        self.0
    }
}

/// Loads and stores of the vector that holds a sample.
pub(super) trait Vectors: Machine {
    fn load(self, from: Reader, sample: usize) -> Self::F;
    fn store(self, to: Writer, sample: usize, vector: Self::F);
}

impl<S: Simd> Vectors for Lanes<S> {
    #[inline(always)]
    fn load(self, from: Reader, sample: usize) -> S::f32s {
        const { assert!(S::f32s::LEN <= WIDEST) };
        let address = from.address(sample, S::f32s::LEN).as_ptr();
        // SAFETY: the address starts a whole vector inside the place, and the slice ends here.
        S::f32s::from_slice(self.0, unsafe { slice::from_raw_parts(address, S::f32s::LEN) })
    }

    #[inline(always)]
    fn store(self, to: Writer, sample: usize, vector: S::f32s) {
        let address = to.0.address(sample, S::f32s::LEN).as_ptr();
        // SAFETY: as for `load`; a writer points into scratch memory, which only this thread has.
        vector.store_slice(unsafe { slice::from_raw_parts_mut(address, S::f32s::LEN) });
    }
}
