//! The structures and numbers of the C API.
//!
//! Enumerations are plain integers, because C may pass any value in them.

use std::ffi::{c_char, c_void};

use ash::vk::{
    AllocationCallbacks as VkAllocationCallbacks, Device as VkDevice, Extent2D as VkExtent2D,
    Format as VkFormat, Image as VkImage, ImageLayout as VkImageLayout,
    ImageUsageFlags as VkImageUsageFlags, ImageView as VkImageView, PFN_vkVoidFunction,
    PhysicalDevice as VkPhysicalDevice, PipelineCache as VkPipelineCache,
};

use crate::SubtexelFeatures;

/// The result of a call. After a failure nothing has changed and nothing was recorded, and
/// `subtexel_last_error` says why.
pub type SubtexelStatus = u32;
/// Success.
pub const SUBTEXEL_OK: SubtexelStatus = 0;
/// A null pointer, or a value, format or size that is not accepted.
pub const SUBTEXEL_ERROR_ARGUMENT: SubtexelStatus = 1;
/// A `struct_size` that this version of the library does not know.
pub const SUBTEXEL_ERROR_STRUCT_SIZE: SubtexelStatus = 2;
/// The device or the loader function lacks something.
pub const SUBTEXEL_ERROR_UNSUPPORTED: SubtexelStatus = 3;
/// Vulkan ran out of host or device memory.
pub const SUBTEXEL_ERROR_OUT_OF_MEMORY: SubtexelStatus = 4;
/// A Vulkan call failed in another way.
pub const SUBTEXEL_ERROR_VULKAN: SubtexelStatus = 5;
/// A fault in the library.
pub const SUBTEXEL_ERROR_INTERNAL: SubtexelStatus = 6;

/// How the picture is rebuilt.
pub type SubtexelMethod = u32;
/// The larger network decides the blend: the best picture.
pub const SUBTEXEL_METHOD_FULL: SubtexelMethod = 0;
/// A network under half that size.
pub const SUBTEXEL_METHOD_LITE: SubtexelMethod = 1;
/// A closed formula.
pub const SUBTEXEL_METHOD_TEMPORAL: SubtexelMethod = 2;
/// From one anti-aliased picture, with no depth, motion or jitter.
pub const SUBTEXEL_METHOD_SPATIAL: SubtexelMethod = 3;

/// The usual presets for the ratio of output size to render size.
pub type SubtexelQuality = u32;
/// Ratio 1.
pub const SUBTEXEL_QUALITY_NATIVE_AA: SubtexelQuality = 0;
/// Ratio 1.5.
pub const SUBTEXEL_QUALITY_QUALITY: SubtexelQuality = 1;
/// Ratio 1.7.
pub const SUBTEXEL_QUALITY_BALANCED: SubtexelQuality = 2;
/// Ratio 2.
pub const SUBTEXEL_QUALITY_PERFORMANCE: SubtexelQuality = 3;
/// Ratio 3.
pub const SUBTEXEL_QUALITY_ULTRA_PERFORMANCE: SubtexelQuality = 4;

/// How depth is stored.
pub type SubtexelDepth = u32;
/// 1 at the near plane, 0 far away.
pub const SUBTEXEL_DEPTH_REVERSED: SubtexelDepth = 0;
/// 0 at the near plane, 1 far away.
pub const SUBTEXEL_DEPTH_STANDARD: SubtexelDepth = 1;
/// Distance from the camera, in any unit.
pub const SUBTEXEL_DEPTH_LINEAR: SubtexelDepth = 2;

/// How colour is encoded, in the input and the output alike.
pub type SubtexelColorSpace = u32;
/// Linear light, HDR or not.
pub const SUBTEXEL_COLOR_SPACE_LINEAR: SubtexelColorSpace = 0;
/// The sRGB curve.
pub const SUBTEXEL_COLOR_SPACE_SRGB: SubtexelColorSpace = 1;
/// The PQ curve.
pub const SUBTEXEL_COLOR_SPACE_PQ: SubtexelColorSpace = 2;

