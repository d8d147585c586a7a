// Which surfaces a cell holds, and how they moved.
//
// Inner samples that move with the nearest one are the front layer. The cell follows that layer,
// which keeps edges and wires whole. Depth is only ever compared with depth.

struct Layers {
    // The front layer's, toward the last frame, in output pixels.
    motion: vec2f,
    // How fast each inner sample slides against it, in output pixels a frame.
    slides: vec4f,
    // Log2 of the nearest sample's inverse distance, up to a constant.
    nearness: f32,
    // How much nearer that is than the farthest inner sample, in octaves.
    relief: f32,
}

// What the cell that the history comes from was following.
struct Continuity {
    // How far its motion was from this cell's, in output pixels.
    motion_gap: f32,
    // How much nearer it was, in octaves.
    depth_gap: f32,
}

// A surface that was this much nearer, and moved this much otherwise, has uncovered the cell.
const UNCOVERED_DEPTH_GAP = 0.2;
const UNCOVERED_MOTION_GAP = 1.5;
const SAME_LAYER_PIXELS = 0.06;
// Gives a layer a motion even when its only sample has no bilinear weight.
const LEAST_WEIGHT = 1e-3;
const MIN_NEARNESS = 1e-9;
const MAX_DEPTH = 1e30;
const MAX_MOTION_PIXELS = 1e6;

// The surface record: motion and nearness in 21 bits. The fields wrap, as only differences matter.
const FIELD_BITS = vec3u(6u, 6u, 9u);
const FIELD_SHIFTS = vec3u(0u, 6u, 12u);
const MOTION_STEPS_PER_PIXEL = 3.0;
// Motion rounds up from this far under a step, so that a slow drift is told from rest.
const SLOW_STEP = 0.97;
const NEARNESS_STEPS_PER_OCTAVE = 8.0;

// The inner samples' x components, then their y components.
fn load_motion(cell: Cell) -> mat2x4f {
    var columns = cell.columns.yz;
    var rows = cell.rows.yz;
    if flag(OUTPUT_SIZE_MOTION) {
        // The output pixel that each sample fell in.
        let last = frame.output_size - 1;
        columns = min(vec2i((vec2f(columns) + 0.5 - frame.jitter.x) * frame.output_per_render.x), vec2i(last.x));
        rows = min(vec2i((vec2f(rows) + 0.5 - frame.jitter.y) * frame.output_per_render.y), vec2i(last.y));
    }
    let stored = load_channels(motion_input, frame.motion_origin.x + columns, frame.motion_origin.y + rows);
    return mat2x4f(stored[0] * frame.motion_scale.x, stored[1] * frame.motion_scale.y);
}

// `order` is depth, signed so that it grows toward the camera.
fn log_nearness(order: f32) -> f32 {
    if flag(LINEAR_DEPTH) {
        return -log2(clamp(-order, MIN_NEARNESS, 1.0 / MIN_NEARNESS));
    }
    return log2(max(select(1.0 + order, order, frame.depth_sign > 0.0), MIN_NEARNESS));
}

// Each candidate is an order and a motion.
fn nearer(first: vec3f, second: vec3f) -> vec3f {
    return select(first, second, second.x > first.x);
}

// Absolute values up to `limit`. It works on bits, so that NaN becomes the limit too.
fn magnitudes(values: vec4f, limit: f32) -> vec4f {
    return bitcast<vec4f>(min(bitcast<vec4u>(values) & vec4u(0x7fffffffu), vec4u(bitcast<u32>(limit))));
}

fn is_sound(motion: vec2f) -> bool {
    return is_below(abs(motion.x) + abs(motion.y), MAX_MOTION_PIXELS);
}

fn sound_or(motion: vec2f, other: vec2f) -> vec2f {
    return select(other, motion, is_sound(motion));
}

fn find_layers(cell: Cell) -> Layers {
    let motion = load_motion(cell);
    let order = magnitudes(load_inner_red(depth_input, frame.depth_origin, cell), MAX_DEPTH) * frame.depth_sign;

    let samples = transpose(mat3x4f(order, motion[0], motion[1]));
    let nearest = nearer(nearer(samples[0], samples[1]), nearer(samples[2], samples[3]));
    let slides = magnitudes(max(abs(motion[0] - nearest.y), abs(motion[1] - nearest.z)), MAX_MOTION_PIXELS);
    let weights = select(vec4f(0.0), centre_weights(cell) + LEAST_WEIGHT, slides < vec4f(SAME_LAYER_PIXELS));
    let mean = weights * motion / sum(weights) + frame.motion_offset;
    let nearness = log_nearness(nearest.x);
    var layers = Layers(mean, slides, nearness, nearness - log_nearness(-largest(-order)));
    if !is_sound(mean) {
        // Any sample's motion that is not NaN or infinite stands in, or else none.
        let sound = sound_or(samples[0].yz, sound_or(samples[1].yz, sound_or(samples[2].yz, sound_or(samples[3].yz, -frame.motion_offset))));
        layers.motion = sound + frame.motion_offset;
        layers.slides = vec4f(0.0);
    }
    return layers;
}

fn surface_fields(layers: Layers) -> vec3i {
    let motion = vec2i(layers.motion * MOTION_STEPS_PER_PIXEL + select(vec2f(SLOW_STEP), vec2f(-SLOW_STEP), layers.motion < vec2f(0.0)));
    return vec3i(motion, i32(round(layers.nearness * NEARNESS_STEPS_PER_OCTAVE)));
}

fn pack_surface(layers: Layers) -> u32 {
    let fields = (bitcast<vec3u>(surface_fields(layers)) & ((vec3u(1u) << FIELD_BITS) - 1u)) << FIELD_SHIFTS;
    return fields.x | fields.y | fields.z;
}

fn compare_surface(record: u32, layers: Layers) -> Continuity {
    let difference = bitcast<vec3i>(vec3u(record) >> FIELD_SHIFTS) - surface_fields(layers);
    // Shifting up and back takes each difference modulo its field's width.
    let unused_bits = 32u - FIELD_BITS;
    let gap = vec3f((difference << unused_bits) >> unused_bits);
    return Continuity(longer_axis(gap.xy) / MOTION_STEPS_PER_PIXEL, gap.z / NEARNESS_STEPS_PER_OCTAVE);
}

fn is_uncovered(continuity: Continuity) -> bool {
    return (continuity.depth_gap > UNCOVERED_DEPTH_GAP) & (continuity.motion_gap > UNCOVERED_MOTION_GAP);
}
