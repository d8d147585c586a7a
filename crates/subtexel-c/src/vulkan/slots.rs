//! What each dispatch holds until the GPU has run it.
//!
//! Views that the caller does not give are made anew for every dispatch. A cache could not tell an
//! image from a later one with the same handle, and FidelityFX never says that an image is gone.

use std::{ptr::NonNull, sync::Arc};

use ash::vk::{self, DescriptorType, MemoryPropertyFlags as Memory};
use subtexel::backend::{CONSTANTS_BYTES, Plan};

use super::{Device, memory::OwnedBuffer, object::Object, resources::Held};
use crate::error::{Result, failed, refuse};

/// How many of one upscaler's dispatches may be unfinished at once, unless its config says.
pub const SUBTEXEL_DEFAULT_DISPATCHES_IN_FLIGHT: u32 = 16;
const MAX_DISPATCHES_IN_FLIGHT: u32 = 1024;
/// No device asks for a coarser alignment of uniform buffers.
const CONSTANTS_STRIDE: usize = CONSTANTS_BYTES.next_multiple_of(256);
/// The library keeps to WebGPU's default limits, which allow a pass no more of each kind.
const DESCRIPTORS_PER_PASS: [(DescriptorType, u32); 5] = [
    (DescriptorType::UNIFORM_BUFFER, 12),
    (DescriptorType::STORAGE_BUFFER, 8),
    (DescriptorType::SAMPLER, 1),
    (DescriptorType::SAMPLED_IMAGE, 16),
    (DescriptorType::STORAGE_IMAGE, 4),
];

pub(super) struct Slot {
    pub pool: Object<vk::DescriptorPool>,
    pub constants: vk::DescriptorBufferInfo,
    mapped_constants: NonNull<u8>,
    pub framebuffers: Vec<Object<vk::Framebuffer>>,
    pub views: Vec<Object<vk::ImageView>>,
    /// What was replaced while earlier dispatches might still use it.
    pub retired: Vec<Held>,
}

/// A ring. The caller promises that a dispatch has finished before its slot comes round again.
pub(super) struct Slots {
    slots: Vec<Slot>,
    next: usize,
    _constants: OwnedBuffer,
}

impl Slots {
    /// The GPU memory of a ring of this length.
    pub fn bytes(count: u32) -> u64 {
        u64::from(count) * CONSTANTS_STRIDE as u64
    }

    pub fn new(device: &Arc<Device>, count: u32) -> Result<Self> {
        if !(1..=MAX_DISPATCHES_IN_FLIGHT).contains(&count) {
            let needed = format!("from 1 to {MAX_DISPATCHES_IN_FLIGHT}");
            return Err(refuse("dispatches_in_flight", &needed, count));
        }
        let constants = OwnedBuffer::new(
            device,
            Self::bytes(count),
            vk::BufferUsageFlags::UNIFORM_BUFFER,
            Memory::HOST_VISIBLE | Memory::HOST_COHERENT,
        )?;
        let (memory, flags) = (constants.memory.raw, vk::MemoryMapFlags::empty());
        // SAFETY: the memory is host-visible, and stays mapped until it is freed.
        let mapped = unsafe { device.raw.map_memory(memory, 0, vk::WHOLE_SIZE, flags) }
            .map_err(failed("vkMapMemory"))?;
        let mapped = NonNull::new(mapped.cast::<u8>()).expect("a mapping has an address");

        let sizes = DESCRIPTORS_PER_PASS.map(|(ty, count)| vk::DescriptorPoolSize {
            ty,
            descriptor_count: count * Plan::MAX_PASSES as u32,
        });
        let pool = vk::DescriptorPoolCreateInfo::default()
            .max_sets(Plan::MAX_PASSES as u32)
            .pool_sizes(&sizes);
        let slot = |index: usize| {
            let offset = index * CONSTANTS_STRIDE;
            Ok(Slot {
                // SAFETY: the description needs no feature.
                pool: unsafe { Object::new(device, &pool) }?,
                constants: vk::DescriptorBufferInfo {
                    buffer: constants.buffer.raw,
                    offset: offset as u64,
                    range: CONSTANTS_BYTES as u64,
                },
                // SAFETY: the buffer has a stride for every slot.
                mapped_constants: unsafe { mapped.add(offset) },
                framebuffers: Vec::new(),
                views: Vec::new(),
                retired: Vec::new(),
            })
        };
        Ok(Self {
            slots: (0..count as usize).map(slot).collect::<Result<_>>()?,
            next: 0,
            _constants: constants,
        })
    }

    /// Empties the next slot and puts the constants in it. It stays the next until `advance`.
    ///
    /// # Safety
    /// The GPU has finished the dispatch that last had this slot.
    pub unsafe fn begin(&mut self, device: &Device, constants: &[u8]) -> Result<&mut Slot> {
        assert_eq!(constants.len(), CONSTANTS_BYTES);
        let slot = &mut self.slots[self.next];
        slot.framebuffers.clear();
        slot.views.clear();
        slot.retired.clear();
        // SAFETY: the caller's promise.
        unsafe {
            let mapped = slot.mapped_constants.as_ptr();
            mapped.copy_from_nonoverlapping(constants.as_ptr(), CONSTANTS_BYTES);
            (device.raw).reset_descriptor_pool(slot.pool.raw, Default::default())
        }
        .map_err(failed("vkResetDescriptorPool"))?;
        Ok(slot)
    }

    pub fn count(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn advance(&mut self) {
        self.next = (self.next + 1) % self.slots.len();
    }
}
