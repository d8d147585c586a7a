//! glTF materials and their pictures.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::{Affine2, Vec3};
use gltf::texture::{MagFilter, WrappingMode};

use super::accessor::Buffers;
use super::read_uri;
use crate::{AlphaMode, Content, Material, Sampling, Texture};

/// A material and the uv sets that it reads.
pub(super) struct Surface {
    pub material: Material,
    pub uv_set: u32,
    pub occlusion_uv_set: u32,
}

/// Reads materials, decoding each picture once.
pub(super) struct MaterialReader<'a> {
    pub document: &'a gltf::Document,
    pub buffers: &'a Buffers,
    pub folder: &'a Path,
    pub textures: HashMap<(usize, Content), Arc<Texture>>,
}

impl MaterialReader<'_> {
    pub fn read(&mut self, source: &gltf::Material) -> Result<Surface> {
        let pbr = source.pbr_metallic_roughness();
        let (color, emissive) = (pbr.base_color_texture(), source.emissive_texture());
        let roughness = pbr.metallic_roughness_texture();
        let (normal, occlusion) = (source.normal_texture(), source.occlusion_texture());
        let (alpha_mode, content) = match source.alpha_mode() {
            gltf::material::AlphaMode::Opaque => (AlphaMode::Opaque, Content::Color),
            gltf::material::AlphaMode::Mask => (AlphaMode::Mask, Content::Cutout),
            gltf::material::AlphaMode::Blend => (AlphaMode::Blend, Content::Color),
        };
        let texture = |info: &Option<_>| info.as_ref().map(gltf::texture::Info::texture);
        let mut material = Material {
            color: pbr.base_color_factor().into(),
            emissive: Vec3::from(source.emissive_factor())
                * source.emissive_strength().unwrap_or(1.0),
            metallic: pbr.metallic_factor(),
            roughness: pbr.roughness_factor(),
            color_map: self.map(texture(&color), content)?,
            normal_map: self.map(normal.as_ref().map(|n| n.texture()), Content::Data)?,
            roughness_map: self.map(texture(&roughness), Content::Data)?,
            emissive_map: self.map(texture(&emissive), Content::Color)?,
            occlusion_map: self.map(occlusion.as_ref().map(|o| o.texture()), Content::Data)?,
            normal_scale: normal.as_ref().map_or(1.0, |normal| normal.scale()),
            occlusion_strength: occlusion.as_ref().map_or(1.0, |map| map.strength()),
            alpha_mode,
            alpha_cutoff: source.alpha_cutoff().unwrap_or(0.5),
            double_sided: source.double_sided(),
            unlit: source.unlit(),
            ..Material::default()
        };
        let mut uv_set = normal.map_or(0, |normal| normal.tex_coord());
        if let Some(leading) = color.or(emissive).or(roughness) {
            material.sampling = sampling(&leading.texture().sampler());
            uv_set = leading.tex_coord();
            if let Some(transform) = leading.texture_transform() {
                uv_set = transform.tex_coord().unwrap_or(uv_set);
                material.uv_transform = Affine2::from_scale_angle_translation(
                    transform.scale().into(),
                    -transform.rotation(),
                    transform.offset().into(),
                );
            }
        }
        Ok(Surface {
            material,
            uv_set,
            occlusion_uv_set: occlusion.map_or(0, |map| map.tex_coord()),
        })
    }

    fn map(
        &mut self,
        texture: Option<gltf::Texture>,
        content: Content,
    ) -> Result<Option<Arc<Texture>>> {
        let Some(index) = texture.map(|texture| texture.source().index()) else {
            return Ok(None);
        };
        if !self.textures.contains_key(&(index, content)) {
            let image = self.decode(index);
            let image = image.with_context(|| format!("cannot read image {index}"))?;
            let texture = Texture::new(image.into_rgba8(), content);
            self.textures.insert((index, content), texture);
        }
        Ok(self.textures.get(&(index, content)).cloned())
    }

    fn decode(&self, index: usize) -> Result<image::DynamicImage> {
        let image = &self.document.as_json().images[index];
        let view = (image.buffer_view).and_then(|view| self.document.views().nth(view.value()));
        match (view, &image.uri) {
            (Some(view), _) => crate::texture::decode(self.buffers.bytes(&view)?),
            (None, Some(uri)) => crate::texture::decode(&read_uri(uri, self.folder)?),
            (None, None) => bail!("it has neither a URI nor a buffer view"),
        }
    }
}

fn sampling(sampler: &gltf::texture::Sampler) -> Sampling {
    Sampling {
        wrap: [sampler.wrap_s(), sampler.wrap_t()].map(|mode| match mode {
            WrappingMode::ClampToEdge => wgpu::AddressMode::ClampToEdge,
            WrappingMode::MirroredRepeat => wgpu::AddressMode::MirrorRepeat,
            WrappingMode::Repeat => wgpu::AddressMode::Repeat,
        }),
        nearest: sampler.mag_filter() == Some(MagFilter::Nearest),
    }
}
