// Subtexel's C API for Vulkan. The manual is docs/c-api.md.
// Generated from the Rust source: cargo run --manifest-path crates/subtexel-c/header/Cargo.toml

#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

// Upscale premultiplied alpha too. Otherwise the output's alpha is 1.
#define SUBTEXEL_CONFIG_ALPHA (1 << 0)

// Motion has one vector per output pixel. `motion_scale` still converts to render pixels.
#define SUBTEXEL_CONFIG_OUTPUT_SIZE_MOTION (1 << 1)

// Motion was computed from jittered projections.
#define SUBTEXEL_CONFIG_MOTION_HAS_JITTER (1 << 2)

// Forget the history: after a camera cut, or if an earlier dispatch was never submitted.
#define SUBTEXEL_FRAME_RESET (1 << 0)

// Sharpen by `sharpness`.
#define SUBTEXEL_FRAME_SHARPEN (1 << 1)

// Write `binary_value`, and not the difference, where that passes the threshold.
#define SUBTEXEL_REACTIVE_BINARY (1 << 0)

// Take the largest channel of the difference, and not its length.
#define SUBTEXEL_REACTIVE_MAX_COMPONENT (1 << 1)

// The `type` of a `SubtexelFfxFeatures`, far from every number of AMD's.
#define SUBTEXEL_FFX_DESC_TYPE_FEATURES 6004521286632472577

// How many of one upscaler's dispatches may be unfinished at once, unless its config says.
#define SUBTEXEL_DEFAULT_DISPATCHES_IN_FLIGHT 16

// The compiled shaders of one device. Any number of threads may use it at once.
typedef struct SubtexelPipelines SubtexelPipelines;

// One camera's upscaler, with its history. One thread may use it at a time.
typedef struct SubtexelUpscaler SubtexelUpscaler;

// How the picture is rebuilt.
typedef uint32_t SubtexelMethod;

// The result of a call. After a failure nothing has changed and nothing was recorded, and
// `subtexel_last_error` says why.
typedef uint32_t SubtexelStatus;

// Returns `vkGetInstanceProcAddr(your_instance, name)`.
typedef PFN_vkVoidFunction (*SubtexelLoadFunction)(void *user_data, const char *name);

// `SUBTEXEL_FEATURE_*` bits: optional Vulkan features. None is required.
typedef uint32_t SubtexelFeatures;

// How much a message matters.
typedef uint32_t SubtexelLogLevel;

// Called on the thread of the call that caused the message, which lasts until this returns.
typedef void (*SubtexelLogFunction)(void *user_data, SubtexelLogLevel level, const char *message);

// Your device. Zero is a good value for everything after `load_data`.
typedef struct SubtexelDeviceInfo {
  // `sizeof(SubtexelDeviceInfo)`.
  uint32_t struct_size;
  // Vulkan 1.1 or later.
  VkDevice device;
  // The one that the device was made from.
  VkPhysicalDevice physical_device;
  // Used only during `subtexel_create_pipelines`.
  SubtexelLoadFunction load;
  // Passed to `load`.
  void *load_data;
  // The features that you enabled on the device. No other is used.
  SubtexelFeatures features;
  // Receives errors and warnings.
  SubtexelLogFunction log;
  // Passed to `log`.
  void *log_data;
  // Used for every pipeline.
  VkPipelineCache pipeline_cache;
  // Given to Vulkan with every object. The structure is copied.
  const VkAllocationCallbacks *allocator;
} SubtexelDeviceInfo;

// How depth is stored.
typedef uint32_t SubtexelDepth;

// How colour is encoded, in the input and the output alike.
typedef uint32_t SubtexelColorSpace;

