//! EXR blocks with subsampled channels, as luminance and chroma files have.
//!
//! The library refuses such files, but its decompressors serve once they are told the true sizes.

use exr::block::chunk::{Chunk, CompressedBlock};
use exr::block::{BlockIndex, UncompressedBlock};
use exr::compression::Compression;
use exr::error::{Error, Result};
use exr::math::Vec2;
use exr::meta::MetaData;
use exr::meta::attribute::{ChannelDescription, ChannelList, IntegerBounds, SampleType};
use exr::meta::header::Header;

const FULL: Vec2<usize> = Vec2(1, 1);

pub fn is_subsampled(header: &Header) -> bool {
    (header.channels.list.iter()).any(|channel| channel.sampling != FULL)
}

/// Checks headers as the library would if it took chroma of half the width and height.
pub fn validate(headers: &[Header]) -> Result<()> {
    let mut headers = headers.to_vec();
    for header in &mut headers {
        let (size, in_lines) = (header.layer_size, !header.blocks.has_tiles());
        for channel in &mut header.channels.list {
            if channel.sampling == Vec2(2, 2) && in_lines && size.0 % 2 == 0 && size.1 % 2 == 0 {
                channel.sampling = FULL;
            }
        }
    }
    MetaData::validate(&headers, false).map(drop)
}

/// Decompresses a chunk, and repeats subsampled values to the full width. The lines that a
/// channel skips hold nothing of meaning.
pub fn decompress(chunk: Chunk, meta: &MetaData) -> Result<UncompressedBlock> {
    let header = &meta.headers[chunk.layer_index];
    let tile = header.get_block_data_indices(&chunk.compressed_block)?;
    let bounds = header.get_absolute_block_pixel_coordinates(tile)?;
    bounds.validate(Some(header.layer_size))?;
    let CompressedBlock::ScanLine(block) = chunk.compressed_block else {
        return Err(Error::NotSupported("subsampled tiles".into()));
    };
    let mut data = Vec::new();
    let planes = planes(header, block.compressed_pixels_le, bounds)?;
    for y in 0..bounds.size.1 {
        for (channel, plane) in header.channels.list.iter().zip(&planes) {
            let (length, step) = (line_bytes(channel, bounds), value_bytes(channel));
            let line = plane.chunks_exact(length).nth(y / channel.sampling.1);
            for value in line.unwrap_or(&vec![0; length]).chunks_exact(step) {
                (0..channel.sampling.0).for_each(|_| data.extend_from_slice(value));
            }
        }
    }
    let index = BlockIndex {
        layer: chunk.layer_index,
        pixel_position: bounds.position.to_usize("block position")?,
        pixel_size: bounds.size,
        level: tile.level_index,
    };
    Ok(UncompressedBlock { index, data })
}

fn value_bytes(channel: &ChannelDescription) -> usize {
    channel.sample_type.bytes_per_sample()
}

fn line_bytes(channel: &ChannelDescription, bounds: IntegerBounds) -> usize {
    bounds.size.0 / channel.sampling.0 * value_bytes(channel)
}

/// The values of each channel in a block.
fn planes(header: &Header, mut bytes: Vec<u8>, bounds: IntegerBounds) -> Result<Vec<Vec<u8>>> {
    let channels = &header.channels.list;
    let rows = bounds.position.1 as usize..bounds.end().1 as usize;
    let lines = rows.flat_map(|y| {
        let present = move |&index: &usize| y % channels[index].sampling.1 == 0;
        (0..channels.len()).filter(present)
    });
    let length_of = |index: usize| line_bytes(&channels[index], bounds);
    let length: usize = lines.clone().map(length_of).sum();
    if bytes.len() != length {
        if matches!(header.compression, Compression::B44 | Compression::B44A) {
            return b44_planes(header, &bytes, bounds);
        }
        let mut header = header.clone();
        header.channels.bytes_per_pixel = length / bounds.size.area();
        bytes =
            (header.compression).decompress_image_section_from_le(&header, bytes, bounds, false)?;
    }
    let (mut planes, mut rest) = (vec![Vec::new(); channels.len()], &bytes[..]);
    for index in lines {
        planes[index].extend_from_slice(rest.split_off(..length_of(index)).ok_or_else(short)?);
    }
    Ok(planes)
}

/// B44 stores one channel after another, so each can be decompressed as a picture of its own.
fn b44_planes(header: &Header, mut rest: &[u8], bounds: IntegerBounds) -> Result<Vec<Vec<u8>>> {
    /// The third byte of a packed 4×4 square is at least this where the square is flat.
    const FLAT_MARK: u8 = 13 << 2;
    let plane = |channel: &ChannelDescription| {
        let size = bounds.size / channel.sampling;
        let raw_length = size.area() * value_bytes(channel);
        let mut length = raw_length;
        if channel.sample_type == SampleType::F16 {
            length = 0;
            for _ in 0..size.0.div_ceil(4) * size.1.div_ceil(4) {
                let mark = *rest.get(length + 2).ok_or_else(short)?;
                length += if mark >= FLAT_MARK { 3 } else { 14 };
            }
        }
        let mut packed = rest.split_off(..length).ok_or_else(short)?.to_vec();
        if channel.sample_type == SampleType::F16 && length == raw_length {
            // Data of the unpacked length would be taken for unpacked.
            packed.push(0);
        }
        let mut alone = header.clone();
        let channel = ChannelDescription {
            sampling: FULL,
            ..channel.clone()
        };
        alone.channels = ChannelList::new(vec![channel].into());
        let bounds = IntegerBounds::from_dimensions(size);
        (alone.compression).decompress_image_section_from_le(&alone, packed, bounds, false)
    };
    header.channels.list.iter().map(plane).collect()
}

fn short() -> Error {
    Error::Invalid("a block lacks pixels".into())
}
