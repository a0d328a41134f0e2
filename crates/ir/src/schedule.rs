//! Puts the live values of a graph in order, nested by scope.

use crate::{Field, Graph, Op, Scope, ScopeKind, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Steps in an order in which each follows all that it needs.
pub type Block = Vec<Step>;

/// One step of a block.
#[derive(Clone, Debug)]
pub enum Step {
    /// Computes a value. It is never a `Carry`, an `Exit` or a `Merge`; its region has those.
    Value(Value),
    /// Runs a function, a loop or a guard.
    Region(Region),
}

/// The live part of a scope. Its body may use any earlier value of the blocks around it.
#[derive(Clone, Debug)]
pub struct Region {
    /// The scope.
    pub scope: Scope,
    /// A loop's carried values. All of them move to their nexts at once, after each trip.
    pub carries: Vec<Value>,
    /// The steps inside.
    pub body: Block,
    /// The `Exit`s or `Merge`s that the region defines.
    pub results: Vec<Value>,
}

/// The work that some roots need.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// The outermost block.
    pub body: Block,
    /// For each value, how often it is an operand of a live value, a next or a root.
    pub uses: Vec<u32>,
    /// For each kernel call, the fields that are read, in order, and their values.
    pub fields: FxHashMap<Value, SmallVec<[(Field, Value); 4]>>,
}

/// Something to order within a block.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Value(Value),
    Scope(Scope),
}

impl Schedule {
    /// Schedules what `roots` depend on, keeping to the order of the graph where it can.
    pub fn new(graph: &Graph, roots: impl IntoIterator<Item = Value> + Clone) -> Self {
        Self::ordered(graph, roots, |_| {})
    }

    /// The same, keeping to the order of the source. A derivative then follows its value, however
    /// much later it was asked for, so a long chain has few values waiting at a time.
    pub fn by_site(graph: &Graph, roots: impl IntoIterator<Item = Value> + Clone) -> Self {
        Self::ordered(graph, roots, |values| {
            values.sort_unstable_by_key(|&value| (graph[value].site, value));
        })
    }

    fn ordered(
        graph: &Graph,
        roots: impl IntoIterator<Item = Value> + Clone,
        sort: impl FnOnce(&mut [Value]),
    ) -> Self {
        let live = graph.live(roots.clone());
        let mut uses = vec![0; graph.size()];
        let mut fields = FxHashMap::<_, SmallVec<_>>::default();
        let mut sorter = Sorter {
            graph,
            members: vec![Members::default(); graph.scopes.len()],
            placed: vec![false; graph.size() + graph.scopes.len()],
        };
        let mut values: Vec<_> = graph.values().filter(|value| live[value.index()]).collect();
        sort(&mut values);
        for value in values {
            sorter.add(value);
            graph.dependencies(value).for_each(|operand| uses[operand.index()] += 1);
            if let Op::Field(field) = graph[value].op {
                let read = fields.entry(graph[value].args[0]).or_default();
                read.push((field, value));
                read.sort();
            }
        }
        roots.into_iter().for_each(|root| uses[root.index()] += 1);
        Self { body: sorter.block(Scope::ROOT), uses, fields }
    }
}

#[derive(Clone, Default)]
struct Members {
    items: Vec<Item>,
    carries: Vec<Value>,
    results: Vec<Value>,
    /// What the scope needs from the block that it stands in.
    needs: Vec<Value>,
}

struct Sorter<'a> {
    graph: &'a Graph,
    members: Vec<Members>,
    placed: Vec<bool>,
}

impl Sorter<'_> {
    fn of(&mut self, scope: Scope) -> &mut Members {
        &mut self.members[scope.0 as usize]
    }

    fn add(&mut self, value: Value) {
        let graph = self.graph;
        let mut inside = graph[value].scope;
        match self.item(value) {
            Some(item @ Item::Scope(scope)) => {
                self.of(inside).items.push(item);
                self.of(scope).results.push(value);
                inside = scope;
            }
            Some(item) => self.of(inside).items.push(item),
            None => self.of(inside).carries.push(value),
        }
        for operand in graph.dependencies(value) {
            let (home, mut user) = (graph[operand].scope, inside);
            while graph.depth(user) > graph.depth(home) + 1 {
                user = graph.parent(user);
            }
            if user != home {
                debug_assert_eq!(
                    graph.parent(user),
                    home,
                    "{:?} uses a value from another scope",
                    graph[value]
                );
                self.of(user).needs.push(operand);
            }
        }
    }

    /// What defines a value; nothing for a carried one, which is there when its block starts.
    fn item(&self, value: Value) -> Option<Item> {
        match self.graph[value].op {
            Op::Exit(scope) | Op::Merge(scope) => Some(Item::Scope(scope)),
            Op::Carry(_) => None,
            _ => Some(Item::Value(value)),
        }
    }

    /// Recurses only into scopes, whose depth the front end limits.
    fn block(&mut self, scope: Scope) -> Block {
        let graph = self.graph;
        let items = std::mem::take(&mut self.of(scope).items);
        let mut pending: Vec<_> = items.into_iter().rev().map(|item| (item, false)).collect();
        let mut block = Block::with_capacity(pending.len());
        while let Some((item, is_ready)) = pending.pop() {
            if is_ready {
                block.push(self.step(item));
                continue;
            }
            let (slot, needs) = match item {
                Item::Value(value) => (value.index(), &graph[value].args[..]),
                Item::Scope(inner) => {
                    (graph.size() + inner.0 as usize, &self.members[inner.0 as usize].needs[..])
                }
            };
            if !std::mem::replace(&mut self.placed[slot], true) {
                pending.push((item, true));
                let local = needs.iter().rev().filter(|&&need| graph[need].scope == scope);
                pending.extend(local.filter_map(|&need| Some((self.item(need)?, false))));
            }
        }
        block
    }

    fn step(&mut self, item: Item) -> Step {
        match item {
            Item::Value(value) => Step::Value(value),
            Item::Scope(scope) => {
                debug_assert!(!matches!(self.graph[scope], ScopeKind::Root));
                let body = self.block(scope);
                let Members { carries, results, .. } = std::mem::take(self.of(scope));
                Step::Region(Region { scope, carries, body, results })
            }
        }
    }
}
