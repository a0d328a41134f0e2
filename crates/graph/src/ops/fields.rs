//! Noises, fractals and cells: maps their arguments to [`matgraph_ir::fields`].

use crate::functions::FunctionId;
use crate::lower::{Arguments, Fault, Item, Lowering, Outcome};
use matgraph_ir::fields::{self, Fractal, OpenFractal, Shape};
use matgraph_ir::{Basis, Metric, Prim, Value};

fn built_in_basis(arguments: &Arguments) -> Basis {
    Basis::ALL[arguments.option("basis").unwrap_or(0)]
}

fn channels(arguments: &Arguments) -> usize {
    arguments.integer("channels").unwrap_or(1) as usize
}

pub(super) fn noise(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let [p, seed] = ["p", "seed"].map(|name| arguments.value(name));
    Ok(fields::noise(
        &mut lowering.builder,
        p,
        built_in_basis(arguments),
        seed,
        channels(arguments),
    )
    .into())
}

pub(super) fn fractal(
    lowering: &mut Lowering,
    arguments: &Arguments,
    shape: Shape,
) -> Outcome<Item> {
    let settings = settings(lowering, arguments, shape)?;
    sum(lowering, arguments, arguments.value("p"), &settings).map(Item::from)
}

pub(super) fn billow(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let turbulence = fractal(lowering, arguments, Shape::Turbulence)?;
    let turbulence = lowering.floats(&turbulence)?;
    Ok(lowering.builder.mul_add(turbulence, 2.0, -1.0).into())
}

pub(super) fn ridge(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let weighted = lowering.builder.is(arguments.value("weighted"), 1.0);
    fractal(lowering, arguments, Shape::Ridge { weighted })
}

pub(super) fn eroded(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    fractal(lowering, arguments, Shape::Eroded { damping: arguments.value("damping") })
}

pub(super) fn warp(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let ([p, strength], levels) = (
        ["p", "strength"].map(|name| arguments.value(name)),
        arguments.integer("levels").unwrap_or(1),
    );
    let strength = lowering.floats_of_width(
        &strength.into(),
        lowering.builder.width(p).min(lowering.builder.width(strength)),
    )?;
    let (settings, mut first_fault) = (settings(lowering, arguments, Shape::Fbm)?, None);
    // The IR hands the builder to the callback, and a user's basis needs it back in the lowering.
    let mut builder = std::mem::take(&mut lowering.builder);
    let moved =
        fields::warp(&mut builder, p, strength, levels, &settings, |builder, at, settings| {
            if first_fault.is_some() {
                return at;
            }
            std::mem::swap(builder, &mut lowering.builder);
            let push = sum(lowering, arguments, at, settings)
                .and_then(|push| lowering.floats_of_width(&push.into(), settings.channels));
            std::mem::swap(builder, &mut lowering.builder);
            push.map_err(|fault| first_fault = Some(fault)).unwrap_or(at)
        });
    lowering.builder = builder;
    first_fault.map_or(Ok(moved.into()), Err)
}

fn settings(lowering: &mut Lowering, arguments: &Arguments, shape: Shape) -> Outcome<Fractal> {
    let b = &mut lowering.builder;
    let [lacunarity, mut gain, rotate, seed] =
        ["lacunarity", "gain", "rotate", "seed"].map(|name| arguments.value(name));
    if arguments.get("hurst").is_some() {
        if !b.is(gain, 0.5) {
            return Err(Fault::new("`hurst` sets the gain, so `gain` cannot be given too")
                .hint("remove one of them")
                .argument("hurst"));
        }
        let (base, exponent) = (b.abs(lacunarity), b.neg(arguments.value("hurst")));
        gain = b.pow(base, exponent);
    }
    // With `auto` all the octaves are there, and the filter skips those that are too fine to see.
    let octaves = arguments
        .integer("octaves")
        .or(arguments.integer("max_octaves"))
        .unwrap_or(fields::MAX_OCTAVES);
    let normalize = b.is(arguments.value("normalize"), 1.0);
    Ok(Fractal {
        shape,
        octaves,
        lacunarity,
        gain,
        rotate,
        seed,
        channels: channels(arguments),
        normalize,
    })
}

