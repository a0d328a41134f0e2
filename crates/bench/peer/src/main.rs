//! Times the benchmark's workloads on quick-noise, in its fastest mode for each.
//!
//! Usage: `matgraph-bench-peer WORKLOAD image|points SIDE SCALE RUNS`. Prints the best time in
//! milliseconds.

use quick_noise::simd::{SimdSliceIterExt, StaticSimd};
use quick_noise::{BatchNoise, Cellular, Fbm, Grid, Perlin, Ridged, Simplex, Value};
use std::{hint::black_box, time::Instant};

const OCTAVES: usize = 5;
const WARP_STRENGTH: f32 = 4.0;

/// Runs a workload on coordinate iterators, which the expressions make anew at each use.
macro_rules! batch {
    ($workload:expr, $frequency:expr, $x:expr, $y:expr, $z:expr, $out:expr, $moved:expr) => {{
        macro_rules! plane {
            ($combiner:ty, $noise:ty, $u:expr, $v:expr) => {
                BatchNoise::<2, $combiner, $noise>::builder($u, $v)
                    .octaves(OCTAVES)
                    .frequency($frequency)
            };
        }
        macro_rules! pushed {
            ($axis:expr, $seed:expr, $u:expr, $v:expr) => {
                plane!(Fbm, Simplex, $u, $v).seed($seed).into_iter().zip($axis).map(
                    |(push, from)| {
                        push.mul_add(StaticSimd::splat(WARP_STRENGTH / $frequency), from)
                    },
                )
            };
        }
        match $workload {
            "simplex" => plane!(Fbm, Simplex, $x, $y).fill($out),
            "ridge" => plane!(Ridged, Simplex, $x, $y).fill($out),
            "perlin" => plane!(Fbm, Perlin, $x, $y).fill($out),
            "value" => plane!(Fbm, Value, $x, $y).fill($out),
            "cellular" => plane!(Fbm, Cellular, $x, $y).octaves(1).fill($out),
            "solid" => BatchNoise::<3, Fbm, Simplex>::builder($x, $y, $z)
                .octaves(OCTAVES)
                .frequency($frequency)
                .fill($out),
            "warp1" => {
                plane!(Fbm, Simplex, pushed!($x, 1, $x, $y), pushed!($y, 2, $x, $y)).fill($out)
            }
            "warp2" => {
                // The first level is stored, since both channels of the second read it.
                let [u, v] = $moved;
                pushed!($x, 1, $x, $y)
                    .zip(u.simd_iter_mut_static())
                    .for_each(|(from, mut to)| *to = from);
                pushed!($y, 2, $x, $y)
                    .zip(v.simd_iter_mut_static())
                    .for_each(|(from, mut to)| *to = from);
                let (u, v) = (|| u.simd_iter_static(), || v.simd_iter_static());
                plane!(Fbm, Simplex, pushed!($x, 3, u(), v()), pushed!($y, 4, u(), v())).fill($out);
            }
            other => panic!("there is no workload called {other}"),
        }
    }};
}

fn image(workload: &str, side: usize, scale: f32, out: &mut [f32], moved: &mut [Vec<f32>; 2]) {
    let (grid, frequency) = (Grid::<2>::new(side, side), scale / side as f32);
    let z = black_box(0.0);
    let finest = frequency * (1 << (OCTAVES - 1)) as f32;
    match workload {
        "perlin" if finest < 1.0 => {
            grid.builder::<Fbm, Perlin>().octaves(OCTAVES).frequency(frequency).fill(out)
        }
        "value" if finest < 1.0 => {
            grid.builder::<Fbm, Value>().octaves(OCTAVES).frequency(frequency).fill(out)
        }
        "cellular" if frequency < 1.0 => {
            grid.builder::<Fbm, Cellular>().octaves(1).frequency(frequency).fill(out)
        }
        _ => batch!(
            workload,
            frequency,
            grid.x_iter(),
            grid.y_iter(),
            grid.x_iter().map(|_| StaticSimd::splat(z)),
            out,
            moved
        ),
    }
}

fn points(
    workload: &str,
    [x, y, z]: &[Vec<f32>; 3],
    scale: f32,
    out: &mut [f32],
    moved: &mut [Vec<f32>; 2],
) {
    batch!(
        workload,
        scale,
        x.simd_iter_static(),
        y.simd_iter_static(),
        z.simd_iter_static(),
        out,
        moved
    );
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [workload, layout, side, scale, runs] = &arguments[..] else {
        return Err("usage: matgraph-bench-peer WORKLOAD image|points SIDE SCALE RUNS".into());
    };
    let (side, scale): (usize, f32) = (side.parse()?, scale.parse()?);
    let mut random = fastrand::Rng::with_seed(1);
    let mut column = || (0..side * side).map(|_| random.f32()).collect::<Vec<_>>();
    let (coordinates, mut moved, mut out) =
        ([column(), column(), column()], [column(), column()], column());
    let times = (0..runs.parse()?).map(|_| {
        let start = Instant::now();
        if layout == "image" {
            image(workload, side, scale, black_box(&mut out), &mut moved);
        } else {
            points(workload, &coordinates, scale, black_box(&mut out), &mut moved);
        }
        start.elapsed().as_secs_f64() * 1e3
    });
    println!("{}", times.fold(f64::MAX, f64::min));
    Ok(())
}
