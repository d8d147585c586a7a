//! An input frame as textures.

use subtexel::{Exposure, Frame};
use wgpu::TextureFormat;

use crate::gpu::Gpu;
use crate::input_frame::InputFrame;

/// The texture formats to upload a frame in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formats {
    /// Full floats, which keep every value of a file.
    Exact,
    /// What games use: `Rgba16Float`, `Depth32Float`, `Rg16Float` and `R8Unorm`. Depth must be
    /// device depth, from 0 to 1.
    Engine,
}

/// An [`InputFrame`] on the GPU. Clones share the textures.
#[derive(Clone, Debug)]
pub struct GpuFrame {
    /// See [`InputFrame::color`].
    pub color: wgpu::Texture,
    /// See [`InputFrame::depth`].
    pub depth: wgpu::Texture,
    /// See [`InputFrame::motion`].
    pub motion: wgpu::Texture,
    /// See [`InputFrame::reactive`].
    pub reactive: Option<wgpu::Texture>,
    /// See [`InputFrame::jitter`].
    pub jitter: [f32; 2],
    /// See [`InputFrame::reset`].
    pub reset: bool,
    /// See [`InputFrame::pre_exposure`].
    pub pre_exposure: f32,
    /// See [`InputFrame::exposure`].
    pub exposure: Option<f32>,
}

impl GpuFrame {
    /// Uploads a frame into new textures.
    pub fn upload(gpu: &Gpu, frame: &InputFrame, formats: Formats) -> Self {
        Self::upload_over(None, gpu, frame, formats)
    }

    /// Uploads a frame, reusing the textures of an `old` one in the same formats if they fit.
    pub(crate) fn upload_over(
        old: Option<Self>,
        gpu: &Gpu,
        frame: &InputFrame,
        formats: Formats,
    ) -> Self {
        use TextureFormat::*;
        let [color, depth, motion, mask] = match formats {
            Formats::Exact => [Rgba32Float, R32Float, Rg32Float, R32Float],
            Formats::Engine => [Rgba16Float, Depth32Float, Rg16Float, R8Unorm],
        };
        let old = old.as_ref().filter(|old| old.size() == frame.size());
        let upload = |label, old: Option<&wgpu::Texture>, format, values: &[f32]| match old {
            Some(texture) => {
                gpu.overwrite(texture, values);
                texture.clone()
            }
            None => gpu.upload(label, frame.size(), format, values),
        };
        let old_mask = old.and_then(|old| old.reactive.as_ref());
        Self {
            color: upload(
                "color",
                old.map(|old| &old.color),
                color,
                frame.color.pixels.as_flattened(),
            ),
            depth: upload("depth", old.map(|old| &old.depth), depth, &frame.depth),
            motion: upload(
                "motion",
                old.map(|old| &old.motion),
                motion,
                frame.motion.as_flattened(),
            ),
            reactive: frame
                .reactive
                .as_ref()
                .map(|values| upload("reactive", old_mask, mask, values)),
            jitter: frame.jitter,
            reset: frame.reset,
            pre_exposure: frame.pre_exposure,
            exposure: frame.exposure,
        }
    }

    /// The render size.
    pub fn size(&self) -> [u32; 2] {
        [self.color.width(), self.color.height()]
    }

    /// The frame as the upscaler takes it, filling the whole of `output`.
    pub fn describe<'a>(&'a self, output: &'a wgpu::Texture) -> Frame<'a> {
        Frame {
            reactive: self.reactive.as_ref().map(Into::into),
            jitter: self.jitter,
            reset: self.reset,
            pre_exposure: self.pre_exposure,
            exposure: self.exposure.map_or(Exposure::Automatic, Exposure::Value),
            ..Frame::new(&self.color, &self.depth, &self.motion, output)
        }
    }
}
