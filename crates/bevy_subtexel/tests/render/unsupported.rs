//! A set-up that cannot be upscaled gives one warning, and the picture it has without the plugin.

use std::time::Duration;

use bevy::{
    camera::{Camera3dDepthLoadOp, Exposure, Hdr, MainPassResolutionOverride, RenderTarget},
    prelude::*,
    render::{
        RenderApp,
        render_resource::TextureFormat,
        settings::{WgpuFeatures, WgpuLimits, WgpuSettings},
        sync_world::RenderEntity,
    },
};
use bevy_subtexel::{Method, QualityMode, RenderScale, Subtexel, SubtexelPlugin, SubtexelStatus};

use crate::{
    headless,
    stage::{SIZE, Stage, performance},
    warnings,
};

#[track_caller]
fn assert_one_warning(cause: &str) {
    let warnings = warnings::take();
    assert!(
        matches!(&warnings[..], [only] if only.contains(cause)),
        "{warnings:?}"
    );
}

#[track_caller]
fn assert_refused(stage: &mut Stage, camera: Entity, method: Method, cause: &str) {
    stage.warm_up();
    let native = stage.picture(camera);
    assert!(native.pixels.iter().any(|pixel| pixel[0] > 0.0));
    stage.entity(camera).insert(performance(method));
    stage.run(4);
    assert_one_warning(cause);
    let status = stage.get::<SubtexelStatus>(camera).clone();
    assert!(matches!(status, SubtexelStatus::Unsupported(reason) if reason.contains(cause)));
    assert!(stage.picture(camera).pixels == native.pixels);
}

fn second(order: isize) -> Camera {
    Camera {
        order,
        clear_color: ClearColorConfig::None,
        ..default()
    }
}

#[test]
fn cameras_that_cannot_be_upscaled() {
    let mut stage = Stage::with_boxes();
    let screen = stage.screen();
    let flat = stage.spawn((Camera2d, RenderTarget::from(screen)));
    assert_refused(&mut stage, flat, Method::Full, "not a Camera3d");

    let screen = stage.screen();
    let first = stage.camera_on(&screen, ());
    let loading = Camera3d {
        depth_load_op: Camera3dDepthLoadOp::Load,
        ..default()
    };
    let loading = stage.camera_on(&screen, (second(1), loading));
    assert_refused(&mut stage, first, Method::Full, "Camera3dDepthLoadOp::Load");
    stage.entity(loading).despawn();
    stage.run(1);
    assert!(matches!(
        *stage.get(first),
        SubtexelStatus::Upscaling { .. }
    ));

    let screen = stage.screen();
    stage.camera_on(&screen, Hdr);
    let front = stage.camera_on(&screen, (second(1), Hdr));
    assert_refused(&mut stage, front, Method::Spatial, "HDR picture");

    let red = headless::target(&mut stage.app, SIZE, TextureFormat::R16Float);
    let red = stage.camera_on(&red, Msaa::Off);
    assert_refused(&mut stage, red, Method::Spatial, "R16Float");

    let taken = stage.camera(());
    stage.run(1);
    let view = stage.get::<RenderEntity>(taken).id();
    let render_world = stage.app.sub_app_mut(RenderApp).world_mut();
    render_world
        .entity_mut(view)
        .insert(MainPassResolutionOverride(SIZE));
    assert_refused(&mut stage, taken, Method::Full, "another upscaler");

    stage.camera((RenderTarget::None { size: SIZE }, Subtexel::default()));
    stage.run(3);
    assert_one_warning("no colour target");

    stage.spawn(Subtexel::default());
    stage.run(3);
    assert_one_warning("not a Camera3d");
}

