//! Images and buffers of our own, each with its memory.

use std::sync::Arc;

use ash::vk::{self, MemoryPropertyFlags as Memory};
use subtexel::backend::Layout;

use super::{
    Device,
    image::{Subresource, vulkan_format},
    object::Object,
};
use crate::error::{Cause, Result, failed};

/// A texture that passes read and write. It stays in the general layout.
pub(super) struct OwnedImage {
    pub layout: Layout,
    pub view: Object<vk::ImageView>,
    pub image: Object<vk::Image>,
    _memory: Object<vk::DeviceMemory>,
}

impl OwnedImage {
    pub fn new(device: &Arc<Device>, layout: Layout) -> Result<Self> {
        let format = vulkan_format(layout.format);
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::STORAGE;
        let [width, height] = layout.size;
        let description = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent2D { width, height }.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_DST);
        // SAFETY: the library keeps to formats that every device stores to, and to its limits.
        unsafe {
            let image = Object::new(device, &description)?;
            let needs = device.raw.get_image_memory_requirements(image.raw);
            let owner = vk::MemoryDedicatedAllocateInfo::default().image(image.raw);
            let memory = allocate(device, needs, Memory::empty(), owner)?;
            (device.raw.bind_image_memory(image.raw, memory.raw, 0))
                .map_err(failed("vkBindImageMemory"))?;
            Ok(Self {
                layout,
                view: Subresource::first(image.raw).view(device, format, usage)?,
                image,
                _memory: memory,
            })
        }
    }
}

/// A buffer for constants or weights.
pub(super) struct OwnedBuffer {
    pub buffer: Object<vk::Buffer>,
    pub memory: Object<vk::DeviceMemory>,
}

impl OwnedBuffer {
    pub fn new(
        device: &Arc<Device>,
        bytes: u64,
        usage: vk::BufferUsageFlags,
        required: Memory,
    ) -> Result<Self> {
        let description = vk::BufferCreateInfo::default().size(bytes).usage(usage);
        // SAFETY: the memory is allocated for this buffer.
        unsafe {
            let buffer = Object::new(device, &description)?;
            let needs = device.raw.get_buffer_memory_requirements(buffer.raw);
            let owner = vk::MemoryDedicatedAllocateInfo::default().buffer(buffer.raw);
            let memory = allocate(device, needs, required, owner)?;
            (device.raw.bind_buffer_memory(buffer.raw, memory.raw, 0))
                .map_err(failed("vkBindBufferMemory"))?;
            Ok(Self { buffer, memory })
        }
    }
}

/// Memory for one image or buffer, on the GPU if a type that has the `required` flags is.
unsafe fn allocate(
    device: &Arc<Device>,
    needs: vk::MemoryRequirements,
    required: Memory,
    mut owner: vk::MemoryDedicatedAllocateInfo<'_>,
) -> Result<Object<vk::DeviceMemory>> {
    // Vulkan lists types with fewer flags first, so none that needs a feature is picked.
    let first_with = |flags| {
        let mut types = device.memory_types.iter().zip(0..);
        let found = types.find(|(kind, index)| {
            needs.memory_type_bits & (1 << index) != 0 && kind.property_flags.contains(flags)
        });
        found.map(|(_, index)| index)
    };
    let index = first_with(required | Memory::DEVICE_LOCAL)
        .or_else(|| first_with(required))
        .ok_or_else(|| Cause::Unsupported.error("device: no memory type fits"))?;
    let description = vk::MemoryAllocateInfo::default()
        .allocation_size(needs.size)
        .memory_type_index(index)
        .push_next(&mut owner);
    // SAFETY: the caller passes the owner's own requirements.
    unsafe { Object::new(device, &description) }
}
