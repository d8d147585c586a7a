fn store_pixel(pixel: vec2i, color: vec4f, confidence: f32) {
    if any(pixel >= frame.output_size) {
        return;
    }
    let stored = round_to_half(clamp(vec4f(color.rgb, select(confidence, color.a, ALPHA)), vec4f(-MAX_HALF), vec4f(MAX_HALF)));
    textureStore(new_history, pixel, stored);
    if ALPHA {
        textureStore(new_confidence, pixel, vec4f(confidence));
    }
    if flag(WRITE_OUTPUT) {
        let encoded = vec4f(encode(stored.rgb, frame.output_transfer), select(1.0, stored.a, ALPHA));
        textureStore(output, frame.output_origin + pixel, encoded);
    }
}
fn px(h: vec4f, soft: vec4f, s: vec4f, samples: Samples, n: f32) -> vec4f {
    return mix(clamp(h, samples.low, samples.high), s, 1.0 / (n + 1.0));
}
@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn accumulate(@builtin(global_invocation_id) id: vec3u) {
    let cell = locate_cell(vec2i(id.xy));
    let samples = load_samples(cell);
    let layers = find_layers(cell);
    let position = source_position(cell, layers.motion);
    let history = load_history(position);
    var n = history.confidence * f32(has_history(position));
    if flag(HAS_REACTIVE) { n *= 1.0 - load_mask(reactive_input, frame.reactive_origin, cell); }
    let s = filter_patch(samples.colors, bilinear_kernel(cell));
    let c = min(n + 1.0, vec4f(10.0));
    let p = 2 * cell.index;
    store_pixel(p, px(history.sharp[0], history.soft[0], s[0], samples, n.x), c.x);
    store_pixel(p + vec2i(1, 0), px(history.sharp[1], history.soft[1], s[1], samples, n.y), c.y);
    store_pixel(p + vec2i(0, 1), px(history.sharp[2], history.soft[2], s[2], samples, n.z), c.z);
    store_pixel(p + 1, px(history.sharp[3], history.soft[3], s[3], samples, n.w), c.w);
}
