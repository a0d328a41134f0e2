//! Decides which nodes of a trace run, and in what order.

use super::trace::{Binary, Id, Node, Unary};

/// The nodes with these indices, which must come after their operands.
fn picked(nodes: &[Node], indices: impl Iterator<Item = usize>) -> Vec<Node> {
    let mut ids = vec![0; nodes.len()];
    let renumbered = |(id, index): (usize, usize)| {
        let mut node = nodes[index];
        node.operands().iter_mut().for_each(|id| *id = ids[*id as usize]);
        ids[index] = id as Id;
        node
    };
    indices.enumerate().map(renumbered).collect()
}

/// Drops the nodes that no output needs, and guards that are left empty.
pub(super) fn needed(mut nodes: Vec<Node>) -> Vec<Node> {
    let (mut is_needed, mut guards) = (vec![false; nodes.len()], Vec::new());
    let mut first_needed = usize::MAX;
    for (index, node) in nodes.iter_mut().enumerate().rev() {
        match node {
            Node::Output(..) => is_needed[index] = true,
            Node::Resume => guards.push(index),
            Node::Skip(_) => {
                let resume = guards.pop().expect("a guard is closed");
                [is_needed[index], is_needed[resume]] = [first_needed < resume; 2];
            }
            _ => {}
        }
        if is_needed[index] {
            first_needed = index;
            node.operands().iter().for_each(|&id| is_needed[id as usize] = true);
        }
    }
    picked(&nodes, (0..nodes.len()).filter(|&index| is_needed[index]))
}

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

/// Sorts nodes by when a processor could start them, if it looked `window` nodes ahead.
///
/// A real one then finds work within its own shorter view. A longer window needs more registers.
pub(super) fn overlapped(nodes: &[Node], window: usize) -> Vec<Node> {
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
