//! The textures that an upscaler owns.

use super::CELL_PIXELS;
use crate::{Config, Method, MotionSize, backend::Format};

/// The points of a dump's velocity grid, across and down.
pub(crate) const PROBE_GRID: [u32; 2] = [7, 5];
/// Two texels for each point, in rows of 256 bytes, which any API can copy to a buffer.
pub(crate) const PROBE_SIZE: [u32; 2] = [16, PROBE_GRID[1]];

/// A network remembers more about a cell than the formula does.
pub(crate) fn cell_format(method: Method) -> Format {
    if method == Method::Temporal {
        Format::R32Uint
    } else {
        Format::Rgba32Uint
    }
}

/// One owned texture. Those with an index come in pairs: a frame reads one and writes the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Owned {
    /// Linear colour per output pixel, with alpha or, when opaque, confidence in the fourth channel.
    History(usize),
    /// The depth and motion of the surface that each cell followed, and the method's memory.
    Cells(usize),
    /// Confidence per output pixel, when alpha has taken its place in the history.
    Confidence(usize),
    /// The measured exposure.
    Exposure,
    /// Bound in place of an input that the frame lacks.
    Blank,
    /// Bound in place of an output that cannot be a storage texture.
    Sink,
    /// The caller's motion, completed from the camera.
    Motion,
    /// The generated reactive mask.
    Reactive,
    /// A debug view or the result of `spatial`, on its way to be sharpened or drawn.
    Picture,
    /// Samples of depth and motion for a dump, which the executor copies back to the CPU.
    Probe,
}

/// The format and size of an [`Owned`] texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// One that WebGPU can both store to and sample.
    pub format: Format,
    /// In texels.
    pub size: [u32; 2],
}

impl Layout {
    /// Its memory, before the driver's padding.
    pub fn bytes(self) -> u64 {
        let texel_bytes = self.format.block_copy_size(None).unwrap_or(0);
        (u64::from(self.size[0]) * u64::from(self.size[1])).saturating_mul(texel_bytes.into())
    }
}

impl Owned {
    /// Every texture that any upscaler may hold.
    pub const ALL: [Self; 13] = [
        Self::History(0),
        Self::History(1),
        Self::Cells(0),
        Self::Cells(1),
        Self::Confidence(0),
        Self::Confidence(1),
        Self::Exposure,
        Self::Blank,
        Self::Sink,
        Self::Motion,
        Self::Reactive,
        Self::Picture,
        Self::Probe,
    ];

    pub(crate) const PICTURE_FORMAT: Format = Format::Rgba16Float;

    /// Its place in [`Owned::ALL`].
    pub fn index(self) -> usize {
        let found = Self::ALL.iter().position(|&owned| owned == self);
        found.expect("a pair has two halves")
    }

    /// Whether its contents are dead between frames.
    pub fn is_scratch(self) -> bool {
        !matches!(
            self,
            Self::History(_) | Self::Cells(_) | Self::Confidence(_)
        )
    }

    /// Whether a method holds it from the start. The others come with the first frame to use them.
    pub(crate) fn is_standing(self, method: Method) -> bool {
        let is_tiny = matches!(self, Self::Exposure | Self::Blank | Self::Sink);
        method.is_temporal() && (is_tiny || !self.is_scratch())
    }

    pub(crate) fn layout(self, config: &Config) -> Layout {
        let cells = config
            .max_output_size
            .map(|side| side.div_ceil(CELL_PIXELS));
        let pixels = cells.map(|side| side.saturating_mul(CELL_PIXELS));
        let (format, size) = match self {
            Self::History(_) | Self::Picture => (Self::PICTURE_FORMAT, pixels),
            Self::Cells(_) => (cell_format(config.method), cells),
            Self::Confidence(_) if config.alpha => (Format::R32Float, pixels),
            Self::Confidence(_) | Self::Exposure | Self::Blank => (Format::R32Float, [1, 1]),
            Self::Sink => (Self::PICTURE_FORMAT, [1, 1]),
            Self::Motion => match config.motion_size {
                MotionSize::Render => (Format::Rg32Float, config.max_render_size),
                MotionSize::Output => (Format::Rg32Float, config.max_output_size),
            },
            Self::Probe => (Format::Rgba32Float, PROBE_SIZE),
            Self::Reactive => (Format::R32Float, config.max_render_size),
        };
        Layout { format, size }
    }
}
