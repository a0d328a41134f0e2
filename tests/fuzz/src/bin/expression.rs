//! Any text as an expression, quoted so that it gets past the YAML parser.
#![no_main]

use matgraph_graph::Document;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let document = Document::new("fuzz")
        .setting("tile", bytes.len() % 4 == 0)
        .param("a", 0.5)
        .param("s", 3)
        .output("value", &*String::from_utf8_lossy(bytes));
    matgraph_fuzz::check(&document.to_yaml());
});
