//! The light: three round soft boxes in a grey room, glTF's metal and roughness model, and a tone
//! curve. Directions are in the camera's space.

use glam::{Vec2, Vec3, Vec4, vec3};
use std::f32::consts::PI;

#[derive(Clone, Copy)]
pub struct Lamp {
    place: Vec3,
    /// The light that a white surface which faces it gives back.
    power: Vec3,
    /// The tangent of half the angle that it covers.
    radius: f32,
}

/// The key, the fill and the rim.
pub const LAMPS: [Lamp; 3] = [
    Lamp { place: vec3(-0.6, 0.62, 0.52), power: vec3(1.12, 1.06, 0.97), radius: 0.2 },
    Lamp { place: vec3(0.9, 0.05, 0.42), power: vec3(0.15, 0.165, 0.19), radius: 0.2 },
    Lamp { place: vec3(0.7, 0.45, -0.6), power: vec3(0.36, 0.39, 0.44), radius: 0.25 },
];

impl Lamp {
    pub fn direction(self) -> Vec3 {
        self.place.normalize()
    }
}

/// What a material is at a point.
pub struct Surface {
    pub color: Vec3,
    pub roughness: f32,
    pub metalness: f32,
    pub ao: f32,
    pub emissive: Vec3,
    pub normal: Vec3,
}

impl Surface {
    /// The light that leaves toward `eye`. `exposure` is the share of each lamp, and then of the
    /// room, that reaches the point.
    pub fn radiance(&self, eye: Vec3, exposure: Vec4) -> Vec3 {
        // A bump that faces away is hidden on a real surface; bend it just into view.
        let normal = (self.normal + eye * (0.05 - self.normal.dot(eye)).max(0.0)).normalize();
        let (facing, mirror) = (normal.dot(eye), (-eye).reflect(normal));
        let f0 = Vec3::splat(0.04).lerp(self.color, self.metalness);
        let gloss = room_reflectance(f0, self.roughness, facing);
        let matte = self.color * (1.0 - self.metalness) * (1.0 - gloss);
        let alpha = (self.roughness * self.roughness).max(0.004);

        let ambient = matte * room(normal, 1.0) + gloss * room(mirror, alpha);
        let mut light = self.emissive + ambient * exposure.w * self.ao;
        for (lamp, share) in LAMPS.iter().zip(exposure.to_array()) {
            let incidence = normal.dot(lamp.direction());
            if incidence > 0.0 && share > 0.0 {
                let highlight = highlight(lamp, normal, eye, mirror, alpha, f0);
                light += (matte + PI * highlight) * lamp.power * incidence * share;
            }
        }
        light
    }
}

/// GGX with Smith's masking and Schlick's Fresnel, toward the point of the lamp that is nearest to
/// the mirror direction (Karis's representative point).
fn highlight(lamp: &Lamp, normal: Vec3, eye: Vec3, mirror: Vec3, alpha: f32, f0: Vec3) -> Vec3 {
    let centre = lamp.direction();
    let aside = mirror * centre.dot(mirror).max(0.0) - centre;
    let half =
        ((centre + aside.clamp_length_max(lamp.radius)).normalize() + eye).normalize_or(normal);
    let (square, to_eye, to_lamp) = (alpha * alpha, normal.dot(eye), normal.dot(centre));
    let off_peak = normal.cross(half).length_squared();
    let lobe = (square / (square + off_peak * (1.0 - square))).powi(2);
    // The flat top makes the lobe wider, so it must be lower to hold the same energy.
    let area = PI * (square + alpha * lamp.radius * 0.75 + lamp.radius.powi(2) / 4.0);
    let masked = |cosine: f32| cosine + (square + (1.0 - square) * cosine * cosine).sqrt();
    let fresnel = f0.lerp(Vec3::ONE, (1.0 - half.dot(eye)).powi(5));
    // A soft box is brightest in its middle, which only a smooth surface can show.
    let glow = 1.9 - 1.75 * smoothstep(0.0, 1.15 * lamp.radius, aside.length());
    let glow = glow + (1.0 - glow) * smoothstep(0.0, 0.4 * lamp.radius, alpha);
    fresnel * glow * lobe / (area * masked(to_eye) * masked(to_lamp))
}

/// A ring of windows over a floor with a pool of light, as seen in a direction through a lobe of some
/// width. Metals show their shape only by what they reflect, so no part of it is even.
fn room(direction: Vec3, blur: f32) -> Vec3 {
    let Vec3 { x, y, z } = direction;
    let rise = |edge: f32, at: f32| smoothstep(-0.08 - 1.3 * blur, 0.08 + 1.3 * blur, at - edge);
    let panes = rise(0.0, x * z * (x * x - z * z) * 3.0 - 0.1 * x) * (1.0 - rise(0.8, y));
    let wall = vec3(0.96, 1.0, 1.08) * (0.26 + 0.36 * panes + 0.14 * y - 0.12 * x);
    let floor =
        vec3(1.06, 1.0, 0.92) * (0.04 + 0.24 * (0.3 * z - 0.6 * x - 0.7 * y).max(0.0).powi(2));
    floor.lerp(wall, rise(-0.2, y))
}

/// The share of even light that the specular lobe returns (Karis's fit to the split sum).
fn room_reflectance(f0: Vec3, roughness: f32, facing: f32) -> Vec3 {
    let smooth = 1.0 - roughness;
    let edge =
        (smooth * smooth).min((-9.28 * facing).exp2()) * smooth + 0.0425 - 0.0275 * roughness;
    f0 * (1.04 - 0.572 * roughness - 1.04 * edge) + (1.04 * edge - 0.04 + 0.022 * roughness)
}

/// The wall behind the shape, at a place within [0, 1] from the top left.
pub fn backdrop(place: Vec2) -> Vec3 {
    vec3(0.03, 0.032, 0.037) * (1.0 - 0.7 * smoothstep(0.1, 0.9, place.distance(Vec2::splat(0.42))))
}

/// Leaves mid tones as they are, and rolls bright light off toward white.
pub fn tone_map(light: Vec3) -> Vec3 {
    const KNEE: f32 = 0.6;
    let peak = light.max_element();
    if peak <= KNEE {
        return light;
    }
    let shown = 1.0 - (1.0 - KNEE).powi(2) / (peak + 1.0 - 2.0 * KNEE);
    Vec3::splat(shown).lerp(light * (shown / peak), 1.0 / (1.0 + 0.1 * (peak - shown)))
}

pub fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