#[test]
fn numbers_out_of_range_become_the_nearest_that_run() {
    let mut stage = Stage::with_boxes();
    let native = stage.camera(());
    let usual = performance(Method::Temporal);
    let with_ratio = |ratio| Subtexel::new(usual.method, RenderScale::Ratio(ratio));
    for (settings, cause) in [
        (with_ratio(0.5), "from 1 to 3; using 1"),
        (with_ratio(f32::NAN), "from 1 to 3; using 1"),
        (with_ratio(f32::INFINITY), "from 1 to 3; using 3"),
        (
            Subtexel {
                sharpness: Some(7.0),
                ..usual
            },
            "sharpness",
        ),
        (
            Subtexel {
                extra_mip_bias: f32::NAN,
                ..usual
            },
            "extra_mip_bias",
        ),
    ] {
        let camera = stage.camera(settings);
        stage.settle();
        assert_one_warning(cause);
        stage.assert_alike(camera, native);
        stage.entity(camera).despawn();
    }
}

#[test]
fn a_frame_that_the_library_refuses_is_stretched() {
    let mut stage = Stage::new(default(), |_| {});
    let unlit = StandardMaterial {
        unlit: true,
        ..StandardMaterial::from(Color::srgb(0.5, 0.2, 0.1))
    };
    stage.add(Cuboid::from_length(2.0), unlit, Vec3::ZERO);
    // That makes the pre-exposure 0.
    let no_light = Exposure {
        ev100: f32::INFINITY,
    };
    let (native, camera) = (
        stage.camera(no_light),
        stage.camera((no_light, performance(Method::Full))),
    );
    stage.settle();
    stage.assert_alike(camera, native);
}

fn stage_within(limits: WgpuLimits) -> Stage {
    let settings = WgpuSettings {
        constrained_limits: Some(limits),
        ..default()
    };
    let mut stage = Stage::new(settings, |_| {});
    stage.add_boxes();
    stage
}

#[test]
fn a_weak_device_runs_the_next_method() {
    let mut stage = stage_within(WgpuLimits {
        max_storage_textures_per_shader_stage: 2,
        ..default()
    });
    let [camera, spatial] =
        [Method::Full, Method::Spatial].map(|method| stage.camera(performance(method)));
    stage.warm_up();
    assert_one_warning("running spatial in place of full");
    assert_eq!(
        stage.get::<SubtexelStatus>(camera).clone(),
        *stage.get(spatial)
    );
    assert!(stage.picture(camera).pixels == stage.picture(spatial).pixels);
}

#[test]
fn a_device_that_runs_no_method() {
    let mut stage = stage_within(WgpuLimits {
        max_storage_textures_per_shader_stage: 0,
        ..default()
    });
    let camera = stage.camera(());
    assert_refused(&mut stage, camera, Method::Full, "max_storage_textures");
}

#[test]
fn a_frame_time_target_without_timestamps() {
    let settings = WgpuSettings {
        disabled_features: Some(
            WgpuFeatures::TIMESTAMP_QUERY
                | WgpuFeatures::TIMESTAMP_QUERY_INSIDE_ENCODERS
                | WgpuFeatures::TIMESTAMP_QUERY_INSIDE_PASSES,
        ),
        ..default()
    };
    let mut stage = Stage::new(settings, |_| {});
    let scale = RenderScale::FrameTime {
        target: Duration::from_millis(16),
        max_ratio: 2.0,
    };
    let camera = stage.camera(Subtexel::new(Method::Temporal, scale));
    stage.run(4);
    assert_one_warning("timestamp queries");
    let expected = SubtexelStatus::Upscaling {
        method: Method::Temporal,
        render_size: QualityMode::Quality.render_size(SIZE.into()).into(),
        output_size: SIZE,
    };
    assert_eq!(*stage.get::<SubtexelStatus>(camera), expected);
}

#[test]
fn an_app_without_a_renderer() {
    let _running = crate::stage::PROCESS.read();
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SubtexelPlugin));
    let entity = app.world_mut().spawn(Subtexel::default()).id();
    app.finish();
    app.update();
    assert_eq!(app.world().get::<SubtexelStatus>(entity), None);
}
