// Copies a colour texture into the depth attachment.

@group(0) @binding(0) var source: texture_2d<f32>;

@vertex
fn cover_target(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u));
    return vec4f(corner * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn copy_depth(@builtin(position) position: vec4f) -> @builtin(frag_depth) f32 {
    return saturate(textureLoad(source, vec2u(position.xy), 0).r);
}
