//! Recovering a Vulkan image's format and layout from FidelityFX's description of it.

use ash::vk::{self, Format, Handle, ImageLayout as Layout};
use subtexel::Role;

use super::types::*;
use crate::{
    error::{Result, refuse},
    vulkan::{CallerImage, Device},
};

/// The image that plays `role`, if one is given. `name` is the field's, for errors.
///
/// With `may_be_srgb` off, an image described as sRGB is taken for the mutable `UNORM` one that
/// gets the same description.
pub(super) fn image(
    device: &Device,
    (name, role): (&str, Role),
    resource: &FfxApiResource,
    may_be_srgb: bool,
) -> Result<Option<CallerImage>> {
    if resource.resource.is_null() {
        return Ok(None);
    }
    let description = resource.description;
    let depth = depth_format(description, role);
    let Some(format) = depth.or(color_format(description.format, may_be_srgb)) else {
        let got = format_args!("the surface format {}", description.format);
        return Err(refuse(name, "a format that Subtexel takes", got));
    };
    let Some(final_layout) = layout(resource.state, depth.is_some()) else {
        let got = format_args!("{:#x}", resource.state);
        return Err(refuse(name, "a state that an image can be in", got));
    };
    // Descriptions that are filled in by hand often leave out the usage that FSR needs anyway.
    let usage = match role.is_output() {
        true => vk::ImageUsageFlags::STORAGE,
        false => vk::ImageUsageFlags::SAMPLED,
    };
    let size = [description.width, description.height];
    let mut info = CallerImage::describe(device, (name, role.is_output()), format, size, usage)?;
    info.is_2d = description.r#type == FFX_API_RESOURCE_TYPE_TEXTURE2D;
    Ok(Some(CallerImage {
        handle: vk::Image::from_raw(resource.resource as u64),
        view: vk::ImageView::null(),
        format,
        layout: match description.flags & FFX_API_RESOURCE_FLAGS_UNDEFINED {
            0 => final_layout,
            _ => Layout::UNDEFINED,
        },
        final_layout,
        info,
    }))
}

/// A depth image is described as the colour format of its size, with usage bits for the rest.
fn depth_format(description: FfxApiResourceDescription, role: Role) -> Option<Format> {
    let has = |usage| description.usage & usage != 0;
    let has_stencil = has(FFX_API_RESOURCE_USAGE_STENCILTARGET);
    let is_depth = has_stencil || has(FFX_API_RESOURCE_USAGE_DEPTHTARGET);
    let formats = match description.format {
        // Nothing else would be passed as integer depth, whatever its usage says.
        FFX_API_SURFACE_FORMAT_R32_UINT if role == Role::Depth => {
            [Format::X8_D24_UNORM_PACK32, Format::D24_UNORM_S8_UINT]
        }
        FFX_API_SURFACE_FORMAT_R32_FLOAT | FFX_API_SURFACE_FORMAT_R32_TYPELESS if is_depth => {
            [Format::D32_SFLOAT, Format::D32_SFLOAT_S8_UINT]
        }
        FFX_API_SURFACE_FORMAT_R16_UNORM | FFX_API_SURFACE_FORMAT_R16_TYPELESS if is_depth => {
            [Format::D16_UNORM, Format::D16_UNORM_S8_UINT]
        }
        _ => return None,
    };
    Some(formats[usize::from(has_stencil)])
}

