//! The upscaling methods and their names.

use std::{fmt, str::FromStr};

use crate::{
    Error,
    requirements::{check_limits, check_method},
};

/// How the picture is rebuilt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The larger INT8 network decides the blend: the best picture.
    #[default]
    Full,
    /// A network under half the size of `Full`'s, for less time.
    Lite,
    /// Accumulates jittered frames by a closed formula, with no network.
    Temporal,
}

impl Method {
    /// Every method, best picture first.
    pub const ALL: [Self; 3] = [Self::Full, Self::Lite, Self::Temporal];

    /// The name used on command lines and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Lite => "lite",
            Self::Temporal => "temporal",
        }
    }

    /// The method's revision, raised by each release that changes its pictures.
    pub const fn version(self) -> u32 {
        1
    }

    /// The methods that can run on an adapter, best picture first.
    pub fn available(adapter: &wgpu::Adapter) -> Vec<Self> {
        let limits = adapter.limits();
        let runs = |&method: &Self| {
            check_limits(&limits)
                .and(check_method(method, &limits))
                .is_ok()
        };
        Self::ALL.into_iter().filter(runs).collect()
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL
            .into_iter()
            .find(|method| method.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::new("method", format!("one of {names}"), format!("{name:?}"))
        })
    }
}
