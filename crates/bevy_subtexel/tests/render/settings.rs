//! Each setting, changed while the app runs, and the component's coming and going.

use std::time::Duration;

use bevy::{
    camera::Hdr,
    core_pipeline::prepass::{DepthPrepass, NormalPrepass},
    diagnostic::{DiagnosticPath, DiagnosticsStore},
    prelude::*,
    render::diagnostic::RenderDiagnosticsPlugin,
};
use bevy_subtexel::{
    DebugView, FRAME_GPU_TIME, Method, QualityMode, RenderScale, Subtexel, SubtexelStatus,
    UPSCALE_GPU_TIME,
};
use subtexel_frames::Picture;

use crate::{
    stage::{SIZE, Stage, keep, performance, psnr},
    warnings,
};

fn render_size(stage: &mut Stage, camera: Entity) -> UVec2 {
    match *stage.get::<SubtexelStatus>(camera) {
        SubtexelStatus::Upscaling { render_size, .. } => render_size,
        SubtexelStatus::Unsupported(ref reason) => panic!("{reason}"),
    }
}

#[test]
fn fewer_pixels_are_shaded_and_the_time_is_reported() {
    const FRAGMENTS: DiagnosticPath =
        DiagnosticPath::const_new("render/main_opaque_pass_3d/fragment_shader_invocations");
    let mut stage = Stage::new(default(), |app| {
        app.add_plugins(RenderDiagnosticsPlugin);
    });
    stage.add(Cuboid::new(60.0, 60.0, 1.0), Color::WHITE, Vec3::ZERO);
    let camera = stage.camera((Hdr, Msaa::Off));
    let latest = |stage: &Stage, path: &DiagnosticPath| {
        let store = stage.app.world().resource::<DiagnosticsStore>();
        store.get_measurement(path).map(|latest| latest.value)
    };
    stage.warm_up();
    let native = latest(&stage, &FRAGMENTS).unwrap();
    assert!(native >= f64::from(SIZE.element_product()));
    assert_eq!(latest(&stage, &UPSCALE_GPU_TIME), None);

    for method in [Method::Full, Method::Spatial] {
        for mode in QualityMode::ALL {
            stage.entity(camera).insert(Subtexel::new(method, mode));
            stage.warm_up();
            let share = latest(&stage, &FRAGMENTS).unwrap() / native;
            println!("{method}, {mode}: {share:.3} of the fragments");
            // Rasterisers also count the helper pixels along each triangle's edges.
            let expected = f64::from(mode.ratio()).powi(-2);
            assert!((share - expected).abs() < 0.05, "{method}, {mode}");
        }
    }
    assert!(latest(&stage, &UPSCALE_GPU_TIME).is_some());
    assert!(latest(&stage, &FRAME_GPU_TIME).is_some());
}

#[test]
fn every_method_and_scale_shows_the_scene() {
    let mut stage = Stage::with_boxes();
    let (native, camera) = (stage.camera(()), stage.camera(()));
    for (method, scale, size) in [
        (
            Method::Full,
            QualityMode::UltraPerformance.into(),
            uvec2(42, 32),
        ),
        (Method::Spatial, QualityMode::Quality.into(), uvec2(85, 64)),
        (Method::Lite, RenderScale::Ratio(1.3), uvec2(98, 73)),
        (
            Method::Temporal,
            QualityMode::Balanced.into(),
            uvec2(75, 56),
        ),
        (Method::Full, QualityMode::NativeAa.into(), SIZE),
    ] {
        stage.entity(camera).insert(Subtexel::new(method, scale));
        stage.settle();
        assert_eq!(render_size(&mut stage, camera), size);
        stage.assert_alike(camera, native);
    }
    assert_eq!(warnings::take(), [""; 0]);
}

