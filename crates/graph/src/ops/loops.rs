//! Ops that call a function in a loop: `repeat`, and `scatter`.

use super::basic::pair_fields;
use crate::lower::{Arguments, Fault, Item, Lowering, Outcome};
use matgraph_ir::{Prim, Scope, ScopeKind, Value};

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

pub(super) fn scatter(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    /// A stamp reaches at most one cell from its centre, so these cells can cover a point.
    const NEIGHBOURS: u32 = 9;
    let count = NEIGHBOURS * arguments.integer("layers").unwrap_or(1);
    let adds = arguments.option("combine") == Some(1);
    let result = run_loop(lowering, count, |lowering, scope, index| {
        let settings = ["p", "size", "size_jitter", "angle", "angle_jitter", "jitter", "density"];
        let settings =
            settings.into_iter().chain(["seed"]).map(|name| arguments.item(name).clone());
        let given = settings.chain([index]).map(|item| Some((item, arguments.span))).collect();
        let site = lowering.call(lowering.functions.helper("_stamp_site"), given, arguments.span);
        let [local, id, covers] = ["local", "id", "covers"].map(|name| field(&site, name).cloned());
        let covers = lowering.bools(&covers.unwrap_or_default())?;
        let place = [local, id].map(Option::unwrap_or_default);
        let stamp = call_back(lowering, arguments, "stamp", place)?;
        let stamp = numeric(lowering, &stamp).map_err(|fault| fault.argument("stamp"))?;
        let b = &mut lowering.builder;
        let nothing = stamp.map_values("", |value, _| b.zero(b.ty(value)));
        let so_far = carried(lowering, scope, &nothing);
        let next = combine(lowering, &so_far, &stamp, covers, adds)?;
        advance(lowering, &so_far, &next).map(|()| so_far)
    })?;
    let Some(mean) = arguments.get("mean") else { return Ok(result) };
    let fade = |lowering: &mut Lowering, x: &Item, mean: &Item| {
        let x = lowering.floats(x)?;
        let mean = lowering.floats_of_width(mean, lowering.builder.width(x))?;
        let values = [x, arguments.value("p"), mean];
        lowering.call_built_in("fade", &values, arguments.span).map(Item::from)
    };
    pair_fields(lowering, &result, mean, &fade).map_err(|fault| {
        fault.about(|| "`mean` must be like what `stamp` gives".to_owned()).argument("mean")
    })
}

/// What is there after one more stamp.
fn combine(
    lowering: &mut Lowering,
    so_far: &Item,
    stamp: &Item,
    covers: Value,
    adds: bool,
) -> Outcome<Item> {
    let by_height = !adds && matches!(stamp, Item::Record(_));
    let mut shows = covers;
    if by_height {
        let [old, new] = [so_far, stamp].map(|layer| field(layer, "height"));
        let (old, new) = old.zip(new).ok_or_else(|| {
            Fault::new("a stamp that gives a record needs a `height`, to tell which is on top")
                .hint("add that field, or use `combine=add`")
                .argument("stamp")
        })?;
        let [old, new] = [old, new].map(|height| lowering.floats_of_width(height, 1));
        let is_higher = lowering.builder.lt(old?, new?);
        shows = lowering.builder.prim(Prim::And, &[covers, is_higher]);
    }
    // Filtered, the steep rim of a buried dome would show through as specks.
    let shows = lowering.builder.hold(shows);
    pair_fields(lowering, so_far, stamp, &|lowering, old, new| {
        let (old, new, b) = (lowering.floats(old)?, lowering.floats(new)?, &mut lowering.builder);
        let both = match (adds, by_height) {
            (true, _) => b.add(old, new),
            (_, true) => new,
            _ => b.max(old, new),
        };
        Ok(b.select(shows, both, old).into())
    })
}

/// Lowers `body`, which gets the trip and gives its carried values, and gives those after the last.
fn run_loop(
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
fn carried(lowering: &mut Lowering, scope: Scope, first: &Item) -> Item {
    let b = &mut lowering.builder;
    first.map_values("state", |value, name| {
        let carry = b.carry(scope, value);
        b.set_next(carry, carry);
        b.name(carry, name)
    })
}

fn advance(lowering: &mut Lowering, state: &Item, next: &Item) -> Outcome<()> {
    let set = |lowering: &mut Lowering, carry: &Item, next: &Item| {
        let carry = lowering.floats(carry)?;
        let next = lowering.floats_of_width(next, lowering.builder.width(carry))?;
        lowering.builder.set_next(carry, next);
        Ok(next.into())
    };
    pair_fields(lowering, state, next, &set).map(drop)
}

/// Calls the function argument `name` with as many of `given`, and then `with`, as it takes.
fn call_back(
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
fn numeric(lowering: &mut Lowering, item: &Item) -> Outcome<Item> {
    pair_fields(lowering, item, item, &|lowering, leaf, _| lowering.floats(leaf).map(Item::from))
}

fn field<'a>(record: &'a Item, name: &str) -> Option<&'a Item> {
    let Item::Record(fields) = record else { return None };
    fields.iter().find(|(own, _)| own == name).map(|(_, item)| item)
}
