//! The upscaler's descriptors.

use std::ffi::c_void;

use super::{
    CBool, FfxApiDimensions2D, FfxApiEffectMemoryUsage, FfxApiFloatCoords2D, FfxApiResource,
    ffxApiHeader, ffxApiMessage,
};

/// Colour may exceed 1, as it always may here.
pub const FFX_UPSCALE_ENABLE_HIGH_DYNAMIC_RANGE: u32 = 1 << 0;
/// Motion has one vector per output pixel, and is scaled to output pixels.
pub const FFX_UPSCALE_ENABLE_DISPLAY_RESOLUTION_MOTION_VECTORS: u32 = 1 << 1;
/// Motion has the jitter in it.
pub const FFX_UPSCALE_ENABLE_MOTION_VECTORS_JITTER_CANCELLATION: u32 = 1 << 2;
/// Depth is 1 at the near plane.
pub const FFX_UPSCALE_ENABLE_DEPTH_INVERTED: u32 = 1 << 3;
/// There is no far plane, as there need never be here.
pub const FFX_UPSCALE_ENABLE_DEPTH_INFINITE: u32 = 1 << 4;
/// Exposure is measured from the colour.
pub const FFX_UPSCALE_ENABLE_AUTO_EXPOSURE: u32 = 1 << 5;
/// The render size changes, as it always may here.
pub const FFX_UPSCALE_ENABLE_DYNAMIC_RESOLUTION: u32 = 1 << 6;
/// Likely mistakes are reported as warnings.
pub const FFX_UPSCALE_ENABLE_DEBUG_CHECKING: u32 = 1 << 7;
/// Colour has the sRGB curve, unless a dispatch names another.
pub const FFX_UPSCALE_ENABLE_NON_LINEAR_COLORSPACE: u32 = 1 << 8;
/// Dispatches may ask for the debug view, as they always may here.
pub const FFX_UPSCALE_ENABLE_DEBUG_VISUALIZATION: u32 = 1 << 9;

/// The type of `ffxCreateContextDescUpscale`.
pub const FFX_API_CREATE_CONTEXT_DESC_TYPE_UPSCALE: u64 = 0x1_0000;

/// Creates an upscaler.
#[repr(C)]
pub struct ffxCreateContextDescUpscale {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// `FFX_UPSCALE_ENABLE_*`.
    pub flags: u32,
    /// No render size may exceed this.
    pub maxRenderSize: FfxApiDimensions2D,
    /// No output size may exceed this.
    pub maxUpscaleSize: FfxApiDimensions2D,
    /// May be null.
    pub fpMessage: ffxApiMessage,
}

/// The type of `ffxCreateContextDescUpscaleVersion`.
pub const FFX_API_CREATE_CONTEXT_DESC_TYPE_UPSCALE_VERSION: u64 = 0x1_000b;

/// Chained to say which API the caller was built for.
#[repr(C)]
pub struct ffxCreateContextDescUpscaleVersion {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// `major << 22 | minor << 12 | patch`.
    pub version: u32,
}

/// The output shows what the upscaler sees.
pub const FFX_UPSCALE_FLAG_DRAW_DEBUG_VIEW: u32 = 1 << 0;
/// Colour has the sRGB curve.
pub const FFX_UPSCALE_FLAG_NON_LINEAR_COLOR_SRGB: u32 = 1 << 1;
/// Colour has the PQ curve.
pub const FFX_UPSCALE_FLAG_NON_LINEAR_COLOR_PQ: u32 = 1 << 2;

/// The type of `ffxDispatchDescUpscale`.
pub const FFX_API_DISPATCH_DESC_TYPE_UPSCALE: u64 = 0x1_0001;

/// Upscales one frame.
#[repr(C)]
pub struct ffxDispatchDescUpscale {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// A `VkCommandBuffer` that is recording, outside a render pass.
    pub commandList: *mut c_void,
    /// Jittered colour.
    pub color: FfxApiResource,
    /// Device depth.
    pub depth: FfxApiResource,
    /// Previous minus current position.
    pub motionVectors: FfxApiResource,
    /// Optional: one texel.
    pub exposure: FfxApiResource,
    /// Optional: how far to drop the history.
    pub reactive: FfxApiResource,
    /// Optional: how far to doubt the history.
    pub transparencyAndComposition: FfxApiResource,
    /// A storage image.
    pub output: FfxApiResource,
    /// How far the picture was shifted, in render pixels.
    pub jitterOffset: FfxApiFloatCoords2D,
    /// Brings stored motion to pixels.
    pub motionVectorScale: FfxApiFloatCoords2D,
    /// The size of the inputs.
    pub renderSize: FfxApiDimensions2D,
    /// The size of the output, or 0 for the largest.
    pub upscaleSize: FfxApiDimensions2D,
    /// Whether to sharpen.
    pub enableSharpening: CBool,
    /// From 0 to 1.
    pub sharpness: f32,
    /// Not used.
    pub frameTimeDelta: f32,
    /// The factor already in the colour.
    pub preExposure: f32,
    /// Forget the history.
    pub reset: CBool,
    /// Not used.
    pub cameraNear: f32,
    /// Not used.
    pub cameraFar: f32,
    /// Not used.
    pub cameraFovAngleVertical: f32,
    /// Not used.
    pub viewSpaceToMetersFactor: f32,
    /// `FFX_UPSCALE_FLAG_*`.
    pub flags: u32,
}

