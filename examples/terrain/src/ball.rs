//! A ball that rolls on a material's `height`. The ground is `z = height(x, y)`.

use glam::{Vec2, Vec3};
use matgraph::{Evaluator, Material};

/// The radius, in the units of `uv`.
pub const RADIUS: f32 = 0.022;

const GRAVITY: f32 = 0.9;
/// The share of its speed that the ball loses in a second on the ground.
const DRAG: f32 = 1.6;
const STEP: f32 = 1.0 / 240.0;
/// How many points of the ground are asked for at each step.
const PROBES: usize = 256;

/// The ball, and the ground that it feels.
pub struct Ball {
    /// Where it is.
    pub center: Vec3,
    /// How fast it moves.
    pub velocity: Vec3,
    ground: Evaluator,
    unspent_seconds: f32,
}

impl Ball {
    /// A ball in the air above a slope.
    pub fn dropped_on(terrain: &Material) -> Result<Self, matgraph::Error> {
        let (ground, start) = (terrain.evaluator("height")?, Vec2::new(0.3, 0.68));
        let [height] = ground.at(start.to_array());
        Ok(Self {
            center: start.extend(height + 0.1),
            velocity: Vec3::ZERO,
            ground,
            unspent_seconds: 0.0,
        })
    }

    /// Lets time pass, in fixed steps.
    pub fn advance(&mut self, seconds: f32) {
        self.unspent_seconds += seconds;
        while self.unspent_seconds >= STEP {
            self.unspent_seconds -= STEP;
            self.step();
        }
    }

    fn step(&mut self) {
        self.velocity.z -= GRAVITY * STEP;
        self.center += self.velocity * STEP;
        let contact = self.nearest_ground();
        if self.center.distance(contact) < RADIUS {
            let normal = (self.center - contact).normalize_or(Vec3::Z);
            self.center = contact + normal * RADIUS;
            self.velocity -= normal * self.velocity.dot(normal).min(0.0);
            self.velocity *= 1.0 - DRAG * STEP;
        }
    }

    /// The nearest point of the ground, from one query of points spread under the ball like the
    /// seeds of a sunflower.
    fn nearest_ground(&self) -> Vec3 {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let probes: [_; PROBES] = std::array::from_fn(|index| {
            let reach = RADIUS * (index as f32 / PROBES as f32).sqrt();
            (self.center.truncate() + reach * Vec2::from_angle(GOLDEN_ANGLE * index as f32))
                .to_array()
        });
        let mut heights = [0.0; PROBES];
        self.ground.points(&probes, &mut heights);
        let points = probes.iter().zip(heights).map(|(&[x, y], z)| Vec3::new(x, y, z));
        points
            .min_by(|a, b| a.distance(self.center).total_cmp(&b.distance(self.center)))
            .unwrap_or_default()
    }
}
