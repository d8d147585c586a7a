// Scene light to display light, stretched over the target with a bilinear filter.

struct Constants {
    // The part of the source that holds the picture, in texels.
    source_size: vec2f,
    target_size: vec2f,
    exposure: f32,
    // The brightest output, as a multiple of white.
    peak: f32,
    // The stored value of white.
    white: f32,
    encodes_srgb: u32,
}

@group(0) @binding(0) var<uniform> constants: Constants;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

const CONTRAST = 1.35;
const MIDDLE_GREY = 0.18;
const MIDDLE_GREY_SHOWN = 0.2;

// A Naka-Rushton curve that levels off at the peak, with middle grey the same for every peak.
fn compress(light: vec3f) -> vec3f {
    let steepened = pow(max(light, vec3f(1e-6)) / MIDDLE_GREY, vec3f(CONTRAST));
    return steepened / ((steepened - 1.0) / constants.peak + 1.0 / MIDDLE_GREY_SHOWN);
}

fn srgb_from_linear(linear: vec3f) -> vec3f {
    let curve = 1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear < vec3f(0.0031308));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let place = position.xy * constants.source_size / constants.target_size;
    let uv = min(place, constants.source_size - 0.5) / vec2f(textureDimensions(source));
    let light = textureSampleLevel(source, bilinear, uv, 0.0).rgb;
    let shown = compress(light * constants.exposure) * constants.white;
    return vec4f(select(shown, srgb_from_linear(shown), constants.encodes_srgb != 0u), 1.0);
}
