//! The Rust API.

use crate::{largest_difference, repository};
use matgraph::{Evaluator, Material, ParamKind, View, Volume};
use std::process::Command;

fn bundled(name: &str) -> Material {
    Material::load(repository().join(format!("graphs/{name}.yaml"))).unwrap()
}

#[test]
fn queries_allocate_nothing() {
    let evaluator = bundled("mountains").evaluator_with_gradient("height").unwrap();
    let (points, mut out) = (vec![[0.3, 0.7]; 4096], vec![0.0; 3 * 4096]);
    let allocations = allocation_counter::measure(|| {
        let _: [f32; 3] = evaluator.at([0.1, 0.2]);
        evaluator.points(&points, &mut out);
        evaluator.grid(&View::new(64, 64), &mut out);
        evaluator.volume(&Volume { size: [16; 3], low: [0.0; 3], high: [1.0; 3] }, &mut out);
    });
    assert_eq!(allocations.count_total, 0);
}

/// The answers to each kind of query.
fn answers(evaluator: &Evaluator) -> Vec<f32> {
    let channels = evaluator.channels();
    let points: Vec<_> = (0..70).map(|index| [0.013 * index as f32, 0.6, 0.2]).collect();
    let [mut lone, mut batch, mut grid] = [1, 70, 37 * 8].map(|count| vec![0.0; count * channels]);
    evaluator.at_into([0.3, 0.4], &mut lone);
    evaluator.points(&points, &mut batch);
    evaluator.grid(&View::new(37, 8), &mut grid);
    let bounds = evaluator.bounds([0.0; 2], [1.0; 2]).into_iter();
    let bounds = bounds.flat_map(|range| [range.low as f32, range.high as f32]).collect();
    [lone, batch, grid, bounds].concat()
}

#[test]
fn a_rebound_evaluator_is_like_a_new_one_both_before_and_after_it_compiles() {
    for name in ["clouds", "lava"] {
        let mut material = bundled(name);
        let mut evaluator = material.evaluator("color").unwrap();
        let param = material.params()[0].clone();
        for (time, scale) in [(0.7, 1.0), (0.7, 0.9), (2.1, 1.0)] {
            let before = answers(&evaluator);
            material.set_time(time).unwrap();
            material.set(&param.name, param.default[0] * scale).unwrap();
            let expected = answers(&material.evaluator("color").unwrap());
            assert_ne!(expected, before, "{name}");

            evaluator.rebind(material.bindings());
            assert_eq!(answers(&evaluator), expected, "{name}, interpreted");
            // Lone points alone could leave room for one more interpreted batch.
            (0..300).for_each(|_| drop(answers(&evaluator)));
            assert_eq!(answers(&evaluator), expected, "{name}, compiled");
        }
    }
}

