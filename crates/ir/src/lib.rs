//! The typed intermediate representation that every back end starts from, and its passes.
//!
//! A front end fills a [`Builder`] and wraps the result in a [`Program`]. [`tile`] makes a program
//! repeat. [`Program::specialize`] picks outputs and resolves derivatives and filtering, which
//! leaves only what a back end has to print or run, in the order that a [`Schedule`] gives.

mod atlas;
mod builder;
pub mod color;
pub mod cost;
mod derive;
pub mod fields;
mod filter;
mod flatten;
mod fold;
mod graph;
mod kernel;
mod numbering;
mod prim;
mod program;
mod range;
mod rebuild;
mod reference;
mod schedule;
mod scopes;
mod specialize;
pub mod tile;
mod trace;
mod twins;
mod types;
mod walk;

pub use atlas::Atlas;
pub use builder::{Builder, Operand};
pub use flatten::Flat;
pub use graph::{Axis, Graph, Loss, Node, Op, Scope, ScopeKind, Site, Value};
pub use kernel::{Field, Kernel, Operands, Results};
pub use matgraph_kernels::{cellular::Metric, noise::Basis};
pub use prim::Prim;
pub use program::{
    Bindings, Named, Param, ParamKind, Program, Request, Root, Specialized, UnknownOutput,
};
pub use range::{Interval, Ranges};
pub use reference::{Point, Reference};
pub use schedule::{Block, Region, Schedule, Step};
pub use trace::Helper;
pub use types::{Input, Kind, Numbers, Reads, Type};
