//! Gives the values of a trace local variables. A host's first compiler sets aside stack for each,
//! and visits each at every guard, so they are used again.

use crate::trace::Node;
use rustc_hash::FxHashMap;

pub(super) struct Locals {
    /// That of each node that has a value.
    pub of_node: Vec<u32>,
    /// The first ones hold these words throughout.
    pub constants: Vec<u32>,
    pub count: u32,
}

impl Locals {
    pub fn new(nodes: &[Node]) -> Self {
        let (mut of_node, mut constants) = (vec![None; nodes.len()], Vec::new());
        let mut known = FxHashMap::default();
        for (local, node) in of_node.iter_mut().zip(nodes) {
            if let &Node::Constant(bits) = node {
                *local = Some(*known.entry(bits).or_insert_with(|| {
                    constants.push(bits);
                    constants.len() as u32 - 1
                }));
            }
        }
        // Going backwards, a value takes a local at its last use, and frees it where it is defined.
        let (mut count, mut vacant) = (constants.len() as u32, Vec::new());
        for (index, mut node) in nodes.iter().copied().enumerate().rev() {
            vacant.extend(of_node[index].filter(|_| !matches!(node, Node::Constant(_))));
            // An input is loaded at each use.
            let operands = node.operands().iter().map(|&id| id as usize);
            for operand in operands.filter(|&id| !matches!(nodes[id], Node::Input(..))) {
                of_node[operand].get_or_insert_with(|| {
                    vacant.pop().unwrap_or_else(|| {
                        count += 1;
                        count - 1
                    })
                });
            }
        }
        Self {
            of_node: of_node.into_iter().map(Option::unwrap_or_default).collect(),
            constants,
            count,
        }
    }
}
