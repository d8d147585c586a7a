// What every scene shader shares. The structs match those in uniforms.rs.

const PI = 3.14159265;

struct View {
    // World to clip space, with jitter.
    clip_from_world: mat4x4f,
    // The previous frame's matrix minus this frame's, both without jitter.
    clip_from_world_change: mat4x4f,
    // The camera's axes and position, as columns.
    world_from_view: mat4x4f,
    // Tangents of half the field of view.
    half_fov: vec2f,
    size: vec2f,
    jitter: vec2f,
    mip_bias: f32,
    honours_material_bias: u32,
    noise: f32,
    dithers_shadows: u32,
    noise_seed: u32,
}

struct Lamp {
    position: vec4f,
    color: vec4f,
}

struct Lighting {
    shadow_from_world: mat4x4f,
    // Mean radiance about +x, -x, +y, -y, +z and -z of the sky.
    ambient: array<vec4f, 6>,
    lamps: array<Lamp, 8>,
    sun_direction: vec3f,
    lamp_count: u32,
    sun_color: vec3f,
    shadow_taps: u32,
    // Sine and cosine of the sky's turn about y.
    sky_rotation: vec2f,
    shadow_radius_uv: f32,
    shadow_offset_metres: f32,
    backdrop: f32,
    stars: f32,
    fog_per_metre: f32,
    cartoon: u32,
}

struct Targets {
    @location(0) color: vec4f,
    @location(1) motion: vec2f,
    @location(2) reactive: vec4f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> lighting: Lighting;
@group(1) @binding(1) var shadow_map: texture_depth_2d;
@group(1) @binding(2) var shadow_sampler: sampler_comparison;
@group(1) @binding(3) var sky_map: texture_2d<f32>;
@group(1) @binding(4) var sky_sampler: sampler;

const NDC_PER_UV = vec2f(2.0, -2.0);

// Where a fragment's sample lies in the picture without jitter.
fn unjittered_ndc(fragment: vec2f) -> vec2f {
    return ((fragment - view.jitter) / view.size - 0.5) * NDC_PER_UV;
}

// Previous minus current position in render pixels. It starts from the change in clip position,
// not from two positions, so whatever is at rest gets exactly zero.
fn motion_pixels(ndc: vec2f, clip_w: f32, clip_change: vec4f) -> vec2f {
    const NEAREST_W = 1e-3;
    const LONGEST_PIXELS = 30000.0;
    let previous_w = max(clip_w + clip_change.w, NEAREST_W);
    let ndc_change = (clip_change.xy - ndc * clip_change.w) / previous_w;
    let pixels = ndc_change / NDC_PER_UV * view.size;
    return clamp(pixels, vec2f(-LONGEST_PIXELS), vec2f(LONGEST_PIXELS));
}

fn to_sky_space(direction: vec3f) -> vec3f {
    let turn = lighting.sky_rotation;
    return vec3f(
        direction.x * turn.y - direction.z * turn.x,
        direction.y,
        direction.x * turn.x + direction.z * turn.y,
    );
}

fn sky_radiance(direction: vec3f, level: f32) -> vec3f {
    let toward = to_sky_space(direction);
    // atan2 is undefined straight up and down.
    let longitude = atan2(toward.x, select(toward.z, 1e-6, toward.z == 0.0));
    let uv = vec2f(0.5 - longitude / (2.0 * PI), acos(clamp(toward.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(sky_map, sky_sampler, uv, level).rgb;
}

// Three unrelated values from 0 to 1 (after pcg3d, Jarzynski and Olano 2020).
fn random3(key: vec3u) -> vec3f {
    var bits = key * 1664525u + 1013904223u;
    for (var round = 0; round < 2; round++) {
        bits.x += bits.y * bits.z;
        bits.y += bits.z * bits.x;
        bits.z += bits.x * bits.y;
        bits ^= bits >> vec3u(16u);
    }
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}
