//! How an image is described.

use std::ffi::c_void;

/// What is known of an image.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FfxApiResourceDescription {
    /// `FFX_API_RESOURCE_TYPE_TEXTURE2D`.
    pub r#type: u32,
    /// One of `FFX_API_SURFACE_FORMAT_*`.
    pub format: u32,
    /// Of the first mip level.
    pub width: u32,
    /// Of the first mip level.
    pub height: u32,
    /// Array layers. The first is used.
    pub depth: u32,
    /// Mip levels. The first is used.
    pub mipCount: u32,
    /// `FFX_API_RESOURCE_FLAGS_*`.
    pub flags: u32,
    /// `FFX_API_RESOURCE_USAGE_*`.
    pub usage: u32,
}

/// An image, and the state in which it comes and is left.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct FfxApiResource {
    /// A `VkImage`, or null for none.
    pub resource: *mut c_void,
    /// Its format and size.
    pub description: FfxApiResourceDescription,
    /// `FFX_API_RESOURCE_STATE_*`.
    pub state: u32,
}

/// A 2D image.
pub const FFX_API_RESOURCE_TYPE_TEXTURE2D: u32 = 2;
/// The image has not been given a layout yet.
pub const FFX_API_RESOURCE_FLAGS_UNDEFINED: u32 = 1 << 1;
/// The image has storage usage.
pub const FFX_API_RESOURCE_USAGE_UAV: u32 = 1 << 1;
/// The true format has depth.
pub const FFX_API_RESOURCE_USAGE_DEPTHTARGET: u32 = 1 << 2;
/// The true format has stencil.
pub const FFX_API_RESOURCE_USAGE_STENCILTARGET: u32 = 1 << 5;

/// The general layout.
pub const FFX_API_RESOURCE_STATE_COMMON: u32 = 1 << 0;
/// The general layout.
pub const FFX_API_RESOURCE_STATE_UNORDERED_ACCESS: u32 = 1 << 1;
/// The shader read-only layout.
pub const FFX_API_RESOURCE_STATE_COMPUTE_READ: u32 = 1 << 2;
/// The shader read-only layout.
pub const FFX_API_RESOURCE_STATE_PIXEL_READ: u32 = 1 << 3;
/// The shader read-only layout.
pub const FFX_API_RESOURCE_STATE_PIXEL_COMPUTE_READ: u32 = 1 << 2 | 1 << 3;
/// The transfer source layout.
pub const FFX_API_RESOURCE_STATE_COPY_SRC: u32 = 1 << 4;
/// The transfer destination layout.
pub const FFX_API_RESOURCE_STATE_COPY_DEST: u32 = 1 << 5;
/// The general layout.
pub const FFX_API_RESOURCE_STATE_GENERIC_READ: u32 = 1 << 2 | 1 << 4;
/// The present layout.
pub const FFX_API_RESOURCE_STATE_PRESENT: u32 = 1 << 7;
/// The colour or depth attachment layout, as the format has it.
pub const FFX_API_RESOURCE_STATE_RENDER_TARGET: u32 = 1 << 8;
/// The depth and stencil attachment layout.
pub const FFX_API_RESOURCE_STATE_DEPTH_ATTACHMENT: u32 = 1 << 9;

