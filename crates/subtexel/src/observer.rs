//! A hook on the frames that pass through an upscaler, as for capturing them.

use std::ops::ControlFlow;

use crate::{Config, Frame};

/// Sees each valid frame of an [`Upscaler`](crate::Upscaler), and may record commands beside it.
pub trait Observer: wgpu::WasmNotSendSync + 'static {
    /// Whether the next frame must forget the history, as the first of a capture does.
    fn wants_reset(&self) -> bool {
        false
    }

    /// Called just after a frame's passes are recorded. `Break` drops the observer.
    fn observe(&mut self, seen: Observation<'_>) -> ControlFlow<()>;
}

/// What an [`Observer`] is shown.
#[non_exhaustive]
pub struct Observation<'a> {
    /// The upscaler's device.
    pub device: &'a wgpu::Device,
    /// Its queue.
    pub queue: &'a wgpu::Queue,
    /// The encoder that holds the frame.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The settings in force.
    pub config: &'a Config,
    /// The frame as the method saw it. Motion derived from the camera and a generated reactive
    /// mask stand in place of the caller's, so a replay needs neither camera nor opaque colour.
    pub frame: &'a Frame<'a>,
}
