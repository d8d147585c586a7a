//! The caller's images, in Vulkan's terms and in the library's.

use std::sync::Arc;

use ash::vk;
use subtexel::{
    backend::{Texture, TextureInfo},
    wgpu::{TextureFormat as Format, TextureUsages as Usages},
};

use super::{Device, SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT, object::Object};
use crate::error::{Result, refuse};

const FORMATS: [(vk::Format, Format); 25] = [
    (vk::Format::R16G16B16A16_SFLOAT, Format::Rgba16Float),
    (vk::Format::R32G32B32A32_SFLOAT, Format::Rgba32Float),
    (vk::Format::R32G32B32A32_UINT, Format::Rgba32Uint),
    (vk::Format::B10G11R11_UFLOAT_PACK32, Format::Rg11b10Ufloat),
    (vk::Format::A2B10G10R10_UNORM_PACK32, Format::Rgb10a2Unorm),
    (vk::Format::R8G8B8A8_UNORM, Format::Rgba8Unorm),
    (vk::Format::R8G8B8A8_SRGB, Format::Rgba8UnormSrgb),
    (vk::Format::B8G8R8A8_UNORM, Format::Bgra8Unorm),
    (vk::Format::B8G8R8A8_SRGB, Format::Bgra8UnormSrgb),
    (vk::Format::R16G16_SFLOAT, Format::Rg16Float),
    (vk::Format::R16G16_SNORM, Format::Rg16Snorm),
    (vk::Format::R32G32_SFLOAT, Format::Rg32Float),
    (vk::Format::R32G32_UINT, Format::Rg32Uint),
    (vk::Format::R8G8_UNORM, Format::Rg8Unorm),
    (vk::Format::R32_SFLOAT, Format::R32Float),
    (vk::Format::R32_UINT, Format::R32Uint),
    (vk::Format::R16_SFLOAT, Format::R16Float),
    (vk::Format::R16_UNORM, Format::R16Unorm),
    (vk::Format::R8_UNORM, Format::R8Unorm),
    (vk::Format::D32_SFLOAT, Format::Depth32Float),
    (vk::Format::D32_SFLOAT_S8_UINT, Format::Depth32FloatStencil8),
    (vk::Format::X8_D24_UNORM_PACK32, Format::Depth24Plus),
    (vk::Format::D24_UNORM_S8_UINT, Format::Depth24PlusStencil8),
    (vk::Format::D16_UNORM, Format::Depth16Unorm),
    // The library has no name for this one, and never looks at stencil.
    (vk::Format::D16_UNORM_S8_UINT, Format::Depth16Unorm),
];

const USAGES: [(vk::ImageUsageFlags, Usages); 4] = [
    (vk::ImageUsageFlags::SAMPLED, Usages::TEXTURE_BINDING),
    (vk::ImageUsageFlags::STORAGE, Usages::STORAGE_BINDING),
    (
        vk::ImageUsageFlags::COLOR_ATTACHMENT,
        Usages::RENDER_ATTACHMENT,
    ),
    (
        vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
        Usages::RENDER_ATTACHMENT,
    ),
];

pub(super) fn vulkan_format(format: Format) -> vk::Format {
    let found = FORMATS.iter().find(|(_, ours)| *ours == format);
    found.expect("the library names only listed formats").0
}

pub(super) fn aspects(format: vk::Format) -> vk::ImageAspectFlags {
    use vk::{Format as F, ImageAspectFlags as Aspects};
    match format {
        F::D16_UNORM | F::X8_D24_UNORM_PACK32 | F::D32_SFLOAT => Aspects::DEPTH,
        F::D16_UNORM_S8_UINT | F::D24_UNORM_S8_UINT | F::D32_SFLOAT_S8_UINT => {
            Aspects::DEPTH | Aspects::STENCIL
        }
        _ => Aspects::COLOR,
    }
}

/// One of the caller's images, for the length of one call.
#[derive(Debug)]
pub(crate) struct CallerImage {
    pub handle: vk::Image,
    /// The caller's own view in `format`, or null.
    pub view: vk::ImageView,
    pub format: vk::Format,
    /// The layout that it comes in.
    pub layout: vk::ImageLayout,
    /// The layout to leave it in.
    pub final_layout: vk::ImageLayout,
    pub info: TextureInfo,
}

impl CallerImage {
    /// What the library needs to know of a plain 2D image. `name` is for the error.
    pub fn describe(
        device: &Device,
        (name, is_output): (&str, bool),
        format: vk::Format,
        size: [u32; 2],
        usage: vk::ImageUsageFlags,
    ) -> Result<TextureInfo> {
        let Some(&(_, format)) = FORMATS.iter().find(|(theirs, _)| *theirs == format) else {
            let got = format_args!("VK_FORMAT_{format:?}");
            return Err(refuse(name, "a format that Subtexel takes", got));
        };
        let held = USAGES.iter().filter(|(theirs, _)| usage.contains(*theirs));
        let mut usages = held.fold(Usages::empty(), |all, &(_, ours)| all | ours);
        // SPIR-V has no name for this format, so only a feature lets a shader store to it.
        if format.remove_srgb_suffix() == Format::Bgra8Unorm
            && !device.has(SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT)
        {
            if usages.contains(Usages::STORAGE_BINDING)
                && !usages.contains(Usages::RENDER_ATTACHMENT)
                && is_output
            {
                let needed = "colour attachment usage, or SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT";
                return Err(refuse(name, needed, "a BGRA storage image"));
            }
            usages -= Usages::STORAGE_BINDING;
        }
        Ok(TextureInfo::new(size, format, usages))
    }
}

impl PartialEq for CallerImage {
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

impl Texture for CallerImage {
    fn info(&self) -> TextureInfo {
        self.info
    }
}

/// One layer and mip level of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Subresource {
    pub image: vk::Image,
    pub layer: u32,
    pub mip_level: u32,
}

impl Subresource {
    pub fn first(image: vk::Image) -> Self {
        Self {
            image,
            layer: 0,
            mip_level: 0,
        }
    }

    pub fn of(image: subtexel::Image<'_, CallerImage>) -> Self {
        Self {
            image: image.texture.handle,
            layer: image.layer,
            mip_level: image.mip_level,
        }
    }

    pub fn range(self, aspect_mask: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange {
            aspect_mask,
            base_mip_level: self.mip_level,
            level_count: 1,
            base_array_layer: self.layer,
            layer_count: 1,
        }
    }

    /// # Safety
    /// The image is alive, has this usage, and may be viewed in this format.
    pub unsafe fn view(
        self,
        device: &Arc<Device>,
        format: vk::Format,
        usage: vk::ImageUsageFlags,
    ) -> Result<Object<vk::ImageView>> {
        // Otherwise an sRGB view would inherit a storage usage that its format cannot have.
        let mut only = vk::ImageViewUsageCreateInfo::default().usage(usage);
        let description = vk::ImageViewCreateInfo::default()
            .image(self.image)
            .view_type(vk::ImageViewType::TYPE_2D)
            .format(format)
            .subresource_range(self.range(aspects(format) & !vk::ImageAspectFlags::STENCIL))
            .push_next(&mut only);
        // SAFETY: the caller's promise.
        unsafe { Object::new(device, &description) }
    }
}
