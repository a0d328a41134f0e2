//! Large and damaged input: it loads or is refused, on a test thread's small stack.

use crate::{SOMEWHERE, assert_close, load, material, sample, try_load};
use matgraph_graph::{limits, registry};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|index| line(index) + "\n").collect()
}

#[track_caller]
fn assert_refused(text: &str, reason: &str) {
    let errors = try_load(text).map(|_| ()).unwrap_err();
    assert!(errors[0].message.contains(reason), "{}", errors[0].message);
}

/// `f0` to `f<depth>`, each with this result, where `@` calls the one before.
fn tower(depth: usize, result: &str) -> String {
    let level = |index| {
        format!(
            "  f{index}: {{ inputs: {{ x: any }}, result: '{}' }}",
            result.replace('@', &format!("f{}", index - 1))
        )
    };
    format!(
        "functions:\n  f0: {{ inputs: {{ x: any }}, result: x + 1 }}\n{}{}",
        lines(depth, level),
        material(&format!("f{depth}(uv.x)"))
    )
}

#[test]
fn long_chains_need_no_stack() {
    let backwards = lines(10_000, |index| format!("  n{index}: n{} + 1", index + 1));
    let program = load(&format!("nodes:\n{backwards}  n10001: uv.x\noutputs:\n  value: n1"));
    assert_close(&sample(&program, SOMEWHERE), &[10_000.3], "nodes");
    let program = load(&material(&format!("uv.x{}", " + 1".repeat(10_000))));
    assert_close(&sample(&program, SOMEWHERE), &[10_000.3], "a sum");
    assert_refused(
        &format!("nodes:\n{backwards}  n10001: n1\noutputs:\n  value: n1"),
        "n12 -> ... -> n1",
    );
}

#[test]
fn equal_calls_do_not_multiply() {
    let program = load(&tower(40, "@(x) + @(x)"));
    assert!(program.graph.size() < 1000);
    assert_close(&sample(&program, SOMEWHERE), &[1.3 * 40f64.exp2()], "a diamond");
}

#[test]
fn nesting_has_a_limit() {
    for (open, close) in
        [("(", ")"), ("abs(", ")"), ("-", ""), ("", ".x"), ("[", "]"), ("fbm(", ", 1)")]
    {
        let nested =
            |depth| material(&format!("{}time{}", open.repeat(depth), close.repeat(depth)));
        load(&nested(limits::NESTING - 2));
        assert_refused(&nested(10_000), "nested deeper than the limit");
    }
    assert_refused(&format!("outputs: {}", "[".repeat(1_000_000)), "nested deeper than the limit");
    assert_refused(&format!("outputs:\n{}1", "- ".repeat(100_000)), "nested deeper than the limit");
    assert_refused("outputs: &self { a: *self }", "nested deeper than the limit");
    load(&tower(limits::EXPANDED_NESTING - 4, "@(x)"));
    for result in ["@(x)", "warp(x, basis=@, octaves=1)"] {
        assert_refused(&tower(1000, result), "nested deeper than the limit");
    }
    assert_refused(
        "functions: { f: { inputs: { x: f() + f() }, result: x } }\noutputs: { a: f() }",
        "nested deeper",
    );
    let records = lines(1000, |index| format!("  r{index}: {{ a: r{} }}", index - 1));
    assert_refused(
        &format!("nodes:\n{records}  r0: 1\noutputs:\n  value: r1000"),
        "nested deeper than the limit",
    );
}

/// A limit may be met inside the library, whose places are not in the user's file.
#[test]
fn a_limit_is_reported_in_the_users_file() {
    for depth in limits::EXPANDED_NESTING - 8..limits::EXPANDED_NESTING {
        let text = tower(depth, "@(x)").replace("x + 1", "'asinh(cosine_palette(x))'");
        let errors = try_load(&text).map(|_| ()).err().unwrap_or_default();
        assert!(errors.iter().all(|error| error.source_line.contains("result")), "{errors}");
    }
}

