//! Derivatives with respect to space, and fading by the size of a pixel.

use crate::lower::{Arguments, Fault, Item, Lowering, Outcome};
use matgraph_ir::{Axis, Input, Reads, fields};

/// The input to differentiate by: `wrt`, or else the one that `x` reads, or else `neither`.
fn variable(lowering: &Lowering, arguments: &Arguments, neither: Input) -> Outcome<Input> {
    // `position.x * 0` folds to a constant, and its gradient must still be a vec3.
    let reads = lowering.builder[arguments.value("x")].reads;
    let reads = if reads.any(Reads::SPACE) { reads } else { lowering.named };
    match (arguments.option("wrt"), reads.any(Reads::UV), reads.any(Reads::POSITION)) {
        (Some(option), ..) => Ok([Input::Uv, Input::Position][option]),
        (None, true, false) => Ok(Input::Uv),
        (None, false, true) => Ok(Input::Position),
        (None, false, false) => Ok(neither),
        (None, true, true) => {
            let fault = Fault::new(format!(
                "the argument of `{}` reads both `uv` and `position`",
                arguments.op.name
            ));
            Err(fault.hint("add `wrt=uv` or `wrt=position`"))
        }
    }
}

pub(super) fn gradient(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let input = variable(lowering, arguments, Input::Uv)?;
    Ok(lowering.builder.gradient(arguments.value("x"), input).into())
}

pub(super) fn curl(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let x = arguments.value("x");
    let width = lowering.builder.width(x);
    let input =
        variable(lowering, arguments, if width == 1 { Input::Uv } else { Input::Position })?;
    let b = &mut lowering.builder;
    let parts = match (width, input) {
        (1, Input::Uv) => {
            let [across, up] = [0, 1].map(|axis| b.derivative(x, Axis::Uv(axis)));
            vec![up, b.neg(across)]
        }
        (3, Input::Position) => {
            let slopes = [0, 1, 2].map(|axis| b.derivative(x, Axis::Position(axis)));
            let around = |(first, second): (usize, usize)| {
                let (gain, loss) =
                    (b.component(slopes[first], second), b.component(slopes[second], first));
                b.sub(gain, loss)
            };
            [(1, 2), (2, 0), (0, 1)].map(around).to_vec()
        }
        _ => {
            let found = format!("a {} over `{}`", b.ty(x), input.name());
            let fault = Fault::new(format!(
                "`curl` needs a float over `uv` or a vec3 over `position`, found {found}"
            ));
            return Err(fault.hint("for curl noise, write `curl(fbm(p))`, or `curl(fbm(p, channels=3))` in a solid").argument("x"));
        }
    };
    Ok(b.construct(&parts).into())
}

pub(super) fn fade(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let x = lowering.floats(arguments.item("x")).map_err(|fault| fault.argument("x"))?;
    let mean = lowering
        .floats_of_width(arguments.item("mean"), lowering.builder.width(x))
        .map_err(|fault| fault.argument("mean"))?;
    let [p, deviation, slope, size] =
        ["p", "deviation", "slope", "size"].map(|name| arguments.value(name));
    let moments = fields::PatternMoments { mean, deviation, slope };
    Ok(fields::fade_pattern(&mut lowering.builder, x, p, size, moments).into())
}

pub(super) fn across(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let [p, share] = lowering.builder.across(arguments.value("p"), arguments.value("edge"));
    Ok(Item::record([("p", p), ("share", share)]))
}

pub(super) fn border(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let [own, beyond, share] = ["own", "beyond", "share"].map(|name| arguments.value(name));
    let [own, beyond] = [own, beyond].map(|side| lowering.builder.sharp(side));
    Ok(lowering.builder.border(own, beyond, share).into())
}
