//! glTF's metallic-roughness material, and a few additions.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::Texture;

/// How a material uses its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AlphaMode {
    /// Alpha is ignored.
    Opaque,
    /// Fragments below [`Material::alpha_cutoff`] are dropped.
    Mask,
    /// Drawn over the rest, leaving depth and motion as they are.
    Blend,
}

/// How a material's textures are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    /// What lies past the edges, along u and v.
    pub wrap: [wgpu::AddressMode; 2],
    /// Shows magnified texels as squares.
    pub nearest: bool,
}

/// The look of a surface. Colours are linear.
#[derive(Clone)]
pub struct Material {
    /// Multiplies the colour map and the vertex colour.
    pub color: Vec4,
    /// Emitted light.
    pub emissive: Vec3,
    /// From 0 for a dielectric to 1 for a metal.
    pub metallic: f32,
    /// Perceptual roughness.
    pub roughness: f32,
    /// Colour and alpha.
    pub color_map: Option<Arc<Texture>>,
    /// Tangent-space normals, green up.
    pub normal_map: Option<Arc<Texture>>,
    /// Roughness in green, metallic in blue.
    pub roughness_map: Option<Arc<Texture>>,
    /// Multiplies [`Self::emissive`].
    pub emissive_map: Option<Arc<Texture>>,
    /// Ambient occlusion in red, read at [`crate::Vertex::occlusion_uv`].
    pub occlusion_map: Option<Arc<Texture>>,
    /// The strength of the normal map.
    pub normal_scale: f32,
    /// The strength of the occlusion map.
    pub occlusion_strength: f32,
    /// Applied to [`crate::Vertex::uv`].
    pub uv_transform: Affine2,
    /// Shared by all the maps.
    pub sampling: Sampling,
    /// How alpha is used.
    pub alpha_mode: AlphaMode,
    /// The threshold of [`AlphaMode::Mask`].
    pub alpha_cutoff: f32,
    /// Draws back faces too.
    pub double_sided: bool,
    /// Shows the colour as it is, with no lighting.
    pub unlit: bool,
    /// Lets light through and keeps one normal for both sides, as foliage wants.
    pub translucent: bool,
    /// Replaces the mip bias of the quality mode, for patterns too fine to bear it.
    pub mip_bias: Option<f32>,
    /// Written to the reactive mask, for surfaces that change without moving.
    pub reactive: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Vec4::ONE,
            emissive: Vec3::ZERO,
            metallic: 0.0,
            roughness: 0.8,
            color_map: None,
            normal_map: None,
            roughness_map: None,
            emissive_map: None,
            occlusion_map: None,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            uv_transform: Affine2::IDENTITY,
            sampling: Sampling {
                wrap: [wgpu::AddressMode::Repeat; 2],
                nearest: false,
            },
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            translucent: false,
            mip_bias: None,
            reactive: 0.0,
        }
    }
}

impl Material {
    /// An untextured dielectric.
    pub fn plain(color: Vec3, roughness: f32) -> Self {
        Self {
            color: color.extend(1.0),
            roughness,
            ..Self::default()
        }
    }

    /// An untextured metal.
    pub fn metal(color: Vec3, roughness: f32) -> Self {
        Self {
            metallic: 1.0,
            ..Self::plain(color, roughness)
        }
    }

    /// An unlit surface of the given radiance.
    pub fn glowing(color: Vec3) -> Self {
        Self {
            unlit: true,
            ..Self::plain(color, 1.0)
        }
    }

    /// An alpha-tested sheet, seen from both sides.
    pub fn cutout(texture: Arc<Texture>) -> Self {
        Self {
            alpha_mode: AlphaMode::Mask,
            double_sided: true,
            ..Self::default().textured(texture)
        }
    }

    /// The same with a colour map.
    pub fn textured(self, texture: Arc<Texture>) -> Self {
        Self {
            color_map: Some(texture),
            ..self
        }
    }

    /// The same with its maps repeating every `period` units of uv.
    pub fn tiled(self, period: f32) -> Self {
        Self {
            uv_transform: Affine2::from_scale(Vec2::splat(period.recip())),
            ..self
        }
    }

    /// A lit, opaque material in its mean colour; any other as it is.
    pub(crate) fn flattened(self) -> Self {
        if self.unlit || self.alpha_mode != AlphaMode::Opaque {
            return self;
        }
        let mean = self.color_map.as_ref().map_or(Vec3::ONE, |map| map.mean());
        Self {
            color: self.color * mean.extend(1.0),
            color_map: None,
            normal_map: None,
            ..self
        }
    }

    /// The maps in the order of their bindings.
    pub(crate) fn maps(&self) -> [Option<&Arc<Texture>>; 5] {
        [
            &self.color_map,
            &self.normal_map,
            &self.roughness_map,
            &self.emissive_map,
            &self.occlusion_map,
        ]
        .map(Option::as_ref)
    }
}
