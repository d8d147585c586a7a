//! Turns the gamepad and the keyboard into actions and movement.

mod bindings;
mod gamepad;
mod keyboard;

use glam::{Vec2, Vec3};

pub use bindings::help_rows;
pub use gamepad::Gamepads;
pub use keyboard::{Capture, read_keyboard};

use crate::settings::Change;

/// What one press of a key or button does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Change(Change),
    Exit,
    ResetCamera,
    PreviousScene,
    NextScene,
    TogglePause,
    Step,
    Screenshot,
    Dump,
    Capture,
    ToggleFullscreen,
    TogglePanels,
    ToggleHelp,
}

/// One device's input for a frame. Directions run from -1 to 1, with x to the right.
#[derive(Debug, Default, PartialEq)]
pub struct Input {
    pub actions: Vec<Action>,
    /// Turns the camera, with y down.
    pub turn: Vec2,
    /// Moves the magnifier, with y down.
    pub magnifier: Vec2,
    /// Moves the camera, with y up and z backward.
    pub fly: Vec3,
}
