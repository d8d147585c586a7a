//! What the library needs of an adapter and of the caller's textures.

use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use crate::{
    Error, Method,
    error::require,
    executor, model,
    shaders::{self, Arithmetic},
};

/// The part that one of the caller's textures plays in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// [`Frame::color`](crate::Frame::color).
    Color,
    /// [`Frame::depth`](crate::Frame::depth).
    Depth,
    /// [`Frame::motion`](crate::Frame::motion).
    Motion,
    /// [`Frame::reactive`](crate::Frame::reactive).
    Reactive,
    /// [`Frame::transparency`](crate::Frame::transparency).
    Transparency,
    /// [`Exposure::Texture`](crate::Exposure::Texture).
    Exposure,
    /// [`Frame::output`](crate::Frame::output).
    Output,
}

const COLOR_FORMATS: &[Format] = &[
    Format::Rgba16Float,
    Format::Rgba32Float,
    Format::Rg11b10Ufloat,
    Format::Rgb10a2Unorm,
    Format::Rgba8Unorm,
    Format::Rgba8UnormSrgb,
    Format::Bgra8Unorm,
    Format::Bgra8UnormSrgb,
];
const DEPTH_FORMATS: &[Format] = &[
    Format::Depth32Float,
    Format::Depth32FloatStencil8,
    Format::Depth24Plus,
    Format::Depth24PlusStencil8,
    Format::Depth16Unorm,
    Format::R32Float,
    Format::R16Float,
    Format::R16Unorm,
];
const MOTION_FORMATS: &[Format] = &[
    Format::Rg16Float,
    Format::Rg32Float,
    Format::Rg16Snorm,
    Format::Rgba16Float,
    Format::Rgba32Float,
];
const MASK_FORMATS: &[Format] = &[
    Format::R8Unorm,
    Format::R16Float,
    Format::R32Float,
    Format::Rg8Unorm,
    Format::Rgba8Unorm,
    Format::Rgba16Float,
    Format::Rgba32Float,
];
const EXPOSURE_FORMATS: &[Format] = &[
    Format::R32Float,
    Format::R16Float,
    Format::Rg32Float,
    Format::Rg16Float,
    Format::Rgba16Float,
    Format::Rgba32Float,
];

impl Role {
    /// Every role, the output last.
    pub const ALL: [Self; 7] = [
        Self::Color,
        Self::Depth,
        Self::Motion,
        Self::Reactive,
        Self::Transparency,
        Self::Exposure,
        Self::Output,
    ];

    /// The name of the field in [`Frame`](crate::Frame), as errors give it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Color => "color",
            Self::Depth => "depth",
            Self::Motion => "motion",
            Self::Reactive => "reactive",
            Self::Transparency => "transparency",
            Self::Exposure => "exposure",
            Self::Output => "output",
        }
    }

    /// The formats accepted, the recommended one first.
    pub const fn formats(self) -> &'static [Format] {
        match self {
            Self::Color | Self::Output => COLOR_FORMATS,
            Self::Depth => DEPTH_FORMATS,
            Self::Motion => MOTION_FORMATS,
            Self::Reactive | Self::Transparency => MASK_FORMATS,
            Self::Exposure => EXPOSURE_FORMATS,
        }
    }

    /// The texture needs any one of these usages. The first is the fastest.
    pub const fn usages(self) -> &'static [Usages] {
        match self {
            Self::Output => &[Usages::STORAGE_BINDING, Usages::RENDER_ATTACHMENT],
            _ => &[Usages::TEXTURE_BINDING],
        }
    }
}

/// Says why an adapter cannot run the library. WebGPU's default limits are enough.
pub fn check_support(adapter: &wgpu::Adapter) -> Result<(), Error> {
    check_limits(&adapter.limits())
}

/// The adapter's optional features that make upscaling faster. None is required.
///
/// Cooperative matrices are among them, so the device needs `ExperimentalFeatures::enabled()`.
pub fn preferred_features(adapter: &wgpu::Adapter) -> wgpu::Features {
    // These let more output formats be storage textures, which saves a pass.
    let wanted = wgpu::Features::BGRA8UNORM_STORAGE
        | wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES;
    // A software adapter's matrices are emulated, and slower than its integers.
    let is_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
    let matrices = executor::matrix_support(adapter).filter(|_| !is_software);
    (adapter.features() & wanted)
        | matrices.map_or(wgpu::Features::empty(), |(_, features)| features)
}

/// What a method needs beyond [`check_limits`].
pub(crate) fn check_method(method: Method, limits: &wgpu::Limits) -> Result<(), Error> {
    let needed =
        model::widths(method).map_or(0, |widths| Arithmetic::Int8.weight_bytes(widths)) as u64;
    let got = limits.max_uniform_buffer_binding_size;
    require!(
        got >= needed,
        "device",
        "a max_uniform_buffer_binding_size of at least {needed}",
        "{got}"
    );
    Ok(())
}

pub(crate) fn check_limits(limits: &wgpu::Limits) -> Result<(), Error> {
    for (name, got, needed) in [
        (
            "max_compute_invocations_per_workgroup",
            limits.max_compute_invocations_per_workgroup,
            shaders::MAX_WORKGROUP_THREADS,
        ),
        (
            "max_storage_textures_per_shader_stage",
            limits.max_storage_textures_per_shader_stage,
            4,
        ),
        (
            "max_sampled_textures_per_shader_stage",
            limits.max_sampled_textures_per_shader_stage,
            16,
        ),
    ] {
        require!(
            got >= needed,
            "device",
            "a {name} of at least {needed}",
            "{got}"
        );
    }
    Ok(())
}
