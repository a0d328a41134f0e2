//! Other libraries read back images of many bands, strips and blocks, whatever the threads.

use exr::prelude::{FlatSamples, ReadChannels, ReadLayers};
use matgraph_codegen::Encoding;
use matgraph_files::*;
use matgraph_ir::Interval;
use std::io::Cursor;

const FLOATS: usize = 5;

/// A whole number from 0 to 255. Some areas are noise, some are ramps and some are flat.
fn sample([layer, y, x, float]: [usize; 4]) -> f32 {
    let noise = (x * 7919 + y * 104_729 + layer + float).wrapping_mul(0x9e37_79b1) >> 13;
    f32::from([noise, x + 2 * y + float, layer + float][(x / 90 + y / 50) % 3] as u8)
}

struct Case {
    shape: Shape,
    layers: Layers,
    canvas: Canvas,
    /// The float of a sample that each channel shows.
    picks: Vec<usize>,
}

fn cases(layers: Layers) -> impl Iterator<Item = Case> {
    let mut random = fastrand::Rng::with_seed(1);
    let sizes = [[1, 1], [3, 40], [700, 230], [2100, 70], [1, 90], [513, 300], [90, 1], [300, 500]];
    let layouts =
        [false, true].into_iter().flat_map(move |is_planar| sizes.map(|size| (is_planar, size)));
    layouts.enumerate().map(move |(index, (is_planar, [width, height]))| {
        let mut grid = |most| Grid { step: random.usize(1..most), origin: random.usize(..100) };
        let (channels, rows, columns) = (1 + index % 4, grid(70), grid(300));
        Case {
            shape: Shape { width, height, channels },
            layers,
            canvas: Canvas {
                floats: FLOATS,
                is_planar,
                rows,
                columns: (index % 3 > 0).then_some(columns),
            },
            picks: (0..channels).map(|_| random.usize(..FLOATS)).collect(),
        }
    })
}

impl Case {
    fn write(&self, storage: Storage) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let (path, shape, layers) = (folder.path().join("image"), self.shape, self.layers);
        let paint = |block: Block| {
            let (layer, columns, rows) = (block.layer, block.columns.clone(), block.rows.clone());
            let width = columns.len();
            block.fill(|samples| {
                for (y, row) in rows.zip(samples.chunks_mut(width * FLOATS)) {
                    for (at, value) in row.iter_mut().enumerate() {
                        let (x, float) = if self.canvas.is_planar {
                            (at % width, at / width)
                        } else {
                            (at / FLOATS, at % FLOATS)
                        };
                        *value = sample([layer, y, columns.start + x, float]);
                    }
                }
                Ok(())
            })
        };
        let [one, many] = [1, 3].map(|threads| {
            let channels = self.picks.iter().copied().map(Channel::at).collect();
            let images = vec![(Image { path: path.clone(), shape, layers, storage }, channels)];
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let paint = |blocks: Vec<Block>| blocks.into_iter().try_for_each(paint);
            let staged = pool.install(|| stage_images(images, self.canvas, paint)).unwrap();
            assert_eq!(staged[0].clipped, 0);
            std::fs::read(staged[0].file.path()).unwrap()
        });
        assert!(one == many, "{shape:?}");
        one
    }

    fn plane(&self, layer: usize, channel: usize) -> impl Iterator<Item = f32> {
        let Shape { width, height, .. } = self.shape;
        (0..width * height)
            .map(move |at| sample([layer, at / width, at % width, self.picks[channel]]))
    }

    #[track_caller]
    fn assert_holds(&self, layer: usize, pixels: &[f32]) {
        let stride = pixels.len() / (self.shape.width * self.shape.height);
        for channel in 0..self.shape.channels {
            let found = pixels[channel..].iter().step_by(stride).copied();
            assert!(found.eq(self.plane(layer, channel)), "{:?}", self.shape);
        }
    }
}

fn whole_numbers(sixteen_bits: bool) -> Levels {
    Levels { encoding: Encoding::Linear(Interval::new(0.0, 255.0)), sixteen_bits }
}

#[test]
fn png() {
    for (layers, size) in [(Layers::One, 2), (Layers::Frames { count: 3, seconds: 0.1 }, 1)] {
        for case in cases(layers) {
            let file = case.write(Storage::Png(whole_numbers(size == 2)));
            let mut options = png::DecodeOptions::default();
            options.set_ignore_checksums(false);
            let decoder = png::Decoder::new_with_options(Cursor::new(file), options);
            let mut reader = decoder.read_info().unwrap();
            let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
            for layer in 0..layers.count() {
                reader.next_frame(&mut bytes).unwrap();
                // In sixteen bits, level `n` of 255 is that byte twice.
                assert!(bytes.chunks(size).all(|level| level[0] == level[size - 1]));
                let pixels: Vec<_> = bytes.chunks(size).map(|level| level[0].into()).collect();
                case.assert_holds(layer, &pixels);
            }
            reader.finish().unwrap();
        }
    }
}

#[test]
fn exr() {
    for case in cases(Layers::One) {
        let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
        let reader = reader.first_valid_layer().all_attributes().pedantic();
        let image = reader.from_buffered(Cursor::new(case.write(Storage::Exr))).unwrap();
        let channels = image.layer_data.channel_data.list;
        assert_eq!(channels.len(), case.shape.channels);
        for (index, channel) in channels.into_iter().rev().enumerate() {
            assert!(channel.sample_data == FlatSamples::F32(case.plane(0, index).collect()));
        }
    }
}

#[test]
fn npy() {
    for case in cases(Layers::Slices(2)) {
        let file = case.write(Storage::Npy);
        let floats: Vec<f32> = npyz::NpyFile::new(&file[..]).unwrap().into_vec().unwrap();
        for (layer, pixels) in floats.chunks(floats.len() / 2).enumerate() {
            case.assert_holds(layer, pixels);
        }
    }
}

#[test]
fn ktx2_and_the_mean_of_its_last_level() {
    for case in cases(Layers::One) {
        let file = case.write(Storage::Ktx2(whole_numbers(true), Content::Plain));
        let floats = |level: ktx2::Level| -> Vec<_> {
            level.data.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
        };
        let levels: Vec<_> = ktx2::Reader::new(file).unwrap().levels().map(floats).collect();
        case.assert_holds(0, &levels[0]);
        let pixels = (case.shape.width * case.shape.height) as f64;
        let mean = case.plane(0, 0).map(f64::from).sum::<f64>() / pixels;
        assert!((f64::from(levels[levels.len() - 1][0]) - mean).abs() < 1e-3, "{:?}", case.shape);
    }
}
