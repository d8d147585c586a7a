//! What a physical device offers, and which of it makes upscaling faster.

use std::{ffi::CStr, mem, ptr};

use ash::vk;
use subtexel::backend::{Arithmetic, Capabilities};

use crate::error::{Cause, Result, failed, known_flags};

/// `SUBTEXEL_FEATURE_*` bits: optional Vulkan features. None is required.
pub type SubtexelFeatures = u32;
/// `shaderIntegerDotProduct`, from Vulkan 1.3 or `VK_KHR_shader_integer_dot_product`.
pub const SUBTEXEL_FEATURE_DOT_PRODUCT: SubtexelFeatures = 1 << 0;
/// `shaderInt8`, from Vulkan 1.2 or `VK_KHR_shader_float16_int8`.
pub const SUBTEXEL_FEATURE_INT8: SubtexelFeatures = 1 << 1;
/// Vulkan 1.3 with `VK_KHR_cooperative_matrix`, 16x16x16 half-float matrices, and the features
/// `cooperativeMatrix`, `shaderFloat16`, `storageBuffer16BitAccess`,
/// `uniformAndStorageBuffer16BitAccess`, `vulkanMemoryModel` and `vulkanMemoryModelDeviceScope`.
pub const SUBTEXEL_FEATURE_MATRICES_16X16: SubtexelFeatures = 1 << 2;
/// The same, with 8x8x8 matrices.
pub const SUBTEXEL_FEATURE_MATRICES_8X8: SubtexelFeatures = 1 << 3;
/// `shaderStorageImageWriteWithoutFormat`, which lets a BGRA output be a storage image.
pub const SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT: SubtexelFeatures = 1 << 4;
const ALL_FEATURES: SubtexelFeatures = (SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT << 1) - 1;

const MATRIX_SIDES: [(SubtexelFeatures, u32); 2] = [
    (SUBTEXEL_FEATURE_MATRICES_16X16, 16),
    (SUBTEXEL_FEATURE_MATRICES_8X8, 8),
];

/// Finds a Vulkan function by its name.
type Load<'a> = &'a dyn Fn(&CStr) -> vk::PFN_vkVoidFunction;

/// A physical device, reached through a loader function and not through an instance.
pub(crate) struct PhysicalDevice<'a> {
    handle: vk::PhysicalDevice,
    load: Load<'a>,
}

impl<'a> PhysicalDevice<'a> {
    /// # Safety
    /// `handle` is valid, and `load` gives the functions of its instance.
    pub unsafe fn new(handle: vk::PhysicalDevice, load: Load<'a>) -> Self {
        Self { handle, load }
    }

    /// # Safety
    /// `F` is the type of the function called `name`.
    pub unsafe fn function<F: Copy>(&self, name: &CStr) -> Result<F> {
        let function = (self.load)(name).ok_or_else(|| missing(name))?;
        // SAFETY: the caller's promise.
        Ok(unsafe { mem::transmute_copy(&function) })
    }

    pub fn memory_types(&self) -> Result<Vec<vk::MemoryType>> {
        let mut memory = vk::PhysicalDeviceMemoryProperties::default();
        // SAFETY: the type goes with the name.
        unsafe {
            self.function::<vk::PFN_vkGetPhysicalDeviceMemoryProperties>(
                c"vkGetPhysicalDeviceMemoryProperties",
            )?(self.handle, &mut memory);
        }
        Ok(memory.memory_types_as_slice().to_vec())
    }

    fn properties(
        &self,
        mut chain: vk::PhysicalDeviceProperties2<'_>,
    ) -> Result<vk::PhysicalDeviceProperties> {
        // SAFETY: the type goes with the name.
        unsafe {
            self.function::<vk::PFN_vkGetPhysicalDeviceProperties2>(
                c"vkGetPhysicalDeviceProperties2",
            )?(self.handle, &mut chain);
        }
        Ok(chain.properties)
    }

    /// What the library may count on, on a device with these features enabled.
    pub fn capabilities(&self, features: SubtexelFeatures) -> Result<Capabilities> {
        known_flags("features", features, ALL_FEATURES)?;
        let enabled = MATRIX_SIDES.iter().filter(|(bit, _)| features & bit != 0);
        let half_matrix_sides: Vec<_> = enabled.map(|&(_, side)| side).collect();
        // Only the matrices depend on the subgroup size, and only they promise Vulkan 1.3.
        let mut subgroups = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        let mut chain = vk::PhysicalDeviceProperties2::default();
        let mut needed = 1;
        if !half_matrix_sides.is_empty() {
            chain = chain.push_next(&mut subgroups);
            needed = 3;
        }
        let properties = self.properties(chain)?;
        let minor = vk::api_version_minor(properties.api_version);
        if minor < needed {
            let message = format!("device: needed Vulkan 1.{needed}, got 1.{minor}");
            return Err(Cause::Unsupported.error(message));
        }
        let limits = properties.limits;
        Ok(Capabilities {
            max_texture_size: limits.max_image_dimension2_d,
            max_uniform_bytes: limits.max_uniform_buffer_range.into(),
            max_workgroup_threads: limits.max_compute_work_group_invocations,
            max_storage_textures: limits.max_per_stage_descriptor_storage_images,
            max_sampled_textures: limits.max_per_stage_descriptor_sampled_images,
            max_subgroup_size: subgroups.max_subgroup_size,
            half_matrix_sides,
        })
    }

