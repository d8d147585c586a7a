//! The worked integration: how a renderer puts Subtexel between its scene and its tone mapping.

mod tone_map;

use subtexel::{Config, Error, Frame, Method, Pipelines, QualityMode, Timestamps, Upscaler};

use crate::render::targets;
use crate::{FrameOptions, Moment, Renderer, Scene, Targets, View};
pub use tone_map::{DynamicRange, Screen, ToneMapper};

/// How the picture gets to display size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upscaling {
    /// It is rendered at display size, with no jitter.
    Native,
    /// It is rendered at render size, with no jitter, and stretched.
    Bilinear,
    /// It is rendered at render size and upscaled.
    Subtexel(Method),
}

/// What a player may change on any frame, with no allocation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How the picture gets to display size.
    pub upscaling: Upscaling,
    /// From a [`QualityMode`], a slider or a [`subtexel::ResolutionController`].
    pub render_size: [u32; 2],
    /// From 0 to 1, or `None` for no sharpening.
    pub sharpness: Option<f32>,
    /// Multiplies the number of particles; 0 turns them off.
    pub particles: f32,
    /// Gives the upscaler the reactive mask.
    pub reactive_mask: bool,
}

impl Settings {
    /// The default method in `mode`, with no sharpening and no mask.
    pub fn new(mode: QualityMode, display_size: [u32; 2]) -> Self {
        Self {
            upscaling: Upscaling::Subtexel(Method::default()),
            render_size: mode.render_size(display_size),
            sharpness: None,
            particles: 1.0,
            reactive_mask: false,
        }
    }
}

/// A frame whose scene pass has been recorded.
#[derive(Clone, Copy, Debug)]
pub struct Drawn {
    /// The render size, jitter and mip bias that were used.
    pub view: View,
    settings: Settings,
    exposure: f32,
    reset: bool,
}

/// One camera's way to the screen. Each frame, call [`Self::draw_scene`], [`Self::upscale`] and
/// [`Self::present`], then draw the UI at display size.
pub struct Viewport {
    device: wgpu::Device,
    pipelines: Pipelines,
    upscaler: Upscaler,
    tone_mapper: ToneMapper,
    /// At display size, so that any render size fits.
    targets: Targets,
    upscaled: wgpu::Texture,
    previous: Option<Moment>,
    /// Counts the frames in the upscaler's history, and so selects the jitter.
    frames_upscaled: u32,
}

impl Viewport {
    /// Allocates everything for a display of `size` whose textures have `format`.
    pub fn new(
        device: &wgpu::Device,
        pipelines: &Pipelines,
        size: [u32; 2],
        format: wgpu::TextureFormat,
    ) -> Result<Self, Error> {
        Ok(Self {
            device: device.clone(),
            pipelines: pipelines.clone(),
            upscaler: Upscaler::new(pipelines, &Config::new(size, size))?,
            tone_mapper: ToneMapper::new(device, format),
            targets: Targets::new(device, size),
            upscaled: upscaled_texture(device, size),
            previous: None,
            frames_upscaled: 0,
        })
    }

    /// Follows a change of display size. After an error, as for size 0, nothing has changed.
    pub fn resize(&mut self, size: [u32; 2]) -> Result<(), Error> {
        if size != self.size() {
            self.upscaler = Upscaler::new(&self.pipelines, &Config::new(size, size))?;
            self.targets = Targets::new(&self.device, size);
            self.upscaled = upscaled_texture(&self.device, size);
            self.frames_upscaled = 0;
        }
        Ok(())
    }

    /// Says that the next frame has nothing to do with the last: a new shot or a new scene.
    pub fn cut(&mut self) {
        self.previous = None;
        self.frames_upscaled = 0;
    }

    /// Pass 1: the scene, jittered and with a mip bias, in the top left of the targets.
    pub fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        renderer: &mut Renderer,
        scene: &Scene,
        now: Moment,
        settings: Settings,
    ) -> Drawn {
        let size = self.size();
        // A render size may be left over from before a resize.
        let smallest = QualityMode::UltraPerformance.render_size(size);
        let render_size = [0, 1].map(|i| settings.render_size[i].clamp(smallest[i], size[i]));
        let view = match settings.upscaling {
            Upscaling::Native => View::native(size),
            Upscaling::Bilinear => View::native(render_size),
            Upscaling::Subtexel(_) => View::for_upscaling(render_size, size, self.frames_upscaled),
        };
        let options = FrameOptions {
            particles: settings.particles,
            ..FrameOptions::new(size)
        };
        let previous = self.previous.replace(now).unwrap_or(now);
        let frame = renderer.prepare(encoder, scene, [previous, now], options);
        renderer.draw(encoder, &frame, &view, &self.targets);
        Drawn {
            view,
            settings,
            exposure: scene.exposure,
            reset: self.frames_upscaled == 0,
        }
    }

    /// Pass 2: the upscale, in linear light. It records nothing if upscaling is off.
    pub fn upscale(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        drawn: &Drawn,
        timestamps: Option<Timestamps>,
    ) -> Result<(), Error> {
        let Upscaling::Subtexel(method) = drawn.settings.upscaling else {
            // The history misses this frame, so it is stale when upscaling comes back on.
            self.frames_upscaled = 0;
            return Ok(());
        };
        let Targets {
            color,
            depth,
            motion,
            reactive,
        } = &self.targets;
        let frame = Frame {
            render_size: drawn.view.size,
            jitter: drawn.view.jitter,
            reset: drawn.reset,
            reactive: drawn.settings.reactive_mask.then_some(reactive.into()),
            sharpness: drawn.settings.sharpness,
            timestamps,
            ..Frame::new(color, depth, motion, &self.upscaled)
        };
        self.upscaler.set_method(method);
        self.upscaler.encode(encoder, &frame)?;
        self.frames_upscaled = self.frames_upscaled.wrapping_add(1);
        Ok(())
    }

    /// Pass 3: tone map and blit. Call it alone to show a paused frame again.
    pub fn present(&self, encoder: &mut wgpu::CommandEncoder, drawn: &Drawn, screen: &Screen) {
        let (source, size) = match drawn.settings.upscaling {
            Upscaling::Subtexel(_) => (&self.upscaled, self.size()),
            Upscaling::Native | Upscaling::Bilinear => (&self.targets.color, drawn.view.size),
        };
        (self.tone_mapper).encode(encoder, source, size, drawn.exposure, screen);
    }

    /// The display size.
    pub fn size(&self) -> [u32; 2] {
        self.targets.size()
    }

    /// The upscaler, for its method, memory and pass names.
    pub fn upscaler(&self) -> &Upscaler {
        &self.upscaler
    }
}

fn upscaled_texture(device: &wgpu::Device, size: [u32; 2]) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::STORAGE_BINDING;
    device.create_texture(&targets::descriptor(
        "upscaled",
        size,
        Targets::COLOR,
        usage,
    ))
}
