//! Plays a scene through an upscaler, as an engine would.
//!
//! Lavapipe spends seconds compiling a shader anew for each mix of texture formats, and of sides
//! that are powers of two or not. So a rig pads its textures to powers of two, unless it is `exact`.

use super::*;

pub const SIZE: [u32; 2] = [64, 64];
pub const SETTLING_FRAMES: u32 = 64;

/// The default settings at a ratio of 2.
pub fn config(method: Method, output_size: [u32; 2]) -> Config {
    let render_size = QualityMode::Performance.render_size(output_size);
    Config {
        method,
        ..Config::new(render_size, output_size)
    }
}

/// A rendered frame, still on the CPU.
pub struct Shot {
    pub size: [u32; 2],
    pub jitter: [f32; 2],
    pub color: Vec<[f32; 4]>,
    pub depth: Vec<f32>,
    pub motion_size: [u32; 2],
    pub motion: Vec<[f32; 2]>,
    pub mask: Vec<f32>,
}

/// A rendered frame on the GPU.
pub struct Inputs {
    render_size: [u32; 2],
    output_size: [u32; 2],
    pub jitter: [f32; 2],
    pub color: wgpu::Texture,
    pub depth: wgpu::Texture,
    pub motion: wgpu::Texture,
    pub mask: wgpu::Texture,
}

impl Inputs {
    pub fn frame<'a>(&'a self, output: &'a wgpu::Texture) -> Frame<'a> {
        Frame {
            jitter: self.jitter,
            render_size: self.render_size,
            output_size: self.output_size,
            ..Frame::new(&self.color, &self.depth, &self.motion, output)
        }
    }
}

pub struct Rig {
    pub gpu: Gpu,
    pub upscaler: Upscaler,
    pub render_size: [u32; 2],
    pub output_size: [u32; 2],
    pub output: wgpu::Texture,
    /// From a rectangle's side to its texture's.
    pad: fn(u32) -> u32,
    /// The number of the next frame.
    pub index: u32,
}

impl Rig {
    pub fn new(method: Method, output_size: [u32; 2]) -> Self {
        Self::with(&config(method, output_size))
    }

    pub fn with(config: &Config) -> Self {
        Self::on(gpu(), &SHARED.pipelines, config)
    }

    pub fn on(gpu: &Gpu, pipelines: &Pipelines, config: &Config) -> Self {
        Self::padded(gpu, pipelines, config, u32::next_power_of_two)
    }

    /// With textures and a history of just the config's sizes.
    pub fn exact(config: &Config) -> Self {
        Self::padded(gpu(), &SHARED.pipelines, config, |side| side)
    }

    fn padded(gpu: &Gpu, pipelines: &Pipelines, config: &Config, pad: fn(u32) -> u32) -> Self {
        let padded = Config {
            max_render_size: config.max_render_size.map(pad),
            max_output_size: config.max_output_size.map(pad),
            ..config.clone()
        };
        Self {
            gpu: gpu.clone(),
            upscaler: Upscaler::new(pipelines, &padded).unwrap(),
            render_size: config.max_render_size,
            output_size: config.max_output_size,
            output: gpu.output_texture(padded.max_output_size, Format::Rgba16Float),
            pad,
            index: 0,
        }
    }

    /// Upscales into a new texture from now on.
    pub fn retarget(&mut self, format: Format, usage: Usages) -> &mut Self {
        let usage = usage | Usages::TEXTURE_BINDING | Usages::COPY_SRC;
        self.output = self
            .gpu
            .texture("output", self.output_size.map(self.pad), format, usage);
        self
    }

    pub fn jitter(&self, index: u32) -> [f32; 2] {
        self.upscaler
            .method()
            .jitter(index, self.render_size, self.output_size)
    }

    /// Renders the next frame, stored as the upscaler's config says.
    pub fn shoot(&mut self, scene: &impl Scene) -> Shot {
        let config = self.upscaler.config();
        let (size, output_size) = (self.render_size, self.output_size);
        let jitter = self.jitter(self.index);
        let sample = |grid: [u32; 2], jitter: [f32; 2]| -> Vec<Surface> {
            let scale = [0, 1].map(|i| output_size[i] as f32 / grid[i] as f32);
            let position =
                |texel: [u32; 2]| [0, 1].map(|i| (texel[i] as f32 + 0.5 - jitter[i]) * scale[i]);
            let surfaces = texels(grid).map(|texel| scene(position(texel), self.index));
            surfaces.collect()
        };
        let surfaces = sample(size, jitter);
        let (motion_size, moved) = match config.motion_size {
            MotionSize::Render => (size, surfaces.clone()),
            MotionSize::Output => (output_size, sample(output_size, [0.0; 2])),
        };
        let last_jitter = match config.motion_has_jitter {
            true => self.jitter(self.index.saturating_sub(1)),
            false => jitter,
        };
        let motion = |surface: &Surface| {
            let scale = |i: usize| size[i] as f32 / output_size[i] as f32;
            [0, 1].map(|i| last_jitter[i] - jitter[i] - surface.velocity[i] * scale(i))
        };
        let depth = |surface: &Surface| match config.depth {
            DepthMode::Standard => 1.0 - 1.0 / surface.distance,
            DepthMode::Reversed => 1.0 / surface.distance,
            DepthMode::Linear => surface.distance,
        };
        let color = |surface: &Surface| surface.map(|x| encoded(x, config.color_space)).color;
        self.index += 1;
        Shot {
            size,
            jitter,
            color: surfaces.iter().map(color).collect(),
            depth: surfaces.iter().map(depth).collect(),
            motion_size,
            motion: moved.iter().map(motion).collect(),
            mask: surfaces.iter().map(|surface| surface.mask).collect(),
        }
    }

