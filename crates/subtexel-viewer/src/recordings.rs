//! Dumps of one frame's settings, and captures of several frames' inputs.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::mpsc,
};

use anyhow::Result;
use subtexel::{Diagnostics, Upscaler};
use subtexel_frames::capture::{self, Capture};

use crate::files::{claim_name, write_new};

const CAPTURED_FRAMES: u32 = 16;

/// The dumps and the capture being saved to one folder.
pub struct Recordings {
    folder: PathBuf,
    dumps: (mpsc::Sender<Diagnostics>, mpsc::Receiver<Diagnostics>),
    capture: Option<Capture>,
}

impl Recordings {
    /// The folder is created with the first file.
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            dumps: mpsc::channel(),
            capture: None,
        }
    }

    /// Dumps the upscaler's next frame.
    pub fn dump(&self, upscaler: &mut Upscaler) {
        let sender = self.dumps.0.clone();
        // Nobody listens once the viewer is closing.
        upscaler.dump(move |diagnostics| drop(sender.send(diagnostics)));
    }

    /// Starts to capture the upscaler's next frames, and says so.
    pub fn capture(&mut self, upscaler: &mut Upscaler) -> Result<String> {
        if self.capture.is_some() {
            return Ok("The last capture is still being saved".into());
        }
        let (folder, ()) = claim_name(&self.folder, "-capture", |path| fs::create_dir(path))?;
        self.capture = Some(capture::start(upscaler, folder, CAPTURED_FRAMES)?);
        Ok(format!("Capturing {CAPTURED_FRAMES} frames"))
    }

    /// What has been saved since the last call. With `stop`, a capture ends with what it has.
    pub fn finished(&mut self, stop: bool) -> Vec<Result<PathBuf>> {
        let dumps = self.dumps.1.try_iter();
        let dumps = dumps.map(|diagnostics| save(&self.folder, &diagnostics));
        let capture = (self.capture).take_if(|capture| stop || capture.is_finished());
        let captured = capture.map(|capture| Ok(capture.finish()?.folder));
        dumps.chain(captured).collect()
    }
}

fn save(folder: &Path, diagnostics: &Diagnostics) -> Result<PathBuf> {
    eprintln!("{diagnostics}");
    write_new(folder, ".json", diagnostics.to_json().as_bytes())
}
