//! Reading a linked list of descriptors.

use std::iter;

use super::types::{FFX_API_CREATE_CONTEXT_DESC_TYPE_UPSCALE, ffxApiHeader};
use crate::error::{Cause, Error, Result, not_null, refuse};

/// Far more than any real chain, so that one which loops is an error and not a hang.
const MAX_LENGTH: usize = 64;
/// The byte of a type that says which effect it belongs to. The one above it names a back end.
const EFFECT_BITS: u64 = 0x00ff_0000;

/// Descriptors that last for the call they were given to.
#[derive(Clone, Copy)]
pub(super) struct Chain(*mut ffxApiHeader);

impl Chain {
    /// # Safety
    /// Every link is null, or points to the structure that its type names.
    pub unsafe fn new(first: *const ffxApiHeader) -> Result<Self> {
        let chain = Self(first.cast_mut());
        not_null("desc", chain.links().next())?;
        match chain.links().nth(MAX_LENGTH) {
            None => Ok(chain),
            Some(_) => Err(refuse("desc", "a chain that ends", "a loop")),
        }
    }

    fn links(self) -> impl Iterator<Item = (u64, *mut ffxApiHeader)> {
        let mut next = self.0;
        iter::from_fn(move || {
            // SAFETY: `new`'s promise.
            let header = *unsafe { next.as_ref() }?;
            Some((header.r#type, std::mem::replace(&mut next, header.pNext)))
        })
    }

    /// The type of every descriptor, in order.
    pub fn types(self) -> impl Iterator<Item = u64> {
        self.links().map(|(kind, _)| kind)
    }

    /// The first descriptor's type, which says what a call is to do.
    pub fn kind(self) -> u64 {
        self.types().next().expect("a chain is not empty")
    }

    /// The first descriptor.
    pub fn first<T>(self) -> *mut T {
        self.0.cast()
    }

    /// # Safety
    /// `T` is the structure that `kind` names.
    pub unsafe fn find<'a, T>(self, kind: u64) -> Option<&'a T> {
        let (_, header) = self.links().find(|link| link.0 == kind)?;
        // SAFETY: the caller's promise.
        Some(unsafe { &*header.cast() })
    }
}

/// Whether a type is that of frame generation, a swapchain or any other effect but upscaling.
fn is_other_effect(kind: u64) -> bool {
    let effect = kind & EFFECT_BITS;
    kind >> u32::BITS == 0 && effect != 0 && effect != FFX_API_CREATE_CONTEXT_DESC_TYPE_UPSCALE
}

/// The error for a descriptor that `function` has no use for.
pub(super) fn unknown(function: &str, kind: u64) -> Error {
    match is_other_effect(kind) {
        true => Cause::NoProvider.error(format!(
            "{function}: the descriptor {kind:#x} is for another effect; Subtexel only upscales"
        )),
        false => Cause::Structure.error(format!("{function} takes no descriptor {kind:#x}")),
    }
}
