//! The last pass: tone map and blit.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::BindingResource::{Sampler, TextureView};

use crate::render::pipelines::{Recipe, shader};
use crate::render::{bindings, targets};

/// scRGB stores this luminance as 1.
const SCRGB_UNIT_NITS: f32 = 80.0;
const IS_TONE_MAPPED: u32 = 1;
const ENCODES_SRGB: u32 = 2;

/// What a display can show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DynamicRange {
    /// From black to white.
    Standard,
    /// Linear scRGB, for an `Rgba16Float` target.
    High {
        /// The luminance of white, such as 200.
        white_nits: f32,
        /// The display's brightest, such as 1000.
        peak_nits: f32,
    },
}

/// Where a picture is shown.
#[derive(Clone, Debug)]
pub struct Screen<'a> {
    /// A render attachment of the format that the tone mapper was made for.
    pub texture: &'a wgpu::Texture,
    /// The columns to draw. The others are kept, so two pictures can share a split view.
    pub columns: Range<u32>,
    /// What the display can show.
    pub range: DynamicRange,
}

impl<'a> Screen<'a> {
    /// The whole of `texture`, in standard range.
    pub fn new(texture: &'a wgpu::Texture) -> Self {
        Self {
            texture,
            columns: 0..texture.width(),
            range: DynamicRange::Standard,
        }
    }
}

/// A picture to show.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source<'a> {
    pub texture: &'a wgpu::Texture,
    /// The top-left part that holds it.
    pub size: [u32; 2],
    /// What multiplies its light, or `None` if it is tone mapped already and holds sRGB.
    pub exposure: Option<f32>,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Constants {
    source_size: [f32; 2],
    target_size: [f32; 2],
    exposure: f32,
    peak: f32,
    white: f32,
    flags: u32,
}

/// Turns linear HDR colour into what a display shows.
pub(super) struct ToneMapper {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    encodes_srgb: bool,
}

impl ToneMapper {
    /// For targets of `format`. `Rgba16Float` gets linear light, and every other format sRGB.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let source = bindings::texture(wgpu::TextureSampleType::Float { filterable: true });
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = bindings::layout(device, &[bindings::uniform(false), source, sampler]);
        let module = shader!(device, "../render/fullscreen.wgsl", "tone_map.wgsl");
        let recipe = Recipe {
            groups: &[Some(&layout)],
            targets: &[Some(format.into())],
            ..Recipe::new("tone map", &module)
        };
        Self {
            device: device.clone(),
            pipeline: recipe.build(device),
            layout,
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            encodes_srgb: !format.is_srgb() && format != wgpu::TextureFormat::Rgba16Float,
        }
    }

    /// For `Rgba16Float` targets that are to hold sRGB.
    pub fn to_srgb_in_floats(device: &wgpu::Device) -> Self {
        Self {
            encodes_srgb: true,
            ..Self::new(device, wgpu::TextureFormat::Rgba16Float)
        }
    }

    /// Stretches `source` over the top-left part of the screen's texture that has this size.
    pub fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: Source,
        screen: &Screen,
        [width, height]: [u32; 2],
    ) {
        let (peak, white) = match screen.range {
            DynamicRange::Standard => (1.0, 1.0),
            DynamicRange::High {
                white_nits,
                peak_nits,
            } => (
                (peak_nits / white_nits).max(1.0),
                white_nits / SCRGB_UNIT_NITS,
            ),
        };
        let constants = Constants {
            source_size: source.size.map(|side| side as f32),
            target_size: [width as f32, height as f32],
            exposure: source.exposure.unwrap_or(1.0),
            peak,
            white,
            flags: IS_TONE_MAPPED * u32::from(source.exposure.is_none())
                + ENCODES_SRGB * u32::from(self.encodes_srgb),
        };
        let constants = bindings::constants(&self.device, constants);
        let [source, target] = [source.texture, screen.texture].map(targets::whole);
        let resources = [
            constants.as_entire_binding(),
            TextureView(&source),
            Sampler(&self.sampler),
        ];
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("tone map"),
            color_attachments: &[targets::attach(&target, wgpu::LoadOp::Load)],
            ..Default::default()
        });
        let [left, right] = [screen.columns.start, screen.columns.end].map(|x| x.min(width));
        pass.set_scissor_rect(left, 0, right.saturating_sub(left), height);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(
            0,
            &bindings::group(&self.device, &self.layout, resources),
            &[],
        );
        pass.draw(0..3, 0..1);
    }
}
