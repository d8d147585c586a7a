// Samples the caller's depth and motion on a sparse grid, for a dump.
//
// Each point is two texels, side by side. Diagnostics::read_probe must match.

fn finished(pixel: vec2i) -> vec4f {
    let point = vec2i(pixel.x / 2, pixel.y);
    let texel = (2 * point + 1) * frame.render_size / (2 * PROBE_GRID);
    let position = sample_position(texel);
    let depth = load_depth(texel);
    if pixel.x % 2 == 1 {
        return vec4f(camera_motion(position, depth) * frame.render_per_output, vec2f(texel));
    }
    var stored = vec2f(0.0);
    if flag(HAS_GIVEN_MOTION) {
        let place = select(texel, min(vec2i(position), frame.output_size - 1), flag(OUTPUT_SIZE_MOTION));
        stored = textureLoad(motion_input, frame.given_motion_origin + place, 0).xy;
    }
    return vec4f(stored, depth, 0.0);
}
