//! The sample's own anti-aliasing, which the spatial method needs before it.

use wgpu::BindingResource::TextureView;

use crate::render::pipelines::{Recipe, shader};
use crate::render::{Targets, bindings, targets};

/// Smooths the edges of a tone-mapped picture.
pub struct AntiAliaser {
    device: wgpu::Device,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

impl AntiAliaser {
    pub fn new(device: &wgpu::Device) -> Self {
        let source = bindings::texture(wgpu::TextureSampleType::Float { filterable: false });
        let layout = bindings::layout(device, &[bindings::uniform(false), source]);
        let module = shader!(device, "../render/fullscreen.wgsl", "anti_alias.wgsl");
        let recipe = Recipe {
            groups: &[Some(&layout)],
            targets: &[Some(Targets::COLOR.into())],
            ..Recipe::new("anti-alias", &module)
        };
        Self {
            device: device.clone(),
            pipeline: recipe.build(device),
            layout,
        }
    }

    /// From the top left of `source` to that of `target`.
    pub fn encode(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        [source, target]: [&wgpu::Texture; 2],
        [width, height]: [u32; 2],
    ) {
        let constants = bindings::constants(&self.device, [width, height, 0, 0]);
        let [source, target] = [source, target].map(targets::whole);
        let resources = [constants.as_entire_binding(), TextureView(&source)];
        let group = bindings::group(&self.device, &self.layout, resources);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("anti-alias"),
            color_attachments: &[targets::cleared(&target)],
            ..Default::default()
        });
        pass.set_scissor_rect(0, 0, width, height);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }
}
