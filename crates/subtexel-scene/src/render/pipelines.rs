//! The render pipelines, each compiled when it is first needed.

use std::collections::HashMap;

use wgpu::{BindGroupLayout, BindingType, RenderPipeline, SamplerBindingType, TextureSampleType};

use super::bindings::{layout, texture, uniform};
use super::resources::anisotropy_in_shader;
use crate::{AlphaMode, Part, Targets, Vertex};

/// Compiles the named files of the caller's folder as one module.
macro_rules! shader {
    ($device:expr, $($file:literal),+) => {
        $device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(concat!($($file, " "),+)),
            source: wgpu::ShaderSource::Wgsl(concat!($(include_str!($file)),+).into()),
        })
    };
}
pub(crate) use shader;

const VERTEX_BUFFERS: [wgpu::VertexBufferLayout; 2] = [
    vertex_buffer(
        &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4],
    ),
    vertex_buffer(&wgpu::vertex_attr_array![4 => Float32x3]),
];

const fn vertex_buffer(attributes: &[wgpu::VertexAttribute]) -> wgpu::VertexBufferLayout<'_> {
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    }
}

/// What selects a mesh pipeline.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    alpha_mode: AlphaMode,
    color_map: bool,
    normal_map: bool,
    extra_maps: bool,
    double_sided: bool,
    mirrored: bool,
    shadow: bool,
}

impl Variant {
    pub fn shaded(part: &Part) -> Self {
        let [color_map, normal_map, extra @ ..] = part.material.maps().map(|map| map.is_some());
        Self {
            alpha_mode: part.material.alpha_mode,
            color_map,
            normal_map,
            extra_maps: extra.contains(&true),
            double_sided: part.material.double_sided,
            mirrored: part.transform.determinant() < 0.0,
            shadow: false,
        }
    }

    pub fn shadow(part: &Part) -> Self {
        let alpha_mode = part.material.alpha_mode;
        Self {
            alpha_mode,
            color_map: alpha_mode == AlphaMode::Mask,
            normal_map: false,
            extra_maps: false,
            double_sided: true,
            mirrored: false,
            shadow: true,
        }
    }
}

/// The bind groups, in the order of their indices.
pub(super) struct Layouts {
    pub view: BindGroupLayout,
    pub lighting: BindGroupLayout,
    pub draw: BindGroupLayout,
    pub material: BindGroupLayout,
}

pub(super) struct Pipelines {
    device: wgpu::Device,
    pub layouts: Layouts,
    pub sky: RenderPipeline,
    pub particles: RenderPipeline,
    surface: wgpu::ShaderModule,
    meshes: HashMap<Variant, RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Self {
        let map = texture(TextureSampleType::Float { filterable: true });
        let sampler = BindingType::Sampler(SamplerBindingType::Filtering);
        let shadow_map = texture(TextureSampleType::Depth);
        let comparison = BindingType::Sampler(SamplerBindingType::Comparison);
        let layouts = Layouts {
            view: layout(device, &[uniform(false)]),
            lighting: layout(
                device,
                &[uniform(false), shadow_map, comparison, map, sampler],
            ),
            draw: layout(device, &[uniform(true)]),
            material: layout(device, &[map, map, map, map, map, sampler]),
        };
        let sky = shader!(device, "common.wgsl", "fullscreen.wgsl", "sky.wgsl");
        let sky = Recipe {
            groups: &[Some(&layouts.view), Some(&layouts.lighting)],
            targets: &scene_targets(false),
            depth: Some(depth_test(false)),
            ..Recipe::new("sky", &sky)
        };
        let particles = shader!(device, "common.wgsl", "particles.wgsl");
        let particles = Recipe {
            groups: &[
                Some(&layouts.view),
                Some(&layouts.lighting),
                Some(&layouts.draw),
            ],
            targets: &scene_targets(true),
            depth: Some(depth_test(false)),
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            ..Recipe::new("particles", &particles)
        };
        Self {
            device: device.clone(),
            sky: sky.build(device),
            particles: particles.build(device),
            layouts,
            surface: shader!(device, "common.wgsl", "surface.wgsl"),
            meshes: HashMap::new(),
        }
    }

