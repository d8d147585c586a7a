//! The temporal methods, as the versions that an engine may choose among.

use std::{
    ffi::{CString, c_char},
    sync::LazyLock,
};

use subtexel::Method;

use super::{chain::Chain, types::*};
use crate::error::{Cause, Result};

/// "STXL", which keeps our ids apart from AMD's.
const ID_PREFIX: u64 = 0x5354_584c << 32;

pub(super) struct Provider {
    pub method: Method,
    /// The same in every release, since engines save it with their settings.
    pub id: u64,
    name: CString,
}

impl Provider {
    /// The default first.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<[Provider; 3]> = LazyLock::new(|| {
            [(Method::Full, 3), (Method::Lite, 2), (Method::Temporal, 1)].map(|(method, number)| {
                let name = format!("Subtexel {method} {}", env!("CARGO_PKG_VERSION"));
                Provider {
                    method,
                    id: ID_PREFIX | number,
                    name: CString::new(name).unwrap_or_default(),
                }
            })
        });
        &*ALL
    }

    pub fn of(method: Method) -> Result<&'static Self> {
        let found = Self::all().iter().find(|it| it.method == method);
        found.ok_or_else(|| Cause::Unsupported.error("the device can run no temporal method"))
    }

    /// The one that the chain's override names, or the default.
    pub fn chosen_by(chain: Chain) -> Result<&'static Self> {
        // SAFETY: the type goes with the structure.
        let chosen =
            unsafe { chain.find::<ffxOverrideVersion>(FFX_API_DESC_TYPE_OVERRIDE_VERSION) };
        let id = chosen.map_or(Self::all()[0].id, |chosen| chosen.versionId);
        let found = Self::all().iter().find(|provider| provider.id == id);
        found.ok_or_else(|| {
            Cause::NoProvider.error(format!("the versionId {id:#x} is not one that was listed"))
        })
    }

    pub fn name(&'static self) -> *const c_char {
        self.name.as_ptr()
    }
}
