//! Tests as a game would write them: what the player sees is what the physics stands on.

use glam::Vec3;
use matgraph::View;
use terrain::ball::{Ball, RADIUS};

fn resting_ball() -> Ball {
    let mut ball = Ball::dropped_on(&terrain::material().unwrap()).unwrap();
    ball.advance(20.0);
    ball
}

#[test]
fn the_cpu_and_the_gpu_agree() {
    matgraph::assert_agrees(&terrain::material().unwrap());
}

#[test]
fn the_ball_comes_to_rest_touching_the_ground() {
    let Ball { center, velocity, .. } = resting_ball();
    let region = [center.x - RADIUS, center.y - RADIUS, center.x + RADIUS, center.y + RADIUS];
    let (view, mut heights) =
        (View { region: region.map(f64::from), ..View::new(128, 128) }, vec![0.0; 128 * 128]);
    terrain::material().unwrap().evaluator("height").unwrap().grid(&view, &mut heights);

    let distance = |(index, z): (u32, f32)| {
        let [x, y] = view.uv(index % 128, index / 128);
        center.distance(Vec3::new(x as f32, y as f32, z))
    };
    let gap = (0..).zip(heights).map(distance).fold(f32::INFINITY, f32::min) - RADIUS;
    assert!(gap.abs() < 0.01 * RADIUS && velocity.length() < 0.005, "{gap} away, at {velocity}");
}

/// A ball that is sunk by half its radius must lose some of its outline, so the drawn ground
/// is where the CPU says it is.
#[test]
fn the_drawn_ground_is_just_under_the_ball() {
    let center = resting_ball().center;
    let red_pixels = |lift: f32| {
        let pixels = terrain::picture::take(center + Vec3::Z * lift * RADIUS).unwrap();
        pixels.chunks(4).filter(|pixel| pixel[0] / 2 > pixel[1]).count() as f32
    };
    let [sunk, resting, lifted] = [-0.5, 0.0, 0.5].map(red_pixels);
    assert!(
        resting > 1000.0 && resting > 0.97 * lifted && sunk < 0.95 * resting,
        "{sunk}, {resting}, {lifted}"
    );
}
