//! The components that users put on a camera and read from it.

use std::time::Duration;

use bevy::{
    ecs::{lifecycle::HookContext, world::DeferredWorld},
    prelude::*,
};
use subtexel::{DebugView, Method, QualityMode};

/// Renders a `Camera3d`'s scene at a lower resolution and upscales it. Any field may change on any
/// frame.
///
/// It needs no other component, and leaves the camera's own as they are.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[component(on_remove = remove_status)]
#[reflect(opaque)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
pub struct Subtexel {
    /// How the picture is rebuilt.
    pub method: Method,
    /// How many pixels are rendered.
    pub scale: RenderScale,
    /// Sharpening strength from 0 to 1, or `None` for no sharpening.
    pub sharpness: Option<f32>,
    /// Added to the texture mip bias that goes with the method and scale. Higher is softer.
    pub extra_mip_bias: f32,
    /// Set this on a camera cut, to forget the history. It clears itself.
    pub reset: bool,
    /// Shows this in place of the picture. `Method::Spatial` has no debug views.
    pub debug_view: Option<DebugView>,
    /// Gives post-processing of your own depth and motion at the output size. Depth of field and
    /// motion blur get them without it.
    pub upscale_depth_and_motion: bool,
}

impl Subtexel {
    /// A method at a scale, such as a [`QualityMode`].
    pub fn new(method: Method, scale: impl Into<RenderScale>) -> Self {
        Self {
            method,
            scale: scale.into(),
            ..default()
        }
    }
}

/// How the render size follows from the size of the camera's viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RenderScale {
    /// A preset.
    Mode(QualityMode),
    /// Output size over render size on each axis, from 1 to 3, or to 4 for `Method::Spatial`.
    Ratio(f32),
    /// The lowest ratio that keeps the GPU's time for a whole frame under a target.
    FrameTime {
        /// The time to stay under.
        target: Duration,
        /// The ratio not to go past, from 1 to 3.
        max_ratio: f32,
    },
}

impl Default for RenderScale {
    fn default() -> Self {
        QualityMode::default().into()
    }
}

impl From<QualityMode> for RenderScale {
    fn from(mode: QualityMode) -> Self {
        Self::Mode(mode)
    }
}

/// What became of a camera's [`Subtexel`] when it last rendered. The plugin adds and removes it.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub enum SubtexelStatus {
    /// The scene was upscaled.
    Upscaling {
        /// The method that ran: the one asked for, or else the next that the GPU can run.
        method: Method,
        /// The size that the scene was rendered at.
        render_size: UVec2,
        /// The size of the camera's viewport.
        output_size: UVec2,
    },
    /// The camera rendered as it does without the component, for this reason.
    Unsupported(String),
}

fn remove_status(mut world: DeferredWorld, context: HookContext) {
    let mut commands = world.commands();
    commands
        .entity(context.entity)
        .try_remove::<SubtexelStatus>();
}
