//! Chooses the instructions for bitwise operations.

use crate::pruning::needed;
use crate::trace::{Binary, Id, Node, Unary};

/// For each node, whether it is best computed as an integer. A bitwise operation can be either, and
/// a value takes a cycle longer to pass from one kind of instruction to the other.
pub(super) fn integers(nodes: &[Node]) -> Vec<bool> {
    use Binary::*;
    let mut all = Vec::with_capacity(nodes.len());
    for node in nodes {
        all.push(match *node {
            Node::Binary(And | AndNot | Or | Xor, [a, b]) => all[a as usize] || all[b as usize],
            Node::Binary(IntAdd | IntSub | IntMul | IntGt, _) | Node::Logic(..) => true,
            Node::Unary(operation, _) => {
                matches!(operation, Unary::ToInt | Unary::Shl(_) | Unary::Shr(_))
            }
            _ => false,
        });
    }
    all
}

/// Joins two bitwise operations into one, which AVX-512 has an instruction for.
pub(super) fn fused(mut nodes: Vec<Node>) -> Vec<Node> {
    let mut uses = vec![0u32; nodes.len()];
    nodes.iter_mut().flat_map(Node::operands).for_each(|&mut id| uses[id as usize] += 1);
    for index in 0..nodes.len() {
        let bitwise = |id: Id| match nodes[id as usize] {
            Node::Binary(operation @ (Binary::And | Binary::Or | Binary::Xor), operands) => {
                Some((operation, operands))
            }
            _ => None,
        };
        let Some((outer, [a, b])) = bitwise(index as Id) else { continue };
        let joined = [(a, b), (b, a)].into_iter().find_map(|(operand, other)| {
            let (inner, [x, y]) = bitwise(operand).filter(|_| uses[operand as usize] == 1)?;
            Some(Node::Logic([inner, outer], [x, y, other]))
        });
        nodes[index] = joined.unwrap_or(nodes[index]);
    }
    needed(nodes)
}
