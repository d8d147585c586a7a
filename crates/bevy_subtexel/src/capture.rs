//! Saves a camera's frames as a sequence, for `subtexel doctor`, `compare` and `upscale`.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
};

use bevy::prelude::*;
use subtexel::Upscaler;
use subtexel_frames::capture;

use crate::upscale::History;

/// Saves the next frames that this camera upscales, with a temporal method, as a sequence.
///
/// The component removes itself when the capture starts, and [`CaptureFinished`] follows.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Capture {
    /// Where to save it. A folder that already holds a sequence is refused.
    pub folder: PathBuf,
    /// How many frames to save. The doctor wants 12 or more.
    pub frames: u32,
}

impl Capture {
    /// A capture of `frames` frames in `folder`.
    pub fn new(folder: impl Into<PathBuf>, frames: u32) -> Self {
        Self {
            folder: folder.into(),
            frames,
        }
    }
}

/// A [`Capture`] is on disk, or has failed. Either is logged too.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
pub struct CaptureFinished {
    /// The camera that had the component.
    pub camera: Entity,
    /// The folder that was asked for.
    pub folder: PathBuf,
    /// How many frames were saved, or what went wrong. A resize ends a capture early.
    pub outcome: Result<usize, String>,
}

struct Started {
    camera: Entity,
    folder: PathBuf,
    capture: Result<capture::Capture, String>,
}

/// The render world adds to these, and the main world sees them finish.
#[derive(Resource, Clone, Default)]
struct Running(Arc<Mutex<Vec<Started>>>);

/// A capture on its way to the camera's upscaler.
pub(crate) struct Request {
    camera: Entity,
    capture: Capture,
    running: Running,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<CaptureFinished>()
        .init_resource::<Running>()
        .add_systems(PreUpdate, report_finished);
}

/// Moves a main-world camera's [`Capture`], if it has one, to its view.
pub(crate) fn hand_over(main: &mut World, camera: Entity, view: &mut EntityWorldMut) {
    if let Some(mut history) = view.get_mut::<History>()
        && history.capture.is_none()
        && let Some(capture) = main.entity_mut(camera).take::<Capture>()
    {
        history.capture = Some(Request {
            camera,
            capture,
            running: main.resource::<Running>().clone(),
        });
    }
}

impl Request {
    pub fn start(self, upscaler: &mut Upscaler) {
        let Capture { folder, frames } = self.capture;
        let capture = capture::start(upscaler, &folder, frames);
        self.running.0.lock().unwrap().push(Started {
            camera: self.camera,
            folder,
            capture: capture.map_err(|error| format!("{error:#}")),
        });
    }
}

fn report_finished(running: Res<Running>, mut finished: MessageWriter<CaptureFinished>) {
    let is_over = |started: &mut Started| {
        (started.capture.as_ref()).map_or(true, capture::Capture::is_finished)
    };
    for started in running.0.lock().unwrap().extract_if(.., is_over) {
        let Started {
            camera,
            folder,
            capture,
        } = started;
        let outcome = capture.and_then(|capture| match capture.finish() {
            Ok(captured) => Ok(captured.frames),
            Err(error) => Err(format!("{error:#}")),
        });
        match &outcome {
            Ok(frames) => info!(
                "Subtexel on {camera}: saved {frames} frames in {}",
                folder.display()
            ),
            Err(cause) => warn!("Subtexel on {camera}: the capture failed: {cause}"),
        }
        finished.write(CaptureFinished {
            camera,
            folder,
            outcome,
        });
    }
}
