//! `cargo run -p terrain` opens a window. `cargo run -p terrain -- terrain.png` lets the ball come
//! to rest and draws one picture, with no display.

mod window;

use anyhow::{Result, ensure};
use std::{env, fs, path::PathBuf};
use terrain::{ball::Ball, picture};

fn main() -> Result<()> {
    let terrain = terrain::material()?;
    let Some(path) = env::args_os().nth(1).map(PathBuf::from) else { return window::show(terrain) };
    ensure!(path.extension().is_some_and(|end| end == "png"), "usage: terrain [PICTURE.png]");

    let mut ball = Ball::dropped_on(&terrain)?;
    ball.advance(20.0);
    let (pixels, mut file) = (picture::take(ball.center)?, Vec::new());
    let mut encoder = png::Encoder::new(&mut file, picture::SIZE[0], picture::SIZE[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(fs::write(path, file)?)
}
