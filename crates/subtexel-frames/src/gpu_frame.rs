//! An input frame as textures.

use subtexel::{Exposure, Frame, MotionSize};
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
    /// See [`InputFrame::motion_scale`].
    pub motion_scale: [f32; 2],
    /// See [`InputFrame::reactive`].
    pub reactive: Option<wgpu::Texture>,
    /// See [`InputFrame::reactive_scale`].
    pub reactive_scale: f32,
    /// See [`InputFrame::transparency`].
    pub transparency: Option<wgpu::Texture>,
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
    /// A frame with motion in pixels, automatic exposure, and no mask, jitter or reset.
    pub fn new(color: wgpu::Texture, depth: wgpu::Texture, motion: wgpu::Texture) -> Self {
        Self {
            color,
            depth,
            motion,
            motion_scale: [1.0; 2],
            reactive: None,
            reactive_scale: 1.0,
            transparency: None,
            jitter: [0.0; 2],
            reset: false,
            pre_exposure: 1.0,
            exposure: None,
        }
    }

    /// Uploads a frame into new textures, with its motion at render size.
    pub fn upload(gpu: &Gpu, frame: &InputFrame, formats: Formats) -> Self {
        Self::upload_over(None, gpu, frame, formats, MotionSize::Render)
    }

    /// Uploads a frame, reusing the textures of an `old` one in the same formats if they fit.
    pub(crate) fn upload_over(
        old: Option<Self>,
        gpu: &Gpu,
        frame: &InputFrame,
        formats: Formats,
        motion_size: MotionSize,
    ) -> Self {
        use TextureFormat::*;
        let [color, depth, motion, mask] = match formats {
            Formats::Exact => [Rgba32Float, R32Float, Rg32Float, R32Float],
            Formats::Engine => [Rgba16Float, Depth32Float, Rg16Float, R8Unorm],
        };
        let upload = |label, old: Option<&wgpu::Texture>, size, format, values: &[f32]| match old
            .filter(|old| [old.width(), old.height()] == size)
        {
            Some(texture) => {
                gpu.overwrite(texture, values);
                texture.clone()
            }
            None => gpu.upload(label, size, format, values),
        };
        let (old, size) = (old.as_ref(), frame.size());
        let upload_mask = |label, old: Option<&Option<_>>, values: &Option<Vec<f32>>| {
            Some(upload(
                label,
                old.and_then(Option::as_ref),
                size,
                mask,
                values.as_ref()?,
            ))
        };
        let output_motion = frame.output_motion.as_ref().zip(frame.settings.output_size);
        let (vectors, vectors_size) = output_motion
            .filter(|_| motion_size == MotionSize::Output)
            .unwrap_or((&frame.motion, size));
        let (pixels, vectors) = (frame.color.pixels.as_flattened(), vectors.as_flattened());
        Self {
            color: upload("color", old.map(|old| &old.color), size, color, pixels),
            depth: upload(
                "depth",
                old.map(|old| &old.depth),
                size,
                depth,
                &frame.depth,
            ),
            motion: upload(
                "motion",
                old.map(|old| &old.motion),
                vectors_size,
                motion,
                vectors,
            ),
            motion_scale: frame.motion_scale,
            reactive: upload_mask("reactive", old.map(|old| &old.reactive), &frame.reactive),
            transparency: upload_mask(
                "transparency",
                old.map(|old| &old.transparency),
                &frame.transparency,
            ),
            reactive_scale: frame.reactive_scale,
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
            transparency: self.transparency.as_ref().map(Into::into),
            motion_scale: self.motion_scale,
            reactive_scale: self.reactive_scale,
            jitter: self.jitter,
            reset: self.reset,
            pre_exposure: self.pre_exposure,
            exposure: self.exposure.map_or(Exposure::Automatic, Exposure::Value),
            ..Frame::new(&self.color, &self.depth, &self.motion, output)
        }
    }
}
