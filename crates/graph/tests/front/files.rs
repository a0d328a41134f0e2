//! Files as editors and scripts save them, and imports.

use crate::{SOMEWHERE, assert_close, sample};
use matgraph_graph::{Diagnostics, Loaded, limits, load_file, load_variants};
use std::path::Path;

fn input(name: &str) -> Result<Loaded, Diagnostics> {
    load_file(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(name))
}

/// Writes the files to a new folder, and loads the first.
fn load_files(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<Loaded, Diagnostics> {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    load_file(folder.path().join(&files[0].0))
}

#[test]
fn odd_but_valid_inputs_are_accepted() {
    for (file, name) in [("names", "3 mármol"), ("numbers", "numbers"), ("windows", "notepad")] {
        let program = input(&format!("accept/{file}.yaml")).unwrap().program;
        assert_eq!(program.name, name);
        assert_close(&sample(&program, SOMEWHERE), &[0.5], file);
    }
}

#[test]
fn faulty_inputs_are_refused_as_their_comments_say() {
    let cases: [(&str, &[(usize, &str)]); 7] = [
        ("cycle", &[(3, "a -> b -> a")]),
        ("duplicate", &[(4, "`n` is defined twice")]),
        ("flow-commas", &[(3, "\"uv * vec2(60, 3)\", or use block style")]),
        ("hex-comment", &[(3, "\"#ff8800\"")]),
        ("misspelt", &[(3, "did you mean `octaves`?"), (5, "did you mean `grain`?")]),
        ("types", &[(3, "cannot add a vec2 and a vec3")]),
        ("untileable", &[(4, "`radius` cannot repeat, so the material cannot tile")]),
    ];
    for (file, expected) in cases {
        let errors = input(&format!("refuse/{file}.yaml")).unwrap_err();
        assert_eq!(errors.len(), expected.len(), "{errors}");
        for (error, &(line, text)) in errors.iter().zip(expected) {
            assert!(error.location.line == line && error.to_string().contains(text), "{error}");
        }
    }
}

#[test]
fn every_way_of_saving_reads_the_same() {
    let clean = "params:\n  é: 2\nnodes:\n  n: ridge(uv * é, basis=perlin, weighted=false)\noutputs:\n  color: n\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("%YAML 1.1\n---\n{clean}...\n"),
        format!("---\n{clean}---\n"),
        format!("version:\nname:\nfunctions:\nimport: []\ntile: no\nloop: off\n{clean}"),
        format!("name: ''\nfunctions: []\nimages: {{}}\nimport: ''\n{clean}"),
        clean.replacen('é', "e\u{301}", 1),
        clean.replace('é', "क्ष"),
        clean.replace("uv * é", "UV.XY * é * (PI / Pi)").replace("false", "FALSE"),
        clean.replace("é: 2", "é: { default: 0_2, min: -.inf, max: .inf }"),
        clean.replace("é: 2", "é: !!python/tuple [2, 2]"),
        r#"{"$schema": "s.json", "description": "\ud83e\udea8", "params": {"a": 2},
            "outputs": {"color": "ridge(uv * a, basis=perlin, weighted=False)"}}"#.to_owned(),
        clean.replace("n: ridge(uv * é,", "n: >-\n    ridge(uv\n    * é,"),
        clean.replace("é: 2", "é: { default: '2e0', max: tau }"),
        "PARAMS: {é: {Default: 2}}\nNodes:\n  n: {Op: Ridge, P: uv * é, Basis: PERLIN, weighted: no}\nOutputs: {Color: n}".to_owned(),
        "{\n\t\"outputs\":{\"color\":{\"op\":\"ridge\",\"p\":\"uv*\\u00e9\",\"basis\":\"perlin\",\"weighted\":false}},\n\t\"params\":{\"é\":2}\n}".to_owned(),
    ];
    let expected = sample(&load_files(&[("m.yaml", clean)]).unwrap().program, SOMEWHERE);
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        let program = load_files(&[("m.yaml", &bytes)]).unwrap().program;
        assert_eq!((program.name.as_str(), program.outputs[0].name.as_str()), ("m", "color"));
        assert_eq!(sample(&program, SOMEWHERE), expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn unreadable_files_say_why() {
    let errors = load_files(&[("m.yaml", b"outputs:\n  caf\xe9: 1")]).unwrap_err();
    assert_eq!(
        (errors[0].location.line, errors[0].message.as_str()),
        (2, "this is not valid UTF-8")
    );
    assert!(input("absent.yaml").unwrap_err()[0].message.starts_with("cannot read"));
    let errors = load_files(&[("m.yaml", "outputs: {a: 1}\n---\noutputs: {a: 2}")]).unwrap_err();
    assert!(errors[0].message.contains("more than one document"), "{errors}");
}

const TWICE: &str = "functions: { twice: { inputs: { x: any }, result: x * 2 } }";

#[test]
fn imports_are_relative_to_their_file_and_read_once() {
    let loaded = load_files(&[
        ("m.yaml", "import: [lib/more.yaml, lib/twice.yaml]\noutputs: { value: twice(four_times(uv.x)) }"),
        ("lib/more.yaml", "import: ../lib/twice.yaml\nfunctions: { four_times: { inputs: { x: any }, result: twice(twice(x)) } }"),
        ("lib/twice.yaml", TWICE),
    ])
    .unwrap();
    assert_close(&sample(&loaded.program, SOMEWHERE), &[2.4], "eight times");
    assert_eq!(loaded.imports.len(), 2);
}

#[test]
fn faults_of_imports_are_located() {
    let main = ("m.yaml", "import: [a.yaml, b.yaml]\noutputs: { value: twice(uv) }");
    let cases = [
        ("import: b.yaml", "\nimport: a.yaml", "b.yaml:2:9", "the imports form a cycle"),
        (TWICE, "import: m.yaml", "b.yaml:1:9", "the imports form a cycle"),
        (TWICE, TWICE, "m.yaml:1:18", "also defines `twice`"),
        (TWICE, "import: c.yaml", "b.yaml:1:9", "cannot import `c.yaml`"),
        (TWICE, "import: .", "b.yaml:1:9", "it is not a file"),
        (
            "",
            "functions: { twice: { inputs: { x: any }, result: x.z } }",
            "b.yaml:1:53",
            "a vec2 has no `.z`",
        ),
    ];
    for (a, b, place, message) in cases {
        let errors = load_files(&[main, ("a.yaml", a), ("b.yaml", b)]).unwrap_err();
        let is_it = |error: &matgraph_graph::Diagnostic| {
            error.location.to_string().ends_with(place) && error.message.contains(message)
        };
        assert!(errors.iter().any(is_it), "{errors}");
    }
}

#[test]
fn a_chain_of_imports_has_a_limit() {
    let chain = |length: usize| {
        let link = |index| {
            (format!("{index}.yaml"), format!("import: {}.yaml\noutputs: {{ a: 1 }}", index + 1))
        };
        load_files(
            &(0..length)
                .map(link)
                .chain([(format!("{length}.yaml"), String::new())])
                .collect::<Vec<_>>(),
        )
    };
    assert_eq!(chain(limits::IMPORTS).unwrap().imports.len(), limits::IMPORTS);
    assert!(chain(limits::IMPORTS + 1).unwrap_err()[0].message.contains("the limit is"));
}

#[test]
fn imports_share_one_limit_on_size() {
    let (padding, main) = ("#".repeat(limits::FILE_BYTES), "import: [a, b]\noutputs: { a: 1 }");
    let errors = load_files(&[("m", main), ("a", &padding), ("b", &padding)]).unwrap_err();
    assert!(errors[0].message.contains("past the limit"), "{errors}");
}

#[test]
fn variants_are_read_as_materials_are() {
    let read = |text: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        load_variants(&file)
    };
    for text in [
        "dark: { gain: 0.5, shift: [1, 2] }",
        "\u{feff}---\r\n- Name: dark\r\n  <<: { gain: .5 }\r\n  shift:\r\n  - 1\r\n  - 2\r\n---\r\n",
        r#"[{"gain":"0.5","name":"dark","shift":[1,2.0]}]"#,
    ] {
        let [variant] = &read(text).unwrap()[..] else { panic!("{text}") };
        let values = [("gain", "0.5"), ("shift", "[1, 2]")].map(|(a, b)| (a.into(), b.into()));
        assert_eq!((variant.name.as_deref(), &variant.values[..]), (Some("dark"), &values[..]));
    }
    for (text, line, cause) in [
        ("- gain: 1\n- tint: #ff0000", 2, "put it in quotes"),
        ("- { gain: 0,5 }", 1, "not a comma"),
        ("a:\n\tgain: 1", 2, "tabs"),
        ("- name: “dark”", 1, "curly quotes"),
        ("a: { gain: 1 }\na: { gain: 2 }", 2, "defined twice"),
        ("[]", 1, "no variants"),
    ] {
        let errors = read(text).unwrap_err();
        assert!(errors[0].location.line == line && errors.to_string().contains(cause), "{errors}");
    }
}