    pub fn upload(&self, shot: &Shot) -> Inputs {
        let upload = |size: [u32; 2], format: Format, values: &[f32]| {
            let (padded, components) = (size.map(self.pad), u32::from(format.components()));
            let [row, padded_row] = [size, padded].map(|[width, _]| (width * components) as usize);
            let mut texels = vec![f32::NAN; padded_row * padded[1] as usize];
            for (to, from) in texels.chunks_mut(padded_row).zip(values.chunks(row)) {
                to[..row].copy_from_slice(from);
            }
            self.gpu.upload("input", padded, format, &texels)
        };
        Inputs {
            render_size: shot.size,
            output_size: self.output_size,
            jitter: shot.jitter,
            color: upload(shot.size, Format::Rgba32Float, shot.color.as_flattened()),
            depth: upload(shot.size, Format::R32Float, &shot.depth),
            motion: upload(
                shot.motion_size,
                Format::Rg32Float,
                shot.motion.as_flattened(),
            ),
            mask: upload(shot.size, Format::R32Float, &shot.mask),
        }
    }

    pub fn render(&mut self, scene: &impl Scene) -> Inputs {
        let shot = self.shoot(scene);
        self.upload(&shot)
    }

    pub fn submit(&mut self, frame: &Frame<'_>) {
        let mut encoder = self.gpu.encoder();
        self.upscaler.encode(&mut encoder, frame).unwrap();
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Upscales `inputs` into the rig's output, after `edit` has had its way with the frame.
    pub fn upscale(&mut self, inputs: &Inputs, edit: impl Edit) -> &mut Self {
        let output = self.output.clone();
        let mut frame = inputs.frame(&output);
        edit(&mut frame, inputs);
        self.submit(&frame);
        self
    }

    pub fn play_with(&mut self, scene: &impl Scene, frames: u32, edit: impl Edit) -> &mut Self {
        for _ in 0..frames {
            let inputs = self.render(scene);
            self.upscale(&inputs, &edit);
        }
        self
    }

    pub fn play(&mut self, scene: &impl Scene, frames: u32) -> &mut Self {
        self.play_with(scene, frames, unchanged)
    }

    /// Plays `frames` frames, and returns each one's picture.
    pub fn film(&mut self, scene: &impl Scene, frames: u32, edit: impl Edit) -> Vec<Picture> {
        let next = |_| self.play_with(scene, 1, &edit).picture();
        (0..frames).map(next).collect()
    }

    pub fn picture(&self) -> Picture {
        let padded = self.gpu.read_picture(&self.output).unwrap();
        let pixels = texels(self.output_size).map(|[x, y]| padded.pixel(x, y));
        Picture {
            size: self.output_size,
            pixels: pixels.collect(),
        }
    }

    /// What the last frame should show.
    pub fn reference(&self, scene: &impl Scene) -> Picture {
        reference(scene, self.output_size, self.index - 1)
    }

    /// The last frame's error against the reference.
    pub fn error(&self, scene: &impl Scene) -> f32 {
        rms_gap(&self.picture(), &self.reference(scene))
    }
}

/// A change to a frame before it is encoded.
pub trait Edit: for<'a> Fn(&mut Frame<'a>, &'a Inputs) {}
impl<T: for<'a> Fn(&mut Frame<'a>, &'a Inputs)> Edit for T {}

pub fn unchanged(_: &mut Frame<'_>, _: &Inputs) {}

pub fn sharpened(frame: &mut Frame<'_>, _: &Inputs) {
    frame.sharpness = Some(1.0);
}

pub fn reactive<'a>(frame: &mut Frame<'a>, inputs: &'a Inputs) {
    frame.reactive = Some((&inputs.mask).into());
}

pub fn transparency<'a>(frame: &mut Frame<'a>, inputs: &'a Inputs) {
    frame.transparency = Some((&inputs.mask).into());
}

/// Every texel, row by row.
pub fn texels([width, height]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}
