//! Vulkan objects that destroy themselves, so that no early return leaks one.

use std::sync::Arc;

use ash::vk;

use super::Device;
use crate::error::{Result, failed};

/// A kind of handle that this library creates.
pub(crate) trait Handle: Copy {
    /// # Safety
    /// The handle is the device's, and nothing uses it any more.
    unsafe fn destroy(self, device: &Device);
}

/// A structure that describes an object to create.
pub(crate) trait Description {
    type Handle: Handle;

    /// # Safety
    /// The structure is valid usage on this device.
    unsafe fn create(&self, device: &Device) -> Result<Self::Handle>;
}

/// An owned handle. Whoever holds one keeps it until the GPU has finished with it.
pub(crate) struct Object<H: Handle> {
    pub raw: H,
    device: Arc<Device>,
}

impl<H: Handle> Object<H> {
    /// # Safety
    /// The description is valid usage on this device.
    pub unsafe fn new(
        device: &Arc<Device>,
        description: &impl Description<Handle = H>,
    ) -> Result<Self> {
        Ok(Self {
            // SAFETY: the caller's promise.
            raw: unsafe { description.create(device) }?,
            device: Arc::clone(device),
        })
    }
}

impl<H: Handle> Drop for Object<H> {
    fn drop(&mut self) {
        // SAFETY: this is the handle's only owner.
        unsafe { self.raw.destroy(&self.device) }
    }
}

macro_rules! handles {
    ($($handle:ident, $destroy:ident $(, $description:ident, $create:ident, $name:literal)?;)*) => {$(
        impl Handle for vk::$handle {
            unsafe fn destroy(self, device: &Device) {
                // SAFETY: the caller's promise.
                unsafe { device.raw.$destroy(self, device.allocator()) }
            }
        }

        $(impl Description for vk::$description<'_> {
            type Handle = vk::$handle;

            unsafe fn create(&self, device: &Device) -> Result<vk::$handle> {
                // SAFETY: the caller's promise.
                unsafe { device.raw.$create(self, device.allocator()) }.map_err(failed($name))
            }
        })?
    )*};
}

handles! {
    Buffer, destroy_buffer, BufferCreateInfo, create_buffer, "vkCreateBuffer";
    DescriptorPool, destroy_descriptor_pool, DescriptorPoolCreateInfo, create_descriptor_pool, "vkCreateDescriptorPool";
    DescriptorSetLayout, destroy_descriptor_set_layout, DescriptorSetLayoutCreateInfo, create_descriptor_set_layout, "vkCreateDescriptorSetLayout";
    DeviceMemory, free_memory, MemoryAllocateInfo, allocate_memory, "vkAllocateMemory";
    Framebuffer, destroy_framebuffer, FramebufferCreateInfo, create_framebuffer, "vkCreateFramebuffer";
    Image, destroy_image, ImageCreateInfo, create_image, "vkCreateImage";
    ImageView, destroy_image_view, ImageViewCreateInfo, create_image_view, "vkCreateImageView";
    Pipeline, destroy_pipeline;
    PipelineLayout, destroy_pipeline_layout, PipelineLayoutCreateInfo, create_pipeline_layout, "vkCreatePipelineLayout";
    RenderPass, destroy_render_pass, RenderPassCreateInfo, create_render_pass, "vkCreateRenderPass";
    Sampler, destroy_sampler, SamplerCreateInfo, create_sampler, "vkCreateSampler";
    ShaderModule, destroy_shader_module, ShaderModuleCreateInfo, create_shader_module, "vkCreateShaderModule";
}

macro_rules! pipelines {
    ($($description:ident, $create:ident, $name:literal;)*) => {$(
        impl Description for vk::$description<'_> {
            type Handle = vk::Pipeline;

            unsafe fn create(&self, device: &Device) -> Result<vk::Pipeline> {
                let (cache, allocator) = (device.pipeline_cache, device.allocator());
                // SAFETY: the caller's promise.
                let created = unsafe { device.raw.$create(cache, &[*self], allocator) };
                Ok(created.map_err(|(_, result)| failed($name)(result))?[0])
            }
        }
    )*};
}

pipelines! {
    ComputePipelineCreateInfo, create_compute_pipelines, "vkCreateComputePipelines";
    GraphicsPipelineCreateInfo, create_graphics_pipelines, "vkCreateGraphicsPipelines";
}
