//! Building, editing and writing back.

use crate::{SOMEWHERE, assert_close, sample};
use matgraph_graph::{Document, Expression, Section, load_file};
use std::path::Path;

#[test]
fn files_survive_a_round_trip() {
    let folders = ["../../graphs", "tests/inputs/accept"]
        .map(|folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    for file in folders.iter().flat_map(|folder| folder.read_dir().unwrap()) {
        let path = file.unwrap().path();
        let document = Document::parse(&std::fs::read_to_string(&path).unwrap(), "m.yaml").unwrap();
        assert_eq!(Document::parse(&document.to_yaml(), "m.yaml").unwrap(), document);
        let (before, after) = (load_file(&path).unwrap(), document.load().unwrap());
        assert_eq!(before.description, after.description);
        assert_eq!(format!("{:?}", before.program.params), format!("{:?}", after.program.params));
        assert_eq!(
            sample(&before.program, SOMEWHERE),
            sample(&after.program, SOMEWHERE),
            "{path:?}"
        );
    }
}

#[test]
fn a_material_can_be_built_and_edited() {
    let triple = Expression::mapping()
        .with("inputs", Expression::mapping().with("x", "any"))
        .with("result", "x * 3");
    let document = Document::new("no: #1")
        .setting("antialias", false)
        .param("y", Expression::from(0.5).with("min", 0).with("max", 1))
        .param("shift", [1.0, 2.0])
        .function("triple", triple)
        .node("null", Expression::call("triple").with("x", "y + shift"))
        .node("spare", "#fff")
        .output("value", "!false && null.x > 0");
    let loaded = document.load().unwrap();
    assert_eq!(
        (loaded.program.name.as_str(), loaded.program.antialias, loaded.warnings.len()),
        ("no: #1", false, 1)
    );

    let edited = document.without(Section::Nodes, "spare").param("y", 1).output("value", "null");
    assert_eq!(
        edited.entries(Section::Params).map(|(name, _)| name).collect::<Vec<_>>(),
        ["y", "shift"]
    );
    let loaded = edited.load().unwrap();
    assert!(loaded.warnings.is_empty());
    assert_close(&sample(&loaded.program, SOMEWHERE), &[6.0, 9.0], "edited");
}
