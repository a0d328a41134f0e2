//! Makes one trip of a loop take several vectors.

use crate::trace::{Binary, Id, Node};

/// Repeats each node for several vectors, whose chains of dependent steps can then overlap.
pub(super) fn interleaved(nodes: &[Node], vectors: usize) -> Vec<Node> {
    let mut all = Vec::with_capacity(nodes.len() * vectors);
    let mut firsts: Vec<Id> = Vec::with_capacity(nodes.len());
    for &node in nodes {
        firsts.push(all.len() as Id);
        let copy = |id: Id, vector: usize| {
            firsts[id as usize]
                + if matches!(nodes[id as usize], Node::Constant(_)) { 0 } else { vector as Id }
        };
        match node {
            Node::Constant(_) | Node::Resume => all.push(node),
            Node::Skip(condition) => {
                let any = (1..vectors).fold(copy(condition, 0), |any, vector| {
                    all.push(Node::Binary(Binary::Or, [any, copy(condition, vector)]));
                    all.len() as Id - 1
                });
                all.push(Node::Skip(any));
            }
            _ => all.extend((0..vectors).map(|vector| {
                let mut node = node;
                node.operands().iter_mut().for_each(|id| *id = copy(*id, vector));
                if let Node::Input(_, own) | Node::Output(_, own, _) = &mut node {
                    *own = vector as u8;
                }
                node
            })),
        }
    }
    all
}
