//! Refuses derivatives of too high an order or of too much work, before a back end would spell them out.

use crate::limits::{DERIVATIVE_ORDER, UNROLLED_OPERATIONS};
use crate::lower::{Lowered, Origin};
use crate::report::{Problem, Report};
use matgraph_ir::{Axis, Graph, Kind, Op, Reads, Scope, ScopeKind, Value};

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
    let mut operations = 0.0;
    for (value, order) in graph.values().zip(orders) {
        // A first derivative costs only a few times its value, which has been counted.
        let Some(order @ 2..) = order else { continue };
        operations += unrolled_size(graph, value) * GROWTH.powi(order.into());
        if let Some(origin) = Origin::find(origins, graph[value].site)
            && operations > UNROLLED_OPERATIONS as f64
        {
            let message = format!(
                "with the derivatives taken of this, the material has more than the limit of {UNROLLED_OPERATIONS} operations"
            );
            let hint = "take fewer derivatives of derivatives, or use fewer octaves";
            return report.add(Problem::error(origin.span, message).hint(hint));
        }
    }
}

/// About how many times larger each order makes the code.
const GROWTH: f64 = 6.0;

/// The operations of a value over all trips of its loops. Second derivatives spell a kernel out.
fn unrolled_size(graph: &Graph, value: Value) -> f64 {
    const KERNEL: f64 = 300.0;
    let mut size = if matches!(graph[value].op, Op::Kernel(_)) { KERNEL } else { 1.0 };
    let mut scope = graph[value].scope;
    while scope != Scope::ROOT {
        if let ScopeKind::Loop { count, .. } = graph[scope] {
            size *= f64::from(count);
        }
        scope = graph.parent(scope);
    }
    size
}
