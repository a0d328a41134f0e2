//! Copies values from one graph into another, for the passes that rewrite.

use crate::{Builder, Graph, Op, Scope, ScopeKind, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// A graph being copied. A pass may copy a scope more than once, as different `variant`s.
pub(crate) struct Rebuild<'a> {
    pub source: &'a Graph,
    pub b: Builder,
    scopes: FxHashMap<(Scope, bool), Scope>,
}

impl<'a> Rebuild<'a> {
    pub fn new(source: &'a Graph) -> Self {
        Self { source, b: Builder::default(), scopes: FxHashMap::default() }
    }

    /// The copy of a scope. `condition` gives the copy of a guard's condition.
    fn scope(&mut self, old: Scope, variant: bool, condition: &impl Fn(Value) -> Value) -> Scope {
        if old == Scope::ROOT {
            return old;
        }
        if let Some(&new) = self.scopes.get(&(old, variant)) {
            return new;
        }
        self.b.scope = self.scope(self.source.parent(old), variant, condition);
        let new = self.b.open(match &self.source[old] {
            ScopeKind::Guard(old) => ScopeKind::Guard(condition(*old)),
            kind => kind.clone(),
        });
        self.scopes.insert((old, variant), new);
        new
    }

    /// Moves the builder to the place of `old`, and gives its operation there.
    pub fn visit(&mut self, old: Value, variant: bool, condition: impl Fn(Value) -> Value) -> Op {
        let node = &self.source[old];
        let mut copy = |scope| self.scope(scope, variant, &condition);
        let op = match node.op {
            Op::Enter(scope) => Op::Enter(copy(scope)),
            Op::Exit(scope) => Op::Exit(copy(scope)),
            Op::Merge(scope) => Op::Merge(copy(scope)),
            Op::Index(scope) => Op::Index(copy(scope)),
            Op::Carry(scope) => Op::Carry(copy(scope)),
            op => op,
        };
        self.b.scope = copy(node.scope);
        self.b.site = node.site;
        op
    }

    /// The copy of `old`, given the operation from [`visit`](Self::visit) and new operands.
    pub fn copy(&mut self, old: Value, op: Op, args: &[Value]) -> Value {
        let node = &self.source[old];
        match op {
            Op::Carry(scope) => self.b.carry_reading(scope, args[0], node.reads),
            // An argument that this pass made constant, such as a zero footprint, should fold.
            Op::Enter(_)
                if self.b.constant(args[0]).is_some()
                    && self.source.constant(node.args[0]).is_none() =>
            {
                args[0]
            }
            _ => self.b.push(op, args, node.ty),
        }
    }

    /// Gives `new` the name of `old`.
    pub fn keep_name(&mut self, old: Value, new: Value) -> Value {
        let name = self.source[old].name.as_ref().filter(|_| self.b[new].name.is_none());
        name.map_or(new, |name| self.b.name(new, name.clone()))
    }
}

impl Graph {
    /// A graph of what `roots` depend on, and their copies. The rest of this one costs nothing.
    pub(crate) fn excerpt(&self, roots: &[Value]) -> (Self, Vec<Value>) {
        let (mut live, mut pending) = (FxHashSet::default(), roots.to_vec());
        while let Some(value) = pending.pop() {
            if live.insert(value) {
                pending.extend(self.dependencies(value));
            }
        }
        let mut live: Vec<_> = live.into_iter().collect();
        live.sort_unstable();
        let (mut rebuild, mut copies) = (Rebuild::new(self), FxHashMap::default());
        for &value in &live {
            let args: Vec<_> = self[value].args.iter().map(|arg| copies[arg]).collect();
            let op = rebuild.visit(value, false, |condition| copies[&condition]);
            copies.insert(value, rebuild.copy(value, op, &args));
        }
        for carry in live.into_iter().filter(|&value| matches!(self[value].op, Op::Carry(_))) {
            rebuild.b.set_next(copies[&carry], copies[&self.next(carry)]);
        }
        (rebuild.b.finish(), roots.iter().map(|root| copies[root]).collect())
    }
}