/// The octaves of the `basis` argument at `p`.
fn sum(
    lowering: &mut Lowering,
    arguments: &Arguments,
    p: Value,
    settings: &Fractal,
) -> Outcome<Value> {
    lowering.repeating(settings.octaves, |lowering| match *arguments.item("basis") {
        Item::Function(basis) => sum_of_function(lowering, arguments, basis, p, settings),
        _ => Ok(fields::fractal(&mut lowering.builder, p, built_in_basis(arguments), settings)),
    })
}

fn sum_of_function(
    lowering: &mut Lowering,
    arguments: &Arguments,
    basis: FunctionId,
    p: Value,
    settings: &Fractal,
) -> Outcome<Value> {
    let open = OpenFractal::new(&mut lowering.builder, p, settings);
    let position = open.position(&mut lowering.builder);
    let octave = octave(lowering, arguments, basis, [position, open.seed()], settings.channels);
    // The loop must be closed whatever happened inside it.
    let sum = open.finish(&mut lowering.builder, *octave.as_ref().unwrap_or(&position));
    octave.map(|_| sum).map_err(|fault| {
        fault
            .about(|| format!("the basis `{}`", lowering.functions.op(basis).name))
            .argument("basis")
    })
}

/// One octave of a function. If it gives a float, each further channel is another call.
fn octave(
    lowering: &mut Lowering,
    arguments: &Arguments,
    basis: FunctionId,
    [p, seed]: [Value; 2],
    channels: usize,
) -> Outcome<Value> {
    /// How far apart the channels are taken, which separates them for a basis that has no seed.
    const APART: [f64; 4] = [17.37, 41.59, 29.83, 53.21];
    let (op, span) = (lowering.functions.op(basis), arguments.span);
    let channel = |lowering: &mut Lowering, index: usize| {
        let b = &mut lowering.builder;
        let (offset, salt) =
            (b.floats(&APART.map(|step| step * index as f64)[..b.width(p)]), b.uint(index as u32));
        let (p, seed) = (b.add(p, offset), b.prim(Prim::UintAdd, &[seed, salt]));
        let mut given = vec![Some((p.into(), span))];
        if let Some(position) = op.position("seed").filter(|&position| position > 0) {
            given.resize(position, None);
            given.push(Some((Item::integer(b, seed), span)));
        }
        let result = lowering.call(basis, given, span);
        lowering.floats(&result)
    };
    let mut parts = vec![channel(lowering, 0)?];
    if lowering.builder.width(parts[0]) > 1 {
        return if channels == 1 {
            Ok(parts[0])
        } else {
            lowering.floats_of_width(&parts[0].into(), channels)
        };
    }
    for index in 1..channels {
        parts.push(channel(lowering, index)?);
    }
    Ok(lowering.builder.construct(&parts))
}

pub(super) fn cellular(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    let [p, jitter, seed] = ["p", "jitter", "seed"].map(|name| arguments.value(name));
    if ![2, 3].contains(&lowering.builder.width(p)) {
        let fault = lowering.mismatch("a vec2 or a vec3", &p.into());
        return Err(fault.about(|| "argument `p` of `cellular`".to_owned()).argument("p"));
    }
    let metric = Metric::ALL[arguments.option("metric").unwrap_or(0)];
    let fields::Cells { f1, f2, edge, id, center } =
        fields::cellular(&mut lowering.builder, p, jitter, metric, seed);
    Ok(Item::record([("f1", f1), ("f2", f2), ("edge", edge), ("id", id), ("center", center)]))
}

pub(super) fn hash(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    Ok(fields::hash(&mut lowering.builder, arguments.value("p"), arguments.value("seed")).into())
}

pub(super) fn checker(lowering: &mut Lowering, arguments: &Arguments) -> Outcome<Item> {
    Ok(fields::checker(&mut lowering.builder, arguments.value("p")).into())
}
