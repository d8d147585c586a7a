//! Sharpening on its own, without upscaling.

use crate::{
    ColorSpace, Error, Image, Method, Pipelines, Role,
    backend::Plan,
    executor::{Executor, Held},
};

/// One picture to sharpen. Start from [`Sharpen::new`].
#[derive(Clone, Copy, Debug)]
pub struct Sharpen<'a> {
    /// The picture. Its alpha is passed through.
    pub color: Image<'a>,
    /// Where the result goes.
    pub output: Image<'a>,
    /// The size of both rectangles.
    pub size: [u32; 2],
    /// The strength, from 0 (a copy) to 1.
    pub sharpness: f32,
    /// How both textures are encoded.
    pub color_space: ColorSpace,
}

impl<'a> Sharpen<'a> {
    /// The whole of `color`, taken as linear.
    pub fn new(color: &'a wgpu::Texture, output: &'a wgpu::Texture, sharpness: f32) -> Self {
        Self {
            color: color.into(),
            output: output.into(),
            size: [color.width(), color.height()],
            sharpness,
            color_space: ColorSpace::Linear,
        }
    }

    pub(crate) fn image(&self, role: Role) -> Option<Image<'a>> {
        match role {
            Role::Color => Some(self.color),
            Role::Output => Some(self.output),
            _ => None,
        }
    }
}

/// Contrast-adaptive sharpening: the filter behind [`Frame::sharpness`](crate::Frame::sharpness).
///
/// No pixel leaves the range of itself and its four neighbours, so edges gain no halo.
pub struct Sharpener {
    executor: Executor,
}

impl Sharpener {
    /// It holds no textures, and one serves any number of pictures.
    pub fn new(pipelines: &Pipelines) -> Result<Self, Error> {
        pipelines.capabilities().check(Method::Spatial)?;
        Ok(Self {
            executor: Executor::new(pipelines),
        })
    }

    /// Records one pass into `encoder`, or nothing on an error.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        job: &Sharpen<'_>,
    ) -> Result<(), Error> {
        let plan = Plan::sharpen(job)?;
        self.executor.record(
            encoder,
            &plan,
            |role| job.image(role),
            &Held::default(),
            None,
        );
        Ok(())
    }
}
