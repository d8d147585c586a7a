// One pass from this frame's inputs and the old history to the new history and the output.
//
// Everything here is shared by the temporal methods. Each supplies `blend`.

// All that is known about a cell.
struct Evidence {
    cell: Cell,
    samples: Samples,
    brightness: f32,
    // The samples, interpolated to the pixels.
    interpolated: Quad,
    layers: Layers,
    // Where the front layer was, and whether the history has a picture there.
    position: vec2f,
    has_history: bool,
    history: History,
    expected: Quad,
    continuity: Continuity,
    // What `blend` chose to remember in the cell that the history comes from.
    memory: vec4u,
    exposure: f32,
}

struct Blend {
    colors: Quad,
    confidence: vec4f,
    // The history's share in each pixel, for the debug views.
    kept: vec4f,
    // The 11 bits of x above the surface record, and as many further words as the cell texture has.
    memory: vec4u,
}

fn gather_evidence(index: vec2i) -> Evidence {
    var seen: Evidence;
    seen.cell = locate_cell(index);
    seen.exposure = load_exposure();
    seen.layers = find_layers(seen.cell);
    seen.samples = load_samples(seen.cell);
    seen.position = source_position(seen.cell, seen.layers.motion);
    seen.has_history = has_history(seen.position);
    seen.memory = load_old_cell(seen.position);
    seen.history = load_history(seen.cell, seen.position, seen.samples);
    seen.expected = load_expected(seen.cell, seen.position);
    seen.brightness = brightness(seen.samples, seen.exposure);
    seen.interpolated = interpolate(seen.cell, seen.samples, seen.brightness);
    seen.continuity = compare_surface(seen.memory.x, seen.layers);
    return seen;
}

// Whether `memory` is this method's own, and about this place.
fn has_memory(seen: Evidence) -> bool {
    return seen.has_history && !flag(NEW_METHOD);
}

// Under a full transparency mask, each frame replaces at least this share of the picture.
const TRANSPARENCY_RENEWAL = 0.25;

fn masked(color: vec4f, interpolated: vec4f, samples: Samples, transparency: f32, renewal: f32) -> vec4f {
    return mix(mix(color, clamp(color, samples.low, samples.high), transparency), interpolated, renewal);
}

// Masked pixels turn to bilinear samples, which keep their energy and do not shake with the jitter.
fn apply_masks(blended: Blend, seen: Evidence) -> Blend {
    if !EXTRAS || !flag(HAS_REACTIVE | HAS_TRANSPARENCY) {
        return blended;
    }
    var renewal = 0.0;
    var transparency = 0.0;
    if flag(HAS_REACTIVE) {
        renewal = load_mask(reactive_input, frame.reactive_origin, seen.cell);
    }
    if flag(HAS_TRANSPARENCY) {
        transparency = load_mask(transparency_input, frame.transparency_origin, seen.cell);
        renewal = max(renewal, TRANSPARENCY_RENEWAL * transparency);
    }
    let plain = filter_patch(seen.samples.colors, bilinear_weights(seen.cell));
    let colors = Quad(
        masked(blended.colors[0], plain[0], seen.samples, transparency, renewal),
        masked(blended.colors[1], plain[1], seen.samples, transparency, renewal),
        masked(blended.colors[2], plain[2], seen.samples, transparency, renewal),
        masked(blended.colors[3], plain[3], seen.samples, transparency, renewal),
    );
    return Blend(colors, blended.confidence * (1.0 - renewal), blended.kept * (1.0 - renewal), blended.memory);
}

// The history holds whole cells, so only the output needs a test for odd sizes.
fn store_pixel(pixel: vec2i, color: vec4f, confidence: f32) {
    let texel = vec4f(color.rgb, select(confidence, color.a, ALPHA));
    let stored = round_to_half(clamp(texel, vec4f(-MAX_HALF), vec4f(MAX_HALF)));
    textureStore(new_history, pixel, stored);
    if ALPHA {
        textureStore(new_confidence, pixel, round_to_half(vec4f(confidence)));
    }
    if flag(WRITE_OUTPUT) & all(pixel < frame.output_size) {
        let encoded = vec4f(encode(stored.rgb, frame.output_transfer), select(1.0, stored.a, ALPHA));
        textureStore(output, frame.output_origin + pixel, encoded);
    }
}

// Threads past the picture's edge run until the stores, since a network may hold barriers.
// The workgroup is declared flat because wgpu gives no subgroup index to any other shape.
@compute @workgroup_size(WORKGROUP.x * WORKGROUP.y)
fn accumulate(@builtin(workgroup_id) group: vec3u, thread: Thread) {
    // Texture units work on four threads at a time, and are fastest when those form a square.
    let square = thread.index / 4;
    let squares_across = WORKGROUP.x / 2;
    let id = group.xy * WORKGROUP + 2 * vec2u(square % squares_across, square / squares_across) + vec2u(thread.index & 1, (thread.index >> 1) & 1);
    let seen = gather_evidence(vec2i(id));
    let result = apply_masks(blend(seen, thread), seen);

    let corner = 2 * seen.cell.index;
    if any(corner >= frame.output_size) {
        return;
    }
    let first = corner + vec2i(seen.cell.direction < vec2f(0.0));
    let second = first ^ vec2i(1);
    store_pixel(first, result.colors[0], result.confidence[0]);
    store_pixel(vec2i(second.x, first.y), result.colors[1], result.confidence[1]);
    store_pixel(vec2i(first.x, second.y), result.colors[2], result.confidence[2]);
    store_pixel(second, result.colors[3], result.confidence[3]);
    textureStore(new_cells, seen.cell.index, result.memory | vec4u(pack_surface(seen.layers), 0u, 0u, 0u));
}