#[test]
fn a_frame_time_target_steers_the_size() {
    let mut stage = Stage::with_boxes();
    let (native, camera) = (stage.camera(()), stage.camera(()));
    // No GPU meets the first target or misses the second.
    for (target, expected) in [
        (Duration::from_nanos(1), SIZE * 2 / 3),
        (Duration::MAX, SIZE),
    ] {
        let scale = RenderScale::FrameTime {
            target,
            max_ratio: 1.5,
        };
        stage
            .entity(camera)
            .insert(Subtexel::new(Method::Temporal, scale));
        stage.settle();
        stage.run(20);
        assert_eq!(render_size(&mut stage, camera), expected);
        stage.assert_alike(camera, native);
    }
}

/// The summed differences between neighbours, squared, which sharper edges raise.
fn contrast(picture: &Picture) -> f32 {
    let pairs = picture.pixels.windows(2);
    pairs.map(|pair| (pair[0][1] - pair[1][1]).powi(2)).sum()
}

#[test]
fn sharpness_reset_and_debug_views_take_effect() {
    let mut stage = Stage::with_boxes();
    let [plain, camera] = [(); 2].map(|()| stage.camera(performance(Method::Full)));
    stage.settle();
    let mut next_frame = |change: &dyn Fn(&mut Subtexel)| {
        change(&mut stage.get(camera));
        stage.run(1);
        assert!(!stage.get::<Subtexel>(camera).reset);
        (stage.picture(camera), stage.picture(plain))
    };

    let (sharp, usual) = next_frame(&|settings| settings.sharpness = Some(1.0));
    assert!(contrast(&sharp) > 1.02 * contrast(&usual));
    next_frame(&|settings| settings.sharpness = None);

    let mut shown = vec![usual];
    for view in DebugView::ALL {
        let (picture, _) = next_frame(&|settings| settings.debug_view = Some(view));
        assert!(psnr(&picture, &shown[0]) < 30.0, "{view:?}");
        shown.push(picture);
    }
    keep("debug", &shown.iter().collect::<Vec<_>>());
    let (after, usual) = next_frame(&|settings| settings.debug_view = None);
    assert_eq!(after.pixels, usual.pixels, "the history is unharmed");

    let (fresh, usual) = next_frame(&|settings| settings.reset = true);
    assert!(psnr(&fresh, &usual) < 40.0);
}

fn components(stage: &mut Stage, camera: Entity) -> Vec<bevy::ecs::component::ComponentId> {
    stage.entity(camera).archetype().components().to_vec()
}

#[test]
fn removing_it_restores_the_camera_exactly() {
    let mut stage = Stage::with_boxes();
    // The second keeps a prepass of its own, which the upscaler's must leave working.
    let cameras = [stage.camera(()), stage.camera(NormalPrepass)];
    stage.warm_up();
    for camera in cameras {
        for method in [Method::Full, Method::Spatial] {
            let (picture, parts) = (stage.picture(camera), components(&mut stage, camera));
            stage.entity(camera).insert(performance(method));
            stage.warm_up();
            assert_ne!(stage.picture(camera).pixels, picture.pixels);
            assert_eq!(*stage.get::<Msaa>(camera), Msaa::Sample4);

            stage.entity(camera).remove::<Subtexel>();
            assert_eq!(components(&mut stage, camera), parts);
            stage.run(1);
            assert!(stage.picture(camera).pixels == picture.pixels, "{method}");
        }
    }

    // What the user adds in the meantime stays, though the upscaler needed it too.
    stage.entity(cameras[0]).insert(performance(Method::Full));
    stage.run(1);
    stage.entity(cameras[0]).insert((Hdr, DepthPrepass));
    stage.run(1);
    stage.entity(cameras[0]).remove::<Subtexel>();
    stage.run(1);
    assert!(
        stage
            .entity(cameras[0])
            .get_components::<(&Hdr, &DepthPrepass)>()
            .is_ok()
    );
}

#[test]
fn an_inactive_camera_carries_on_later() {
    let mut stage = Stage::with_boxes();
    let (native, camera) = (stage.camera(()), stage.camera(performance(Method::Full)));
    stage.settle();
    let settled = stage.picture(camera);
    for is_active in [false, true, false, true] {
        stage.get::<Camera>(camera).is_active = is_active;
        stage.run(1);
    }
    stage.assert_alike(camera, native);
    assert!(psnr(&stage.picture(camera), &settled) > 40.0);
}
