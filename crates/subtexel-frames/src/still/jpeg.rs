//! JPEG files.

use std::fs::File;
use std::io::{BufReader, Seek};

use anyhow::{Context, Result, ensure};
use image::ImageEncoder;
use image::codecs::jpeg::JpegEncoder;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Format, Still, StillFile, Tags, color_type, exif_orientation};
use crate::raster::{Layout, Sample};

/// The most that libjpeg, and so most programs, will read.
pub const MAX_SIDE: u32 = 65500;
const QUALITY: u8 = 95;

pub fn open(mut file: BufReader<File>) -> Result<StillFile> {
    let decoder = start(&mut file)?;
    let info = decoder.info().context("it holds no picture")?;
    ensure!(
        info.components < 4,
        "it is a CMYK JPEG; convert it to RGB first"
    );
    let (output, channels) = match info.components {
        1 => (ColorSpace::Luma, 1),
        _ => (ColorSpace::RGB, 3),
    };
    let tags = Tags {
        icc: decoder.icc_profile(),
        ..Tags::default()
    };
    let size = [info.width, info.height].map(u32::from);
    let decode = move || {
        let mut decoder = start(&mut file)?;
        decoder.set_options(decoder.options().jpeg_set_out_colorspace(output));
        decoder
            .decode()
            .map_err(|error| Format::Jpeg.damaged(error))
    };
    Ok(StillFile {
        tags,
        orientation: exif_orientation(info.exif_data.as_deref()),
        ..StillFile::new(
            Layout::with_channels(size, channels, Sample::Bits(8)),
            decode,
        )
    })
}

fn start(file: &mut BufReader<File>) -> Result<JpegDecoder<&mut BufReader<File>>> {
    file.rewind()?;
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(file, options);
    // Otherwise what is missing from a file that was cut short comes out grey, with no error.
    decoder.set_incremental_mode(true);
    decoder
        .decode_headers()
        .map_err(|error| Format::Jpeg.damaged(error))?;
    Ok(decoder)
}

pub fn encode(Still { raster, tags }: &Still) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, QUALITY);
    if let Some(profile) = &tags.icc {
        encoder.set_icc_profile(profile.clone())?;
    }
    let [width, height] = raster.layout.size;
    encoder.write_image(&raster.bytes, width, height, color_type(raster.layout))?;
    Ok(bytes)
}
