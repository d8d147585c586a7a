//! Jitter, motion, depth and references mean what the sequence format says.

use glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use subtexel_scene::{
    AlphaMode, Assets, Camera, ClipSettings, FRAME_SECONDS, FrameOptions, Habits, Material, Pace,
    Renderer, Scene, Targets, View,
};

use crate::support::{GPU, assert_motion_is_true, flat_stage, ramp, record, settings};

#[test]
fn jitter_is_the_pixel_centre_minus_the_sample_position() {
    let mut scene = flat_stage();
    scene.add(Mat4::IDENTITY, [ramp(1.0)]);
    for (index, (input, _)) in (0..).zip(record(scene, settings([8, 8], 6))) {
        assert_eq!(input.jitter, subtexel::halton_jitter(index, 8));
        let sample = Vec2::from_slice(&input.color.pixel(3, 4)) * 8.0;
        let jitter = vec2(3.5, 4.5) - sample;
        assert!(jitter.abs_diff_eq(input.jitter.into(), 0.01), "{jitter}");
    }
}

#[test]
fn a_whole_pixel_of_jitter_shifts_sky_particles_and_motion_too() {
    const SIZE: [u32; 2] = [64, 36];
    let scene = Scene::showcase(0);
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue);
    let mut encoder = GPU.encoder();
    let frame = renderer.prepare(
        &mut encoder,
        &scene,
        scene.moments(1),
        FrameOptions::new(SIZE),
    );
    // Two pixels, so that derivatives come from the same pairs of samples.
    let drawn = [[0.0; 2], [2.0; 2]].map(|jitter| {
        let targets = Targets::new(&GPU.device, SIZE);
        let view = View {
            jitter,
            ..View::native(SIZE)
        };
        renderer.draw(&mut encoder, &frame, &view, &targets);
        targets
    });
    GPU.queue.submit([encoder.finish()]);
    let [plain, shifted] = drawn.map(|targets| {
        [targets.color, targets.motion].map(|t| GPU.start_read(&t).unwrap().values().unwrap())
    });
    for (buffer, channels) in [(0, 4), (1, 2)] {
        let differing =
            (0..34).flat_map(|y| (0..62 * channels).map(move |x| y * 64 * channels + x));
        let differing = differing.filter(|&at| {
            let (a, b) = (plain[buffer][at], shifted[buffer][at + 130 * channels]);
            (a - b).abs() > 0.001 + 0.005 * a.abs()
        });
        assert!(differing.count() < 30, "buffer {buffer}");
    }
}

#[test]
fn moving_ten_right_and_ten_down_is_minus_ten_without_jitter() {
    let mut scene = flat_stage();
    let velocity = vec3(1.0, -1.0, 0.0) * 10.0 / 32.0 / FRAME_SECONDS;
    scene.add_moving([ramp(2.0)], move |time| {
        Mat4::from_translation(velocity * time)
    });
    for (input, _) in record(scene, settings([64, 64], 3)) {
        for (motion, depth) in input.motion.iter().zip(&input.depth) {
            assert!(
                Vec2::from(*motion).abs_diff_eq(Vec2::splat(-10.0), 0.01),
                "{motion:?}"
            );
            assert!(
                (depth - Camera::NEAR).abs() < 1e-6,
                "reversed depth at 1 m: {depth}"
            );
        }
    }
}

#[test]
fn still_scenes_have_exactly_zero_motion_and_equal_references() {
    let seed = (0..)
        .find(|&seed| Pace::of_seed(seed) == Pace::Still)
        .unwrap();
    let random = Scene::random(seed, &Assets::default()).unwrap();
    for scene in [Scene::showcase(0).still(5), random] {
        let settings = ClipSettings {
            references: 2,
            samples: 2,
            ..settings([48, 27], 2)
        };
        let frames = record(scene, settings);
        for (input, _) in &frames {
            assert!(input.motion.iter().all(|&motion| motion == [0.0; 2]));
        }
        assert!(
            frames[0].0.color != frames[1].0.color,
            "the inputs are jittered"
        );
        assert!(frames[0].1 == frames[1].1);
    }
}

