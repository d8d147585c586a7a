// The part of AMD's FidelityFX API that Subtexel implements. The manual is docs/fidelityfx.md.
// Include either this or AMD's headers, which declare the same names.
// Generated from the Rust source: cargo run --manifest-path crates/subtexel-c/header/Cargo.toml

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

// Success.
#define FFX_API_RETURN_OK 0

// A fault in the library.
#define FFX_API_RETURN_ERROR 1

// A descriptor that this function does not take.
#define FFX_API_RETURN_ERROR_UNKNOWN_DESCTYPE 2

// Vulkan failed, or the device cannot run the upscaler.
#define FFX_API_RETURN_ERROR_RUNTIME_ERROR 3

// Another effect, back end or version was asked for.
#define FFX_API_RETURN_NO_PROVIDER 4

// Host or device memory ran out.
#define FFX_API_RETURN_ERROR_MEMORY 5

// A null pointer, or a value out of range.
#define FFX_API_RETURN_ERROR_PARAMETER 6

// A call failed.
#define FFX_API_MESSAGE_TYPE_ERROR 0

// A call went through, but may not do what was meant.
#define FFX_API_MESSAGE_TYPE_WARNING 1

// No messages.
#define FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_SILENCE 0

// Errors alone.
#define FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_ERRORS 1

// Errors and warnings.
#define FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_WARNINGS 2

// The type of `ffxConfigureDescGlobalDebug1`.
#define FFX_API_CONFIGURE_DESC_TYPE_GLOBALDEBUG1 1

// The type of `ffxConfigureDescGlobalDebug`.
#define FFX_API_CONFIGURE_DESC_TYPE_GLOBALDEBUG 7

// The type of `ffxCreateBackendVKDesc` in SDK 2.4.
#define FFX_API_CREATE_CONTEXT_DESC_TYPE_BACKEND_VK 16777219

// Its type in SDK 1.1.
#define FFX_API_CREATE_CONTEXT_DESC_TYPE_BACKEND_VK_DEPRECATED 3

// The type of `ffxQueryDescGetVersions`.
#define FFX_API_QUERY_DESC_TYPE_GET_VERSIONS 4

// The type of `ffxOverrideVersion`.
#define FFX_API_DESC_TYPE_OVERRIDE_VERSION 5

// The type of `ffxQueryGetProviderVersion`.
#define FFX_API_QUERY_DESC_TYPE_GET_PROVIDER_VERSION 6

// A 2D image.
#define FFX_API_RESOURCE_TYPE_TEXTURE2D 2

// The image has not been given a layout yet.
#define FFX_API_RESOURCE_FLAGS_UNDEFINED (1 << 1)

// The image has storage usage.
#define FFX_API_RESOURCE_USAGE_UAV (1 << 1)

// The true format has depth.
#define FFX_API_RESOURCE_USAGE_DEPTHTARGET (1 << 2)

// The true format has stencil.
#define FFX_API_RESOURCE_USAGE_STENCILTARGET (1 << 5)

// The general layout.
#define FFX_API_RESOURCE_STATE_COMMON (1 << 0)

// The general layout.
#define FFX_API_RESOURCE_STATE_UNORDERED_ACCESS (1 << 1)

// The shader read-only layout.
#define FFX_API_RESOURCE_STATE_COMPUTE_READ (1 << 2)

// The shader read-only layout.
#define FFX_API_RESOURCE_STATE_PIXEL_READ (1 << 3)

// The shader read-only layout.
#define FFX_API_RESOURCE_STATE_PIXEL_COMPUTE_READ ((1 << 2) | (1 << 3))

// The transfer source layout.
#define FFX_API_RESOURCE_STATE_COPY_SRC (1 << 4)

// The transfer destination layout.
#define FFX_API_RESOURCE_STATE_COPY_DEST (1 << 5)

// The general layout.
#define FFX_API_RESOURCE_STATE_GENERIC_READ ((1 << 2) | (1 << 4))

// The present layout.
#define FFX_API_RESOURCE_STATE_PRESENT (1 << 7)

// The colour or depth attachment layout, as the format has it.
#define FFX_API_RESOURCE_STATE_RENDER_TARGET (1 << 8)

// The depth and stencil attachment layout.
#define FFX_API_RESOURCE_STATE_DEPTH_ATTACHMENT (1 << 9)

// Taken as `R32G32B32A32_FLOAT`.
#define FFX_API_SURFACE_FORMAT_R32G32B32A32_TYPELESS 1