// The settings of one upscaler. Zero is the default of everything after the sizes.
typedef struct SubtexelConfig {
  // `sizeof(SubtexelConfig)`.
  uint32_t struct_size;
  // No frame's render size may exceed this.
  VkExtent2D max_render_size;
  // No frame's output size may exceed this. It sets the memory used.
  VkExtent2D max_output_size;
  // The method to start with.
  SubtexelMethod method;
  // How depth is stored.
  SubtexelDepth depth;
  // How colour is encoded.
  SubtexelColorSpace color_space;
  // `SUBTEXEL_CONFIG_*` bits.
  uint32_t flags;
  // The most dispatches of this upscaler that are ever recorded but unfinished, the newest
  // counted. 0 stands for `SUBTEXEL_DEFAULT_DISPATCHES_IN_FLIGHT`.
  uint32_t dispatches_in_flight;
  // A model file's bytes, to use in place of the built-in weights of its method. They are copied.
  const void *model;
  // How many there are.
  size_t model_size;
} SubtexelConfig;

// What an upscaler runs and holds.
typedef struct SubtexelState {
  // In: `sizeof(SubtexelState)`.
  uint32_t struct_size;
  // The method that is running, which on a small device may not be the one asked for.
  SubtexelMethod method;
  // GPU memory, before the driver's padding.
  uint64_t total_bytes;
  // The part that carries nothing from frame to frame.
  uint64_t aliasable_bytes;
} SubtexelState;

// A rectangle of one of your images, whose size is the frame's render or output size.
typedef struct SubtexelImage {
  // A 2D image without multisampling, or `VK_NULL_HANDLE` to leave an optional one out.
  VkImage image;
  // Optional, and saves CPU time: a 2D view of that layer and level, in `format`, of colour or of
  // depth alone. Otherwise each dispatch makes its own.
  VkImageView view;
  // The format to view it in: its own, or if it is mutable, a compatible one.
  VkFormat format;
  // The size of its first mip level.
  VkExtent2D size;
  // What it was created with. Inputs are sampled; outputs are stored or else drawn to.
  VkImageUsageFlags usage;
  // Its layout at this point of the command buffer. Only an output's may be undefined.
  VkImageLayout layout;
  // The layout to leave it in. `VK_IMAGE_LAYOUT_UNDEFINED` stands for `layout`.
  VkImageLayout final_layout;
  // The rectangle's top left texel.
  uint32_t origin[2];
  // The array layer.
  uint32_t layer;
  // The mip level.
  uint32_t mip_level;
} SubtexelImage;

// Column-major matrices without jitter, into a clip space with y up and depth from 0 to 1.
typedef struct SubtexelCamera {
  // From the world to the camera.
  float view[16];
  // From the camera to clip space. If yours has y down, negate its second row.
  float projection[16];
} SubtexelCamera;

// What is done to two colours before their difference makes a reactive mask.
typedef uint32_t SubtexelToneMap;

// How a difference between two colours becomes a reactive mask.
typedef struct SubtexelReactiveOptions {
  // Multiplies the difference.
  float scale;
  // Smaller differences count as none.
  float threshold;
  // See `SUBTEXEL_REACTIVE_BINARY`.
  float binary_value;
  // What is done to the colours first.
  SubtexelToneMap tone_map;
  // `SUBTEXEL_REACTIVE_*` bits.
  uint32_t flags;
} SubtexelReactiveOptions;

// Which pixels take their motion from the camera and not from the motion image.
typedef uint32_t SubtexelCameraMotion;

// What the output shows in place of the picture. The history is not harmed.
typedef uint32_t SubtexelDebugView;

