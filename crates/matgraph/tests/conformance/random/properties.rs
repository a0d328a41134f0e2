//! What must be true of every material.

use super::graph::{Graph, LOOP_SECONDS, Spelling};
use super::samples::Samples;
use super::{USUAL, Verdict, assert_holds, generate, graphs};
use crate::backends::GPU;
use crate::batch::{Envelopes, Standard, is_close};
use matgraph::gpu::Pipeline;
use matgraph::{Document, Interval, Material, Request, Root, Shader, Target};
use matgraph_graph::registry;
use matgraph_ir::{Bindings, Point, Ranges, Reads, Reference, Specialized};
use matgraph_runtime::Points;
use matgraph_runtime::cpu::{Evaluator, SimdLevel};
use std::{cell::Cell, fs, process::Command};

/// Every output: filtered, exact, or exact with gradients, as the seed says.
fn request(graph: &Graph, material: &Material) -> Request {
    let mut request = Request::values(material.outputs(), graph.seed.is_multiple_of(3));
    if graph.seed % 3 == 1 {
        let program = material.program();
        for output in &program.outputs {
            let (name, reads) = (|| output.name.clone(), program.graph[output.value].reads);
            request.roots.extend(reads.any(Reads::UV).then(|| Root::UvGradient(name())));
            request
                .roots
                .extend(reads.any(Reads::POSITION).then(|| Root::PositionGradient(name())));
        }
    }
    request
}

fn specialize(graph: &Graph, material: &Material) -> Specialized {
    material.program().specialize(&request(graph, material)).unwrap()
}

/// Holds results to the reference, and counts those that only rounding excuses.
#[derive(Default)]
struct Judge {
    compared: Cell<usize>,
    excused: Cell<usize>,
}

impl Judge {
    fn compare(&self, what: &str, reference: &mut Reference, at: &Point, found: &[f64]) -> Verdict {
        let exact = reference.evaluate(at);
        let mut envelopes = Envelopes::new(at, Standard::Excusing(1.0), &exact);
        self.compared.set(self.compared.get() + exact.len());
        for (channel, (&found, &exact)) in found.iter().zip(&exact).enumerate() {
            if is_close(found, exact) {
                continue;
            }
            self.excused.set(self.excused.get() + 1);
            let reaches = |Interval { low, high }| is_close(found, found.max(low).min(high));
            if !envelopes.reach(reference, channel, reaches) {
                return Err(format!(
                    "{what} has {found} for {exact} in channel {channel} at {at:?}"
                ));
            }
        }
        Ok(())
    }

    /// A judge that excuses much has shown little.
    #[track_caller]
    fn assert_strict(self) {
        let (compared, excused) = (self.compared.get(), self.excused.get());
        println!("{excused} of {compared} values were ill-conditioned");
        assert!(compared > 0 && excused <= 100 + compared / 20);
    }
}

/// Compares a back end, which fills a buffer for the points and one for the pixels.
fn compare_backend(
    judge: &Judge,
    name: &str,
    (program, bindings, samples): (&Specialized, &Bindings, &Samples),
    fill: impl FnOnce(&mut [f32], &mut [f32]),
) -> Verdict {
    let channels = program.channels();
    let mut results = vec![f32::NAN; samples.all().count() * channels];
    let (points, pixels) = results.split_at_mut(samples.points.len() * channels);
    fill(points, pixels);
    let mut reference = Reference::new(program, bindings);
    samples.all().zip(results.chunks(channels)).try_for_each(|(at, found)| {
        let found: Vec<_> = found.iter().copied().map(f64::from).collect();
        judge.compare(name, &mut reference, &at, &found)
    })
}

#[test]
fn every_op_is_generated() {
    let mut missing: Vec<_> = registry().iter().map(|op| &*op.name).chain(["picture"]).collect();
    (0..3000).any(|seed| {
        let graph = generate::graph(seed, false);
        missing.retain(|op| !graph.uses(op));
        missing.is_empty()
    });
    assert!(missing.is_empty(), "no random graph calls {missing:?}");
}

#[test]
fn simd_matches_the_reference() {
    let judge = Judge::default();
    assert_holds(graphs(USUAL), |graph| {
        let (material, samples) = (graph.material(), Samples::of(graph));
        let (program, bindings) = (specialize(graph, &material), material.bindings());
        let [exact, filtered] =
            [[0.0; 2], samples.view.pixel()].map(|pixel| Evaluator::new(&program, bindings, pixel));
        SimdLevel::available().into_iter().try_for_each(|level| {
            compare_backend(&judge, level.name, (&program, bindings, &samples), |points, pixels| {
                // One point alone, as `Evaluator::at` asks, and the rest as a batch.
                let (exact, (first, rest)) =
                    (exact.clone().with_level(level), points.split_at_mut(program.channels()));
                exact.sample(Points::Position(&samples.points[..1]), first);
                exact.sample(Points::Position(&samples.points[1..]), rest);
                filtered.clone().with_level(level).render(&samples.view, pixels);
            })
        })
    });
    judge.assert_strict();
}