// `VK_FORMAT_R32G32B32A32_SFLOAT`.
#define FFX_API_SURFACE_FORMAT_R32G32B32A32_FLOAT 3

// `VK_FORMAT_R16G16B16A16_SFLOAT`.
#define FFX_API_SURFACE_FORMAT_R16G16B16A16_FLOAT 4

// `VK_FORMAT_R32G32_SFLOAT`.
#define FFX_API_SURFACE_FORMAT_R32G32_FLOAT 6

// 24-bit depth.
#define FFX_API_SURFACE_FORMAT_R32_UINT 8

// Taken as `R8G8B8A8_UNORM`.
#define FFX_API_SURFACE_FORMAT_R8G8B8A8_TYPELESS 9

// `VK_FORMAT_R8G8B8A8_UNORM`.
#define FFX_API_SURFACE_FORMAT_R8G8B8A8_UNORM 10

// `VK_FORMAT_R8G8B8A8_SRGB`, or a mutable `UNORM` image.
#define FFX_API_SURFACE_FORMAT_R8G8B8A8_SRGB 12

// Taken as `B8G8R8A8_UNORM`.
#define FFX_API_SURFACE_FORMAT_B8G8R8A8_TYPELESS 13

// `VK_FORMAT_B8G8R8A8_UNORM`.
#define FFX_API_SURFACE_FORMAT_B8G8R8A8_UNORM 14

// `VK_FORMAT_B8G8R8A8_SRGB`, or a mutable `UNORM` image.
#define FFX_API_SURFACE_FORMAT_B8G8R8A8_SRGB 15

// `VK_FORMAT_B10G11R11_UFLOAT_PACK32`.
#define FFX_API_SURFACE_FORMAT_R11G11B10_FLOAT 16

// `VK_FORMAT_A2B10G10R10_UNORM_PACK32`.
#define FFX_API_SURFACE_FORMAT_R10G10B10A2_UNORM 17

// `VK_FORMAT_R16G16_SFLOAT`.
#define FFX_API_SURFACE_FORMAT_R16G16_FLOAT 18

// `VK_FORMAT_R16_SFLOAT`.
#define FFX_API_SURFACE_FORMAT_R16_FLOAT 21

// `VK_FORMAT_R16_UNORM`, or 16-bit depth.
#define FFX_API_SURFACE_FORMAT_R16_UNORM 23

// `VK_FORMAT_R8_UNORM`.
#define FFX_API_SURFACE_FORMAT_R8_UNORM 25

// `VK_FORMAT_R8G8_UNORM`.
#define FFX_API_SURFACE_FORMAT_R8G8_UNORM 26

// `VK_FORMAT_R32_SFLOAT`, or 32-bit depth.
#define FFX_API_SURFACE_FORMAT_R32_FLOAT 28

// Taken as `R16G16B16A16_FLOAT`.
#define FFX_API_SURFACE_FORMAT_R16G16B16A16_TYPELESS 30

// Taken as `R32G32_FLOAT`.
#define FFX_API_SURFACE_FORMAT_R32G32_TYPELESS 31

// Taken as `R10G10B10A2_UNORM`.
#define FFX_API_SURFACE_FORMAT_R10G10B10A2_TYPELESS 32

// Taken as `R16G16_FLOAT`.
#define FFX_API_SURFACE_FORMAT_R16G16_TYPELESS 33

// Taken as `R16_FLOAT`.
#define FFX_API_SURFACE_FORMAT_R16_TYPELESS 34

// Taken as `R8_UNORM`.
#define FFX_API_SURFACE_FORMAT_R8_TYPELESS 35

// Taken as `R8G8_UNORM`.
#define FFX_API_SURFACE_FORMAT_R8G8_TYPELESS 36

// Taken as `R32_FLOAT`.
#define FFX_API_SURFACE_FORMAT_R32_TYPELESS 37

// Colour may exceed 1, as it always may here.
#define FFX_UPSCALE_ENABLE_HIGH_DYNAMIC_RANGE (1 << 0)

// Motion has one vector per output pixel, and is scaled to output pixels.
#define FFX_UPSCALE_ENABLE_DISPLAY_RESOLUTION_MOTION_VECTORS (1 << 1)

// Motion has the jitter in it.
#define FFX_UPSCALE_ENABLE_MOTION_VECTORS_JITTER_CANCELLATION (1 << 2)

// Depth is 1 at the near plane.
#define FFX_UPSCALE_ENABLE_DEPTH_INVERTED (1 << 3)

