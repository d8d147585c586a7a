//! Deflate in pieces, so that every core can work on one picture.

use anyhow::{Result, anyhow, ensure};
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateFlush, compress_bound};

/// Higher levels take several times as long on upscaled pictures, and gain a few percent.
const LEVEL: i32 = 3;
const WINDOW_BITS: u8 = 15;
/// Deflate with that window, at a fast level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
/// An empty deflate block that is marked as the last.
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];
/// Each piece starts with no history, which costs under 1% at this length.
const PIECE_BYTES: usize = 256 << 10;

/// How many rows to compress as one piece.
pub fn rows_per_piece(row_bytes: usize) -> usize {
    PIECE_BYTES.div_ceil(row_bytes)
}

/// Deflate blocks that end on a whole byte, so that others can follow.
pub struct Piece {
    blocks: Vec<u8>,
    checksum: u32,
    length: u64,
}

impl Piece {
    pub fn compress(data: &[u8]) -> Result<Self> {
        // The flush adds an empty block of up to 6 bytes.
        let mut blocks = vec![0; compress_bound(data.len()) + 16];
        let mut deflate = Deflate::new(LEVEL, false, WINDOW_BITS);
        deflate
            .compress(data, &mut blocks, DeflateFlush::SyncFlush)
            .map_err(|error| anyhow!("cannot compress: {}", error.as_str()))?;
        let written = deflate.total_out() as usize;
        ensure!(written < blocks.len(), "cannot compress: out of room");
        blocks.truncate(written);
        blocks.shrink_to_fit();
        Ok(Self {
            blocks,
            checksum: adler32(1, data),
            length: data.len() as u64,
        })
    }
}

/// Joins pieces to one zlib stream.
pub fn join(pieces: Vec<Piece>) -> Vec<u8> {
    let length: usize = pieces.iter().map(|piece| piece.blocks.len()).sum();
    let mut stream = Vec::with_capacity(length + 8);
    stream.extend(ZLIB_HEADER);
    let mut checksum = 1;
    for piece in pieces {
        stream.extend_from_slice(&piece.blocks);
        checksum = adler32_combine(checksum, piece.checksum, piece.length);
    }
    stream.extend(LAST_BLOCK);
    stream.extend(checksum.to_be_bytes());
    stream
}

/// A zlib stream of one piece.
pub fn zlib(data: &[u8]) -> Result<Vec<u8>> {
    Ok(join(vec![Piece::compress(data)?]))
}
