// Draws what a stage's `finished` gives, to a depth buffer.

@fragment
fn draw(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return saturate(finished(vec2i(position.xy) - target_origin()).r);
}
