@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn accumulate(@builtin(global_invocation_id) id: vec3u) {
    for (var i = 0; i < 4; i++) {
        let pixel = 2 * vec2i(id.xy) + vec2i(i & 1, i >> 1u);
        if any(pixel >= frame.output_size) { continue; }
        let at = (vec2f(pixel) + 0.5) * frame.render_per_output + frame.jitter;
        let texel = clamp(vec2i(at), vec2i(0), frame.render_size - 1);
        let c = finite(textureLoad(color_input, frame.color_origin + texel, 0));
        let m = textureLoad(motion_input, frame.motion_origin + texel, 0).xy * frame.motion_scale;
        let h = textureSampleLevel(old_history, bilinear, (vec2f(pixel) + 0.5 + m) * frame.history_uv_per_texel, 0.0);
        let o = mix(h, c, select(0.2, 1.0, flag(RESET)));
        textureStore(new_history, pixel, o);
        if flag(WRITE_OUTPUT) { textureStore(output, frame.output_origin + pixel, vec4f(o.rgb, select(1.0, o.a, ALPHA))); }
    }
}
