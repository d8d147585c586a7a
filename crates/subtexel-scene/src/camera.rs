//! Cameras, scripted and steered.

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3};

/// A perspective camera with reversed, infinite depth. It looks along its own -z, with y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In metres.
    pub position: Vec3,
    /// From the camera's axes to the world's.
    pub rotation: Quat,
    /// The vertical field of view, in radians.
    pub fov_y: f32,
}

impl Camera {
    /// The distance of the near plane, in metres.
    pub const NEAR: f32 = 0.1;

    /// An upright camera at `position` that looks at `target`.
    pub fn looking_at(position: Vec3, target: Vec3, fov_y: f32) -> Self {
        Self {
            position,
            rotation: Quat::look_at_rh(position, target, Vec3::Y).inverse(),
            fov_y,
        }
    }

    /// World space to view space.
    pub fn view(&self) -> Mat4 {
        Mat4::from_quat(self.rotation.inverse()) * Mat4::from_translation(-self.position)
    }

    /// View space to clip space, without jitter.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        Mat4::perspective_infinite_reverse_rh(self.fov_y, aspect, Self::NEAR)
    }
}

/// A camera for a person to steer: it orbits a point, looks around and flies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrbitCamera {
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
    fov_y: f32,
}

impl OrbitCamera {
    /// Short of straight up or down, where yaw loses its meaning.
    const STEEPEST_PITCH: f32 = 1.5;

    /// Takes over from `camera`, orbiting the point ahead of it that is as far away as `focus`.
    pub fn new(camera: Camera, focus: Vec3) -> Self {
        let (yaw, pitch, _) = camera.rotation.to_euler(EulerRot::YXZ);
        let distance = camera.position.distance(focus).max(Camera::NEAR);
        Self {
            target: camera.position + camera.rotation * Vec3::NEG_Z * distance,
            distance,
            yaw,
            pitch,
            fov_y: camera.fov_y,
        }
    }

    /// Circles the target, so that the view turns right and down by `angles` in radians.
    pub fn orbit(&mut self, angles: Vec2) {
        self.yaw -= angles.x;
        self.pitch = (self.pitch - angles.y).clamp(-Self::STEEPEST_PITCH, Self::STEEPEST_PITCH);
    }

    /// Turns right and down on the spot.
    pub fn look(&mut self, angles: Vec2) {
        let position = self.camera().position;
        self.orbit(angles);
        self.target += position - self.camera().position;
    }

    /// Moves by metres to the right, up and backward, taking the target along.
    pub fn fly(&mut self, step: Vec3) {
        self.target += self.camera().rotation * step;
    }

    /// Multiplies the distance to the target.
    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance * factor).clamp(Camera::NEAR, 1000.0);
    }

    /// Where the camera is now.
    pub fn camera(&self) -> Camera {
        let rotation = Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        Camera {
            position: self.target + rotation * Vec3::Z * self.distance,
            rotation,
            fov_y: self.fov_y,
        }
    }
}