/// Compress both pictures before comparing them.
pub const FFX_UPSCALE_AUTOREACTIVEFLAGS_APPLY_TONEMAP: u32 = 1 << 0;
/// Expand both pictures before comparing them.
pub const FFX_UPSCALE_AUTOREACTIVEFLAGS_APPLY_INVERSETONEMAP: u32 = 1 << 1;
/// Write 0 or `binaryValue`.
pub const FFX_UPSCALE_AUTOREACTIVEFLAGS_APPLY_THRESHOLD: u32 = 1 << 2;
/// Take the largest channel of the difference, not its length.
pub const FFX_UPSCALE_AUTOREACTIVEFLAGS_USE_COMPONENTS_MAX: u32 = 1 << 3;

/// The type of `ffxDispatchDescUpscaleGenerateReactiveMask`.
pub const FFX_API_DISPATCH_DESC_TYPE_UPSCALE_GENERATEREACTIVEMASK: u64 = 0x1_0006;

/// Makes a reactive mask from the colour before and after blending.
#[repr(C)]
pub struct ffxDispatchDescUpscaleGenerateReactiveMask {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// A `VkCommandBuffer` that is recording, outside a render pass.
    pub commandList: *mut c_void,
    /// Before.
    pub colorOpaqueOnly: FfxApiResource,
    /// After.
    pub colorPreUpscale: FfxApiResource,
    /// A storage image.
    pub outReactive: FfxApiResource,
    /// The size of all three.
    pub renderSize: FfxApiDimensions2D,
    /// Multiplies the difference.
    pub scale: f32,
    /// Smaller differences count as 0.
    pub cutoffThreshold: f32,
    /// Written for the others.
    pub binaryValue: f32,
    /// `FFX_UPSCALE_AUTOREACTIVEFLAGS_*`.
    pub flags: u32,
}

/// Accepted, with no effect.
pub const FFX_API_CONFIGURE_UPSCALE_KEY_FVELOCITYFACTOR: u64 = 0;
/// Multiplies the reactive mask.
pub const FFX_API_CONFIGURE_UPSCALE_KEY_FREACTIVENESSSCALE: u64 = 1;
/// Accepted, with no effect.
pub const FFX_API_CONFIGURE_UPSCALE_KEY_FSHADINGCHANGESCALE: u64 = 2;
/// Accepted, with no effect.
pub const FFX_API_CONFIGURE_UPSCALE_KEY_FACCUMULATIONADDEDPERFRAME: u64 = 3;
/// Accepted, with no effect.
pub const FFX_API_CONFIGURE_UPSCALE_KEY_FMINDISOCCLUSIONACCUMULATION: u64 = 4;

/// The type of `ffxConfigureDescUpscaleKeyValue`.
pub const FFX_API_CONFIGURE_DESC_TYPE_UPSCALE_KEYVALUE: u64 = 0x1_0007;

/// Sets one tuning value.
#[repr(C)]
pub struct ffxConfigureDescUpscaleKeyValue {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// One of `FFX_API_CONFIGURE_UPSCALE_KEY_*`.
    pub key: u64,
    /// Not used.
    pub u64: u64,
    /// Points to a `float`, or is null for the default.
    pub ptr: *mut c_void,
}

/// Ratio 1.
pub const FFX_UPSCALE_QUALITY_MODE_NATIVEAA: u32 = 0;
/// Ratio 1.5.
pub const FFX_UPSCALE_QUALITY_MODE_QUALITY: u32 = 1;
/// Ratio 1.7.
pub const FFX_UPSCALE_QUALITY_MODE_BALANCED: u32 = 2;
/// Ratio 2.
pub const FFX_UPSCALE_QUALITY_MODE_PERFORMANCE: u32 = 3;
/// Ratio 3.
pub const FFX_UPSCALE_QUALITY_MODE_ULTRA_PERFORMANCE: u32 = 4;

/// The type of `ffxQueryDescUpscaleGetUpscaleRatioFromQualityMode`.
pub const FFX_API_QUERY_DESC_TYPE_UPSCALE_GETUPSCALERATIOFROMQUALITYMODE: u64 = 0x1_0002;

