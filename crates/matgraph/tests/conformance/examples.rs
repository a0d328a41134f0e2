//! The examples of every op, which between them use each of its modes and dimensions.

use crate::batch::{Batch, Failures, Run, Samples, Standard, assert_all_match_reference, pack};
use matgraph::View;
use matgraph_graph::registry;
use matgraph_ir::{Point, Reference};

/// Some samples fall next to a jump or a crease, or where high octaves bend a slope sharply.
const STANDARD: Standard = Standard::Excusing(0.05);

fn examples() -> Vec<&'static String> {
    registry().iter().flat_map(|op| &op.examples).collect()
}

/// Points on both sides of the origin. The count fills no SIMD vector evenly.
fn scattered() -> Vec<[f32; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..203).map(|_| [(); 3].map(|()| random.f32() * 2.0 - 0.75)).collect()
}

/// An image with pixels that are not square, and that fall on no round number.
fn image(width: f64) -> Run {
    let view = View {
        region: [-0.3137 * width, -0.2171 * width, 0.6863 * width, 0.4829 * width],
        z: 0.3719,
        ..View::new(23, 13)
    };
    Run { params: [0.0; 3], samples: Samples::Image(view), standard: STANDARD }
}

#[test]
fn examples_use_every_op_and_option() {
    for op in registry() {
        assert!(
            op.examples.iter().any(|example| example.contains(&format!("{}(", op.name))),
            "`{}` has no example",
            op.name
        );
    }
    // Ops that share an argument share its code, so one example of each option will do.
    for argument in registry().iter().flat_map(|op| &op.arguments) {
        for option in
            argument.options.iter().filter(|&option| Some(option) != argument.default.as_ref())
        {
            let spelt = format!("{}={option}", argument.name);
            assert!(
                examples().iter().any(|example| example.contains(&spelt)),
                "no example has {spelt}"
            );
        }
    }
}

/// The close view takes the CPU's grid paths, and the wide one its general kernels.
#[test]
fn values_and_gradients_match_the_reference() {
    let runs = || vec![Run::at(scattered(), STANDARD), image(0.02), image(1.7)];
    assert_all_match_reference(&pack(&examples(), false, runs));
}

/// From nothing faded to nearly everything.
#[test]
fn filtered_values_match_the_reference() {
    let runs = || vec![image(0.02), image(0.4), image(1.7), image(7.0)];
    assert_all_match_reference(&pack(&examples(), true, runs));
}

#[test]
fn gradients_match_central_differences() {
    const STEP: f64 = 1e-7;
    let mut failures = Failures::default();
    for example in examples() {
        let batch = Batch::new(&[example], false, Vec::new());
        let (bindings, points) = (batch.material.bindings(), scattered());
        let mut reference = Reference::new(&batch.program, bindings);
        for (gradient, channel) in
            batch.channels.iter().enumerate().filter(|(_, channel)| channel.is_gradient)
        {
            let (axis, of) = channel.label.split_once(' ').unwrap();
            let value = batch.channels.iter().position(|other| other.label.trim() == of).unwrap();
            let mut smooth = 0;
            for point in points.iter().map(|point| Point::at(point.map(f64::from))) {
                let [below, here, above] =
                    [-STEP, 0.0, STEP].map(|step| reference.evaluate(&moved(point, axis, step)));
                let (left, right) =
                    ((here[value] - below[value]) / STEP, (above[value] - here[value]) / STEP);
                let difference = (left + right) / 2.0;
                let size = here.iter().fold(1.0, |size, x| x.abs().max(size));
                // Differences say nothing across a jump or a crease, and slopes are capped at 1e6.
                if (left - right).abs() < 1e-2 * size && difference.abs() < 1e6 {
                    smooth += 1;
                    if (here[gradient] - difference).abs() > 2e-5 * size {
                        failures.add(&channel.label, || {
                            format!("{} for {difference} at {:?}", here[gradient], point.position)
                        });
                    }
                }
            }
            assert!(
                smooth * 100 >= points.len() * 95,
                "{} is smooth at only {smooth} points",
                channel.label
            );
        }
    }
    failures.assert_none();
}

fn moved(mut point: Point, axis: &str, step: f64) -> Point {
    match ["d/du", "d/dv", "d/dx", "d/dy", "d/dz"].iter().position(|&name| name == axis).unwrap() {
        index @ 0..2 => point.uv[index] += step,
        index => point.position[index - 2] += step,
    }
    point
}
