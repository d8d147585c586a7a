// Enlarges one picture, with a thread for each input pixel.

fn store_pixel(pixel: vec2i, filtered: vec4f) {
    let color = from_filtered(filtered);
    let light = decode(color.rgb, frame.input_transfer);
    if !EXTRAS || flag(WRITE_OUTPUT) {
        textureStore(output, frame.output_origin + pixel, vec4f(encode(light, frame.output_transfer), color.a));
    } else {
        textureStore(output, pixel, round_to_half(vec4f(light, color.a)));
    }
}

@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn spatial(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    let in_window = vec2i(group.xy * WORKGROUP);
    let corner = vec2i(floor(frame.window_origin)) + in_window;
    load_tile(corner, index);
    let place = place_in_tile(thread.xy);
    let features = find_features(place);
    if is_doubling() {
        enlarge_twice(features, place, 2 * (in_window + vec2i(thread.xy)));
    } else {
        enlarge(features, place, corner + vec2i(thread.xy));
    }
}
