//! The open scene, its clock and its camera.

use std::{fmt, path::PathBuf};

use anyhow::Result;
use subtexel_scene::{Assets, Camera, FRAME_SECONDS, Moment, OrbitCamera, Scene, Shot};

/// Where a scene comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    BuiltIn(String),
    File(PathBuf),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(name) => name.fmt(f),
            Self::File(path) => path.file_name().unwrap_or_default().display().fmt(f),
        }
    }
}

/// One frame of a scene.
pub struct Tick {
    pub moment: Moment,
    /// The frame before shows something else, so the upscaler must forget it.
    pub cut: bool,
}

/// A scene being played. The camera follows the scene's own path until someone steers it.
pub struct World {
    pub source: Source,
    pub scene: Scene,
    pub seed: u64,
    /// Wider than the scene's `f32`, in which a sum of short frames drifts.
    seconds: f64,
    steered: Option<OrbitCamera>,
    /// The camera of the last frame, unless there has been a cut since.
    shown: Option<Camera>,
}

impl World {
    /// Builds or reads a scene.
    pub fn load(source: Source, seed: u64) -> Result<Self> {
        let scene = match &source {
            Source::BuiltIn(name) => Scene::named(name, seed, &Assets::default())?,
            Source::File(path) => Scene::from_gltf(path, seed, &Assets::default())?,
        };
        Ok(Self {
            source,
            scene,
            seed,
            seconds: 0.0,
            steered: None,
            shown: None,
        })
    }

    /// The scene's time in seconds.
    pub fn time(&self) -> f32 {
        self.seconds as f32
    }

    /// Takes the camera off its path.
    pub fn steer(&mut self) -> &mut OrbitCamera {
        let from_here = OrbitCamera::new(self.camera(), self.scene.focus);
        self.steered.get_or_insert(from_here)
    }

    /// Whether the camera is off its path.
    pub fn is_steered(&self) -> bool {
        self.steered.is_some()
    }

    /// Puts the camera back on its path, which is a cut.
    pub fn reset_camera(&mut self) {
        if self.steered.take().is_some() {
            self.shown = None;
        }
    }

    /// Whether the last frame was seen from where the camera is now.
    pub fn is_shown(&self) -> bool {
        self.shown == Some(self.camera())
    }

    /// Moves time on, and counts the frame as shown.
    pub fn advance(&mut self, seconds: f32) -> Tick {
        let before = self.shot().first_frame;
        self.seconds += f64::from(seconds);
        let new_shot = !self.is_steered() && self.shot().first_frame != before;
        let (time, camera) = (self.time(), self.camera());
        Tick {
            moment: Moment { time, camera },
            cut: self.shown.replace(camera).is_none() || new_shot,
        }
    }

    fn shot(&self) -> &Shot {
        self.scene.shot((self.time() / FRAME_SECONDS) as u32)
    }

    fn camera(&self) -> Camera {
        match self.steered {
            Some(orbit) => orbit.camera(),
            None => (self.shot().camera)(self.time()),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3};

    use super::*;

    fn world() -> World {
        World::load(Source::BuiltIn("jitter".into()), 0).unwrap()
    }

    #[test]
    fn steering_is_no_cut_but_resetting_is() {
        let mut world = world();
        let first = world.advance(0.0);
        assert!(first.cut && world.is_shown());

        world.steer().orbit(Vec2::X);
        assert!(!world.is_shown());
        let turned = world.advance(0.0);
        assert!(!turned.cut);
        assert_ne!(turned.moment, first.moment);

        world.reset_camera();
        let back = world.advance(0.0);
        assert!(back.cut);
        assert_eq!(back.moment, first.moment);
    }

    #[test]
    fn a_cut_between_two_frames_is_reported_once() {
        let mut world = world();
        let camera = Camera::looking_at(Vec3::ONE, Vec3::ZERO, 1.0);
        world.scene.shots.push(Shot {
            first_frame: 2,
            reset: true,
            camera: Box::new(move |_| camera),
        });
        world.advance(0.0);
        let ticks = [1.5, 3.0, 1.0].map(|frames| world.advance(frames * FRAME_SECONDS));
        assert_eq!(ticks[1].moment.camera, camera);
        assert_eq!(ticks.map(|tick| tick.cut), [false, true, false]);
    }
}
