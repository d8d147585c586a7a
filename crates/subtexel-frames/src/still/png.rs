//! PNG files.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufReader, Read, Seek};

use anyhow::{Result, ensure};
use png::chunk::{self, ChunkType};
use png::{BitDepth, ColorType, Transformations};
use rayon::prelude::*;

use super::deflate::{self, Piece, Strategy};
use super::{Format, NativeTags, Still, StillFile, Tags, exif_orientation};
use crate::raster::{Layout, Raster, Sample, check_raster_size};

/// The chunks that describe colour and pixel shape, but for the profile, which other formats share.
const KEPT: [&[u8; 4]; 7] = [
    b"gAMA", b"cHRM", b"sRGB", b"cICP", b"mDCV", b"cLLI", b"pHYs",
];
const EXIF: &[u8; 4] = b"eXIf";
const SIGNATURE_BYTES: i64 = 8;
const CHECKSUM_BYTES: i64 = 4;
const IDAT_BYTES: usize = 1 << 20;
const PAETH_FILTER: u8 = 4;

/// Chunks to copy to the result as they are.
#[derive(Clone, Debug)]
pub struct Chunks {
    kept: Vec<(ChunkType, Vec<u8>)>,
    pub departs_from_srgb: bool,
}

fn damaged(error: impl std::fmt::Display) -> anyhow::Error {
    Format::Png.damaged(error)
}

pub fn open(mut file: BufReader<File>) -> Result<StillFile> {
    let mut chunks = find_chunks(&mut file);
    let exif = chunks.iter().position(|(kind, _)| &kind.0 == EXIF);
    let exif = exif.map(|index| chunks.remove(index).1);
    file.rewind()?;

    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    let size = decoder.read_header_info().map_err(damaged)?.size().into();
    check_raster_size(size)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let info = reader.info();
    ensure!(
        info.animation_control
            .is_none_or(|animation| animation.num_frames <= 1),
        "it is an animated PNG; split it into frames, or turn it into Y4M video"
    );
    let tags = Tags {
        icc: info.icc_profile.as_deref().map(<[u8]>::to_vec),
        native: NativeTags::Png(Chunks {
            kept: chunks,
            departs_from_srgb: departs_from_srgb(info),
        }),
    };
    let (color, depth) = reader.output_color_type();
    let layout = Layout::with_channels(size, color.samples(), Sample::Bits(depth as u8));
    let decode = move || {
        let mut bytes = vec![0; layout.bytes()];
        reader.next_frame(&mut bytes).map_err(damaged)?;
        if depth == BitDepth::Sixteen {
            swap_byte_order(&mut bytes);
        }
        Ok(bytes)
    };
    Ok(StillFile {
        tags,
        orientation: exif_orientation(exif.as_deref()),
        ..StillFile::new(layout, decode)
    })
}

/// The first of each chunk in [`KEPT`], and EXIF, which may follow the pixels.
fn find_chunks(file: &mut BufReader<File>) -> Vec<(ChunkType, Vec<u8>)> {
    let mut found: Vec<(ChunkType, Vec<u8>)> = Vec::new();
    let mut header = [[0; 4]; 2];
    let mut skip = SIGNATURE_BYTES;
    // Damage is left for the decoder to report.
    while file.seek_relative(skip).is_ok() && file.read_exact(header.as_flattened_mut()).is_ok() {
        let (length, kind) = (u32::from_be_bytes(header[0]), ChunkType(header[1]));
        if kind == chunk::IEND || !kind.0.iter().all(u8::is_ascii_alphabetic) {
            break;
        }
        let mut data = Vec::new();
        if (KEPT.contains(&&kind.0) || &kind.0 == EXIF)
            && found.iter().all(|(other, _)| *other != kind)
            && file.take(length.into()).read_to_end(&mut data).is_ok()
        {
            found.push((kind, data.clone()));
        }
        skip = i64::from(length) - data.len() as i64 + CHECKSUM_BYTES;
    }
    found
}

