//! `diff` passes on every bundled material, and fails when it should.

use crate::backends::{GPU, assert_is_es_300};
use matgraph::diff::{Comparison, Diff};
use matgraph::{Material, Target, View};
use std::path::{Path, PathBuf};

fn graphs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../graphs")
}

fn bundled() -> Vec<Material> {
    let paths = std::fs::read_dir(graphs()).unwrap().map(|entry| entry.unwrap().path());
    let materials: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|end| end == "yaml"))
        .map(|path| Material::load(path).unwrap())
        .collect();
    assert!(materials.len() >= 9);
    materials
}

/// Compares marble after a number in its shader has been changed.
fn planted(right: &str, wrong: &str) -> Comparison {
    let marble = Material::load(graphs().join("marble.yaml")).unwrap();
    assert!(
        marble.compile(Target::Wgsl).unwrap().text.contains(right),
        "the shader has no {right}"
    );
    let (mut diff, edit) = (Diff::new(&marble, &GPU), |text: String| text.replace(right, wrong));
    diff.edit = &edit;
    diff.run().unwrap()
}

#[test]
fn bundled_materials_agree() {
    for mut material in bundled() {
        for (antialias, time) in [(true, 0.0), (false, 3.7)] {
            let mut diff = Diff::new(material.set_time(time).unwrap(), &GPU);
            diff.antialias = antialias;
            let comparison = diff.run().unwrap();
            assert!(comparison.agrees(), "{comparison}");
        }
    }
}

#[test]
fn images_agree_and_shadertoy_refuses_them() {
    let material = Material::load(graphs().join("../tests/browser/materials/images.yaml")).unwrap();
    for antialias in [true, false] {
        let mut diff = Diff::new(&material, &GPU);
        diff.antialias = antialias;
        let comparison = diff.run().unwrap();
        assert!(comparison.agrees(), "{comparison}");
    }
    let library = material.compile(Target::Glsl).unwrap().text;
    assert_is_es_300(&format!("uniform highp sampler2D images_atlas;\n{library}"));
    assert!(material.compile(Target::Shadertoy).is_err());
}

#[test]
fn bundled_materials_are_valid_es_300() {
    for material in bundled() {
        let library = material.compile(Target::Glsl).unwrap();
        if library.interface.atlas.is_some() {
            // The host declares the sampler, and Shadertoy has no images.
            let sampler = format!("uniform highp sampler2D {}_atlas;", material.name());
            assert_is_es_300(&format!("{sampler}\n{}", library.text));
            continue;
        }
        assert_is_es_300(&library.text);
        assert_is_es_300(&format!(
            "uniform highp vec3 iResolution;\nuniform highp float iTime;\n{}",
            material.compile(Target::Shadertoy).unwrap().text
        ));
    }
}

#[test]
fn a_planted_constant_fails_and_its_node_is_named() {
    // The first moves `p` by less than the tolerance; only the nodes after it magnify that.
    for (right, wrong, node) in
        [("0.27", "0.271", "p"), ("* 2.5", "* 2.501", "turb"), ("0.35", "0.36", "clear")]
    {
        let comparison = planted(right, wrong);
        let color = &comparison.outputs[0];
        assert!(!comparison.agrees() && color.wrong > 0, "{comparison}");
        assert_eq!(color.first_diverging_node.as_deref(), Some(node), "{comparison}");
        assert!(
            comparison.to_string().contains(&format!("the first node that diverges is `{node}`"))
        );
    }
}

#[test]
fn one_wrong_pixel_fails() {
    let material = Material::parse(
        "outputs:\n  value: uv.x + step(length(uv - 0.3), 0.002) * 0.125\nantialias: false",
    )
    .unwrap();
    let (mut diff, edit) =
        (Diff::new(&material, &GPU), |text: String| text.replace("0.125", "0.25"));
    diff.edit = &edit;
    let value = &diff.run().unwrap().outputs[0];
    assert_eq!(
        (value.agrees(), value.wrong, value.worst.pixel, &value.first_diverging_node),
        (false, 1, [76, 179], &None)
    );
}

#[test]
fn too_many_excused_pixels_fail() {
    let material = Material::parse(
        "nodes:\n  grain: fract(fbm(uv * 5) * 1e6)\noutputs:\n  value: grain\nantialias: false",
    )
    .unwrap();
    let mut diff = Diff::new(&material, &GPU);
    diff.view = View::new(100, 100);
    let comparison = diff.run().unwrap();
    let value = &comparison.outputs[0];
    assert!(!value.agrees() && value.wrong == 0 && value.excused > value.allowed, "{comparison}");
    assert_eq!(value.first_diverging_node.as_deref(), Some("grain"));
}
