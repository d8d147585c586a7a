// Draws the picture, sharpened if asked, to an output that cannot be a storage texture.

// One triangle over the whole target; the scissor keeps it to the output rectangle.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * vec2f(vec2u(index & 1u, index >> 1u)) - 1.0, 0.0, 1.0);
}

@fragment
fn draw(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return finished(vec2i(position.xy) - frame.output_origin);
}
