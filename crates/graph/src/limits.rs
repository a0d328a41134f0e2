//! How large a material may be. Within these limits loading takes linear time and a small stack;
//! past them it is refused.

/// Bytes in one file.
pub const FILE_BYTES: usize = 2 << 20;
/// Keys and values in one file, once aliases are expanded.
pub const YAML_VALUES: usize = 500_000;
/// Bytes of text in one file, once aliases are expanded.
pub const YAML_TEXT_BYTES: usize = 2 * FILE_BYTES;
/// Levels of nesting in YAML, and in one expression.
pub const NESTING: usize = 64;
/// Levels of nesting through all the functions that an expression calls.
pub const EXPANDED_NESTING: usize = 160;
/// Files that one material imports, directly or not.
pub const IMPORTS: usize = 64;
/// Texels across or up one image.
pub const IMAGE_SIDE: usize = 2048;
/// Rows of the atlas, which has those of every image and a few more for each.
pub const ATLAS_ROWS: usize = 4096;
/// Inputs of one function.
pub const INPUTS: usize = 64;
/// Operations in a material, once its functions are expanded.
pub const OPERATIONS: usize = 500_000;
/// The same, with those of a fractal or a loop counted once for each trip.
pub const UNROLLED_OPERATIONS: usize = 4_000_000;
/// Names, numbers and symbols in one expression.
pub const TOKENS: usize = 100_000;
/// Items in a list or a record, with those of the ones inside it.
pub const ITEMS: usize = 2048;
/// Errors, and warnings, that one run reports.
pub const DIAGNOSTICS: usize = 100;
