// A Vulkan device under the validation layer, with synchronisation checks on.
#pragma once

#include <stdbool.h>
#include <subtexel.h>

typedef struct Gpu {
  VkInstance instance;
  VkDebugUtilsMessengerEXT messenger;
  VkPhysicalDevice physical;
  VkDevice device;
  VkQueue queue;
  VkCommandPool pool;
  SubtexelFeatures features;
} Gpu;

typedef struct Image {
  VkImageCreateInfo info;
  VkImage handle;
  VkDeviceMemory memory;
  VkImageView view;
} Image;

typedef struct Buffer {
  VkBuffer handle;
  VkDeviceMemory memory;
  char *bytes;
} Buffer;

// Opens Vulkan 1.`minor`, and enables those of the `wanted` features that Subtexel recommends.
Gpu open_gpu(uint32_t minor, SubtexelFeatures wanted);
// Fails if the layer has said anything, as it does of an object that was never destroyed.
void close_gpu(Gpu *gpu);
// What `subtexel_create_pipelines` needs. Its functions fail when faults.h says so.
SubtexelDeviceInfo device_info(const Gpu *gpu);

VkImageCreateInfo image_info(VkFormat format, VkExtent2D size, VkImageUsageFlags usage);
Image create_image(const Gpu *gpu, VkImageCreateInfo info);
void add_view(const Gpu *gpu, Image *image, uint32_t layer, uint32_t mip_level);
void destroy_image(const Gpu *gpu, Image *image);
VkImageAspectFlags aspects_of(VkFormat format);
Buffer create_buffer(const Gpu *gpu, size_t size);
void destroy_buffer(const Gpu *gpu, Buffer *buffer);

VkCommandBuffer begin_commands(const Gpu *gpu);
// Records a full barrier that moves every layer and level of an image.
void change_layout(VkCommandBuffer commands, const Image *image, VkImageLayout from, VkImageLayout to);
