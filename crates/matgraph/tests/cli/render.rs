//! `render` and `sample`: where samples fall, and how they are stored.

use crate::{Folder, largest_difference};
use serde_json::json;

const COORDINATES: &str = "outputs:\n  at: position\n  u: uv.x";

#[test]
fn pixels_are_centred_and_square_with_v_up() {
    let folder = Folder::with(COORDINATES);
    assert_eq!(
        folder.array("render m.yaml --size 2x1 --z -3"),
        (vec![1, 2, 3], vec![0.5, 0.5, -3.0, 1.5, 0.5, -3.0])
    );
    assert_eq!(
        folder.array("render m.yaml --size 1x2 --region -2,0,0,8").1,
        [-1.0, 6.0, 0.0, -1.0, 2.0, 0.0]
    );
    assert_eq!(
        folder.array("render m.yaml --size 4 --window 1,3,2,1 --output u"),
        (vec![1, 2], vec![0.375, 0.625])
    );
}

#[test]
fn a_tiling_material_shows_one_period_at_any_shape() {
    let report = Folder::with("tile: true\noutputs:\n  value: noise(uv * 4)")
        .ok("render m.yaml --size 32x8 -o a.npy --json")
        .json();
    assert_eq!(report["region"], json!([0.0, 0.0, 1.0, 1.0]));
}

#[test]
fn windows_and_threads_change_no_bit() {
    let folder = Folder::with_bundled("marble");
    for samples in [1, 4] {
        let render = format!("render m.yaml --size 300x210 --samples {samples}");
        let whole = folder.array(&format!("{render} --threads 1")).1;
        assert_eq!(whole, folder.array(&format!("{render} --threads 3")).1);
        let part: Vec<_> = whole
            .chunks(900)
            .skip(71)
            .take(100)
            .flat_map(|row| &row[3 * 37..3 * 238])
            .copied()
            .collect();
        assert_eq!(part, folder.array(&format!("{render} --window 37,71,201,100")).1);
    }
}

#[test]
fn every_back_end_draws_the_same() {
    let folder = Folder::with_bundled("clouds");
    let render =
        "render m.yaml --size 90x70 --window 5,3,80,60 --time 9 --set coverage=0.3 --set sky=#c84";
    let cpu = folder.array(render).1;
    for backend in ["--backend gpu", "--precision double"] {
        assert!(
            largest_difference(&cpu, &folder.array(&format!("{render} {backend}")).1) < 1.0 / 255.0
        );
    }
    assert!(
        largest_difference(&cpu, &folder.array("render m.yaml --size 90x70 --window 5,3,80,60").1)
            > 0.3
    );
}

#[test]
fn colour_is_srgb_and_clipping_is_reported() {
    let folder = Folder::with("outputs:\n  color: '#804c0a'\n  emissive: vec3(2, 0, 0)");
    assert_eq!(folder.ok("render m.yaml --size 1 -o a.png").err, "");
    assert_eq!(folder.picture("a.png").1, [0x80, 0x4c, 0x0a]);
    folder.ok("render m.yaml --size 1 -o a.PNG --bits 16");
    assert_eq!(folder.picture("a.PNG").1, [0x80, 0x80, 0x4c, 0x4c, 0x0a, 0x0a]);
    folder.ok("render m.yaml --size 2 -o a.png --output emissive").says("clips 4 values");
}

