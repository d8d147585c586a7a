//! The diagnostic dump, and observers.

use std::{ops::ControlFlow, sync::mpsc};

use glam::{Mat4, Vec3, vec3};

use crate::support::*;

fn camera_at(eye: Vec3) -> Camera {
    Camera {
        view: Mat4::from_translation(-eye).to_cols_array_2d(),
        projection: Mat4::perspective_infinite_reverse_rh(90f32.to_radians(), 2.0, 1.0)
            .to_cols_array_2d(),
    }
}

fn dump_next(rig: &mut Rig, scene: &impl Scene, edit: impl Edit) -> Diagnostics {
    let (sender, dumps) = mpsc::channel();
    rig.upscaler.dump(move |dump| sender.send(dump).unwrap());
    rig.play_with(scene, 1, edit);
    gpu().wait().unwrap();
    dumps.try_recv().unwrap()
}

#[test]
fn a_dump_holds_the_frame_its_cameras_its_jitters_and_its_motion() {
    let scene = |at: Point, _| Surface {
        velocity: [0.1 * at[0].floor(), -3.0],
        distance: 4.0,
        ..Surface::grey(0.5)
    };
    let mut rig = Rig::new(Method::Temporal, [64, 32]);
    let flipped = |frame: &mut Frame<'_>, eye| {
        (frame.camera, frame.motion_scale) = (Some(camera_at(eye)), [2.0, 1.0]);
        frame.jitter[1] *= -1.0;
    };
    rig.play_with(&scene, 69, |frame, _| flipped(frame, vec3(1.0, 2.0, 3.0)));
    let dump = dump_next(&mut rig, &scene, |frame, _| {
        flipped(frame, vec3(1.5, 2.0, 3.0))
    });
    println!("{dump}");

    assert_eq!((dump.method, dump.frames_since_reset), ("temporal", 70));
    assert_eq!(
        (dump.render_size, dump.output_size, dump.ratio),
        ([32, 16], [64, 32], [2.0; 2])
    );
    let [x, y] = rig.jitter(69);
    assert_eq!(
        (dump.jitter.pixels, dump.jitter.clip),
        ([x, -y], [x / 16.0, y / 8.0])
    );

    let [now, before] = [&dump.camera, &dump.previous_camera].map(|camera| camera.clone().unwrap());
    assert_eq!([now.eye, before.eye], [[1.5, 2.0, 3.0], [1.0, 2.0, 3.0]]);
    assert_eq!(now.field_of_view.unwrap().map(f32::round), [127.0, 90.0]);
    assert_eq!(before.jitter.pixels[0], rig.jitter(68)[0]);
    let [view, projection] =
        [now.view, now.projection].map(|columns| Mat4::from_cols_array_2d(&columns));
    assert!((projection * view).abs_diff_eq(Mat4::from_cols_array_2d(&now.view_projection), 1e-6));

    assert_eq!(dump.jitter_history.len(), 64);
    for (record, index) in dump.jitter_history.iter().zip(6..) {
        let [x, y] = rig.jitter(index);
        assert_eq!(
            (record.given, record.expected, record.phase),
            ([x, -y], [x, y], index % 32)
        );
    }

    assert!(dump.velocity_grid.len() >= 5 && dump.velocity_grid.iter().all(|row| row.len() >= 5));
    for point in dump.velocity_grid.iter().flatten() {
        let sampled_at = 2.0 * (point.texel[0] as f32 + 0.5 - x);
        let (given, from_camera) = (point.given.unwrap(), point.from_camera.unwrap());
        assert_eq!(
            (point.depth, given.pixels),
            (0.25, [-0.1 * sampled_at.floor(), 1.5])
        );
        assert_eq!(given.uv, [given.pixels[0] / 32.0, 1.5 / 16.0]);
        // Half a unit at a distance of 4, where the picture's 32 pixels span 16 units.
        assert_at_most!(
            (from_camera.pixels[0] - 1.0).hypot(from_camera.pixels[1]),
            1e-4,
            "camera"
        );
    }

    let json: serde_json::Value = serde_json::from_str(&dump.to_json()).unwrap();
    assert_eq!(json["depth_mode"], "Reversed");
    assert_eq!(json["previous_camera"]["eye"][1], 2.0);
    assert_eq!(json["velocity_grid"][4][4]["given"]["pixels"][1], 1.5);
    let text = dump.to_string();
    for part in [
        "32x16", "64x32", "Reversed", "90.00", "+1.00 ", "+0.09375", "Halton",
    ] {
        assert!(text.contains(part), "{part}");
    }
}

