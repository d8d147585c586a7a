//! What a renderer hands to the upscaler for one frame.

use anyhow::{Result, ensure};

use crate::picture::{Picture, check_size, pixel_count};

/// One frame of upscaler input. Every buffer has the size of `color`, which is the render size.
#[derive(Clone, Debug, PartialEq)]
pub struct InputFrame {
    /// Jittered linear colour.
    pub color: Picture,
    /// Whether the colour's alpha means anything.
    pub has_alpha: bool,
    /// Depth, of the kind that the sequence states.
    pub depth: Vec<f32>,
    /// Previous minus current position in render pixels, y down, without jitter.
    pub motion: Vec<[f32; 2]>,
    /// From 0 to 1: how little the history should be trusted.
    pub reactive: Option<Vec<f32>>,
    /// How far the picture was shifted, in render pixels.
    pub jitter: [f32; 2],
    /// Whether this frame follows a cut.
    pub reset: bool,
    /// The factor already multiplied into the colour.
    pub pre_exposure: f32,
    /// The exposure to judge the colour at, or `None` for automatic.
    pub exposure: Option<f32>,
}

impl InputFrame {
    /// An opaque frame with no mask, jitter or reset, and automatic exposure.
    pub fn new(color: Picture, depth: Vec<f32>, motion: Vec<[f32; 2]>) -> Self {
        Self {
            color,
            has_alpha: false,
            depth,
            motion,
            reactive: None,
            jitter: [0.0; 2],
            reset: false,
            pre_exposure: 1.0,
            exposure: None,
        }
    }

    /// The render size.
    pub fn size(&self) -> [u32; 2] {
        self.color.size
    }

    /// Refuses a frame whose buffers do not all match its size.
    pub(crate) fn check(&self) -> Result<()> {
        check_size(self.size())?;
        let needed = pixel_count(self.size());
        let lengths = [
            ("colour", self.color.pixels.len()),
            ("depth", self.depth.len()),
            ("motion", self.motion.len()),
            ("reactive", self.reactive.as_ref().map_or(needed, Vec::len)),
        ];
        for (name, length) in lengths {
            ensure!(
                length == needed,
                "{name} has {length} pixels; the frame needs {needed}"
            );
        }
        Ok(())
    }
}
