//! Orders the nodes of a trace so that a processor can overlap them.

use crate::pruning::picked;
use crate::trace::{Binary, Node, Unary};

/// How many nodes should overlap with 16 registers. It is the quickest measured: more spill too much.
pub(crate) const NARROW_WINDOW: usize = 56;

/// Sorts nodes by when a processor could start them, if it looked `window` nodes ahead.
///
/// A real one then finds work within its own shorter view. A longer window needs more registers.
pub(crate) fn overlapped(nodes: &[Node], window: usize) -> Vec<Node> {
    use Binary::*;
    let (mut starts, mut ends) = (Vec::with_capacity(nodes.len()), Vec::with_capacity(nodes.len()));
    // For each cycle, how many multipliers and adders are taken. There are two of each.
    let mut taken: Vec<[u8; 2]> = Vec::new();
    let (mut earliest, mut latest) = (0, 0);
    for (index, mut node) in nodes.iter().copied().enumerate() {
        if matches!(node, Node::Skip(_) | Node::Resume) {
            earliest = latest;
        }
        earliest = earliest.max(index.checked_sub(window).map_or(0, |old| starts[old]));
        let mut start =
            node.operands().iter().fold(earliest, |start, &id| start.max(ends[id as usize]));
        let (units, latency): (&[usize], _) = match node {
            Node::Constant(_) | Node::Input(..) | Node::Output(..) => (&[], 0),
            Node::Skip(_) | Node::Resume => {
                start = latest;
                (&[], 0)
            }
            Node::Unary(Unary::Sqrt, _) | Node::Binary(Div, _) => (&[0], 14),
            Node::Fused(..) | Node::Binary(Mul | IntMul, _) => (&[0], 4),
            Node::Select(_) | Node::Logic(..) => (&[1, 0], 2),
            Node::Binary(And | AndNot | Or | Xor | IntAdd | IntSub, _) => (&[1, 0], 2),
            Node::Unary(..) | Node::Binary(..) => (&[1], 3),
        };
        while !units.is_empty() {
            taken.resize(taken.len().max(start + 1), [0; 2]);
            if let Some(&unit) = units.iter().find(|&&unit| taken[start][unit] < 2) {
                taken[start][unit] += 1;
                break;
            }
            start += 1;
        }
        latest = latest.max(start);
        starts.push(start);
        ends.push(start + latency);
    }
    let mut indices: Vec<_> = (0..nodes.len()).collect();
    indices.sort_by_key(|&index| starts[index]);
    picked(nodes, indices.into_iter())
}