/// Upscale premultiplied alpha too. Otherwise the output's alpha is 1.
pub const SUBTEXEL_CONFIG_ALPHA: u32 = 1 << 0;
/// Motion has one vector per output pixel. `motion_scale` still converts to render pixels.
pub const SUBTEXEL_CONFIG_OUTPUT_SIZE_MOTION: u32 = 1 << 1;
/// Motion was computed from jittered projections.
pub const SUBTEXEL_CONFIG_MOTION_HAS_JITTER: u32 = 1 << 2;

/// Forget the history: after a camera cut, or if an earlier dispatch was never submitted.
pub const SUBTEXEL_FRAME_RESET: u32 = 1 << 0;
/// Sharpen by `sharpness`.
pub const SUBTEXEL_FRAME_SHARPEN: u32 = 1 << 1;

/// Which pixels take their motion from the camera and not from the motion image.
pub type SubtexelCameraMotion = u32;
/// Those at the far plane whose motion is zero.
pub const SUBTEXEL_CAMERA_MOTION_SKY: SubtexelCameraMotion = 0;
/// All whose motion is zero.
pub const SUBTEXEL_CAMERA_MOTION_WHERE_ZERO: SubtexelCameraMotion = 1;
/// None.
pub const SUBTEXEL_CAMERA_MOTION_OFF: SubtexelCameraMotion = 2;

/// What the output shows in place of the picture. The history is not harmed.
pub type SubtexelDebugView = u32;
/// The picture.
pub const SUBTEXEL_DEBUG_VIEW_NONE: SubtexelDebugView = 0;
/// Motion, as the method reads it.
pub const SUBTEXEL_DEBUG_VIEW_MOTION: SubtexelDebugView = 1;
/// Depth.
pub const SUBTEXEL_DEBUG_VIEW_DEPTH: SubtexelDebugView = 2;
/// What has just come into view.
pub const SUBTEXEL_DEBUG_VIEW_DISOCCLUSION: SubtexelDebugView = 3;
/// Each pixel's share of history.
pub const SUBTEXEL_DEBUG_VIEW_BLEND_WEIGHT: SubtexelDebugView = 4;
/// The reactive and transparency masks.
pub const SUBTEXEL_DEBUG_VIEW_MASKS: SubtexelDebugView = 5;
/// How far the moved history is from this frame.
pub const SUBTEXEL_DEBUG_VIEW_REPROJECTION_ERROR: SubtexelDebugView = 6;
/// The jitter of recent frames.
pub const SUBTEXEL_DEBUG_VIEW_JITTER: SubtexelDebugView = 7;

/// What is done to two colours before their difference makes a reactive mask.
pub type SubtexelToneMap = u32;
/// Nothing.
pub const SUBTEXEL_TONE_MAP_NONE: SubtexelToneMap = 0;
/// They are compressed, as HDR needs.
pub const SUBTEXEL_TONE_MAP_APPLY: SubtexelToneMap = 1;
/// They are expanded.
pub const SUBTEXEL_TONE_MAP_UNDO: SubtexelToneMap = 2;

/// Write `binary_value`, and not the difference, where that passes the threshold.
pub const SUBTEXEL_REACTIVE_BINARY: u32 = 1 << 0;
/// Take the largest channel of the difference, and not its length.
pub const SUBTEXEL_REACTIVE_MAX_COMPONENT: u32 = 1 << 1;

/// How much a message matters.
pub type SubtexelLogLevel = u32;
/// A call failed.
pub const SUBTEXEL_LOG_ERROR: SubtexelLogLevel = 0;
/// A call went through, but may not do what was meant.
pub const SUBTEXEL_LOG_WARNING: SubtexelLogLevel = 1;

/// Returns `vkGetInstanceProcAddr(your_instance, name)`.
pub type SubtexelLoadFunction =
    Option<unsafe extern "C" fn(user_data: *mut c_void, name: *const c_char) -> PFN_vkVoidFunction>;

/// Called on the thread of the call that caused the message, which lasts until this returns.
pub type SubtexelLogFunction = Option<
    unsafe extern "C" fn(user_data: *mut c_void, level: SubtexelLogLevel, message: *const c_char),
>;

