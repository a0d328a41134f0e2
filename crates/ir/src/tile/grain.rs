//! Finds where to snap, so that the users of one position stay aligned.
//!
//! `hash(p)` needs `p` to jump by whole numbers and `checker(p)` by even ones. Snapped apart, their
//! cells would differ. So each need is passed back to the multiplication that set the frequency,
//! and that is snapped once, to the least step that suits all.

use crate::{Graph, Kernel, Op, Prim, Value};
use smallvec::SmallVec;
use std::f64::consts::TAU;

/// A need coarser than this stays with its user, rather than distort all the others.
const COARSEST_SHARED: f64 = 2.0;

/// The period of an operation in its first operand, if that is a constant.
pub(super) fn period(graph: &Graph, value: Value) -> Option<f64> {
    match graph[value].op {
        Op::Prim(Prim::Floor | Prim::Round | Prim::Fract)
        | Op::Kernel(Kernel::Hash | Kernel::Cellular(_)) => Some(1.0),
        Op::Prim(Prim::Sin | Prim::Cos) => Some(TAU),
        Op::Prim(Prim::Mod) => magnitude(graph, graph[value].args[1]),
        _ => None,
    }
}

/// Whether `a` is a whole multiple of `b`.
pub(super) fn is_multiple(a: f64, b: f64) -> bool {
    let ratio = a / b;
    ratio.round() >= 1.0 && (ratio - ratio.round()).abs() < 1e-6 * ratio
}

/// The size of a non-zero constant whose components all have one size.
fn magnitude(graph: &Graph, value: Value) -> Option<f64> {
    let numbers = graph.constant(graph.source(value))?;
    let size = numbers[0].abs();
    (size > 0.0 && numbers[..graph.width(value)].iter().all(|number| number.abs() == size))
        .then_some(size)
}

/// The operands that a value is a sum or a rearrangement of, and the constant that scales them.
pub(super) fn terms(graph: &Graph, value: Value) -> Option<(SmallVec<[Value; 4]>, f64)> {
    let args = &graph[value].args;
    let scaled = |x: usize, by: usize| Some(([args[x]][..].into(), magnitude(graph, args[by])?));
    match graph[value].op {
        Op::Prim(Prim::Add | Prim::Sub | Prim::Neg | Prim::Floor | Prim::Round)
        | Op::Construct
        | Op::Swizzle(_)
        | Op::Enter(_)
        | Op::Exit(_) => Some((args.clone(), 1.0)),
        Op::Prim(Prim::Mul) => scaled(0, 1).or_else(|| scaled(1, 0)),
        Op::Prim(Prim::Div) => scaled(0, 1).map(|(terms, divisor)| (terms, 1.0 / divisor)),
        _ => None,
    }
}

/// For each value, the step that its jumps should be snapped to, if it is the place for that.
pub(super) fn shared_steps(graph: &Graph, live: &[bool]) -> Vec<Option<f64>> {
    // An input and its mere offsets belong to the whole material, and are never snapped.
    let mut is_scaled = vec![false; graph.size()];
    for value in graph.values() {
        let scales = matches!(graph[value].op, Op::Prim(Prim::Mul | Prim::Div) | Op::Dot);
        is_scaled[value.index()] = scales && graph[value].reads.any(crate::Reads::INPUTS)
            || graph[value].args.iter().any(|arg| is_scaled[arg.index()]);
    }
    let mut steps: Vec<Option<f64>> = vec![None; graph.size()];
    let require = |steps: &mut [Option<f64>], value: Value, step: f64| {
        let own = &mut steps[value.index()];
        if is_scaled[value.index()] {
            *own = Some(own.map_or(step, |own| common_multiple(own, step)));
        }
    };
    for value in graph.values().rev().filter(|value| live[value.index()]) {
        if let Some(period) = period(graph, value) {
            require(&mut steps, graph[value].args[0], period);
        }
        let (Some(step), Some((terms, factor))) = (steps[value.index()], terms(graph, value))
        else {
            continue;
        };
        if (factor == 1.0 || step / factor <= COARSEST_SHARED)
            && terms.iter().any(|term| is_scaled[term.index()])
        {
            steps[value.index()] = None;
            terms.iter().for_each(|&term| require(&mut steps, term, step / factor));
        }
    }
    steps
}

/// The least common multiple, or else the rounder of the two; the other user then snaps by itself.
fn common_multiple(a: f64, b: f64) -> f64 {
    let (fine, coarse) = (a.min(b), a.max(b));
    let common = (1..=4)
        .map(|times| coarse * f64::from(times))
        .find(|&multiple| is_multiple(multiple, fine));
    common.unwrap_or(if is_multiple(coarse, 1.0) { coarse } else { fine })
}
