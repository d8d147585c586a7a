#include "fidelityfx_resource.h"

#include "check.h"

static const struct {
  VkFormat format;
  uint32_t plain, when_mutable;
} FORMATS[] = {
    {VK_FORMAT_R16G16B16A16_SFLOAT, FFX_API_SURFACE_FORMAT_R16G16B16A16_FLOAT, 0},
    {VK_FORMAT_R8G8B8A8_UNORM, FFX_API_SURFACE_FORMAT_R8G8B8A8_UNORM, FFX_API_SURFACE_FORMAT_R8G8B8A8_SRGB},
    {VK_FORMAT_B8G8R8A8_UNORM, FFX_API_SURFACE_FORMAT_B8G8R8A8_UNORM, FFX_API_SURFACE_FORMAT_B8G8R8A8_SRGB},
    {VK_FORMAT_R8G8B8A8_SRGB, FFX_API_SURFACE_FORMAT_R8G8B8A8_SRGB, 0},
    {VK_FORMAT_R16G16_SFLOAT, FFX_API_SURFACE_FORMAT_R16G16_FLOAT, 0},
    {VK_FORMAT_R8_UNORM, FFX_API_SURFACE_FORMAT_R8_UNORM, 0},
    {VK_FORMAT_R32_SFLOAT, FFX_API_SURFACE_FORMAT_R32_FLOAT, 0},
    {VK_FORMAT_D32_SFLOAT, FFX_API_SURFACE_FORMAT_R32_FLOAT, 0},
    {VK_FORMAT_D32_SFLOAT_S8_UINT, FFX_API_SURFACE_FORMAT_R32_FLOAT, 0},
    {VK_FORMAT_X8_D24_UNORM_PACK32, FFX_API_SURFACE_FORMAT_R32_UINT, 0},
    {VK_FORMAT_D24_UNORM_S8_UINT, FFX_API_SURFACE_FORMAT_R32_UINT, 0},
    {VK_FORMAT_D16_UNORM, FFX_API_SURFACE_FORMAT_R16_UNORM, 0},
};

static const uint32_t STATES[] = {
    [VK_IMAGE_LAYOUT_GENERAL] = FFX_API_RESOURCE_STATE_UNORDERED_ACCESS,
    [VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL] = FFX_API_RESOURCE_STATE_RENDER_TARGET,
    [VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL] = FFX_API_RESOURCE_STATE_DEPTH_ATTACHMENT,
    [VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL] = FFX_API_RESOURCE_STATE_PIXEL_COMPUTE_READ,
    [VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL] = FFX_API_RESOURCE_STATE_COPY_SRC,
    [VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL] = FFX_API_RESOURCE_STATE_COPY_DEST,
};

struct FfxApiResource ffx_resource(const Image *image, VkImageLayout layout) {
  if (!image->handle) return (struct FfxApiResource){0};
  const VkImageCreateInfo *info = &image->info;
  size_t row = 0;
  while (FORMATS[row].format != info->format) CHECK(++row < COUNT(FORMATS));
  CHECK(layout < COUNT(STATES));
  bool is_mutable = info->flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT;
  VkImageAspectFlags aspects = aspects_of(info->format);
  struct FfxApiResourceDescription description = {
      .type = FFX_API_RESOURCE_TYPE_TEXTURE2D,
      .format = is_mutable && FORMATS[row].when_mutable ? FORMATS[row].when_mutable : FORMATS[row].plain,
      .width = info->extent.width,
      .height = info->extent.height,
      .depth = info->arrayLayers,
      .mipCount = info->mipLevels,
      .usage = (aspects & VK_IMAGE_ASPECT_DEPTH_BIT ? FFX_API_RESOURCE_USAGE_DEPTHTARGET : 0) |
               (aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? FFX_API_RESOURCE_USAGE_STENCILTARGET : 0) |
               (info->usage & VK_IMAGE_USAGE_STORAGE_BIT ? FFX_API_RESOURCE_USAGE_UAV : 0),
  };
  return (struct FfxApiResource){image->handle, description, STATES[layout]};
}
