//! Colours from numbers, and ramps.

use super::basic;
use crate::lower::{Arguments, Fault, Item, Lowering, Outcome};
use matgraph_ir::{Builder, Value};

pub(super) fn srgb(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let (parts, width) = basic::parts(lowering, arguments)?;
    if ![1, 3, 4].contains(&width) {
        return Err(Fault::new(format!("`srgb` needs 1, 3 or 4 components, but has {width}")));
    }
    let all = lowering.builder.construct(&parts);
    let encoded = if width == 4 { lowering.builder.swizzle(all, &[0, 1, 2]) } else { all };
    let linear = lowering.call_built_in("srgb_to_linear", &[encoded], arguments.span)?;
    let mut parts = vec![linear];
    parts.extend((width == 4).then(|| lowering.builder.component(all, 3)));
    Ok(lowering.builder.construct(&parts).into())
}

pub(super) fn palette(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let colors = list(arguments.item("colors"))
        .iter()
        .map(|color| lowering.floats(color))
        .collect::<Outcome<Vec<_>>>();
    let colors = colors
        .and_then(|colors| lowering.agree(&colors).map(|_| colors))
        .map_err(|fault| fault.argument("colors"))?;
    let in_oklab = arguments.option("space") == Some(1);
    let convert = |lowering: &mut Lowering, op, color| {
        if in_oklab { lowering.call_built_in(op, &[color], arguments.span) } else { Ok(color) }
    };
    let colors = colors
        .into_iter()
        .map(|color| convert(lowering, "linear_to_oklab", color))
        .collect::<Outcome<Vec<_>>>()?;
    let Some(&first) = colors.first() else {
        return Err(Fault::new("a palette needs at least one colour").argument("colors"));
    };
    let stops = match arguments.get("at") {
        Some(at) => {
            stops(lowering, list(at), colors.len()).map_err(|fault| fault.argument("at"))?
        }
        None => (0..colors.len())
            .map(|index| lowering.builder.float(index as f64 / (colors.len() - 1) as f64))
            .collect(),
    };
    let (b, t) = (&mut lowering.builder, arguments.value("t"));
    let blend = |so_far, (&color, stops): (&Value, &[Value])| {
        let progress = progress(b, t, stops[0], stops[1]);
        b.mix(so_far, color, progress)
    };
    let blended = colors[1..].iter().zip(stops.windows(2)).fold(first, blend);
    let color = convert(lowering, "oklab_to_linear", blended)?;
    // A straight line in Oklab can leave the gamut.
    Ok(if in_oklab { lowering.builder.max(color, 0.0) } else { color }.into())
}

fn list(item: &Item) -> &[Item] {
    if let Item::List(items) = item { items } else { &[] }
}

fn stops(lowering: &mut Lowering, at: &[Item], count: usize) -> Outcome<Vec<Value>> {
    if at.len() != count {
        return Err(Fault::new(format!("`colors` has {count} items, but `at` has {}", at.len()))
            .hint("give one position for each colour"));
    }
    let stops =
        at.iter().map(|stop| lowering.floats_of_width(stop, 1)).collect::<Outcome<Vec<_>>>()?;
    let fixed = stops.iter().filter_map(|&stop| lowering.builder.constant(stop));
    if !fixed.map(|numbers| numbers[0]).is_sorted() {
        return Err(Fault::new("the positions in `at` must not decrease")
            .hint("sort them, and the colours with them"));
    }
    Ok(stops)
}

/// From 0 at one stop to 1 at the next. Stops that meet or cross make a hard edge.
fn progress(b: &mut Builder, t: Value, from: Value, to: Value) -> Value {
    let (passed, length) = (b.sub(t, from), b.sub(to, from));
    let fraction = b.div(passed, length);
    let (ramp, edge, is_ramp) = (b.clamp(fraction, 0.0, 1.0), b.step(from, t), b.lt(from, to));
    b.select(is_ramp, ramp, edge)
}
