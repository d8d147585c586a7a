//! The passes that draw on a camera's main texture around the upscale.

use bevy::{
    core_pipeline::blit::{BlitPipeline, BlitPipelineKey},
    ecs::system::SystemParam,
    image::ToExtents,
    prelude::*,
    render::{render_resource::*, renderer::RenderContext, view::ViewTarget},
};

use crate::plan::Plan;

/// Clears or keeps the texture, as the main pass would have. Otherwise the next pass to draw on it
/// would count as its first, and clear the picture.
pub(crate) fn begin(context: &mut RenderContext, plan: &Plan, target: &ViewTarget) {
    let attachment = target.get_unsampled_color_attachment();
    let fills_texture = plan.output.size().to_extents() == target.main_texture().size();
    if !plan.setup.keeps_main_texture && !fills_texture {
        context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("subtexel clear"),
            color_attachments: &[Some(attachment)],
            ..default()
        });
    }
}

/// Bevy's pipeline for drawing one texture on another.
#[derive(SystemParam)]
pub(crate) struct Blitter<'w> {
    blit: Res<'w, BlitPipeline>,
    variants: ResMut<'w, SpecializedRenderPipelines<BlitPipeline>>,
    cache: Res<'w, PipelineCache>,
}

impl Blitter<'_> {
    /// Stretches `picture` over the camera's viewport, blending it if the camera is an overlay.
    pub fn draw(
        &mut self,
        context: &mut RenderContext,
        plan: &Plan,
        picture: &TextureView,
        target: &ViewTarget,
    ) {
        let key = BlitPipelineKey {
            target_format: target.main_texture_format(),
            blend_state: (plan.setup.overlay).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            samples: 1,
            source_space: None,
        };
        let id = self.variants.specialize(&self.cache, &self.blit, key);
        let Some(pipeline) = self.cache.get_render_pipeline(id) else {
            return;
        };
        let bind_group =
            (self.blit).create_bind_group(context.render_device(), picture, &self.cache);
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("subtexel blit"),
            color_attachments: &[Some(target.get_unsampled_color_attachment())],
            ..default()
        });
        let rect = plan.output.as_rect();
        pass.set_viewport(
            rect.min.x,
            rect.min.y,
            rect.width(),
            rect.height(),
            0.0,
            1.0,
        );
        pass.set_render_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
