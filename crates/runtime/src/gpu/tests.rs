//! The GPU against the reference evaluator, and its behaviour at the limits of a device.

use super::{Error, Gpu, Painter, Pipeline, resources};
use crate::{Points, View, Window};
use matgraph_graph::{FileAccess, load_text};
use matgraph_ir::{
    Builder, Input, Named, Point, Program, Reference, Request, ScopeKind, Site, Value,
};

fn material() -> (Program, Request) {
    let yaml = "params: { scale: 3 }\noutputs:\n  color: fbm(uv * scale + time, channels=3) * 0.5 + 0.5\n  place: position";
    (
        load_text(yaml, "m.yaml", FileAccess::Denied).unwrap().program,
        Request::values(["color", "place"], true),
    )
}

fn render(gpu: &Gpu, view: &View) -> Result<Vec<f32>, Error> {
    let (program, request) = material();
    let mut image = vec![f32::NAN; view.samples() * 6];
    Pipeline::new(gpu, &program, &request)?.render(view, &program.bindings(), &mut image)?;
    Ok(image)
}

/// A device of the caller's own, on which a storage buffer holds 100 samples.
fn small_device() -> Gpu {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(super::find_adapter(&instance)).unwrap();
    let required_limits =
        wgpu::Limits { max_storage_buffer_binding_size: 2400, ..Default::default() };
    let (device, queue) = pollster::block_on(
        adapter.request_device(&wgpu::DeviceDescriptor { required_limits, ..Default::default() }),
    )
    .unwrap();
    Gpu::from_device(&device, &queue)
}

#[test]
fn a_window_has_the_pixels_of_the_reference() {
    let (program, request) = material();
    let window = Window { x: 3, y: 5, width: 20, height: 9 };
    let view = View { region: [-1.0, 2.0, 0.5, 3.0], z: 0.25, window, ..View::new(32, 16) };
    let (specialized, bindings) = (program.specialize(&request).unwrap(), program.bindings());
    let mut reference = Reference::new(&specialized, &bindings);
    for (index, pixel) in render(&Gpu::new().unwrap(), &view).unwrap().chunks(6).enumerate() {
        let expected =
            reference.evaluate(&view.point(3 + index as u32 % 20, 5 + index as u32 / 20));
        assert!(
            pixel.iter().zip(&expected).all(|(&got, want)| (f64::from(got) - want).abs() < 1e-4),
            "{pixel:?} is not {expected:?}"
        );
    }
}

#[test]
fn work_past_the_limits_of_a_device_is_split_without_a_trace() {
    let (large, small) = (Gpu::new().unwrap(), small_device());
    for view in [View::new(33, 17), View::new(250, 3)] {
        assert_eq!(render(&small, &view).unwrap(), render(&large, &view).unwrap());
    }
    let (program, request) = material();
    let points: Vec<_> = (0..250).map(|index| [index as f32, 1.0, -2.0]).collect();
    let mut results = vec![0.0; 250 * 6];
    Pipeline::new(&small, &program, &request)
        .unwrap()
        .sample(Points::Position(&points), &program.bindings(), &mut results)
        .unwrap();
    assert!(results.chunks(6).zip(&points).all(|(result, point)| result[3..] == point[..]));
}

#[test]
fn faults_are_errors_and_not_black_images() {
    let (gpu, (program, request), view) = (Gpu::new().unwrap(), material(), View::new(4, 4));
    assert!(matches!(
        Pipeline::edited(&gpu, &program, &request, |text| text + "nonsense"),
        Err(Error::Failed(_))
    ));
    let pipeline = Pipeline::new(&gpu, &program, &request).unwrap();
    assert!(matches!(
        pipeline.render(&view, &program.bindings(), &mut [0.0; 5]),
        Err(Error::BufferSize { given: 5, wanted: 96 })
    ));
    assert!(matches!(
        pipeline.render(&view, &Default::default(), &mut [0.0; 96]),
        Err(Error::Shader(_))
    ));
    gpu.device().destroy();
    let result = pipeline.render(&view, &program.bindings(), &mut [0.0; 96]);
    assert!(matches!(result, Err(Error::Lost(_) | Error::Failed(_))), "{result:?}");
}

/// The texels that a painter draws, at 256 bytes a row.
fn paint(
    gpu: &Gpu,
    (program, request): &(Program, Request),
    format: wgpu::TextureFormat,
) -> Result<Vec<u8>, Error> {
    let size = wgpu::Extent3d { width: 64, height: 8, depth_or_array_layers: 1 };
    let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let painter = Painter::new(gpu, program, request, format)?;
    let target = texture.create_view(&Default::default());
    painter.draw(&View::new(64, 8), &program.bindings(), &target)?;

    let buffer = resources::filled(gpu, &[0; 2048], wgpu::BufferUsages::COPY_SRC);
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256), ..Default::default() };
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        size,
    );
    gpu.queue().submit([encoder.finish()]);
    resources::read(gpu, &buffer, <[u8]>::to_vec)
}

#[test]
fn a_painter_fills_a_texture_on_the_callers_device() {
    let gpu = small_device();
    let texels = paint(&gpu, &material(), wgpu::TextureFormat::Rgba8Unorm).unwrap();
    for (texel, pixel) in texels.chunks(4).zip(render(&gpu, &View::new(64, 8)).unwrap().chunks(6)) {
        assert!(
            (0..3).all(|channel| (f32::from(texel[channel]) - 255.0 * pixel[channel]).abs() <= 1.0),
            "{texel:?} is not {pixel:?}"
        );
    }
}

