//! The caller's device, and its functions.

use std::{
    ffi::{CStr, c_void},
    ptr,
};

use ash::vk;
use subtexel::backend::Capabilities;

use super::features::{PhysicalDevice, SubtexelFeatures, missing};
use crate::error::Result;

/// What the caller says of its device.
pub(crate) struct DeviceSetup {
    pub handle: vk::Device,
    pub get_device_function: vk::PFN_vkGetDeviceProcAddr,
    /// Those that the caller enabled. No other is used.
    pub features: SubtexelFeatures,
    pub pipeline_cache: vk::PipelineCache,
    pub allocator: Option<vk::AllocationCallbacks<'static>>,
}

/// Borrowed from the caller, who destroys it after everything of ours.
pub(crate) struct Device {
    pub raw: ash::Device,
    pub features: SubtexelFeatures,
    pub capabilities: Capabilities,
    pub memory_types: Vec<vk::MemoryType>,
    pub pipeline_cache: vk::PipelineCache,
    allocator: Option<vk::AllocationCallbacks<'static>>,
}

impl Device {
    /// # Safety
    /// `setup` tells the truth about a device that was made from `physical`.
    pub unsafe fn new(physical: &PhysicalDevice<'_>, setup: DeviceSetup) -> Result<Self> {
        let capabilities = physical.capabilities(setup.features)?;
        let load = |name: &CStr| {
            // SAFETY: the caller's promise.
            let function = unsafe { (setup.get_device_function)(setup.handle, name.as_ptr()) };
            function.map_or(ptr::null(), |function| function as *const c_void)
        };
        // ash would abort on the first call of a function that is missing.
        let mut absent = None;
        let core = ash::DeviceFnV1_0::load(|name| {
            let function = load(name);
            if function.is_null() {
                absent = Some(missing(name));
            }
            function
        });
        if let Some(error) = absent {
            return Err(error);
        }
        let unused = |_: &CStr| ptr::null();
        Ok(Self {
            raw: ash::Device::from_parts_1_3(
                setup.handle,
                core,
                ash::DeviceFnV1_1::load(unused),
                ash::DeviceFnV1_2::load(unused),
                ash::DeviceFnV1_3::load(unused),
            ),
            features: setup.features,
            capabilities,
            memory_types: physical.memory_types()?,
            pipeline_cache: setup.pipeline_cache,
            allocator: setup.allocator,
        })
    }

    pub fn allocator(&self) -> Option<&vk::AllocationCallbacks<'static>> {
        self.allocator.as_ref()
    }

    pub fn has(&self, feature: SubtexelFeatures) -> bool {
        self.features & feature != 0
    }
}
