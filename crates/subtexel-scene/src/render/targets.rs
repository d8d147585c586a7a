//! The textures that a scene is drawn into.

use wgpu::{TextureFormat, TextureUsages};

/// Colour, motion, depth and a reactive mask, all of one size. A frame may use any top-left part.
#[derive(Clone, Debug)]
pub struct Targets {
    /// Linear HDR colour.
    pub color: wgpu::Texture,
    /// Previous minus current position in render pixels, without jitter.
    pub motion: wgpu::Texture,
    /// Reversed, infinite depth.
    pub depth: wgpu::Texture,
    /// How far particles, glass and screens make the history wrong, from 0 to 1.
    pub reactive: wgpu::Texture,
}

impl Targets {
    pub(crate) const COLOR: TextureFormat = TextureFormat::Rgba16Float;
    pub(crate) const MOTION: TextureFormat = TextureFormat::Rg16Float;
    pub(crate) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
    pub(crate) const REACTIVE: TextureFormat = TextureFormat::R8Unorm;

    /// Allocates targets that shaders can read and that can be copied from.
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let target = |label, format| attachment(device, label, size, format);
        Self {
            color: target("scene colour", Self::COLOR),
            motion: target("scene motion", Self::MOTION),
            depth: target("scene depth", Self::DEPTH),
            reactive: target("scene reactive mask", Self::REACTIVE),
        }
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.color.width(), self.color.height()]
    }
}

pub(crate) fn descriptor(
    label: &str,
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

pub(crate) fn attachment(
    device: &wgpu::Device,
    label: &str,
    size: [u32; 2],
    format: TextureFormat,
) -> wgpu::Texture {
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    device.create_texture(&descriptor(label, size, format, usage))
}

pub(crate) fn whole(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&Default::default())
}

pub(crate) fn cleared(view: &wgpu::TextureView) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    attach(view, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT))
}

pub(crate) fn attach(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    Some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load,
            store: wgpu::StoreOp::Store,
        },
    })
}

/// Clears to 0, which is farthest.
pub(super) fn cleared_depth(
    view: &wgpu::TextureView,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations::default()),
        stencil_ops: None,
    }
}
