//! Motion derived from depth and the camera.

use glam::{DMat4, DVec2, DVec3, DVec4, Vec3Swizzles, dvec2, dvec3};
use proptest::prelude::*;

use crate::support::*;

const NEAR: f64 = 0.5;
const FAR: f64 = 200.0;
const SKY_DISTANCE: f32 = 1e10;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    Infinite,
    Finite,
    OffAxis,
    LeftHanded,
    Orthographic,
}

const LENSES: [Lens; 5] = [
    Lens::Infinite,
    Lens::Finite,
    Lens::OffAxis,
    Lens::LeftHanded,
    Lens::Orthographic,
];
const DEPTH_MODES: [DepthMode; 3] = [DepthMode::Standard, DepthMode::Reversed, DepthMode::Linear];

/// A camera that turns and travels at a steady pace, in a world of any scale.
#[derive(Clone, Copy, Debug)]
struct Flight {
    lens: Lens,
    depth: DepthMode,
    scale: f64,
    /// Yaw, pitch and roll in radians a frame.
    turn: [f64; 3],
    travel: [f64; 3],
}

impl Flight {
    const PAN: Self = Self {
        lens: Lens::Infinite,
        depth: DepthMode::Reversed,
        scale: 1.0,
        turn: [0.011, 0.004, 0.002],
        travel: [0.03, 0.0, -0.02],
    };

    fn projection(self) -> DMat4 {
        let (near, far, side) = (NEAR * self.scale, FAR * self.scale, 6.0 * self.scale);
        let standard = match self.lens {
            Lens::Infinite => DMat4::perspective_infinite_rh(1.0, 1.0, near),
            Lens::Finite => DMat4::perspective_rh(1.0, 1.0, near, far),
            Lens::OffAxis => {
                DMat4::from_translation(dvec3(0.3, -0.2, 0.0))
                    * DMat4::perspective_rh(0.9, 1.2, near, far)
            }
            Lens::LeftHanded => DMat4::perspective_lh(1.0, 1.0, near, far),
            Lens::Orthographic => DMat4::orthographic_rh(-side, side, -side, side, near, far),
        };
        match self.depth {
            DepthMode::Reversed => {
                DMat4::from_translation(DVec3::Z)
                    * DMat4::from_scale(dvec3(1.0, 1.0, -1.0))
                    * standard
            }
            _ => standard,
        }
    }

    fn view(self, frame: f64) -> DMat4 {
        let [yaw, pitch, roll] = self.turn.map(|rate| rate * frame);
        let eye = (dvec3(30.0, 2.0, -50.0) + DVec3::from(self.travel) * frame) * self.scale;
        (DMat4::from_translation(eye) * DMat4::from_euler(glam::EulerRot::YXZ, yaw, pitch, roll))
            .inverse()
    }

    fn camera(self, frame: u32) -> Camera {
        let columns = |matrix: DMat4| matrix.as_mat4().to_cols_array_2d();
        Camera {
            view: columns(self.view(frame.into())),
            projection: columns(self.projection()),
        }
    }

    /// The view-space point that a place from 0 to 1 shows at a distance; with none, its direction.
    fn unproject(self, uv: DVec2, distance: Option<f64>) -> DVec4 {
        let device = dvec2(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y);
        let [a, b] =
            [0.25, 0.75].map(|z| self.projection().inverse().project_point3(device.extend(z)));
        let along = (b - a) / (b.z.abs() - a.z.abs());
        match distance {
            Some(distance) => (a + along * (distance * self.scale - a.z.abs())).extend(1.0),
            None => along.extend(0.0),
        }
    }

    fn stored_depth(self, point: DVec4) -> f32 {
        let clip = self.projection() * point;
        match (self.depth, point.w == 0.0) {
            (DepthMode::Linear, true) => SKY_DISTANCE,
            (DepthMode::Linear, false) => point.z.abs() as f32,
            (mode, true) => f32::from(mode == DepthMode::Standard),
            (_, false) => (clip.z / clip.w) as f32,
        }
    }

    /// Where a point of this frame's view space was a frame ago, from 0 to 1.
    fn previous_uv(self, point: DVec4, frame: u32) -> DVec2 {
        let [now, before] = [0.0, 1.0].map(|age| self.view(f64::from(frame) - age));
        let clip = self.projection() * before * now.inverse() * point;
        dvec2(0.5 + 0.5 * clip.x / clip.w, 0.5 - 0.5 * clip.y / clip.w)
    }

