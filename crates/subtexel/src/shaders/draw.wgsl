// Draws what a stage's `finished` gives, to a target that cannot be a storage texture.

@fragment
fn draw(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return finished(vec2i(position.xy) - target_origin());
}
