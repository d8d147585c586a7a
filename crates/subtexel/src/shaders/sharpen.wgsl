// Writes the sharpened picture to a storage texture.

@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn sharpen(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if all(pixel < frame.output_size) {
        textureStore(output, frame.output_origin + pixel, finished(pixel));
    }
}