#[test]
fn data_is_mapped_from_a_range_that_ignores_the_view() {
    let folder = Folder::with(
        "nodes:\n  pole: 1 / (uv.x - 0.5)\noutputs:\n  unit: fract(uv.x)\n  wave: 3 * noise(uv)\n  ramp: uv * 4 - 1\n  spike: pole",
    );
    let range = |flags: &str| {
        folder.ok(&format!("render m.yaml -o a.png --json {flags}")).json()["range"].clone()
    };
    for view in ["--size 8", "--size 50x9 --region 7,7,9,8"] {
        assert_eq!(range(&format!("{view} --output unit")), json!([0.0, 1.0]));
        assert_eq!(range(&format!("{view} --output wave")), json!([-3.0, 3.0]));
        assert_eq!(range(&format!("{view} --output ramp")), json!([-1.0, 3.0]));
        assert_eq!(range(&format!("{view} --output pole")), json!([-512.0, 512.0]));
    }
    folder
        .ok("render m.yaml -o a.png --size 2x1 --output ramp")
        .says("mapped from [-1, 3]")
        .says("clips 1 value");
    assert_eq!(folder.picture("a.png").1, [128, 128, 0, 255, 128, 0]);
    folder.ok("render m.yaml -o a.png --size 1 --output ramp --range 0,5");
    assert_eq!(folder.picture("a.png").1, [51, 51, 0]);
}

#[test]
fn height_has_sixteen_bits_and_normals_have_green_up() {
    let folder = Folder::with("outputs:\n  height: saturate(0.5 - dot(uv - 0.5, uv - 0.5))");
    folder.ok("render m.yaml --size 1 -o height.png");
    assert_eq!(folder.picture("height.png").1, [0x80, 0x00]);
    folder.ok("render m.yaml --size 1x2 --region 0,0,1,1 --output normal -o normal.png");
    let [top_red, top_green, _, _, bottom_green, _] = folder.picture("normal.png").1[..] else {
        panic!("expected two RGB pixels")
    };
    assert!(top_red == 128 && top_green > 170 && bottom_green < 85);
}

#[test]
fn exr_holds_the_same_floats_as_npy() {
    let folder =
        Folder::with("outputs:\n  one: uv.x * 9\n  two: uv - 4\n  four: fbm(uv, channels=4)");
    for (output, names) in
        [("one", &["Y"][..]), ("two", &["R", "G"]), ("four", &["R", "G", "B", "A"])]
    {
        let render = format!("render m.yaml --size 37x150 --output {output}");
        folder.ok(&format!("{render} -o a.exr"));
        let (image, expected) = (
            exr::prelude::read_first_flat_layer_from_file(folder.path("a.exr")).unwrap(),
            folder.array(&render).1,
        );
        for (index, &name) in names.iter().enumerate() {
            let channel = image
                .layer_data
                .channel_data
                .list
                .iter()
                .find(|channel| channel.name.to_string() == name)
                .unwrap();
            assert!(
                channel
                    .sample_data
                    .values_as_f32()
                    .eq(expected[index..].iter().step_by(names.len()).copied())
            );
        }
    }
}

#[test]
fn supersampling_averages_a_grid() {
    let folder =
        Folder::with("antialias: false\noutputs:\n  value: vec2(step(0.75, uv.x), uv.y * uv.y)");
    assert_eq!(folder.array("render m.yaml --size 1").1, [0.0, 0.25]);
    assert_eq!(folder.array("render m.yaml --size 1 --samples 16").1, [0.25, 21.0 / 64.0]);
    // This takes several blocks each way.
    let fine = folder.array("render m.yaml --size 80x9 --region 0,0,1,1 --samples 4096").1;
    assert!(
        largest_difference(&fine, &folder.array("render m.yaml --size 80x9 --region 0,0,1,1").1)
            < 2e-3
    );
}

#[test]
fn the_antialias_flag_overrides_the_file() {
    let folder = Folder::with("antialias: false\noutputs:\n  value: checker(uv * 1001)");
    assert!(folder.array("render m.yaml --size 7").1.iter().all(|&x| x == 0.0 || x == 1.0));
    assert!(
        folder
            .array("render m.yaml --size 7 --antialias on")
            .1
            .iter()
            .all(|x| (x - 0.5).abs() < 0.01)
    );
}

