//! WGSL to SPIR-V, with the options that wgpu's Vulkan back end gives naga.

use naga::{
    back::{pipeline_constants::process_overrides, spv},
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid,
};

use super::features::{
    SUBTEXEL_FEATURE_DOT_PRODUCT, SUBTEXEL_FEATURE_INT8, SUBTEXEL_FEATURE_MATRICES_8X8,
    SUBTEXEL_FEATURE_MATRICES_16X16, SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT, SubtexelFeatures,
};
use crate::error::{Cause, Error, Result};

/// The library's three groups become one descriptor set, which is cheaper to write and bind.
pub(super) const CONSTANTS_BINDING: u32 = 0;
pub(super) const SAMPLER_BINDING: u32 = 1;
pub(super) const WEIGHTS_BINDING: u32 = 2;
pub(super) const FIRST_RESOURCE_BINDING: u32 = 3;
const GROUP_STARTS: [u32; 3] = [CONSTANTS_BINDING, FIRST_RESOURCE_BINDING, WEIGHTS_BINDING];

const MATRICES: SubtexelFeatures = SUBTEXEL_FEATURE_MATRICES_16X16 | SUBTEXEL_FEATURE_MATRICES_8X8;

/// One entry point of `source`, using no feature outside `features`.
pub(super) fn compile(
    source: &str,
    stage: naga::ShaderStage,
    entry_point: &str,
    features: SubtexelFeatures,
) -> Result<Vec<u32>> {
    let module = naga::front::wgsl::parse_str(source).map_err(internal)?;
    let info = valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all())
        .validate(&module)
        .map_err(internal)?;
    // This also drops whatever the entry point does not use.
    let (module, info) = process_overrides(
        &module,
        &info,
        Some((stage, entry_point)),
        &Default::default(),
    )
    .map_err(internal)?;
    let pipeline = spv::PipelineOptions {
        shader_stage: stage,
        entry_point: entry_point.to_owned(),
    };
    let words = spv::write_vec(&module, &info, &options(&module, features), Some(&pipeline));
    Ok(super::spirv_layouts::strip(&words.map_err(internal)?))
}

fn internal(error: impl std::fmt::Debug) -> Error {
    Cause::Internal.error(format!("a shader did not compile: {error:?}"))
}

fn options(module: &naga::Module, features: SubtexelFeatures) -> spv::Options<'static> {
    use spv::Capability::*;
    let optional: [(_, &[_]); 4] = [
        (
            SUBTEXEL_FEATURE_DOT_PRODUCT,
            &[DotProduct, DotProductInput4x8BitPacked],
        ),
        (SUBTEXEL_FEATURE_INT8, &[Int8]),
        (
            MATRICES,
            &[
                CooperativeMatrixKHR,
                VulkanMemoryModel,
                Float16,
                GroupNonUniform,
            ],
        ),
        (
            SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT,
            &[StorageImageWriteWithoutFormat],
        ),
    ];
    let enabled = optional.iter().filter(|(bits, _)| features & bits != 0);
    let capabilities = [Shader, Matrix, ImageQuery, StorageImageExtendedFormats]
        .iter()
        .chain(enabled.flat_map(|(_, capabilities)| *capabilities));
    let bound = module.global_variables.iter();
    let binding_map = bound.filter_map(|(_, global)| global.binding).map(|from| {
        let to = spv::BindingInfo {
            descriptor_set: 0,
            binding: GROUP_STARTS[from.group as usize] + from.binding,
            binding_array_size: None,
        };
        (from, to)
    });
    spv::Options {
        // Those of Vulkan 1.1, and of the 1.3 that matrices promise.
        lang_version: if features & MATRICES == 0 {
            (1, 3)
        } else {
            (1, 6)
        },
        flags: spv::WriterFlags::empty(),
        fake_missing_bindings: false,
        binding_map: binding_map.collect(),
        capabilities: Some(capabilities.copied().collect()),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Restrict,
            // Vulkan checks these itself; robustness only settles what a stray one returns.
            image_load: BoundsCheckPolicy::Unchecked,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
        use_storage_input_output_16: false,
        ..Default::default()
    }
}
