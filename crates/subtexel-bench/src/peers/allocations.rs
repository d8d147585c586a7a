//! Counting the memory that FSR 2.2 allocates, for which it has no query.
//!
//! It looks its Vulkan functions up through a pointer that we supply, so we hand it a
//! `vkAllocateMemory` that counts and then calls the real one.

use std::cell::Cell;
use std::ffi::{CStr, c_char};
use std::mem::transmute;
use std::sync::OnceLock;

use ash::vk;

static REAL_LOOK_UP: OnceLock<vk::PFN_vkGetDeviceProcAddr> = OnceLock::new();

thread_local! {
    static ALLOCATED_BYTES: Cell<u64> = const { Cell::new(0) };
}

/// A copy of `instance` whose device functions count their allocations.
pub fn counting(instance: &ash::Instance) -> ash::Instance {
    let mut functions = instance.fp_v1_0().clone();
    REAL_LOOK_UP.get_or_init(|| functions.get_device_proc_addr);
    functions.get_device_proc_addr = look_up;
    ash::Instance::from_parts_1_3(
        instance.handle(),
        functions,
        instance.fp_v1_1().clone(),
        instance.fp_v1_3().clone(),
    )
}

/// The bytes allocated on this thread through a [`counting`] instance since the last call.
pub fn take_bytes() -> u64 {
    ALLOCATED_BYTES.take()
}

unsafe extern "system" fn look_up(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: the caller keeps to vkGetDeviceProcAddr's contract, so `name` is a C string, and it
    // casts the result back to the named function's type.
    unsafe {
        if CStr::from_ptr(name) == c"vkAllocateMemory" {
            transmute::<vk::PFN_vkAllocateMemory, vk::PFN_vkVoidFunction>(allocate)
        } else {
            REAL_LOOK_UP.get()?(device, name)
        }
    }
}

unsafe extern "system" fn allocate(
    device: vk::Device,
    info: *const vk::MemoryAllocateInfo,
    allocator: *const vk::AllocationCallbacks,
    memory: *mut vk::DeviceMemory,
) -> vk::Result {
    // SAFETY: the caller keeps to vkAllocateMemory's contract, and that is the function's type.
    unsafe {
        let real = REAL_LOOK_UP
            .get()
            .and_then(|look_up| look_up(device, c"vkAllocateMemory".as_ptr()));
        let Some(real) =
            transmute::<vk::PFN_vkVoidFunction, Option<vk::PFN_vkAllocateMemory>>(real)
        else {
            return vk::Result::ERROR_INITIALIZATION_FAILED;
        };
        ALLOCATED_BYTES.set(ALLOCATED_BYTES.get() + (*info).allocation_size);
        real(device, info, allocator, memory)
    }
}
