// A reactive mask from how much the blended things changed the opaque colour.

// Keeps the inverse tone map finite at white.
const LEAST_HEADROOM = 1.0 / MAX_HALF;

fn largest_channel(color: vec3f) -> f32 {
    return max(max(color.r, color.g), color.b);
}

fn comparable(stored: vec4f, transfer: u32) -> vec3f {
    let light = decode(finite(stored).rgb, transfer);
    if flag(MASK_APPLY_TONE_MAP) {
        let exposed = light * load_exposure();
        return exposed / (1.0 + max(largest_channel(exposed), 0.0));
    }
    if flag(MASK_UNDO_TONE_MAP) {
        return light / max(1.0 - largest_channel(light), LEAST_HEADROOM);
    }
    return light;
}

fn finished(texel: vec2i) -> vec4f {
    let before = comparable(textureLoad(opaque_input, frame.opaque_origin + texel, 0), frame.opaque_transfer);
    let after = comparable(textureLoad(color_input, frame.color_origin + texel, 0), frame.input_transfer);
    let change = abs(after - before);
    let scaled = frame.mask_scale * select(length(change), largest_channel(change), flag(MASK_MAX_COMPONENT));
    var mask = select(select(scaled, frame.mask_binary_value, flag(MASK_BINARY)), 0.0, scaled < frame.mask_threshold);
    if flag(HAS_GIVEN_REACTIVE) {
        mask = max(mask, finite(textureLoad(reactive_input, frame.given_reactive_origin + texel, 0)).r);
    }
    return vec4f(saturate(mask));
}