    pub fn mesh(&mut self, variant: Variant) -> RenderPipeline {
        if !self.meshes.contains_key(&variant) {
            self.meshes.insert(variant, self.build_mesh(variant));
        }
        self.meshes[&variant].clone()
    }

    fn build_mesh(&self, variant: Variant) -> RenderPipeline {
        let blend = variant.alpha_mode == AlphaMode::Blend;
        let alpha_test = variant.alpha_mode == AlphaMode::Mask;
        let switches = [
            ("ALPHA_TEST", alpha_test),
            ("BLEND", blend),
            ("COLOR_MAP", variant.color_map),
            ("NORMAL_MAP", variant.normal_map),
            ("EXTRA_MAPS", variant.extra_maps),
            (
                "SHADER_ANISOTROPY",
                !variant.shadow && anisotropy_in_shader(&self.device),
            ),
        ];
        let layouts = &self.layouts;
        let mut recipe = Recipe {
            groups: &[
                Some(&layouts.view),
                (!variant.shadow).then_some(&layouts.lighting),
                Some(&layouts.draw),
                Some(&layouts.material),
            ],
            buffers: &VERTEX_BUFFERS,
            constants: &switches.map(|(name, on)| (name, f64::from(on))),
            targets: &scene_targets(blend),
            depth: Some(depth_test(!blend)),
            ..Recipe::new("mesh", &self.surface)
        };
        recipe.primitive.cull_mode = (!variant.double_sided).then_some(wgpu::Face::Back);
        if variant.mirrored {
            recipe.primitive.front_face = wgpu::FrontFace::Cw;
        }
        if variant.shadow {
            recipe.fragment = alpha_test.then_some("shadow");
            recipe.targets = &[];
        }
        recipe.build(&self.device)
    }
}

/// A render pipeline whose stages are in one module.
pub(crate) struct Recipe<'a> {
    pub label: &'a str,
    pub module: &'a wgpu::ShaderModule,
    pub fragment: Option<&'a str>,
    pub groups: &'a [Option<&'a BindGroupLayout>],
    pub buffers: &'a [wgpu::VertexBufferLayout<'a>],
    pub constants: &'a [(&'a str, f64)],
    pub targets: &'a [Option<wgpu::ColorTargetState>],
    pub depth: Option<wgpu::DepthStencilState>,
    pub primitive: wgpu::PrimitiveState,
}

impl<'a> Recipe<'a> {
    pub fn new(label: &'a str, module: &'a wgpu::ShaderModule) -> Self {
        Self {
            label,
            module,
            fragment: Some("fragment"),
            groups: &[],
            buffers: &[],
            constants: &[],
            targets: &[],
            depth: None,
            primitive: Default::default(),
        }
    }

    pub fn build(self, device: &wgpu::Device) -> RenderPipeline {
        let options = wgpu::PipelineCompilationOptions {
            constants: self.constants,
            ..Default::default()
        };
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: self.groups,
            ..Default::default()
        });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some("vertex"),
                compilation_options: options.clone(),
                buffers: self.buffers,
            },
            fragment: self.fragment.map(|entry_point| wgpu::FragmentState {
                module: self.module,
                entry_point: Some(entry_point),
                compilation_options: options,
                targets: self.targets,
            }),
            primitive: self.primitive,
            depth_stencil: self.depth,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn depth_test(write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: Targets::DEPTH,
        depth_write_enabled: Some(write),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// Blended things leave the motion of what is behind them.
fn scene_targets(blended: bool) -> [Option<wgpu::ColorTargetState>; 3] {
    let [mut color, mut motion, mut reactive] =
        [Targets::COLOR, Targets::MOTION, Targets::REACTIVE].map(wgpu::ColorTargetState::from);
    if blended {
        color.blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        reactive.blend = color.blend;
        motion.write_mask = wgpu::ColorWrites::empty();
    }
    [color, motion, reactive].map(Some)
}
