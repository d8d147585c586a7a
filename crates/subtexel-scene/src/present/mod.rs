//! The worked integration. A temporal method goes between the scene and its tone mapping, and the
//! spatial one after tone mapping and anti-aliasing.

mod anti_alias;
mod tone_map;

use subtexel::{
    ColorSpace, Config, DebugView, Error, Frame, Method, Pipelines, QualityMode, Timestamps,
    Upscaler,
};

use crate::render::targets;
use crate::{FrameOptions, Moment, Renderer, Scene, Targets, View};
use anti_alias::AntiAliaser;
pub use tone_map::{DynamicRange, Screen};
use tone_map::{Source, ToneMapper};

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

impl Upscaling {
    /// Whether it accumulates jittered frames.
    pub fn is_temporal(self) -> bool {
        matches!(self, Self::Subtexel(method) if method.is_temporal())
    }
}

/// What a player may change on any frame. Only a change of method can allocate.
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
    /// What a temporal method shows in place of its result.
    pub debug_view: Option<DebugView>,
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
            debug_view: None,
        }
    }
}

/// A frame whose scene pass has been recorded.
#[derive(Clone, Copy, Debug)]
pub struct Drawn {
    /// The render size, jitter and mip bias that were used.
    pub view: View,
    settings: Settings,
    /// `None` once the picture is tone mapped.
    exposure: Option<f32>,
    reset: bool,
}