#[test]
fn a_change_that_an_evaluator_does_not_read_keeps_its_code() {
    let text = "params: { hills: 3, waves: 1 }\n\
        outputs: { height: fbm(uv * hills), value: sin(time * waves) }";
    let mut material = Material::parse(text).unwrap();
    let mut ground = material.evaluator("height").unwrap();
    material.set("waves", 2.0).unwrap().set_time(1.0).unwrap();
    let allocations = allocation_counter::measure(|| {
        ground.rebind(material.bindings());
        let _: [f32; 1] = ground.at([0.1, 0.2]);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn code_that_a_large_query_compiled_serves_small_ones() {
    let mut material = Material::parse("outputs: { height: fbm(uv + time) }").unwrap();
    let mut water = material.set_time(0.3).unwrap().evaluator("height").unwrap();
    water.rebind(material.set_time(0.7).unwrap().bindings());
    let (points, mut heights) = (vec![[0.1, 0.2]; 1 << 17], vec![0.0; 1 << 17]);
    water.points(&points, &mut heights);
    let allocations =
        allocation_counter::measure(|| water.points(&points[..100], &mut heights[..100]));
    assert_eq!(allocations.count_total, 0, "an interpreter would have assembled a tape");
}

#[test]
#[should_panic(expected = "those of the same material")]
fn the_bindings_of_another_material_are_refused() {
    let plain = Material::parse("outputs: { value: time }").unwrap();
    plain.evaluator("value").unwrap().rebind(bundled("lava").bindings());
}

#[test]
fn threads_share_an_evaluator() {
    fn shareable<T: Send + Sync>() {}
    shareable::<(Material, Evaluator, matgraph::Renderer, matgraph::Error)>();
    let evaluator = bundled("marble").evaluator("color").unwrap();
    let elsewhere = std::thread::scope(|threads| {
        threads.spawn(|| evaluator.at::<3>([0.3, 0.4])).join().unwrap()
    });
    assert_eq!(elsewhere, evaluator.at([0.3, 0.4]));
}

#[test]
fn a_volume_is_its_voxel_centres() {
    let evaluator = bundled("log").evaluator_with_gradient("radius").unwrap();
    let volume = Volume { size: [50, 40, 35], low: [-1.0, 0.0, 2.0], high: [0.0, 2.0, 2.7] };
    let centre = |index: u32| {
        [
            -1.0 + 0.02 * ((index % 50) as f32 + 0.5),
            0.05 * ((index / 50 % 40) as f32 + 0.5),
            2.0 + 0.02 * ((index / 2000) as f32 + 0.5),
        ]
    };
    let [mut voxels, mut points] = [(); 2].map(|()| vec![0.0; 4 * volume.samples()]);
    evaluator.volume(&volume, &mut voxels);
    evaluator.points(&(0..70_000).map(centre).collect::<Vec<_>>(), &mut points);
    assert!(largest_difference(&voxels, &points) < 1e-3);
}

#[test]
fn bounds_hold_for_every_node() {
    let mut random = fastrand::Rng::with_seed(3);
    for name in ["caustics", "fire", "log", "marble", "mountains", "skyline", "wood"] {
        let material = bundled(name);
        let nodes = material.program().nodes.iter().map(|node| node.name.as_str());
        for name in nodes.chain(material.outputs()) {
            let evaluator = material.evaluator(name).unwrap();
            for side in [0.01, 1.0, 30.0] {
                let low = [(); 3].map(|()| (random.f32() - 0.5) * 4.0);
                let points: Vec<_> =
                    (0..500).map(|_| low.map(|low| low + side * random.f32())).collect();
                let (bounds, mut values) = (
                    evaluator.bounds(low, low.map(|low| low + side)),
                    vec![0.0; 500 * evaluator.channels()],
                );
                evaluator.points(&points, &mut values);
                assert!(
                    values
                        .iter()
                        .zip(bounds.iter().cycle())
                        .all(|(&x, bound)| bound.contains(x.into())),
                    "{name}: {bounds:?}"
                );
            }
        }
    }
}

#[test]
fn parameters_survive_being_written_back() {
    let text = "params:\n  size: { default: 2, min: 1, doc: Cells. }\n  seed: 1\n  tint: '#fff'\n  glow: '#000'\n  shift: [0, 0]\n  lit: true\n\
                outputs:\n  color: select(lit, tint, glow) * noise(uv * size + shift, seed=seed)";
    let mut material = Material::parse(text).unwrap();
    material
        .set("size", 1e-7)
        .unwrap()
        .set("seed", u32::MAX)
        .unwrap()
        .set("tint", "#804c0a")
        .unwrap();
    material
        .set("glow", [0.1, 2.0, 0.3])
        .unwrap()
        .set("shift", [-0.5, 3.0])
        .unwrap()
        .set("lit", false)
        .unwrap();
    let yaml = material.to_document().unwrap().to_yaml();
    let again = Material::parse(&yaml).unwrap();
    assert!(yaml.contains("#804c0a") && yaml.contains("Cells."), "{yaml}");
    assert_eq!(
        again.params().iter().map(|param| param.kind).collect::<Vec<_>>()[1..4],
        [ParamKind::Seed, ParamKind::Color, ParamKind::Color]
    );
    let [before, after] = [&material, &again]
        .map(|material| material.evaluator("color").unwrap().at::<3>([0.4, 0.9]));
    assert!(before != [0.0; 3] && largest_difference(&before, &after) < 1e-6);
    assert!(
        material.set("size", f64::NAN).is_err()
            && material.set("seed", 0.5).is_err()
            && material.set_time(f64::INFINITY).is_err()
    );
}

#[test]
fn without_default_features_there_is_no_gpu_and_no_command_line() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "tree",
        "--offline",
        "-p",
        "matgraph",
        "--no-default-features",
        "--edges",
        "normal",
        "--prefix",
        "none",
    ]);
    let tree = crate::Ran::of(cargo.current_dir(repository())).says("matgraph-runtime").out;
    assert!(
        !tree.lines().any(|line| ["wgpu ", "clap ", "matgraph-files ", "exr ", "indicatif "]
            .iter()
            .any(|name| line.starts_with(name))),
        "{tree}"
    );
}

#[test]
fn a_parameter_is_written_back_however_its_keys_were_spelt() {
    let text = "params: { size: { Default: 2, Min: 1 } }\noutputs: { value: size }";
    let document = Material::parse(text).unwrap().set("size", 3).unwrap().to_document().unwrap();
    let again = Material::from_document(&document).unwrap();
    assert_eq!((again.params()[0].default[0], again.params()[0].min), (3.0, Some(1.0)));
}

#[test]
fn a_bake_is_filtered_as_the_material_says() {
    let folder = tempfile::tempdir().unwrap();
    for antialias in [true, false] {
        let text = format!("antialias: {antialias}\noutputs: {{ color: checker(uv * 9) }}");
        let material = Material::parse(&text).unwrap();
        let options = matgraph::bake::Options::new(material.view(8, 8));
        let outcome = material.bake(&folder, &options, &Default::default()).unwrap();
        assert_eq!((outcome.skipped, outcome.manifest.antialias), (false, antialias));
    }
}
