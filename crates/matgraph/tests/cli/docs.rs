//! The docs, as a newcomer would follow them. Their Rust runs as doctests of `examples/terrain`.

use crate::{Folder, repository};
use std::{fs, path::PathBuf};

/// The path and text of each page in these folders.
fn pages(folders: &[&str]) -> Vec<(PathBuf, String)> {
    let files = folders.iter().flat_map(|folder| repository().join(folder).read_dir().unwrap());
    let paths = files.map(|file| file.unwrap().path());
    paths
        .filter(|path| path.extension() == Some("md".as_ref()))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace('\r', "")))
        .collect()
}

fn all_pages() -> Vec<(PathBuf, String)> {
    pages(&["", "docs", "docs/guides"])
}

/// The language and the text of each block of code.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

#[test]
fn every_material_loads_with_no_warning() {
    let mut count = 0;
    for (_, page) in all_pages() {
        for (_, text) in blocks(&page).filter(|&(language, _)| language == "yaml") {
            serde_yaml::from_str::<serde_yaml::Value>(text).expect(text);
            if text.lines().any(|line| line == "outputs:") {
                Folder::with(text).ok("check --strict m.yaml");
                count += 1;
            }
        }
    }
    assert!(count >= 8);
}

/// A block of YAML that starts with a file's name is saved, and each command is run.
#[test]
fn the_guides_work_in_an_empty_folder() {
    let mut count = 0;
    for (_, page) in pages(&["docs/guides"]) {
        let folder = Folder(tempfile::tempdir().unwrap());
        for (language, text) in blocks(&page) {
            if language == "yaml" {
                folder.write(text.lines().next().unwrap().strip_prefix("# ").unwrap(), text);
            }
            let commands = text.lines().filter_map(|line| line.strip_prefix("matgraph "));
            for command in commands.filter(|command| !command.starts_with("preview")) {
                let ran = folder.ok(command.split(" #").next().unwrap());
                let complains =
                    ["warning", "overlap", "clips"].iter().any(|word| ran.err.contains(word));
                assert!(!complains, "matgraph {command}\n{}", ran.err);
                count += 1;
            }
        }
    }
    assert!(count >= 15);
}

#[test]
fn the_readme_shows_the_shader_that_it_would_get() {
    let page = fs::read_to_string(repository().join("README.md")).unwrap().replace('\r', "");
    let block = |wanted| blocks(&page).find(|&(language, _)| language == wanted).unwrap().1;
    let folder = Folder::with("");
    folder.write("embers.yaml", block("yaml"));
    folder.ok("compile embers.yaml --target wgsl").says(block("wgsl"));
}

#[test]
fn every_link_leads_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
    };
    let mut broken = Vec::new();
    for (path, page) in all_pages() {
        let prose: String = page.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_section = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == section)
            };
            if !target.exists()
                || !(section.is_empty() || fs::read_to_string(target).is_ok_and(has_section))
            {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