// One frame. Start from `subtexel_default_frame()`.
typedef struct SubtexelFrame {
  // `sizeof(SubtexelFrame)`.
  uint32_t struct_size;
  // `SUBTEXEL_FRAME_*` bits.
  uint32_t flags;
  // Jittered colour without anti-aliasing, or for `spatial`, an anti-aliased picture.
  struct SubtexelImage color;
  // Depth. `spatial` needs none.
  struct SubtexelImage depth;
  // Motion, in red and green. With none, all motion comes from `camera`.
  struct SubtexelImage motion;
  // Where the result goes. Nothing outside its rectangle is touched.
  struct SubtexelImage output;
  // Optional, 0 to 1 in red: how far to drop the history.
  struct SubtexelImage reactive;
  // Optional, 0 to 1 in red: how far to doubt the history where it disagrees.
  struct SubtexelImage transparency;
  // Optional: the colour before blended things were drawn, from which a reactive mask is made.
  struct SubtexelImage opaque;
  // Optional: the exposure, in one texel's red.
  struct SubtexelImage exposure_image;
  // Optional: receives depth at the output size.
  struct SubtexelImage output_depth;
  // Optional: receives motion at the output size.
  struct SubtexelImage output_motion;
  // The size of the input rectangles. It may change on any frame.
  VkExtent2D render_size;
  // The size of the output rectangles. It may change on any frame.
  VkExtent2D output_size;
  // How far the picture was shifted, in render pixels, x right and y down.
  float jitter[2];
  // `stored motion * motion_scale = previous - current`, in render pixels.
  float motion_scale[2];
  // The factor that the colour has already been multiplied by.
  float pre_exposure;
  // The factor that your tone mapper applies, or 0 to use `exposure_image` or else measure it.
  float exposure;
  // From 0 to 1. See `SUBTEXEL_FRAME_SHARPEN`.
  float sharpness;
  // Multiplies the reactive mask.
  float reactive_scale;
  // Optional: gives motion to pixels that have none.
  const struct SubtexelCamera *camera;
  // For `opaque`, or null for the defaults.
  const struct SubtexelReactiveOptions *reactive_options;
  // Which pixels `camera` moves.
  SubtexelCameraMotion camera_motion;
  // What to show in place of the picture.
  SubtexelDebugView debug_view;
} SubtexelFrame;

// The making of a reactive mask as a step of its own.
typedef struct SubtexelReactiveMask {
  // `sizeof(SubtexelReactiveMask)`.
  uint32_t struct_size;
  // The size of all three rectangles.
  VkExtent2D size;
  // The colour before blended things were drawn.
  struct SubtexelImage opaque;
  // The colour after.
  struct SubtexelImage color;
  // Where the mask goes.
  struct SubtexelImage output;
  // Null for the defaults.
  const struct SubtexelReactiveOptions *options;
} SubtexelReactiveMask;

// The usual presets for the ratio of output size to render size.
typedef uint32_t SubtexelQuality;

// How to render one frame.
typedef struct SubtexelSampling {
  // Shift the picture by this many render pixels, and pass the same in the frame.
  float jitter[2];
  // Add this to the level of detail of material textures.
  float mip_bias;
} SubtexelSampling;

// Chain this to the descriptors of `ffxCreateContext` to say which features you enabled.
typedef struct SubtexelFfxFeatures {
  // `SUBTEXEL_FFX_DESC_TYPE_FEATURES`.
  uint64_t type;
  // The next descriptor, or null.
  void *next;
  // No other feature is used.
  SubtexelFeatures features;
} SubtexelFfxFeatures;

// Success.
#define SUBTEXEL_OK 0

// A null pointer, or a value, format or size that is not accepted.
#define SUBTEXEL_ERROR_ARGUMENT 1

// A `struct_size` that this version of the library does not know.
#define SUBTEXEL_ERROR_STRUCT_SIZE 2

// The device or the loader function lacks something.
#define SUBTEXEL_ERROR_UNSUPPORTED 3

// Vulkan ran out of host or device memory.
#define SUBTEXEL_ERROR_OUT_OF_MEMORY 4

// A Vulkan call failed in another way.
#define SUBTEXEL_ERROR_VULKAN 5

// A fault in the library.
#define SUBTEXEL_ERROR_INTERNAL 6

// The larger network decides the blend: the best picture.
#define SUBTEXEL_METHOD_FULL 0

// A network under half that size.
#define SUBTEXEL_METHOD_LITE 1

