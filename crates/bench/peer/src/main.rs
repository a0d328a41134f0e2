//! Times the benchmark's workloads on quick-noise, in its fastest mode for each, or on
//! fastnoise-lite.
//!
//! Usage: `matgraph-bench-peer WORKLOAD image|points|single SIDE SCALE OCTAVES RUNS`. Prints the
//! best time in milliseconds.

mod single;

use quick_noise::simd::{SimdSliceIterExt, StaticSimd};
use quick_noise::{BatchNoise, Cellular, Fbm, Grid, Perlin, Ridged, Simplex, Value};
use std::{hint::black_box, time::Instant};

const WARP_STRENGTH: f32 = 4.0;

#[derive(Clone, Copy)]
struct Setting {
    side: usize,
    scale: f32,
    octaves: usize,
}

/// Runs a workload on coordinate iterators, which the expressions make anew at each use.
macro_rules! batch {
    ($workload:expr, $frequency:expr, $octaves:expr, $x:expr, $y:expr, $z:expr, $out:expr, $moved:expr) => {{
        macro_rules! plane {
            ($combiner:ty, $noise:ty, $u:expr, $v:expr) => {
                BatchNoise::<2, $combiner, $noise>::builder($u, $v)
                    .octaves($octaves)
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
                .octaves($octaves)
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

fn image(
    workload: &str,
    Setting { side, scale, octaves }: Setting,
    out: &mut [f32],
    moved: &mut [Vec<f32>; 2],
) {
    let (grid, frequency) = (Grid::<2>::new(side, side), scale / side as f32);
    let z = black_box(0.0);
    let finest = frequency * (1 << (octaves - 1)) as f32;
    match workload {
        "perlin" if finest < 1.0 => {
            grid.builder::<Fbm, Perlin>().octaves(octaves).frequency(frequency).fill(out)
        }
        "value" if finest < 1.0 => {
            grid.builder::<Fbm, Value>().octaves(octaves).frequency(frequency).fill(out)
        }
        "cellular" if frequency < 1.0 => {
            grid.builder::<Fbm, Cellular>().octaves(1).frequency(frequency).fill(out)
        }
        _ => batch!(
            workload,
            frequency,
            octaves,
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
    Setting { scale, octaves, .. }: Setting,
    out: &mut [f32],
    moved: &mut [Vec<f32>; 2],
) {
    batch!(
        workload,
        scale,
        octaves,
        x.simd_iter_static(),
        y.simd_iter_static(),
        z.simd_iter_static(),
        out,
        moved
    );
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [workload, layout, side, scale, octaves, runs] = &arguments[..] else {
        return Err("usage: matgraph-bench-peer WORKLOAD LAYOUT SIDE SCALE OCTAVES RUNS".into());
    };
    let setting = Setting { side: side.parse()?, scale: scale.parse()?, octaves: octaves.parse()? };
    let mut random = fastrand::Rng::with_seed(1);
    let mut column = |is_used: bool| {
        let length = if is_used { setting.side * setting.side } else { 0 };
        (0..length).map(|_| random.f32()).collect::<Vec<_>>()
    };
    let coordinates = [layout != "image"; 3].map(&mut column);
    let (mut moved, mut out) = ([workload == "warp2"; 2].map(&mut column), column(true));
    let times = (0..runs.parse()?).map(|_| {
        let start = Instant::now();
        match layout.as_str() {
            "image" => image(workload, setting, black_box(&mut out), &mut moved),
            "points" => points(workload, &coordinates, setting, black_box(&mut out), &mut moved),
            _ => single::points(workload, &coordinates, setting),
        }
        start.elapsed().as_secs_f64() * 1e3
    });
    println!("{}", times.fold(f64::MAX, f64::min));
    Ok(())
}
