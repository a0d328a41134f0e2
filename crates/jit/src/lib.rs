//! Vector code for the CPU engine of matgraph: for x86-64, or for a JavaScript host's WebAssembly.
//!
//! A [`Recorder`] is a machine for kernels to run on. What it records becomes a [`Compiled`] routine.

pub mod convention;
mod order;
mod pruning;
mod trace;
// rustfmt does not see modules that are declared inside a macro.
#[cfg(all(target_family = "wasm", feature = "js"))]
mod wasm;
#[cfg(not(all(target_family = "wasm", feature = "js")))]
mod x86;

cfg_select! {
    all(target_family = "wasm", feature = "js") => { use wasm as host; }
    _ => { use x86 as host; }
}

pub use host::{
    COMPILES_QUICKLY, Executable, FEWEST_STEPS, IS_SUPPORTED, Isa, MOST_NODES, PIECE_STEPS,
    UNCUT_STEPS,
};
pub use pruning::needed;
pub use trace::{Node, Recorder, Trace, Vector};

use convention::Shape;

/// A routine, and the memory that it expects.
#[derive(Debug)]
pub struct Compiled<Code = Executable> {
    /// An [`Entry`](convention::Entry).
    pub code: Code,
    /// The words of its constants.
    pub constants: Vec<u32>,
    /// The room that it needs for spills.
    pub spill_bytes: usize,
    /// How much of each row one trip of its loop takes.
    pub trip_bytes: usize,
}

impl Compiled {
    /// `nodes` must all be [`needed`]. Gives `None` if the system would not run the code.
    pub fn new(nodes: Vec<Node>, isa: Isa, shape: Shape) -> Option<Self> {
        let Compiled { code, constants, spill_bytes, trip_bytes } = host::emit(nodes, isa, shape);
        Some(Self { code: Executable::new(&code)?, constants, spill_bytes, trip_bytes })
    }
}
