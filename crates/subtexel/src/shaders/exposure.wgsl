// Measures the exposure that brings the frame's geometric mean to middle grey.
//
// It reads a sparse grid in one workgroup and keeps no state. The result only sets how dark a
// difference must be to be ignored, so a few per cent of noise does no harm.

const THREADS = WORKGROUP.x * WORKGROUP.y;
const MIDDLE_GREY = 0.18;
// Darker samples are empty sky or clear background, and say nothing about the lit scene.
const BLACK = 1e-7;
// In whole steps, a scene that is brighter by a power of two gets the very same decisions.
const STEPS_PER_OCTAVE = 16.0;

// Per thread: the sum of log2 luma, and the number of samples in it.
var<workgroup> sums: array<vec2f, THREADS>;

fn log_luma(grid: vec2u) -> vec2f {
    let texel = vec2i((2u * grid + 1u) * vec2u(frame.render_size) / (4u * WORKGROUP));
    let stored = finite(textureLoad(color_input, frame.color_origin + texel, 0));
    let light = luma(vec4f(decode(stored.rgb, frame.input_transfer), stored.a));
    return select(vec2f(0.0), vec2f(log2(max(light, BLACK)), 1.0), light > BLACK);
}

@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn exposure(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) index: u32) {
    let grid = 2u * id.xy;
    sums[index] = log_luma(grid) + log_luma(grid + vec2u(1, 0)) + log_luma(grid + vec2u(0, 1)) + log_luma(grid + 1u);
    for (var stride = THREADS / 4u; stride > 0u; stride /= 4u) {
        workgroupBarrier();
        if index < stride {
            sums[index] += sums[index + stride] + sums[index + 2u * stride] + sums[index + 3u * stride];
        }
    }
    if index == 0u {
        let mean = sums[0].x / max(sums[0].y, 1.0);
        let steps = i32(round(-mean * STEPS_PER_OCTAVE));
        textureStore(new_exposure, vec2i(0), vec4f(ldexp(MIDDLE_GREY * exp2(f32(steps & 15) / STEPS_PER_OCTAVE), steps >> 4)));
    }
}
