//! The fixed sequences that upscalers are scored on, and frames to time them on.
//!
//! Nothing here can have been fitted to by way of random captures: the seeds are ones that
//! `subtexel capture` refuses, and the assets are those of [`Split::HeldOut`].
//!
//! ```no_run
//! # fn main() -> anyhow::Result<()> {
//! use subtexel_scene::{Recorder, suite};
//!
//! let mut recorder = Recorder::new(&subtexel_frames::Gpu::new()?);
//! let assets = suite::assets(None)?;
//! for entry in suite::SEQUENCES {
//!     let clip = entry.clip(&assets)?;
//!     for frame in recorder.frames(&clip) {
//!         let (input, reference) = frame?;
//!     }
//! }
//! # Ok(()) }
//! ```

use std::path::Path;

use anyhow::Result;
use subtexel::QualityMode::{self, Balanced, NativeAa, Performance, Quality, UltraPerformance};
use subtexel_frames::{Gpu, GpuFrame};

use crate::scenes::random;
use crate::{
    Assets, Clip, ClipSettings, FrameOptions, Pace, Renderer, Scene, Shot, Split, Targets, View,
};

/// Seeds from here up belong to the suite.
pub const FIRST_RESERVED_SEED: u64 = 1 << 63;
/// The output size of every sequence.
pub const OUTPUT_SIZE: [u32; 2] = [512, 288];
/// The length of every sequence.
pub const FRAMES: u32 = 32;
/// How many of the last frames have references.
pub const REFERENCES: u32 = 6;
/// Samples a pixel in a reference.
pub const SAMPLES: u32 = 64;

/// Ten moving sequences, then three still ones.
pub const SEQUENCES: [Entry; 13] = [
    showcase("harbour-performance", Performance, 0, Pace::Typical),
    showcase("harbour-quality", Quality, 4, Pace::Fast),
    showcase("harbour-ultra", UltraPerformance, 7, Pace::Typical),
    yard("yard-native", NativeAa, 1, Pace::Typical),
    yard("yard-quality", Quality, 2, Pace::Typical),
    yard("yard-balanced", Balanced, 3, Pace::Typical),
    yard("yard-performance", Performance, 4, Pace::Typical),
    yard("yard-ultra", UltraPerformance, 5, Pace::Typical),
    yard("yard-drift", Balanced, 6, Pace::Drift),
    yard("yard-fast", Performance, 7, Pace::Fast),
    showcase("harbour-still", Performance, 1, Pace::Still),
    yard("yard-still-quality", Quality, 8, Pace::Still),
    yard("yard-still-ultra", UltraPerformance, 9, Pace::Still),
];

/// One sequence of the suite.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Unique in the suite.
    pub name: &'static str,
    /// What gives its render size.
    pub mode: QualityMode,
    pace: Pace,
    seed: u64,
    showcase: bool,
}

const fn yard(name: &'static str, mode: QualityMode, index: u64, pace: Pace) -> Entry {
    Entry {
        name,
        mode,
        pace,
        seed: FIRST_RESERVED_SEED + index,
        showcase: false,
    }
}

const fn showcase(name: &'static str, mode: QualityMode, index: u64, pace: Pace) -> Entry {
    Entry {
        showcase: true,
        ..yard(name, mode, index, pace)
    }
}

impl Entry {
    /// Whether nothing moves or changes.
    pub fn is_still(&self) -> bool {
        self.pace == Pace::Still
    }

    /// Builds the sequence's scene from what [`assets`] gave.
    pub fn clip(&self, assets: &HeldOutAssets) -> Result<Clip> {
        let scene = match self.showcase {
            true if self.is_still() => Scene::showcase(self.seed).still(0),
            true if self.pace == Pace::Fast => hurried(Scene::showcase(self.seed)),
            true => Scene::showcase(self.seed),
            false => random::build(self.seed, self.pace, false, &assets.0)?,
        };
        let settings = ClipSettings {
            frames: FRAMES,
            references: REFERENCES,
            samples: SAMPLES,
            ..ClipSettings::new(self.mode.render_size(OUTPUT_SIZE), OUTPUT_SIZE)
        };
        Ok(Clip::new(scene, settings))
    }
}

/// The showcase with its camera at a run.
fn hurried(mut scene: Scene) -> Scene {
    const HASTE: f32 = 5.0;
    let shot = scene.shots.remove(0);
    let camera = Box::new(move |time| (shot.camera)(time * HASTE));
    scene.shots.push(Shot { camera, ..shot });
    scene
}

/// Assets that training does not see.
pub struct HeldOutAssets(Assets);

/// The held-out part of `folder`. Without one, the suite is wholly procedural.
pub fn assets(folder: Option<&Path>) -> Result<HeldOutAssets> {
    let assets = folder.map(|folder| Assets::open(folder, Split::HeldOut));
    Ok(HeldOutAssets(assets.transpose()?.unwrap_or_default()))
}

/// The first `count` frames of the showcase in textures of their own, in the formats that games
/// use and with no mask. The rendering has been submitted when this returns.
pub fn showcase_frames(
    gpu: &Gpu,
    render_size: [u32; 2],
    output_size: [u32; 2],
    count: u32,
) -> Result<Vec<GpuFrame>> {
    ClipSettings::new(render_size, output_size).check(gpu)?;
    let (scene, options) = (Scene::showcase(0), FrameOptions::new(output_size));
    let mut renderer = Renderer::new(&gpu.device, &gpu.queue);
    let render = |index| {
        let (mut encoder, targets) = (gpu.encoder(), Targets::new(&gpu.device, render_size));
        let frame = renderer.prepare(&mut encoder, &scene, scene.moments(index), options);
        let view = View::for_upscaling(render_size, output_size, index);
        renderer.draw(&mut encoder, &frame, &view, &targets);
        gpu.queue.submit([encoder.finish()]);
        GpuFrame {
            jitter: view.jitter,
            ..GpuFrame::new(targets.color, targets.depth, targets.motion)
        }
    };
    Ok((0..count).map(render).collect())
}
