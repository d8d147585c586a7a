//! Compiled shaders, shared by every camera on a device.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use super::texture_format;
use crate::shaders::{Access, Kernel, Stage};

/// The compiled shaders of one device. Create it once; clones share everything.
///
/// A variant is compiled the first time that it is used, or by
/// [`Upscaler::prepare`](crate::Upscaler::prepare).
#[derive(Clone)]
pub struct Pipelines(Arc<Shared>);

/// A kernel, and for one that draws, the format that it draws to.
type Variant = (Kernel, Option<wgpu::TextureFormat>);

struct Shared {
    device: wgpu::Device,
    queue: wgpu::Queue,
    frame_layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    overrides: HashMap<String, String>,
    compiled: Mutex<HashMap<Variant, Arc<Compiled>>>,
}

pub(super) enum Pipeline {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

pub(super) struct Layout {
    pub group: wgpu::BindGroupLayout,
    pub accesses: Vec<Access>,
}

pub(crate) struct Compiled {
    pub(super) pipeline: Pipeline,
    pub(super) layout: Layout,
}

impl Pipelines {
    /// The queue is only used to write constants; nothing is ever submitted to it.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self::with_shader_overrides(device, queue, HashMap::new())
    }

    /// For tuning: replaces built-in WGSL files, by name, so that one run can time many versions.
    #[doc(hidden)]
    pub fn with_shader_overrides(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        files: HashMap<String, String>,
    ) -> Self {
        let constants = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let stages = wgpu::ShaderStages::COMPUTE | wgpu::ShaderStages::FRAGMENT;
        Self(Arc::new(Shared {
            device: device.clone(),
            queue: queue.clone(),
            frame_layout: group_layout(device, stages, [constants, sampler]),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("subtexel bilinear"),
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            }),
            overrides: files,
            compiled: Mutex::default(),
        }))
    }

    pub(crate) fn device(&self) -> &wgpu::Device {
        &self.0.device
    }

    pub(super) fn queue(&self) -> &wgpu::Queue {
        &self.0.queue
    }

    pub(super) fn frame_group(&self, constants: &wgpu::Buffer) -> wgpu::BindGroup {
        self.0.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("subtexel frame"),
            layout: &self.0.frame_layout,
            entries: &[
                wgpu::BindGroupEntry {
                    binding: 0,
                    resource: constants.as_entire_binding(),
                },
                wgpu::BindGroupEntry {
                    binding: 1,
                    resource: wgpu::BindingResource::Sampler(&self.0.sampler),
                },
            ],
        })
    }

    pub(crate) fn get(&self, kernel: Kernel, output: wgpu::TextureFormat) -> Arc<Compiled> {
        let variant = (kernel, (kernel.stage == Stage::Draw).then_some(output));
        let cache = || {
            self.0
                .compiled
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(compiled) = cache().get(&variant) {
            return Arc::clone(compiled);
        }
        // Unlocked, so that preparing on one thread does not stall frames on another.
        let compiled = Arc::new(self.compile(variant));
        Arc::clone(cache().entry(variant).or_insert(compiled))
    }

    fn compile(&self, (kernel, attachment): Variant) -> Compiled {
        let device = &self.0.device;
        let label = Some(kernel.name());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(kernel.source(&self.0.overrides).into()),
        });
        let accesses: Vec<_> = kernel
            .bindings()
            .into_iter()
            .map(|(_, access)| access)
            .collect();
        let stages = if attachment.is_some() {
            wgpu::ShaderStages::FRAGMENT
        } else {
            wgpu::ShaderStages::COMPUTE
        };
        let group = group_layout(device, stages, accesses.iter().copied().map(binding_type));
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&self.0.frame_layout), Some(&group)],
            immediate_size: 0,
        });
        // Every shader writes its workgroup memory before reading it.
        let compilation_options = wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        };
        let pipeline = match attachment {
            None => Pipeline::Compute(device.create_compute_pipeline(
                &wgpu::ComputePipelineDescriptor {
                    label,
                    layout: Some(&layout),
                    module,
                    entry_point: None,
                    compilation_options,
                    cache: None,
                },
            )),
            Some(format) => Pipeline::Render(device.create_render_pipeline(
                &wgpu::RenderPipelineDescriptor {
                    label,
                    layout: Some(&layout),
                    vertex: wgpu::VertexState {
                        module,
                        entry_point: None,
                        compilation_options: Default::default(),
                        buffers: &[],
                    },
                    fragment: Some(wgpu::FragmentState {
                        module,
                        entry_point: None,
                        compilation_options,
                        targets: &[Some(format.into())],
                    }),
                    primitive: Default::default(),
                    depth_stencil: None,
                    multisample: Default::default(),
                    multiview_mask: None,
                    cache: None,
                },
            )),
        };
        Compiled {
            pipeline,
            layout: Layout { group, accesses },
        }
    }
}

fn binding_type(access: Access) -> wgpu::BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let sampled = |sample_type| wgpu::BindingType::Texture {
        sample_type,
        view_dimension,
        multisampled: false,
    };
    match access {
        // Unfilterable float also takes depth formats.
        Access::Load => sampled(wgpu::TextureSampleType::Float { filterable: false }),
        Access::Filter => sampled(wgpu::TextureSampleType::Float { filterable: true }),
        Access::LoadUint => sampled(wgpu::TextureSampleType::Uint),
        Access::Store(format) => wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: texture_format(format),
            view_dimension,
        },
    }
}

fn group_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: impl IntoIterator<Item = wgpu::BindingType>,
) -> wgpu::BindGroupLayout {
    let entry = |(ty, binding)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("subtexel"),
        entries: &types.into_iter().zip(0..).map(entry).collect::<Vec<_>>(),
    })
}
