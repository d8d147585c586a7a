//! Healthy captures from our renderer, and from the data set's.

use std::path::PathBuf;
use std::sync::LazyLock;

use subtexel_frames::{Gpu, InputFrame, Sequence};
use subtexel_scene::{Assets, Clip, ClipSettings, Habits, JitterSequence, Recorder, Scene};

use crate::faults::{Capture, Healthy};

pub const FRAMES: u32 = 16;
pub const OUTPUT_SIZE: [u32; 2] = [384, 216];
/// The renderer's motion and the same computed here differ by less, in pixels.
const ROUNDING: f32 = 0.03;

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());

pub fn data_folder() -> PathBuf {
    let folder = std::env::var_os("SUBTEXEL_DATA");
    folder.expect("SUBTEXEL_DATA must be set").into()
}

/// The showcase, through which the camera moves.
pub static HARBOUR: LazyLock<Healthy> = LazyLock::new(|| {
    render(
        &mut Recorder::new(&GPU),
        "showcase",
        0,
        &Assets::default(),
        plain_settings(),
    )
});

pub fn plain_settings() -> ClipSettings {
    ClipSettings {
        frames: FRAMES,
        references: 0,
        ..ClipSettings::new(OUTPUT_SIZE.map(|side| side / 2), OUTPUT_SIZE)
    }
}

pub fn record(recorder: &mut Recorder, scene: Scene, settings: ClipSettings) -> Capture {
    let clip = Clip::new(scene, settings);
    Capture {
        info: clip.info(),
        frames: recorder
            .frames(&clip)
            .map(|frame| frame.unwrap().0)
            .collect(),
    }
}

/// Renders a built-in scene, once as it should be and once with no jitter.
pub fn render(
    recorder: &mut Recorder,
    name: &str,
    seed: u64,
    assets: &Assets,
    settings: ClipSettings,
) -> Healthy {
    let scene = || Scene::named(name, seed, assets).unwrap();
    let capture = record(recorder, scene(), settings);
    let habits = Habits {
        jitter: JitterSequence::Halton(1),
        ..settings.habits
    };
    let unjittered = record(recorder, scene(), ClipSettings { habits, ..settings });
    let (scene, [width, height]) = (scene(), settings.output_size);
    let camera_motion =
        |(index, frame)| camera_motion(&scene, index, frame, width as f32 / height as f32);
    Healthy {
        name: format!("{name} {seed}"),
        unjittered: Some(unjittered.frames),
        camera_motion: Some((0..).zip(&capture.frames).map(camera_motion).collect()),
        capture,
    }
}

fn camera_motion(scene: &Scene, index: u32, frame: &InputFrame, aspect: f32) -> Vec<[f32; 2]> {
    let [before, now] = (scene.moments(index))
        .map(|moment| (moment.camera.projection(aspect) * moment.camera.view()).as_dmat4());
    let to_before = (before * now.inverse()).as_mat4();
    let [width, height] = frame.size().map(|side| side as usize);
    let pixel = |(pixel, (&depth, &motion)): (usize, (&f32, &[f32; 2]))| {
        let x = 2.0 * ((pixel % width) as f32 + 0.5 - frame.jitter[0]) / width as f32 - 1.0;
        let y = 1.0 - 2.0 * ((pixel / width) as f32 + 0.5 - frame.jitter[1]) / height as f32;
        let was = to_before.project_point3([x, y, depth].into());
        let still = [
            0.5 * (was.x - x) * width as f32,
            0.5 * (y - was.y) * height as f32,
        ];
        let moves = (still[0] - motion[0]).hypot(still[1] - motion[1]) > ROUNDING;
        if moves { still } else { motion }
    };
    frame
        .depth
        .iter()
        .zip(&frame.motion)
        .enumerate()
        .map(pixel)
        .collect()
}

/// Some frames of one of the data set's sequences.
pub fn read(name: &str, frames: std::ops::Range<usize>) -> Healthy {
    let sequence = Sequence::open(&data_folder().join("sequences").join(name)).unwrap();
    let mut capture = Capture::read(&sequence, frames.end);
    capture.frames.drain(..frames.start);
    let mut motion = capture
        .frames
        .iter()
        .flat_map(|frame| frame.motion.as_flattened());
    let is_still = motion.all(|motion| motion.abs() < ROUNDING);
    Healthy {
        name: format!("{name} {frames:?}"),
        unjittered: is_still.then(|| vec![capture.frames[0].clone(); frames.len()]),
        camera_motion: None,
        capture,
    }
}
