//! Decides which nodes of a trace run.

use crate::trace::{Id, Node};

/// The nodes with these indices, which must come after their operands.
pub(crate) fn picked(nodes: &[Node], indices: impl Iterator<Item = usize>) -> Vec<Node> {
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
pub fn needed(mut nodes: Vec<Node>) -> Vec<Node> {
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