// There is no far plane, as there need never be here.
#define FFX_UPSCALE_ENABLE_DEPTH_INFINITE (1 << 4)

// Exposure is measured from the colour.
#define FFX_UPSCALE_ENABLE_AUTO_EXPOSURE (1 << 5)

// The render size changes, as it always may here.
#define FFX_UPSCALE_ENABLE_DYNAMIC_RESOLUTION (1 << 6)

// Likely mistakes are reported as warnings.
#define FFX_UPSCALE_ENABLE_DEBUG_CHECKING (1 << 7)

// Colour has the sRGB curve, unless a dispatch names another.
#define FFX_UPSCALE_ENABLE_NON_LINEAR_COLORSPACE (1 << 8)

// Dispatches may ask for the debug view, as they always may here.
#define FFX_UPSCALE_ENABLE_DEBUG_VISUALIZATION (1 << 9)

// The type of `ffxCreateContextDescUpscale`.
#define FFX_API_CREATE_CONTEXT_DESC_TYPE_UPSCALE 65536

// The type of `ffxCreateContextDescUpscaleVersion`.
#define FFX_API_CREATE_CONTEXT_DESC_TYPE_UPSCALE_VERSION 65547

// The output shows what the upscaler sees.
#define FFX_UPSCALE_FLAG_DRAW_DEBUG_VIEW (1 << 0)

// Colour has the sRGB curve.
#define FFX_UPSCALE_FLAG_NON_LINEAR_COLOR_SRGB (1 << 1)

// Colour has the PQ curve.
#define FFX_UPSCALE_FLAG_NON_LINEAR_COLOR_PQ (1 << 2)

// The type of `ffxDispatchDescUpscale`.
#define FFX_API_DISPATCH_DESC_TYPE_UPSCALE 65537

// Compress both pictures before comparing them.
#define FFX_UPSCALE_AUTOREACTIVEFLAGS_APPLY_TONEMAP (1 << 0)

// Expand both pictures before comparing them.
#define FFX_UPSCALE_AUTOREACTIVEFLAGS_APPLY_INVERSETONEMAP (1 << 1)

// Write 0 or `binaryValue`.
#define FFX_UPSCALE_AUTOREACTIVEFLAGS_APPLY_THRESHOLD (1 << 2)

// Take the largest channel of the difference, not its length.
#define FFX_UPSCALE_AUTOREACTIVEFLAGS_USE_COMPONENTS_MAX (1 << 3)

// The type of `ffxDispatchDescUpscaleGenerateReactiveMask`.
#define FFX_API_DISPATCH_DESC_TYPE_UPSCALE_GENERATEREACTIVEMASK 65542

// Accepted, with no effect.
#define FFX_API_CONFIGURE_UPSCALE_KEY_FVELOCITYFACTOR 0

// Multiplies the reactive mask.
#define FFX_API_CONFIGURE_UPSCALE_KEY_FREACTIVENESSSCALE 1

// Accepted, with no effect.
#define FFX_API_CONFIGURE_UPSCALE_KEY_FSHADINGCHANGESCALE 2

// Accepted, with no effect.
#define FFX_API_CONFIGURE_UPSCALE_KEY_FACCUMULATIONADDEDPERFRAME 3

// Accepted, with no effect.
#define FFX_API_CONFIGURE_UPSCALE_KEY_FMINDISOCCLUSIONACCUMULATION 4

// The type of `ffxConfigureDescUpscaleKeyValue`.
#define FFX_API_CONFIGURE_DESC_TYPE_UPSCALE_KEYVALUE 65543

// Ratio 1.
#define FFX_UPSCALE_QUALITY_MODE_NATIVEAA 0

// Ratio 1.5.
#define FFX_UPSCALE_QUALITY_MODE_QUALITY 1

// Ratio 1.7.
#define FFX_UPSCALE_QUALITY_MODE_BALANCED 2

// Ratio 2.
#define FFX_UPSCALE_QUALITY_MODE_PERFORMANCE 3

// Ratio 3.
#define FFX_UPSCALE_QUALITY_MODE_ULTRA_PERFORMANCE 4

// The type of `ffxQueryDescUpscaleGetUpscaleRatioFromQualityMode`.
#define FFX_API_QUERY_DESC_TYPE_UPSCALE_GETUPSCALERATIOFROMQUALITYMODE 65538

// The type of `ffxQueryDescUpscaleGetRenderResolutionFromQualityMode`.
#define FFX_API_QUERY_DESC_TYPE_UPSCALE_GETRENDERRESOLUTIONFROMQUALITYMODE 65539

