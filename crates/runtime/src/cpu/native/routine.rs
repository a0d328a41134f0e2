//! Machine code in executable memory, and the calls into it.
//!
//! A routine touches only its rows, its constants and its spills, at offsets that no data decides.
#![allow(unsafe_code)]

use super::emit::{self, Emitted, Shape};
use super::trace::Node;
use super::x86::Isa;
use crate::cpu::output::Strip;
use crate::cpu::registers::{Registers, SMALLEST, Scratch, with_scratch};
use crate::cpu::tape::{Line, Place, WIDEST};
use memmap2::{Mmap, MmapMut};

thread_local! {
    static WORKSPACE: Scratch = const { Scratch::new(Vec::new()) };
}

/// See [`Registers::upcoming`].
type Upcoming = [[usize; 2]; 2];

#[cfg(target_arch = "x86_64")]
type Entry<A, B> = unsafe extern "sysv64" fn(*const A, *mut B, *mut Line, *const Line, &Upcoming);
#[cfg(not(target_arch = "x86_64"))]
type Entry<A, B> = unsafe fn(*const A, *mut B, *mut Line, *const Line, &Upcoming);

#[derive(Debug)]
struct Code {
    memory: Mmap,
    constants: Vec<Line>,
    spill_lines: usize,
}

impl Code {
    /// `None` if the system allows no executable memory.
    fn new(nodes: Vec<Node>, isa: Isa, shape: Shape) -> Option<Self> {
        let Emitted { code, constants, spill_bytes } = emit::emit(nodes, isa, shape);
        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(&code);
        let spill_lines = spill_bytes.div_ceil(size_of::<Line>());
        let line = |words: &[u32]| {
            Line(std::array::from_fn(|index| f32::from_bits(words[index % words.len()])))
        };
        let constants = constants.chunks(WIDEST).map(line).collect();
        Some(Self { memory: memory.make_exec().ok()?, constants, spill_lines })
    }

    /// # Safety
    /// `first` and `second` must be what the code's [`Shape`] takes.
    #[inline(always)]
    unsafe fn call<A, B>(
        &self,
        first: *const A,
        second: *mut B,
        spills: &mut [Line],
        upcoming: &Upcoming,
    ) {
        let spills = spills[..self.spill_lines].as_mut_ptr();
        // SAFETY: the memory holds such a function, for an instruction set that this machine has.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry<A, B>>(self.memory.as_ptr());
            entry(first, second, spills, self.constants.as_ptr(), upcoming);
        }
    }
}

/// Code that loops over rows of samples.
#[derive(Debug)]
pub(in crate::cpu) struct Routine {
    code: Code,
    /// The registers that it writes, and those that it reads.
    pub outputs: Vec<Place>,
    pub inputs: Vec<Place>,
}

impl Routine {
    /// The nodes number their rows with the outputs first.
    pub(super) fn new(
        nodes: Vec<Node>,
        isa: Isa,
        shape: Shape,
        outputs: Vec<Place>,
        inputs: Vec<Place>,
    ) -> Option<Self> {
        Some(Self { code: Code::new(nodes, isa, shape)?, outputs, inputs })
    }

    /// The scratch memory that it needs: for spills, and for a table of its rows.
    fn lines(&self) -> usize {
        let table = (1 + self.outputs.len() + self.inputs.len()) * size_of::<usize>();
        self.code.spill_lines + table.div_ceil(size_of::<Line>())
    }

    /// Sets this thread's scratch memory aside.
    pub fn prepare(&self) {
        with_scratch(&WORKSPACE, self.lines(), |_| {});
    }

    /// Runs over the current samples. Its first output goes to `direct` if there is one, and not
    /// to a register.
    pub fn run(&self, registers: &mut Registers, direct: Option<Strip>) {
        with_scratch(&WORKSPACE, self.lines(), |workspace| {
            let (spills, table) = workspace.split_at_mut(self.code.spill_lines);
            let table = table.as_mut_ptr().cast::<*mut f32>();
            // SAFETY: `lines` has room for the table.
            let enter = |index: usize, entry| unsafe { table.add(index).write(entry) };
            let (bytes, address) = registers.addresses();
            for (first, places) in [(1, &self.outputs), (1 + self.outputs.len(), &self.inputs)] {
                (first..).zip(places).for_each(|(index, &place)| enter(index, address(place)));
            }
            let mut gap = 0;
            if let Some(Strip { out, pitch }) = direct {
                let starts = (bytes / size_of::<Line>() - 1).strict_mul(pitch);
                gap = pitch.strict_sub(WIDEST);
                enter(1, out[..starts.strict_add(WIDEST)].as_mut_ptr());
            }
            enter(0, std::ptr::without_provenance_mut(gap * size_of::<f32>()));
            assert!(bytes > 0 && bytes.is_multiple_of(SMALLEST * size_of::<f32>()));
            // SAFETY: each row has that many bytes besides gaps, which is a whole number of trips.
            unsafe {
                self.code.call(
                    table,
                    std::ptr::without_provenance_mut::<u8>(bytes),
                    spills,
                    &registers.upcoming,
                )
            };
        });
    }
}

/// Code for one point.
#[derive(Debug)]
pub(in crate::cpu) struct PointRoutine {
    code: Code,
    channels: usize,
}

impl PointRoutine {
    /// The nodes read three coordinates, and write `channels` words.
    pub(super) fn new(nodes: Vec<Node>, channels: usize) -> Option<Self> {
        Some(Self { code: Code::new(nodes, Isa::Avx2, Shape::Sample)?, channels })
    }

    #[inline]
    pub fn run(&self, position: [f32; 3], out: &mut [f32]) {
        let out = out[..self.channels].as_mut_ptr();
        // SAFETY: the code reads the position and writes the channels.
        with_scratch(&WORKSPACE, self.code.spill_lines, |spills| unsafe {
            self.code.call(&position, out, spills, &[[0; 2]; 2])
        });
    }
}
