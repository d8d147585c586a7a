//! The pictures that can be shown in place of the result.

use std::{fmt, str::FromStr};

use crate::{Error, error::parse_name};

/// What to show in place of the result of a temporal method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DebugView {
    /// Grey at rest. Red rises for things that move right, and green for those that move down.
    Motion,
    /// Brighter when nearer, with a band for each doubling of distance.
    Depth,
    /// Red where a surface was uncovered, and blue where it was off screen.
    Disocclusion,
    /// Each pixel's share of history: black for none, white for all.
    BlendWeight,
    /// The reactive mask in red, and the transparency mask in green.
    Masks,
    /// How far this frame's samples are from the reprojected history, as a heat map.
    ReprojectionError,
    /// The last 64 jitters plotted in one render pixel, the newest in red.
    Jitter,
}

impl DebugView {
    /// Every view.
    pub const ALL: [Self; 7] = [
        Self::Motion,
        Self::Depth,
        Self::Disocclusion,
        Self::BlendWeight,
        Self::Masks,
        Self::ReprojectionError,
        Self::Jitter,
    ];

    /// The name used on command lines and in menus.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Motion => "motion",
            Self::Depth => "depth",
            Self::Disocclusion => "disocclusion",
            Self::BlendWeight => "blend-weight",
            Self::Masks => "masks",
            Self::ReprojectionError => "reprojection-error",
            Self::Jitter => "jitter",
        }
    }
}

impl fmt::Display for DebugView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for DebugView {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        parse_name("debug_view", &Self::ALL, Self::name, name)
    }
}