    /// The features that this device offers and that are worth enabling.
    pub fn preferred_features(&self) -> Result<SubtexelFeatures> {
        let properties = self.properties(Default::default())?;
        let extensions = self.extensions()?;
        let since = |version| properties.api_version >= version;
        let has = |name| {
            let mut names = extensions.iter().map(|it| it.extension_name_as_c_str());
            names.any(|offered| offered == Ok(name))
        };

        let mut dot_product = vk::PhysicalDeviceShaderIntegerDotProductFeatures::default();
        let mut small_types = vk::PhysicalDeviceShaderFloat16Int8Features::default();
        let mut storage = vk::PhysicalDevice16BitStorageFeatures::default();
        let mut model = vk::PhysicalDeviceVulkanMemoryModelFeatures::default();
        let mut matrices = vk::PhysicalDeviceCooperativeMatrixFeaturesKHR::default();
        let mut chain = vk::PhysicalDeviceFeatures2::default();
        if since(vk::API_VERSION_1_3) || has(vk::KHR_SHADER_INTEGER_DOT_PRODUCT_NAME) {
            chain = chain.push_next(&mut dot_product);
        }
        if since(vk::API_VERSION_1_2) || has(vk::KHR_SHADER_FLOAT16_INT8_NAME) {
            chain = chain.push_next(&mut small_types);
        }
        // A software device's matrices are emulated, and slower than its integers.
        let is_software = properties.device_type == vk::PhysicalDeviceType::CPU;
        if since(vk::API_VERSION_1_3) && has(vk::KHR_COOPERATIVE_MATRIX_NAME) && !is_software {
            chain = chain.push_next(&mut storage).push_next(&mut model);
            chain = chain.push_next(&mut matrices);
        }
        // SAFETY: the type goes with the name, and the device knows every structure chained.
        unsafe {
            self.function::<vk::PFN_vkGetPhysicalDeviceFeatures2>(c"vkGetPhysicalDeviceFeatures2")?(
                self.handle,
                &mut chain,
            );
        }

        let without_format = chain.features.shader_storage_image_write_without_format;
        let for_matrices = [
            matrices.cooperative_matrix,
            small_types.shader_float16,
            storage.storage_buffer16_bit_access,
            storage.uniform_and_storage_buffer16_bit_access,
            model.vulkan_memory_model,
            model.vulkan_memory_model_device_scope,
        ];
        let matrix_bit = match for_matrices.contains(&vk::FALSE) {
            true => 0,
            false => self.preferred_matrices()?,
        };
        Ok(matrix_bit
            | (dot_product.shader_integer_dot_product * SUBTEXEL_FEATURE_DOT_PRODUCT)
            | (small_types.shader_int8 * SUBTEXEL_FEATURE_INT8)
            | (without_format * SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT))
    }

    /// The bit of the matrices that the library would run on, or 0.
    fn preferred_matrices(&self) -> Result<SubtexelFeatures> {
        // SAFETY: the type goes with the name, and `list` passes arrays of the length stated.
        let shapes: Vec<vk::CooperativeMatrixPropertiesKHR<'_>> = unsafe {
            let query = self
                .function::<vk::PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR>(
                    c"vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR",
                )?;
            list(|count, shapes| query(self.handle, count, shapes))
        }
        .map_err(failed("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"))?;
        let is_offered = |side| {
            shapes.iter().any(|shape| {
                [shape.m_size, shape.n_size, shape.k_size] == [side; 3]
                    && [shape.a_type, shape.b_type, shape.c_type, shape.result_type]
                        == [vk::ComponentTypeKHR::FLOAT16; 4]
                    && shape.scope == vk::ScopeKHR::SUBGROUP
            })
        };
        let bits = |wanted: &dyn Fn(u32) -> bool| {
            let chosen = MATRIX_SIDES.iter().filter(|&&(_, side)| wanted(side));
            chosen.map(|(bit, _)| bit).sum()
        };
        let arithmetic = self.capabilities(bits(&is_offered))?.arithmetic();
        Ok(bits(&|side| arithmetic == Arithmetic::Matrices(side as _)))
    }

    fn extensions(&self) -> Result<Vec<vk::ExtensionProperties>> {
        // SAFETY: the type goes with the name, and `list` passes arrays of the length stated.
        unsafe {
            let query = self.function::<vk::PFN_vkEnumerateDeviceExtensionProperties>(
                c"vkEnumerateDeviceExtensionProperties",
            )?;
            list(|count, extensions| query(self.handle, ptr::null(), count, extensions))
        }
        .map_err(failed("vkEnumerateDeviceExtensionProperties"))
    }
}

pub(super) fn missing(function: &CStr) -> crate::error::Error {
    Cause::Unsupported.error(format!(
        "the loader function gave no {function:?}; Vulkan 1.1 is needed"
    ))
}

/// Vulkan's way of listing: one call to count, and one to fill.
fn list<T: Clone + Default>(
    query: impl Fn(*mut u32, *mut T) -> vk::Result,
) -> std::result::Result<Vec<T>, vk::Result> {
    let mut count = 0;
    query(&mut count, ptr::null_mut()).result()?;
    let mut items = vec![T::default(); count as usize];
    query(&mut count, items.as_mut_ptr()).result_with_success(items)
}