/// One camera's way to the screen. Each frame, call [`Self::draw_scene`], [`Self::upscale`] and
/// [`Self::present`], then draw the UI at display size.
pub struct Viewport {
    device: wgpu::Device,
    pipelines: Pipelines,
    /// For linear light.
    temporal: Upscaler,
    /// For sRGB. It holds no history.
    spatial: Upscaler,
    is_spatial: bool,
    tone_mapper: ToneMapper,
    early_tone_mapper: ToneMapper,
    anti_aliaser: AntiAliaser,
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
        let [temporal, spatial] = upscalers(pipelines, size)?;
        Ok(Self {
            device: device.clone(),
            pipelines: pipelines.clone(),
            temporal,
            spatial,
            is_spatial: false,
            early_tone_mapper: ToneMapper::to_srgb_in_floats(device),
            anti_aliaser: AntiAliaser::new(device),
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
            [self.temporal, self.spatial] = upscalers(&self.pipelines, size)?;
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

    /// Pass 1: the scene, jittered and with a mip bias, in the top left of the targets. For the
    /// spatial method it has no jitter, and is tone mapped and anti-aliased.
    pub fn draw_scene(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        renderer: &mut Renderer,
        scene: &Scene,
        now: Moment,
        mut settings: Settings,
    ) -> Drawn {
        if let Upscaling::Subtexel(method) = &mut settings.upscaling {
            // Another may run in its place. Choosing the spatial method frees the history.
            self.temporal.set_method(*method);
            *method = self.temporal.method();
        }
        self.is_spatial = settings.upscaling == Upscaling::Subtexel(Method::Spatial);
        let size = self.size();
        // A render size may be left over from before a resize.
        let smallest = QualityMode::UltraPerformance.render_size(size);
        let render_size = [0, 1].map(|i| settings.render_size[i].clamp(smallest[i], size[i]));
        let view = match settings.upscaling {
            Upscaling::Native => View::native(size),
            Upscaling::Bilinear => View::native(render_size),
            Upscaling::Subtexel(method) if self.is_spatial => View {
                mip_bias: method.mip_bias(render_size, size),
                ..View::native(render_size)
            },
            Upscaling::Subtexel(_) => View::for_upscaling(render_size, size, self.frames_upscaled),
        };
        let options = FrameOptions {
            particles: settings.particles,
            ..FrameOptions::new(size)
        };
        let previous = self.previous.replace(now).unwrap_or(now);
        let frame = renderer.prepare(encoder, scene, [previous, now], options);
        renderer.draw(encoder, &frame, &view, &self.targets);
        let shows_debug_view = settings.upscaling.is_temporal() && settings.debug_view.is_some();
        let mut exposure = Some(if shows_debug_view {
            1.0
        } else {
            scene.exposure
        });
        if self.is_spatial {
            self.finish_for_spatial(encoder, render_size, exposure.take());
        }
        Drawn {
            view,
            settings,
            exposure,
            reset: self.frames_upscaled == 0,
        }
    }

    /// Leaves anti-aliased sRGB in the colour target, by way of the texture that is upscaled into.
    fn finish_for_spatial(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        size: [u32; 2],
        exposure: Option<f32>,
    ) {
        let (texture, between) = (&self.targets.color, &self.upscaled);
        let source = Source {
            texture,
            size,
            exposure,
        };
        (self.early_tone_mapper).encode(encoder, source, &Screen::new(between), size);
        self.anti_aliaser.encode(encoder, [between, texture], size);
    }

    /// Pass 2: the upscale. It records nothing if upscaling is off.
    pub fn upscale(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        drawn: &Drawn,
        timestamps: Option<Timestamps>,
    ) -> Result<(), Error> {
        let Targets {
            color,
            depth,
            motion,
            reactive,
        } = &self.targets;
        let plain = Frame {
            render_size: drawn.view.size,
            sharpness: drawn.settings.sharpness,
            timestamps,
            ..Frame::spatial(color, &self.upscaled)
        };
        if !drawn.settings.upscaling.is_temporal() {
            // The history misses this frame, so it is stale when a temporal method comes back.
            self.frames_upscaled = 0;
            return match self.is_spatial {
                true => self.spatial.encode(encoder, &plain),
                false => Ok(()),
            };
        }
        let frame = Frame {
            depth: Some(depth.into()),
            motion: Some(motion.into()),
            jitter: drawn.view.jitter,
            reset: drawn.reset,
            reactive: drawn.settings.reactive_mask.then_some(reactive.into()),
            debug_view: drawn.settings.debug_view,
            ..plain
        };
        self.temporal.encode(encoder, &frame)?;
        self.frames_upscaled = self.frames_upscaled.wrapping_add(1);
        Ok(())
    }

    /// Pass 3: tone map and blit. Call it alone to show a paused frame again.
    pub fn present(&self, encoder: &mut wgpu::CommandEncoder, drawn: &Drawn, screen: &Screen) {
        let (texture, size) = match drawn.settings.upscaling {
            Upscaling::Subtexel(_) => (&self.upscaled, self.size()),
            Upscaling::Native | Upscaling::Bilinear => (&self.targets.color, drawn.view.size),
        };
        let source = Source {
            texture,
            size,
            exposure: drawn.exposure,
        };
        let whole = [screen.texture.width(), screen.texture.height()];
        self.tone_mapper.encode(encoder, source, screen, whole);
    }

    /// The display size.
    pub fn size(&self) -> [u32; 2] {
        self.targets.size()
    }

    /// The upscaler of the frame drawn last, for its memory and pass names, a dump or a capture.
    pub fn upscaler(&mut self) -> &mut Upscaler {
        match self.is_spatial {
            true => &mut self.spatial,
            false => &mut self.temporal,
        }
    }
}

/// The temporal one, and the spatial one.
fn upscalers(pipelines: &Pipelines, size: [u32; 2]) -> Result<[Upscaler; 2], Error> {
    let temporal = Config::new(size, size);
    let spatial = Config {
        method: Method::Spatial,
        color_space: ColorSpace::Srgb,
        ..temporal.clone()
    };
    Ok([
        Upscaler::new(pipelines, &temporal)?,
        Upscaler::new(pipelines, &spatial)?,
    ])
}

fn upscaled_texture(device: &wgpu::Device, size: [u32; 2]) -> wgpu::Texture {
    let usage = wgpu::TextureUsages::STORAGE_BINDING | wgpu::TextureUsages::RENDER_ATTACHMENT;
    device.create_texture(&targets::descriptor(
        "upscaled",
        size,
        Targets::COLOR,
        usage,
    ))
}
