// Stores what a stage's `finished` gives for each pixel of its rectangle.

@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn store(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2i(id.xy);
    if all(pixel < target_size()) {
        textureStore(output, target_origin() + pixel, finished(pixel));
    }
}