    /// Stars over a patterned wall, which stands across the lower part of the first view.
    fn world(self) -> impl Scene {
        move |at: Point, frame: u32| {
            let uv = DVec2::from(at.map(f64::from)) / f64::from(SIZE[0]);
            let start_from_view = self.view(0.0) * self.view(frame.into()).inverse();
            let in_start =
                |distance| (start_from_view * self.unproject(uv, distance)).truncate() / self.scale;
            let [a, b] = [1.0, 2.0].map(|distance| in_start(Some(distance)));
            let distance = 1.0 + (10.0 - a.z.abs()) / (b.z.abs() - a.z.abs());
            let on_wall = in_start(Some(distance));
            let is_wall = on_wall.y < -1.0 || self.lens == Lens::Orthographic;
            let point = self.unproject(uv, is_wall.then_some(distance));
            let pattern = match is_wall {
                true => detail((6.0 * on_wall.xy()).as_vec2().into(), 0),
                false => stars((60.0 * (b - a).normalize().xy()).as_vec2().into()),
            };
            Surface {
                // The rig stores this as it is for linear depth.
                distance: self.stored_depth(point),
                velocity: ((uv - self.previous_uv(point, frame)) * f64::from(SIZE[0]))
                    .as_vec2()
                    .into(),
                mask: f32::from(!is_wall),
                ..pattern
            }
        }
    }

    /// Plays the world with the camera given, after `store` has had its way with each shot.
    fn play(
        self,
        method: Method,
        frames: u32,
        store: impl Fn(&mut Shot),
        edit: impl Edit,
    ) -> Picture {
        let config = |depth| Config {
            depth,
            ..config(method, SIZE)
        };
        let mut studio = Rig::with(&config(DepthMode::Linear));
        let mut rig = Rig::with(&config(self.depth));
        for index in 0..frames {
            let mut shot = studio.shoot(&self.world());
            if index == 0 {
                // Nothing came before it, as the library too assumes.
                shot.motion.fill([0.0; 2]);
            }
            store(&mut shot);
            rig.upscale(&studio.upload(&shot), |frame, inputs| {
                frame.camera = Some(self.camera(index));
                edit(frame, inputs);
            });
        }
        rig.picture()
    }
}

fn stars(at: Point) -> Surface {
    let is_star = noise(7, 1.5)(at, 0).color[0] > 0.88;
    Surface::grey(if is_star { 1.0 } else { 0.02 })
}

fn clear_sky_motion(shot: &mut Shot) {
    let sky = shot.motion.iter_mut().zip(&shot.mask);
    sky.filter(|(_, is_sky)| **is_sky == 1.0)
        .for_each(|(motion, _)| *motion = [0.0; 2]);
}

fn without_motion(frame: &mut Frame<'_>, _: &Inputs) {
    frame.motion = None;
}

fn camera_motion_off(frame: &mut Frame<'_>, _: &Inputs) {
    frame.camera_motion = CameraMotion::Off;
}

#[test]
fn stars_without_motion_look_as_they_do_with_it() {
    const FRAMES: u32 = 16;
    for method in Method::TEMPORAL {
        let play =
            |store: fn(&mut Shot), edit: &dyn Edit| Flight::PAN.play(method, FRAMES, store, edit);
        let expected = play(|_| (), &camera_motion_off);
        let smeared = rms_gap(&play(clear_sky_motion, &camera_motion_off), &expected);
        assert!(smeared > 0.03, "{method}: {smeared}");
        for picture in [
            play(clear_sky_motion, &unchanged),
            play(|_| (), &without_motion),
        ] {
            assert_at_most!(rms_gap(&picture, &expected), 0.03 * smeared, "{method}");
        }
    }
}

#[test]
fn every_lens_depth_mode_and_world_scale_gives_the_picture_of_true_motion() {
    const FRAMES: u32 = 6;
    for method in Method::TEMPORAL {
        for (index, lens) in LENSES.into_iter().enumerate() {
            for (turn, depth) in DEPTH_MODES.into_iter().enumerate() {
                let scale = [0.001, 1.0, 1000.0][(index + turn) % 3];
                let flight = Flight {
                    lens,
                    depth,
                    scale,
                    ..Flight::PAN
                };
                let expected = flight.play(method, FRAMES, |_| (), camera_motion_off);
                let picture = flight.play(method, FRAMES, |_| (), without_motion);
                assert_at_most!(rms_gap(&picture, &expected), 0.003, "{method}, {flight:?}");
            }
        }
    }
}

/// The motion that the method reads on the second of two frames, as it is stored.
fn motion_read(config: &Config, flight: Flight, shot: &Shot, edit: impl Edit) -> Vec<[f32; 2]> {
    let mut rig = Rig::with(config);
    let (inputs, spy) = (rig.upload(shot), Spy::on(&mut rig.upscaler));
    for index in 0..2 {
        rig.upscale(&inputs, |frame, inputs| {
            frame.camera = Some(flight.camera(index));
            frame.jitter = frame.jitter.map(|shift| shift * index as f32);
            edit(frame, inputs);
        });
    }
    let picture = spy.last(Role::Motion);
    let motion = |[x, y]: [u32; 2]| [0, 1].map(|axis| picture.pixel(x, y)[axis]);
    texels(shot.motion_size).map(motion).collect()
}