#[test]
fn double_precision_is_smooth_far_out_and_close_up() {
    let roughness = |row: &[f32]| {
        let steps: Vec<_> = row.windows(2).map(|pair| pair[1] - pair[0]).collect();
        largest_difference(&steps[1..], &steps[..steps.len() - 1])
            / largest_difference(&row[1..], &row[..row.len() - 1])
    };
    for (value, region) in [
        ("noise(uv)", "1e6,1e6,1000001,1000001"),
        ("(noise(uv) - noise(vec2(0.7, 0.3))) * 1e6", "0.7,0.3,0.700001,0.300001"),
    ] {
        let (folder, render) = (
            Folder::with(&format!("outputs:\n  value: {value}")),
            format!("render m.yaml --size 256x1 --region {region}"),
        );
        assert!(roughness(&folder.array(&format!("{render} --precision double")).1) < 0.1);
        assert!(roughness(&folder.array(&render).1) > 0.5);
        folder.ok(&format!("{render} -o a.npy")).says("--precision double");
    }
}

#[test]
fn a_loop_is_exact_after_a_week() {
    let folder = Folder::with("loop: 4\noutputs:\n  value: noise(vec3(uv * 3, time))");
    let at = |time| folder.array(&format!("render m.yaml --size 8 --time {time}")).1;
    assert!(largest_difference(&at(0.01), &at(604_800.01)) < 1e-6);
    assert!(largest_difference(&at(0.0), &at(604_800.01)) > 1e-3);
}

#[test]
fn a_height_texel_matches_the_point_at_its_centre() {
    let folder = Folder::with_bundled("mountains");
    let texel = folder.array("render m.yaml --size 64 --window 10,20,1,1 --output height").1;
    let point = folder.array(&format!(
        "sample m.yaml --output height --at {},{}",
        10.5 / 64.0,
        43.5 / 64.0
    ));
    assert!(point.0 == [1] && largest_difference(&texel, &point.1) < 1e-6);
}

#[test]
fn sample_prints_values_and_gradients() {
    let folder = Folder::with("outputs:\n  value: position.x * position.y + position.z");
    assert_eq!(folder.ok("sample m.yaml --at -2,3 --at 1,1,0.5").out, "-6.0\n1.5\n");
    assert_eq!(
        folder.ok("sample m.yaml --at 2,3 --gradient --json").json()["values"],
        json!([[6.0, 3.0, 2.0, 1.0]])
    );
}

#[test]
fn point_files_read_alike_in_every_layout() {
    use npyz::{Order, WriterBuilder};
    fn npy<T: npyz::AutoSerialize>(numbers: &[T], shape: &[u64], order: Order) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut writer = npyz::WriteOptions::new()
            .default_dtype()
            .shape(shape)
            .order(order)
            .writer(&mut bytes)
            .begin_nd()
            .unwrap();
        writer.extend(numbers).unwrap();
        writer.finish().unwrap();
        bytes
    }
    let (folder, sample) = (Folder::with(COORDINATES), "sample m.yaml --points points");
    let floats = npy(&[1f32, 2.0, 3.0, 4.0, 5.0, 6.0], &[3, 2], Order::C);
    let layouts = [
        floats.clone(),
        npy(&[1f64, 3.0, 5.0, 2.0, 4.0, 6.0], &[3, 2], Order::Fortran),
        npy(&[1i64, 2, 0, 3, 4, 0, 5, 6, 0], &[3, 3], Order::C),
        "x,y\r\n1,2\r\n3,4\r\n5,6".into(),
    ];
    for bytes in layouts {
        folder.write("points", bytes);
        assert_eq!(
            folder.array(sample),
            (vec![3, 3], vec![1.0, 2.0, 0.0, 3.0, 4.0, 0.0, 5.0, 6.0, 0.0])
        );
    }
    folder.write("points", npy::<f32>(&[], &[0, 2], Order::C));
    assert_eq!(folder.array(sample), (vec![0, 3], vec![]));
    let faults = [
        (floats[..floats.len() - 2].to_vec(), "cut short"),
        (npy(&[1f32, f32::NAN], &[1, 2], Order::C), "not a finite"),
        (npy(&[1f32, 2.0], &[2], Order::C), "shape"),
    ];
    for (bytes, cause) in faults {
        folder.write("points", bytes);
        folder.exits(1, sample).says(cause);
    }
}
