//! The uniform block that every pass of a frame reads.

use super::{Job, Owned};
use crate::{ColorSpace, Config, DepthMode, MotionSize, Role};

/// The curve that a shader must undo on load, or apply on store. See `color.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transfer {
    None,
    Srgb,
    Pq,
}

impl Transfer {
    pub fn new(color_space: ColorSpace, converted_by_gpu: bool) -> Self {
        match color_space {
            ColorSpace::Srgb if !converted_by_gpu => Self::Srgb,
            ColorSpace::Pq => Self::Pq,
            _ => Self::None,
        }
    }
}

/// Declares the Rust struct and its WGSL twin from one list of fields.
macro_rules! uniform_block {
    ($($(#[$doc:meta])* $name:ident: $rust:ty = $wgsl:literal,)*) => {
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct Constants { $($(#[$doc])* $name: $rust,)* }

        impl Constants {
            pub const WGSL: &str = concat!(
                "struct Constants {\n", $("    ", stringify!($name), ": ", $wgsl, ",\n",)* "}\n"
            );
            #[cfg(test)]
            pub const OFFSETS: &[usize] = &[$(std::mem::offset_of!(Self, $name)),*];
        }
    };
}

uniform_block! {
    render_size: [u32; 2] = "vec2i",
    output_size: [u32; 2] = "vec2i",
    color_origin: [u32; 2] = "vec2i",
    depth_origin: [u32; 2] = "vec2i",
    motion_origin: [u32; 2] = "vec2i",
    reactive_origin: [u32; 2] = "vec2i",
    transparency_origin: [u32; 2] = "vec2i",
    exposure_origin: [u32; 2] = "vec2i",
    output_origin: [u32; 2] = "vec2i",
    /// Where the picture to sharpen starts.
    source_origin: [u32; 2] = "vec2i",
    jitter: [f32; 2] = "vec2f",
    output_per_render: [f32; 2] = "vec2f",
    render_per_output: [f32; 2] = "vec2f",
    /// `stored * motion_scale + motion_offset` is jitter-free motion in output pixels.
    motion_scale: [f32; 2] = "vec2f",
    motion_offset: [f32; 2] = "vec2f",
    /// The last frame's output size: the part of the history that holds a picture.
    history_size: [f32; 2] = "vec2f",
    history_per_output: [f32; 2] = "vec2f",
    history_uv_per_texel: [f32; 2] = "vec2f",
    /// Brings the history to this frame's pre-exposure.
    history_gain: f32 = "f32",
    /// Multiplies the exposure texel or, with none, is the exposure. Pre-exposure is divided out.
    exposure: f32 = "f32",
    /// 1 when greater depth is nearer, otherwise -1.
    depth_sign: f32 = "f32",
    sharpness: f32 = "f32",
    /// The `Transfer`s of the colour input, the picture to sharpen and the output.
    input_transfer: u32 = "u32",
    source_transfer: u32 = "u32",
    output_transfer: u32 = "u32",
    flags: u32 = "u32",
}

const RESET: u32 = 1 << 0;
const HAS_REACTIVE: u32 = 1 << 1;
const HAS_TRANSPARENCY: u32 = 1 << 2;
const HAS_EXPOSURE_TEXEL: u32 = 1 << 3;
const OUTPUT_SIZE_MOTION: u32 = 1 << 4;
const LINEAR_DEPTH: u32 = 1 << 5;
const WRITE_OUTPUT: u32 = 1 << 6;
const KEEP_ALPHA: u32 = 1 << 7;
const NEW_METHOD: u32 = 1 << 8;

impl Constants {
    /// The bits of `flags`, by their names in WGSL.
    pub const FLAGS: [(&str, u32); 9] = [
        ("RESET", RESET),
        ("HAS_REACTIVE", HAS_REACTIVE),
        ("HAS_TRANSPARENCY", HAS_TRANSPARENCY),
        ("HAS_EXPOSURE_TEXEL", HAS_EXPOSURE_TEXEL),
        ("OUTPUT_SIZE_MOTION", OUTPUT_SIZE_MOTION),
        ("LINEAR_DEPTH", LINEAR_DEPTH),
        ("WRITE_OUTPUT", WRITE_OUTPUT),
        ("KEEP_ALPHA", KEEP_ALPHA),
        ("NEW_METHOD", NEW_METHOD),
    ];

    pub fn for_upscale(config: &Config, job: &Job, previous: Option<&Job>) -> Self {
        let previous = previous.filter(|_| !job.reset);
        let flags = [
            (RESET, previous.is_none()),
            (HAS_REACTIVE, job.origin(Role::Reactive).is_some()),
            (HAS_TRANSPARENCY, job.origin(Role::Transparency).is_some()),
            (HAS_EXPOSURE_TEXEL, job.exposure.is_none()),
            (OUTPUT_SIZE_MOTION, config.motion_size == MotionSize::Output),
            (LINEAR_DEPTH, config.depth == DepthMode::Linear),
            (WRITE_OUTPUT, job.writes_directly()),
            (KEEP_ALPHA, config.alpha),
            (
                NEW_METHOD,
                previous.is_some_and(|previous| previous.method != job.method),
            ),
        ];
        let previous = previous.unwrap_or(job);
        let origin = |role| job.origin(role).unwrap_or_default();
        let output_per_render = quotient(job.output_size, job.render_size);
        let output_per_previous_render = quotient(job.output_size, previous.render_size);
        let jitter_in_motion = |axis: usize| {
            previous.jitter[axis] * output_per_previous_render[axis]
                - job.jitter[axis] * output_per_render[axis]
        };
        Self {
            render_size: job.render_size,
            output_size: job.output_size,
            color_origin: origin(Role::Color),
            depth_origin: origin(Role::Depth),
            motion_origin: origin(Role::Motion),
            reactive_origin: origin(Role::Reactive),
            transparency_origin: origin(Role::Transparency),
            exposure_origin: origin(Role::Exposure),
            output_origin: origin(Role::Output),
            source_origin: [0, 0],
            jitter: job.jitter,
            output_per_render,
            render_per_output: quotient(job.render_size, job.output_size),
            motion_scale: [0, 1].map(|axis| job.motion_scale[axis] * output_per_render[axis]),
            motion_offset: [0, 1].map(|axis| {
                if config.motion_has_jitter {
                    -jitter_in_motion(axis)
                } else {
                    0.0
                }
            }),
            history_size: previous.output_size.map(|side| side as f32),
            history_per_output: quotient(previous.output_size, job.output_size),
            history_uv_per_texel: quotient([1, 1], Owned::History(0).layout(config).size),
            history_gain: (job.pre_exposure / previous.pre_exposure).min(MAX_HISTORY_GAIN),
            // A measured exposure already applies to the colour as it is stored.
            exposure: if job.measures_exposure() {
                1.0
            } else {
                job.exposure.unwrap_or(1.0) / job.pre_exposure
            },
            depth_sign: if config.depth == DepthMode::Reversed {
                1.0
            } else {
                -1.0
            },
            sharpness: job.sharpness.unwrap_or(0.0),
            input_transfer: job.input_transfer as u32,
            source_transfer: Transfer::None as u32,
            output_transfer: job.output_transfer as u32,
            flags: flags
                .iter()
                .filter(|(_, set)| *set)
                .map(|(bit, _)| bit)
                .sum(),
        }
    }

    /// For sharpening alone. Each side is an origin and a transfer curve.
    pub fn for_sharpen(
        size: [u32; 2],
        source: ([u32; 2], Transfer),
        output: ([u32; 2], Transfer),
        sharpness: f32,
    ) -> Self {
        Self {
            output_size: size,
            source_origin: source.0,
            source_transfer: source.1 as u32,
            output_origin: output.0,
            output_transfer: output.1 as u32,
            sharpness,
            flags: KEEP_ALPHA,
            ..Self::default()
        }
    }
}

/// Keeps the rescaled history, and squares of it, finite whatever the pre-exposure does.
const MAX_HISTORY_GAIN: f32 = 1e6;

fn quotient(numerator: [u32; 2], denominator: [u32; 2]) -> [f32; 2] {
    [0, 1].map(|axis| numerator[axis] as f32 / denominator[axis] as f32)
}
