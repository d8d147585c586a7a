//! Memory: what is reported, and that nothing grows with time.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
};

use crate::support::*;

/// Counts for each thread apart, since other tests run beside these.
struct CountingHeap;

thread_local! {
    static LIVE_BYTES: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.set(LIVE_BYTES.get() + layout.size().cast_signed());
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.set(LIVE_BYTES.get() - layout.size().cast_signed());
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static HEAP: CountingHeap = CountingHeap;

/// wgpu's own tables grow and shrink by a little.
const HEAP_SLACK_BYTES: isize = 16 << 10;

/// The device's bytes in use, once it is idle. Metal keeps no such report.
fn device_bytes(gpu: &Gpu) -> Option<u64> {
    gpu.queue.submit([]);
    gpu.wait().unwrap();
    let report = gpu.device.generate_allocator_report()?;
    Some(report.total_allocated_bytes)
}

fn own_device() -> Context {
    Context::limited_to(wgpu::Limits::default())
}

#[test]
fn the_memory_query_matches_what_the_device_allocates() {
    let Context { gpu, pipelines } = own_device();
    for method in Method::ALL {
        for alpha in [false, true] {
            let config = Config {
                alpha,
                ..config(method, [1024, 512])
            };
            let memory = config.memory();
            assert!(memory.aliasable_bytes < memory.total_bytes);
            let before = device_bytes(&gpu);
            let upscaler = Upscaler::new(&pipelines, &config).unwrap();
            assert_eq!(upscaler.memory(), memory);
            if let Some((before, after)) = before.zip(device_bytes(&gpu)) {
                assert_near(after - before, memory.total_bytes, method);
            }
            drop(upscaler);
            assert_eq!(device_bytes(&gpu), before, "{method} leaks");
        }
    }
}

/// The driver pads each texture and buffer.
fn assert_near(allocated: u64, reported: u64, method: Method) {
    let padded = reported + reported / 10 + 4096;
    assert!(
        (reported..padded).contains(&allocated),
        "{method}: {allocated} for {reported}"
    );
}

#[test]
fn the_memory_query_follows_the_features_and_the_method() {
    let Context { gpu, pipelines } = own_device();
    let config = config(Method::Spatial, [256, 256]);
    let mut rig = Rig::on(&gpu, &pipelines, &config);
    let inputs = rig.render(&flat(0.5));
    let (before, at_first) = (device_bytes(&gpu), rig.upscaler.memory().total_bytes);
    assert!(at_first < 8 << 10, "spatial holds {at_first} bytes");
    let assert_follows = |rig: &Rig, least_bytes: u64| {
        let added = rig.upscaler.memory().total_bytes - at_first;
        assert!(added >= least_bytes);
        if let Some((before, after)) = before.zip(device_bytes(&gpu)) {
            assert_near(after - before, added, rig.upscaler.method());
        }
    };
    assert_follows(rig.upscale(&inputs, unchanged), 0);
    assert_follows(rig.upscale(&inputs, sharpened), 256 * 256 * 8);
    rig.upscaler.set_method(Method::Temporal);
    rig.upscale(&inputs, |frame, inputs| {
        frame.camera = Some(STILL_CAMERA);
        frame.opaque = Some((&inputs.color).into());
    });
    assert_follows(&rig, 2 * 256 * 256 * 8 + 128 * 128 * 12);
    rig.upscaler.set_method(Method::Spatial);
    assert_eq!(rig.upscaler.memory(), config.memory());
    assert_follows(&rig, 0);
}

#[test]
fn memory_stays_within_its_budget_at_4k() {
    for method in Method::TEMPORAL {
        let config = Config {
            method,
            ..Config::new([2560, 1440], [3840, 2160])
        };
        let budget_mib = if method == Method::Temporal { 152 } else { 304 };
        assert!(config.memory().total_bytes <= budget_mib << 20, "{method}");
    }
}

#[test]
fn five_hundred_cycles_of_create_run_resize_and_drop_leave_memory_flat() {
    let Context { gpu, pipelines } = own_device();
    let cycles = |count: u32| {
        for (cycle, method) in (0..count).zip(Method::ALL.into_iter().cycle()) {
            let size = [0, 1].map(|axis| 9 + (8.0 * random([cycle, axis])) as u32);
            let mut rig = Rig::on(&gpu, &pipelines, &config(method, size));
            rig.play(&flat(0.5), 1);
            (rig.render_size, rig.output_size) = ([3, 4], [5, 7]);
            rig.play(&flat(0.5), 1);
            gpu.wait().unwrap();
        }
        (device_bytes(&gpu), LIVE_BYTES.get())
    };
    let (warm, after) = (cycles(20), cycles(500));
    assert_eq!(after.0, warm.0);
    assert!(after.1 - warm.1 < HEAP_SLACK_BYTES, "{warm:?} to {after:?}");
}

/// A frame's allocations stand in for its CPU time, which is too noisy to test.
#[test]
fn a_hundred_thousand_frames_leave_memory_and_work_per_frame_flat() {
    const FRAMES_PER_BATCH: u32 = 100;
    const BATCHES_PER_METHOD: u32 = 250;
    let Context { gpu, pipelines } = own_device();
    let mut rig = Rig::on(&gpu, &pipelines, &config(Method::Full, [2, 2]));
    let inputs = rig.render(&flat(0.5));
    let batch = |rig: &mut Rig| {
        let (mut encoder, before) = (gpu.encoder(), ALLOCATIONS.get());
        for index in 0..FRAMES_PER_BATCH {
            let frame = Frame {
                jitter: rig.jitter(index),
                exposure: Exposure::Value(1.0),
                ..inputs.frame(&rig.output)
            };
            rig.upscaler.encode(&mut encoder, &frame).unwrap();
        }
        let allocations = ALLOCATIONS.get() - before;
        gpu.queue.submit([encoder.finish()]);
        gpu.wait().unwrap();
        allocations
    };
    for method in Method::ALL {
        rig.upscaler.set_method(method);
        let mut after = |batches: u32| {
            let allocations = (0..batches).fold(0, |_, _| batch(&mut rig));
            (
                allocations,
                rig.upscaler.memory(),
                device_bytes(&gpu),
                LIVE_BYTES.get(),
            )
        };
        let (early, late) = (after(5), after(BATCHES_PER_METHOD - 5));
        assert!(
            late.0 <= early.0 && late.3 - early.3 < HEAP_SLACK_BYTES,
            "{method}: {early:?} to {late:?}"
        );
        assert_eq!((late.1, late.2), (early.1, early.2), "{method}");
        assert_at_most!(
            largest_gap(&rig.picture(), &rig.reference(&flat(0.5))),
            0.001,
            "{method}"
        );
    }
}

#[test]
fn a_new_render_size_on_every_frame_allocates_nothing_and_does_not_drift() {
    let Context { gpu, pipelines } = own_device();
    let ramp = |[x, y]: Point, _| Surface::of([0.2 + 0.02 * x, 0.2 + 0.02 * y, 0.5]);
    for method in Method::ALL {
        let config = Config {
            max_render_size: [32, 32],
            ..config(method, [32, 32])
        };
        let mut rig = Rig::on(&gpu, &pipelines, &config);
        let mut play = |frames| {
            for _ in 0..frames {
                rig.render_size = [0, 1].map(|axis| 17 + (16.0 * random([rig.index, axis])) as u32);
                rig.play(&ramp, 1);
                gpu.wait().unwrap();
            }
            let inside = Area::new([4.0; 2], [24.0; 2]);
            let [picture, truth] =
                [rig.picture(), rig.reference(&ramp)].map(|each| crop(&each, inside));
            // The ramp rises by 0.02 a pixel, so this is how far the picture has moved.
            let shift = |axis: usize| {
                mean(
                    picture
                        .pixels
                        .iter()
                        .zip(&truth.pixels)
                        .map(|(a, b)| (a[axis] - b[axis]) / 0.02),
                )
            };
            assert_at_most!(shift(0).hypot(shift(1)), 0.1, "{method}");
            (rig.upscaler.memory(), device_bytes(&gpu))
        };
        assert_eq!(play(20), play(200), "{method}");
    }
}
