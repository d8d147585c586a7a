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
    flags: u32,
}

@group(0) @binding(0) var<uniform> constants: Constants;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

// The source is a picture that this shader made for a standard display.
const IS_TONE_MAPPED = 1u;
const ENCODES_SRGB = 2u;

const CONTRAST = 1.35;
const MIDDLE_GREY = 0.18;
const MIDDLE_GREY_SHOWN = 0.2;

fn steepen(light: vec3f) -> vec3f {
    return pow(max(light, vec3f(1e-6)) / MIDDLE_GREY, vec3f(CONTRAST));
}

// A Naka-Rushton curve that levels off at the peak, with middle grey the same for every peak.
fn compress(steepened: vec3f) -> vec3f {
    return steepened / ((steepened - 1.0) / constants.peak + 1.0 / MIDDLE_GREY_SHOWN);
}

// Undoes `compress` for a peak of 1, so that the same picture serves an HDR display.
fn expand(shown: vec3f) -> vec3f {
    return shown * (1.0 / MIDDLE_GREY_SHOWN - 1.0) / max(1.0 - shown, vec3f(1e-4));
}

fn linear_from_srgb(code: vec3f) -> vec3f {
    return select(pow((code + 0.055) / 1.055, vec3f(2.4)), code / 12.92, code < vec3f(0.04045));
}

fn srgb_from_linear(linear: vec3f) -> vec3f {
    let curve = 1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear < vec3f(0.0031308));
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let place = position.xy * constants.source_size / constants.target_size;
    let uv = min(place, constants.source_size - 0.5) / vec2f(textureDimensions(source));
    let stored = textureSampleLevel(source, bilinear, uv, 0.0).rgb;
    let is_tone_mapped = (constants.flags & IS_TONE_MAPPED) != 0u;
    let steepened = select(steepen(stored * constants.exposure), expand(linear_from_srgb(stored)), is_tone_mapped);
    let shown = compress(steepened) * constants.white;
    return vec4f(select(shown, srgb_from_linear(shown), (constants.flags & ENCODES_SRGB) != 0u), 1.0);
}
