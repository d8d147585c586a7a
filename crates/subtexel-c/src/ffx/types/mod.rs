//! The structures and numbers of the FidelityFX API, as far as upscaling on Vulkan needs them.
//!
//! Names and layouts are those of AMD's public headers, so that one client compiles against either.

#![allow(non_camel_case_types, non_snake_case)]

mod general;
mod resource;
mod upscale;

use std::ffi::c_void;

pub use general::*;
pub use resource::*;
pub use upscale::*;

/// C's `bool`, read as a byte because the caller's may hold anything.
pub type CBool = u8;
/// C's `wchar_t`.
#[cfg(windows)]
pub type WideChar = u16;
/// C's `wchar_t`.
#[cfg(not(windows))]
pub type WideChar = u32;
/// Vulkan's loader of device functions.
pub type PFN_vkGetDeviceProcAddr = Option<ash::vk::PFN_vkGetDeviceProcAddr>;

/// A handle to one upscaler.
pub type ffxContext = *mut c_void;
/// One of `FFX_API_RETURN_*`.
pub type ffxReturnCode_t = u32;
/// Receives one of `FFX_API_MESSAGE_TYPE_*` and a text that lasts for the call.
pub type ffxApiMessage = Option<unsafe extern "C" fn(kind: u32, message: *const WideChar)>;

/// Success.
pub const FFX_API_RETURN_OK: u32 = 0;
/// A fault in the library.
pub const FFX_API_RETURN_ERROR: u32 = 1;
/// A descriptor that this function does not take.
pub const FFX_API_RETURN_ERROR_UNKNOWN_DESCTYPE: u32 = 2;
/// Vulkan failed, or the device cannot run the upscaler.
pub const FFX_API_RETURN_ERROR_RUNTIME_ERROR: u32 = 3;
/// Another effect, back end or version was asked for.
pub const FFX_API_RETURN_NO_PROVIDER: u32 = 4;
/// Host or device memory ran out.
pub const FFX_API_RETURN_ERROR_MEMORY: u32 = 5;
/// A null pointer, or a value out of range.
pub const FFX_API_RETURN_ERROR_PARAMETER: u32 = 6;

/// A call failed.
pub const FFX_API_MESSAGE_TYPE_ERROR: u32 = 0;
/// A call went through, but may not do what was meant.
pub const FFX_API_MESSAGE_TYPE_WARNING: u32 = 1;
/// No messages.
pub const FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_SILENCE: u32 = 0;
/// Errors alone.
pub const FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_ERRORS: u32 = 1;
/// Errors and warnings.
pub const FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_WARNINGS: u32 = 2;

/// Opens every descriptor, and links it to the next.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ffxApiHeader {
    /// The number that is declared before each structure.
    pub r#type: u64,
    /// The next descriptor, or null.
    pub pNext: *mut ffxApiHeader,
}

/// Allocates a context's handle.
#[repr(C)]
pub struct ffxAllocationCallbacks {
    /// Passed to both functions.
    pub pUserData: *mut c_void,
    /// Like `malloc`.
    pub alloc: Option<unsafe extern "C" fn(user_data: *mut c_void, size: u64) -> *mut c_void>,
    /// Like `free`.
    pub dealloc: Option<unsafe extern "C" fn(user_data: *mut c_void, memory: *mut c_void)>,
}

/// A size in pixels.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FfxApiDimensions2D {
    /// Across.
    pub width: u32,
    /// Down.
    pub height: u32,
}

/// A pair of factors or offsets.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FfxApiFloatCoords2D {
    /// Across.
    pub x: f32,
    /// Down.
    pub y: f32,
}

/// Bytes of GPU memory.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FfxApiEffectMemoryUsage {
    /// All that is held.
    pub totalUsageInBytes: u64,
    /// The part that carries nothing from frame to frame.
    pub aliasableUsageInBytes: u64,
}
