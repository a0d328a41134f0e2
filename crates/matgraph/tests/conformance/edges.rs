//! Every op at the values where shader languages disagree: zeros, ties, negatives and extremes.
//!
//! A value takes three ways to an op. A literal is folded by the compiler, a parameter is folded by
//! the CPU engine and computed by a GPU, and only an input reaches SIMD code.

use crate::batch::{
    Batch, Failures, Run, Samples, Standard, assert_all_match_reference, is_close, material, pack,
    weight,
};
use matgraph_graph::{Argument, ArgumentKind, Op, registry};
use matgraph_ir::{Point, Reference};

/// Results here must match even at a jump.
const SMALL: [f32; 10] = [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 2.5, 3.0];
/// Results here may be ill-conditioned, as `sin(1e6)` is.
const WIDE: [f32; 6] = [0.0, 1.0, -3e-6, 100.0, -100.0, 1e6];
/// Results here need only be finite.
const EXTREME: [f32; 7] = [0.0, -1.0, 1e-45, -1e-20, 1e20, f32::MAX, f32::MIN];
/// The literals that stand beside an input.
const FIXED: [f32; 4] = [0.0, 1.0, -2.0, 0.5];

const INPUTS: [&str; 3] = ["position.x", "position.y", "position.z"];

/// A call with holes `$0`, `$1` and `$2` for numbers.
struct Form {
    text: String,
    /// Whether its required arguments are as narrow as the op allows.
    is_narrowest: bool,
    /// Whether it gives an argument that may be left out.
    has_extra: bool,
}

impl Form {
    fn holes(&self) -> usize {
        (0..3).filter(|hole| self.text.contains(&format!("${hole}"))).count()
    }

    fn is_valid(&self) -> bool {
        material(&[self.filled(INPUTS)]).is_ok()
    }

    fn filled(&self, with: [impl AsRef<str>; 3]) -> String {
        (0..3).fold(self.text.clone(), |text, hole| {
            text.replace(&format!("${hole}"), with[hole].as_ref())
        })
    }
}

/// An argument as an expression, if it takes numbers. `next` counts the holes so far.
fn spell(argument: &Argument, width: usize, next: &mut usize) -> Option<String> {
    let mut holes = |count: usize| {
        *next += count;
        (*next - count..*next).map(|hole| format!("${}", hole % 3)).collect::<Vec<_>>().join(", ")
    };
    Some(match (argument.kind, width) {
        (ArgumentKind::Any | ArgumentKind::Value, 1) | (ArgumentKind::Floats(1), _) => holes(1),
        (ArgumentKind::Any | ArgumentKind::Value, width) | (ArgumentKind::Floats(width), _) => {
            let vector = format!("vec{width}({})", holes(width));
            // Otherwise every vec3 of a call would be the same.
            *next += usize::from(width == 3);
            vector
        }
        (ArgumentKind::Bool, _) => format!("{} < {}", holes(1), holes(1)),
        (ArgumentKind::List, _) => format!("[{}]", holes(3)),
        _ => return None,
    })
}

/// The calls of an op that type-check: its required arguments at each width, with each option; and
/// at the narrowest width, each optional number in turn.
fn forms(op: &Op) -> Vec<Form> {
    let mut forms = Vec::<Form>::new();
    for width in 1..=4 {
        let (mut next, is_narrowest) = (0, forms.is_empty());
        let required = op.arguments.iter().filter_map(|argument| match argument.kind {
            ArgumentKind::Integer { min, .. } if argument.name == "octaves" => {
                Some(format!("octaves={}", min + 1))
            }
            _ if argument.required => {
                Some(format!("{}={}", argument.name, spell(argument, width, &mut next)?))
            }
            _ => None,
        });
        let required = required.collect::<Vec<_>>().join(", ");
        let mut extras = vec![String::new()];
        for argument in op.arguments.iter().filter(|argument| !argument.required) {
            let options = argument.options.iter().filter(|&option| {
                argument.kind == ArgumentKind::Choice && Some(option) != argument.default.as_ref()
            });
            let number = spell(argument, width, &mut next.clone()).filter(|_| is_narrowest);
            extras.extend(
                options.cloned().chain(number).map(|value| format!(", {}={value}", argument.name)),
            );
        }
        let all = extras.iter().map(|extra| Form {
            text: format!("{}({required}{extra})", op.name),
            is_narrowest,
            has_extra: !extra.is_empty(),
        });
        for form in all.filter(Form::is_valid) {
            // Arguments of a fixed width make the same call each time round.
            if forms.iter().all(|other| other.text != form.text) {
                forms.push(form);
            }
        }
    }
    if forms.is_empty() {
        // The op wants a function or a record, so its example stands in, with holes for inputs.
        let text =
            op.examples[0].replace("uv", "vec2($0, $1)").replace("position", "vec3($0, $1, $2)");
        forms.push(Form { text, is_narrowest: true, has_extra: false });
        assert!(
            forms[0].holes() > 0 && forms[0].is_valid(),
            "no call of `{}` could be made up",
            op.name
        );
    }
    forms
}

fn all_forms() -> Vec<Form> {
    registry().iter().flat_map(forms).collect()
}

/// Every way to give `holes` of three numbers one of `values`; the rest are 0.
fn combinations(values: &[f32], holes: usize) -> Vec<[f32; 3]> {
    let pick = |index: usize, hole: usize| {
        if hole < holes {
            values[index / values.len().pow(hole as u32) % values.len()]
        } else {
            0.0
        }
    };
    (0..values.len().pow(holes as u32))
        .map(|index| [0, 1, 2].map(|hole| pick(index, hole)))
        .collect()
}

