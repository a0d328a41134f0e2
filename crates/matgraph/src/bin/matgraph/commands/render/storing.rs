//! The flags that say how `render` turns values into the numbers of a file.

use crate::{console::Console, flags, refusals::usage};
use anyhow::Result;
use matgraph::{Encoding, Interval, Material, RangeSource};
use matgraph_files::{Content, Format, Levels, Storage};

#[derive(clap::Args)]
pub struct Storing {
    /// Bits for each channel of a PNG; in a KTX2, 16 means float [default: 16 for height, else 8]
    #[arg(long, value_parser = flags::bits())]
    pub bits: Option<u8>,
    /// The values that black and white stand for in a PNG, which is then linear
    #[arg(long, value_name = "LOW,HIGH", value_parser = flags::range, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
}

impl Storing {
    /// How a file of this format holds an output.
    pub fn storage(
        &self,
        format: Format,
        material: &Material,
        name: &str,
        console: Console,
    ) -> Result<Storage> {
        let sixteen_bits = self.bits.map_or(name == "height", |bits| bits == 16);
        let levels = |encoding| Levels { encoding, sixteen_bits };
        let chosen = || self.encoding(material, name, console).map(levels);
        Ok(match format {
            Format::Png => Storage::Png(chosen()?),
            Format::Ktx2 if !sixteen_bits => Storage::Ktx2(chosen()?, Content::Plain),
            Format::Ktx2 if self.range.is_some() => {
                return Err(usage("this KTX2 holds floats; --range needs --bits 8"));
            }
            Format::Ktx2 => Storage::Ktx2(levels(Encoding::Linear(Interval::UNIT)), Content::Plain),
            _ if self.bits.is_some() || self.range.is_some() => {
                return Err(usage("--bits and --range apply only to .png and .ktx2 files"));
            }
            Format::Exr => Storage::Exr,
            Format::Npy => Storage::Npy,
        })
    }

    /// What black and white stand for. A range that the user could not guess is announced.
    fn encoding(&self, material: &Material, name: &str, console: Console) -> Result<Encoding> {
        if let Some([low, high]) = self.range {
            return Ok(Encoding::Linear(Interval::new(low, high)));
        }
        let found = material.levels(name)?;
        let origin = match found.source {
            RangeSource::Guaranteed => "its guaranteed range",
            RangeSource::UnitSquare => "its guaranteed range over the unit square",
            RangeSource::Sampled => "its sampled range over the unit square",
            _ => return Ok(found.encoding),
        };
        if let Encoding::Linear(Interval { low, high }) = found.encoding {
            let (low, high) = (low as f32, high as f32);
            console.note(&format!(
                "`{name}` is mapped from [{low}, {high}], {origin}; --range chooses another"
            ));
        }
        Ok(found.encoding)
    }
}
