// Adds one sample's share to a running mean. Full floats cannot be blended on every adapter, so
// the mean goes back and forth between two textures.

@group(0) @binding(0) var partial_mean: texture_2d<f32>;
@group(0) @binding(1) var new_sample: texture_2d<f32>;

// Alpha counts the samples so far.
@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let mean = textureLoad(partial_mean, vec2u(position.xy), 0);
    let added = textureLoad(new_sample, vec2u(position.xy), 0).rgb;
    let count = mean.a + 1.0;
    return vec4f(mean.rgb + (added - mean.rgb) / count, count);
}
