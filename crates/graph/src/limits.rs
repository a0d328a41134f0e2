//! How large a material may be. Within these limits loading takes linear time and a small stack;
//! past them it is refused.

/// Bytes in one file.
pub const FILE_BYTES: usize = 2 << 20;
/// Keys and values in a material and its imports, once aliases are expanded.
pub const YAML_VALUES: usize = 250_000;
/// Bytes of text in a material and its imports, once aliases are expanded.
pub const YAML_TEXT_BYTES: usize = 2 * FILE_BYTES;
/// Bytes in a name.
pub const NAME_BYTES: usize = 256;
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
/// Parameters of a material, and its outputs. WGSL promises a struct 1,023 members.
pub const MEMBERS: usize = 1000;
/// Inputs of one function.
pub const INPUTS: usize = 64;
/// Operations in a material, once its functions are expanded.
pub const OPERATIONS: usize = 1_000_000;
/// The same, with those of a fractal or a loop counted once for each trip; and again, for an
/// estimate of second and higher derivatives.
pub const UNROLLED_OPERATIONS: usize = 4_000_000;
/// Derivatives of derivatives. Each multiplies the code by about six.
pub const DERIVATIVE_ORDER: u8 = 4;
/// Names, numbers and symbols in all the expressions of a material and its imports.
pub const TOKENS: usize = 400_000;
/// Items in a list or a record, with those of the ones inside it.
pub const ITEMS: usize = 2048;
/// Errors, and warnings, that one run reports.
pub const DIAGNOSTICS: usize = 100;

/// The message for something past [`NESTING`].
pub(crate) fn too_deep() -> String {
    format!("this is nested deeper than the limit of {NESTING} levels")
}
