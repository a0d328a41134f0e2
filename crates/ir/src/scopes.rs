//! Builds functions, loops and guards.

use crate::graph::ScopeEntry;
use crate::{Builder, Op, Reads, Scope, ScopeKind, Type, Value};
use smallvec::SmallVec;

/// A function by its name, the scope that calls it, and all that its body depends on.
pub(crate) type Call = (&'static str, Scope, SmallVec<[Value; 6]>);

impl Builder {
    /// Opens a scope inside the current one and makes it current, until [`close`](Self::close).
    /// Bring operands in with [`enter`](Self::enter) or [`carry`](Self::carry), and results out
    /// with [`exit`](Self::exit) or [`merge`](Self::merge).
    pub fn open(&mut self, kind: ScopeKind) -> Scope {
        let mut parent = self.scope;
        while self.is_dissolved(parent) {
            parent = self.parent(parent);
        }
        let depth = self.depth(parent) + 1;
        self.graph.scopes.push(ScopeEntry { kind, parent, depth });
        self.scope = Scope(self.scopes.len() as u32 - 1);
        self.scope
    }

    /// Whether a scope is a guard that always runs, and so holds nothing.
    pub(crate) fn is_dissolved(&self, scope: Scope) -> bool {
        matches!(self[scope], ScopeKind::Guard(condition) if self.is(condition, 1.0))
    }

    /// Makes the scope around `scope` current. Close a loop after setting its nexts.
    pub fn close(&mut self, scope: Scope) {
        self.scope = self.parent(scope);
        if matches!(self[scope], ScopeKind::Loop { .. }) {
            self.settle_reads(scope);
        }
    }

    /// A carried value also reads whatever its next does, and so does all that follows from it.
    fn settle_reads(&mut self, scope: Scope) {
        let Ok(index) = self.numbering.find(self, Op::Index(scope), &[], Type::FLOAT) else {
            return;
        };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for value in (index.0..self.size() as u32).map(Value) {
                let reads = self
                    .dependencies(value)
                    .fold(self[value].reads, |all, arg| all | self[arg].reads);
                changed |=
                    std::mem::replace(&mut self.graph.nodes[value.index()].reads, reads) != reads;
            }
        }
    }

    /// `x` as an argument of a function, or moved into a guard.
    pub fn enter(&mut self, scope: Scope, x: Value) -> Value {
        self.push(Op::Enter(scope), &[x], self.ty(x))
    }

    /// `x` as a named argument of a function.
    pub(crate) fn argument(&mut self, function: Scope, x: Value, name: &str) -> Value {
        let x = self.enter(function, x);
        self.name(x, name)
    }

    /// The same, unless `x` is a constant, which can then fold in the function.
    pub(crate) fn variable_argument(&mut self, function: Scope, x: Value, name: &str) -> Value {
        if self.constant(x).is_some() { x } else { self.argument(function, x, name) }
    }

    /// Makes `body` a function of the named arguments. Constants among them fold into it.
    ///
    /// Equal calls are made once, so `captured` must hold whatever else `body` depends on.
    pub(crate) fn function<const N: usize>(
        &mut self,
        name: &'static str,
        arguments: [(&str, Value); N],
        captured: &[Value],
        body: impl FnOnce(&mut Self, [Value; N]) -> Value,
    ) -> Value {
        let values = arguments.map(|(_, x)| x);
        let call = (name, self.scope, values.iter().chain(captured).copied().collect());
        if let Some(&result) = self.calls.get(&call) {
            return result;
        }
        let scope = self.open(ScopeKind::Function(name.into()));
        let arguments = arguments.map(|(name, x)| self.variable_argument(scope, x, name));
        let result = body(self, arguments);
        self.close(scope);
        let result = self.exit(scope, result);
        self.calls.insert(call, result);
        result
    }

    /// `x` as the result of a function, or a carried `x` after the last trip.
    pub fn exit(&mut self, scope: Scope, x: Value) -> Value {
        self.push(Op::Exit(scope), &[x], self.ty(x))
    }

    /// `inside` where a guard's condition holds, and elsewhere `otherwise`, from outside it.
    pub fn merge(&mut self, guard: Scope, inside: Value, otherwise: Value) -> Value {
        let ScopeKind::Guard(condition) = self[guard] else { panic!("only a guard merges") };
        let width = self.width(inside).max(self.width(otherwise));
        let args = [condition, self.splat(inside, width), self.splat(otherwise, width)];
        self.push(Op::Merge(guard), &args, self.ty(args[1]))
    }

    /// The trip of a loop, as a float from 0.
    pub fn trip(&mut self, scope: Scope) -> Value {
        self.intern(Op::Index(scope), &[], Type::FLOAT)
    }

    /// A new carried value of a loop, which needs a [`set_next`](Self::set_next).
    pub fn carry(&mut self, scope: Scope, first: Value) -> Value {
        self.carry_reading(scope, first, Reads::NONE)
    }

    /// A carried value that is known to read `reads` before its next is.
    pub(crate) fn carry_reading(&mut self, scope: Scope, first: Value, reads: Reads) -> Value {
        // The index marks where the loop's values begin.
        self.trip(scope);
        let carry = self.append(Op::Carry(scope), &[first], self.ty(first));
        self.graph.nodes[carry.index()].reads = self[first].reads | reads;
        carry
    }

    /// Says what a carried value becomes on the next trip.
    pub fn set_next(&mut self, carry: Value, next: Value) {
        let next = self.splat(next, self.width(carry));
        self.graph.nexts.insert(carry, next);
    }
}
