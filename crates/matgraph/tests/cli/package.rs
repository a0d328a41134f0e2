//! A published crate must hold all that it builds from. `tests/install` proves that the slow way.

use crate::{Ran, repository};
use std::{fs, path::Path, process::Command};

fn cargo(arguments: &str) -> Ran {
    let mut command = Command::new(env!("CARGO"));
    let ran = Ran::of(command.current_dir(repository()).args(arguments.split_whitespace()));
    assert_eq!(ran.status, 0, "cargo {arguments}\n{}", ran.err);
    ran
}

#[test]
fn each_crate_carries_its_licences_and_all_that_it_includes() {
    let metadata = cargo("metadata --no-deps --format-version 1 --offline").json();
    let packages = metadata["packages"].as_array().unwrap();
    for package in packages.iter().filter(|package| package["publish"].is_null()) {
        let [name, manifest] = ["name", "manifest_path"].map(|key| package[key].as_str().unwrap());
        let root = Path::new(manifest).parent().unwrap().canonicalize().unwrap();
        let listed = cargo(&format!("package -p {name} --list --allow-dirty --offline")).out;
        let files: Vec<_> = listed.lines().map(Path::new).collect();
        let mut needed = vec!["LICENSE-MIT".into(), "LICENSE-APACHE".into()];

        for source in files.iter().filter(|file| file.starts_with("src")) {
            let text = fs::read_to_string(root.join(source)).unwrap_or_default();
            for rest in ["include_str!(\"", "include_bytes!(\""]
                .iter()
                .flat_map(|call| text.split(call).skip(1))
            {
                let path = root.join(source).with_file_name(rest.split('"').next().unwrap());
                let path = path.canonicalize().unwrap();
                needed.push(path.strip_prefix(&root).unwrap_or(&path).to_owned());
            }
        }
        if name == "matgraph" {
            let gallery = repository().join("graphs").read_dir().unwrap();
            needed.extend(gallery.map(|file| Path::new("graphs").join(file.unwrap().file_name())));
        }
        needed.retain(|file| !files.contains(&file.as_path()));
        assert!(needed.is_empty(), "the package of {name} lacks {needed:?}");
    }
}