#[test]
fn a_dump_changes_no_pixel_and_needs_only_what_the_method_does() {
    for method in Method::ALL {
        let mut rig = Rig::new(method, SIZE);
        let dump = dump_next(rig.play(&detail, 2), &detail, |frame, _| {
            frame.depth = frame.depth.filter(|_| method.is_temporal());
        });
        assert_eq!(dump.velocity_grid.is_empty(), !method.is_temporal());
        assert!(dump.camera.is_none() && dump.to_string().contains(method.name()));
        rig.play(&detail, 1);
        assert!(!rig.upscaler.pass_names().contains(&"probe"));
        assert!(
            rig.picture() == Rig::new(method, SIZE).play(&detail, 4).picture(),
            "{method}"
        );
    }
}

/// Starts afresh, and sends on the `reset` of a few frames.
struct Recorder {
    frames_seen: u32,
    resets: mpsc::Sender<bool>,
}

impl Observer for Recorder {
    fn wants_reset(&self) -> bool {
        self.frames_seen == 0
    }

    fn observe(&mut self, seen: Observation<'_>) -> ControlFlow<()> {
        self.resets.send(seen.frame.reset).unwrap();
        self.frames_seen += 1;
        if self.frames_seen < 3 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

#[test]
fn an_observer_sees_valid_frames_can_force_a_reset_and_ends_itself() {
    let (resets, seen) = mpsc::channel();
    let mut rig = Rig::new(Method::Temporal, SIZE);
    rig.play(&noise(1, 4.0), 4).upscaler.observe(Recorder {
        frames_seen: 0,
        resets,
    });
    let inputs = rig.render(&detail);
    let wrong = Frame {
        pre_exposure: 0.0,
        ..inputs.frame(&rig.output)
    };
    assert!(rig.upscaler.encode(&mut gpu().encoder(), &wrong).is_err());
    rig.upscale(&inputs, unchanged).play(&detail, 4);
    assert_eq!(seen.try_iter().collect::<Vec<_>>(), [true, false, false]);
    assert_eq!(seen.try_recv(), Err(mpsc::TryRecvError::Disconnected));

    let mut by_call = Rig::new(Method::Temporal, SIZE);
    by_call.play(&noise(2, 4.0), 4).upscaler.reset();
    assert!(rig.picture() == by_call.play(&detail, 5).picture());
}

#[test]
fn an_observer_is_shown_all_that_a_replay_needs() {
    let (mut game, mut replay) = (
        Rig::new(Method::Temporal, SIZE),
        Rig::new(Method::Temporal, SIZE),
    );
    let (spy, outputs) = (
        Spy::on(&mut game.upscaler),
        [game.output.clone(), replay.output.clone()],
    );
    let opaque = Rig::new(Method::Temporal, SIZE).render(&waves).color;
    for index in 0..4 {
        let inputs = game.render(&two_layers());
        game.submit(&Frame {
            motion: None,
            camera: Some(camera_at(vec3(0.3 * index as f32, 0.0, 0.0))),
            opaque: Some((&opaque).into()),
            ..inputs.frame(&outputs[0])
        });
        let [motion, mask] = [Role::Motion, Role::Reactive].map(|role| spy.texture(role));
        replay.submit(&Frame {
            motion: Some((&motion).into()),
            reactive: Some((&mask).into()),
            ..inputs.frame(&outputs[1])
        });
    }
    assert!(game.picture() == replay.picture());
}
