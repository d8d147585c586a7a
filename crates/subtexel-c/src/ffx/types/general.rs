//! The descriptors that belong to no one effect.

use std::ffi::{c_char, c_void};

use ash::vk::{Device as VkDevice, PhysicalDevice as VkPhysicalDevice};

use super::{PFN_vkGetDeviceProcAddr, ffxApiHeader, ffxApiMessage};

/// The type of `ffxConfigureDescGlobalDebug1`.
pub const FFX_API_CONFIGURE_DESC_TYPE_GLOBALDEBUG1: u64 = 1;

/// Sets where messages go.
#[repr(C)]
pub struct ffxConfigureDescGlobalDebug1 {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// May be null.
    pub fpMessage: ffxApiMessage,
    /// One of `FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_*`.
    pub debugLevel: u32,
}

/// The type of `ffxConfigureDescGlobalDebug`.
pub const FFX_API_CONFIGURE_DESC_TYPE_GLOBALDEBUG: u64 = 7;

/// Sets where one effect's messages go.
#[repr(C)]
pub struct ffxConfigureDescGlobalDebug {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// The effect, or 0 for all.
    pub effectId: u64,
    /// May be null.
    pub fpMessage: ffxApiMessage,
    /// One of `FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_*`.
    pub debugLevel: u32,
}

/// The type of `ffxCreateBackendVKDesc` in SDK 2.4.
pub const FFX_API_CREATE_CONTEXT_DESC_TYPE_BACKEND_VK: u64 = 0x0100_0003;
/// Its type in SDK 1.1.
pub const FFX_API_CREATE_CONTEXT_DESC_TYPE_BACKEND_VK_DEPRECATED: u64 = 3;

/// The device to run on.
#[repr(C)]
pub struct ffxCreateBackendVKDesc {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// Vulkan 1.1 or later.
    pub vkDevice: VkDevice,
    /// The one that the device was made from.
    pub vkPhysicalDevice: VkPhysicalDevice,
    /// Every device function is loaded through this.
    pub vkDeviceProcAddr: PFN_vkGetDeviceProcAddr,
}

/// The type of `ffxQueryDescGetVersions`.
pub const FFX_API_QUERY_DESC_TYPE_GET_VERSIONS: u64 = 4;

/// Lists an effect's providers, the default first.
#[repr(C)]
pub struct ffxQueryDescGetVersions {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// The type of the effect's create descriptor.
    pub createDescType: u64,
    /// Not used.
    pub device: *mut c_void,
    /// In: the arrays' length, or 0 to count. Out: the number written or counted.
    pub outputCount: *mut u64,
    /// May be null.
    pub versionIds: *mut u64,
    /// May be null.
    pub versionNames: *mut *const c_char,
}

/// The type of `ffxOverrideVersion`.
pub const FFX_API_DESC_TYPE_OVERRIDE_VERSION: u64 = 5;

/// Chained to pick a provider.
#[repr(C)]
pub struct ffxOverrideVersion {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// One that was listed.
    pub versionId: u64,
}

/// The type of `ffxQueryGetProviderVersion`.
pub const FFX_API_QUERY_DESC_TYPE_GET_PROVIDER_VERSION: u64 = 6;

/// Reads back the provider that a context runs.
#[repr(C)]
pub struct ffxQueryGetProviderVersion {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// Out.
    pub versionId: u64,
    /// Out. It lasts as long as the library.
    pub versionName: *const c_char,
}
