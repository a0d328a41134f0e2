//! Lets a kernel call take the results of an earlier one wherever their positions are equal.
//!
//! A noise behind a warp is called twice: for the exact outputs, and for the filtered ones. Where
//! none of the warp has faded, the two positions agree. No bounds can show that, so calls are paired
//! if they agree at one [`PROBE`], and then compared at each sample. A lazy engine skips the second.

use crate::{Builder, Field, Kernel, Op, Prim, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A position in the unit square that is on no simple border.
pub(crate) const PROBE: [f64; 3] = [0.618_034, 0.414_213_5, 0.0];

/// A kernel, the bits of its position at the probe, and its other operands.
type Key = (Kernel, SmallVec<[u32; 4]>, SmallVec<[Value; 4]>);

/// The first call with each key.
#[derive(Default)]
pub(crate) struct Twins(FxHashMap<Key, Value>);

/// An earlier call, and where it gives the same results.
#[derive(Clone, Copy)]
pub(crate) struct Twin {
    call: Value,
    agrees: Value,
}

impl Twins {
    /// `probe` is the position of the call at the [`PROBE`].
    pub fn find(&mut self, b: &mut Builder, call: Value, probe: &[f64]) -> Option<Twin> {
        // A hash is as quick as the comparison, and its cells are often equal by chance.
        let Op::Kernel(kernel @ (Kernel::Noise(_) | Kernel::Cellular(_))) = b[call].op else {
            return None;
        };
        let bits = probe.iter().map(|&x| (x as f32).to_bits()).collect();
        let first = *self.0.entry((kernel, bits, b[call].args[1..].into())).or_insert(call);
        if first == call {
            return None;
        }
        let (positions, mut agrees) = ([first, call].map(|call| b[call].args[0]), b.truth(true));
        for axis in 0..probe.len() {
            let pair = positions.map(|position| b.component(position, axis));
            let is_equal = b.prim(Prim::Eq, &pair);
            agrees = b.prim(Prim::And, &[agrees, is_equal]);
        }
        Some(Twin { call: first, agrees })
    }
}

impl Twin {
    /// One component of a field, which is `own` where the calls differ.
    pub fn or_else(self, b: &mut Builder, field: Field, index: usize, own: Value) -> Value {
        let known = b.field(self.call, field);
        let known = b.component(known, index);
        b.select(self.agrees, known, own)
    }
}
