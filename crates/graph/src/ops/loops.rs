//! `repeat`, and the means to call a function in a loop.

use super::basic::pair_fields;
use crate::lower::{Arguments, Fault, Item, Lowering, Outcome};
use matgraph_ir::{Prim, Scope, ScopeKind};

pub(super) fn repeat(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let start = numeric(lowering, arguments.item("start")).map_err(|f| f.argument("start"))?;
    let count = arguments.integer("count").unwrap_or(1);
    run_loop(lowering, count, |lowering, scope, index| {
        let state = carried(lowering, scope, &start);
        let next = call_back(lowering, arguments, "step", [state.clone(), index])?;
        advance(lowering, &state, &next).map_err(|fault| {
            fault.about(|| "`step` must give what `start` is".to_owned()).argument("step")
        })?;
        Ok(state)
    })
}

/// Lowers `body`, which gets the trip and gives its carried values, and gives those after the last.
pub(super) fn run_loop(
    lowering: &mut Lowering,
    count: u32,
    body: impl FnOnce(&mut Lowering, Scope, Item) -> Outcome<Item>,
) -> Outcome<Item> {
    lowering.repeating(count, |lowering| {
        let b = &mut lowering.builder;
        let scope = b.open(ScopeKind::Loop { count, octaves: false });
        let trip = b.trip(scope);
        let index = Item::Whole { float: trip, seed: b.prim(Prim::ToInt, &[trip]) };
        let state = body(lowering, scope, index);
        let b = &mut lowering.builder;
        let last = state.map(|state| state.map_values("", |value, _| b.exit(scope, value)));
        b.close(scope);
        last
    })
}

/// Carried values that start as `first`. Each stays as it is until [`advance`], so that a fault
/// leaves a whole loop behind.
pub(super) fn carried(lowering: &mut Lowering, scope: Scope, first: &Item) -> Item {
    let b = &mut lowering.builder;
    first.map_values("state", |value, name| {
        let carry = b.carry(scope, value);
        b.set_next(carry, carry);
        b.name(carry, name)
    })
}

pub(super) fn advance(lowering: &mut Lowering, state: &Item, next: &Item) -> Outcome<()> {
    let set = |lowering: &mut Lowering, carry: &Item, next: &Item| {
        let carry = lowering.floats(carry)?;
        let next = lowering.floats_of_width(next, lowering.builder.width(carry))?;
        lowering.builder.set_next(carry, next);
        Ok(next.into())
    };
    pair_fields(lowering, state, next, &set).map(drop)
}

/// Calls the function argument `name` with as many of `given`, and then `with`, as it takes.
pub(super) fn call_back(
    lowering: &mut Lowering,
    arguments: &Arguments,
    name: &'static str,
    given: [Item; 2],
) -> Outcome<Item> {
    let Item::Function(function) = *arguments.item(name) else { return Err(Fault::reported()) };
    let (op, with) = (lowering.functions.op(function), arguments.get("with"));
    // Inputs with defaults keep them, so that `circle` is not given an id as its radius.
    let wanted = op.arguments.iter().take_while(|argument| argument.required).count();
    let wanted = if with.is_some() { 3 } else { wanted.clamp(1, 2) };
    let given = given.into_iter().chain(with.cloned()).take(wanted);
    let given = given.map(|item| Some((item, arguments.span))).collect();
    Ok(lowering.call(function, given, arguments.span))
}

/// The same with every leaf as floats.
pub(super) fn numeric(lowering: &mut Lowering, item: &Item) -> Outcome<Item> {
    pair_fields(lowering, item, item, &|lowering, leaf, _| lowering.floats(leaf).map(Item::from))
}
