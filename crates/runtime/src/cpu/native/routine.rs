//! Compiled code, and the calls into it.
//!
//! A routine touches only its rows, its constants and its spills, at offsets that no data decides.
#![allow(unsafe_code)]

use crate::cpu::output::Strip;
use crate::cpu::registers::{Registers, Scratch, with_scratch};
use crate::cpu::tape::{Line, Place, WIDEST};
use matgraph_jit::convention::{Entry, GAP_SLOT, LINE, Shape, Upcoming, row_slot};
use matgraph_jit::{Compiled, Executable, Isa, Node};

thread_local! {
    static WORKSPACE: Scratch = const { Scratch::new(Vec::new()) };
}

#[derive(Debug)]
struct Code {
    executable: Executable,
    constants: Vec<Line>,
    spill_lines: usize,
    trip_bytes: usize,
}

impl Code {
    /// `None` if the system does not let it run.
    fn new(nodes: Vec<Node>, isa: Isa, shape: Shape) -> Option<Self> {
        const { assert!(align_of::<Line>() == LINE && size_of::<Line>() == LINE) };
        let Compiled { code, constants, spill_bytes, trip_bytes } =
            Compiled::new(nodes, isa, shape)?;
        let spill_lines = spill_bytes.div_ceil(LINE);
        let line = |words: &[u32]| {
            Line(std::array::from_fn(|index| f32::from_bits(words[index % words.len()])))
        };
        let constants = constants.chunks(WIDEST).map(line).collect();
        Some(Self { executable: code, constants, spill_lines, trip_bytes })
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
        // SAFETY: the address is that of such a function, for an instruction set that this machine has.
        unsafe {
            let entry =
                std::mem::transmute::<*const (), Entry<A, B, Line>>(self.executable.address());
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
        let table = row_slot(self.outputs.len() + self.inputs.len()) * size_of::<usize>();
        self.code.spill_lines + table.div_ceil(LINE)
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
            let enter = |slot: usize, entry| unsafe { table.add(slot).write(entry) };
            let (bytes, address) = registers.addresses(self.code.trip_bytes);
            for (first, places) in [(0, &self.outputs), (self.outputs.len(), &self.inputs)] {
                (first..)
                    .zip(places)
                    .for_each(|(row, &place)| enter(row_slot(row), address(place)));
            }
            let mut gap = 0;
            if let Some(Strip { out, pitch }) = direct {
                let starts = ((bytes - 1) / LINE).strict_mul(pitch);
                gap = pitch.strict_sub(WIDEST);
                enter(row_slot(0), out[..starts.strict_add(WIDEST)].as_mut_ptr());
            }
            enter(GAP_SLOT, std::ptr::without_provenance_mut(gap * size_of::<f32>()));
            assert!(bytes > 0);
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
        Some(Self { code: Code::new(nodes, Isa::NARROWEST, Shape::Sample)?, channels })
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
