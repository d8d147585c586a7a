// Copies one channel of a rectangle into a buffer, as the very floats that the upscaler loads.

struct Region {
    origin: vec2u,
    size: vec2u,
    channel: u32,
}

@group(0) @binding(0) var<uniform> region: Region;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var<storage, read_write> values: array<f32>;

@compute @workgroup_size(8, 8)
fn copy_channel(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < region.size) {
        let texel = textureLoad(source, region.origin + id.xy, 0);
        values[id.y * region.size.x + id.x] = texel[region.channel];
    }
}
