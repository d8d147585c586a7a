//! Gamepads, which may come and go at any time. All of them steer alike.

use std::mem;

use gilrs::{Axis, EventType, Gilrs};
use glam::Vec2;

use super::{Input, bindings::button_action};

/// The connected gamepads.
#[derive(Default)]
pub struct Gamepads {
    /// `None` where the system gives no access to gamepads.
    source: Option<Gilrs>,
    input: Input,
}

impl Gamepads {
    /// Starts listening. Keyboard and mouse are enough, so failure only earns a note.
    pub fn open() -> Self {
        let source = Gilrs::new().inspect_err(|error| eprintln!("Gamepads are off: {error}"));
        Self {
            source: source.ok(),
            ..Self::default()
        }
    }

    /// Takes in new events, and says whether there is any input to act on.
    pub fn poll(&mut self) -> bool {
        while let Some(event) = self.source.as_mut().and_then(Gilrs::next_event) {
            self.handle(event.event);
        }
        self.input != Input::default()
    }

    /// The presses since the last call, and where the sticks are now.
    pub fn take(&mut self) -> Input {
        Input {
            actions: mem::take(&mut self.input.actions),
            ..self.input
        }
    }

    // gilrs has already applied the dead zones, and turned hats into D-pad buttons.
    fn handle(&mut self, event: EventType) {
        let input = &mut self.input;
        match event {
            EventType::ButtonPressed(button, _) => input.actions.extend(button_action(button)),
            EventType::AxisChanged(Axis::LeftStickX, x, _) => input.magnifier.x = x,
            EventType::AxisChanged(Axis::LeftStickY, up, _) => input.magnifier.y = -up,
            EventType::AxisChanged(Axis::RightStickX, x, _) => input.turn.x = x,
            EventType::AxisChanged(Axis::RightStickY, up, _) => input.turn.y = -up,
            EventType::Disconnected => (input.turn, input.magnifier) = (Vec2::ZERO, Vec2::ZERO),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use gilrs::{Button, ev::Code};
    use glam::vec2;

    use super::*;
    use crate::{input::Action, settings::Change};

    /// The mapping ignores hardware codes.
    fn code() -> Code {
        Button::South.to_nec().unwrap()
    }

    #[test]
    fn each_button_acts_once_when_pressed() {
        let change = Action::Change;
        let mut pads = Gamepads::default();
        for (button, action) in [
            (Button::Select, Action::Exit),
            (Button::RightThumb, Action::ResetCamera),
            (Button::LeftThumb, change(Change::ToggleMagnifier)),
            (Button::South, change(Change::NextMode)),
            (Button::East, change(Change::PreviousMode)),
            (Button::DPadRight, change(Change::ToggleUpscaling)),
            (Button::DPadLeft, change(Change::NextMethod)),
            (Button::North, change(Change::ToggleSharpening)),
            (Button::LeftTrigger, change(Change::LessSharp)),
            (Button::RightTrigger, change(Change::MoreSharp)),
            (Button::West, change(Change::ToggleParticles)),
            (Button::DPadUp, change(Change::DoubleParticles)),
            (Button::DPadDown, change(Change::HalveParticles)),
            (Button::LeftTrigger2, change(Change::ToggleSplit)),
            (Button::RightTrigger2, Action::TogglePause),
            (Button::Start, Action::ToggleHelp),
        ] {
            pads.handle(EventType::ButtonPressed(button, code()));
            pads.handle(EventType::ButtonChanged(button, 1.0, code()));
            pads.handle(EventType::ButtonRepeated(button, code()));
            pads.handle(EventType::ButtonReleased(button, code()));
            assert!(pads.poll());
            assert_eq!(pads.take().actions, [action], "{button:?}");
        }
        pads.handle(EventType::ButtonPressed(Button::Unknown, code()));
        assert!(!pads.poll());
    }

    #[test]
    fn sticks_hold_their_direction_until_the_pad_is_unplugged() {
        let mut pads = Gamepads::default();
        for (axis, value) in [
            (Axis::RightStickX, 0.5),
            (Axis::RightStickY, 1.0),
            (Axis::LeftStickX, -1.0),
            (Axis::LeftStickY, -0.25),
        ] {
            pads.handle(EventType::AxisChanged(axis, value, code()));
        }
        for _frame in 0..2 {
            let input = pads.take();
            assert_eq!(input.turn, vec2(0.5, -1.0));
            assert_eq!(input.magnifier, vec2(-1.0, 0.25));
        }
        pads.handle(EventType::Disconnected);
        assert_eq!(pads.take(), Input::default());
    }
}
