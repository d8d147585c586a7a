//! Turns a [`RenderScale`] into each frame's render size.

use std::time::Duration;

use bevy::prelude::*;
use subtexel::ResolutionController;

use crate::RenderScale;

/// Each new size makes Bevy allocate its targets again, so a steered ratio moves in steps of this
/// factor. A step changes the pixel count by less than the controller's quiet band.
const RATIO_STEP: f32 = 1.03;

/// One camera's choice of render size.
#[derive(Default)]
pub(crate) struct Sizer {
    /// The controller, and the highest ratio that it was made for.
    steering: Option<(ResolutionController, f32)>,
}

impl Sizer {
    /// `scale`'s ratios must be in range. `frame_time` is a measurement not given before.
    pub fn render_size(
        &mut self,
        scale: RenderScale,
        output_size: UVec2,
        frame_time: Option<Duration>,
    ) -> UVec2 {
        let steering = self.steering.take();
        let ratio = match scale {
            RenderScale::Mode(mode) => return mode.render_size(output_size.into()).into(),
            RenderScale::Ratio(ratio) => ratio,
            RenderScale::FrameTime { target, max_ratio } => {
                let mut controller = match steering {
                    Some((controller, made_for)) if made_for == max_ratio => controller,
                    _ => ResolutionController::new(target, 1.0..=max_ratio),
                };
                controller.target = target;
                if let Some(frame_time) = frame_time {
                    controller.update(frame_time);
                }
                let steps = controller.ratio().log(RATIO_STEP).ceil();
                self.steering = Some((controller, max_ratio));
                RATIO_STEP.powf(steps).min(max_ratio)
            }
        };
        (output_size.as_vec2() / ratio).as_uvec2().max(UVec2::ONE)
    }
}
