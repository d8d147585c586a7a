// Which surfaces a cell holds, and how they moved.
//
// Samples that move with the nearest one are the front layer, and the rest are the back. The cell
// follows the front layer wherever that covers a fair part of it, which keeps edges and wires
// whole without dragging a wide band of background along. Depth is only ever compared with depth.

struct Layers {
    // Toward the last frame, in output pixels. They are equal when there is only one layer.
    motion: vec2f,
    other_motion: vec2f,
    has_other: bool,
    follows_front: bool,
    // 1 for samples on the followed layer.
    followed: Grid,
    // Log2 of the followed layer's inverse distance, up to a constant.
    nearness: f32,
}

// What the cell that the history comes from was following.
struct Continuity {
    // How far its motion was from this cell's, in output pixels.
    motion_gap: f32,
    // How much nearer it was, in octaves.
    depth_gap: f32,
}

const SAME_LAYER_PIXELS = 0.4;
const FRONT_COVERAGE = 0.25;
// Gives the outer samples a say when a layer has none nearer the centre.
const OUTER_WEIGHT = 1e-3;
const MIN_NEARNESS = 1e-9;
const FAR_OFF = 1e30;

// The surface record: two wrapping 8-bit motion components, and 16 bits of nearness.
const MOTION_STEPS_PER_PIXEL = 8.0;
const NEARNESS_STEPS_PER_OCTAVE = 256.0;

fn load_motion(cell: Cell) -> array<Grid, 2> {
    var columns = cell.columns;
    var rows = cell.rows;
    if flag(OUTPUT_SIZE_MOTION) {
        // The output pixel that each sample fell in.
        let last = frame.output_size - 1;
        columns = min(vec3i((vec3f(columns) + 0.5 - frame.jitter.x) * frame.output_per_render.x), vec3i(last.x));
        rows = min(vec3i((vec3f(rows) + 0.5 - frame.jitter.y) * frame.output_per_render.y), vec3i(last.y));
    }
    let stored = load_patch(motion_input, frame.motion_origin.x + columns, frame.motion_origin.y + rows);
    return array(channel(stored, 0u) * frame.motion_scale.x, channel(stored, 1u) * frame.motion_scale.y);
}

// Depth that grows toward the camera.
fn load_order(cell: Cell) -> Grid {
    let depth = load_red(depth_input, frame.depth_origin, cell);
    return Grid(abs(depth[0]), abs(depth[1]), abs(depth[2])) * frame.depth_sign;
}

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

fn nearest_in_row(order: vec3f, x: vec3f, y: vec3f) -> vec3f {
    let samples = transpose(mat3x3f(order, x, y));
    return nearer(nearer(samples[0], samples[1]), samples[2]);
}

fn moves_with(x: vec3f, y: vec3f, motion: vec2f) -> vec3f {
    return vec3f(max(abs(x - motion.x), abs(y - motion.y)) < vec3f(SAME_LAYER_PIXELS));
}

fn times(first: Grid, second: Grid) -> Grid {
    return Grid(first[0] * second[0], first[1] * second[1], first[2] * second[2]);
}

fn total(first: Grid, second: Grid) -> f32 {
    return dot(first[0], second[0]) + dot(first[1], second[1]) + dot(first[2], second[2]);
}

fn mean_motion(x: Grid, y: Grid, weights: Grid) -> vec2f {
    return vec2f(total(x, weights), total(y, weights)) / magnitude(weights) + frame.motion_offset;
}

fn find_layers(cell: Cell) -> Layers {
    let motion = load_motion(cell);
    var x = motion[0];
    var y = motion[1];
    var order = load_order(cell);
    if !is_below(magnitude(x) + magnitude(y) + magnitude(order), FAR_OFF) {
        x = finite_grid(x);
        y = finite_grid(y);
        order = finite_grid(order);
    }

    let nearest = nearer(
        nearer(nearest_in_row(order[0], x[0], y[0]), nearest_in_row(order[1], x[1], y[1])),
        nearest_in_row(order[2], x[2], y[2]),
    );
    let front = Grid(moves_with(x[0], y[0], nearest.yz), moves_with(x[1], y[1], nearest.yz), moves_with(x[2], y[2], nearest.yz));
    let across = tent(cell.to_x) + OUTER_WEIGHT;
    let down = tent(cell.to_y) + OUTER_WEIGHT;
    let weights = Grid(across * down.x, across * down.y, across * down.z);
    let front_weights = times(weights, front);
    let front_motion = mean_motion(x, y, front_weights);

    var layers = Layers(front_motion, front_motion, smallest(front) == 0.0, true, front, nearest.x);
    if layers.has_other {
        let back_motion = mean_motion(x, y, weights - front_weights);
        layers.other_motion = back_motion;
        if magnitude(front_weights) <= FRONT_COVERAGE {
            let back = Grid(1.0 - front[0], 1.0 - front[1], 1.0 - front[2]);
            layers = Layers(back_motion, front_motion, true, false, back, largest(order - front * FAR_OFF));
        }
    }
    layers.nearness = log_nearness(layers.nearness);
    return layers;
}

fn surface_fields(layers: Layers) -> vec3i {
    return vec3i(round(vec3f(layers.motion * MOTION_STEPS_PER_PIXEL, layers.nearness * NEARNESS_STEPS_PER_OCTAVE)));
}

fn pack_surface(layers: Layers) -> u32 {
    let fields = bitcast<vec3u>(surface_fields(layers));
    return (fields.x & 0xffu) | ((fields.y & 0xffu) << 8u) | (fields.z << 16u);
}

fn compare_surface(record: u32, layers: Layers) -> Continuity {
    let difference = bitcast<vec3i>(vec3u(record, record >> 8u, record >> 16u)) - surface_fields(layers);
    // Shifting up and back takes each difference modulo its field's width.
    let unused_bits = vec3u(24u, 24u, 16u);
    let gap = vec3f((difference << unused_bits) >> unused_bits);
    return Continuity(max(abs(gap.x), abs(gap.y)) / MOTION_STEPS_PER_PIXEL, gap.z / NEARNESS_STEPS_PER_OCTAVE);
}
