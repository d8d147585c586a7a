//! Uniform buffers, one for each frame that the GPU has not finished.

use std::sync::Arc;

use super::Pipelines;
use crate::backend::CONSTANTS_BYTES;

const SLOT_BYTES: u64 = CONSTANTS_BYTES as u64;
/// Enough for any engine that waits on its swapchain; more are added if they run out.
const FIRST_SLOTS: u64 = 8;
pub(crate) const FIRST_SLOTS_BYTES: u64 = FIRST_SLOTS * SLOT_BYTES;

struct Slot {
    buffer: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// Shared with an encoder for as long as that may still read the buffer.
    lease: Arc<()>,
}

impl Slot {
    fn new(pipelines: &Pipelines) -> Self {
        let buffer = pipelines.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("subtexel constants"),
            size: SLOT_BYTES,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self {
            group: pipelines.frame_group(&buffer),
            buffer,
            lease: Arc::default(),
        }
    }
}

pub(super) struct Slots(Vec<Slot>);

impl Slots {
    pub fn new(pipelines: &Pipelines) -> Self {
        Self((0..FIRST_SLOTS).map(|_| Slot::new(pipelines)).collect())
    }

    pub fn bytes(&self) -> u64 {
        self.0.len() as u64 * SLOT_BYTES
    }

    /// Writes the constants to a slot that is the encoder's until it has run or been dropped.
    ///
    /// Queue writes all land before the next submission, so two frames recorded for one
    /// submission cannot share a slot.
    pub fn lease(
        &mut self,
        pipelines: &Pipelines,
        encoder: &wgpu::CommandEncoder,
        constants: &[u8],
    ) -> &wgpu::BindGroup {
        let free = self
            .0
            .iter()
            .position(|slot| Arc::strong_count(&slot.lease) == 1);
        let index = free.unwrap_or_else(|| {
            self.0.push(Slot::new(pipelines));
            self.0.len() - 1
        });
        let slot = &self.0[index];
        pipelines.queue().write_buffer(&slot.buffer, 0, constants);
        let lease = Arc::clone(&slot.lease);
        encoder.on_submitted_work_done(move || drop(lease));
        &slot.group
    }
}
