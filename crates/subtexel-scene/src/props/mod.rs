//! The things that scenes are furnished with. Each stands on its own origin and faces +z.

pub(crate) mod buildings;
pub(crate) mod effects;
pub(crate) mod machines;
pub(crate) mod plants;
pub(crate) mod street;

use glam::{Mat4, Quat, Vec3};

/// Puts a prop at `position`, turned by `yaw` about the vertical.
pub(crate) fn place(position: Vec3, yaw: f32) -> Mat4 {
    Mat4::from_rotation_translation(Quat::from_rotation_y(yaw), position)
}