fn color_format(format: u32, may_be_srgb: bool) -> Option<Format> {
    Some(match format {
        FFX_API_SURFACE_FORMAT_R8G8B8A8_SRGB if may_be_srgb => Format::R8G8B8A8_SRGB,
        FFX_API_SURFACE_FORMAT_B8G8R8A8_SRGB if may_be_srgb => Format::B8G8R8A8_SRGB,
        FFX_API_SURFACE_FORMAT_R8G8B8A8_UNORM
        | FFX_API_SURFACE_FORMAT_R8G8B8A8_SRGB
        | FFX_API_SURFACE_FORMAT_R8G8B8A8_TYPELESS => Format::R8G8B8A8_UNORM,
        FFX_API_SURFACE_FORMAT_B8G8R8A8_UNORM
        | FFX_API_SURFACE_FORMAT_B8G8R8A8_SRGB
        | FFX_API_SURFACE_FORMAT_B8G8R8A8_TYPELESS => Format::B8G8R8A8_UNORM,
        FFX_API_SURFACE_FORMAT_R32G32B32A32_FLOAT
        | FFX_API_SURFACE_FORMAT_R32G32B32A32_TYPELESS => Format::R32G32B32A32_SFLOAT,
        FFX_API_SURFACE_FORMAT_R16G16B16A16_FLOAT
        | FFX_API_SURFACE_FORMAT_R16G16B16A16_TYPELESS => Format::R16G16B16A16_SFLOAT,
        FFX_API_SURFACE_FORMAT_R11G11B10_FLOAT => Format::B10G11R11_UFLOAT_PACK32,
        FFX_API_SURFACE_FORMAT_R10G10B10A2_UNORM | FFX_API_SURFACE_FORMAT_R10G10B10A2_TYPELESS => {
            Format::A2B10G10R10_UNORM_PACK32
        }
        FFX_API_SURFACE_FORMAT_R32G32_FLOAT | FFX_API_SURFACE_FORMAT_R32G32_TYPELESS => {
            Format::R32G32_SFLOAT
        }
        FFX_API_SURFACE_FORMAT_R16G16_FLOAT | FFX_API_SURFACE_FORMAT_R16G16_TYPELESS => {
            Format::R16G16_SFLOAT
        }
        FFX_API_SURFACE_FORMAT_R8G8_UNORM | FFX_API_SURFACE_FORMAT_R8G8_TYPELESS => {
            Format::R8G8_UNORM
        }
        FFX_API_SURFACE_FORMAT_R32_FLOAT | FFX_API_SURFACE_FORMAT_R32_TYPELESS => {
            Format::R32_SFLOAT
        }
        FFX_API_SURFACE_FORMAT_R16_FLOAT | FFX_API_SURFACE_FORMAT_R16_TYPELESS => {
            Format::R16_SFLOAT
        }
        FFX_API_SURFACE_FORMAT_R16_UNORM => Format::R16_UNORM,
        FFX_API_SURFACE_FORMAT_R8_UNORM | FFX_API_SURFACE_FORMAT_R8_TYPELESS => Format::R8_UNORM,
        _ => return None,
    })
}

fn layout(state: u32, is_depth: bool) -> Option<Layout> {
    Some(match state {
        FFX_API_RESOURCE_STATE_COMMON
        | FFX_API_RESOURCE_STATE_UNORDERED_ACCESS
        | FFX_API_RESOURCE_STATE_GENERIC_READ => Layout::GENERAL,
        FFX_API_RESOURCE_STATE_COMPUTE_READ
        | FFX_API_RESOURCE_STATE_PIXEL_READ
        | FFX_API_RESOURCE_STATE_PIXEL_COMPUTE_READ => Layout::SHADER_READ_ONLY_OPTIMAL,
        FFX_API_RESOURCE_STATE_COPY_SRC => Layout::TRANSFER_SRC_OPTIMAL,
        FFX_API_RESOURCE_STATE_COPY_DEST => Layout::TRANSFER_DST_OPTIMAL,
        FFX_API_RESOURCE_STATE_PRESENT => Layout::PRESENT_SRC_KHR,
        // SDK 1.1 has no other state for a depth attachment.
        FFX_API_RESOURCE_STATE_RENDER_TARGET if is_depth => {
            Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL
        }
        FFX_API_RESOURCE_STATE_RENDER_TARGET => Layout::COLOR_ATTACHMENT_OPTIMAL,
        FFX_API_RESOURCE_STATE_DEPTH_ATTACHMENT => Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
        _ => return None,
    })
}
