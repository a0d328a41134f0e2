//! Answers that come from outside the compiler, since back ends that share a kernel share its bugs:
//! the edge rules of the format, and the standard library's functions.

use crate::backends::run_everywhere;
use crate::batch::{Batch, Failures, Run, Samples, Standard};
use matgraph_ir::Reference;
use std::f64::consts::{FRAC_PI_2, LN_2, PI};

const HUGE: f64 = 1.701_411_834_604_692_3e38;

/// An expression of `a`, `b` and `c`, with values for them and the answer.
type Rule = (&'static str, Vec<([f32; 3], f64)>);

fn edge_rules() -> Vec<Rule> {
    let one = |text, cases: &[(f32, f64)]| {
        (text, cases.iter().map(|&(a, answer)| ([a, 0.0, 0.0], answer)).collect())
    };
    let two = |text, cases: &[(f32, f32, f64)]| {
        (text, cases.iter().map(|&(a, b, answer)| ([a, b, 0.0], answer)).collect())
    };
    vec![
        one("fract(a)", &[(-0.25, 0.75), (-3.0, 0.0), (2.5, 0.5)]),
        one("floor(a)", &[(-0.25, -1.0), (-3.0, -3.0), (3e9, 3e9)]),
        one(
            "round(a)",
            &[
                (0.5, 0.0),
                (1.5, 2.0),
                (2.5, 2.0),
                (-2.5, -2.0),
                (-3.5, -4.0),
                (0.499_999_97, 0.0),
                (8_388_609.0, 8_388_609.0),
            ],
        ),
        one("sign(a)", &[(0.0, 0.0), (-0.0, 0.0), (-1e-30, -1.0)]),
        one("sqrt(a)", &[(-4.0, 0.0), (0.0, 0.0), (4.0, 2.0)]),
        one("inversesqrt(a)", &[(-4.0, 0.0), (0.0, 0.0), (4.0, 0.5)]),
        one("log(a)", &[(0.0, -126.0 * LN_2), (-1.0, -126.0 * LN_2), (1.0, 0.0)]),
        one("exp(a)", &[(100.0, HUGE), (-100.0, 0.0), (0.0, 1.0)]),
        one("asin(a)", &[(2.0, FRAC_PI_2), (-2.0, -FRAC_PI_2), (1.0, FRAC_PI_2)]),
        one("acos(a)", &[(2.0, 0.0), (-2.0, PI), (-1.0, PI)]),
        one("tanh(a)", &[(1000.0, 1.0), (-1000.0, -1.0)]),
        one(
            "srgb(a)",
            &[(0.0, 0.0), (1.0, 1.0), (128.0 / 255.0, 0.215_860_5), (0.02, 0.02 / 12.92)],
        ),
        two("a / b", &[(1.0, 0.0, 0.0), (-1.0, -0.0, 0.0), (0.0, 0.0, 0.0), (1.0, -4.0, -0.25)]),
        two(
            "mod(a, b)",
            &[
                (5.0, 0.0, 0.0),
                (-7.0, 3.0, 2.0),
                (7.0, -3.0, -2.0),
                (-6.0, 3.0, 0.0),
                (-5.0, 5.0, 0.0),
                (-1.0, 768.0, 767.0),
                (21.0, 7.0, 0.0),
                (-1e-9, 2.0, 2.0),
            ],
        ),
        two(
            "pow(a, b)",
            &[
                (0.0, 0.0, 1.0),
                (-3.0, 0.0, 1.0),
                (0.0, 2.0, 0.0),
                (0.0, -1.0, 0.0),
                (-2.0, 3.0, -8.0),
                (-2.0, 2.0, 4.0),
                (-2.0, -1.0, -0.5),
                (-4.0, 0.5, 0.0),
                (10.0, 100.0, HUGE),
            ],
        ),
        two(
            "atan2(a, b)",
            &[
                (0.0, 0.0, 0.0),
                (-0.0, -0.0, 0.0),
                (0.0, -1.0, PI),
                (-0.0, -1.0, PI),
                (1.0, 0.0, FRAC_PI_2),
                (-1.0, 0.0, -FRAC_PI_2),
            ],
        ),
        two("normalize(vec2(a, b)).x", &[(0.0, 0.0, 0.0), (3.0, -4.0, 0.6)]),
        two("step(a, b)", &[(0.5, 0.5, 1.0), (0.5, 0.499_999_97, 0.0), (0.0, -0.0, 1.0)]),
        two(
            "checker(vec2(a, b))",
            &[
                (0.5, 0.5, 0.0),
                (0.0, 0.0, 0.0),
                (-0.5, 0.5, 1.0),
                (-0.5, -0.5, 0.0),
                (1.0, 0.0, 1.0),
                (-2.5, 0.5, 1.0),
            ],
        ),
        (
            "smoothstep(a, b, c)",
            vec![
                ([1.0, 0.0, 0.25], 0.84375),
                ([0.0, 1.0, 0.25], 0.15625),
                ([0.5, 0.5, 0.5], 1.0),
                ([0.5, 0.5, 0.4], 0.0),
                ([0.5, 0.5, 0.6], 1.0),
            ],
        ),
        (
            "clamp(a, b, c)",
            vec![([0.0, 2.0, 1.0], 1.0), ([5.0, 2.0, 1.0], 1.0), ([-1.0, 0.0, 1.0], 0.0)],
        ),
        (
            "mix(a, b, c)",
            vec![([1.0, 3.0, 2.0], 5.0), ([1.0, 3.0, -1.0], -1.0), ([1.0, 1e8, 0.0], 1.0)],
        ),
        (
            "palette(a, colors=[b, c], at=[0.25, 0.75])",
            vec![([-9.0, 1.0, 3.0], 1.0), ([0.5, 1.0, 3.0], 2.0), ([9.0, 1.0, 3.0], 3.0)],
        ),
    ]
}

fn closed_forms() -> Vec<Rule> {
    let over = |text, [low, high]: [f32; 2], function: fn(f64, f64) -> f64| {
        let mut random = fastrand::Rng::with_seed(2);
        let arguments =
            std::iter::repeat_with(|| [(); 3].map(|()| low + (high - low) * random.f32()));
        (
            text,
            arguments
                .take(12)
                .map(|[a, b, _]| ([a, b, 0.0], function(a.into(), b.into())))
                .collect(),
        )
    };
    vec![
        over("sin(a)", [-20.0, 20.0], |a, _| a.sin()),
        over("cos(a)", [-20.0, 20.0], |a, _| a.cos()),
        over("tan(a)", [-1.3, 1.3], |a, _| a.tan()),
        over("asin(a)", [-1.0, 1.0], |a, _| a.asin()),
        over("acos(a)", [-1.0, 1.0], |a, _| a.acos()),
        over("atan(a)", [-9.0, 9.0], |a, _| a.atan()),
        over("atan2(a, b)", [-2.0, 2.0], f64::atan2),
        over("sinh(a)", [-5.0, 5.0], |a, _| a.sinh()),
        over("cosh(a)", [-5.0, 5.0], |a, _| a.cosh()),
        over("tanh(a)", [-3.0, 3.0], |a, _| a.tanh()),
        over("asinh(a)", [-9.0, 9.0], |a, _| a.asinh()),
        over("acosh(a)", [1.0, 9.0], |a, _| a.acosh()),
        over("atanh(a)", [-0.9, 0.9], |a, _| a.atanh()),
        over("exp(a)", [-5.0, 9.0], |a, _| a.exp()),
        over("log(a)", [0.01, 50.0], |a, _| a.ln()),
        over("pow(a, b)", [0.1, 4.0], f64::powf),
        over("length(vec2(a, b))", [-3.0, 3.0], f64::hypot),
        over("ceil(a)", [-4.0, 4.0], |a, _| a.ceil()),
        over("trunc(a)", [-4.0, 4.0], |a, _| a.trunc()),
        over("mod(a, abs(b))", [-4.0, 4.0], |a, b| a.rem_euclid(b.abs())),
        over("radians(a)", [-400.0, 400.0], |a, _| a.to_radians()),
        over("degrees(a)", [-7.0, 7.0], |a, _| a.to_degrees()),
        over("cross(vec3(a, b, 0), vec3(1, 2, 0)).z", [-3.0, 3.0], |a, b| 2.0 * a - b),
        over("reflect(vec2(a, b), vec2(0, 1)).y", [-3.0, 3.0], |_, b| -b),
        over("refract(vec2(a, -sqrt(1 - a * a)), vec2(0, 1), 0.75).x", [-0.9, 0.9], |a, _| {
            0.75 * a
        }),
    ]
}

/// The expression with something else for each of `a`, `b` and `c`.
fn substitute(expression: &str, with: [String; 3]) -> String {
    let words = expression.split_inclusive(|c: char| !c.is_alphanumeric());
    let replace = |word: &str| {
        let name = word.trim_end_matches(|c: char| !c.is_alphanumeric());
        ["a", "b", "c"]
            .iter()
            .position(|&hole| hole == name)
            .map_or(word.into(), |hole| format!("({}){}", with[hole], &word[1..]))
    };
    words.map(replace).collect()
}

/// Each rule as inputs, as parameters and as literals, with a run for each case.
fn assert_rules_hold(rules: &[Rule]) {
    let batch = |(text, cases): &Rule| {
        let mut spellings = vec![
            substitute(text, ["x", "y", "z"].map(|axis| format!("position.{axis}"))),
            text.to_string(),
        ];
        spellings.extend(
            cases.iter().map(|(values, _)| substitute(text, values.map(|x| format!("{x:?}")))),
        );
        let run = |&(params, _): &(_, _)| Run {
            params,
            samples: Samples::Points(vec![params]),
            standard: Standard::Close,
        };
        Batch::new(&spellings, false, cases.iter().map(run).collect())
    };
    let batches: Vec<_> = rules.iter().map(batch).collect();
    let (backends, mut failures) = (run_everywhere(&batches), Failures::default());
    for (rule, (batch, (_, cases))) in batches.iter().zip(rules).enumerate() {
        for (case, (run, &(values, answer))) in batch.runs.iter().zip(cases).enumerate() {
            let reference =
                Reference::new(&batch.program, &run.bindings()).evaluate(&run.points()[0]);
            for (index, channel) in batch.channels.iter().enumerate().filter(|(_, channel)| {
                !channel.is_gradient && [0, 1, case + 2].contains(&channel.case)
            }) {
                let results = backends
                    .iter()
                    .map(|backend| (backend.name, backend.results[rule][case][index].into()));
                for (name, found) in results.chain([("reference", reference[index])]) {
                    let is_right = (found - answer).abs() <= 2e-5 * answer.abs().max(1.0);
                    if !is_right {
                        failures.add(&format!("{} on {name}", channel.label), || {
                            format!("{found} for {answer} at {values:?}")
                        });
                    }
                }
            }
        }
    }
    failures.assert_none();
}

#[test]
fn edge_rules_hold() {
    assert_rules_hold(&edge_rules());
}

#[test]
fn functions_match_the_standard_library() {
    assert_rules_hold(&closed_forms());
}
