//! A scene that is expensive to shade, with keys for every setting of the upscaler.
//!
//! ```sh
//! cargo run --release --example courtyard
//! cargo run --release --example courtyard -- --benchmark
//! cargo run --release --example courtyard -- --screenshot courtyard.png
//! ```

mod benchmark;
mod controls;
mod headless;
mod scene;
mod textures;

use bevy::{
    anti_alias::taa::TemporalAntiAliasing, pbr::ScreenSpaceAmbientOcclusion,
    post_process::bloom::Bloom, prelude::*,
};
use bevy_subtexel::{Method, QualityMode, Subtexel, SubtexelPlugin};

const LAMPS: u32 = 48;

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => run_in_window(),
        ["--benchmark"] => benchmark::print_frame_times(uvec2(3840, 2160)),
        ["--benchmark", size] => {
            benchmark::print_frame_times(subtexel_frames::parse_size(size)?.into())
        }
        ["--screenshot", path] => benchmark::save_screenshot(path)?,
        _ => return Err("usage: courtyard [--benchmark [WxH] | --screenshot FILE.png]".into()),
    }
    Ok(())
}

fn run_in_window() {
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, SubtexelPlugin))
        .add_systems(
            PreUpdate,
            |time: Res<Time>, mut clock: ResMut<scene::Clock>| {
                clock.0 = time.elapsed_secs();
            },
        );
    populate(&mut app);
    app.run();
}

/// Adds the scene and its controls, and returns the camera.
fn populate(app: &mut App) -> Entity {
    scene::add(app, LAMPS);
    controls::add(app);
    let camera = (
        scene::camera(app.world()),
        Subtexel::new(Method::Full, QualityMode::Performance),
        Bloom::NATURAL,
        ScreenSpaceAmbientOcclusion::default(),
        // For `spatial`, and for when the upscaler is off. The other methods need neither.
        (TemporalAntiAliasing::default(), Msaa::Off),
    );
    app.world_mut().spawn(camera).id()
}
