//! Deflate in pieces, so that every core can work on one picture.

use anyhow::{Result, anyhow, ensure};
pub use zlib_rs::Strategy;
use zlib_rs::adler32::{adler32, adler32_combine};
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, compress_bound};

/// Files come out about as small as those of other programs' defaults.
const LEVEL: i32 = 3;
/// A window of 32 KiB; the sign leaves the header and checksum to [`join`].
const WINDOW_BITS: i32 = -15;
/// Deflate with that window, at a fast level.
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
/// An empty deflate block that is marked as the last.
const LAST_BLOCK: [u8; 2] = [0x03, 0x00];
/// Each piece starts with no history, so it should be many windows long.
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
    pub fn compress(data: &[u8], strategy: Strategy) -> Result<Self> {
        // The flush adds an empty block of up to 6 bytes.
        let mut blocks = vec![0; compress_bound(data.len()) + 16];
        let mut deflate = Deflate::new_with_config(DeflateConfig {
            level: LEVEL,
            window_bits: WINDOW_BITS,
            strategy,
            ..DeflateConfig::default()
        });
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
pub fn zlib(data: &[u8], strategy: Strategy) -> Result<Vec<u8>> {
    Ok(join(vec![Piece::compress(data, strategy)?]))
}
