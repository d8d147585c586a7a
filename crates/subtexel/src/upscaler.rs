//! One camera's upscaler on wgpu.

use crate::{
    Config, Error, Exposure, Frame, Memory, Method, Pipelines, Role,
    executor::{self, Executor},
    plan::{self, Job, Owned, Resource, Timeline, Transfer},
    requirements::{check_limits, check_method},
    validate,
};

/// Upscales the frames of one camera, and owns their history.
pub struct Upscaler {
    config: Config,
    executor: Executor,
    textures: [(Owned, wgpu::Texture); Owned::ALL.len()],
    timeline: Timeline,
    pass_names: Vec<&'static str>,
}

impl Upscaler {
    /// Allocates the history for the config's largest output size.
    ///
    /// If the device cannot run the method, `temporal` runs, with a warning in the log.
    pub fn new(pipelines: &Pipelines, config: &Config) -> Result<Self, Error> {
        let device = pipelines.device();
        let limits = device.limits();
        check_limits(&limits)?;
        validate::config(config, &limits)?;
        let config = Config {
            method: runnable(config.method, &limits),
            ..config.clone()
        };
        Ok(Self {
            executor: Executor::new(pipelines),
            textures: Owned::ALL.map(|owned| (owned, create_texture(device, owned, &config))),
            config,
            timeline: Timeline::default(),
            pass_names: Vec::new(),
        })
    }

    /// Records one frame into `encoder`. Submit encoders in the order that they were recorded.
    ///
    /// On an error nothing is recorded and the history is kept.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame<'_>,
    ) -> Result<(), Error> {
        let job = self.job(frame)?;
        let (constants, passes) = self.timeline.advance(&self.config, &job);
        let image_of = |resource| {
            let image = match resource {
                Resource::Caller(role) => frame.image(role),
                Resource::Owned(wanted) => self
                    .textures
                    .iter()
                    .find(|(owned, _)| *owned == wanted)
                    .map(|(_, texture)| texture.into()),
            };
            image.expect("a plan binds only textures that exist")
        };
        self.executor
            .record(encoder, &constants, &passes, image_of, frame.timestamps);
        self.pass_names.clear();
        self.pass_names
            .extend(passes.iter().map(|pass| pass.kernel.name()));
        Ok(())
    }

    /// Checks a frame and compiles what it needs, so that encoding one like it does not stall.
    pub fn prepare(&self, frame: &Frame<'_>) -> Result<(), Error> {
        for pass in plan::upscale_passes(&self.config, &self.job(frame)?, 0) {
            self.executor
                .pipelines
                .get(pass.kernel, frame.output.texture.format());
        }
        Ok(())
    }

    /// The method that is running.
    pub fn method(&self) -> Method {
        self.config.method
    }

    /// Changes the method from the next frame on, keeping the picture accumulated so far.
    pub fn set_method(&mut self, method: Method) {
        let device = self.executor.pipelines.device();
        let config = Config {
            method: runnable(method, &device.limits()),
            ..self.config.clone()
        };
        for (owned, texture) in &mut self.textures {
            if owned.layout(&config) != owned.layout(&self.config) {
                *texture = create_texture(device, *owned, &config);
            }
        }
        self.config = config;
    }

    /// The settings in force.
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// The GPU memory held now. [`Config::memory`] gives it before creation.
    pub fn memory(&self) -> Memory {
        let mut memory = self.config.memory();
        memory.total_bytes += self.executor.added_bytes();
        memory
    }

    /// The passes of the last frame recorded, in the order of their [`Timestamps`](crate::Timestamps).
    pub fn pass_names(&self) -> &[&'static str] {
        &self.pass_names
    }

    fn job(&self, frame: &Frame<'_>) -> Result<Job, Error> {
        validate::frame(&self.config, frame)?;
        validate::timestamps(self.executor.pipelines.device(), frame.timestamps)?;
        let transfer = |texture: &wgpu::Texture| {
            Transfer::new(self.config.color_space, texture.format().is_srgb())
        };
        Ok(Job {
            method: self.config.method,
            render_size: frame.render_size,
            output_size: frame.output_size,
            origins: Role::ALL.map(|role| frame.image(role).map(|image| image.origin)),
            input_transfer: transfer(frame.color.texture),
            output_transfer: transfer(frame.output.texture),
            target: executor::target(frame.output.texture),
            jitter: frame.jitter,
            motion_scale: frame.motion_scale,
            reset: frame.reset,
            pre_exposure: frame.pre_exposure,
            exposure: match frame.exposure {
                Exposure::Value(exposure) => Some(exposure),
                Exposure::Automatic | Exposure::Texture(_) => None,
            },
            sharpness: frame.sharpness,
        })
    }
}

fn runnable(method: Method, limits: &wgpu::Limits) -> Method {
    match check_method(method, limits) {
        Ok(()) => method,
        Err(cause) => {
            log::warn!("running {} in place of {method}: {cause}", Method::Temporal);
            Method::Temporal
        }
    }
}

fn create_texture(device: &wgpu::Device, owned: Owned, config: &Config) -> wgpu::Texture {
    let layout = owned.layout(config);
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some(&format!("subtexel {owned:?}")),
        size: wgpu::Extent3d {
            width: layout.size[0],
            height: layout.size[1],
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: executor::texture_format(layout.format),
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::STORAGE_BINDING,
        view_formats: &[],
    })
}
