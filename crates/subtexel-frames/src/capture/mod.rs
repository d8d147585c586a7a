//! Saving the frames of a running program as a sequence.
//!
//! ```no_run
//! # fn key_pressed(upscaler: &mut subtexel::Upscaler) -> anyhow::Result<()> {
//! let capture = subtexel_frames::capture::start(upscaler, "capture", 16)?;
//! // Go on encoding and submitting frames until `capture.is_finished()`. Then:
//! println!("{} frames were saved", capture.finish()?.frames);
//! # Ok(()) }
//! ```
//!
//! The inputs are copied in the program's own encoder, and written by another thread, so the
//! program neither submits nor waits for a capture's sake.

mod copier;
mod shot;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::JoinHandle;

use anyhow::{Context, Result, ensure};
use subtexel::{Observation, Observer, Upscaler};

use self::copier::Copier;
use self::shot::Shot;
use crate::manifest::SequenceInfo;
use crate::sequence_writer::{ClaimedFolder, SequenceWriter};

/// How much memory frames may hold while they wait for the disk, unless another limit is given.
/// A pixel takes 24 bytes, and 4 more for alpha or a mask, so this is 43 frames of 1920×1080.
pub const DEFAULT_MEMORY_LIMIT: u64 = 2 << 30;
/// The most frames in one capture.
pub const MAX_FRAMES: u32 = 10_000;

/// Saves the next `frames` frames of `upscaler` as a sequence in `folder`.
///
/// The first of them forgets the history, so that a replay gives the very same pixels. A folder
/// that already holds a sequence is refused.
pub fn start(upscaler: &mut Upscaler, folder: impl AsRef<Path>, frames: u32) -> Result<Capture> {
    start_within(upscaler, folder, frames, DEFAULT_MEMORY_LIMIT)
}

/// The same as [`start`], with another limit than [`DEFAULT_MEMORY_LIMIT`], in bytes.
///
/// If the disk falls that far behind, the capture ends early, with an error.
pub fn start_within(
    upscaler: &mut Upscaler,
    folder: impl AsRef<Path>,
    frames: u32,
    memory_limit: u64,
) -> Result<Capture> {
    ensure!(
        (1..=MAX_FRAMES).contains(&frames),
        "a capture has 1 to {MAX_FRAMES} frames, not {frames}"
    );
    // The program may change its working directory before the last file is written.
    let folder = std::path::absolute(folder).context("cannot use that name for a folder")?;
    let claimed = ClaimedFolder::new(&folder)?;
    let (sender, shots) = channel();
    let shared = Arc::new(Shared {
        sender: Mutex::new(Some(sender)),
        ..Shared::default()
    });
    let writer = std::thread::Builder::new().name("subtexel capture".into());
    let writer = writer.spawn({
        let shared = shared.clone();
        move || {
            let outcome = write(claimed, folder, shots, &shared);
            if let (Err(error), true) = (&outcome, shared.is_unwatched.load(Ordering::Acquire)) {
                log::warn!("{error:#}");
            }
            outcome
        }
    })?;
    upscaler.observe(Watcher {
        shared: shared.clone(),
        copier: None,
        frames_left: frames,
        memory_limit,
    });
    Ok(Capture {
        shared,
        writer: Some(writer),
    })
}

/// A capture in progress. If this is dropped the capture goes on, and a failure is logged.
///
/// The sequence is complete only once it has finished, so do not end the program before.
#[derive(Debug)]
pub struct Capture {
    shared: Arc<Shared>,
    writer: Option<JoinHandle<Result<Captured>>>,
}

/// A sequence that was saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Captured {
    /// Its folder.
    pub folder: PathBuf,
    /// Its length. That is less than was asked for if [`Capture::finish`] came first, or if the
    /// upscaler was dropped.
    pub frames: usize,
}

