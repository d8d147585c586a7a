//! Captures from Bevy, and what the doctor makes of them.

use std::path::Path;

use bevy::prelude::*;
use bevy_subtexel::{Capture, CaptureFinished, Method};
use subtexel_frames::{Sequence, doctor};

use crate::{
    quality::{SECONDS_PER_FRAME, courtyard, courtyard_camera, orthographic},
    scene::Clock,
    stage::{Stage, performance},
};

const SIZE: UVec2 = uvec2(384, 216);
const FRAMES: u32 = 16;

/// Captures a camera, with `each_frame` before each frame, and waits for the outcome.
fn capture(
    stage: &mut Stage,
    camera: Entity,
    folder: &Path,
    each_frame: impl Fn(&mut Stage, u32),
) -> Result<usize, String> {
    stage.entity(camera).insert(Capture::new(folder, FRAMES));
    for frame in 1.. {
        each_frame(stage, frame);
        stage.run(1);
        assert!(!stage.entity(camera).contains::<Capture>());
        let mut messages = stage
            .app
            .world_mut()
            .resource_mut::<Messages<CaptureFinished>>();
        if let Some(finished) = messages.drain().next() {
            assert_eq!((finished.camera, &*finished.folder), (camera, folder));
            return finished.outcome;
        }
    }
    unreachable!()
}

#[test]
fn the_doctor_finds_nothing_wrong() {
    let mut stage = courtyard();
    let camera = courtyard_camera(&mut stage, SIZE, performance(Method::Temporal));
    for (name, projection, speed) in [
        ("moving", Projection::default(), 3.0),
        ("still", Projection::default(), 0.0),
        ("orthographic", orthographic(), 3.0),
    ] {
        stage.entity(camera).insert(projection);
        stage.app.insert_resource(Clock(0.0));
        stage.warm_up();
        // Kept, to look at when the test fails.
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("capture-{name}"));
        std::fs::remove_dir_all(&folder).ok();
        let saved = capture(&mut stage, camera, &folder, |stage, frame| {
            stage
                .app
                .insert_resource(Clock(frame as f32 * speed * SECONDS_PER_FRAME));
        });
        assert_eq!(saved, Ok(FRAMES as usize));

        let diagnosis = doctor::examine(&Sequence::open(&folder).unwrap()).unwrap();
        println!("{name}: {diagnosis}");
        assert!(diagnosis.findings.is_empty(), "{name}");
    }
}

#[test]
fn a_capture_that_cannot_be_made_says_why() {
    let mut stage = Stage::new(default(), |_| {});
    let camera = stage.camera(performance(Method::Temporal));
    let folder = tempfile::tempdir().unwrap();
    let outcome =
        |stage: &mut Stage, name| capture(stage, camera, &folder.path().join(name), |_, _| {});
    assert_eq!(outcome(&mut stage, "taken"), Ok(FRAMES as usize));
    let cause = outcome(&mut stage, "taken").unwrap_err();
    assert!(cause.contains("taken"), "{cause}");

    stage.entity(camera).insert(performance(Method::Spatial));
    let cause = outcome(&mut stage, "free").unwrap_err();
    assert!(cause.contains("spatial"), "{cause}");
}

#[test]
fn the_background_moves_as_the_camera_turns() {
    const RADIANS_PER_FRAME: f32 = 0.02;
    let mut stage = Stage::new(default(), |_| {});
    let camera = stage.camera((performance(Method::Temporal), Transform::IDENTITY));
    stage.warm_up();
    let folder = tempfile::tempdir().unwrap();
    let turn = |stage: &mut Stage, _| stage.get::<Transform>(camera).rotate_y(RADIANS_PER_FRAME);
    capture(&mut stage, camera, folder.path(), turn).unwrap();

    let frame = Sequence::open(folder.path())
        .unwrap()
        .read_input(3)
        .unwrap();
    let [width, height] = frame.size();
    let focal_length = 0.5 * height as f32 / ops::tan(0.5 * PerspectiveProjection::default().fov);
    for x in [0, width / 2, width - 1] {
        let now = x as f32 + 0.5 - 0.5 * width as f32;
        let before = focal_length * ops::tan(ops::atan(now / focal_length) - RADIANS_PER_FRAME);
        let motion = frame.motion[(height / 2 * width + x) as usize][0] * frame.motion_scale[0];
        assert!(
            (motion - (before - now)).abs() < 0.01,
            "{motion} for {}",
            before - now
        );
    }
}
