//! Tests of files, scores and playback through the public API.

mod capture;
mod exr_input;
mod folders;
mod playback;
mod scores;
mod sequences;
mod stills;
mod tiles;
mod video;
mod warnings;

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};
use subtexel_frames::{DepthKind, InputFrame, Picture, Sequence, SequenceInfo, pixel_count};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

fn info(output_size: [u32; 2]) -> SequenceInfo {
    SequenceInfo {
        output_size,
        depth: DepthKind::Reversed,
        camera: None,
    }
}

fn flat_picture(size: [u32; 2], value: f32) -> Picture {
    Picture::from_fn(size, |_, _| [value, value, value, 1.0])
}

fn still_frame(color: Picture) -> InputFrame {
    let pixels = pixel_count(color.size);
    InputFrame::new(color, vec![0.5; pixels], vec![[0.0; 2]; pixels])
}

/// Opens a sequence in `folder` with this manifest.
fn open_manifest(folder: &Path, json: &str) -> anyhow::Result<Sequence> {
    std::fs::write(folder.join("sequence.json"), json).unwrap();
    Sequence::open(folder)
}

#[track_caller]
fn assert_fails<T>(result: anyhow::Result<T>, words: &[&str]) {
    let message = format!("{:#}", result.err().expect("it should fail"));
    assert!(
        words.iter().all(|word| message.contains(word)),
        "{message:?} lacks one of {words:?}"
    );
}
