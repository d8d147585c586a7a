//! Drawing one triangle over an output that cannot be a storage image.

use std::sync::Arc;

use ash::vk;

use super::{Device, image::aspects, object::Object};
use crate::error::Result;

fn is_color(format: vk::Format) -> bool {
    aspects(format) == vk::ImageAspectFlags::COLOR
}

/// The layout and usage of an image while it is drawn to.
pub(super) fn attachment_state(format: vk::Format) -> (vk::ImageLayout, vk::ImageUsageFlags) {
    use vk::{ImageLayout as Layout, ImageUsageFlags as Usage};
    match is_color(format) {
        true => (Layout::COLOR_ATTACHMENT_OPTIMAL, Usage::COLOR_ATTACHMENT),
        false => (
            Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            Usage::DEPTH_STENCIL_ATTACHMENT,
        ),
    }
}

/// A pass that keeps whatever it does not draw over.
///
/// # Safety
/// The device can draw to `format`.
pub(super) unsafe fn render_pass(
    device: &Arc<Device>,
    format: vk::Format,
) -> Result<Object<vk::RenderPass>> {
    let (layout, _) = attachment_state(format);
    let (load, store) = (vk::AttachmentLoadOp::LOAD, vk::AttachmentStoreOp::STORE);
    let attachments = [vk::AttachmentDescription::default()
        .format(format)
        .samples(vk::SampleCountFlags::TYPE_1)
        .load_op(load)
        .store_op(store)
        .stencil_load_op(load)
        .stencil_store_op(store)
        .initial_layout(layout)
        .final_layout(layout)];
    let references = [vk::AttachmentReference::default().layout(layout)];
    let subpasses = [match is_color(format) {
        true => vk::SubpassDescription::default().color_attachments(&references),
        false => vk::SubpassDescription::default().depth_stencil_attachment(&references[0]),
    }];
    let description = vk::RenderPassCreateInfo::default()
        .attachments(&attachments)
        .subpasses(&subpasses);
    // SAFETY: the caller's promise.
    unsafe { Object::new(device, &description) }
}

/// # Safety
/// The stages fit the layout, and the pass is [`render_pass`]'s for `format`.
pub(super) unsafe fn pipeline(
    device: &Arc<Device>,
    stages: &[vk::PipelineShaderStageCreateInfo<'_>],
    layout: vk::PipelineLayout,
    render_pass: vk::RenderPass,
    format: vk::Format,
) -> Result<Object<vk::Pipeline>> {
    let vertices = vk::PipelineVertexInputStateCreateInfo::default();
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport = vk::PipelineViewportStateCreateInfo::default()
        .viewport_count(1)
        .scissor_count(1);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let samples = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::ALWAYS);
    let targets = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let description = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .vertex_input_state(&vertices)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .rasterization_state(&raster)
        .multisample_state(&samples)
        .dynamic_state(&dynamic)
        .layout(layout)
        .render_pass(render_pass);
    let description = match is_color(format) {
        true => description.color_blend_state(&blend),
        false => description.depth_stencil_state(&depth),
    };
    // SAFETY: the caller's promise.
    unsafe { Object::new(device, &description) }
}

/// Where a pass draws.
pub(super) struct Target {
    pub framebuffer: vk::Framebuffer,
    pub render_pass: vk::RenderPass,
    pub area: vk::Rect2D,
}

impl Target {
    /// # Safety
    /// `commands` is recording outside a render pass, with the pipeline and its set bound.
    pub unsafe fn record(&self, device: &ash::Device, commands: vk::CommandBuffer) {
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(self.render_pass)
            .framebuffer(self.framebuffer)
            .render_area(self.area);
        let vk::Rect2D { offset, extent } = self.area;
        let viewport = vk::Viewport {
            x: offset.x as f32,
            y: offset.y as f32,
            width: extent.width as f32,
            height: extent.height as f32,
            min_depth: 0.0,
            max_depth: 1.0,
        };
        // SAFETY: the caller's promise.
        unsafe {
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            device.cmd_set_viewport(commands, 0, &[viewport]);
            device.cmd_set_scissor(commands, 0, &[self.area]);
            device.cmd_draw(commands, 3, 1, 0, 0);
            device.cmd_end_render_pass(commands);
        }
    }
}
