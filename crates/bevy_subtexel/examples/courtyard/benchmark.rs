//! The runs without a window: a table of frame times, and a screenshot.

use std::time::{Duration, Instant};

use bevy::{
    camera::RenderTarget,
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    log::tracing_subscriber,
    prelude::*,
    render::{
        diagnostic::RenderDiagnosticsPlugin, render_resource::TextureFormat,
        renderer::RenderAdapterInfo,
    },
};
use bevy_subtexel::{FRAME_GPU_TIME, Method, QualityMode, Subtexel, UPSCALE_GPU_TIME};

use crate::{headless, scene::Clock};

const SCREENSHOT_SIZE: UVec2 = uvec2(1280, 720);
const FRAME_SECONDS: f32 = 1.0 / 60.0;
const TIME_PER_SETTING: Duration = Duration::from_millis(400);
const FEWEST_TIMED_FRAMES: usize = 3;
const SCREENSHOT_FRAMES: u32 = 28;

fn start(size: UVec2) -> (App, Entity, Handle<Image>) {
    tracing_subscriber::fmt()
        .with_writer(std::io::stderr)
        .init();
    let mut app = headless::app(default(), |app| {
        app.add_plugins(RenderDiagnosticsPlugin);
    });
    let camera = crate::populate(&mut app);
    let target = headless::target(&mut app, size, TextureFormat::Rgba8UnormSrgb);
    let parts = (RenderTarget::from(target.clone()), IsDefaultUiCamera);
    app.world_mut().entity_mut(camera).insert(parts);
    (app, camera, target)
}

fn next_frame(app: &mut App) {
    app.world_mut().resource_mut::<Clock>().0 += FRAME_SECONDS;
    headless::step(app);
}

/// Prints the GPU's time for a whole frame, natively and with each method and mode.
pub fn print_frame_times(size: UVec2) {
    let (mut app, camera, _) = start(size);
    let adapter = &app.world().resource::<RenderAdapterInfo>().name;
    let UVec2 { x, y } = size;
    println!("Median GPU milliseconds per frame (and for the upscale) at {x}x{y} on {adapter}\n");

    app.world_mut().entity_mut(camera).remove::<Subtexel>();
    let [native] = median_times(&mut app, [FRAME_GPU_TIME]);
    println!("Native with Bevy's TAA: {native:.2}\n");

    let names = QualityMode::ALL.map(QualityMode::name);
    println!("| Method | {} |", names.join(" | "));
    println!("{}|", "|---".repeat(names.len() + 1));
    for method in Method::ALL {
        let cells = QualityMode::ALL.map(|mode| {
            let settings = Subtexel::new(method, mode);
            app.world_mut().entity_mut(camera).insert(settings);
            let [frame, upscale] = median_times(&mut app, [FRAME_GPU_TIME, UPSCALE_GPU_TIME]);
            format!("{frame:.2} ({upscale:.2})")
        });
        println!("| `{method}` | {} |", cells.join(" | "));
    }
}

fn median_times<const N: usize>(app: &mut App, paths: [DiagnosticPath; N]) -> [f64; N] {
    app.insert_resource(Clock::default());
    headless::warm_up(app);
    let mut times = [(); N].map(|()| Vec::new());
    let started = Instant::now();
    while times[0].len() < FEWEST_TIMED_FRAMES || started.elapsed() < TIME_PER_SETTING {
        next_frame(app);
        let store = app.world().resource::<DiagnosticsStore>();
        for (times, path) in times.iter_mut().zip(&paths) {
            let latest = store.get_measurement(path);
            times.push(latest.expect("the GPU has no timestamp queries").value);
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// Saves a frame of the moving scene.
pub fn save_screenshot(path: &str) -> Result {
    let (mut app, _, target) = start(SCREENSHOT_SIZE);
    // The caption should not depend on the machine.
    let mut diagnostics = app.world_mut().resource_mut::<DiagnosticsStore>();
    diagnostics
        .get_mut(&FRAME_GPU_TIME)
        .ok_or("no frame time")?
        .is_enabled = false;
    headless::warm_up(&mut app);
    for _ in 0..SCREENSHOT_FRAMES {
        next_frame(&mut app);
    }
    let picture = headless::read(&app, &target).try_into_dynamic()?;
    Ok(picture.into_rgb8().save(path)?)
}
