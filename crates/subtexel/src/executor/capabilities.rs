//! What a wgpu adapter or device offers.

use crate::{
    Error, Method,
    backend::{Arithmetic, Capabilities},
};

const MATRIX_FEATURES: wgpu::Features = wgpu::Features::EXPERIMENTAL_COOPERATIVE_MATRIX
    .union(wgpu::Features::SHADER_F16)
    .union(wgpu::Features::SUBGROUP);

/// Those of a device on `adapter` that has these features and limits.
pub(super) fn capabilities(
    adapter: &wgpu::Adapter,
    features: wgpu::Features,
    limits: &wgpu::Limits,
) -> Capabilities {
    let info = adapter.get_info();
    // The shader loads matrices from arrays of vectors, which only SPIR-V allows.
    let has_matrices = info.backend == wgpu::Backend::Vulkan && features.contains(MATRIX_FEATURES);
    let half = wgpu::CooperativeScalarType::F16;
    let shapes = adapter.cooperative_matrix_properties().into_iter();
    let usable = shapes.filter(|shape| {
        has_matrices
            && [shape.n_size, shape.k_size] == [shape.m_size; 2]
            && [shape.ab_type, shape.cr_type] == [half; 2]
    });
    Capabilities {
        max_subgroup_size: info.subgroup_max_size,
        half_matrix_sides: usable.map(|shape| shape.m_size).collect(),
        ..Capabilities::from_limits(limits)
    }
}

/// The side of the half-float matrices that the adapter offers, and the features that they need.
pub(crate) fn matrix_support(adapter: &wgpu::Adapter) -> Option<(usize, wgpu::Features)> {
    match capabilities(adapter, adapter.features(), &adapter.limits()).arithmetic() {
        Arithmetic::Matrices(side) => Some((side, MATRIX_FEATURES)),
        Arithmetic::Int8 => None,
    }
}

/// Says why an adapter can run no method. WebGPU's default limits are enough for all.
pub fn check_support(adapter: &wgpu::Adapter) -> Result<(), Error> {
    let capabilities = Capabilities::from_limits(&adapter.limits());
    capabilities.runnable(Method::default()).map(drop)
}

/// The adapter's optional features that make upscaling faster. None is required.
///
/// Cooperative matrices are among them, so the device needs `ExperimentalFeatures::enabled()`.
pub fn preferred_features(adapter: &wgpu::Adapter) -> wgpu::Features {
    // These let more output formats be storage textures, which saves a pass.
    let wanted = wgpu::Features::BGRA8UNORM_STORAGE
        | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    // A software adapter's matrices are emulated, and slower than its integers.
    let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    let matrices = matrix_support(adapter).filter(|_| !is_software);
    (adapter.features() & wanted)
        | matrices.map_or(wgpu::Features::empty(), |(_, features)| features)
}
