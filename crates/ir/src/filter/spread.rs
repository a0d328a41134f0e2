//! Follows the variance that fading has removed, to first order, with sources taken as independent.
//!
//! A threshold widens by it, so distant clouds keep their cover; lost slope becomes roughness.

use crate::derive::{chain, needed};
use crate::{Builder, Kind, Loss, Op, Prim, Reads, Value};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

#[derive(Default)]
pub(crate) struct Spread(FxHashMap<(Value, Loss), Option<Value>>);

impl Spread {
    /// States the variance of a value that a filter has just made.
    pub fn declare(&mut self, b: &mut Builder, value: Value, loss: Loss, variance: Value) {
        if !b.is(variance, 0.0) && b.constant(value).is_none() {
            self.0.insert((value, loss), Some(b.splat(variance, b.width(value))));
        }
    }

    /// The variance of each component.
    pub fn of(&mut self, b: &mut Builder, root: Value, loss: Loss) -> Value {
        let open = needed(root, |value| {
            let node = &b[value];
            let is_opaque = matches!(node.op, Op::Field(_) | Op::Carry(_) | Op::Hold)
                || node.ty.kind != Kind::Float;
            let is_open =
                node.reads.any(Reads::PIXEL) && !is_opaque && !self.0.contains_key(&(value, loss));
            is_open.then(|| node.operands())
        });
        for value in open {
            let variance = self.follow(b, value, loss);
            if let Some(variance) = variance {
                b.name_after(variance, value, "variance");
            }
            self.0.insert((value, loss), variance);
        }
        self.get(root, loss).unwrap_or_else(|| b.zero(b.ty(root)))
    }

    fn get(&self, value: Value, loss: Loss) -> Option<Value> {
        self.0.get(&(value, loss)).copied().flatten()
    }

    fn follow(&self, b: &mut Builder, value: Value, loss: Loss) -> Option<Value> {
        let node = b[value].unnamed();
        let variances: SmallVec<[_; 4]> =
            node.args.iter().map(|&arg| self.get(arg, loss)).collect();
        if matches!(node.op, Op::Prim(Prim::Abs)) {
            return variances[0];
        }
        if !matches!(node.op, Op::Prim(_) | Op::Dot) {
            return chain(b, value, &variances);
        }
        let mut sum = None;
        for (index, variance) in variances.iter().enumerate() {
            let Some(variance) = *variance else { continue };
            let term = if node.op == Op::Dot {
                let other = node.args[1 - index];
                let squared = b.mul(other, other);
                b.dot(squared, variance)
            } else {
                let mut unit: SmallVec<[_; 4]> = smallvec![None; variances.len()];
                unit[index] = Some(b.float(1.0));
                let slope = chain(b, value, &unit)?;
                let squared = b.mul(slope, slope);
                b.mul(squared, variance)
            };
            sum = Some(sum.map_or(term, |sum| b.add(sum, term)));
        }
        sum
    }
}
