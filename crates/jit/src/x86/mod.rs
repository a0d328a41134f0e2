//! Routines as machine code for AVX2 or AVX-512.

mod emit;
mod encode;
mod logic;
mod unroll;

pub(crate) use emit::emit;
pub use encode::Isa;

use memmap2::{Mmap, MmapMut};

/// Whether code can run here. Elsewhere this module is still checked, but none of it is linked.
pub const IS_SUPPORTED: bool = cfg!(target_arch = "x86_64");

/// Whether code is worth making before there is any work for it.
pub const COMPILES_QUICKLY: bool = true;

/// Longer code would fit no cache, and so be no quicker than an interpreter.
pub const MOST_NODES: usize = 400_000;

/// The shortest routine. Even one step gains by storing straight into the output.
pub const FEWEST_STEPS: usize = 1;
/// About what a processor's cache of decoded instructions holds. A routine loops over its samples,
/// so a longer one is decoded anew for each vector.
pub const UNCUT_STEPS: usize = 2000;
/// What a longer one is cut into; the quickest measured.
pub const PIECE_STEPS: usize = 1300;

/// Code in executable memory.
#[derive(Debug)]
pub struct Executable(Mmap);

impl Executable {
    /// `None` if the system allows no such memory.
    pub(crate) fn new(code: &[u8]) -> Option<Self> {
        // Under its hardened runtime, which notarised apps have, macOS lets the steps below succeed
        // and then kills the process. It does refuse memory that is writable and executable at once.
        #[cfg(target_os = "macos")]
        region::alloc(1, region::Protection::READ_WRITE_EXECUTE).ok()?;
        let mut memory = MmapMut::map_anon(code.len()).ok()?;
        memory.copy_from_slice(code);
        memory.make_exec().ok().map(Self)
    }

    /// That of its function.
    #[inline(always)]
    pub fn address(&self) -> *const () {
        self.0.as_ptr().cast()
    }
}
