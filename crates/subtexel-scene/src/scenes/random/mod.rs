//! Seeded scenes that look and move like game frames: a furnished yard ringed by houses.

mod furnish;
mod kit;
mod shots;

use anyhow::Result;
use glam::{Vec3, vec3};

use crate::dice::Dice;
use crate::props::effects;
use crate::shapes::heading;
use crate::sky::Weather;
use crate::{Assets, Emitter, Scene, Sun};
pub use shots::Pace;

/// The scene of `seed`, furnished from `assets`. Its camera neither cuts nor pauses unless
/// `may_interrupt` is set.
pub(crate) fn build(seed: u64, pace: Pace, may_interrupt: bool, assets: &Assets) -> Result<Scene> {
    let dice = &mut Dice::new("random scene", seed);
    let weather = dice.weighted(&[
        (9, Weather::Day),
        (2, Weather::Overcast),
        (5, Weather::Evening),
        (4, Weather::Night),
    ]);
    let night = weather == Weather::Night;
    let lane = dice.range(4.0, 6.5);
    let radius = lane + dice.range(5.0, 10.0);
    let shots = shots::shots(&mut Dice::new("shots", seed), pace, lane, may_interrupt);
    let photographed = if !night && dice.chance(0.35) {
        assets.sky(dice)?
    } else {
        None
    };
    let mut scene = Scene::with_shots(photographed.unwrap_or_else(|| weather.sky()), shots);
    scene.radius = radius + 3.0;
    light(&mut scene, dice, weather);
    let kit = kit::Kit::new(dice, assets)?;
    let mut yard = furnish::Yard {
        scene: &mut scene,
        dice,
        kit: &kit,
        lane,
        radius,
        night: night || weather == Weather::Evening,
    };
    yard.furnish();
    if dice.chance(0.1) {
        scene.emitters.push(snow(dice, radius, night));
    }
    Ok(if pace == Pace::Still {
        scene.still(0)
    } else {
        scene
    })
}

fn light(scene: &mut Scene, dice: &mut Dice, weather: Weather) {
    let (elevation, color) = match weather {
        Weather::Day => (dice.range(0.6, 1.35), vec3(2.6, 2.4, 2.1)),
        Weather::Overcast => (dice.range(0.6, 1.2), Vec3::splat(0.6)),
        Weather::Evening => (dice.range(0.35, 0.7), vec3(2.8, 1.7, 0.9)),
        Weather::Night => (dice.range(0.6, 1.2), vec3(0.12, 0.16, 0.28)),
    };
    let color = color * dice.log_range(0.6, 1.8);
    let bearing = dice.angle();
    let turn_rate = if dice.chance(0.2) {
        dice.log_range(0.01, 0.3)
    } else {
        0.0
    };
    let dimming = if dice.chance(0.1) {
        dice.range(0.3, 0.9)
    } else {
        0.0
    };
    scene.sun = Box::new(move |time| Sun {
        direction: heading(bearing + time * turn_rate) * elevation.cos()
            + Vec3::Y * elevation.sin(),
        color: color * (1.0 + dimming * (time * 4.0).sin()),
    });
    scene.atmosphere.sky_rotation = bearing;
    scene.atmosphere.fog = dice.log_range(0.0003, 0.008);
    if weather == Weather::Night {
        scene.atmosphere.stars = dice.log_range(2.0, 30.0);
        scene.exposure = 4.0;
    }
}

fn snow(dice: &mut Dice, radius: f32, night: bool) -> Emitter {
    let fall = dice.log_range(0.8, 8.0);
    Emitter {
        reach: vec3(radius, 1.0, radius),
        velocity: vec3(dice.spread(0.2), -1.0, dice.spread(0.2)) * fall,
        lift: 0.0,
        lifetime: 8.0 / fall,
        radius: [dice.range(0.012, 0.03); 2],
        color: Vec3::splat(if night { 0.3 } else { 1.2 }).extend(0.9),
        count: dice.count(1500, 5000),
        ..effects::spray(Vec3::Y * 6.0, 1.0)
    }
}
