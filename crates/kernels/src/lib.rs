//! Hashes, noises and transcendental functions, each written once against [`Machine`].
//!
//! The same source runs on SIMD vectors ([`Lanes`]) and on `f64` ([`Exact`]), and is traced into
//! shader code. Every function is `#[inline(always)]`, so that it is compiled with the instruction
//! set of the loop that calls it.

/// `[f(0), .., f(D - 1)]` without a closure, which LLVM could leave out of line and so without SIMD.
#[macro_export]
macro_rules! per_axis {
    ($count:expr, $axis:ident => $value:expr) => {{
        let $axis: usize = 0;
        let mut values = [$value; $count];
        for $axis in 1..$count {
            values[$axis] = $value;
        }
        values
    }};
}

/// See [`Machine::apart`].
macro_rules! apart {
    ($m:expr, $body:expr) => {
        $m.apart(
            #[inline(always)]
            || $body,
        )
    };
}

pub mod cellular;
pub mod cubic;
mod exact;
pub mod hash;
mod lanes;
pub mod lattice;
mod machine;
pub mod math;
pub mod noise;
pub mod simplex;
pub mod statistics;

pub use exact::Exact;
pub use lanes::Lanes;
pub use machine::{Machine, State};
