//! A model's weights on the GPU.

use wgpu::util::DeviceExt;

use crate::{Model, shaders::Arithmetic};

const MATRIX_FEATURES: wgpu::Features = wgpu::Features::EXPERIMENTAL_COOPERATIVE_MATRIX
    .union(wgpu::Features::SHADER_F16)
    .union(wgpu::Features::SUBGROUP);

/// The side of the half-float matrices that the adapter offers, and the features that they need.
pub(crate) fn matrix_support(adapter: &wgpu::Adapter) -> Option<(usize, wgpu::Features)> {
    // The shader loads matrices from arrays of vectors, which only SPIR-V allows.
    // It also gives each of two subgroups half of a workgroup's cells.
    let usable = adapter.get_info().subgroup_max_size <= 32
        && adapter.get_info().backend == wgpu::Backend::Vulkan
        && adapter.features().contains(MATRIX_FEATURES);
    let half = wgpu::CooperativeScalarType::F16;
    let shapes = adapter.cooperative_matrix_properties();
    let offered = |side: &u32| {
        shapes.iter().any(|shape| {
            [shape.m_size, shape.n_size, shape.k_size] == [*side; 3]
                && [shape.ab_type, shape.cr_type] == [half; 2]
        })
    };
    [16, 8]
        .into_iter()
        .find(offered)
        .filter(|_| usable)
        .map(|side| (side as usize, MATRIX_FEATURES))
}

pub(super) fn fastest_arithmetic(adapter: &wgpu::Adapter, device: &wgpu::Device) -> Arithmetic {
    match matrix_support(adapter) {
        Some((side, features)) if device.features().contains(features) => {
            Arithmetic::Matrices(side)
        }
        _ => Arithmetic::Int8,
    }
}

pub(super) fn binding_type(arithmetic: Arithmetic) -> wgpu::BindingType {
    let ty = match arithmetic {
        Arithmetic::Int8 => wgpu::BufferBindingType::Uniform,
        Arithmetic::Matrices(_) => wgpu::BufferBindingType::Storage { read_only: true },
    };
    wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

pub(super) fn upload(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    arithmetic: Arithmetic,
    model: &Model,
) -> wgpu::BindGroup {
    let label = Some("subtexel weights");
    let usage = match arithmetic {
        Arithmetic::Int8 => wgpu::BufferUsages::UNIFORM,
        Arithmetic::Matrices(_) => wgpu::BufferUsages::STORAGE,
    };
    let buffer = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label,
        contents: &arithmetic.pack(model),
        usage,
    });
    let entries = &[wgpu::BindGroupEntry {
        binding: 0,
        resource: buffer.as_entire_binding(),
    }];
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label,
        layout,
        entries,
    })
}