fn hurried_showcase() -> Scene {
    let mut scene = Scene::showcase(0);
    let start = scene.moments(0)[1].camera;
    scene.shots[0].camera = Box::new(move |time| Camera {
        position: start.position + vec3(2.0, 1.0, -3.0) * time,
        rotation: start.rotation * Quat::from_scaled_axis(vec3(0.8, 1.2, 0.3) * time),
        ..start
    });
    scene
}

#[test]
fn motion_warps_one_reference_into_the_next() {
    assert_motion_is_true(hurried_showcase(), [128, 72], 1, 0.4);
}

#[test]
fn the_sky_has_motion() {
    let mut scene = hurried_showcase();
    scene.objects.clear();
    assert_motion_is_true(scene, [128, 72], 1, 0.25);
}

#[test]
fn a_reference_is_the_linear_mean_over_the_pixel() {
    let mut scene = flat_stage();
    // The edges cover 0.3 of the pixels that they cross.
    let mut square = ramp(2.3 / 4.0);
    square.material = Material::glowing(Vec3::splat(100.0));
    scene.add(Mat4::IDENTITY, [square]);
    let settings = ClipSettings {
        references: 1,
        ..settings([8, 8], 1)
    };
    let reference = record(scene, settings).remove(0).1.unwrap();
    for (x, y) in [(1, 4), (6, 4), (4, 1), (4, 6)] {
        let blue = reference.pixel(x, y)[2];
        assert!((blue - 30.0).abs() < 100.0 / 64.0, "{blue} at {x}, {y}");
    }
    assert_eq!(reference.pixel(4, 4)[2..], [100.0, 1.0]);
}

#[test]
fn blended_things_mark_the_mask_and_leave_depth_and_motion() {
    let mut scene = flat_stage();
    let mut glass = ramp(0.5);
    glass.material.alpha_mode = AlphaMode::Blend;
    glass.material.color.w = 0.5;
    scene.add_moving([glass], |time| Mat4::from_translation(Vec3::X * time));
    scene.emitters = Scene::named("particles", 0, &Assets::default())
        .unwrap()
        .emitters;
    scene
        .emitters
        .iter_mut()
        .for_each(|emitter| emitter.origin = vec3(-1.5, -1.0, -1.0));
    let habits = Habits {
        reactive_mask: true,
        ..Habits::default()
    };
    let (input, _) = record(
        scene,
        ClipSettings {
            habits,
            ..settings([32, 32], 1)
        },
    )
    .remove(0);
    let mask = input.reactive.unwrap();
    assert!((mask[12 * 32 + 20] - 0.5).abs() < 0.01);
    assert_eq!(input.color.pixel(20, 12)[2], 0.5);
    assert_eq!(mask[31], 0.0);
    assert!(mask.chunks(32).any(|row| row[4] > 0.5), "particles mark it");
    assert!(input.depth.iter().all(|&depth| depth == 0.0));
    assert!(input.motion.iter().all(|&motion| motion == [0.0; 2]));
}

#[test]
fn noise_is_in_the_input_alone_and_averages_out() {
    let render = |noise| {
        let habits = Habits {
            noise,
            ..Habits::default()
        };
        let scene = Scene::named("shadows", 0, &Assets::default()).unwrap();
        let settings = ClipSettings {
            habits,
            references: 1,
            samples: 2,
            ..settings([64, 64], 1)
        };
        record(scene, settings).remove(0)
    };
    let [clean, noisy] = [0.0, 0.5].map(render);
    assert!(clean.1 == noisy.1 && clean.0.color != noisy.0.color);
    let [clean, noisy] = [clean, noisy].map(|f| f.0.color.pixels.iter().map(|p| p[1]).sum::<f32>());
    assert!(
        (noisy / clean - 1.0).abs() < 0.03,
        "{noisy} against {clean}"
    );
}
