//! Memory, interrupts and failed writes.
#![cfg(target_os = "linux")]

use super::ROCK;
use crate::{Folder, Ran};
use std::process::{Child, Command};
use std::{fs, thread, time::Duration};

/// Waits until `is_ready`, or else until the child ends.
fn watch(child: &mut Child, mut is_ready: impl FnMut() -> bool) {
    while child.try_wait().unwrap().is_none() && !is_ready() {
        thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_wide_set_streams_in_little_memory() {
    let folder = Folder::with(super::DOME);
    // As floats, these rows would take a gigabyte.
    let mut child =
        folder.command("bake m.yaml -o out --size 16384 --window 0,0,16384,1024").spawn().unwrap();
    let (status, mut peak) = (format!("/proc/{}/status", child.id()), 0);
    watch(&mut child, || {
        let text = fs::read_to_string(&status).unwrap_or_default();
        let field =
            text.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        peak = field.map_or(peak, |kilobytes| kilobytes.parse().unwrap());
        false
    });
    assert!(child.wait().unwrap().success());
    assert!((1..250_000).contains(&peak), "{peak} kB");
}

#[test]
fn an_interrupt_leaves_the_earlier_set() {
    let folder = Folder::with(ROCK);
    folder.ok("bake m.yaml -o out --size 8");
    let before = folder.contents("out");
    let mut child = folder.command("bake m.yaml -o out --size 16384").spawn().unwrap();
    watch(&mut child, || fs::read_dir(folder.path("out")).unwrap().count() > before.len());
    let interrupt = format!("kill -INT {}", child.id());
    assert!(Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(folder.contents("out") == before);
}

#[test]
fn a_failed_write_leaves_the_earlier_set() {
    let folder = Folder::with(ROCK);
    for format in ["png", "exr", "ktx2"] {
        let bake = format!("bake m.yaml -o {format} --format {format}");
        folder.ok(&format!("{bake} --size 8"));
        let before = folder.contents(format);
        // A limit on the size of files fails a write halfway, as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {bake} --size 512");
        let mut shell = Command::new("sh");
        shell.current_dir(folder.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_matgraph")]);
        assert_eq!(Ran::of(&mut shell).says("cannot write").says("too large").status, 1);
        assert!(folder.contents(format) == before, "{format}");
    }

    // The model is written last, when the maps are complete.
    let before = folder.contents("png");
    fs::create_dir(folder.path("png/m.glb")).unwrap();
    folder.exits(1, "bake m.yaml -o png --size 16 --glb").says("it is a folder");
    assert!(folder.contents("png") == before);
}