// A closed formula.
#define SUBTEXEL_METHOD_TEMPORAL 2

// From one anti-aliased picture, with no depth, motion or jitter.
#define SUBTEXEL_METHOD_SPATIAL 3

// Ratio 1.
#define SUBTEXEL_QUALITY_NATIVE_AA 0

// Ratio 1.5.
#define SUBTEXEL_QUALITY_QUALITY 1

// Ratio 1.7.
#define SUBTEXEL_QUALITY_BALANCED 2

// Ratio 2.
#define SUBTEXEL_QUALITY_PERFORMANCE 3

// Ratio 3.
#define SUBTEXEL_QUALITY_ULTRA_PERFORMANCE 4

// 1 at the near plane, 0 far away.
#define SUBTEXEL_DEPTH_REVERSED 0

// 0 at the near plane, 1 far away.
#define SUBTEXEL_DEPTH_STANDARD 1

// Distance from the camera, in any unit.
#define SUBTEXEL_DEPTH_LINEAR 2

// Linear light, HDR or not.
#define SUBTEXEL_COLOR_SPACE_LINEAR 0

// The sRGB curve.
#define SUBTEXEL_COLOR_SPACE_SRGB 1

// The PQ curve.
#define SUBTEXEL_COLOR_SPACE_PQ 2

// Those at the far plane whose motion is zero.
#define SUBTEXEL_CAMERA_MOTION_SKY 0

// All whose motion is zero.
#define SUBTEXEL_CAMERA_MOTION_WHERE_ZERO 1

// None.
#define SUBTEXEL_CAMERA_MOTION_OFF 2

// The picture.
#define SUBTEXEL_DEBUG_VIEW_NONE 0

// Motion, as the method reads it.
#define SUBTEXEL_DEBUG_VIEW_MOTION 1

// Depth.
#define SUBTEXEL_DEBUG_VIEW_DEPTH 2

// What has just come into view.
#define SUBTEXEL_DEBUG_VIEW_DISOCCLUSION 3

// Each pixel's share of history.
#define SUBTEXEL_DEBUG_VIEW_BLEND_WEIGHT 4

// The reactive and transparency masks.
#define SUBTEXEL_DEBUG_VIEW_MASKS 5

// How far the moved history is from this frame.
#define SUBTEXEL_DEBUG_VIEW_REPROJECTION_ERROR 6

// The jitter of recent frames.
#define SUBTEXEL_DEBUG_VIEW_JITTER 7

// Nothing.
#define SUBTEXEL_TONE_MAP_NONE 0

// They are compressed, as HDR needs.
#define SUBTEXEL_TONE_MAP_APPLY 1

// They are expanded.
#define SUBTEXEL_TONE_MAP_UNDO 2

// A call failed.
#define SUBTEXEL_LOG_ERROR 0

// A call went through, but may not do what was meant.
#define SUBTEXEL_LOG_WARNING 1

// `shaderIntegerDotProduct`, from Vulkan 1.3 or `VK_KHR_shader_integer_dot_product`.
#define SUBTEXEL_FEATURE_DOT_PRODUCT (1 << 0)

// `shaderInt8`, from Vulkan 1.2 or `VK_KHR_shader_float16_int8`.
#define SUBTEXEL_FEATURE_INT8 (1 << 1)

// Vulkan 1.3 with `VK_KHR_cooperative_matrix`, 16x16x16 half-float matrices, and the features
// `cooperativeMatrix`, `shaderFloat16`, `storageBuffer16BitAccess`,
// `uniformAndStorageBuffer16BitAccess`, `vulkanMemoryModel` and `vulkanMemoryModelDeviceScope`.
#define SUBTEXEL_FEATURE_MATRICES_16X16 (1 << 2)

// The same, with 8x8x8 matrices.
#define SUBTEXEL_FEATURE_MATRICES_8X8 (1 << 3)