/// lavapipe stops the longer of these loops half way, and reports nothing.
#[test]
fn long_loops_give_the_right_value_or_an_error() {
    let gpu = Gpu::new().unwrap();
    for (count, may_fail) in [(100, false), (256, true)] {
        let yaml = format!(
            "
functions:
  add: {{ inputs: {{ sum: float }}, result: sum + 1 + 0.001 * fract(sum) }}
  inner: {{ inputs: {{ sum: float }}, result: 'repeat(add, count=256, start=sum)' }}
  outer: {{ inputs: {{ sum: float }}, result: 'repeat(inner, count={count}, start=sum)' }}
outputs: {{ sum: 'repeat(outer, count=2, start=floor(uv.y))' }}"
        );
        let program = load_text(&yaml, "m.yaml", FileAccess::Denied).unwrap().program;
        let (request, mut sum) = (Request::values(["sum"], false), vec![0.0]);
        let pipeline = Pipeline::new(&gpu, &program, &request).unwrap();
        let sampled = pipeline.sample(Points::Uv(&[[0.0; 2]]), &program.bindings(), &mut sum);
        let painted = paint(&gpu, &(program, request), wgpu::TextureFormat::R32Float);
        let floats = |bytes: Vec<u8>| bytes.chunks(4).map(bytemuck::pod_read_unaligned).collect();
        for result in [sampled.map(|()| sum), painted.map(floats)] {
            match result {
                Ok(sums) => {
                    assert!(sums.iter().all(|&sum| sum == 512.0 * count as f32), "{sums:?}")
                }
                Err(error) => assert!(may_fail && matches!(error, Error::Unfinished), "{error}"),
            }
        }
    }
}

/// Adds random arithmetic, loops, guards and functions to `pool`. Every value is a whole number
/// under 64, so any difference from the reference is the printer's.
fn grow(b: &mut Builder, random: &mut fastrand::Rng, pool: &mut Vec<Value>, depth: u32) {
    // Recent values are likelier, which makes the chains along which variables are reused.
    let pick = |random: &mut fastrand::Rng, pool: &[Value]| {
        pool[pool.len() - 1 - random.usize(..pool.len()).min(random.usize(..5))]
    };
    for _ in 0..random.u32(2..5) {
        let [x, y] = [(); 2].map(|()| pick(random, pool));
        let kind = match random.u32(..if depth == 0 { 1 } else { 5 }) {
            0 | 1 => {
                let sum = b.mul_add(x, f64::from(random.u32(2..6)), y);
                let sum = b.add(sum, 1.0);
                let turns = b.mul(sum, 1.0 / 64.0);
                let part = b.fract(turns);
                pool.push(b.mul(part, 64.0));
                continue;
            }
            2 => ScopeKind::Loop { count: random.u32(1..4), octaves: false },
            3 => ScopeKind::Guard(b.lt(x, y)),
            _ => ScopeKind::Function("f".into()),
        };
        let scope = b.open(kind.clone());
        let starts: Vec<_> = (0..random.u32(1..4)).map(|_| pick(random, pool)).collect();
        let is_loop = matches!(kind, ScopeKind::Loop { .. });
        let entered: Vec<_> = starts
            .iter()
            .map(|&start| if is_loop { b.carry(scope, start) } else { b.enter(scope, start) })
            .collect();
        let mut inner = [&pool[..], &entered].concat();
        grow(b, random, &mut inner, depth - 1);
        for (&start, &own) in starts.iter().zip(&entered) {
            let last = pick(random, &inner);
            pool.push(match kind {
                ScopeKind::Guard(_) => b.merge(scope, last, start),
                ScopeKind::Function(_) => b.exit(scope, last),
                _ => {
                    b.set_next(own, last);
                    b.exit(scope, own)
                }
            });
        }
        b.close(scope);
    }
}

#[test]
fn random_nests_of_loops_guards_and_functions_are_exact() {
    let gpu = Gpu::new().unwrap();
    for seed in 0..150 {
        let (mut b, mut random) = (Builder::default(), fastrand::Rng::with_seed(seed));
        let position = b.input(Input::Position);
        let mut pool = b.components(position).to_vec();
        grow(&mut b, &mut random, &mut pool, 3);
        let outputs = pool.iter().rev().take(3).enumerate().map(|(index, &value)| Named {
            name: format!("o{index}"),
            value,
            site: Site(0),
        });
        let program =
            Program { outputs: outputs.collect(), graph: b.finish(), ..Program::default() };
        let (request, bindings) =
            (Request::values(program.output_names(), false), program.bindings());

        let points: Vec<_> =
            (0..32).map(|_| [(); 3].map(|()| f32::from(random.u8(..64)))).collect();
        let mut results = [0.0; 96];
        Pipeline::new(&gpu, &program, &request)
            .unwrap()
            .sample(Points::Position(&points), &bindings, &mut results)
            .unwrap();
        let specialized = program.specialize(&request).unwrap();
        let mut reference = Reference::new(&specialized, &bindings);
        let expected: Vec<_> = points
            .iter()
            .flat_map(|point| reference.evaluate(&Point::at(point.map(f64::from))))
            .collect();
        assert_eq!(results.map(f64::from)[..], expected, "seed {seed}");
    }
}
