//! The front end of matgraph: from a YAML material to an IR [`Program`](matgraph_ir::Program).
//!
//! | Stage | Module | Gives |
//! |---|---|---|
//! | Read | `files`, `yaml` | A tree with spans |
//! | Parse | `syntax` | One tree for the mapping and the expression spelling |
//! | Link | `imports`, `images`, `functions` | What each file can call |
//! | Resolve | `material`, `resolve` | Terms with names bound, in dependency order |
//! | Lower | `lower`, `ops` | Typed IR |
//! | Finish | `order`, `lint`, `repeat` | A limit on derivatives; warnings from ranges; tiling and looping |
//!
//! No stage stops at a fault. It reports it and leaves a poison value, so one run finds every
//! error, and none that only follows from another.

mod diagnostic;
mod document;
mod files;
mod functions;
mod images;
mod imports;
pub mod limits;
mod lint;
mod load;
mod lower;
mod material;
mod ops;
mod order;
mod outline;
mod recognize;
mod repeat;
mod report;
mod resolve;
mod setting;
mod signature;
mod source;
mod suggest;
mod syntax;
mod typography;
mod variants;
mod yaml;

pub use diagnostic::{Diagnostic, Diagnostics, Location, Severity};
pub use document::{Document, Expression, Section};
pub use load::{FileAccess, Loaded, load_file, load_text};
pub use ops::{reference_markdown, registry};
pub use outline::Vertex;
pub use recognize::is_material;
pub use setting::{BadValue, parse_value, spell_value};
pub use signature::{Argument, ArgumentKind, Op};
pub use suggest::closest;
pub use typography::stray_character;
pub use variants::{Variant, load_variants};