/// Taken as `R32G32B32A32_FLOAT`.
pub const FFX_API_SURFACE_FORMAT_R32G32B32A32_TYPELESS: u32 = 1;
/// `VK_FORMAT_R32G32B32A32_SFLOAT`.
pub const FFX_API_SURFACE_FORMAT_R32G32B32A32_FLOAT: u32 = 3;
/// `VK_FORMAT_R16G16B16A16_SFLOAT`.
pub const FFX_API_SURFACE_FORMAT_R16G16B16A16_FLOAT: u32 = 4;
/// `VK_FORMAT_R32G32_SFLOAT`.
pub const FFX_API_SURFACE_FORMAT_R32G32_FLOAT: u32 = 6;
/// 24-bit depth.
pub const FFX_API_SURFACE_FORMAT_R32_UINT: u32 = 8;
/// Taken as `R8G8B8A8_UNORM`.
pub const FFX_API_SURFACE_FORMAT_R8G8B8A8_TYPELESS: u32 = 9;
/// `VK_FORMAT_R8G8B8A8_UNORM`.
pub const FFX_API_SURFACE_FORMAT_R8G8B8A8_UNORM: u32 = 10;
/// `VK_FORMAT_R8G8B8A8_SRGB`, or a mutable `UNORM` image.
pub const FFX_API_SURFACE_FORMAT_R8G8B8A8_SRGB: u32 = 12;
/// Taken as `B8G8R8A8_UNORM`.
pub const FFX_API_SURFACE_FORMAT_B8G8R8A8_TYPELESS: u32 = 13;
/// `VK_FORMAT_B8G8R8A8_UNORM`.
pub const FFX_API_SURFACE_FORMAT_B8G8R8A8_UNORM: u32 = 14;
/// `VK_FORMAT_B8G8R8A8_SRGB`, or a mutable `UNORM` image.
pub const FFX_API_SURFACE_FORMAT_B8G8R8A8_SRGB: u32 = 15;
/// `VK_FORMAT_B10G11R11_UFLOAT_PACK32`.
pub const FFX_API_SURFACE_FORMAT_R11G11B10_FLOAT: u32 = 16;
/// `VK_FORMAT_A2B10G10R10_UNORM_PACK32`.
pub const FFX_API_SURFACE_FORMAT_R10G10B10A2_UNORM: u32 = 17;
/// `VK_FORMAT_R16G16_SFLOAT`.
pub const FFX_API_SURFACE_FORMAT_R16G16_FLOAT: u32 = 18;
/// `VK_FORMAT_R16_SFLOAT`.
pub const FFX_API_SURFACE_FORMAT_R16_FLOAT: u32 = 21;
/// `VK_FORMAT_R16_UNORM`, or 16-bit depth.
pub const FFX_API_SURFACE_FORMAT_R16_UNORM: u32 = 23;
/// `VK_FORMAT_R8_UNORM`.
pub const FFX_API_SURFACE_FORMAT_R8_UNORM: u32 = 25;
/// `VK_FORMAT_R8G8_UNORM`.
pub const FFX_API_SURFACE_FORMAT_R8G8_UNORM: u32 = 26;
/// `VK_FORMAT_R32_SFLOAT`, or 32-bit depth.
pub const FFX_API_SURFACE_FORMAT_R32_FLOAT: u32 = 28;
/// Taken as `R16G16B16A16_FLOAT`.
pub const FFX_API_SURFACE_FORMAT_R16G16B16A16_TYPELESS: u32 = 30;
/// Taken as `R32G32_FLOAT`.
pub const FFX_API_SURFACE_FORMAT_R32G32_TYPELESS: u32 = 31;
/// Taken as `R10G10B10A2_UNORM`.
pub const FFX_API_SURFACE_FORMAT_R10G10B10A2_TYPELESS: u32 = 32;
/// Taken as `R16G16_FLOAT`.
pub const FFX_API_SURFACE_FORMAT_R16G16_TYPELESS: u32 = 33;
/// Taken as `R16_FLOAT`.
pub const FFX_API_SURFACE_FORMAT_R16_TYPELESS: u32 = 34;
/// Taken as `R8_UNORM`.
pub const FFX_API_SURFACE_FORMAT_R8_TYPELESS: u32 = 35;
/// Taken as `R8G8_UNORM`.
pub const FFX_API_SURFACE_FORMAT_R8G8_TYPELESS: u32 = 36;
/// Taken as `R32_FLOAT`.
pub const FFX_API_SURFACE_FORMAT_R32_TYPELESS: u32 = 37;
