#include "gpu.h"

#include "check.h"
#include "faults.h"
#include "library.h"

static unsigned complaints;

static VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                    VkDebugUtilsMessageTypeFlagsEXT type,
                                    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
  (void)severity, (void)type, (void)user;
  fprintf(stderr, "%s\n", data->pMessage);
  complaints++;
  return VK_FALSE;
}

static PFN_vkVoidFunction load(void *instance, const char *name) {
  if (strcmp(name, "vkGetDeviceProcAddr") == 0) return (PFN_vkVoidFunction)faulty_device_function;
  return vkGetInstanceProcAddr(instance, name);
}

static void create_instance(Gpu *gpu, uint32_t minor) {
  const char *layer = "VK_LAYER_KHRONOS_validation";
  const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  VkValidationFeatureEnableEXT synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  VkValidationFeaturesEXT checks = {
      .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
      .enabledValidationFeatureCount = 1,
      .pEnabledValidationFeatures = &synchronisation,
  };
  VkApplicationInfo application = {
      .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
      .apiVersion = VK_MAKE_API_VERSION(0, 1, minor, 0),
  };
  VkInstanceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
      .pNext = &checks,
      .pApplicationInfo = &application,
      .enabledLayerCount = 1,
      .ppEnabledLayerNames = &layer,
      .enabledExtensionCount = COUNT(extensions),
      .ppEnabledExtensionNames = extensions,
  };
  VkResult with_validation_layer = vkCreateInstance(&info, NULL, &gpu->instance);
  CHECK_VK(with_validation_layer);

  VkDebugUtilsMessengerCreateInfoEXT messenger = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = complain,
  };
  PFN_vkCreateDebugUtilsMessengerEXT create =
      (PFN_vkCreateDebugUtilsMessengerEXT)load(gpu->instance, "vkCreateDebugUtilsMessengerEXT");
  CHECK_VK(create(gpu->instance, &messenger, NULL, &gpu->messenger));
}

// Enables `gpu->features`, which for all but one needs Vulkan 1.3 here.
static void create_device(Gpu *gpu, uint32_t minor) {
  const SubtexelFeatures matrix_bits = SUBTEXEL_FEATURE_MATRICES_16X16 | SUBTEXEL_FEATURE_MATRICES_8X8;
#ifndef VK_KHR_cooperative_matrix
  gpu->features &= ~matrix_bits;
#endif
  if (minor < 3) gpu->features &= SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT;
  VkBool32 matrices = (gpu->features & matrix_bits) != 0;
  VkPhysicalDeviceFeatures v10 = {
      .shaderStorageImageWriteWithoutFormat = (gpu->features & SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT) != 0,
  };
  VkPhysicalDeviceVulkan11Features v11 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
      .storageBuffer16BitAccess = matrices,
      .uniformAndStorageBuffer16BitAccess = matrices,
  };
  VkPhysicalDeviceVulkan12Features v12 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = &v11,
      .shaderInt8 = (gpu->features & SUBTEXEL_FEATURE_INT8) != 0,
      .shaderFloat16 = matrices,
      .vulkanMemoryModel = matrices,
      .vulkanMemoryModelDeviceScope = matrices,
  };
  VkPhysicalDeviceVulkan13Features v13 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
      .pNext = &v12,
      .shaderIntegerDotProduct = (gpu->features & SUBTEXEL_FEATURE_DOT_PRODUCT) != 0,
  };
#ifdef VK_KHR_cooperative_matrix
  VkPhysicalDeviceCooperativeMatrixFeaturesKHR cooperative = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR,
      .cooperativeMatrix = VK_TRUE,
  };
  if (matrices) v11.pNext = &cooperative;
#endif
  const char *extension = "VK_KHR_cooperative_matrix";
  float priority = 1;
  // Every driver's first family can both draw and compute.
  VkDeviceQueueCreateInfo queue = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
      .queueCount = 1,
      .pQueuePriorities = &priority,
  };
  VkDeviceCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = minor < 3 ? NULL : &v13,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = matrices,
      .ppEnabledExtensionNames = &extension,
      .pEnabledFeatures = &v10,
  };
  CHECK_VK(vkCreateDevice(gpu->physical, &info, NULL, &gpu->device));
  vkGetDeviceQueue(gpu->device, 0, 0, &gpu->queue);
}

Gpu open_gpu(uint32_t minor, SubtexelFeatures wanted) {
  Gpu gpu = {0};
  create_instance(&gpu, minor);
  uint32_t count = 1;
  CHECK(vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical) >= 0 && count == 1);
  CHECK(lib.subtexel_query_features(gpu.physical, load, gpu.instance, &gpu.features) == SUBTEXEL_OK);
  gpu.features &= wanted;
  create_device(&gpu, minor);
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  CHECK_VK(vkCreateCommandPool(gpu.device, &pool, NULL, &gpu.pool));
  return gpu;
}

