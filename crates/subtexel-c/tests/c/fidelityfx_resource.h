#pragma once

#include "gpu.h"
#include "library.h"

// An image as an engine describes it to FSR, with the losses of AMD's own helper: a depth format
// becomes the colour format of its size, and a mutable UNORM format becomes sRGB.
struct FfxApiResource ffx_resource(const Image *image, VkImageLayout layout);
