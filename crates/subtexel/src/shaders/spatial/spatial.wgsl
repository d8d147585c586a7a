// Enlarges one picture with a bilinear filter.

fn load_color(texel: vec2i) -> vec4f {
    return finite(textureLoad(color_input, frame.color_origin + clamp(texel, vec2i(0), frame.render_size - 1), 0));
}

@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn spatial(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if any(pixel >= frame.output_size) {
        return;
    }
    let position = frame.window_origin + (vec2f(pixel) + 0.5) * frame.render_per_output - 0.5;
    let corner = vec2i(floor(position));
    let share = fract(position);
    let top = mix(load_color(corner), load_color(corner + vec2i(1, 0)), share.x);
    let bottom = mix(load_color(corner + vec2i(0, 1)), load_color(corner + 1), share.x);
    let color = mix(top, bottom, share.y);

    let light = decode(color.rgb, frame.input_transfer);
    let alpha = select(1.0, color.a, ALPHA);
    if flag(WRITE_OUTPUT) {
        textureStore(output, frame.output_origin + pixel, vec4f(encode(light, frame.output_transfer), alpha));
    } else {
        textureStore(output, pixel, round_to_half(vec4f(light, alpha)));
    }
}
