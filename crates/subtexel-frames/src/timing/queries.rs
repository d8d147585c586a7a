//! Timestamp queries in pairs: span `i` begins at query `2i` and ends at the next.

use anyhow::Result;

use crate::Gpu;
use crate::transfer::PendingBuffer;

pub struct Queries {
    pub set: wgpu::QuerySet,
}

impl Queries {
    pub fn new(gpu: &Gpu, spans: u32) -> Self {
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("timing"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * spans,
        };
        Self {
            set: gpu.device.create_query_set(&descriptor),
        }
    }

    /// Command buffers to submit before and after the work of a span.
    pub fn brackets(&self, gpu: &Gpu, span: u32) -> [wgpu::CommandBuffer; 2] {
        // An empty pass needs only TIMESTAMP_QUERY, which more adapters offer than the others.
        let mark = |beginning_of_pass_write_index, end_of_pass_write_index| {
            let mut encoder = gpu.encoder();
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some("timestamp"),
                timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                    query_set: &self.set,
                    beginning_of_pass_write_index,
                    end_of_pass_write_index,
                }),
            });
            encoder.finish()
        };
        [mark(None, Some(2 * span)), mark(Some(2 * span + 1), None)]
    }

    /// The lengths of the first `spans` spans, all of which must have been submitted.
    pub fn read_ms(&self, gpu: &Gpu, spans: u32) -> Result<Vec<f64>> {
        let size = u64::from(2 * spans * wgpu::QUERY_SIZE);
        let resolved = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("timestamps"),
            size,
            usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: false,
        });
        let readable = gpu.readable_buffer(size);
        let mut encoder = gpu.encoder();
        encoder.resolve_query_set(&self.set, 0..2 * spans, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, size);
        let bytes = PendingBuffer::submit(gpu, encoder, readable).wait()?;
        let tick_ms = f64::from(gpu.queue.get_timestamp_period()) * 1e-6;
        let spans: &[[u64; 2]] = bytemuck::cast_slice(&bytes);
        Ok(spans
            .iter()
            .map(|[begin, end]| end.saturating_sub(*begin) as f64 * tick_ms)
            .collect())
    }
}