// The type of `ffxQueryDescUpscaleGetJitterPhaseCount`.
#define FFX_API_QUERY_DESC_TYPE_UPSCALE_GETJITTERPHASECOUNT 65540

// The type of `ffxQueryDescUpscaleGetJitterOffset`.
#define FFX_API_QUERY_DESC_TYPE_UPSCALE_GETJITTEROFFSET 65541

// The type of `ffxQueryDescUpscaleGetGPUMemoryUsage`.
#define FFX_API_QUERY_DESC_TYPE_UPSCALE_GPU_MEMORY_USAGE 65544

// The type of `ffxQueryDescUpscaleGetGPUMemoryUsageV2`.
#define FFX_API_QUERY_DESC_TYPE_UPSCALE_GPU_MEMORY_USAGE_V2 65545

// Colour.
#define FFX_API_QUERY_RESOURCE_INPUT_COLOR (1 << 0)

// Depth.
#define FFX_API_QUERY_RESOURCE_INPUT_DEPTH (1 << 1)

// Motion.
#define FFX_API_QUERY_RESOURCE_INPUT_MV (1 << 2)

// The exposure texel.
#define FFX_API_QUERY_RESOURCE_INPUT_EXPOSURE (1 << 3)

// The reactive mask.
#define FFX_API_QUERY_RESOURCE_INPUT_REACTIVEMASK (1 << 4)

// The transparency mask.
#define FFX_API_QUERY_RESOURCE_INPUT_TRANSPARENCYCOMPOSITION (1 << 5)

// The type of `ffxQueryDescUpscaleGetResourceRequirements`.
#define FFX_API_QUERY_DESC_TYPE_UPSCALE_GET_RESOURCE_REQUIREMENTS 65546

// One of `FFX_API_RETURN_*`.
typedef uint32_t ffxReturnCode_t;

// A handle to one upscaler.
typedef void *ffxContext;

// Opens every descriptor, and links it to the next.
typedef struct ffxApiHeader {
  // The number that is declared before each structure.
  uint64_t type;
  // The next descriptor, or null.
  struct ffxApiHeader *pNext;
} ffxApiHeader;

// Allocates a context's handle.
typedef struct ffxAllocationCallbacks {
  // Passed to both functions.
  void *pUserData;
  // Like `malloc`.
  void *(*alloc)(void *user_data, uint64_t size);
  // Like `free`.
  void (*dealloc)(void *user_data, void *memory);
} ffxAllocationCallbacks;

// Receives one of `FFX_API_MESSAGE_TYPE_*` and a text that lasts for the call.
typedef void (*ffxApiMessage)(uint32_t kind, const wchar_t *message);

// Sets where one effect's messages go.
typedef struct ffxConfigureDescGlobalDebug {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // The effect, or 0 for all.
  uint64_t effectId;
  // May be null.
  ffxApiMessage fpMessage;
  // One of `FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_*`.
  uint32_t debugLevel;
} ffxConfigureDescGlobalDebug;

// Sets where messages go.
typedef struct ffxConfigureDescGlobalDebug1 {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // May be null.
  ffxApiMessage fpMessage;
  // One of `FFX_API_CONFIGURE_GLOBALDEBUG_LEVEL_*`.
  uint32_t debugLevel;
} ffxConfigureDescGlobalDebug1;

// Sets one tuning value.
typedef struct ffxConfigureDescUpscaleKeyValue {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // One of `FFX_API_CONFIGURE_UPSCALE_KEY_*`.
  uint64_t key;
  // Not used.
  uint64_t u64;
  // Points to a `float`, or is null for the default.
  void *ptr;
} ffxConfigureDescUpscaleKeyValue;

// The device to run on.
typedef struct ffxCreateBackendVKDesc {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // Vulkan 1.1 or later.
  VkDevice vkDevice;
  // The one that the device was made from.
  VkPhysicalDevice vkPhysicalDevice;
  // Every device function is loaded through this.
  PFN_vkGetDeviceProcAddr vkDeviceProcAddr;
} ffxCreateBackendVKDesc;

// A size in pixels.
typedef struct FfxApiDimensions2D {
  // Across.
  uint32_t width;
  // Down.
  uint32_t height;
} FfxApiDimensions2D;

// Creates an upscaler.
typedef struct ffxCreateContextDescUpscale {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // `FFX_UPSCALE_ENABLE_*`.
  uint32_t flags;
  // No render size may exceed this.
  struct FfxApiDimensions2D maxRenderSize;
  // No output size may exceed this.
  struct FfxApiDimensions2D maxUpscaleSize;
  // May be null.
  ffxApiMessage fpMessage;
} ffxCreateContextDescUpscale;

