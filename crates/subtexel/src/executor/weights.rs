//! A model's weights on the GPU.

use wgpu::util::DeviceExt;

use crate::{Model, shaders::Arithmetic};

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
