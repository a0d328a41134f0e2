//! Constant folding, and the identities that the builder applies to every new value.
//!
//! Derivatives and filters lean on these: they write the general formula, and the zeros vanish.

use crate::walk::three;
use crate::{Builder, Numbers, Op, Prim, Scope, Type, Value};
use smallvec::SmallVec;

/// The result of an operation that needs nothing but its operands, given with their widths.
pub(crate) fn evaluate(op: Op, ty: Type, operands: &[(Numbers, usize)]) -> Option<Numbers> {
    let at = |operand: usize, index: usize| {
        operands.get(operand).map_or(0.0, |(numbers, width)| numbers[index.min(width - 1)])
    };
    let mut result = [0.0; 4];
    let mut joined = operands.iter().flat_map(|(numbers, width)| &numbers[..*width]);
    for index in 0..ty.width {
        result[index] = match op {
            Op::Prim(prim) => prim.eval([0, 1, 2].map(|operand| at(operand, index))),
            Op::Merge(_) => Prim::Select.eval([0, 1, 2].map(|operand| at(operand, index))),
            Op::Construct => *joined.next()?,
            Op::Swizzle(picks) => at(0, picks[index].into()),
            Op::Dot => (0..operands[0].1).map(|axis| at(0, axis) * at(1, axis)).sum(),
            Op::Hold | Op::Within | Op::Blurred | Op::Drawn | Op::Border => at(0, index),
            _ => return None,
        };
    }
    (ty.width > 0).then_some(result)
}

impl Builder {
    /// A simpler value that equals the operation, if there is one.
    pub(crate) fn simplify(&mut self, op: Op, args: &[Value], ty: Type) -> Option<Value> {
        if op != Op::Blurred && args.iter().all(|&arg| matches!(self[arg].op, Op::Const(_))) {
            let operand = |&arg: &Value| (self.constant(arg).unwrap_or_default(), self.width(arg));
            let operands: SmallVec<[_; 4]> = args.iter().map(operand).collect();
            if let Some(numbers) = evaluate(op, ty, &operands) {
                return Some(self.numbers(ty.kind, &numbers[..ty.width]));
            }
        }
        let simpler = match op {
            Op::Prim(prim) => self.identity(prim, args, ty)?,
            Op::Swizzle(picks) => {
                self.simpler_swizzle(args[0], &picks.map(usize::from)[..ty.width])?
            }
            Op::Construct => self.simpler_construct(args)?,
            Op::Dot => {
                self.simpler_dot(args[0], args[1]).or_else(|| self.simpler_dot(args[1], args[0]))?
            }
            Op::Enter(scope) if self.is_dissolved(scope) => args[0],
            Op::Exit(scope) if self[args[0]].scope != scope => args[0],
            Op::Exit(scope) if self[args[0]].op == Op::Enter(scope) => self[args[0]].args[0],
            Op::Merge(scope) => self.simpler_merge(scope, args)?,
            Op::Drawn if args.get(1) == Some(&args[0]) => args[0],
            _ => return None,
        };
        Some(self.splat(simpler, ty.width))
    }

