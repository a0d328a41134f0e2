//! Follows a disagreement back to the node where it starts.

use super::{Diff, TOLERANCE};
use crate::{Error, Root};

/// Nodes are held closer, since later ones magnify their errors. This still allows what WGSL
/// promises for `sin`.
const NODE_TOLERANCE: f64 = 1.0 / 4096.0;

impl Diff<'_> {
    /// The first node behind an output that differs at any of these pixels. If the output is
    /// `wrong`, and not just ill-conditioned, nodes that differ by rounding are passed over.
    pub(super) fn first_diverging_node(
        &self,
        name: &str,
        pixels: &[usize],
        wrong: bool,
    ) -> Result<Option<String>, Error> {
        const NODES_PER_SHADER: usize = 8;
        const MOST_PIXELS: usize = 64;
        let program = self.material.program();
        let node = || program.nodes.iter().find(|node| node.name == name);
        // The derived `normal` is the one name that is neither.
        let source = program.output(name).or_else(node).or(program.output("height"));
        let behind = program.graph.live(source.map(|source| source.value));
        let nodes: Vec<_> = program
            .nodes
            .iter()
            .filter(|node| behind[node.value.index()])
            .map(|node| &node.name)
            .collect();

        for batch in nodes.chunks(NODES_PER_SHADER) {
            for (&node, pair) in batch
                .iter()
                .zip(self.render(batch.iter().map(|&node| Root::Node(node.clone())).collect())?)
            {
                let (scale, tolerance) =
                    (pair.data_scale(), if wrong { NODE_TOLERANCE } else { TOLERANCE });
                let differs = |&index: &usize| {
                    let [cpu, gpu] = pair.pixel(index);
                    scale.error(cpu, gpu) > tolerance
                };
                let mut differing: Vec<_> =
                    pixels.iter().copied().filter(differs).take(MOST_PIXELS).collect();
                if wrong {
                    differing = self.unexplained(
                        Root::Node(node.clone()),
                        &pair,
                        scale,
                        &differing,
                        tolerance,
                    )?;
                }
                if !differing.is_empty() {
                    return Ok(Some(node.clone()));
                }
            }
        }
        Ok(None)
    }
}
