//! Things that are allowed, or survived, but are almost surely mistakes.

use std::fmt;

use crate::{Error, Method};

/// Something that harms the picture. An upscaler reports each kind once, and every fallback.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The device cannot run the method that was asked for.
    Fallback {
        /// The method asked for.
        asked: Method,
        /// The method that runs.
        running: Method,
        /// What the device lacks.
        cause: Error,
    },
    /// A frame was refused for this jitter.
    JitterOutOfRange([f32; 2]),
    /// The jitter has stayed at this value.
    JitterConstant([f32; 2]),
    /// The jitter has spanned no more than this many render pixels on each axis.
    JitterTooSmall([f32; 2]),
    /// The jitter repeats too soon for the ratio.
    TooFewPhases {
        /// The different jitters among the last frames.
        seen: u32,
        /// What [`jitter_phase_count`](crate::jitter_phase_count) gives.
        needed: u32,
    },
    /// `spatial` was given jittered frames.
    JitterWithSpatial,
    /// Every frame has `reset` set.
    ResetEveryFrame,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fallback {
                asked,
                running,
                cause,
            } => write!(f, "running {running} in place of {asked}: {cause}"),
            Self::JitterOutOfRange(jitter) => write!(
                f,
                "a frame with the jitter {jitter:?} was refused: give it in render pixels, from -0.5 to 0.5"
            ),
            Self::JitterConstant(jitter) => write!(
                f,
                "the jitter stays at {jitter:?}, so no detail is gained: render with a new one on each frame, and pass it"
            ),
            Self::JitterTooSmall(span) => write!(
                f,
                "the jitter spans only {span:?} of a pixel: give it in render pixels, from -0.5 to 0.5, and not in clip space or texture coordinates"
            ),
            Self::TooFewPhases { seen, needed } => write!(
                f,
                "the jitter has {seen} phases, and this ratio wants {needed}: take the count from jitter_phase_count"
            ),
            Self::JitterWithSpatial => f.write_str(
                "spatial was given jitter, which makes its picture shake: take the jitter from Method::jitter",
            ),
            Self::ResetEveryFrame => f.write_str(
                "reset is set on every frame, so nothing accumulates: set it only on a camera cut",
            ),
        }
    }
}
