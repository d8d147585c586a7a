//! What is fixed when an upscaler is created.

use crate::{Method, backend::Owned, executor::FIRST_SLOTS_BYTES, plan::watch};

/// How the depth input is stored. No camera data is needed, and far planes may be infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DepthMode {
    /// 0 at the near plane, 1 far away.
    Standard,
    /// 1 at the near plane, 0 far away.
    #[default]
    Reversed,
    /// Distance from the camera, in any unit.
    Linear,
}

/// How colour is encoded in the input and output textures.
///
/// A texture with an `Srgb` format is converted by the GPU and never a second time, so it goes
/// with `Linear` and `Srgb` alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ColorSpace {
    /// Linear light, HDR or not. Negative values (scRGB) are kept.
    #[default]
    Linear,
    /// The sRGB transfer curve.
    Srgb,
    /// The PQ transfer curve (SMPTE ST 2084). Exposure sees 100 nits as 1.
    Pq,
}

/// The size of the motion texture's rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MotionSize {
    /// One vector per render pixel.
    #[default]
    Render,
    /// One vector per output pixel. `motion_scale` still converts to render pixels.
    Output,
}

/// The settings of one [`Upscaler`](crate::Upscaler). Start from [`Config::new`].
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// No frame's render size may exceed this.
    pub max_render_size: [u32; 2],
    /// No frame's output size may exceed this. It sets the memory used.
    pub max_output_size: [u32; 2],
    /// The method to start with.
    pub method: Method,
    /// How depth is stored.
    pub depth: DepthMode,
    /// How colour is encoded.
    pub color_space: ColorSpace,
    /// Upscale premultiplied alpha too. Otherwise input alpha is ignored and output alpha is 1.
    pub alpha: bool,
    /// The size of the motion input.
    pub motion_size: MotionSize,
    /// Motion was computed from jittered projections, so the jitter must be taken out.
    pub motion_has_jitter: bool,
}

/// GPU memory held by an upscaler, before the driver's padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// Every texture and buffer.
    pub total_bytes: u64,
    /// The part that carries nothing from frame to frame, and so could share memory.
    pub aliasable_bytes: u64,
}

impl Config {
    /// The default method, on opaque linear colour, reversed depth and jitter-free render-size motion.
    pub fn new(max_render_size: [u32; 2], max_output_size: [u32; 2]) -> Self {
        Self {
            max_render_size,
            max_output_size,
            method: Method::default(),
            depth: DepthMode::default(),
            color_space: ColorSpace::default(),
            alpha: false,
            motion_size: MotionSize::default(),
            motion_has_jitter: false,
        }
    }

    /// The memory that an upscaler with these settings holds when it is created.
    ///
    /// Camera motion, a generated mask and debug views each add a texture when first used, as does
    /// sharpening or drawing the result of `spatial`.
    pub fn memory(&self) -> Memory {
        let mut memory = Memory::of(self, |owned| owned.is_standing(self.method));
        memory.total_bytes = memory.total_bytes.saturating_add(FIRST_SLOTS_BYTES);
        memory
    }
}

impl Memory {
    /// That of the buffer, and of the textures which are held.
    pub(crate) fn of(config: &Config, is_held: impl Fn(Owned) -> bool) -> Self {
        let bytes = |counts: &dyn Fn(Owned) -> bool| {
            let held = Owned::ALL
                .into_iter()
                .filter(|&owned| is_held(owned) && counts(owned));
            held.fold(0, |total, owned| {
                owned.layout(config).bytes().saturating_add(total)
            })
        };
        Self {
            total_bytes: bytes(&|_| true).saturating_add(watch::buffer_bytes(config).unwrap_or(0)),
            aliasable_bytes: bytes(&Owned::is_scratch),
        }
    }
}
