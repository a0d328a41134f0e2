//! Applies `tile` and `loop`, and puts what the pass has to say into words.

use crate::Severity;
use crate::lower::{Lowered, Origin};
use crate::report::{Problem, Report};
use crate::source::Span;
use matgraph_ir::tile::{self, Along, Fault, Reason, Snap};

/// Makes the program repeat. Faults become errors, and snapped frequencies notes.
pub(crate) fn apply(lowered: &mut Lowered, switch: Span, report: &mut Report) {
    let outcome = tile::repeat(&mut lowered.program);
    let whole = Origin { node: "the material".into(), span: switch };
    let origin = |site| Origin::find(&lowered.origins, site).unwrap_or(&whole);
    match outcome {
        Ok(snaps) => snaps.iter().for_each(|snap| report.add(snapped(snap, origin(snap.site)))),
        Err(faults) => {
            faults.iter().for_each(|fault| report.add(refused(fault, origin(fault.site))))
        }
    }
}

fn axis_name(along: Along) -> &'static str {
    match along {
        Along::U => "u",
        Along::V => "v",
        Along::Z => "z",
        Along::Time => "time",
    }
}

fn snapped(snap: &Snap, Origin { node, span }: &Origin) -> Problem {
    let [from, to] = [snap.from, snap.to].map(|frequency| (frequency * 1e3).round() / 1e3);
    let message = format!(
        "in `{node}`, the frequency along {} snaps from {from} to {to}",
        axis_name(snap.along)
    );
    Problem::new(Severity::Note, *span, message)
}

fn refused(fault: &Fault, Origin { node, span }: &Origin) -> Problem {
    let axis = axis_name(fault.along);
    let (verb, hint) = match fault.along {
        Along::Time => (
            "loop",
            "pass `time` only to `sin`, `cos` or `fract`, or to an axis of its own, as in `noise(vec3(uv, time))`",
        ),
        _ => (
            "tile",
            "pass a position through a noise, `fract` or `sin` first; before that it can only be scaled and shifted",
        ),
    };
    let (reason, hint) = match fault.reason {
        Reason::NotPeriodic(op) => (
            format!("a value that grows along {axis} goes into `{op}`, which is not periodic"),
            hint,
        ),
        Reason::VaryingScale => {
            (format!("a value that grows along {axis} is multiplied by one that varies"), hint)
        }
        Reason::Grows => (format!("it keeps growing along {axis}"), hint),
        Reason::Drift => (
            "time moves it across space by other than whole tiles".to_owned(),
            "give time an axis of its own, as in `noise(vec3(uv, time))`, or set `tile: true` and move by whole tiles in each loop",
        ),
    };
    Problem::error(
        *span,
        format!("`{node}` cannot repeat, so the material cannot {verb}: {reason}"),
    )
    .hint(hint)
}
