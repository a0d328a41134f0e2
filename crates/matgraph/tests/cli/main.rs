//! The `matgraph` command as a user runs it, and the promises of the library that doctests cannot show.
#![cfg(feature = "cli")]

mod bake;
mod commands;
mod docs;
mod files;
mod gallery;
mod large;
mod library;
mod package;
mod render;

use serde_json::Value;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

/// A folder to run commands in, with a material called `m.yaml`.
struct Folder(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Folder {
    fn with(material: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("m.yaml", material);
        folder
    }

    fn with_bundled(name: &str) -> Self {
        Self::with(&fs::read_to_string(repository().join(format!("graphs/{name}.yaml"))).unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_matgraph"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    fn ok(&self, arguments: &str) -> Ran {
        self.exits(0, arguments)
    }

    #[track_caller]
    fn exits(&self, status: i32, arguments: &str) -> Ran {
        let ran = Ran::of(&mut self.command(arguments));
        assert_eq!(ran.status, status, "matgraph {arguments}\n{}{}", ran.out, ran.err);
        ran
    }

    /// The shape and the numbers of what a command writes with `-o out.npy`.
    #[track_caller]
    fn array(&self, arguments: &str) -> (Vec<u64>, Vec<f32>) {
        self.ok(&format!("{arguments} -o out.npy"));
        let file = npyz::NpyFile::new(io::Cursor::new(self.read("out.npy"))).unwrap();
        (file.shape().to_vec(), file.into_vec().unwrap())
    }

    /// The header and the bytes of a PNG.
    fn picture(&self, name: &str) -> (png::OutputInfo, Vec<u8>) {
        let mut reader = png::Decoder::new(io::Cursor::new(self.read(name))).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        (reader.next_frame(&mut bytes).unwrap(), bytes)
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(
            self.out.contains(words) || self.err.contains(words),
            "expected {words:?} in:\n{}{}",
            self.out,
            self.err
        );
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}

fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}