#[test]
fn the_gpu_matches_the_reference() {
    let judge = Judge::default();
    assert_holds(graphs(120), |graph| {
        let (material, samples) = (graph.material(), Samples::of(graph));
        let (program, bindings) = (specialize(graph, &material), material.bindings());
        let pipeline = Pipeline::new(&GPU, material.program(), &request(graph, &material))
            .map_err(|error| error.to_string())?;
        compare_backend(&judge, "the GPU", (&program, bindings, &samples), |points, pixels| {
            pipeline.sample(Points::Position(&samples.points), bindings, points).unwrap();
            pipeline.render(&samples.view, bindings, pixels).unwrap();
        })
    });
    judge.assert_strict();
}

#[test]
fn folded_constants_match_parameters() {
    let judge = Judge::default();
    // Tiling is left out: where a shared frequency snaps depends on which periods are constants.
    assert_holds(graphs(USUAL).filter(|graph| !graph.repeats), |graph| {
        let folded = graph.material();
        // A few arguments must be constants.
        let Ok(opaque) = graph.load(Spelling::Parameters) else { return Ok(()) };
        // Folding can change what an output reads, so both get the same request.
        let mut request = request(graph, &folded);
        // A stamp fades to an estimate of its mean, which has more samples if it is a constant.
        request.antialias &= !graph.uses("scatter");
        let programs = [&folded, &opaque].map(|each| each.program().specialize(&request).unwrap());
        if programs[0].channels() != programs[1].channels() {
            return Err("folding changed a type".into());
        }
        let mut found = Reference::new(&programs[0], folded.bindings());
        let mut reference = Reference::new(&programs[1], opaque.bindings());
        Samples::of(graph).all().try_for_each(|at| {
            judge.compare("the folded graph", &mut reference, &at, &found.evaluate(&at))
        })
    });
    judge.assert_strict();
}

/// Compiling runs naga. glslangValidator is slow to start, so it takes many shaders at once.
#[test]
fn validators_accept_the_shaders() {
    fn validate(graphs: &[&Graph]) -> Verdict {
        let (folder, mut validator) =
            (tempfile::tempdir().unwrap(), Command::new("glslangValidator"));
        for graph in graphs {
            let material = graph.material();
            let compile = |target| {
                let options = request(graph, &material).into();
                material.compile_with(target, options).map_err(|error| error.to_string())
            };
            compile(Target::Wgsl)?;
            let Shader { text, interface: names, .. } = compile(Target::Glsl)?;
            let atlas = format!("uniform highp sampler2D {}_atlas;", names.prefix);
            let file = folder.path().join(format!("{}.frag", graph.seed));
            fs::write(&file, format!("#version 300 es\n{atlas}\n{text}\nvoid main() {{}}\n"))
                .unwrap();
            validator.arg(file);
        }
        let output = validator.output().expect("tests/run installs glslangValidator");
        output.status.success().then_some(()).ok_or(String::from_utf8_lossy(&output.stdout).into())
    }
    let graphs: Vec<_> = graphs(200).collect();
    let suspects = graphs.chunks(100).filter(|graphs| validate(graphs).is_err()).flatten();
    assert_holds(suspects.copied(), |graph| validate(&[graph]));
}

