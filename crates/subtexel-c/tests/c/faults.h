// Device functions that run out of memory on demand.
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#include "check.h"

// `vkGetDeviceProcAddr`, with every function that can run out of memory wrapped.
PFN_vkVoidFunction VKAPI_CALL faulty_device_function(VkDevice device, const char *name);

// Whether `SURVIVE` fails anything, and how many calls it has failed.
extern bool faults_are_on;
extern unsigned faults_caused;

// Lets `calls` wrapped calls through, and fails the one after.
void arm_fault(unsigned calls);
// Disarms the fault, and says whether it was reached.
bool fault_was_reached(void);

// Repeats `call`, failing its first Vulkan call, then its second and so on, until it gets through.
#define SURVIVE(call, out_of_memory)                   \
  for (unsigned passed = 0;; passed++) {               \
    if (faults_are_on) arm_fault(passed);              \
    uint32_t status = (call);                          \
    bool was_reached = fault_was_reached();            \
    CHECK(status == (was_reached ? out_of_memory : 0)); \
    if (!was_reached) break;                           \
  }
