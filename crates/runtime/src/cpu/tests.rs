//! What a tape holds. The tests in `tests/fields` say that it gives the right numbers.

use super::tape::{Instruction, Tape};
use super::{Layout, assemble, native};
use matgraph_graph::{FileAccess, load_text};
use matgraph_ir::Request;

/// The filtered tape of some outputs, for pixels that no grid path suits.
fn tape(outputs: &str) -> Tape {
    let text = format!("outputs: {{ {outputs} }}");
    let program = load_text(&text, "test.yaml", FileAccess::Denied).unwrap().program;
    let names = program.outputs.iter().map(|output| &output.name);
    let specialized = program.specialize(&Request::values(names, true)).unwrap();
    assemble::tape(&specialized.flatten(&program.bindings(), [1e-3; 2]), Layout::Points)
}

/// The kernel calls of a tape as dots, with brackets for its guards.
fn outline(outputs: &str) -> String {
    let mark = |instruction: &Instruction| match instruction {
        Instruction::Call(_) => Some('.'),
        Instruction::Skip { .. } => Some('('),
        Instruction::Resume => Some(')'),
        _ => None,
    };
    tape(outputs).instructions.iter().filter_map(mark).collect()
}

#[test]
fn work_that_one_side_of_a_choice_needs_is_guarded() {
    for (height, expected) in [
        ("select(uv.x < 0, noise(uv), fbm(uv, octaves=2, seed=1))", "(.)(..)"),
        ("select(uv.x < 0, select(uv.y < 0, noise(uv), 0) + noise(uv * 2), 0)", "((.).)"),
        ("select(uv.x < 0 && noise(uv) > 0, noise(uv), 0)", "(.)"),
        ("select(uv.x < 0 || noise(uv) > 0, 1, 0)", "(.)"),
        ("select(uv.x < 0, noise(uv), 0) + noise(uv)", "."),
        ("select(noise(uv) < 0, noise(uv), uv.x)", "."),
        ("select(uv.x < 0, uv.y * uv.y, 0)", ""),
    ] {
        assert_eq!(outline(&format!("height: '{height}'")), expected, "{height}");
    }
}

#[test]
fn an_exact_output_shares_its_noise_with_a_filtered_one() {
    let field = "'fbm(position / position.x, octaves=2)'";
    assert_eq!(outline(&format!("value: {field}")), "(.)(.)");
    assert_eq!(outline(&format!("value: {field}, height: {field}")), "..");
}

#[test]
fn a_noise_behind_a_warp_is_repeated_only_where_the_warp_has_faded() {
    let field = "'noise(uv * 2 + noise(uv * uv), seed=1)'";
    // One of the guards is for the fade of that noise itself.
    assert_eq!(outline(&format!("value: {field}, height: {field}")), "..((.))");
}

#[test]
fn only_a_long_tape_is_cut_into_several_routines() {
    let routines = |height: &str| {
        let mut tape = tape(&format!("height: '{height}'"));
        native::compile(&mut tape, matgraph_jit::Isa::Avx2);
        tape.instructions.iter().filter(|own| matches!(own, Instruction::Native(_))).count()
    };
    assert_eq!(routines("select(uv.x < 0, fbm(position), 0)"), 1);
    assert!(routines("fbm(position, octaves=30)") > 2);
    assert!(routines("select(uv.x < 0, fbm(position, octaves=30), 0)") > 4);
}
