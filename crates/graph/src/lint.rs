//! Warnings about a material that has been lowered. Parameters are taken at their defaults.

use crate::lower::{Lowered, Origin};
use crate::report::{Problem, Report};
use crate::source::Span;
use matgraph_ir::{Interval, Program, Ranges, Reads, Schedule, Value};

/// A `step`, `smoothstep` or comparison. For a comparison, either side may be the fixed one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Threshold {
    pub x: Value,
    pub edges: [Value; 2],
    pub span: Span,
}

/// What other tools call the outputs that have a meaning here.
const SYNONYMS: [(&str, &str); 8] = [
    ("colour", "color"),
    ("albedo", "color"),
    ("basecolor", "color"),
    ("base_color", "color"),
    ("metallic", "metalness"),
    ("emission", "emissive"),
    ("opacity", "alpha"),
    ("occlusion", "ao"),
];

pub(crate) fn check_output_names(Lowered { program, origins, .. }: &Lowered, report: &mut Report) {
    for output in &program.outputs {
        let synonym = SYNONYMS.iter().find(|(other, _)| other.eq_ignore_ascii_case(&output.name));
        if let Some((_, ours)) = synonym.filter(|(_, ours)| program.output(ours).is_none())
            && let Some(origin) = Origin::find(origins, output.site)
        {
            let message = format!("`{}` has no meaning, so it is plain data", output.name);
            report.add(
                Problem::warning(origin.span, message).hint(format!("did you mean `{ours}`?")),
            );
        }
    }
}

pub(crate) fn check_ranges(lowered: &Lowered, report: &mut Report) {
    let Lowered { program, origins, thresholds, .. } = lowered;
    // Thresholds are judged over all of space, so that one is called idle only if it surely is.
    let operands = thresholds
        .iter()
        .flat_map(|threshold| [threshold.x, threshold.edges[0], threshold.edges[1]]);
    if let Some(ranges) = ranges(program, operands.collect(), Interval::ANY) {
        thresholds
            .iter()
            .filter_map(|threshold| unreached(program, &ranges, threshold))
            .for_each(|problem| report.add(problem));
    }
    let outputs: Vec<_> =
        ["roughness", "metalness"].into_iter().filter_map(|name| program.output(name)).collect();
    let Some(ranges) =
        ranges(program, outputs.iter().map(|output| output.value).collect(), Interval::UNIT)
    else {
        return;
    };
    for output in outputs {
        /// Sums that should reach exactly 0 or 1 miss by a few roundings.
        const SLACK: f64 = 1e-4;
        let range = ranges.of(&program.graph, output.value);
        if let Some(origin) = Origin::find(origins, output.site)
            .filter(|_| range.low < -SLACK || range.high > 1.0 + SLACK)
        {
            let message = format!("`{}` can leave [0, 1]: it is {}", output.name, describe(range));
            report.add(
                Problem::warning(origin.span, message)
                    .hint("rescale it, or wrap it in `saturate(...)`"),
            );
        }
    }
}

fn ranges(program: &Program, roots: Vec<Value>, space: Interval) -> Option<Ranges> {
    (!roots.is_empty()).then(|| {
        let schedule = Schedule::new(&program.graph, roots.iter().copied());
        Ranges::new(&program.graph, &schedule, Some(&program.bindings()), [space; 3], Interval::ANY)
    })
}

fn unreached(
    program: &Program,
    ranges: &Ranges,
    &Threshold { x, edges, span }: &Threshold,
) -> Option<Problem> {
    let graph = &program.graph;
    let varies = |value: Value| graph[value].reads.any(Reads::INPUTS);
    let (of_x, of_edges) =
        (ranges.of(graph, x), ranges.of(graph, edges[0]).union(ranges.of(graph, edges[1])));
    let (value, threshold) = match (varies(x), edges.into_iter().any(varies)) {
        // A test of parameters alone is a switch, and is meant to be one-sided.
        (false, false) => return None,
        (false, true) => (of_edges, of_x),
        (true, _) => (of_x, of_edges),
    };
    (value.high < threshold.low || value.low > threshold.high).then(|| {
        let message = format!(
            "the value never reaches this threshold: it is {}, and the threshold is {}",
            describe(value),
            describe(threshold)
        );
        Problem::warning(span, message)
            .hint("the result is the same everywhere; move the threshold, or rescale the value")
    })
}

fn describe(range: Interval) -> String {
    let short = |number: f64| (number * 1e3).round() / 1e3 + 0.0;
    let [has_low, has_high] = [range.low, range.high].map(|end| Interval::only(end).is_bounded());
    match (has_low.then(|| short(range.low)), has_high.then(|| short(range.high))) {
        (Some(low), Some(high)) if low == high => low.to_string(),
        (Some(low), Some(high)) => format!("within [{low}, {high}]"),
        (Some(low), None) => format!("at least {low}"),
        (None, Some(high)) => format!("at most {high}"),
        (None, None) => "unbounded".to_owned(),
    }
}