#[test]
fn gradients_match_differences() {
    const STEP: f64 = 1e-7;
    let (tried, smooth) = (Cell::new(0), Cell::new(0));
    assert_holds(graphs(USUAL), |graph| {
        let material = graph.material();
        let name = || material.outputs()[0].to_owned();
        let roots =
            vec![Root::Value(name()), Root::UvGradient(name()), Root::PositionGradient(name())];
        let program = material.program().specialize(&Request { roots, antialias: false }).unwrap();
        let mut reference = Reference::new(&program, material.bindings());
        let width = program.channels() / 6;
        for (point, axis) in Samples::of(graph).scattered().zip((0..5).cycle()) {
            let [below, here, above] = [-STEP, 0.0, STEP].map(|step| {
                let mut moved = point;
                *moved.uv.iter_mut().chain(&mut moved.position).nth(axis).unwrap() += step;
                reference.evaluate(&moved)
            });
            let size = here.iter().fold(1.0, |size, x| x.abs().max(size));
            for value in 0..width {
                let slope = match axis {
                    0..2 => here[width + 2 * value + axis],
                    _ => here[3 * width + 3 * value + axis - 2],
                };
                let [left, right] = [here[value] - below[value], above[value] - here[value]]
                    .map(|rise| rise / STEP);
                let difference = (left + right) / 2.0;
                tried.set(tried.get() + 1);
                // Differences say nothing across a jump or a crease, and slopes are capped at 1e6.
                if (left - right).abs() < 1e-4 * size && difference.abs() < 1e5 {
                    smooth.set(smooth.get() + 1);
                    if (slope - difference).abs() > 1e-4 * size {
                        return Err(format!(
                            "{slope} for {difference} on axis {axis} at {point:?}"
                        ));
                    }
                }
            }
        }
        Ok(())
    });
    println!("{} of {} differences were smooth", smooth.get(), tried.get());
    assert!(smooth.get() + 36 >= tried.get() * 95 / 100);
}

/// In boxes of any size, and for any input at all, as shaders that drop a guard assume.
#[test]
fn values_stay_within_their_ranges() {
    assert_holds(graphs(USUAL), |graph| {
        let (material, samples) = (graph.material(), Samples::of(graph));
        let (program, bindings) = (specialize(graph, &material), material.bindings());
        let Specialized { graph: values, schedule, outputs, .. } = &program;
        let (universal, time) =
            (Ranges::universal(values, schedule), Interval::only(bindings.time));
        let mut reference = Reference::new(&program, bindings);
        for (at, reach) in samples.all().zip([0.0, 1e-3, 0.1, 3.0].into_iter().cycle()) {
            let space = at.position.map(|x| Interval::new(x - reach, x + reach / 2.0));
            let local = Ranges::new(values, schedule, Some(bindings), space, time);
            let channels = outputs.iter().flat_map(|output| {
                (0..values.width(output.value)).map(|index| (output.value, index))
            });
            for ((value, index), x) in channels.zip(reference.evaluate(&at)) {
                for range in [&local, &universal].map(|ranges| ranges.component(value, index)) {
                    if (x - x.max(range.low).min(range.high)).abs() > 1e-6 * x.abs().max(1.0) {
                        return Err(format!("{x} is outside {range:?}, within {reach} of {at:?}"));
                    }
                }
            }
        }
        Ok(())
    });
}

#[test]
fn tiles_and_loops_join() {
    let judge = Judge::default();
    assert_holds(graphs(USUAL).filter(|graph| graph.repeats), |graph| {
        // With parameters, frequencies snap in the shader. `uv * 0` repeats only as a constant.
        let live = graph.load(Spelling::Parameters).ok().filter(|_| graph.seed % 8 == 3);
        let material = live.unwrap_or_else(|| graph.material());
        let (program, now) = (specialize(graph, &material), material.bindings());
        let mut first = Reference::new(&program, now);
        let laps = [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [-2.0, 1.0, -1.0]];
        Samples::of(graph).all().zip(laps.into_iter().cycle()).try_for_each(
            |(at, [u, v, loops])| {
                let [x, y, z] = at.position;
                let moved = Point { uv: [x + u, y + v], position: [x + u, y + v, z], ..at };
                let later = Bindings { time: now.time + loops * LOOP_SECONDS, ..now.clone() };
                let what = format!("{u}, {v} tiles and {loops} loops back, it");
                judge.compare(
                    &what,
                    &mut Reference::new(&program, &later),
                    &moved,
                    &first.evaluate(&at),
                )
            },
        )
    });
    judge.assert_strict();
}

#[test]
fn yaml_round_trips_and_spelling_changes_no_bit() {
    assert_holds(graphs(USUAL), |graph| {
        let [expressions, mappings] = [Spelling::Expressions, Spelling::Mappings].map(|spelling| {
            let written = graph.document(spelling);
            assert_eq!(Document::parse(&written.to_yaml(), "random.yaml").unwrap(), written);
            let saved = Material::from_document(&written).unwrap().to_document().unwrap();
            let material = Material::parse(&saved.to_yaml()).unwrap();
            let (program, view) = (specialize(graph, &material), Samples::of(graph).view);
            let mut pixels = vec![0.0; view.samples() * program.channels()];
            Evaluator::new(&program, material.bindings(), view.pixel()).render(&view, &mut pixels);
            pixels
        });
        (expressions == mappings)
            .then_some(())
            .ok_or(format!("{expressions:?} is not {mappings:?}"))
    });
}