/// Whether chunks other than the profile ask for colours that an untagged file would not show.
fn departs_from_srgb(info: &png::Info) -> bool {
    const SRGB_CODE_POINTS: (u8, u8) = (1, 13);
    const SRGB_GREEN_Y: f32 = 0.6;
    if let Some(points) = info.coding_independent_code_points {
        return (points.color_primaries, points.transfer_function) != SRGB_CODE_POINTS;
    }
    let differs = |value: png::ScaledFloat, usual: f32| (value.into_value() - usual).abs() > 0.01;
    let gamma = info.gamma().is_some_and(|gamma| differs(gamma, 1.0 / 2.2));
    let primaries = (info.chromaticities()).is_some_and(|all| differs(all.green.1, SRGB_GREEN_Y));
    info.icc_profile.is_none() && (gamma || primaries)
}

fn swap_byte_order(bytes: &mut [u8]) {
    for pair in bytes.as_chunks_mut::<2>().0 {
        *pair = [pair[1], pair[0]];
    }
}

pub fn encode(Still { raster, tags }: &Still) -> Result<Vec<u8>> {
    use ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let layout = raster.layout;
    let mut info = png::Info::with_size(layout.size[0], layout.size[1]);
    info.color_type = [Grayscale, GrayscaleAlpha, Rgb, Rgba][layout.channels() - 1];
    info.bit_depth = match layout.sample {
        Sample::Bits(8) => BitDepth::Eight,
        _ => BitDepth::Sixteen,
    };
    info.icc_profile = tags.icc.as_deref().map(Cow::Borrowed);

    // The library compresses on one core, so it is handed finished pixel data.
    let pixels = compress(raster)?;
    let mut bytes = Vec::with_capacity(pixels.len() + pixels.len() / 64);
    let mut writer = png::Encoder::with_info(&mut bytes, info)?.write_header()?;
    if let NativeTags::Png(chunks) = &tags.native {
        for (kind, data) in &chunks.kept {
            writer.write_chunk(*kind, data)?;
        }
    }
    for part in pixels.chunks(IDAT_BYTES) {
        writer.write_chunk(chunk::IDAT, part)?;
    }
    writer.finish()?;
    Ok(bytes)
}

fn compress(raster: &Raster) -> Result<Vec<u8>> {
    let (row_bytes, pixel_bytes) = (raster.layout.row_bytes(), raster.layout.pixel_bytes());
    let piece_bytes = deflate::rows_per_piece(row_bytes) * row_bytes;
    let nothing = vec![0; row_bytes];
    let compress_piece = |(index, rows): (usize, &[u8])| {
        let mut above = match index * piece_bytes {
            0 => &nothing[..],
            start => &raster.bytes[start - row_bytes..start],
        };
        let mut filtered = vec![PAETH_FILTER; rows.len() / row_bytes * (1 + row_bytes)];
        let lines = filtered.chunks_exact_mut(1 + row_bytes);
        for (row, line) in rows.chunks_exact(row_bytes).zip(lines) {
            paeth_filter(row, above, pixel_bytes, &mut line[1..]);
            // The filter treats each byte of a pixel apart, so their order can change after it.
            if raster.layout.sample.bytes() == 2 {
                swap_byte_order(&mut line[1..]);
            }
            above = row;
        }
        Piece::compress(&filtered, Strategy::Default)
    };
    let pieces = raster.bytes.par_chunks(piece_bytes).enumerate();
    Ok(deflate::join(
        pieces.map(compress_piece).collect::<Result<_>>()?,
    ))
}

/// Subtracts from each byte that of its left, upper and upper left neighbours which is nearest to
/// the plane through them.
fn paeth_filter(row: &[u8], above: &[u8], step: usize, out: &mut [u8]) {
    for index in 0..step {
        out[index] = row[index].wrapping_sub(above[index]);
    }
    let neighbours = row.iter().zip(&above[step..]).zip(above);
    let bytes = out[step..].iter_mut().zip(&row[step..]);
    for ((out, &byte), ((&left, &up), &corner)) in bytes.zip(neighbours) {
        let from_left = i16::from(up).wrapping_sub(corner.into());
        let from_up = i16::from(left).wrapping_sub(corner.into());
        let from_corner = from_left.wrapping_add(from_up).unsigned_abs();
        let (from_left, from_up) = (from_left.unsigned_abs(), from_up.unsigned_abs());
        let other = if from_up <= from_corner { up } else { corner };
        let left_is_nearest = from_left <= from_up.min(from_corner);
        *out = byte.wrapping_sub(if left_is_nearest { left } else { other });
    }
}