#[test]
fn expansion_has_a_limit() {
    assert_refused(&tower(40, "@(x + 1) * @(x * 3)"), "functions expanded");
    for result in ["fbm(x, basis=@, octaves=32)", "warp(x, basis=@, levels=8)"] {
        assert_refused(&tower(8, result), "octaves unrolled");
    }
    assert_refused(&material(&"1 + ".repeat(limits::TOKENS)), "tokens");
    let records = lines(40, |index| format!("  r{index}: {{ a: r{0}, b: r{0} }}", index - 1));
    assert_refused(&format!("nodes:\n{records}  r0: 1\noutputs:\n  value: r40"), "items");
    let aliases = lines(9, |index| {
        format!("a{index}: &a{index} [{}]", format!("*a{},", index - 1).repeat(200))
    });
    assert_refused(&format!("a0: &a0 1\n{aliases}"), "limit");
    assert_refused(
        &format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(1000)),
        "with its aliases",
    );
    assert_refused(&format!("a: [{}]", "?,".repeat(1_000_000)), "past the limit");
    assert_refused(&material(&"x".repeat(limits::NAME_BYTES + 1)), "longer than the limit");
    let members = lines(limits::MEMBERS + 1, |index| format!("  a{index}: 1"));
    assert_refused(&format!("outputs:\n{members}"), "1000 outputs");
    assert_refused(&format!("params:\n{members}{}", material("a1")), "1000 parameters");
    let prefix = "x".repeat(1_000_000);
    assert_refused(&format!("%TAG !t! {prefix}\n---\na: [{}]", "!t!a 1,".repeat(9999)), "%TAG");
    assert_refused(&"#".repeat(limits::FILE_BYTES + 1), "larger than the limit");
}

#[test]
fn ten_thousand_fractals_are_within_the_limits() {
    let nodes = lines(10_000, |index| format!("  n{index}: fbm(uv * 3 + n{})", index - 1));
    assert!(load(&format!("nodes:\n  n0: 0\n{nodes}{}", material("n10000"))).nodes.len() > 10_000);
}

#[test]
fn derivatives_have_a_limit() {
    let nested = |order: u8| {
        let (open, close) = ("gradient(".repeat(order.into()), ").x".repeat(order.into()));
        material(&format!("{open}sin(uv.x){close}"))
    };
    let fourth = sample(&load(&nested(limits::DERIVATIVE_ORDER)), SOMEWHERE);
    assert_close(&fourth, &[0.3f64.sin()], "the fourth derivative of a sine");
    assert_refused(&nested(limits::DERIVATIVE_ORDER + 1), "orders");
    let heavy = "fbm(warp(position, levels=8, octaves=32), octaves=32)";
    let third = format!("gradient(gradient(gradient({heavy}).x).y).z");
    assert_refused(&material(&third), "with the derivatives taken of this");
    let step = "functions:\n  f: { inputs: { p: vec2 }, result: p + curl(noise(p)) }\n";
    assert_refused(&format!("{step}{}", material("repeat(f, count=2, start=uv)")), "orders");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let errors =
        try_load(&format!("outputs:\n{}", lines(10_000, |index| format!("  a{index}: b{index}"))))
            .unwrap_err();
    assert_eq!(errors.len(), limits::DIAGNOSTICS);
}

#[test]
fn errors_in_a_large_file_are_located() {
    let nodes = lines(10_000, |index| format!("  n{index}: {index}"));
    let errors =
        try_load(&format!("nodes:\n{nodes}outputs:\n  a: .inf\n  b: #fff\n  c: >\n    1 +\n    x"))
            .unwrap_err();
    let places: Vec<_> =
        errors.iter().map(|error| (error.location.line - 10_002, error.location.column)).collect();
    assert_eq!(places, [(1, 6), (2, 6), (5, 5)]);
    assert!(errors[1].hint.as_ref().is_some_and(|hint| hint.contains("\"#fff\"")));
}

/// Set `MATGRAPH_MUTATIONS` for a longer run.
#[test]
fn damaged_materials_never_panic() {
    const PIECES: &str = "( ) [ ] { } , : = . - * ! < # \" ' &a *a << é \\ | > 0 1e38 uv time position auto true value ~ \n \t";
    let cases = [
        include_str!("../diagnostics/yaml.cases"),
        include_str!("../diagnostics/names.cases"),
        include_str!("../diagnostics/types.cases"),
        include_str!("../diagnostics/checks.cases"),
    ];
    let cases = cases.iter().flat_map(|file| file.split("===")).map(|case| format!("#{case}"));
    let seeds: Vec<_> = cases
        .chain(registry().iter().flat_map(|op| &op.examples).map(|example| material(example)))
        .collect();
    let pieces: Vec<_> =
        PIECES.split(' ').chain(registry().iter().map(|op| op.name.as_str())).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..std::env::var("MATGRAPH_MUTATIONS").map_or(5000, |count| count.parse().unwrap()) {
        let mut words: Vec<_> = random
            .choice(&seeds)
            .unwrap()
            .split_inclusive(|c: char| !c.is_alphanumeric())
            .collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..words.len());
            let other = *random.choice(&words).unwrap();
            words[at] = if random.bool() { random.choice(&pieces).unwrap() } else { other };
        }
        let text = words.concat() + random.choice(["", "", "\ntile: true", "\nloop: 3"]).unwrap();
        let outcome = std::panic::catch_unwind(|| {
            try_load(&text).map_err(|errors| errors.to_string()).is_ok()
        });
        assert!(outcome.is_ok(), "{text}");
    }
}
