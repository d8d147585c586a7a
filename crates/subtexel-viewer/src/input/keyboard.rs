//! The keyboard, as far as the panel leaves it free.

use egui::{Event, InputState, Key};
use glam::{vec2, vec3};

use super::{Input, bindings::key_action};

/// Which keys belong to the panel.
#[derive(Clone, Copy, Debug, Default)]
pub enum Capture {
    #[default]
    Nothing,
    /// A widget has the focus, or a list or the help is open.
    Navigation,
    /// A number is being typed.
    Everything,
}

impl Capture {
    /// What the panel wants of the next frame's keys.
    pub fn of(context: &egui::Context, help_is_open: bool) -> Self {
        if context.text_edit_focused() {
            Self::Everything
        } else if context.egui_wants_keyboard_input()
            || egui::Popup::is_any_open(context)
            || help_is_open
        {
            Self::Navigation
        } else {
            Self::Nothing
        }
    }

    fn leaves(self, key: Key) -> bool {
        use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Escape, Space};
        let navigation = [ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Escape, Space];
        match self {
            Self::Nothing => true,
            Self::Navigation => !navigation.contains(&key),
            Self::Everything => false,
        }
    }
}

/// This frame's presses and held keys. Combinations with Ctrl, Alt or Cmd are the system's.
pub fn read_keyboard(state: &InputState, capture: Capture) -> Input {
    let is_ours = |key, held: egui::Modifiers| capture.leaves(key) && !held.alt && !held.command;
    let actions = state.events.iter().filter_map(|event| match *event {
        Event::Key {
            key,
            pressed: true,
            repeat: false,
            modifiers,
            ..
        } if is_ours(key, modifiers) => key_action(key),
        _ => None,
    });
    // A tap that is over within one frame still counts for that frame.
    let down =
        |key| is_ours(key, state.modifiers) && (state.key_down(key) || state.key_pressed(key));
    let axis = |less, more| f32::from(down(more)) - f32::from(down(less));
    Input {
        actions: actions.collect(),
        turn: vec2(
            axis(Key::ArrowLeft, Key::ArrowRight),
            axis(Key::ArrowUp, Key::ArrowDown),
        ),
        magnifier: vec2(axis(Key::J, Key::L), axis(Key::I, Key::K)),
        fly: vec3(axis(Key::A, Key::D), 0.0, axis(Key::W, Key::S)),
    }
}