/// Your device. Zero is a good value for everything after `load_data`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SubtexelDeviceInfo {
    /// `sizeof(SubtexelDeviceInfo)`.
    pub struct_size: u32,
    /// Vulkan 1.1 or later.
    pub device: VkDevice,
    /// The one that the device was made from.
    pub physical_device: VkPhysicalDevice,
    /// Used only during `subtexel_create_pipelines`.
    pub load: SubtexelLoadFunction,
    /// Passed to `load`.
    pub load_data: *mut c_void,
    /// The features that you enabled on the device. No other is used.
    pub features: SubtexelFeatures,
    /// Receives errors and warnings.
    pub log: SubtexelLogFunction,
    /// Passed to `log`.
    pub log_data: *mut c_void,
    /// Used for every pipeline.
    pub pipeline_cache: VkPipelineCache,
    /// Given to Vulkan with every object. The structure is copied.
    pub allocator: *const VkAllocationCallbacks<'static>,
}

/// The settings of one upscaler. Zero is the default of everything after the sizes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SubtexelConfig {
    /// `sizeof(SubtexelConfig)`.
    pub struct_size: u32,
    /// No frame's render size may exceed this.
    pub max_render_size: VkExtent2D,
    /// No frame's output size may exceed this. It sets the memory used.
    pub max_output_size: VkExtent2D,
    /// The method to start with.
    pub method: SubtexelMethod,
    /// How depth is stored.
    pub depth: SubtexelDepth,
    /// How colour is encoded.
    pub color_space: SubtexelColorSpace,
    /// `SUBTEXEL_CONFIG_*` bits.
    pub flags: u32,
    /// The most dispatches of this upscaler that are ever recorded but unfinished, the newest
    /// counted. 0 stands for `SUBTEXEL_DEFAULT_DISPATCHES_IN_FLIGHT`.
    pub dispatches_in_flight: u32,
    /// A model file's bytes, to use in place of the built-in weights of its method. They are copied.
    pub model: *const c_void,
    /// How many there are.
    pub model_size: usize,
}

/// A rectangle of one of your images, whose size is the frame's render or output size.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SubtexelImage {
    /// A 2D image without multisampling, or `VK_NULL_HANDLE` to leave an optional one out.
    pub image: VkImage,
    /// Optional, and saves CPU time: a 2D view of that layer and level, in `format`, of colour or of
    /// depth alone. Otherwise each dispatch makes its own.
    pub view: VkImageView,
    /// The format to view it in: its own, or if it is mutable, a compatible one.
    pub format: VkFormat,
    /// The size of its first mip level.
    pub size: VkExtent2D,
    /// What it was created with. Inputs are sampled; outputs are stored or else drawn to.
    pub usage: VkImageUsageFlags,
    /// Its layout at this point of the command buffer. Only an output's may be undefined.
    pub layout: VkImageLayout,
    /// The layout to leave it in. `VK_IMAGE_LAYOUT_UNDEFINED` stands for `layout`.
    pub final_layout: VkImageLayout,
    /// The rectangle's top left texel.
    pub origin: [u32; 2],
    /// The array layer.
    pub layer: u32,
    /// The mip level.
    pub mip_level: u32,
}

/// Column-major matrices without jitter, into a clip space with y up and depth from 0 to 1.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SubtexelCamera {
    /// From the world to the camera.
    pub view: [f32; 16],
    /// From the camera to clip space. If yours has y down, negate its second row.
    pub projection: [f32; 16],
}

/// How a difference between two colours becomes a reactive mask.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SubtexelReactiveOptions {
    /// Multiplies the difference.
    pub scale: f32,
    /// Smaller differences count as none.
    pub threshold: f32,
    /// See `SUBTEXEL_REACTIVE_BINARY`.
    pub binary_value: f32,
    /// What is done to the colours first.
    pub tone_map: SubtexelToneMap,
    /// `SUBTEXEL_REACTIVE_*` bits.
    pub flags: u32,
}

