//! A forward renderer that writes what a temporal upscaler needs.

pub(crate) mod bindings;
pub(crate) mod pipelines;
mod prepare;
mod reference;
mod resources;
pub(crate) mod targets;
mod uniforms;

use glam::{Mat4, UVec2, vec2};

use pipelines::Pipelines;
pub use prepare::{FrameOptions, Prepared};
pub use reference::Supersampler;
use resources::Resources;
pub use targets::Targets;

const SHADOW_MAP_SIDE: u32 = 2048;

/// How one drawing of a frame samples it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The top-left part of the targets to draw into.
    pub size: [u32; 2],
    /// How far to shift the picture, in its pixels.
    pub jitter: [f32; 2],
    /// Added to the mip level of every texture read.
    pub mip_bias: f32,
    /// Lets materials replace the bias with their own.
    pub material_mip_bias: bool,
    /// From 0 to 1: how much the lighting of each sample errs, as a path tracer's does.
    pub noise: f32,
    /// Takes one random shadow sample in place of the filter.
    pub dithered_shadows: bool,
    /// Selects the pattern of noise and dither.
    pub noise_seed: u32,
}

impl View {
    /// Plain rendering, with no jitter, bias or noise.
    pub fn native(size: [u32; 2]) -> Self {
        Self {
            size,
            jitter: [0.0; 2],
            mip_bias: 0.0,
            material_mip_bias: false,
            noise: 0.0,
            dithered_shadows: false,
            noise_seed: 0,
        }
    }

    /// The frame numbered `index` of those to be upscaled from `size` to `output_size`.
    pub fn for_upscaling(size: [u32; 2], output_size: [u32; 2], index: u32) -> Self {
        let phases = subtexel::jitter_phase_count(size, output_size);
        Self {
            jitter: subtexel::halton_jitter(index, phases),
            mip_bias: subtexel::mip_bias(size, output_size),
            material_mip_bias: true,
            ..Self::native(size)
        }
    }
}

/// Draws scenes: [`Renderer::prepare`] a frame, then [`Renderer::draw`] it any number of times.
pub struct Renderer {
    device: wgpu::Device,
    pipelines: Pipelines,
    resources: Resources,
    shadow_map: wgpu::TextureView,
    shadow_sampler: wgpu::Sampler,
    sky_sampler: wgpu::Sampler,
}

impl Renderer {
    /// A renderer for any number of scenes. It needs no optional features.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let linear = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let shadow_map =
            targets::attachment(device, "shadows", [SHADOW_MAP_SIDE; 2], Targets::DEPTH);
        Self {
            device: device.clone(),
            pipelines: Pipelines::new(device),
            resources: Resources::new(device, queue),
            shadow_map: targets::whole(&shadow_map),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..linear
            }),
            sky_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..linear
            }),
        }
    }

    /// Records the scene pass. `view.size` must fit in `targets`.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Prepared,
        view: &View,
        targets: &Targets,
    ) {
        let [color, motion, reactive, depth] = [
            &targets.color,
            &targets.motion,
            &targets.reactive,
            &targets.depth,
        ]
        .map(targets::whole);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[&color, &motion, &reactive].map(targets::cleared),
            depth_stencil_attachment: Some(targets::cleared_depth(&depth)),
            ..Default::default()
        });
        pass.set_viewport(0.0, 0.0, view.size[0] as f32, view.size[1] as f32, 0.0, 1.0);
        pass.set_scissor_rect(0, 0, view.size[0], view.size[1]);
        pass.set_bind_group(0, &self.bind_view(view_constants(frame, view)), &[]);
        pass.set_bind_group(1, &frame.lighting, &[]);
        for mesh in &frame.solid {
            mesh.record(&mut pass, &frame.slots);
        }
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);
        for mesh in &frame.blended {
            mesh.record(&mut pass, &frame.slots);
        }
        pass.set_pipeline(&self.pipelines.particles);
        for &(slot, count) in &frame.emitters {
            pass.set_bind_group(2, &frame.slots, &[slot]);
            pass.draw(0..4, 0..count);
        }
    }

    fn bind_view(&self, view: uniforms::View) -> wgpu::BindGroup {
        let constants = bindings::constants(&self.device, view);
        let layout = &self.pipelines.layouts.view;
        bindings::group(&self.device, layout, [constants.as_entire_binding()])
    }
}

fn view_constants(frame: &Prepared, view: &View) -> uniforms::View {
    let plain = frame.clip_from_world.to_cols_array_2d();
    let jittered = subtexel::jitter_projection(plain, view.jitter, view.size);
    let camera = frame.camera;
    uniforms::View {
        clip_from_world: Mat4::from_cols_array_2d(&jittered),
        clip_from_world_change: frame.clip_from_world_change,
        world_from_view: Mat4::from_rotation_translation(camera.rotation, camera.position),
        half_fov: vec2(frame.aspect, 1.0) * (camera.fov_y / 2.0).tan(),
        size: UVec2::from(view.size).as_vec2(),
        jitter: view.jitter.into(),
        mip_bias: view.mip_bias,
        honours_material_bias: view.material_mip_bias.into(),
        noise: view.noise,
        dithers_shadows: view.dithered_shadows.into(),
        noise_seed: view.noise_seed,
        padding: 0,
    }
}