void close_gpu(Gpu *gpu) {
  vkDestroyCommandPool(gpu->device, gpu->pool, NULL);
  vkDestroyDevice(gpu->device, NULL);
  PFN_vkDestroyDebugUtilsMessengerEXT destroy =
      (PFN_vkDestroyDebugUtilsMessengerEXT)load(gpu->instance, "vkDestroyDebugUtilsMessengerEXT");
  destroy(gpu->instance, gpu->messenger, NULL);
  vkDestroyInstance(gpu->instance, NULL);
  CHECK(complaints == 0);
}

SubtexelDeviceInfo device_info(const Gpu *gpu) {
  return (SubtexelDeviceInfo){
      .struct_size = sizeof(SubtexelDeviceInfo),
      .device = gpu->device,
      .physical_device = gpu->physical,
      .load = load,
      .load_data = gpu->instance,
      .features = gpu->features,
  };
}

static VkDeviceMemory allocate(const Gpu *gpu, VkMemoryRequirements needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties types;
  vkGetPhysicalDeviceMemoryProperties(gpu->physical, &types);
  uint32_t type = 0;
  while (!(needs.memoryTypeBits >> type & 1) || (types.memoryTypes[type].propertyFlags & flags) != flags) {
    CHECK(++type < types.memoryTypeCount);
  }
  VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, type};
  VkDeviceMemory memory;
  CHECK_VK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
  return memory;
}

VkImageCreateInfo image_info(VkFormat format, VkExtent2D size, VkImageUsageFlags usage) {
  return (VkImageCreateInfo){
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {size.width, size.height, 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
  };
}

Image create_image(const Gpu *gpu, VkImageCreateInfo info) {
  Image image = {.info = info};
  CHECK_VK(vkCreateImage(gpu->device, &info, NULL, &image.handle));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(gpu->device, image.handle, &needs);
  image.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  CHECK_VK(vkBindImageMemory(gpu->device, image.handle, image.memory, 0));
  return image;
}

void add_view(const Gpu *gpu, Image *image, uint32_t layer, uint32_t mip_level) {
  VkImageViewCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .image = image->handle,
      .viewType = VK_IMAGE_VIEW_TYPE_2D,
      .format = image->info.format,
      .subresourceRange = {aspects_of(image->info.format) & ~VK_IMAGE_ASPECT_STENCIL_BIT, mip_level, 1, layer, 1},
  };
  CHECK_VK(vkCreateImageView(gpu->device, &info, NULL, &image->view));
}

void destroy_image(const Gpu *gpu, Image *image) {
  vkDestroyImageView(gpu->device, image->view, NULL);
  vkDestroyImage(gpu->device, image->handle, NULL);
  vkFreeMemory(gpu->device, image->memory, NULL);
}

VkImageAspectFlags aspects_of(VkFormat format) {
  if (format < VK_FORMAT_D16_UNORM || format > VK_FORMAT_D32_SFLOAT_S8_UINT) return VK_IMAGE_ASPECT_COLOR_BIT;
  return VK_IMAGE_ASPECT_DEPTH_BIT | (format >= VK_FORMAT_S8_UINT ? VK_IMAGE_ASPECT_STENCIL_BIT : 0);
}

Buffer create_buffer(const Gpu *gpu, size_t size) {
  Buffer buffer;
  VkBufferCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = size,
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
  };
  CHECK_VK(vkCreateBuffer(gpu->device, &info, NULL, &buffer.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
  buffer.memory = allocate(gpu, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  CHECK_VK(vkBindBufferMemory(gpu->device, buffer.handle, buffer.memory, 0));
  CHECK_VK(vkMapMemory(gpu->device, buffer.memory, 0, size, 0, (void **)&buffer.bytes));
  return buffer;
}

void destroy_buffer(const Gpu *gpu, Buffer *buffer) {
  vkDestroyBuffer(gpu->device, buffer->handle, NULL);
  vkFreeMemory(gpu->device, buffer->memory, NULL);
}

VkCommandBuffer begin_commands(const Gpu *gpu) {
  VkCommandBufferAllocateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = gpu->pool,
      .commandBufferCount = 1,
  };
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands;
  CHECK_VK(vkAllocateCommandBuffers(gpu->device, &info, &commands));
  CHECK_VK(vkBeginCommandBuffer(commands, &begin));
  return commands;
}

void change_layout(VkCommandBuffer commands, const Image *image, VkImageLayout from, VkImageLayout to) {
  VkImageMemoryBarrier barrier = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .image = image->handle,
      .subresourceRange = {aspects_of(image->info.format), 0, image->info.mipLevels, 0, image->info.arrayLayers},
  };
  VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  vkCmdPipelineBarrier(commands, all, all, 0, 0, NULL, 0, NULL, 1, &barrier);
}
