//! The workloads on fastnoise-lite, one point a call.

use crate::{Setting, WARP_STRENGTH};
use fastnoise_lite::{CellularDistanceFunction, FastNoiseLite, FractalType, NoiseType};
use std::hint::black_box;

pub fn points(workload: &str, [x, y, z]: &[Vec<f32>; 3], setting: Setting) {
    let (noise, fractal) = match workload {
        "ridge" => (NoiseType::OpenSimplex2, FractalType::Ridged),
        "perlin" => (NoiseType::Perlin, FractalType::FBm),
        "value" => (NoiseType::Value, FractalType::FBm),
        "cellular" => (NoiseType::Cellular, FractalType::None),
        _ => (NoiseType::OpenSimplex2, FractalType::FBm),
    };
    let fields = [0, 1, 2, 3, 4].map(|seed| {
        let mut field = FastNoiseLite::with_seed(100 * seed);
        field.set_noise_type(Some(noise));
        field.set_fractal_type(Some(fractal));
        field.set_fractal_octaves(Some(setting.octaves as i32));
        field.set_frequency(Some(setting.scale));
        field.set_cellular_distance_function(Some(CellularDistanceFunction::Euclidean));
        field
    });
    let (levels, is_solid) = (
        workload.strip_prefix("warp").map_or(0, |levels| levels.parse().unwrap()),
        workload == "solid",
    );
    for ((&x, &y), &z) in x.iter().zip(y).zip(z) {
        let [x, y] = black_box([x, y]);
        let [u, v] = fields[1..].chunks(2).take(levels).fold([x, y], |[u, v], pair| {
            let push =
                |field: &FastNoiseLite| field.get_noise_2d(u, v) * (WARP_STRENGTH / setting.scale);
            [x + push(&pair[0]), y + push(&pair[1])]
        });
        black_box(if is_solid {
            fields[0].get_noise_3d(x, y, z)
        } else {
            fields[0].get_noise_2d(u, v)
        });
    }
}