// Chained to say which API the caller was built for.
typedef struct ffxCreateContextDescUpscaleVersion {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // `major << 22 | minor << 12 | patch`.
  uint32_t version;
} ffxCreateContextDescUpscaleVersion;

// What is known of an image.
typedef struct FfxApiResourceDescription {
  // `FFX_API_RESOURCE_TYPE_TEXTURE2D`.
  uint32_t type;
  // One of `FFX_API_SURFACE_FORMAT_*`.
  uint32_t format;
  // Of the first mip level.
  uint32_t width;
  // Of the first mip level.
  uint32_t height;
  // Array layers. The first is used.
  uint32_t depth;
  // Mip levels. The first is used.
  uint32_t mipCount;
  // `FFX_API_RESOURCE_FLAGS_*`.
  uint32_t flags;
  // `FFX_API_RESOURCE_USAGE_*`.
  uint32_t usage;
} FfxApiResourceDescription;

// An image, and the state in which it comes and is left.
typedef struct FfxApiResource {
  // A `VkImage`, or null for none.
  void *resource;
  // Its format and size.
  struct FfxApiResourceDescription description;
  // `FFX_API_RESOURCE_STATE_*`.
  uint32_t state;
} FfxApiResource;

// A pair of factors or offsets.
typedef struct FfxApiFloatCoords2D {
  // Across.
  float x;
  // Down.
  float y;
} FfxApiFloatCoords2D;

// Upscales one frame.
typedef struct ffxDispatchDescUpscale {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // A `VkCommandBuffer` that is recording, outside a render pass.
  void *commandList;
  // Jittered colour.
  struct FfxApiResource color;
  // Device depth.
  struct FfxApiResource depth;
  // Previous minus current position.
  struct FfxApiResource motionVectors;
  // Optional: one texel.
  struct FfxApiResource exposure;
  // Optional: how far to drop the history.
  struct FfxApiResource reactive;
  // Optional: how far to doubt the history.
  struct FfxApiResource transparencyAndComposition;
  // A storage image.
  struct FfxApiResource output;
  // How far the picture was shifted, in render pixels.
  struct FfxApiFloatCoords2D jitterOffset;
  // Brings stored motion to pixels.
  struct FfxApiFloatCoords2D motionVectorScale;
  // The size of the inputs.
  struct FfxApiDimensions2D renderSize;
  // The size of the output, or 0 for the largest.
  struct FfxApiDimensions2D upscaleSize;
  // Whether to sharpen.
  bool enableSharpening;
  // From 0 to 1.
  float sharpness;
  // Not used.
  float frameTimeDelta;
  // The factor already in the colour.
  float preExposure;
  // Forget the history.
  bool reset;
  // Not used.
  float cameraNear;
  // Not used.
  float cameraFar;
  // Not used.
  float cameraFovAngleVertical;
  // Not used.
  float viewSpaceToMetersFactor;
  // `FFX_UPSCALE_FLAG_*`.
  uint32_t flags;
} ffxDispatchDescUpscale;

// Makes a reactive mask from the colour before and after blending.
typedef struct ffxDispatchDescUpscaleGenerateReactiveMask {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // A `VkCommandBuffer` that is recording, outside a render pass.
  void *commandList;
  // Before.
  struct FfxApiResource colorOpaqueOnly;
  // After.
  struct FfxApiResource colorPreUpscale;
  // A storage image.
  struct FfxApiResource outReactive;
  // The size of all three.
  struct FfxApiDimensions2D renderSize;
  // Multiplies the difference.
  float scale;
  // Smaller differences count as 0.
  float cutoffThreshold;
  // Written for the others.
  float binaryValue;
  // `FFX_UPSCALE_AUTOREACTIVEFLAGS_*`.
  uint32_t flags;
} ffxDispatchDescUpscaleGenerateReactiveMask;

// Chained to pick a provider.
typedef struct ffxOverrideVersion {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // One that was listed.
  uint64_t versionId;
} ffxOverrideVersion;

// Lists an effect's providers, the default first.
typedef struct ffxQueryDescGetVersions {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // The type of the effect's create descriptor.
  uint64_t createDescType;
  // Not used.
  void *device;
  // In: the arrays' length, or 0 to count. Out: the number written or counted.
  uint64_t *outputCount;
  // May be null.
  uint64_t *versionIds;
  // May be null.
  const char **versionNames;
} ffxQueryDescGetVersions;

