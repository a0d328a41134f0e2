//! Work that a choice skips must never reach a result.

use crate::*;
use fastrand::Rng;
use matgraph_runtime::cpu::SimdLevel;

/// A material of choices between noises, whose nodes share values and conditions at random.
fn choices(random: &mut Rng) -> String {
    let mut text = String::from("nodes:\n  x0: uv.x\n  c0: uv.y < 0.45\n");
    let count = random.usize(4..16);
    for index in 1..count {
        // Mostly a recent node, which makes deep nests.
        let mut earlier = || index - 1 - random.usize(..index).min(random.usize(..index));
        let [a, b, c, d, e] = [(); 5].map(|()| earlier());
        let noise = format!("noise(uv + x{a} * 0.3, seed={index})");
        let value = match random.u8(..6) {
            0 => format!("{noise} + x{b}"),
            1 => format!("select(c{c}, x{a}, x{b})"),
            2 => format!("select(c{c}, x{b}, {noise})"),
            3 => format!("select(c{c}, cellular(vec3(uv, x{a})).f1, 0.5)"),
            _ => format!("select(c{c}, {noise}, x{b})"),
        };
        let condition = match random.u8(..5) {
            0 => format!("uv.x < {}", 0.013 + 0.1 * f64::from(random.u8(..10))),
            1 => format!("c{d} && x{index} < 0.2123"),
            2 => format!("c{d} || x{index} < -0.1123"),
            3 => format!("c{d} && !c{e}"),
            _ => format!("x{index} < 0.0123"),
        };
        text += &format!("  x{index}: {value}\n  c{index}: {condition}\n");
    }
    format!("{text}outputs:\n  value: vec2(x{0}, float(c{0}))\n", count - 1)
}

#[test]
fn random_choices_match_the_reference_at_every_level() {
    let view = View::new(64, 48);
    for seed in 0..150 {
        let text = choices(&mut Rng::with_seed(seed));
        let subject = Subject::new(&text, "value");
        let (exact, evaluator) = (subject.exact(pixels(&view)), subject.evaluator(false, [0.0; 2]));
        for level in SimdLevel::available() {
            let error = largest_error(&render(&evaluator.clone().with_level(level), &view), &exact);
            assert!(error < 1e-4, "off by {error} on {}:\n{text}", level.name);
        }
        let mut alone = vec![f32::NAN; exact.len()];
        for (point, out) in pixels(&view).zip(alone.chunks_mut(2)) {
            evaluator.at(point.position.map(|x| x as f32), out);
        }
        assert!(largest_error(&alone, &exact) < 1e-4, "one point at a time:\n{text}");
    }
}
