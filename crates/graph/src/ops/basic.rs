//! Constructors, thresholds and selection.

use crate::lower::{Arguments, Fault, Item, Lowering, Outcome};
use matgraph_ir::{Prim, Value};

pub(super) fn step(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let [edge, x] = ["edge", "x"].map(|name| arguments.value(name));
    lowering.note_threshold(x, [edge; 2], arguments.span);
    Ok(lowering.builder.step(edge, x).into())
}

pub(super) fn smoothstep(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let [edge0, edge1, x] = ["edge0", "edge1", "x"].map(|name| arguments.value(name));
    lowering.note_threshold(x, [edge0, edge1], arguments.span);
    Ok(lowering.builder.smoothstep(edge0, edge1, x).into())
}

/// The arguments of a constructor as floats, and how many components they have together.
pub(super) fn parts(
    lowering: &mut Lowering,
    arguments: &Arguments,
) -> Outcome<(Vec<Value>, usize)> {
    let names = || arguments.op.arguments.iter().map(|argument| argument.name.as_str());
    let given = names().map_while(|name| arguments.get(name));
    let parts = given.map(|item| lowering.as_floats(item)).collect::<Outcome<Vec<_>>>()?;
    if let Some(late) = names().skip(parts.len()).find(|name| arguments.get(name).is_some()) {
        return Err(Fault::new(format!(
            "`{}` has `{late}`, but not every argument before it",
            arguments.op.name
        )));
    }
    let width = parts.iter().map(|&part| lowering.builder.width(part)).sum();
    Ok((parts, width))
}

pub(super) fn vector(
    lowering: &mut Lowering,
    arguments: &Arguments,
    width: usize,
) -> Outcome<Item> {
    let (parts, found) = parts(lowering, arguments)?;
    let b = &mut lowering.builder;
    let vector = match parts[..] {
        [scalar] if found == 1 => b.splat(scalar, width),
        [longer] if found > width => b.swizzle(longer, &[0, 1, 2, 3][..width]),
        _ if found == width => b.construct(&parts),
        _ => {
            let fault = Fault::new(format!(
                "`{}` needs {width} components, but has {found}",
                arguments.op.name
            ));
            return Err(fault.hint(
                "give one float for all of them, or floats and vectors that add up to that many",
            ));
        }
    };
    Ok(vector.into())
}

pub(super) fn dot(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let width = lowering.agree(&arguments.values())?;
    let [a, b] = ["a", "b"].map(|name| lowering.builder.splat(arguments.value(name), width));
    Ok(lowering.builder.dot(a, b).into())
}

pub(super) fn select(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let condition = arguments.value("condition");
    let leaf =
        |lowering: &mut Lowering, yes: &Item, no: &Item| choose(lowering, condition, yes, no);
    pair_fields(lowering, arguments.item("yes"), arguments.item("no"), &leaf)
        .map_err(|fault| fault.about(|| "in `select`".to_owned()))
}

pub(super) fn mix_layers(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let mask = lowering.builder.clamp(arguments.value("mask"), 0.0, 1.0);
    let leaf = |lowering: &mut Lowering, a: &Item, b: &Item| {
        let [a, b] = [lowering.floats(a)?, lowering.floats(b)?];
        lowering.agree(&[a, b])?;
        Ok(lowering.builder.mix(a, b, mask).into())
    };
    pair_fields(lowering, arguments.item("a"), arguments.item("b"), &leaf)
        .map_err(|fault| fault.about(|| "in `mix_layers`".to_owned()))
}

/// Combines two records field by field, and anything else with `leaf`.
pub(super) fn pair_fields(
    lowering: &mut Lowering,
    a: &Item,
    b: &Item,
    leaf: &impl Fn(&mut Lowering, &Item, &Item) -> Outcome<Item>,
) -> Outcome<Item> {
    let (Item::Record(first), Item::Record(second)) = (a, b) else { return leaf(lowering, a, b) };
    let unlike = || Fault::new("the two records must have the same fields");
    if first.len() != second.len() {
        return Err(unlike());
    }
    let field = |(name, a): &(String, Item)| {
        let (_, b) = second.iter().find(|(other, _)| other == name).ok_or_else(unlike)?;
        Ok((name.clone(), pair_fields(lowering, a, b, leaf)?))
    };
    first.iter().map(field).collect::<Outcome<_>>().map(Item::Record)
}

fn choose(lowering: &mut Lowering, condition: Value, yes: &Item, no: &Item) -> Outcome<Item> {
    let [first, second] = [lowering.value(yes)?, lowering.value(no)?];
    if lowering.builder.ty(first).kind != lowering.builder.ty(second).kind {
        return Err(Fault::new(format!(
            "cannot choose between {} and {}",
            lowering.describe(yes),
            lowering.describe(no)
        )));
    }
    lowering.agree(&[condition, first, second])?;
    let float = lowering.builder.select(condition, first, second);
    Ok(match (lowering.whole(yes), lowering.whole(no), lowering.builder.width(condition)) {
        (Some(yes), Some(no), 1) => {
            Item::Whole { float, seed: lowering.builder.select(condition, yes, no) }
        }
        _ => float.into(),
    })
}

/// Joins the components of a vector of bools.
pub(super) fn reduce(lowering: &mut Lowering, arguments: &Arguments, prim: Prim) -> Item {
    let components = lowering.builder.components(arguments.value("x"));
    components[1..]
        .iter()
        .fold(components[0], |all, &next| lowering.builder.prim(prim, &[all, next]))
        .into()
}