impl Capture {
    /// Whether the capture is saved or has failed, so that [`Self::finish`] returns at once.
    ///
    /// Frames come back from the GPU as the program submits later ones, or polls its device.
    pub fn is_finished(&self) -> bool {
        self.writer.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Takes no more frames, and waits until those that were submitted are saved.
    ///
    /// After an error the frames before it are still a whole sequence, and the message says so.
    pub fn finish(mut self) -> Result<Captured> {
        self.shared.sender().take();
        if let Some(device) = self.shared.device.get().filter(|_| !self.is_finished()) {
            // If the GPU is lost, the frames fail to come back, which the writer reports.
            device.poll(wgpu::PollType::wait_indefinitely()).ok();
        }
        self.shared.is_drained.store(true, Ordering::Release);
        let writer = self.writer.take().expect("only this takes the writer");
        (writer.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Capture {
    fn drop(&mut self) {
        self.shared.is_unwatched.store(true, Ordering::Release);
        let finished = self.writer.take().filter(JoinHandle::is_finished);
        if let Some(Ok(Err(error))) = finished.map(JoinHandle::join) {
            log::warn!("{error:#}");
        }
    }
}

/// What the program's thread, the writer and the handle share.
#[derive(Debug, Default)]
struct Shared {
    /// Taken away to end the capture.
    sender: Mutex<Option<Sender<Result<Shot>>>>,
    device: OnceLock<wgpu::Device>,
    /// Held by frames that are not written yet.
    bytes: AtomicU64,
    /// Everything that was submitted has run.
    is_drained: AtomicBool,
    /// The handle is gone.
    is_unwatched: AtomicBool,
}

impl Shared {
    fn sender(&self) -> MutexGuard<'_, Option<Sender<Result<Shot>>>> {
        self.sender.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The part that lives in the upscaler.
struct Watcher {
    shared: Arc<Shared>,
    /// Made for the first frame.
    copier: Option<Copier>,
    frames_left: u32,
    memory_limit: u64,
}

impl Watcher {
    fn shoot(&mut self, seen: Observation) -> Result<Shot> {
        let bytes = Shot::bytes_for(seen.config, seen.frame);
        ensure!(
            self.shared.bytes.fetch_add(bytes, Ordering::AcqRel) + bytes <= self.memory_limit,
            "frames that wait for the disk would hold more than the limit of {} MiB; capture \
             fewer or smaller frames, slow the program down, or raise the limit",
            self.memory_limit >> 20
        );
        self.shared.device.get_or_init(|| seen.device.clone());
        let copier = self.copier.get_or_insert_with(|| Copier::new(seen.device));
        Shot::take(copier, seen.encoder, seen.config, seen.frame)
    }
}

impl Observer for Watcher {
    fn wants_reset(&self) -> bool {
        self.copier.is_none() && self.shared.sender().is_some()
    }

    fn observe(&mut self, seen: Observation<'_>) -> ControlFlow<()> {
        let Some(sender) = self.shared.sender().clone() else {
            return ControlFlow::Break(());
        };
        let shot = self.shoot(seen);
        self.frames_left -= 1;
        let is_last = self.frames_left == 0 || shot.is_err();
        match sender.send(shot).is_err() || is_last {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.shared.sender().take();
    }
}

/// Writes frames until there are no more or one fails, and then the manifest.
fn write(
    claimed: ClaimedFolder,
    folder: PathBuf,
    shots: Receiver<Result<Shot>>,
    shared: &Shared,
) -> Result<Captured> {
    let nothing = || format!("nothing was captured in {}", folder.display());
    let first = shots.recv().ok().context("no frame was encoded").flatten();
    let first = first.with_context(nothing)?;
    let info = SequenceInfo {
        output_size: first.output_size,
        depth: first.config.depth.into(),
        camera: None,
    };
    let mut writer = SequenceWriter::exact(claimed, info, first.config.max_output_size);
    let mut frames = 0;
    let written = [Ok(first)].into_iter().chain(shots).try_for_each(|shot| {
        let shot = shot?;
        let bytes = shot.bytes;
        writer.push(&shot.develop(&shared.is_drained)?, None)?;
        shared.bytes.fetch_sub(bytes, Ordering::AcqRel);
        frames += 1;
        anyhow::Ok(())
    });
    if frames == 0 {
        return written
            .with_context(nothing)
            .map(|()| Captured { folder, frames });
    }
    writer.finish()?;
    let cut_short = || {
        format!(
            "the capture in {} ends after {frames} frames",
            folder.display()
        )
    };
    written.with_context(cut_short)?;
    Ok(Captured { folder, frames })
}
