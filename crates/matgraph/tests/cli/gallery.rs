//! `new`, `render --lit`, and the page that shows what they make.

use crate::{Folder, repository};
use std::fs;

/// The green channel of a lit picture that is 64 pixels each way, by column and row.
fn lit(outputs: &str, flags: &str) -> impl Fn(usize, usize) -> u8 + use<> {
    let folder = Folder::with(&format!("outputs:\n  {}", outputs.replace("; ", "\n  ")));
    folder.ok(&format!("render m.yaml --size 64 -o out.png --lit {flags}"));
    let (_, bytes) = folder.picture("out.png");
    move |x, y| bytes[3 * (64 * y + x) + 1]
}

#[test]
fn new_copies_a_material_and_never_overwrites() {
    let folder = Folder::with("mine");
    folder.ok("new brick").says("brick.yaml");
    let link = b"# yaml-language-server: $schema=matgraph.schema.json\n".to_vec();
    let bundled = fs::read(repository().join("graphs/brick.yaml")).unwrap();
    assert_eq!(folder.read("brick.yaml"), [link, bundled].concat());
    folder.exits(1, "new brick").says("exists already");
    folder.exits(1, "new brick -o m.yaml").says("exists already");
    folder.exits(1, "new bricks").says("brick, ");
    assert_eq!(folder.read("m.yaml"), b"mine");
    assert_eq!(folder.names(), ["brick.yaml", "m.yaml", "matgraph.schema.json"]);
}

#[test]
fn the_gallery_shows_every_bundled_material() {
    let (folder, docs) = (Folder::with(""), repository().join("docs"));
    let page = fs::read_to_string(docs.join("gallery.md")).unwrap();
    let listed = folder.ok("new --json").json();
    let materials = listed["materials"].as_array().unwrap();
    assert_eq!(materials.len(), page.matches("<img").count(), "run docs/make-gallery");
    for material in materials {
        let [name, description] =
            ["name", "description"].map(|key| material[key].as_str().unwrap());
        let is_shown =
            page.contains(description) && docs.join(format!("images/gallery/{name}.jpg")).exists();
        assert!(is_shown, "{name} has changed; run docs/make-gallery");
    }
}

#[test]
fn every_shape_covers_the_middle_and_alpha_uncovers_it() {
    for shape in ["sphere", "cube", "cylinder", "plane"] {
        let (solid, clear) = (lit("color: 0.8", shape), lit("color: 0.8; alpha: 0", shape));
        assert!(solid(30, 36) > 130 && clear(30, 36) < 60, "{shape}");
        assert_eq!(solid(0, 0) == clear(0, 0), shape != "plane", "{shape}");
    }
}

#[test]
fn bumps_face_the_lamp_at_the_top_left_in_uv_and_in_position() {
    for (place, shape) in
        [("(uv - 0.5)", "plane"), ("(uv - 0.5)", "sphere"), ("position.xy", "sphere")]
    {
        let level = lit("color: 0.4", shape)(32, 32);
        for (slope, faces_lamp) in
            [("[1, 0]", true), ("[-1, 0]", false), ("[0, -1]", true), ("[0, 1]", false)]
        {
            let tilted =
                lit(&format!("color: 0.4; height: 0.03 * sin(10 * dot({place}, {slope}))"), shape);
            assert_eq!(tilted(32, 32) > level, faces_lamp, "{place} on a {shape}, {slope}");
        }
    }
}

#[test]
fn relief_casts_shadows_away_from_the_lamp() {
    let wall = lit("color: 0.4; height: 0.1 * smoothstep(0.06, 0.05, abs(uv.x - 0.5))", "plane");
    assert!(wall(37, 32) + 30 < wall(26, 32), "{} and {}", wall(37, 32), wall(26, 32));
}

#[test]
fn span_sets_the_range_of_uv() {
    let beyond = "color: step(1, uv.x)";
    assert!(lit(beyond, "plane")(48, 32) < 80 && lit(beyond, "plane --span 2")(48, 32) > 160);
}

#[test]
fn lit_frames_advance_in_time() {
    let folder = Folder::with("outputs:\n  color: time");
    folder.ok("render m.yaml --lit cube --size 32 --frames 2 --fps 2 -o f_#.png");
    folder.ok("render m.yaml --lit cube --size 32 --time 0.5 -o still.png");
    assert_eq!(folder.picture("f_1.png").1, folder.picture("still.png").1);
    assert_ne!(folder.picture("f_0.png").1, folder.picture("still.png").1);
}

#[test]
fn lit_refuses_what_it_cannot_do() {
    let folder = Folder::with("outputs:\n  density: uv.x");
    folder.exits(1, "render m.yaml --lit sphere -o a.png").says("nothing to light");
    for flags in ["-o a.exr", "--backend gpu -o a.png", "--size 5000 -o a.png", "--span 0 -o a.png"]
    {
        folder.exits(2, &format!("render m.yaml --lit sphere {flags}"));
    }
    assert_eq!(folder.names(), ["m.yaml"]);
}
