//! Quality modes, and the mip bias that goes with a ratio.

use std::fmt;

/// The usual presets for the ratio of output size to render size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum QualityMode {
    /// Ratio 1: anti-aliasing alone.
    NativeAa,
    /// Ratio 1.5.
    #[default]
    Quality,
    /// Ratio 1.7.
    Balanced,
    /// Ratio 2.
    Performance,
    /// Ratio 3.
    UltraPerformance,
}

impl QualityMode {
    /// Every mode, most render pixels first.
    pub const ALL: [Self; 5] = [
        Self::NativeAa,
        Self::Quality,
        Self::Balanced,
        Self::Performance,
        Self::UltraPerformance,
    ];

    /// The name players know from settings menus.
    pub const fn name(self) -> &'static str {
        match self {
            Self::NativeAa => "Native AA",
            Self::Quality => "Quality",
            Self::Balanced => "Balanced",
            Self::Performance => "Performance",
            Self::UltraPerformance => "Ultra Performance",
        }
    }

    /// Output size over render size, per axis.
    pub fn ratio(self) -> f32 {
        self.ratio_in_tenths() as f32 / 10.0
    }

    /// The size to render at: rounded down, and at least one pixel.
    pub fn render_size(self, output_size: [u32; 2]) -> [u32; 2] {
        output_size.map(|side| (u64::from(side) * 10 / self.ratio_in_tenths()).max(1) as u32)
    }

    // Integers, because 1.7 as a float would round some exact quotients down.
    const fn ratio_in_tenths(self) -> u64 {
        match self {
            Self::NativeAa => 10,
            Self::Quality => 15,
            Self::Balanced => 17,
            Self::Performance => 20,
            Self::UltraPerformance => 30,
        }
    }
}

impl fmt::Display for QualityMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The temporal methods' texture mip bias: `log2(render / output) - 1`, averaged over the two axes.
///
/// It is a starting point; fine repeating patterns want less.
pub fn mip_bias(render_size: [u32; 2], output_size: [u32; 2]) -> f32 {
    -0.5 * area_ratio(render_size, output_size).log2() as f32 - 1.0
}

/// Output pixels per render pixel.
pub(crate) fn area_ratio(render_size: [u32; 2], output_size: [u32; 2]) -> f64 {
    let area = |[width, height]: [u32; 2]| f64::from(width.max(1)) * f64::from(height.max(1));
    area(output_size) / area(render_size)
}