/// One frame. Start from `subtexel_default_frame()`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SubtexelFrame {
    /// `sizeof(SubtexelFrame)`.
    pub struct_size: u32,
    /// `SUBTEXEL_FRAME_*` bits.
    pub flags: u32,
    /// Jittered colour without anti-aliasing, or for `spatial`, an anti-aliased picture.
    pub color: SubtexelImage,
    /// Depth. `spatial` needs none.
    pub depth: SubtexelImage,
    /// Motion, in red and green. With none, all motion comes from `camera`.
    pub motion: SubtexelImage,
    /// Where the result goes. Nothing outside its rectangle is touched.
    pub output: SubtexelImage,
    /// Optional, 0 to 1 in red: how far to drop the history.
    pub reactive: SubtexelImage,
    /// Optional, 0 to 1 in red: how far to doubt the history where it disagrees.
    pub transparency: SubtexelImage,
    /// Optional: the colour before blended things were drawn, from which a reactive mask is made.
    pub opaque: SubtexelImage,
    /// Optional: the exposure, in one texel's red.
    pub exposure_image: SubtexelImage,
    /// Optional: receives depth at the output size.
    pub output_depth: SubtexelImage,
    /// Optional: receives motion at the output size.
    pub output_motion: SubtexelImage,
    /// The size of the input rectangles. It may change on any frame.
    pub render_size: VkExtent2D,
    /// The size of the output rectangles. It may change on any frame.
    pub output_size: VkExtent2D,
    /// How far the picture was shifted, in render pixels, x right and y down.
    pub jitter: [f32; 2],
    /// `stored motion * motion_scale = previous - current`, in render pixels.
    pub motion_scale: [f32; 2],
    /// The factor that the colour has already been multiplied by.
    pub pre_exposure: f32,
    /// The factor that your tone mapper applies, or 0 to use `exposure_image` or else measure it.
    pub exposure: f32,
    /// From 0 to 1. See `SUBTEXEL_FRAME_SHARPEN`.
    pub sharpness: f32,
    /// Multiplies the reactive mask.
    pub reactive_scale: f32,
    /// Optional: gives motion to pixels that have none.
    pub camera: *const SubtexelCamera,
    /// For `opaque`, or null for the defaults.
    pub reactive_options: *const SubtexelReactiveOptions,
    /// Which pixels `camera` moves.
    pub camera_motion: SubtexelCameraMotion,
    /// What to show in place of the picture.
    pub debug_view: SubtexelDebugView,
}

/// The making of a reactive mask as a step of its own.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SubtexelReactiveMask {
    /// `sizeof(SubtexelReactiveMask)`.
    pub struct_size: u32,
    /// The size of all three rectangles.
    pub size: VkExtent2D,
    /// The colour before blended things were drawn.
    pub opaque: SubtexelImage,
    /// The colour after.
    pub color: SubtexelImage,
    /// Where the mask goes.
    pub output: SubtexelImage,
    /// Null for the defaults.
    pub options: *const SubtexelReactiveOptions,
}

/// What an upscaler runs and holds.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SubtexelState {
    /// In: `sizeof(SubtexelState)`.
    pub struct_size: u32,
    /// The method that is running, which on a small device may not be the one asked for.
    pub method: SubtexelMethod,
    /// GPU memory, before the driver's padding.
    pub total_bytes: u64,
    /// The part that carries nothing from frame to frame.
    pub aliasable_bytes: u64,
}

/// How to render one frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SubtexelSampling {
    /// Shift the picture by this many render pixels, and pass the same in the frame.
    pub jitter: [f32; 2],
    /// Add this to the level of detail of material textures.
    pub mip_bias: f32,
}

/// The `type` of a `SubtexelFfxFeatures`, far from every number of AMD's.
pub const SUBTEXEL_FFX_DESC_TYPE_FEATURES: u64 = 0x5354_584c_0000_0001;

/// Chain this to the descriptors of `ffxCreateContext` to say which features you enabled.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SubtexelFfxFeatures {
    /// `SUBTEXEL_FFX_DESC_TYPE_FEATURES`.
    pub r#type: u64,
    /// The next descriptor, or null.
    pub next: *mut c_void,
    /// No other feature is used.
    pub features: SubtexelFeatures,
}
