//! The upscaling methods and their names.

use std::{fmt, str::FromStr};

use crate::{Error, requirements::check_limits};

/// How the picture is rebuilt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Accumulates jittered frames by a closed formula, with no network.
    #[default]
    Temporal,
}

impl Method {
    /// Every method, best picture first.
    pub const ALL: [Self; 1] = [Self::Temporal];

    /// The name used on command lines and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Temporal => "temporal",
        }
    }

    /// The method's revision, raised by each release that changes its pictures.
    pub const fn version(self) -> u32 {
        1
    }

    /// The methods that can run on an adapter, best picture first.
    pub fn available(adapter: &wgpu::Adapter) -> Vec<Self> {
        match check_limits(&adapter.limits()) {
            Ok(()) => Self::ALL.to_vec(),
            Err(_) => Vec::new(),
        }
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
