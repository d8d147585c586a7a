use std::sync::LazyLock;
use std::time::Duration;

use subtexel::{Config, Method, Pipelines};
use subtexel_frames::timing::{self, Entry, TimedUpscaler};
use subtexel_frames::{
    DepthKind, Formats, Gpu, GpuFrame, InputFrame, Picture, Player, SequenceInfo,
};
use wgpu::TextureFormat;

use crate::{assert_fails, flat_picture, info, still_frame};

const OUTPUT_SIZE: [u32; 2] = [30, 18];

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
pub static PIPELINES: LazyLock<Pipelines> =
    LazyLock::new(|| Pipelines::new(&GPU.adapter, &GPU.device, &GPU.queue));

fn player(depth: DepthKind) -> Player {
    Player::new(
        &GPU,
        &PIPELINES,
        Method::default(),
        SequenceInfo {
            depth,
            ..info(OUTPUT_SIZE)
        },
    )
}

#[track_caller]
fn assert_flat(picture: &Picture, expected: [f32; 4]) {
    assert_eq!(picture.size, OUTPUT_SIZE);
    for pixel in &picture.pixels {
        let near = pixel
            .iter()
            .zip(expected)
            .all(|(got, wanted)| (got - wanted).abs() <= 0.02 * wanted);
        assert!(near, "{pixel:?} is not {expected:?}");
    }
}

#[test]
fn textures_come_back_as_they_went() {
    let size = [67, 3];
    for format in [
        TextureFormat::Rgba32Float,
        TextureFormat::Rg16Float,
        TextureFormat::Depth32Float,
    ] {
        let count = 67 * 3 * u32::from(format.components());
        let values: Vec<f32> = (0..count).map(|index| index as f32 / 1024.0).collect();
        let texture = GPU.upload("test", size, format, &values);
        assert_eq!(
            GPU.start_read(&texture).unwrap().values().unwrap(),
            values,
            "{format:?}"
        );
    }
}

#[test]
fn the_render_size_and_mask_may_change_in_every_depth_mode() {
    for depth in [DepthKind::Standard, DepthKind::Reversed, DepthKind::Linear] {
        let mut player = player(depth);
        for (size, masked) in [
            ([15, 9], false),
            ([15, 9], true),
            ([30, 6], true),
            ([10, 18], false),
        ] {
            let mut frame = still_frame(flat_picture(size, 0.5));
            frame.reactive = masked.then(|| frame.depth.clone());
            assert_flat(&player.play(&frame).unwrap(), [0.5, 0.5, 0.5, 1.0]);
        }
    }
}

#[test]
fn a_reset_frame_equals_a_first_frame() {
    let stripes = |period| {
        still_frame(Picture::from_fn([15, 9], |x, y| {
            [((x + y) % period) as f32; 4]
        }))
    };
    let fresh = player(DepthKind::Reversed).play(&stripes(2)).unwrap();
    for reset in [true, false] {
        let mut player = player(DepthKind::Reversed);
        player.advance(&stripes(3)).unwrap();
        assert_eq!(
            player
                .play(&InputFrame {
                    reset,
                    ..stripes(2)
                })
                .unwrap()
                == fresh,
            reset
        );
    }
}

#[test]
fn the_first_frame_decides_on_alpha() {
    let veil = [0.1, 0.2, 0.3, 0.5];
    let clear = InputFrame {
        has_alpha: true,
        ..still_frame(Picture::from_fn([15, 9], |_, _| veil))
    };
    assert_flat(&player(DepthKind::Reversed).play(&clear).unwrap(), veil);

    let mut opaque = player(DepthKind::Reversed);
    opaque
        .advance(&InputFrame {
            has_alpha: false,
            ..clear.clone()
        })
        .unwrap();
    assert_fails(opaque.play(&clear), &["alpha"]);
}

#[test]
fn unusable_frames_are_errors() {
    let mut player = player(DepthKind::Reversed);
    assert_fails(
        player.play(&still_frame(flat_picture([31, 9], 0.5))),
        &["31x9", "30x18"],
    );
    let frame = still_frame(flat_picture([15, 9], 0.5));
    assert_fails(
        player.play(&InputFrame {
            pre_exposure: 0.0,
            ..frame.clone()
        }),
        &["pre_exposure"],
    );
    assert_fails(
        player.play(&InputFrame {
            exposure: Some(-1.0),
            ..frame
        }),
        &["exposure"],
    );
}

#[test]
fn one_contenders_failure_costs_the_others_nothing() {
    let frames = vec![GpuFrame::upload(
        &GPU,
        &still_frame(flat_picture([15, 9], 0.5)),
        Formats::Engine,
    )];
    let config = Config::new([15, 9], OUTPUT_SIZE);
    let entries = [Some(7.0), None].map(|sharpness| {
        let mut upscaler =
            TimedUpscaler::new(&GPU, &PIPELINES, &config, TextureFormat::Rgba16Float)?;
        upscaler.sharpness = sharpness;
        Ok(Entry {
            contender: Box::new(upscaler),
            frames: frames.clone(),
        })
    });
    let timings = timing::time(&GPU, entries.into(), Duration::ZERO).unwrap();

    let timing = timings[1].as_ref().unwrap();
    assert!(timing.frames > 0 && !timing.passes.is_empty());
    assert!(timing.memory_mib * f64::from(1 << 20) >= config.memory().total_bytes as f64);
    let table = timing::table(&["bad".into(), "good".into()], &timings, &["good"]);
    assert!(
        table.contains("failed: sharpness") && table.contains("/ good"),
        "{table}"
    );
}