// Bytes of GPU memory.
typedef struct FfxApiEffectMemoryUsage {
  // All that is held.
  uint64_t totalUsageInBytes;
  // The part that carries nothing from frame to frame.
  uint64_t aliasableUsageInBytes;
} FfxApiEffectMemoryUsage;

// Asks what a context holds.
typedef struct ffxQueryDescUpscaleGetGPUMemoryUsage {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // Out.
  struct FfxApiEffectMemoryUsage *gpuMemoryUsageUpscaler;
} ffxQueryDescUpscaleGetGPUMemoryUsage;

// Asks what a context would hold.
typedef struct ffxQueryDescUpscaleGetGPUMemoryUsageV2 {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // Not used.
  void *device;
  // No render size may exceed this.
  struct FfxApiDimensions2D maxRenderSize;
  // No output size may exceed this.
  struct FfxApiDimensions2D maxUpscaleSize;
  // `FFX_UPSCALE_ENABLE_*`.
  uint32_t flags;
  // Out.
  struct FfxApiEffectMemoryUsage *gpuMemoryUsageUpscaler;
} ffxQueryDescUpscaleGetGPUMemoryUsageV2;

// Asks for a frame's jitter.
typedef struct ffxQueryDescUpscaleGetJitterOffset {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // The frame, from 0.
  int32_t index;
  // The length of the sequence.
  int32_t phaseCount;
  // Out.
  float *pOutX;
  // Out.
  float *pOutY;
} ffxQueryDescUpscaleGetJitterOffset;

// Asks for the length of the jitter sequence.
typedef struct ffxQueryDescUpscaleGetJitterPhaseCount {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // Of the inputs.
  uint32_t renderWidth;
  // Of the output.
  uint32_t displayWidth;
  // Out.
  int32_t *pOutPhaseCount;
} ffxQueryDescUpscaleGetJitterPhaseCount;

// Asks for a quality mode's render size.
typedef struct ffxQueryDescUpscaleGetRenderResolutionFromQualityMode {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // Of the output.
  uint32_t displayWidth;
  // Of the output.
  uint32_t displayHeight;
  // One of `FFX_UPSCALE_QUALITY_MODE_*`.
  uint32_t qualityMode;
  // Out.
  uint32_t *pOutRenderWidth;
  // Out.
  uint32_t *pOutRenderHeight;
} ffxQueryDescUpscaleGetRenderResolutionFromQualityMode;

// Asks which inputs are read.
typedef struct ffxQueryDescUpscaleGetResourceRequirements {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // Out: `FFX_API_QUERY_RESOURCE_INPUT_*` that must be given.
  uint64_t required_resources;
  // Out: those that are used if given.
  uint64_t optional_resources;
} ffxQueryDescUpscaleGetResourceRequirements;

// Asks for a quality mode's ratio.
typedef struct ffxQueryDescUpscaleGetUpscaleRatioFromQualityMode {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // One of `FFX_UPSCALE_QUALITY_MODE_*`.
  uint32_t qualityMode;
  // Out.
  float *pOutUpscaleRatio;
} ffxQueryDescUpscaleGetUpscaleRatioFromQualityMode;

// Reads back the provider that a context runs.
typedef struct ffxQueryGetProviderVersion {
  // The type, and the next descriptor.
  struct ffxApiHeader header;
  // Out.
  uint64_t versionId;
  // Out. It lasts as long as the library.
  const char *versionName;
} ffxQueryGetProviderVersion;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Creates an upscaler from an `ffxCreateContextDescUpscale` and a chained `ffxCreateBackendVKDesc`.
ffxReturnCode_t ffxCreateContext(ffxContext *context,
                                 struct ffxApiHeader *desc,
                                 const struct ffxAllocationCallbacks *memCb);

// Destroys a context once the GPU has finished its dispatches, and nulls the handle.
ffxReturnCode_t ffxDestroyContext(ffxContext *context, const struct ffxAllocationCallbacks *memCb);

// Sets a context's tuning keys, or where its messages go. With no context, where all others go.
ffxReturnCode_t ffxConfigure(ffxContext *context, const struct ffxApiHeader *desc);

// Answers a query. Only the running version and the memory held need a context.
ffxReturnCode_t ffxQuery(ffxContext *context, struct ffxApiHeader *desc);

// Records one frame, or the making of a reactive mask.
ffxReturnCode_t ffxDispatch(ffxContext *context, const struct ffxApiHeader *desc);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus
