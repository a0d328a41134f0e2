//! A seed names a world, and no release may change it. Each folder of `tests/frozen` holds what one
//! version of the format gives: values of every noise, and pictures of the classic recipes.
//!
//! A failure here is a fault in the code, never in the data. A change of values needs a new version,
//! whose data `MATGRAPH_FREEZE=VERSION cargo test --test conformance frozen` records.

use crate::batch::Failures;
use matgraph::{Backend, Document, Material, Request, View, color::encode_srgb};
use matgraph_graph::{ArgumentKind, registry};
use matgraph_ir::{Basis, Metric};
use std::path::{Path, PathBuf};
use std::{fs, io::BufReader, sync::LazyLock};

const CLASSICS: [&str; 9] =
    ["caustics", "clouds", "fire", "flow", "log", "marble", "mountains", "skyline", "wood"];
const SIDE: u32 = 48;
const TIME: f64 = 1.3;
const POINTS: [[f64; 3]; 4] =
    [[0.137, 0.719, 0.411], [0.853, 0.291, -0.677], [-1.319, 0.547, 2.183], [3.071, -2.633, 0.929]];

/// Each version that has data, and its folder.
static VERSIONS: LazyLock<Vec<(u32, PathBuf)>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    if let Ok(version) = std::env::var("MATGRAPH_FREEZE") {
        record(version.parse().expect("a version of the format"), &root);
    }
    let folders = (1..).map(|version| (version, root.join(format!("v{version}"))));
    let versions: Vec<_> = folders.take_while(|(_, folder)| folder.exists()).collect();
    assert!(!versions.is_empty(), "version 1 has no data");
    versions
});

/// Rows of `plain` or `tiled`, and an expression.
fn cases() -> Vec<(&'static str, String)> {
    let positions = ["uv.x * 5", "uv * 5", "position * 5", "vec4(position * 5, time)"];
    let mut fields = Vec::new();
    for p in positions {
        fields.extend(["0", "4294967295"].map(|seed| format!("hash({p}, seed={seed})")));
        for basis in Basis::NAMES {
            fields.push(format!("noise({p}, basis={basis}, channels=4)"));
            fields.push(format!("noise({p}, basis={basis}, seed=16777217)"));
            let fractals =
                ["fbm", "turbulence", "billow", "ridge", "eroded", "hybrid", "ping_pong", "warp"];
            fields.extend(fractals.map(|op| format!("{op}({p}, basis={basis}, seed=7)")));
        }
    }
    for p in &positions[1..3] {
        fields
            .extend(Metric::NAMES.map(|metric| format!("cellular({p}, metric={metric}, seed=7)")));
        fields.push(format!("fbm({p}, lacunarity=2.3, gain=0.6, rotate=0.5, channels=2)"));
        fields.push(format!("warp({p}, strength=0.3, levels=3, octaves=2)"));
    }
    let seeded = registry()
        .iter()
        .filter(|op| op.arguments.iter().any(|argument| argument.kind == ArgumentKind::Seed));
    fields.extend(seeded.flat_map(|op| op.examples.clone()));
    ["plain", "tiled"]
        .into_iter()
        .flat_map(|mode| fields.iter().map(move |x| (mode, x.clone())))
        .collect()
}

/// Every component of every field at each point, by the reference, which the other back ends are
/// held to.
fn values(version: u32, mode: &str, expression: &str) -> Result<Vec<f32>, matgraph::Error> {
    let mut document = Document::new("frozen").setting("version", version).node("x", expression);
    if mode == "tiled" {
        document = document.setting("tile", true).setting("loop", 4);
    }
    // Only what reaches an output is made to repeat.
    let bare = Material::from_document(&document.clone().output("none", 0))?;
    let mut fields: Vec<_> = bare.program().nodes.iter().map(|node| node.name.as_str()).collect();
    fields.sort_unstable();
    for field in fields {
        let is_position = expression.starts_with("warp(") || field.ends_with("center");
        let value = if is_position { format!("fract({field})") } else { field.into() };
        document = document.output(&format!("out_{}", field.replace('.', "_")), value);
    }
    let mut material = Material::from_document(&document)?;
    material.set_time(TIME)?;
    let request = Request::values(material.outputs(), false);
    let renderer = material.renderer(&request, &Backend::Double)?;
    let mut values = vec![0.0; POINTS.len() * renderer.channels()];
    renderer.sample(&POINTS, &mut values).map(|()| values)
}

/// A recipe's colour in sRGB. Filtering may still improve, so it is off.
fn look(version: u32, name: &str) -> Vec<u8> {
    let file = format!("{}/../../graphs/{name}.yaml", env!("CARGO_MANIFEST_DIR"));
    let document = Document::parse(&fs::read_to_string(file).unwrap(), name).unwrap();
    let mut material = Material::from_document(&document.setting("version", version)).unwrap();
    let (view, mut pixels) = (View::new(SIDE, SIDE), vec![0.0; (SIDE * SIDE * 3) as usize]);
    material.set_time(TIME).unwrap().evaluator("color").unwrap().grid(&view, &mut pixels);
    pixels.into_iter().map(|x| (encode_srgb(x.into()) * 255.0).round() as u8).collect()
}

fn record(version: u32, root: &Path) {
    let pictures = CLASSICS.map(|name| look(version, name)).concat();
    let row = |(mode, expression): (&str, String)| match values(version, mode, &expression) {
        Ok(values) => {
            let values: Vec<_> = values.iter().map(|x| format!("{x:.5}")).collect();
            Some(format!("{mode}\t{expression}\t{}\n", values.join(" ")))
        }
        // Not every example of an op can repeat.
        Err(_) if mode == "tiled" => None,
        Err(error) => panic!("{error}"),
    };
    let table: String = cases().into_iter().filter_map(row).collect();

    let folder = root.join(format!("v{version}"));
    fs::create_dir_all(root).unwrap();
    fs::create_dir(&folder).expect("a version that has data is never recorded again");
    fs::write(folder.join("noise.tsv"), table).unwrap();
    let file = fs::File::create_new(folder.join("classics.png")).unwrap();
    let mut encoder = png::Encoder::new(file, SIDE, SIDE * CLASSICS.len() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(&pictures).unwrap();
}

#[test]
fn noise_keeps_its_values() {
    let mut failures = Failures::default();
    for (version, folder) in &*VERSIONS {
        for row in fs::read_to_string(folder.join("noise.tsv")).unwrap().lines() {
            let [mode, expression, frozen] = row.split('\t').collect::<Vec<_>>()[..] else {
                panic!("`{row}` is not three columns")
            };
            let frozen: Vec<f32> = frozen.split(' ').map(|x| x.parse().unwrap()).collect();
            let found = values(*version, mode, expression).unwrap();
            if found.len() != frozen.len()
                || found.iter().zip(&frozen).any(|(a, b)| (a - b).abs() > 1e-4)
            {
                failures
                    .add(&format!("{mode} {expression}"), || format!("{found:?} for {frozen:?}"));
            }
        }
    }
    failures.assert_none();
}

#[test]
fn classic_recipes_keep_their_looks() {
    for (version, folder) in &*VERSIONS {
        let file = BufReader::new(fs::File::open(folder.join("classics.png")).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pictures = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pictures).unwrap();
        for (name, frozen) in CLASSICS.iter().zip(pictures.chunks(pictures.len() / CLASSICS.len()))
        {
            let found = look(*version, name);
            // Rounding differs between instruction sets, and a threshold can flip a lone pixel.
            let changed = found.iter().zip(frozen).filter(|(a, b)| a.abs_diff(**b) > 1).count();
            assert!(changed * 1000 <= frozen.len(), "{changed} values of {name} have changed");
        }
    }
}
