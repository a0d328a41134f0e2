//! Animations and volumes.

use super::floats;
use crate::{Folder, largest_difference};

const SMOKE: &str = "loop: 2\noutputs: { color: '0.5 + 0.5 * fbm(vec3(uv * 3, time), octaves=2)' }";

#[test]
fn frames_divide_a_loop_evenly_and_the_next_is_the_first() {
    let folder = Folder::with(SMOKE);
    let report = folder.ok("render m.yaml --size 16 --fps 2.1 -o f_##.png --json").json();
    assert_eq!(
        [&report["frames"], &report["fps"]],
        [&serde_json::json!(4), &serde_json::json!(2.0)]
    );
    assert_eq!(folder.names(), ["f_00.png", "f_01.png", "f_02.png", "f_03.png", "m.yaml"]);
    for (frame, time) in [(0, 0.0), (1, 0.5), (3, 1.5), (0, 2.0)] {
        folder.ok(&format!("render m.yaml --size 16 --time {time} -o still.png"));
        assert!(folder.read("still.png") == folder.read(&format!("f_0{frame}.png")), "{time}");
    }
    assert!(folder.read("f_00.png") != folder.read("f_01.png"));
    folder.ok("render m.yaml --size 16 --frames 3 --fps 2 -o short.png").says("will not join");
}

#[test]
fn an_animated_png_holds_the_same_frames() {
    let folder = Folder::with(SMOKE);
    folder.ok("render m.yaml --size 70 --frames 3 -o f#.png");
    folder.ok("render m.yaml --size 70 --frames 3 -o all.png");
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(folder.read("all.png"))).read_info().unwrap();
    let animation = reader.info().animation_control.unwrap();
    assert_eq!((animation.num_frames, animation.num_plays), (3, 0));
    for frame in 0..3 {
        let mut bytes = vec![0; 70 * 70 * 3];
        reader.next_frame(&mut bytes).unwrap();
        let control = reader.info().frame_control.unwrap();
        assert_eq!((control.delay_num, control.delay_den), (2, 3));
        assert!(bytes == folder.picture(&format!("f{frame}.png")).1);
    }
}

#[test]
fn an_array_gets_an_axis_for_time_on_each_back_end() {
    let folder = Folder::with("outputs: { value: time }");
    for backend in ["cpu", "gpu"] {
        let frames = folder.array(&format!(
            "render m.yaml --size 1 --time 1 --duration 1.5 --fps 2 --backend {backend}"
        ));
        assert_eq!(frames, (vec![3, 1, 1], vec![1.0, 1.5, 2.0]));
    }
}

#[test]
fn volumes_start_at_the_low_corner() {
    let folder = Folder::with("outputs: { density: 'dot(position, vec3(1, 10, 100))' }");
    let render = "render m.yaml --size 2x2 --depth 3 --region 0,0,2,2 --z-range 0,3";
    let expected = [0, 1, 10, 11, 100, 101, 110, 111, 200, 201, 210, 211].map(|x| x as f32 + 55.5);
    let (shape, voxels) = folder.array(render);
    assert_eq!(shape, [3, 2, 2]);
    assert!(largest_difference(&voxels, &expected) < 1e-4);

    folder.ok(&format!("{render} --bits 16 -o float.ktx2"));
    let texture = folder.texture("float.ktx2");
    assert_eq!((texture.header().pixel_depth, texture.header().level_count), (3, 1));
    assert_eq!(floats(texture.levels().next().unwrap().data), voxels);
    folder.ok(&format!("{render} --range 55.5,310.5 -o bytes.ktx2"));
    assert_eq!(
        folder.texture("bytes.ktx2").levels().next().unwrap().data,
        expected.map(|x| (x - 55.5) as u8)
    );
}

#[test]
fn stacks_that_make_no_sense_are_wrong_usage() {
    let folder = Folder::with("outputs: { value: time }");
    folder.exits(2, "render m.yaml --fps 10 -o a.png").says("no `loop`");
    folder.exits(2, "render m.yaml --frames 2 -o a.exr").says("####");
    folder.exits(2, "render m.yaml --depth 2 -o a.png").says(".npy or .ktx2");
    folder.exits(2, "render m.yaml --duration 1e9 -o a.png").says("more than");
    assert_eq!(folder.names(), ["m.yaml"]);
}