    fn identity(&mut self, prim: Prim, args: &[Value], ty: Type) -> Option<Value> {
        use Prim::*;
        let [a, b, c] = three(args);
        let negated = |x: Value| matches!(self[x].op, Op::Prim(Neg)).then(|| self[x].args[0]);
        let (minus_a, minus_b) = (negated(a), negated(b));
        Some(match prim {
            Add | UintAdd | BitXor | BitOr | Or if self.is(a, 0.0) => b,
            Add | Sub | UintAdd | BitXor | BitOr | Or | Shl | Shr if self.is(b, 0.0) => a,
            Mul | Div | UintMul | And if self.is(a, 0.0) || self.is(b, 0.0) => self.zero(ty),
            Mul | UintMul | And if self.is(a, 1.0) => b,
            Mul | Div | UintMul | And | Pow if self.is(b, 1.0) => a,
            Or if self.is(a, 1.0) || self.is(b, 1.0) => self.truth(true),
            Mul if self.is(a, -1.0) => self.neg(b),
            Mul if self.is(b, -1.0) => self.neg(a),
            Mul if self.constant(a).is_some()
                && self[b].op == Op::Prim(Select)
                && self[b].args[1..].iter().all(|&branch| self.constant(branch).is_some()) =>
            {
                let [condition, yes, no] = [0, 1, 2].map(|index| self[b].args[index]);
                let [yes, no] = [yes, no].map(|branch| self.mul(a, branch));
                self.select(condition, yes, no)
            }
            Sub if self.is(a, 0.0) => self.neg(b),
            Sub if a == b => self.zero(ty),
            Add if let Some(b) = minus_b => self.sub(a, b),
            Add if let Some(a) = minus_a => self.sub(b, a),
            Neg => minus_a?,
            Max if self.is(b, 0.0) && self[a].op == Op::Prim(Abs) => a,
            Min | Max | And | Or if a == b => a,
            Pow if self.is(b, 0.0) => self.float(1.0),
            Pow if self.is(b, 2.0) => self.mul(a, a),
            Mix if self.is(c, 0.0) || a == b => a,
            Mix if self.is(c, 1.0) => b,
            Mix if self.is(a, 0.0) => self.mul(b, c),
            Mix if self.is(b, 0.0) => {
                let rest = self.sub(1.0, c);
                self.mul(a, rest)
            }
            Select if self.is(a, 1.0) || b == c => b,
            Select if self.is(a, 0.0) => c,
            Select if self[a].op == Op::Prim(Not) => self.select(self[a].args[0], c, b),
            _ => return None,
        })
    }

    fn simpler_swizzle(&mut self, x: Value, picks: &[usize]) -> Option<Value> {
        if picks.iter().copied().eq(0..self.width(x)) {
            return Some(x);
        }
        let node = &self[x];
        match node.op {
            Op::Swizzle(inner) => {
                let picks: SmallVec<[usize; 4]> =
                    picks.iter().map(|&pick| inner[pick].into()).collect();
                let whole = node.args[0];
                Some(self.swizzle(whole, &picks))
            }
            // Seeing through a vector keeps `vec3(uv, time).z` from seeming to read `uv`.
            Op::Construct => {
                let all: SmallVec<[_; 4]> = node
                    .args
                    .iter()
                    .flat_map(|&part| (0..self.width(part)).map(move |index| (part, index)))
                    .collect();
                let parts: SmallVec<[_; 4]> =
                    picks.iter().map(|&pick| self.component(all[pick].0, all[pick].1)).collect();
                Some(self.construct(&parts))
            }
            _ => None,
        }
    }

    /// Components of one value are a swizzle of it.
    fn simpler_construct(&mut self, parts: &[Value]) -> Option<Value> {
        if let [only] = parts {
            return Some(*only);
        }
        let mut picks = SmallVec::<[usize; 4]>::new();
        let mut whole = None;
        for &part in parts {
            let (source, own) = match self[part].op {
                Op::Swizzle(own) => (self[part].args[0], own),
                _ => (part, [0, 1, 2, 3]),
            };
            if *whole.get_or_insert(source) != source || self[source].op == Op::Construct {
                return None;
            }
            picks.extend(own[..self.width(part)].iter().map(|&pick| usize::from(pick)));
        }
        Some(self.swizzle(whole?, &picks))
    }

    /// A constant with at most one non-zero component picks and scales, also when it is scaled itself.
    fn simpler_dot(&mut self, x: Value, constant: Value) -> Option<Value> {
        if let (Op::Prim(Prim::Mul), &[factor, vector]) =
            (self[constant].op, &self[constant].args[..])
            && self.width(factor) == 1
            && self.constant(vector).is_some()
        {
            let picked = self.simpler_dot(x, vector)?;
            return Some(self.mul(factor, picked));
        }
        let numbers = self.constant(constant)?;
        let mut used = (0..4).filter(|&index| numbers[index] != 0.0);
        let index = used.next().unwrap_or(0);
        used.next().is_none().then(|| {
            let component = self.component(x, index);
            self.mul(component, numbers[index])
        })
    }

    fn simpler_merge(&mut self, guard: Scope, args: &[Value]) -> Option<Value> {
        let is_plain = self[args[1]].scope != guard || self.constant(args[0]).is_some();
        is_plain.then(|| self.prim(Prim::Select, args))
    }
}
