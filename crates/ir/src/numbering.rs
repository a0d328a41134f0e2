//! Finds a value by its definition, which only the graph holds.
//!
//! Most values are the first to use their newest operand. Those are found through that operand,
//! which is still in the cache, and only the rest are hashed.

use crate::{Graph, Op, Type, Value};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

#[derive(Clone, Debug, Default)]
pub(crate) struct Numbering {
    /// For each value, the first of those whose newest operand it is; value 0 if there is none.
    first_users: Vec<Value>,
    others: HashTable<(u32, Value)>,
}

/// Where to keep a value that was not found.
pub(crate) enum Vacancy {
    FirstUserOf(Value),
    Hashed(u32),
}

/// The table takes its buckets from the low bits of a hash, and its tags from the high ones.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Numbering {
    pub fn find(&self, graph: &Graph, op: Op, args: &[Value], ty: Type) -> Result<Value, Vacancy> {
        let is_it = |value: Value| {
            let node = &graph[value];
            node.args.iter().eq(args) && node.ty == ty && node.op == op
        };
        if let Some(&newest) = args.iter().max() {
            match self.first_users.get(newest.index()) {
                None | Some(Value(0)) => return Err(Vacancy::FirstUserOf(newest)),
                Some(&user) if is_it(user) => return Ok(user),
                Some(_) => {}
            }
        }
        let hash = FxBuildHasher.hash_one((op, args, ty)) as u32;
        let found = self.others.find(widen(hash), |&(own, value)| own == hash && is_it(value));
        found.map(|&(_, value)| value).ok_or(Vacancy::Hashed(hash))
    }

    pub fn reserve(&mut self, values: usize) {
        self.others.reserve(values / 2, |&(hash, _)| widen(hash));
    }

    /// Keeps the newest value of the graph.
    pub fn insert(&mut self, vacancy: Vacancy, value: Value) {
        match vacancy {
            Vacancy::FirstUserOf(operand) => {
                self.first_users.resize(value.index(), Value(0));
                self.first_users[operand.index()] = value;
            }
            Vacancy::Hashed(hash) => {
                self.others.insert_unique(widen(hash), (hash, value), |&(hash, _)| widen(hash));
            }
        }
    }
}
