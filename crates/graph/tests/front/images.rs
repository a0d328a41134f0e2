//! Image inputs: how they are read, wrapped and filtered.

use crate::{assert_close, load, material, sample, try_load};
use base64::{Engine, prelude::BASE64_STANDARD};
use matgraph_ir::{Point, Reference, Request};
use png::ColorType;

fn png(size: [u32; 2], color: ColorType, bytes: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(color);
    encoder.write_header().unwrap().write_image_data(bytes).unwrap();
    file
}

fn entry(name: &str, space: &str, file: &[u8]) -> String {
    let file = BASE64_STANDARD.encode(file);
    format!("  {name}:\n    space: {space}\n    file: data:image/png;base64,{file}\n")
}

/// `ramp` is 0 and 0.2 below 0.4 and 1. `spot` is opaque red beside transparent green.
fn with_images(expression: &str) -> String {
    let ramp = entry("ramp", "data", &png([2, 2], ColorType::Grayscale, &[102, 255, 0, 51]));
    let spot =
        entry("spot", "srgb", &png([2, 1], ColorType::Rgba, &[255, 0, 0, 255, 0, 255, 0, 0]));
    format!("{}images:\n{ramp}{spot}", material(expression))
}

fn filtered(text: &str, at: [f64; 3], pixel: f64) -> Vec<f64> {
    let program = load(text);
    let specialized = program.specialize(&Request::values(["value"], true)).unwrap();
    Reference::new(&specialized, &program.bindings())
        .evaluate(&Point::at(at).with_pixel([pixel; 2]))
}

#[test]
fn look_ups_wrap_and_filter_as_documented() {
    let cases: [(&str, &[f64]); 10] = [
        ("ramp([0.25, 0.75])", &[0.4, 0.4, 0.4, 1.0]),
        ("ramp([0.5, 0.25]).r", &[0.1]),
        ("ramp([0.55, 0.25], filter=nearest).r", &[0.2]),
        ("vec2(ramp([-1, 0.75]).r, ramp([1.25, 0.75]).r)", &[0.7, 0.4]),
        ("vec2(ramp([2, 0.75], mirror).r, ramp([1.25, 0.75], mirror).r)", &[0.4, 1.0]),
        ("ramp([9, -9], wrap=clamp).r", &[0.2]),
        ("vec2(ramp([1, 0.75], border).a, ramp([1.3, 0.75], border).a)", &[0.5, 0.0]),
        ("spot([0.5, 0.5])", &[1.0, 0.0, 0.0, 0.5]),
        ("gradient(ramp(uv).r)", &[1.12, 0.88]),
        ("triplanar(ramp, [0.75, 0.25, 0], [0, 0, 1]).r", &[0.2]),
    ];
    for (expression, expected) in cases {
        assert_close(
            &sample(&load(&with_images(expression)), crate::SOMEWHERE),
            expected,
            expression,
        );
    }
}

/// Every mipmap is in its place if each has the mean of the image, whatever its shape.
#[test]
fn minified_images_keep_their_mean_in_linear_light() {
    let first = entry("other", "data", &png([3, 3], ColorType::Grayscale, &[255; 9]));
    for size in [[64, 64], [38, 5], [1, 50], [70, 1]] {
        let stripes: Vec<u8> =
            (0..size[0] * size[1]).map(|index| [0, 255][index as usize % 2]).collect();
        let image = entry("stripes", "srgb", &png(size, ColorType::Grayscale, &stripes));
        let text = format!("{}images:\n{first}{image}", material("stripes(uv)"));
        for pixel in [0.1, 0.2, 0.4, 0.8, 1.6, 50.0] {
            for at in [[0.0; 3], [0.4, 0.7, 0.0]] {
                let found = filtered(&text, at, pixel);
                let is_mean = (found[0] - 0.5).abs() < 0.01 && (found[3] - 1.0).abs() < 1e-6;
                assert!(is_mean, "{size:?} at {pixel}: {found:?}");
            }
        }
    }
}

#[test]
fn images_tile_unless_they_are_clamped() {
    let program =
        load(&format!("tile: true\n{}", with_images("ramp(uv * 2.3) + ramp(uv * 3, mirror)")));
    assert_close(&sample(&program, [0.3, 0.1, 0.0]), &sample(&program, [1.3, -0.9, 0.0]), "tiled");
    assert!(try_load(&format!("tile: true\n{}", with_images("ramp(uv, clamp)"))).is_err());
}

#[test]
fn files_are_found_beside_the_material_and_listed() {
    let folder = tempfile::tempdir().unwrap();
    let [image, path] = ["dot.png", "m.yaml"].map(|name| folder.path().join(name));
    std::fs::write(&image, png([1, 1], ColorType::Rgb, &[255, 0, 255])).unwrap();
    std::fs::write(&path, material("logo(uv)") + "images:\n  logo: dot.png\n").unwrap();
    let loaded = matgraph_graph::load_file(path).unwrap();
    assert_close(&sample(&loaded.program, [0.0; 3]), &[1.0, 0.0, 1.0, 1.0], "logo");
    assert_eq!(loaded.imports, [image]);
}

#[test]
fn a_bad_image_is_one_located_error() {
    let tall = png([1, 2048], ColorType::Grayscale, &[0; 2048]);
    for (images, expected) in [
        ("  logo: logo.png\n".to_owned(), "file access is off"),
        ("  logo: data:text/plain,hello\n".to_owned(), "not a PNG in base64"),
        ("  logo: [1]\n".to_owned(), "the path of a PNG"),
        (entry("logo", "srgb", b"GIF89a.."), "cannot use the image `logo`"),
        (entry("logo", "srgb", &tall[..60]), "cannot use the image `logo`"),
        (entry("logo", "sgrb", &tall), "unknown space"),
        (entry("logo", "srgb", &png([2049, 1], ColorType::Grayscale, &[0; 2049])), "2049 by 1"),
        (entry("first", "srgb", &tall) + &entry("logo", "srgb", &tall), "the limit is 4096"),
    ] {
        let errors = try_load(&format!("{}images:\n{images}", material("logo(uv)"))).unwrap_err();
        assert!(errors.len() == 1 && errors[0].message.contains(expected), "{errors}");
    }
}
