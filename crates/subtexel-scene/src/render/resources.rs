//! GPU copies of meshes, textures and skies, kept for as long as their originals live.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use half::f16;
use image::RgbaImage;
use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BindingResource, BufferUsages, FilterMode, TextureFormat, TextureUsages};

use super::{bindings, targets};
use crate::{Content, Material, Mesh, Sampling, Sky, Texture};

const ANISOTROPY: u16 = 8;

/// Keyed by address, which the weak reference keeps from being reused.
struct Copies<Original, Copy>(HashMap<usize, (Weak<Original>, Copy)>);

impl<Original, Copy: Clone> Copies<Original, Copy> {
    fn get(&mut self, original: &Arc<Original>, upload: impl FnOnce() -> Copy) -> Copy {
        let entry = self.0.entry(Arc::as_ptr(original).addr());
        let (_, copy) = entry.or_insert_with(|| (Arc::downgrade(original), upload()));
        copy.clone()
    }

    /// Returns whether anything was dropped.
    fn drop_unused(&mut self) -> bool {
        let before = self.0.len();
        self.0
            .retain(|_, (original, _)| original.strong_count() > 0);
        self.0.len() < before
    }
}

pub(super) struct Resources {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Stands in for the maps that a material lacks.
    white: Arc<Texture>,
    meshes: Copies<Mesh, [wgpu::Buffer; 2]>,
    textures: Copies<Texture, wgpu::TextureView>,
    skies: Copies<Sky, wgpu::TextureView>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    materials: HashMap<([usize; 5], Sampling), wgpu::BindGroup>,
}

impl Resources {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            white: Texture::new(RgbaImage::from_pixel(1, 1, [255; 4].into()), Content::Data),
            meshes: Copies(HashMap::new()),
            textures: Copies(HashMap::new()),
            skies: Copies(HashMap::new()),
            samplers: HashMap::new(),
            materials: HashMap::new(),
        }
    }

    pub fn drop_unused(&mut self) {
        self.meshes.drop_unused();
        self.skies.drop_unused();
        if self.textures.drop_unused() {
            self.materials.clear();
        }
    }

    /// The vertex buffer and the index buffer.
    pub fn mesh(&mut self, mesh: &Arc<Mesh>) -> [wgpu::Buffer; 2] {
        self.meshes.get(mesh, || {
            [
                bindings::buffer(&self.device, BufferUsages::VERTEX, &mesh.vertices),
                bindings::buffer(&self.device, BufferUsages::INDEX, &mesh.indices),
            ]
        })
    }

    pub fn sky(&mut self, sky: &Arc<Sky>) -> wgpu::TextureView {
        self.skies.get(sky, || {
            let texels = sky.levels.iter().flat_map(|level| level.pixels());
            let halves: Vec<[f16; 4]> = texels
                .map(|texel| [texel[0], texel[1], texel[2], 1.0].map(f16::from_f32))
                .collect();
            let shape = (sky.levels[0].dimensions().into(), sky.levels.len());
            let bytes = bytemuck::cast_slice(&halves);
            upload(
                &self.device,
                &self.queue,
                shape,
                TextureFormat::Rgba16Float,
                bytes,
            )
        })
    }

    pub fn material(
        &mut self,
        material: &Material,
        layout: &wgpu::BindGroupLayout,
    ) -> wgpu::BindGroup {
        let (device, queue) = (&self.device, &self.queue);
        let maps = material.maps().map(|map| map.unwrap_or(&self.white));
        let key = (maps.map(|map| Arc::as_ptr(map).addr()), material.sampling);
        let create = || {
            let views = maps.map(|map| {
                self.textures
                    .get(map, || upload_texture(device, queue, map))
            });
            let sampler = self.samplers.entry(material.sampling);
            let sampler = sampler.or_insert_with(|| create_sampler(device, material.sampling));
            let views = views.iter().map(BindingResource::TextureView);
            bindings::group(
                device,
                layout,
                views.chain([BindingResource::Sampler(sampler)]),
            )
        };
        self.materials.entry(key).or_insert_with(create).clone()
    }
}

/// Mesa's software rasteriser has an anisotropic filter that is slow and blurs, so there the shader
/// takes the taps.
pub(super) fn anisotropy_in_shader(device: &wgpu::Device) -> bool {
    device.adapter_info().device_type == wgpu::DeviceType::Cpu
}

fn create_sampler(device: &wgpu::Device, sampling: Sampling) -> wgpu::Sampler {
    let (mag_filter, anisotropy_clamp) = match sampling.nearest {
        true => (FilterMode::Nearest, 1),
        false if anisotropy_in_shader(device) => (FilterMode::Linear, 1),
        false => (FilterMode::Linear, ANISOTROPY),
    };
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: sampling.wrap[0],
        address_mode_v: sampling.wrap[1],
        mag_filter,
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp,
        ..Default::default()
    })
}

fn upload_texture(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    texture: &Texture,
) -> wgpu::TextureView {
    let format = match texture.content {
        Content::Color | Content::Cutout => TextureFormat::Rgba8UnormSrgb,
        Content::Data => TextureFormat::Rgba8Unorm,
    };
    let levels: Vec<&[u8]> = texture
        .levels
        .iter()
        .map(|level| &level.as_raw()[..])
        .collect();
    let shape = (texture.levels[0].dimensions().into(), levels.len());
    upload(device, queue, shape, format, &levels.concat())
}

fn upload(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    (size, levels): ([u32; 2], usize),
    format: TextureFormat,
    bytes: &[u8],
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels as u32,
        ..targets::descriptor("scene texture", size, format, TextureUsages::COPY_DST)
    };
    let order = TextureDataOrder::MipMajor;
    targets::whole(&device.create_texture_with_data(queue, &descriptor, order, bytes))
}
