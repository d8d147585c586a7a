//! GPU time per pass. Results are picked up a few frames late, so no frame waits for them.

use std::{sync::mpsc, time::Duration};

use subtexel::Timestamps;
use subtexel_frames::Gpu;
use wgpu::{BufferUsages, CommandEncoder};

/// A frame that finds all the stopwatches still in flight goes untimed.
const STOPWATCHES: usize = 4;
/// The viewer's own four spans, and the upscaler's.
const MAX_QUERIES: u32 = 2 * 4 + Timestamps::MAX_QUERIES;
/// The share of the displayed time that each new frame replaces.
const SMOOTHING: f32 = 0.1;

/// A timed part of a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    Scene,
    /// One of the library's passes.
    Upscaler(&'static str),
    /// The scene pass and upscale of the split's right side.
    Rival,
    ToneMap,
    Composite,
}

/// The queries of one frame: span `i` begins at query `2i` and ends at the next.
struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    spans: Vec<Span>,
}

impl Stopwatch {
    fn new(device: &wgpu::Device) -> Self {
        let label = Some("pass times");
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: (MAX_QUERIES * wgpu::QUERY_SIZE).into(),
                usage,
                mapped_at_creation: false,
            })
        };
        Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count: MAX_QUERIES,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
            spans: Vec::new(),
        }
    }

    fn next_query(&self) -> u32 {
        2 * self.spans.len() as u32
    }

    // An empty pass needs only TIMESTAMP_QUERY, which more adapters offer than the others.
    fn mark(&self, encoder: &mut CommandEncoder, query: u32) {
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("timestamp"),
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(query),
            }),
        });
    }

    /// Each span's milliseconds, from the mapped buffer. The stopwatch is then ready for reuse.
    fn read(&mut self, tick_ms: f32) -> Vec<(Span, f32)> {
        let bytes = self.readable.get_mapped_range(..);
        let ticks: &[[u64; 2]] = bytemuck::cast_slice(&bytes);
        let ms = |[begin, end]: &[u64; 2]| end.saturating_sub(*begin) as f32 * tick_ms;
        let times = self.spans.drain(..).zip(ticks.iter().map(ms)).collect();
        drop(bytes);
        self.readable.unmap();
        times
    }
}

/// Times the passes of rendered frames. On an adapter without timestamps it does nothing.
pub struct Timer {
    /// The last measured frame's spans in milliseconds, smoothed for reading.
    pub times: Vec<(Span, f32)>,
    gpu: Gpu,
    idle: Vec<Stopwatch>,
    running: Option<Stopwatch>,
    finished: (mpsc::Sender<Stopwatch>, mpsc::Receiver<Stopwatch>),
}

impl Timer {
    /// Whether the device can time anything.
    pub fn is_supported(gpu: &Gpu) -> bool {
        (gpu.device.features()).contains(wgpu::Features::TIMESTAMP_QUERY)
    }

    pub(super) fn new(gpu: &Gpu) -> Self {
        let count = STOPWATCHES * usize::from(Self::is_supported(gpu));
        Self {
            times: Vec::new(),
            gpu: gpu.clone(),
            idle: (0..count).map(|_| Stopwatch::new(&gpu.device)).collect(),
            running: None,
            finished: mpsc::channel(),
        }
    }

    /// The GPU time of the newest frame to finish since the last call, less a split's right side.
    pub fn collect(&mut self) -> Option<Duration> {
        // Only a poll that waits can fail.
        drop(self.gpu.device.poll(wgpu::PollType::Poll));
        let tick_ms = self.gpu.queue.get_timestamp_period() * 1e-6;
        let mut newest = None;
        while let Ok(mut stopwatch) = self.finished.1.try_recv() {
            let mut times = stopwatch.read(tick_ms);
            self.idle.push(stopwatch);
            newest = Some(Duration::from_secs_f32(Self::frame_ms(&times) / 1000.0));
            for (span, ms) in &mut times {
                if let Some((_, shown)) = self.times.iter().find(|(old, _)| old == span) {
                    *ms = shown + (*ms - shown) * SMOOTHING;
                }
            }
            self.times = times;
        }
        newest
    }

    /// What a frame would take without the split's right side.
    pub fn frame_ms(times: &[(Span, f32)]) -> f32 {
        let counted = times.iter().filter(|(span, _)| *span != Span::Rival);
        counted.map(|(_, ms)| ms).sum()
    }

    pub(super) fn start_frame(&mut self) {
        self.running = self.idle.pop();
    }

    pub(super) fn time<T>(
        &mut self,
        encoder: &mut CommandEncoder,
        span: Span,
        record: impl FnOnce(&mut CommandEncoder) -> T,
    ) -> T {
        let Some(stopwatch) = &mut self.running else {
            return record(encoder);
        };
        stopwatch.mark(encoder, stopwatch.next_query());
        let result = record(encoder);
        stopwatch.mark(encoder, stopwatch.next_query() + 1);
        stopwatch.spans.push(span);
        result
    }

    /// Where the upscaler is to write. Follow it with [`Self::count_upscaler_passes`].
    pub(super) fn timestamps(&self) -> Option<Timestamps<'_>> {
        self.running.as_ref().map(|stopwatch| Timestamps {
            query_set: &stopwatch.queries,
            first: stopwatch.next_query(),
        })
    }

    pub(super) fn count_upscaler_passes(&mut self, names: &[&'static str]) {
        if let Some(stopwatch) = &mut self.running {
            (stopwatch.spans).extend(names.iter().copied().map(Span::Upscaler));
        }
    }

    pub(super) fn finish_frame(&mut self, encoder: &mut CommandEncoder) {
        let Some(stopwatch) = self.running.take() else {
            return;
        };
        let written = 0..stopwatch.next_query();
        let (readable, finished) = (stopwatch.readable.clone(), self.finished.0.clone());
        encoder.resolve_query_set(&stopwatch.queries, written, &stopwatch.resolved, 0);
        encoder.copy_buffer_to_buffer(&stopwatch.resolved, 0, &readable, 0, None);
        encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., move |mapped| {
            if mapped.is_ok() {
                // Nobody listens once the viewer is closing.
                drop(finished.send(stopwatch));
            }
        });
    }
}
