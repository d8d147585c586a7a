// Completes the caller's motion from depth and the camera, in the caller's own unit.

fn is_nan(value: vec2f) -> bool {
    return any((bitcast<vec2u>(value) & vec2u(0x7fffffffu)) > vec2u(0x7f800000u));
}

fn finished(texel: vec2i) -> vec4f {
    let position = select(sample_position(texel), vec2f(texel) + 0.5, flag(OUTPUT_SIZE_MOTION));
    let depth = load_depth(select(texel, nearest_texel(position), flag(OUTPUT_SIZE_MOTION)));
    if flag(HAS_GIVEN_MOTION) {
        let given = textureLoad(motion_input, frame.given_motion_origin + texel, 0).xy;
        // Nearer things with zero motion may well be moving with the camera.
        let is_missing = all(given == vec2f(0.0)) && (flag(FILL_ZERO_MOTION) || is_sky(depth));
        if !is_missing && !is_nan(given) {
            return vec4f(given, 0.0, 0.0);
        }
    }
    return vec4f((camera_motion(position, depth) - frame.motion_offset) * frame.stored_per_motion, 0.0, 0.0);
}