// `shaderStorageImageWriteWithoutFormat`, which lets a BGRA output be a storage image.
#define SUBTEXEL_FEATURE_STORAGE_WITHOUT_FORMAT (1 << 4)

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "1.2.3".
const char *subtexel_version(void);

// A method's name, such as "full", or null if there is no such method.
const char *subtexel_method_name(SubtexelMethod method);

// The features that a physical device offers and that make upscaling faster. Call it before you
// create the device, enable those that you can, and name them in `SubtexelDeviceInfo`.
SubtexelStatus subtexel_query_features(VkPhysicalDevice physical_device,
                                       SubtexelLoadFunction load,
                                       void *load_data,
                                       SubtexelFeatures *features);

// Creates what the upscalers of one device share. No shader is compiled yet.
SubtexelStatus subtexel_create_pipelines(const struct SubtexelDeviceInfo *info,
                                         struct SubtexelPipelines **pipelines);

// Lets go of the pipelines, which last until their upscalers are destroyed too. Null is ignored.
void subtexel_destroy_pipelines(struct SubtexelPipelines *pipelines);

// What an upscaler with this config would hold, on a device that can run its method.
SubtexelStatus subtexel_query_config(const struct SubtexelConfig *config,
                                     struct SubtexelState *state);

// Creates an upscaler, and allocates its history.
SubtexelStatus subtexel_create_upscaler(const struct SubtexelPipelines *pipelines,
                                        const struct SubtexelConfig *config,
                                        struct SubtexelUpscaler **upscaler);

// Destroys an upscaler, once the GPU has finished its dispatches. Null is ignored.
void subtexel_destroy_upscaler(struct SubtexelUpscaler *upscaler);

// What an upscaler runs and holds now.
SubtexelStatus subtexel_query_upscaler(struct SubtexelUpscaler *upscaler,
                                       struct SubtexelState *state);

// Changes the method from the next dispatch on. Earlier dispatches may still be in flight.
SubtexelStatus subtexel_set_method(struct SubtexelUpscaler *upscaler, SubtexelMethod method);

// Checks a frame and compiles its shaders, so that dispatching one like it does not stall.
SubtexelStatus subtexel_prepare(struct SubtexelUpscaler *upscaler,
                                const struct SubtexelFrame *frame);

// Records one frame, with its barriers, into a command buffer that is outside a render pass.
// Submit an upscaler's dispatches in the order that they were recorded, each once.
SubtexelStatus subtexel_dispatch(struct SubtexelUpscaler *upscaler,
                                 VkCommandBuffer commands,
                                 const struct SubtexelFrame *frame);

// Records the making of a reactive mask. It counts as a dispatch in flight, and not as a frame.
SubtexelStatus subtexel_generate_reactive_mask(struct SubtexelUpscaler *upscaler,
                                               VkCommandBuffer commands,
                                               const struct SubtexelReactiveMask *mask);

// The size to render at in a quality mode.
SubtexelStatus subtexel_query_render_size(SubtexelQuality quality,
                                          VkExtent2D output_size,
                                          VkExtent2D *render_size);

// The jitter and mip bias for a frame, counted from 0. Ask with the method that is running.
SubtexelStatus subtexel_query_sampling(SubtexelMethod method,
                                       uint32_t frame_index,
                                       VkExtent2D render_size,
                                       VkExtent2D output_size,
                                       struct SubtexelSampling *sampling);

// Why this thread's last failed call failed, in UTF-8. The text lasts until the next one fails.
const char *subtexel_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// A frame with no images or sizes, motion in pixels, automatic exposure, and nothing optional.
// It is compiled into your program, so that struct_size is that of the header you built with.
static inline SubtexelFrame subtexel_default_frame(void) {
  SubtexelFrame frame;
  memset(&frame, 0, sizeof frame);
  frame.struct_size = sizeof frame;
  frame.motion_scale[0] = frame.motion_scale[1] = 1.0f;
  frame.pre_exposure = frame.reactive_scale = 1.0f;
  return frame;
}
