//! What a routine and its caller agree on, for every instruction set.

/// The bytes of a line: of a row, of the spills and of the constants. Those two start on one.
pub const LINE: usize = 64;

/// What the inputs and outputs of a routine are.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Rows of samples, which it loops over. It takes a table of words, and the bytes in a row.
    Rows {
        /// About how many instructions run for each vector.
        steps: usize,
        /// For each line of samples, the lines of each [`Upcoming`] stream to prefetch.
        prefetches: [usize; 2],
    },
    /// It takes the words of one sample, and where its results go.
    Sample,
}

/// Two streams: for each an address, which is never read, and the bytes from one line of samples to
/// the next.
pub type Upcoming = [[usize; 2]; 2];

/// A routine takes what its [`Shape`] says, then its spills and its constants.
#[cfg(target_arch = "x86_64")]
pub type Entry<A, B, Line> =
    unsafe extern "sysv64" fn(*const A, *mut B, *mut Line, *const Line, &Upcoming);
/// A routine takes what its [`Shape`] says, then its spills and its constants.
#[cfg(not(target_arch = "x86_64"))]
pub type Entry<A, B, Line> =
    unsafe extern "C" fn(*const A, *mut B, *mut Line, *const Line, &Upcoming);

/// The word of the table with the bytes that are skipped after each line of the first row.
pub const GAP_SLOT: usize = 0;

/// The word of the table with the address of a row.
pub const fn row_slot(row: usize) -> usize {
    GAP_SLOT + 1 + row
}