#[test]
fn only_the_pixels_that_are_asked_for_take_the_cameras_motion() {
    let config = config(Method::Temporal, SIZE);
    let mut shot = Rig::with(&config).shoot(&flat(0.5));
    let (sky, near, tiny) = (0.0, 0.1, [1e-7, 0.0]);
    let cases = [
        (sky, [0.0; 2]),
        (near, [0.0; 2]),
        (near, [f32::NAN, 0.0]),
        (sky, tiny),
        (near, tiny),
    ];
    for (index, (depth, motion)) in cases.into_iter().enumerate() {
        (shot.depth[index], shot.motion[index]) = (depth, motion);
    }
    for (camera_motion, expected) in [
        (CameraMotion::Off, [false; 5]),
        (CameraMotion::default(), [true, false, true, false, false]),
        (CameraMotion::WhereZero, [true, true, true, false, false]),
    ] {
        let read = motion_read(&config, Flight::PAN, &shot, |frame, _| {
            frame.camera_motion = camera_motion
        });
        let is_derived = [0, 1, 2, 3, 4].map(|index| read[index][0].abs() > 0.1);
        assert_eq!(is_derived, expected, "{camera_motion:?}");
        assert_eq!(read[3..5], [tiny; 2]);
    }
}

#[test]
fn a_still_camera_gives_no_motion_at_all_and_one_that_turns_round_gives_no_history() {
    let config = config(Method::Temporal, SIZE);
    let shot = Rig::with(&config).shoot(&flat(0.5));
    let read = |yaw| {
        let flight = Flight {
            turn: [yaw, 0.0, 0.0],
            travel: [0.0; 3],
            ..Flight::PAN
        };
        motion_read(&config, flight, &shot, without_motion)
    };
    assert!(read(0.0).iter().all(|&motion| motion == [0.0; 2]));
    let is_off_screen = |&[x, y]: &[f32; 2]| (32.0..1e4).contains(&x.abs().max(y.abs()));
    assert!(read(3.1).iter().all(is_off_screen));
}

#[test]
fn camera_motion_costs_nothing_until_it_is_used() {
    let mut rig = Rig::new(Method::Temporal, SIZE);
    let (memory, camera) = (rig.upscaler.memory(), Some(Flight::PAN.camera(0)));
    rig.play_with(&detail, 1, |frame, inputs| {
        frame.camera = camera;
        camera_motion_off(frame, inputs);
    });
    assert_eq!(rig.upscaler.pass_names(), ["exposure", "accumulate"]);
    assert_eq!(rig.upscaler.memory(), memory);
    rig.play_with(&detail, 1, |frame, _| frame.camera = camera);
    assert!(rig.upscaler.pass_names().contains(&"camera_motion"));
    assert_eq!(
        rig.upscaler.memory().total_bytes - memory.total_bytes,
        32 * 32 * 8
    );
}

fn flights() -> impl Strategy<Value = Flight> {
    let pace = |most: f64| [-most..most, -most..most, -most..most];
    let (lenses, modes) = (
        proptest::sample::select(&LENSES[..]),
        proptest::sample::select(&DEPTH_MODES[..]),
    );
    (lenses, modes, -3f64..3.0, pace(0.1), pace(0.5)).prop_map(
        |(lens, depth, decades, turn, travel)| Flight {
            lens,
            depth,
            scale: 10f64.powf(decades),
            turn,
            travel,
        },
    )
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn derived_motion_is_where_the_last_camera_saw_each_point(
        flight in flights(),
        motion_has_jitter in any::<bool>(),
        at_output_size in any::<bool>(),
        unit in proptest::sample::select(&[MotionUnit::Pixels, MotionUnit::Uv, MotionUnit::Ndc][..]),
    ) {
        let (render_size, output_size) = ([32, 16], [64, 32]);
        let motion_size = if at_output_size { MotionSize::Output } else { MotionSize::Render };
        let config = Config { depth: flight.depth, motion_has_jitter, motion_size, ..config(Method::Temporal, output_size) };
        let mut shot = Rig::with(&config).shoot(&flat(0.5));
        shot.jitter = [0.25, -0.375];
        let (size, jitter) = (DVec2::from(render_size.map(f64::from)), DVec2::from(shot.jitter.map(f64::from)));
        let distance = |texel: [u32; 2]| {
            let is_sky = texel[1] < 4 && flight.lens != Lens::Orthographic;
            (!is_sky).then(|| 3.0 + 40.0 * f64::from(random(texel)))
        };
        let centre = |texel: [u32; 2]| DVec2::from(texel.map(f64::from)) + 0.5;
        let depth = |texel| flight.stored_depth(flight.unproject((centre(texel) - jitter) / size, distance(texel)));
        shot.depth = texels(render_size).map(depth).collect();

        let scale = unit.scale(render_size);
        let read = motion_read(&config, flight, &shot, |frame, _| (frame.motion, frame.motion_scale) = (None, scale));
        for (texel, stored) in texels(shot.motion_size).zip(read) {
            let position = if at_output_size { 0.5 * centre(texel) } else { centre(texel) - jitter };
            let nearest = (position + jitter).min(size - 1.0).as_uvec2().into();
            let previous = flight.previous_uv(flight.unproject(position / size, distance(nearest)), 1) * size;
            let expected = previous - position - jitter * f64::from(motion_has_jitter);
            let got = DVec2::from([0, 1].map(|axis| f64::from(stored[axis] * scale[axis])));
            prop_assert!(got.distance(expected) < 0.002, "{texel:?}: {got}, not {expected}");
        }
    }
}
