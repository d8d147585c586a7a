//! Rendering a scene as a sequence of upscaler inputs and references.

use anyhow::{Result, ensure};
use subtexel_frames::{DepthKind, Gpu, InputFrame, Picture, Readback, SequenceInfo};

use crate::{Camera, FrameOptions, Habits, Renderer, Scene, Supersampler, Targets};

/// The most samples that a reference may have.
pub const MAX_SAMPLES: u32 = 1024;

/// What to render of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipSettings {
    /// The size of the inputs.
    pub render_size: [u32; 2],
    /// The size to upscale to, and that of the references.
    pub output_size: [u32; 2],
    /// The length of the clip.
    pub frames: u32,
    /// How many of the last frames get a reference.
    pub references: u32,
    /// Samples a pixel in a reference.
    pub samples: u32,
    /// Departures from the conventions.
    pub habits: Habits,
}

impl ClipSettings {
    /// 32 conventional frames, each with a reference of 32 samples.
    pub fn new(render_size: [u32; 2], output_size: [u32; 2]) -> Self {
        Self {
            render_size,
            output_size,
            frames: 32,
            references: u32::MAX,
            samples: 32,
            habits: Habits::default(),
        }
    }

    /// Refuses settings that `gpu` cannot render.
    pub fn check(&self, gpu: &Gpu) -> Result<()> {
        let limits = gpu.device.limits();
        for size @ [width, height] in [self.output_size, self.render_size] {
            subtexel_frames::check_size(size)?;
            let row_bytes = (u64::from(width) * 16).next_multiple_of(256);
            ensure!(
                width.max(height) <= limits.max_texture_dimension_2d
                    && row_bytes * u64::from(height) <= limits.max_buffer_size,
                "the size {width}x{height} is too large for {}",
                gpu.name()
            );
        }
        let samples = self.samples;
        let allowed = (1..=MAX_SAMPLES).contains(&samples);
        ensure!(
            allowed,
            "a reference needs 1 to {MAX_SAMPLES} samples, not {samples}"
        );
        Ok(())
    }
}

/// A scene and how to render it.
pub struct Clip {
    scene: Scene,
    settings: ClipSettings,
}

impl Clip {
    /// Restyles `scene` as the settings' habits ask.
    pub fn new(mut scene: Scene, settings: ClipSettings) -> Self {
        settings.habits.restyle(&mut scene);
        Self { scene, settings }
    }

    /// What is rendered.
    pub fn settings(&self) -> &ClipSettings {
        &self.settings
    }

    /// What holds for every frame.
    pub fn info(&self) -> SequenceInfo {
        SequenceInfo {
            output_size: self.settings.output_size,
            depth: DepthKind::Reversed,
            camera: Some(subtexel_frames::Camera {
                near: Camera::NEAR,
                far: None,
                fov_y: self.scene.moments(0)[1].camera.fov_y,
            }),
        }
    }
}

/// Renders clips, keeping its pipelines and textures from one to the next.
pub struct Recorder {
    gpu: Gpu,
    renderer: Renderer,
    targets: Option<Targets>,
    supersampler: Option<Supersampler>,
}

impl Recorder {
    /// A recorder on `gpu`.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            renderer: Renderer::new(&gpu.device, &gpu.queue),
            targets: None,
            supersampler: None,
        }
    }

    /// Each frame of `clip` in turn, with its reference if it has one.
    pub fn frames<'a>(
        &'a mut self,
        clip: &'a Clip,
    ) -> impl Iterator<Item = Result<(InputFrame, Option<Picture>)>> + 'a {
        (0..clip.settings.frames).map(move |index| self.start(clip, index)?.finish())
    }

    /// Submits the frame numbered `index` and returns without waiting for it.
    pub fn start(&mut self, clip: &Clip, index: u32) -> Result<PendingFrame> {
        let (Clip { scene, settings }, gpu) = (clip, &self.gpu);
        settings.check(gpu)?;
        let (render_size, output_size) = (settings.render_size, settings.output_size);
        self.targets.take_if(|old| old.size() != render_size);
        self.supersampler.take_if(|old| old.size() != output_size);
        let targets = (self.targets).get_or_insert_with(|| Targets::new(&gpu.device, render_size));

        let mut encoder = gpu.encoder();
        let options = FrameOptions {
            soft_shadows: settings.habits.dithered_shadows,
            ..FrameOptions::new(output_size)
        };
        let frame = (self.renderer).prepare(&mut encoder, scene, scene.moments(index), options);
        let view = settings.habits.view(render_size, output_size, index);
        self.renderer.draw(&mut encoder, &frame, &view, targets);
        let reference = (index.saturating_add(settings.references) >= settings.frames).then(|| {
            let create = || Supersampler::new(&gpu.device, output_size);
            let supersampler = self.supersampler.get_or_insert_with(create);
            supersampler.render(&mut encoder, &self.renderer, &frame, settings.samples)
        });
        gpu.queue.submit([encoder.finish()]);

        let reactive = settings.habits.reactive_mask.then_some(&targets.reactive);
        Ok(PendingFrame {
            color: gpu.start_read(&targets.color)?,
            depth: gpu.start_read(&targets.depth)?,
            motion: gpu.start_read(&targets.motion)?,
            reactive: reactive.map(|mask| gpu.start_read(mask)).transpose()?,
            reference: reference.map(|mean| gpu.start_read(mean)).transpose()?,
            jitter: view.jitter,
            reset: scene.resets_on(index),
        })
    }
}

/// A frame on its way back from the GPU. It may be finished on another thread.
pub struct PendingFrame {
    color: Readback,
    depth: Readback,
    motion: Readback,
    reactive: Option<Readback>,
    reference: Option<Readback>,
    jitter: [f32; 2],
    reset: bool,
}

impl PendingFrame {
    /// Waits for the frame and, if it has one, its reference.
    pub fn finish(self) -> Result<(InputFrame, Option<Picture>)> {
        let opaque = |readback: Readback| -> Result<Picture> {
            let mut picture = readback.picture()?;
            picture.pixels.iter_mut().for_each(|pixel| pixel[3] = 1.0);
            Ok(picture)
        };
        let motion = self.motion.values()?.as_chunks().0.to_vec();
        let input = InputFrame {
            reactive: self.reactive.map(Readback::values).transpose()?,
            jitter: self.jitter,
            reset: self.reset,
            ..InputFrame::new(opaque(self.color)?, self.depth.values()?, motion)
        };
        Ok((input, self.reference.map(opaque).transpose()?))
    }
}