/// Asks for a quality mode's ratio.
#[repr(C)]
pub struct ffxQueryDescUpscaleGetUpscaleRatioFromQualityMode {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// One of `FFX_UPSCALE_QUALITY_MODE_*`.
    pub qualityMode: u32,
    /// Out.
    pub pOutUpscaleRatio: *mut f32,
}

/// The type of `ffxQueryDescUpscaleGetRenderResolutionFromQualityMode`.
pub const FFX_API_QUERY_DESC_TYPE_UPSCALE_GETRENDERRESOLUTIONFROMQUALITYMODE: u64 = 0x1_0003;

/// Asks for a quality mode's render size.
#[repr(C)]
pub struct ffxQueryDescUpscaleGetRenderResolutionFromQualityMode {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// Of the output.
    pub displayWidth: u32,
    /// Of the output.
    pub displayHeight: u32,
    /// One of `FFX_UPSCALE_QUALITY_MODE_*`.
    pub qualityMode: u32,
    /// Out.
    pub pOutRenderWidth: *mut u32,
    /// Out.
    pub pOutRenderHeight: *mut u32,
}

/// The type of `ffxQueryDescUpscaleGetJitterPhaseCount`.
pub const FFX_API_QUERY_DESC_TYPE_UPSCALE_GETJITTERPHASECOUNT: u64 = 0x1_0004;

/// Asks for the length of the jitter sequence.
#[repr(C)]
pub struct ffxQueryDescUpscaleGetJitterPhaseCount {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// Of the inputs.
    pub renderWidth: u32,
    /// Of the output.
    pub displayWidth: u32,
    /// Out.
    pub pOutPhaseCount: *mut i32,
}

/// The type of `ffxQueryDescUpscaleGetJitterOffset`.
pub const FFX_API_QUERY_DESC_TYPE_UPSCALE_GETJITTEROFFSET: u64 = 0x1_0005;

/// Asks for a frame's jitter.
#[repr(C)]
pub struct ffxQueryDescUpscaleGetJitterOffset {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// The frame, from 0.
    pub index: i32,
    /// The length of the sequence.
    pub phaseCount: i32,
    /// Out.
    pub pOutX: *mut f32,
    /// Out.
    pub pOutY: *mut f32,
}

/// The type of `ffxQueryDescUpscaleGetGPUMemoryUsage`.
pub const FFX_API_QUERY_DESC_TYPE_UPSCALE_GPU_MEMORY_USAGE: u64 = 0x1_0008;

/// Asks what a context holds.
#[repr(C)]
pub struct ffxQueryDescUpscaleGetGPUMemoryUsage {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// Out.
    pub gpuMemoryUsageUpscaler: *mut FfxApiEffectMemoryUsage,
}

/// The type of `ffxQueryDescUpscaleGetGPUMemoryUsageV2`.
pub const FFX_API_QUERY_DESC_TYPE_UPSCALE_GPU_MEMORY_USAGE_V2: u64 = 0x1_0009;

/// Asks what a context would hold.
#[repr(C)]
pub struct ffxQueryDescUpscaleGetGPUMemoryUsageV2 {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// Not used.
    pub device: *mut c_void,
    /// No render size may exceed this.
    pub maxRenderSize: FfxApiDimensions2D,
    /// No output size may exceed this.
    pub maxUpscaleSize: FfxApiDimensions2D,
    /// `FFX_UPSCALE_ENABLE_*`.
    pub flags: u32,
    /// Out.
    pub gpuMemoryUsageUpscaler: *mut FfxApiEffectMemoryUsage,
}

/// Colour.
pub const FFX_API_QUERY_RESOURCE_INPUT_COLOR: u64 = 1 << 0;
/// Depth.
pub const FFX_API_QUERY_RESOURCE_INPUT_DEPTH: u64 = 1 << 1;
/// Motion.
pub const FFX_API_QUERY_RESOURCE_INPUT_MV: u64 = 1 << 2;
/// The exposure texel.
pub const FFX_API_QUERY_RESOURCE_INPUT_EXPOSURE: u64 = 1 << 3;
/// The reactive mask.
pub const FFX_API_QUERY_RESOURCE_INPUT_REACTIVEMASK: u64 = 1 << 4;
/// The transparency mask.
pub const FFX_API_QUERY_RESOURCE_INPUT_TRANSPARENCYCOMPOSITION: u64 = 1 << 5;

/// The type of `ffxQueryDescUpscaleGetResourceRequirements`.
pub const FFX_API_QUERY_DESC_TYPE_UPSCALE_GET_RESOURCE_REQUIREMENTS: u64 = 0x1_000a;

/// Asks which inputs are read.
#[repr(C)]
pub struct ffxQueryDescUpscaleGetResourceRequirements {
    /// The type, and the next descriptor.
    pub header: ffxApiHeader,
    /// Out: `FFX_API_QUERY_RESOURCE_INPUT_*` that must be given.
    pub required_resources: u64,
    /// Out: those that are used if given.
    pub optional_resources: u64,
}
