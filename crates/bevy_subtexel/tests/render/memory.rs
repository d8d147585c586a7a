//! Cameras and components come and go without leaving memory behind.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    sync::{
        PoisonError,
        atomic::{AtomicIsize, Ordering},
    },
};

use bevy::{
    prelude::*,
    render::{render_resource::TextureFormat, renderer::RenderDevice, view::NoIndirectDrawing},
};
use bevy_subtexel::{Method, Subtexel};

use crate::{
    headless,
    stage::{PROCESS, Stage, performance},
};

static HEAP_BYTES: AtomicIsize = AtomicIsize::new(0);

struct Counting;

// SAFETY: every call goes unchanged to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_BYTES.fetch_add(layout.size() as isize, Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP_BYTES.fetch_sub(layout.size() as isize, Ordering::Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Bytes on the GPU and on the heap, once Bevy's caches have let go of what is unused.
fn held(stage: &mut Stage) -> [isize; 2] {
    stage.run(12);
    let device = stage.app.world().resource::<RenderDevice>().wgpu_device();
    let gpu = device
        .generate_allocator_report()
        .unwrap()
        .total_allocated_bytes;
    [gpu as isize, HEAP_BYTES.load(Ordering::Relaxed)]
}

/// How much memory `cycle` leaves behind in 200 runs, after some that fill the caches.
fn growth(stage: &mut Stage, cycle: impl Fn(&mut Stage, Method)) -> [isize; 2] {
    let mut run = |cycles| {
        for method in Method::ALL.into_iter().cycle().take(cycles) {
            cycle(stage, method);
        }
        held(stage)
    };
    let (before, after) = (run(20), run(200));
    println!("GPU and heap bytes: {before:?}, then {after:?}");
    [0, 1].map(|kind| after[kind] - before[kind])
}

#[test]
fn two_hundred_spawns_and_despawns_leave_memory_flat() {
    // A few bytes a cycle, for the padding of allocations and for Bevy's own tables.
    const GPU_SLACK_BYTES: isize = 200 * 8;
    const HEAP_SLACK_BYTES: isize = 200 * 1024;
    let _alone = PROCESS.write().unwrap_or_else(PoisonError::into_inner);
    let mut stage = Stage::unlocked(default(), |_| {});
    stage.add_boxes();
    let [screen, kept_screen] = [(); 2]
        .map(|()| headless::target(&mut stage.app, uvec2(32, 24), TextureFormat::Rgba8UnormSrgb));
    let kept = stage.camera_on(&kept_screen, ());
    stage.warm_up();

    let [gpu, heap] = growth(&mut stage, |stage, method| {
        // Bevy itself keeps a few small buffers for every camera that ever drew indirectly.
        let camera = stage.camera_on(&screen, (performance(method), NoIndirectDrawing));
        stage.entity(kept).insert(performance(method));
        stage.run(1);
        stage.entity(camera).despawn();
        stage.entity(kept).remove::<Subtexel>();
        stage.run(1);
    });
    assert!(gpu < GPU_SLACK_BYTES, "{gpu} bytes more on the GPU");
    assert!(heap < HEAP_SLACK_BYTES, "{heap} bytes more on the heap");

    let without = held(&mut stage)[0];
    stage.entity(kept).insert(performance(Method::Full));
    assert!(held(&mut stage)[0] > without + GPU_SLACK_BYTES);
    stage.entity(kept).remove::<Subtexel>();
    assert!(held(&mut stage)[0] < without + GPU_SLACK_BYTES);
}
