//! The jitter sequence, and how a projection carries it.

use crate::mode::area_ratio;

/// How many frames the jitter sequence should run before it repeats: `ceil(8 * ratio²)`.
pub fn jitter_phase_count(render_size: [u32; 2], output_size: [u32; 2]) -> u32 {
    const PHASES_PER_OUTPUT_PIXEL: f64 = 8.0;
    // Render sizes are rounded down, which would lift 3x at 2560x1440 from 72 phases to 73.
    const ROUNDING_SLACK_PHASES: f64 = 0.1;
    let phases = PHASES_PER_OUTPUT_PIXEL * area_ratio(render_size, output_size);
    ((phases - ROUNDING_SLACK_PHASES).ceil() as u32).max(1)
}

/// The jitter for a frame, counted from 0: Halton(2, 3) from index 1, minus 0.5, in render pixels.
pub fn halton_jitter(frame_index: u32, phase_count: u32) -> [f32; 2] {
    let index = frame_index % phase_count.max(1) + 1;
    [2, 3].map(|base| (radical_inverse(index, base) - 0.5) as f32)
}

fn radical_inverse(mut index: u32, base: u32) -> f64 {
    let (mut value, mut digit_weight) = (0.0, 1.0);
    while index > 0 {
        digit_weight /= f64::from(base);
        value += digit_weight * f64::from(index % base);
        index /= base;
    }
    value
}

/// A jitter in y-up clip space.
pub(crate) fn clip_shift([x, y]: [f32; 2], [width, height]: [u32; 2]) -> [f32; 2] {
    [2.0 * x / width as f32, -2.0 * y / height as f32]
}

/// Shifts the picture of any projection (perspective, orthographic, off-axis) by `jitter`.
///
/// `projection` is a list of columns and maps to wgpu's y-up clip space; a view-projection works too.
pub fn jitter_projection(
    projection: [[f32; 4]; 4],
    jitter: [f32; 2],
    render_size: [u32; 2],
) -> [[f32; 4]; 4] {
    let [shift_x, shift_y] = clip_shift(jitter, render_size);
    projection.map(|[x, y, z, w]| [x + shift_x * w, y + shift_y * w, z, w])
}
