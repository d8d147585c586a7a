//! Measures the GPU's time for each whole frame, for diagnostics and frame-time targets.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::{
    diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic},
    prelude::*,
    render::{
        RenderApp, RenderStartup,
        renderer::{RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue},
    },
};
use subtexel::wgpu;

/// The diagnostic of the GPU's time for a whole frame, all cameras together, in milliseconds.
pub const FRAME_GPU_TIME: DiagnosticPath = DiagnosticPath::const_new("subtexel/frame_gpu_time");

/// The diagnostic of the GPU's time for one camera's upscale, in milliseconds. Like those of Bevy's
/// own passes, it needs `RenderDiagnosticsPlugin`.
pub const UPSCALE_GPU_TIME: DiagnosticPath =
    DiagnosticPath::const_new("render/subtexel/elapsed_gpu");

const LABEL: Option<&str> = Some("subtexel frame time");
const TIMESTAMPS_BYTES: u64 = 2 * wgpu::QUERY_SIZE as u64;

/// The GPU's time for a recent frame, if one arrived in this frame.
#[derive(Resource, Default)]
pub(crate) struct FreshFrameTime(pub Option<Duration>);

/// Where frames that the GPU has finished report.
#[derive(Resource, Clone, Default)]
struct Finished<T>(Arc<Mutex<Vec<T>>>);

impl<T> Finished<T> {
    fn lock(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Resource)]
struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    spare_buffers: Finished<wgpu::Buffer>,
}

pub(crate) fn install(app: &mut App) {
    let times = Finished::<Duration>::default();
    app.register_diagnostic(Diagnostic::new(FRAME_GPU_TIME).with_suffix("ms"))
        .init_resource::<FreshFrameTime>()
        .insert_resource(times.clone())
        .add_systems(PreUpdate, publish_times);
    app.sub_app_mut(RenderApp)
        .insert_resource(times)
        .add_systems(RenderStartup, create_stopwatch)
        .add_systems(
            RenderGraph,
            (
                start.in_set(RenderGraphSystems::Begin),
                stop.after(RenderGraphSystems::Render)
                    .before(RenderGraphSystems::Submit),
            )
                .run_if(resource_exists::<Stopwatch>),
        );
}

pub(crate) fn can_measure(device: &RenderDevice) -> bool {
    device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
}

fn publish_times(
    times: Res<Finished<Duration>>,
    mut frame_time: ResMut<FreshFrameTime>,
    mut diagnostics: Diagnostics,
) {
    frame_time.0 = times.lock().drain(..).next_back();
    if let Some(time) = frame_time.0 {
        diagnostics.add_measurement(&FRAME_GPU_TIME, || time.as_secs_f64() * 1000.0);
    }
}

fn create_stopwatch(mut commands: Commands, device: Res<RenderDevice>) {
    if !can_measure(&device) {
        commands.remove_resource::<Stopwatch>();
        return;
    }
    let device = device.wgpu_device();
    let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
    commands.insert_resource(Stopwatch {
        queries: device.create_query_set(&wgpu::QuerySetDescriptor {
            label: LABEL,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        }),
        resolved: timestamp_buffer(device, usage),
        spare_buffers: Finished(default()),
    });
}

fn timestamp_buffer(device: &wgpu::Device, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: LABEL,
        size: TIMESTAMPS_BYTES,
        usage,
        mapped_at_creation: false,
    })
}

impl Stopwatch {
    /// An empty pass, because not every device can write a timestamp outside one.
    fn mark(&self, encoder: &mut wgpu::CommandEncoder, query: u32) {
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: LABEL,
            timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: None,
                end_of_pass_write_index: Some(query),
            }),
        });
    }
}

fn start(stopwatch: Res<Stopwatch>, mut context: RenderContext) {
    stopwatch.mark(context.command_encoder(), 0);
}

fn stop(
    stopwatch: Res<Stopwatch>,
    times: Res<Finished<Duration>>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let spare = stopwatch.spare_buffers.lock().pop();
    let buffer = spare.unwrap_or_else(|| {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        timestamp_buffer(context.render_device().wgpu_device(), usage)
    });
    let encoder = context.command_encoder();
    stopwatch.mark(encoder, 1);
    encoder.resolve_query_set(&stopwatch.queries, 0..2, &stopwatch.resolved, 0);
    encoder.copy_buffer_to_buffer(&stopwatch.resolved, 0, &buffer, 0, TIMESTAMPS_BYTES);

    let tick_nanoseconds = f64::from(queue.get_timestamp_period());
    let (times, spare_buffers) = (times.clone(), stopwatch.spare_buffers.clone());
    encoder.map_buffer_on_submit(&buffer.clone(), wgpu::MapMode::Read, .., move |mapped| {
        if mapped.is_err() {
            return;
        }
        let [start, stop] = [0, 1].map(|query| {
            let bytes = buffer.get_mapped_range(..);
            u64::from_ne_bytes(bytes.as_chunks().0[query])
        });
        buffer.unmap();
        spare_buffers.lock().push(buffer);
        if let Some(ticks) = stop.checked_sub(start) {
            let nanoseconds = (ticks as f64 * tick_nanoseconds) as u64;
            times.lock().push(Duration::from_nanos(nanoseconds));
        }
    });
}
