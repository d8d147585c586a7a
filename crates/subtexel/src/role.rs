//! What the library needs of each of the caller's textures.

use crate::backend::{Format, Usages};

/// The part that one of the caller's textures plays in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// [`Frame::color`](crate::Frame::color).
    Color,
    /// [`Frame::depth`](crate::Frame::depth).
    Depth,
    /// [`Frame::motion`](crate::Frame::motion).
    Motion,
    /// [`Frame::reactive`](crate::Frame::reactive).
    Reactive,
    /// [`Frame::transparency`](crate::Frame::transparency).
    Transparency,
    /// [`Exposure::Texture`](crate::Exposure::Texture).
    Exposure,
    /// [`Frame::opaque`](crate::Frame::opaque).
    Opaque,
    /// [`Frame::output`](crate::Frame::output).
    Output,
    /// [`Frame::output_depth`](crate::Frame::output_depth).
    OutputDepth,
    /// [`Frame::output_motion`](crate::Frame::output_motion).
    OutputMotion,
    /// [`ReactiveMask::output`](crate::ReactiveMask::output).
    OutputMask,
}

const COLOR_FORMATS: &[Format] = &[
    Format::Rgba16Float,
    Format::Rgba32Float,
    Format::Rg11b10Ufloat,
    Format::Rgb10a2Unorm,
    Format::Rgba8Unorm,
    Format::Rgba8UnormSrgb,
    Format::Bgra8Unorm,
    Format::Bgra8UnormSrgb,
];
const DEPTH_FORMATS: &[Format] = &[
    Format::Depth32Float,
    Format::Depth32FloatStencil8,
    Format::Depth24Plus,
    Format::Depth24PlusStencil8,
    Format::Depth16Unorm,
    Format::R32Float,
    Format::R16Float,
    Format::R16Unorm,
];
const MOTION_FORMATS: &[Format] = &[
    Format::Rg16Float,
    Format::Rg32Float,
    Format::Rg16Snorm,
    Format::Rgba16Float,
    Format::Rgba32Float,
];
const MASK_FORMATS: &[Format] = &[
    Format::R8Unorm,
    Format::R16Float,
    Format::R32Float,
    Format::Rg8Unorm,
    Format::Rgba8Unorm,
    Format::Rgba16Float,
    Format::Rgba32Float,
];
const EXPOSURE_FORMATS: &[Format] = &[
    Format::R32Float,
    Format::R16Float,
    Format::Rg32Float,
    Format::Rg16Float,
    Format::Rgba16Float,
    Format::Rgba32Float,
];

impl Role {
    /// Every role, the outputs last.
    pub const ALL: [Self; 11] = [
        Self::Color,
        Self::Depth,
        Self::Motion,
        Self::Reactive,
        Self::Transparency,
        Self::Exposure,
        Self::Opaque,
        Self::Output,
        Self::OutputDepth,
        Self::OutputMotion,
        Self::OutputMask,
    ];

    /// The name of the field in [`Frame`](crate::Frame), as errors give it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Color => "color",
            Self::Depth => "depth",
            Self::Motion => "motion",
            Self::Reactive => "reactive",
            Self::Transparency => "transparency",
            Self::Exposure => "exposure",
            Self::Opaque => "opaque",
            Self::Output | Self::OutputMask => "output",
            Self::OutputDepth => "output_depth",
            Self::OutputMotion => "output_motion",
        }
    }

    /// The formats accepted, the recommended one first.
    pub const fn formats(self) -> &'static [Format] {
        match self {
            Self::Color | Self::Opaque | Self::Output => COLOR_FORMATS,
            Self::Depth | Self::OutputDepth => DEPTH_FORMATS,
            Self::Motion | Self::OutputMotion => MOTION_FORMATS,
            Self::Reactive | Self::Transparency | Self::OutputMask => MASK_FORMATS,
            Self::Exposure => EXPOSURE_FORMATS,
        }
    }

    /// The texture needs any one of these usages. The first is the fastest.
    pub const fn usages(self) -> &'static [Usages] {
        match self.is_output() {
            true => &[Usages::STORAGE_BINDING, Usages::RENDER_ATTACHMENT],
            false => &[Usages::TEXTURE_BINDING],
        }
    }

    /// Whether the library writes the texture.
    pub const fn is_output(self) -> bool {
        matches!(
            self,
            Self::Output | Self::OutputDepth | Self::OutputMotion | Self::OutputMask
        )
    }
}
