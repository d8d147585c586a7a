//! Changes a texture's format by drawing, so that the GPU does the packing.

use super::*;

pub fn can_be(format: Format, usage: Usages) -> bool {
    let features = gpu().device.features();
    let allowed = match features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    {
        true => gpu().adapter.get_texture_format_features(format),
        false => format.guaranteed_format_features(features),
    };
    let lacks_feature = (format, usage) == (Format::Bgra8Unorm, Usages::STORAGE_BINDING)
        && !features.contains(wgpu::Features::BGRA8UNORM_STORAGE);
    features.contains(format.required_features())
        && allowed.allowed_usages.contains(usage)
        && !lacks_feature
}

/// Of the role's formats that the device can write by `usage`, the one whose turn it is.
pub fn nth_format(role: Role, usage: Usages, turn: usize) -> Format {
    let usable = role
        .formats()
        .iter()
        .filter(|&&format| can_be(format, usage));
    *usable.cycle().nth(turn).unwrap()
}

/// Reads a texture of any format.
pub fn read_any(texture: &wgpu::Texture) -> Picture {
    match texture.format() {
        Format::Rgba16Float | Format::Rgba32Float if texture.usage().contains(Usages::COPY_SRC) => {
            read(texture)
        }
        _ => read(&convert(texture, Format::Rgba32Float)),
    }
}

pub fn convert(source: &wgpu::Texture, format: Format) -> wgpu::Texture {
    let (gpu, is_depth) = (gpu(), format.has_depth_aspect());
    let usage = Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC;
    let target = gpu.texture(
        "converted",
        [source.width(), source.height()],
        format,
        usage,
    );
    let aspect = if source.format().has_depth_aspect() {
        wgpu::TextureAspect::DepthOnly
    } else {
        wgpu::TextureAspect::All
    };
    let from = source.create_view(&wgpu::TextureViewDescriptor {
        aspect,
        ..Default::default()
    });
    let to = target.create_view(&Default::default());
    let pipeline = create_pipeline(format);
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(&from),
        }],
    });
    let colors = [Some(wgpu::RenderPassColorAttachment {
        view: &to,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    })];
    let depth = wgpu::RenderPassDepthStencilAttachment {
        view: &to,
        depth_ops: Some(Default::default()),
        stencil_ops: format.has_stencil_aspect().then(Default::default),
    };
    let mut encoder = gpu.encoder();
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: if is_depth { &[] } else { &colors },
        depth_stencil_attachment: is_depth.then_some(depth),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.queue.submit([encoder.finish()]);
    target
}

fn create_pipeline(format: Format) -> wgpu::RenderPipeline {
    let (device, is_depth) = (&gpu().device, format.has_depth_aspect());
    let module = &device.create_shader_module(wgpu::include_wgsl!("convert.wgsl"));
    let colors = [Some(format.into())];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(if is_depth { "to_depth" } else { "to_color" }),
            compilation_options: Default::default(),
            targets: if is_depth { &[] } else { &colors },
        }),
        depth_stencil: is_depth.then(|| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        primitive: Default::default(),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
