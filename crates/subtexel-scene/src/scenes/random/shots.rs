//! Camera work for random scenes. Every camera stays on a circular lane that is kept clear, so
//! it is never inside anything however long it runs.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{EulerRot, Quat, Vec3};

use crate::dice::Dice;
use crate::shapes::heading;
use crate::{Camera, FRAME_SECONDS, Shot};

/// Speeds are in pixels a frame for a picture this tall.
const NOMINAL_HEIGHT: f32 = 270.0;
/// The distance at which a moving camera has its stated speed.
const NOMINAL_DISTANCE_METRES: f32 = 5.0;

const ALWAYS: [f32; 2] = [f32::MIN, f32::MAX];

/// How lively a random scene is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Nothing moves or changes.
    Still,
    /// Things move before a fixed camera.
    FixedCamera,
    /// The camera drifts by less than half a pixel a frame.
    Drift,
    /// The camera walks, orbits or pans at 0.5 to 6 pixels a frame.
    Typical,
    /// The same at 6 to 30 pixels a frame.
    Fast,
}

impl Pace {
    /// The pace of the random scene with this seed.
    pub fn of_seed(seed: u64) -> Self {
        Dice::new("pace", seed).weighted(&[
            (20, Self::Still),
            (10, Self::FixedCamera),
            (10, Self::Drift),
            (52, Self::Typical),
            (8, Self::Fast),
        ])
    }

    fn pixels_per_frame(self, dice: &mut Dice) -> f32 {
        match self {
            Self::Still | Self::FixedCamera => 0.0,
            Self::Drift => dice.log_range(0.02, 0.5),
            Self::Typical => dice.log_range(0.5, 6.0),
            Self::Fast => dice.log_range(6.0, 30.0),
        }
    }
}

/// One shot, or in an eighth of lively scenes several.
pub(super) fn shots(dice: &mut Dice, pace: Pace, lane: f32, may_interrupt: bool) -> Vec<Shot> {
    let fov_y = dice.range(0.6, 1.25);
    let cuts = dice.chance(0.125) && may_interrupt && pace != Pace::Still;
    let mut first_frame = 0;
    let shot = |index: u32| {
        let mut rig = Rig::new(dice, pace, lane, fov_y, first_frame);
        if !may_interrupt {
            rig.moving = ALWAYS;
        }
        let shot = Shot {
            first_frame,
            reset: index > 0 && dice.chance(0.75),
            camera: Box::new(move |time| rig.camera(time)),
        };
        first_frame += dice.count(8, 24) + 40 * index.min(1);
        shot
    };
    (0..if cuts { 8 } else { 1 }).map(shot).collect()
}

/// Angles are in radians, and rates in radians a second.
struct Rig {
    start_time: f32,
    lane: f32,
    height: f32,
    fov_y: f32,
    bearing: f32,
    bearing_rate: f32,
    /// From looking at the centre of the lane.
    yaw: f32,
    yaw_rate: f32,
    pitch: f32,
    roll: f32,
    /// The peak rates of a slow nod, and of a rise and fall in metres a second.
    nod_rate: f32,
    climb_rate: f32,
    /// From 0 to 1: how much the speed swells and ebbs.
    surge: f32,
    phase: f32,
    shake: f32,
    /// The camera is at rest outside these times.
    moving: [f32; 2],
}

impl Rig {
    fn new(dice: &mut Dice, pace: Pace, lane: f32, fov_y: f32, first_frame: u32) -> Self {
        let radians_per_pixel = (fov_y / 2.0).tan() * 2.0 / NOMINAL_HEIGHT;
        let rate = pace.pixels_per_frame(dice) * radians_per_pixel / FRAME_SECONDS * dice.sign();
        let travel = rate * NOMINAL_DISTANCE_METRES / lane;
        let ahead = -FRAC_PI_2 * rate.signum();
        let (yaw, bearing_rate, yaw_rate) = match dice.count(0, 9) {
            0..=2 => (dice.spread(0.4), travel * 1.5, 0.0),
            3..=5 => (
                ahead * dice.weighted(&[(4, 1.0), (1, -1.0)]),
                travel,
                -travel * 0.4,
            ),
            6 => (PI + dice.spread(0.5), travel * 0.5, 0.0),
            7 => (dice.angle(), travel * 0.6, rate * dice.spread(0.8)),
            _ => (dice.angle(), 0.0, rate),
        };
        let height = if dice.chance(0.2) {
            dice.range(2.5, 5.0)
        } else {
            dice.range(1.0, 2.2)
        };
        let pause = dice.range(0.2, 0.8);
        let shaky = matches!(pace, Pace::Typical | Pace::Fast) && dice.chance(0.2);
        Self {
            start_time: first_frame as f32 * FRAME_SECONDS,
            lane,
            height,
            fov_y,
            bearing: dice.angle(),
            bearing_rate,
            yaw,
            yaw_rate,
            pitch: dice.range(-0.2, 0.2) - (height - 1.0) * 0.1,
            roll: if dice.chance(0.3) {
                dice.spread(0.3)
            } else {
                0.0
            },
            nod_rate: rate * dice.spread(0.7),
            climb_rate: bearing_rate * lane * dice.spread(0.5),
            surge: dice.range(0.0, 1.0).powi(2),
            phase: dice.angle(),
            shake: radians_per_pixel * if shaky { dice.log_range(0.3, 4.0) } else { 0.0 },
            moving: dice.weighted(&[(10, ALWAYS), (1, [pause, f32::MAX]), (1, [f32::MIN, pause])]),
        }
    }

    fn camera(&self, time: f32) -> Camera {
        const SURGE_RATE: f32 = 3.0;
        const NOD_REACH: f32 = 0.22;
        const CLIMB_REACH_METRES: f32 = 0.4;
        let time = (time - self.start_time).clamp(self.moving[0], self.moving[1]);
        let progress = time + self.surge * (time * SURGE_RATE + self.phase).sin() / SURGE_RATE;
        let swing = |rate: f32, reach: f32| reach * (progress * rate / reach).sin();
        let tremor = |rate: f32| self.shake * (time * rate).sin() * (time * rate * 0.37).cos();
        let bearing = self.bearing + self.bearing_rate * progress;
        let height = self.height + swing(self.climb_rate, CLIMB_REACH_METRES);
        Camera {
            position: heading(bearing) * self.lane + Vec3::Y * height,
            rotation: Quat::from_euler(
                EulerRot::YXZ,
                bearing + self.yaw + self.yaw_rate * progress + tremor(23.0),
                self.pitch + swing(self.nod_rate, NOD_REACH) + tremor(31.0),
                self.roll + tremor(17.0),
            ),
            fov_y: self.fov_y,
        }
    }
}
