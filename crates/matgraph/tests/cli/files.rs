//! Files are replaced whole or not at all.
#![cfg(unix)]

use crate::{Folder, Ran};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

#[test]
fn permissions_and_links_are_as_any_program_leaves_them() {
    let folder = Folder::with_bundled("marble");
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    folder.ok("render m.yaml --size 4 -o a.png");
    assert_eq!(mode("a.png"), mode("m.yaml"));

    fs::set_permissions(folder.path("a.png"), Permissions::from_mode(0o640)).unwrap();
    symlink("a.png", folder.path("link.png")).unwrap();
    folder.ok("render m.yaml --size 5 -o link.png");
    assert!(folder.path("link.png").is_symlink());
    assert_eq!((mode("a.png"), folder.picture("a.png").0.width), (0o640, 5));
}

/// A limit on the size of files fails a write just as a full disk does.
#[test]
fn a_failed_write_harms_nothing() {
    // The small picture fails only in its last bytes, and the large one part of the way through.
    for (name, size) in [("a.png", 40), ("a.png", 900), ("a.exr", 300), ("a.npy", 300)] {
        let folder = Folder::with_bundled("flow");
        folder.write(name, "earlier");
        let script =
            format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" render m.yaml --size {size} -o {name}");
        let ran = Ran::of(
            Command::new("sh")
                .args(["-c", &script, env!("CARGO_BIN_EXE_matgraph")])
                .current_dir(&folder.0),
        );
        assert_eq!(ran.says("cannot write").says("too large").status, 1);
        assert_eq!(
            (folder.names(), folder.read(name)),
            (vec![name.into(), "m.yaml".into()], b"earlier".to_vec())
        );
    }
}

#[test]
fn an_interrupt_harms_nothing() {
    for signal in ["-INT", "-TERM"] {
        let folder = Folder::with_bundled("flow");
        folder.write("a.png", "earlier");
        let mut render = folder
            .command("render m.yaml --size 16384 --precision double --threads 1 -o a.png")
            .spawn()
            .unwrap();
        while folder.names().len() < 3 {
            assert!(render.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Command::new("sh")
            .args(["-c", &format!("kill {signal} {}", render.id())])
            .status()
            .unwrap();
        assert_eq!(render.wait().unwrap().code(), Some(130));
        assert_eq!(
            (folder.names(), folder.read("a.png")),
            (vec!["a.png".into(), "m.yaml".into()], b"earlier".to_vec())
        );
    }
}

#[test]
fn no_command_replaces_an_image_that_it_reads() {
    let folder = Folder::with("outputs: { color: 0.5 }");
    folder.ok("render m.yaml --size 4 -o m_color.png");
    folder.ok("render m.yaml --size 4 -o m_1.png");
    folder.write(
        "m.yaml",
        "images: { a: m_color.png, b: m_1.png }\noutputs: { color: (a(uv) * b(uv)).xyz }",
    );
    let contents = || folder.names().iter().map(|name| folder.read(name)).collect::<Vec<_>>();
    let before = contents();
    for (status, command) in [
        (2, "render m.yaml --size 8 -o m_color.png"),
        (2, "render m.yaml --size 8 -o m_color.png --lit plane"),
        (2, "render m.yaml --size 8 -o m_#.png --frames 2"),
        (2, "diff m.yaml --size 8 -o m_color.png"),
        (2, "compile m.yaml --target glsl -o m_color.png"),
        (1, "bake m.yaml --size 8 -o ."),
    ] {
        folder.exits(status, command).says("would replace the input");
        assert!(contents() == before, "{command}");
    }
}
