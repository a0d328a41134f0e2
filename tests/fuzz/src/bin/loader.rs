//! Any text as a material.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| matgraph_fuzz::check(&String::from_utf8_lossy(bytes)));
