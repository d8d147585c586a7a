#include "faults.h"

#include <string.h>

bool faults_are_on;
unsigned faults_caused;
static bool is_armed, was_reached;
static unsigned calls_left;

void arm_fault(unsigned calls) {
  is_armed = true;
  calls_left = calls;
}

bool fault_was_reached(void) {
  bool result = was_reached;
  is_armed = was_reached = false;
  return result;
}

static bool fails_now(void) {
  if (!is_armed || calls_left-- > 0) return false;
  is_armed = false;
  was_reached = true;
  faults_caused++;
  return true;
}

#define CREATE(X, Type) \
  X(vkCreate##Type, (VkDevice d, const Vk##Type##CreateInfo *i, const VkAllocationCallbacks *a, Vk##Type *o), (d, i, a, o))
#define CREATE_PIPELINES(X, Kind)                                                               \
  X(vkCreate##Kind##Pipelines,                                                                  \
    (VkDevice d, VkPipelineCache c, uint32_t n, const Vk##Kind##PipelineCreateInfo *i,          \
     const VkAllocationCallbacks *a, VkPipeline *o),                                            \
    (d, c, n, i, a, o))
#define FALLIBLE_FUNCTIONS(X)                                                                         \
  CREATE(X, Buffer) CREATE(X, DescriptorPool) CREATE(X, DescriptorSetLayout) CREATE(X, Framebuffer)   \
  CREATE(X, Image) CREATE(X, ImageView) CREATE(X, PipelineLayout) CREATE(X, RenderPass)               \
  CREATE(X, Sampler) CREATE(X, ShaderModule) CREATE_PIPELINES(X, Compute) CREATE_PIPELINES(X, Graphics) \
  X(vkAllocateMemory, (VkDevice d, const VkMemoryAllocateInfo *i, const VkAllocationCallbacks *a, VkDeviceMemory *o), (d, i, a, o)) \
  X(vkAllocateDescriptorSets, (VkDevice d, const VkDescriptorSetAllocateInfo *i, VkDescriptorSet *o), (d, i, o)) \
  X(vkBindBufferMemory, (VkDevice d, VkBuffer b, VkDeviceMemory m, VkDeviceSize at), (d, b, m, at))   \
  X(vkBindImageMemory, (VkDevice d, VkImage i, VkDeviceMemory m, VkDeviceSize at), (d, i, m, at))     \
  X(vkMapMemory, (VkDevice d, VkDeviceMemory m, VkDeviceSize at, VkDeviceSize n, VkMemoryMapFlags f, void **o), (d, m, at, n, f, o))

#define WRAP(name, parameters, arguments)                              \
  static VkResult VKAPI_CALL faulty_##name parameters {                \
    return fails_now() ? VK_ERROR_OUT_OF_DEVICE_MEMORY : name arguments; \
  }
FALLIBLE_FUNCTIONS(WRAP)

PFN_vkVoidFunction VKAPI_CALL faulty_device_function(VkDevice device, const char *name) {
#define FIND(function, parameters, arguments) \
  if (strcmp(name, #function) == 0) return (PFN_vkVoidFunction)faulty_##function;
  FALLIBLE_FUNCTIONS(FIND)
  return vkGetDeviceProcAddr(device, name);
}
