//! The textures that an upscaler owns.

use super::CELL_PIXELS;
use crate::{Config, Method};

/// The formats that shaders store to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TexelFormat {
    Rgba16Float,
    Rgba32Float,
    Rg11b10Ufloat,
    Rgb10a2Unorm,
    Rgba8Unorm,
    Bgra8Unorm,
    R32Float,
    R32Uint,
    Rgba32Uint,
}

impl TexelFormat {
    /// Those that the caller's output can have.
    pub const OUTPUTS: [Self; 6] = [
        Self::Rgba16Float,
        Self::Rgba32Float,
        Self::Rg11b10Ufloat,
        Self::Rgb10a2Unorm,
        Self::Rgba8Unorm,
        Self::Bgra8Unorm,
    ];

    /// A network remembers more about a cell than the formula does.
    pub fn of_cells(method: Method) -> Self {
        if method == Method::Temporal {
            Self::R32Uint
        } else {
            Self::Rgba32Uint
        }
    }

    pub fn wgsl_name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn bytes(self) -> u64 {
        match self {
            Self::Rgba32Float | Self::Rgba32Uint => 16,
            Self::Rgba16Float => 8,
            _ => 4,
        }
    }
}

/// One owned texture. Those with an index come in pairs: a frame reads one and writes the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owned {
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub format: TexelFormat,
    pub size: [u32; 2],
}

impl Layout {
    pub fn bytes(self) -> u64 {
        (u64::from(self.size[0]) * u64::from(self.size[1])).saturating_mul(self.format.bytes())
    }
}

impl Owned {
    pub const ALL: [Self; 9] = [
        Self::History(0),
        Self::History(1),
        Self::Cells(0),
        Self::Cells(1),
        Self::Confidence(0),
        Self::Confidence(1),
        Self::Exposure,
        Self::Blank,
        Self::Sink,
    ];

    pub fn layout(self, config: &Config) -> Layout {
        let cells = config
            .max_output_size
            .map(|side| side.div_ceil(CELL_PIXELS));
        let pixels = cells.map(|side| side.saturating_mul(CELL_PIXELS));
        let (format, size) = match self {
            Self::History(_) => (TexelFormat::Rgba16Float, pixels),
            Self::Cells(_) => (TexelFormat::of_cells(config.method), cells),
            Self::Confidence(_) if config.alpha => (TexelFormat::R32Float, pixels),
            Self::Confidence(_) | Self::Exposure | Self::Blank => (TexelFormat::R32Float, [1, 1]),
            Self::Sink => (TexelFormat::Rgba16Float, [1, 1]),
        };
        Layout { format, size }
    }

    /// Whether its contents are dead between frames.
    pub fn is_scratch(self) -> bool {
        matches!(self, Self::Exposure | Self::Blank | Self::Sink)
    }
}