fn classes() -> [(&'static [f32], Standard); 3] {
    [(&SMALL, Standard::Close), (&WIDE, Standard::Excusing(1.0)), (&EXTREME, Standard::Finite)]
}

/// Batches of the forms that have equally many holes, and so take the same runs.
fn batches(forms: &[Form], with: [&str; 3], runs: impl Fn(usize) -> Vec<Run>) -> Vec<Batch> {
    let mut batches = Vec::new();
    for holes in 1..=3 {
        let expressions =
            forms.iter().filter(|form| form.holes() == holes).map(|form| form.filled(with));
        let expressions: Vec<_> =
            expressions.filter(|expression| material(&[expression]).is_ok()).collect();
        batches.extend(pack(&expressions, false, || runs(holes)));
    }
    batches
}

#[test]
fn as_inputs() {
    let runs = |holes| {
        classes().map(|(values, standard)| Run::at(combinations(values, holes), standard)).into()
    };
    assert_all_match_reference(&batches(&all_forms(), INPUTS, runs));
}

#[test]
fn as_parameters() {
    let runs = |holes| {
        // Each set of parameters is a dispatch of its own, so three holes take every seventh.
        let step = if holes == 3 { 7 } else { 1 };
        let sets = classes().into_iter().flat_map(|(values, standard)| {
            combinations(values, holes)
                .into_iter()
                .step_by(step)
                .map(move |params| (params, standard))
        });
        sets.map(|(params, standard)| Run {
            params,
            samples: Samples::Points(vec![[0.0; 3]]),
            standard,
        })
        .collect()
    };
    let forms: Vec<_> = all_forms().into_iter().filter(|form| form.is_narrowest).collect();
    assert_all_match_reference(&batches(&forms, ["a", "b", "c"], runs));
}

/// A call in which some holes are literals, and at most one is `position.x`.
struct Mixed {
    expression: String,
    /// The same call with inputs throughout.
    general: String,
    literals: [f32; 3],
    input: Option<usize>,
}

fn mixed_calls() -> Vec<Mixed> {
    let mut calls = Vec::new();
    for form in all_forms().iter().filter(|form| form.is_narrowest) {
        let holes = form.holes();
        let inputs = (0..holes).filter(|_| holes > 1).map(Some).chain([None]);
        // What matters of an optional argument is its being a literal beside a varying position.
        for input in inputs.take(if form.has_extra { 1 } else { usize::MAX }) {
            let values = if holes == 1 { &SMALL[..] } else { &FIXED[..6 - holes.max(2)] };
            for literals in combinations(values, holes)
                .into_iter()
                .filter(|literals| input.is_none_or(|hole| literals[hole] == 0.0))
            {
                let with = [0, 1, 2].map(|hole| {
                    if input == Some(hole) {
                        INPUTS[0].into()
                    } else {
                        format!("({:?})", literals[hole])
                    }
                });
                calls.push(Mixed {
                    expression: form.filled(with),
                    general: form.filled(INPUTS),
                    literals,
                    input,
                });
            }
        }
    }
    // The front end refuses a few, such as a ramp whose places fall.
    calls.retain(|call| material(&[&call.expression]).is_ok());
    calls
}

/// Literals let the compiler fold, simplify and drop guards; the shaders must still agree.
#[test]
fn as_literals() {
    let calls = mixed_calls();
    let mut expressions = Vec::new();
    for alike in calls.chunk_by(|a, b| a.general == b.general) {
        // A large op is made of the small ones, and is slow to compile, so two of its calls do.
        let step = if weight(&alike[0].general, false) > 2 { alike.len().div_ceil(2) } else { 1 };
        expressions.extend(alike.iter().step_by(step).map(|call| &call.expression));
    }
    let runs =
        || classes().map(|(values, standard)| Run::at(combinations(values, 1), standard)).into();
    assert_all_match_reference(&pack(&expressions, false, runs));
}

/// The reference runs what the compiler left, so it cannot see a wrong simplification by itself.
#[test]
fn literals_give_what_inputs_give() {
    let values = |batch: &Batch, position: [f32; 3]| {
        let all = Reference::new(&batch.program, batch.material.bindings())
            .evaluate(&Point::at(position.map(f64::from)));
        all.into_iter()
            .zip(&batch.channels)
            .filter(|(_, channel)| !channel.is_gradient)
            .map(|(x, _)| x)
            .collect::<Vec<_>>()
    };
    let mut failures = Failures::default();
    // A derivative is meant to depend on which of its operands vary.
    let is_pointwise =
        |call: &Mixed| !["gradient(", "curl("].iter().any(|op| call.general.starts_with(op));
    for call in mixed_calls().into_iter().filter(is_pointwise) {
        let [special, general] = [&call.expression, &call.general]
            .map(|expression| Batch::new(&[expression], false, Vec::new()));
        for x in SMALL {
            let position = [0, 1, 2]
                .map(|hole| if call.input == Some(hole) { x } else { call.literals[hole] });
            let (found, expected) = (values(&special, [x, 0.0, 0.0]), values(&general, position));
            if !found.iter().zip(&expected).all(|(&found, &expected)| is_close(found, expected)) {
                failures.add(&call.expression, || format!("{found:?} for {expected:?} at {x}"));
            }
        }
    }
    failures.assert_none();
}
