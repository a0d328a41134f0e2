//! KTX2 files and their mip levels.

use super::{ROCK, floats};
use crate::Folder;
use ktx2::Format;

fn levels(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    folder.texture(name).levels().map(|level| level.data.to_vec()).collect()
}

#[test]
fn the_first_level_is_the_png() {
    let folder = Folder::with(ROCK);
    folder.ok("bake m.yaml -o out --size 150x70");
    folder.ok("bake m.yaml -o out --size 150x70 --format ktx2");
    for (map, format) in [
        ("color", Format::R8G8B8A8_SRGB),
        ("normal", Format::R8G8B8A8_UNORM),
        ("orm", Format::R8G8B8A8_UNORM),
    ] {
        let name = format!("out/m_{map}.ktx2");
        assert_eq!(folder.texture(&name).header().format, Some(format));
        let levels = levels(&folder, &name);
        let texels = [150 * 70, 75 * 35, 37 * 17, 18 * 8, 9 * 4, 4 * 2, 2, 1];
        assert!(levels.iter().map(|level| level.len() / 4).eq(texels));
        let png = folder.picture(&format!("out/m_{map}.png")).1;
        assert!(levels[0].chunks(4).map(|texel| &texel[..3]).eq(png.chunks(3)), "{map}");
    }
}

#[test]
fn levels_are_filtered_in_linear_light() {
    let folder = Folder::with(
        "antialias: false\noutputs: { color: checker(uv * 128), roughness: checker(uv * 128) }",
    );
    folder.ok("bake m.yaml -o out --size 128 --format ktx2");
    for (map, mean) in [("color", [188, 188, 188, 255]), ("orm", [255, 128, 0, 255])] {
        let levels = levels(&folder, &format!("out/m_{map}.ktx2"));
        assert_eq!(levels.len(), 8);
        assert!(levels[1..].concat().chunks(4).all(|texel| texel == mean), "{map}");
    }
}

#[test]
fn hidden_colour_does_not_bleed_and_normals_stay_unit() {
    let folder = Folder::with(
        "antialias: false
nodes: { right: 'step(0.5, uv.x)' }
outputs: { color: 'vec3(right, 1 - right, 0)', alpha: right, height: abs(uv.x - 0.5) }",
    );
    folder.ok("bake m.yaml -o out --size 2 --format ktx2");
    let [red, green, _, alpha] = levels(&folder, "out/m_color.ktx2")[1][..] else { panic!() };
    assert_eq!((red, green, alpha), (255, 0, 128));
    let flat = &levels(&folder, "out/m_normal.ktx2")[1];
    assert!(flat[0].abs_diff(128) <= 1 && flat[1..] == [128, 255, 255], "{flat:?}");
}

#[test]
fn odd_sizes_keep_the_mean_at_every_level() {
    let folder = Folder::with(ROCK);
    for size in ["131x75", "1x7", "5x1"] {
        folder.ok(&format!("bake m.yaml -o out --size {size} --format ktx2"));
        assert_eq!(folder.texture("out/m_height.ktx2").header().format, Some(Format::R32_SFLOAT));
        let mean = |level: &Vec<u8>| floats(level).iter().sum::<f32>() / (level.len() / 4) as f32;
        let means: Vec<_> = levels(&folder, "out/m_height.ktx2").iter().map(mean).collect();
        assert!(
            means.len() > 2 && means.iter().all(|mean| (mean - means[0]).abs() < 1e-7),
            "{means:?}"
        );
    }
}
