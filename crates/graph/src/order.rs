//! Refuses derivatives of too high an order, before a back end would spell them out.

use crate::limits::DERIVATIVE_ORDER;
use crate::lower::{Lowered, Origin};
use crate::report::{Problem, Report};
use matgraph_ir::{Axis, Kind, Op, Reads};

pub(crate) fn check(Lowered { program, origins, .. }: &Lowered, report: &mut Report) {
    let graph = &program.graph;
    // How often each value is differentiated, on the way to the one that needs it most.
    let mut orders = vec![None; graph.size()];
    let named = program.outputs.iter().chain(&program.nodes);
    let mut pending: Vec<_> = named.map(|named| (named.value, 0)).collect();
    while let Some((value, order)) = pending.pop() {
        let node = &graph[value];
        if orders[value.index()] >= Some(order) || !node.reads.any(Reads::SPACE) {
            continue;
        }
        orders[value.index()] = Some(order);
        let order = match node.op {
            Op::Derivative(Axis::Uv(_) | Axis::Position(_)) => order + 1,
            _ if node.op == Op::Hold || node.ty.kind != Kind::Float => 0,
            _ => order,
        };
        if let Some(origin) = Origin::find(origins, node.site).filter(|_| order > DERIVATIVE_ORDER)
        {
            let message = format!(
                "with those taken of it, this derivative is past the limit of {DERIVATIVE_ORDER} orders"
            );
            let hint = "`gradient` and `curl` differentiate all the way back to `uv` or `position`, so each one that follows another, or the trip before in a loop, adds an order";
            return report.add(Problem::error(origin.span, message).hint(hint));
        }
        pending.extend(graph.dependencies(value).map(|operand| (operand, order)));
    }
}
