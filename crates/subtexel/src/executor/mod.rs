//! Runs a list of passes on wgpu.

mod bind_groups;
mod pipelines;
mod slots;
mod weights;

pub use pipelines::{Pipelines, Tuning};
pub(crate) use slots::FIRST_SLOTS_BYTES;
pub(crate) use weights::matrix_support;

use bind_groups::{BindGroups, Subresource};
use pipelines::Pipeline;
use slots::Slots;

use crate::{
    Image, Role, Timestamps,
    plan::{Constants, Pass, Resource, Target, TexelFormat},
};

pub(crate) fn texture_format(format: TexelFormat) -> wgpu::TextureFormat {
    match format {
        TexelFormat::Rgba16Float => wgpu::TextureFormat::Rgba16Float,
        TexelFormat::Rgba32Float => wgpu::TextureFormat::Rgba32Float,
        TexelFormat::Rg11b10Ufloat => wgpu::TextureFormat::Rg11b10Ufloat,
        TexelFormat::Rgb10a2Unorm => wgpu::TextureFormat::Rgb10a2Unorm,
        TexelFormat::Rgba8Unorm => wgpu::TextureFormat::Rgba8Unorm,
        TexelFormat::Bgra8Unorm => wgpu::TextureFormat::Bgra8Unorm,
        TexelFormat::R32Float => wgpu::TextureFormat::R32Float,
        TexelFormat::R32Uint => wgpu::TextureFormat::R32Uint,
        TexelFormat::Rgba32Uint => wgpu::TextureFormat::Rgba32Uint,
    }
}

/// The fastest way to write to a texture.
pub(crate) fn target(output: &wgpu::Texture) -> Target {
    let storable = output
        .usage()
        .contains(wgpu::TextureUsages::STORAGE_BINDING);
    let format = TexelFormat::OUTPUTS
        .into_iter()
        .find(|&format| texture_format(format) == output.format());
    format
        .filter(|_| storable)
        .map_or(Target::Attachment, Target::Storage)
}

/// The recording state of one upscaler or sharpener.
pub(crate) struct Executor {
    pub pipelines: Pipelines,
    slots: Slots,
    bind_groups: BindGroups,
}

impl Executor {
    pub fn new(pipelines: &Pipelines) -> Self {
        Self {
            pipelines: pipelines.clone(),
            slots: Slots::new(pipelines),
            bind_groups: BindGroups::default(),
        }
    }

    /// Uniform memory past [`FIRST_SLOTS_BYTES`], added while many frames were in flight.
    pub fn added_bytes(&self) -> u64 {
        self.slots.bytes() - FIRST_SLOTS_BYTES
    }

    pub fn record<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        constants: &Constants,
        passes: &[Pass],
        image_of: impl Fn(Resource) -> Image<'a>,
        timestamps: Option<Timestamps<'_>>,
    ) {
        let Self {
            pipelines,
            slots,
            bind_groups,
        } = self;
        let frame_group = slots.lease(pipelines, encoder, constants);
        let output = image_of(Resource::Caller(Role::Output));
        bind_groups.next_frame();
        // Dispatches share a compute pass, which is cheaper, unless each is to be timed.
        let mut open_pass: Option<wgpu::ComputePass<'static>> = None;

        for (pass, index) in passes.iter().zip(0..) {
            let label = Some(pass.kernel.name());
            let compiled = pipelines.get(pass.kernel, output.texture.format());
            let images = pass.resources.iter().map(|&resource| image_of(resource));
            let textures = bind_groups.get(pipelines.device(), &compiled.layout, images);
            let queries = timestamps.map(|at| (at.query_set, at.first + 2 * index));
            match &compiled.pipeline {
                Pipeline::Compute(pipeline) => {
                    let mut compute = open_pass.take().unwrap_or_else(|| {
                        let timestamp_writes =
                            queries.map(|(query_set, begin)| wgpu::ComputePassTimestampWrites {
                                query_set,
                                beginning_of_pass_write_index: Some(begin),
                                end_of_pass_write_index: Some(begin + 1),
                            });
                        let descriptor = wgpu::ComputePassDescriptor {
                            label: Some("subtexel"),
                            timestamp_writes,
                        };
                        encoder.begin_compute_pass(&descriptor).forget_lifetime()
                    });
                    let [width, height] = pass.kernel.workgroup_size();
                    compute.set_pipeline(pipeline);
                    compute.set_bind_group(0, frame_group, &[]);
                    compute.set_bind_group(1, textures, &[]);
                    if let Some(method) = pass.kernel.network() {
                        compute.set_bind_group(2, pipelines.weights(method), &[]);
                    }
                    compute.dispatch_workgroups(
                        pass.threads[0].div_ceil(width),
                        pass.threads[1].div_ceil(height),
                        1,
                    );
                    open_pass = queries.is_none().then_some(compute);
                }
                Pipeline::Render(pipeline) => {
                    open_pass = None;
                    let mut draw = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                        label,
                        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                            view: &Subresource::of(output)
                                .view(wgpu::TextureUsages::RENDER_ATTACHMENT),
                            depth_slice: None,
                            resolve_target: None,
                            ops: wgpu::Operations {
                                load: wgpu::LoadOp::Load,
                                store: wgpu::StoreOp::Store,
                            },
                        })],
                        timestamp_writes: queries.map(|(query_set, begin)| {
                            wgpu::RenderPassTimestampWrites {
                                query_set,
                                beginning_of_pass_write_index: Some(begin),
                                end_of_pass_write_index: Some(begin + 1),
                            }
                        }),
                        ..Default::default()
                    });
                    draw.set_scissor_rect(
                        output.origin[0],
                        output.origin[1],
                        pass.threads[0],
                        pass.threads[1],
                    );
                    draw.set_pipeline(pipeline);
                    draw.set_bind_group(0, frame_group, &[]);
                    draw.set_bind_group(1, textures, &[]);
                    draw.draw(0..3, 0..1);
                }
            }
        }
    }
}
