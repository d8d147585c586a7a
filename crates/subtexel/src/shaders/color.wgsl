// Transfer curves, and keeping colour finite.

const TRANSFER_NONE = 0u;
const TRANSFER_SRGB = 1u;
const MAX_HALF = 65504.0;
// The weights favour no primaries, which are not known.
const LUMA = vec3f(0.25, 0.5, 0.25);

// SMPTE ST 2084, with 100 nits as 1.
const PQ_PEAK = 100.0;
const PQ_M1 = 2610.0 / 16384.0;
const PQ_M2 = 2523.0 / 32.0;
const PQ_C1 = 107.0 / 128.0;
const PQ_C2 = 2413.0 / 128.0;
const PQ_C3 = 2392.0 / 128.0;
// pow is undefined at 0 on some GPUs.
const TINY = 1e-30;

fn luma(color: vec4f) -> f32 {
    return dot(abs(color.rgb), LUMA);
}

fn decode(encoded: vec3f, transfer: u32) -> vec3f {
    if !EXTRAS || transfer == TRANSFER_NONE {
        return encoded;
    }
    if transfer == TRANSFER_SRGB {
        let size = abs(encoded);
        return sign(encoded) * select(pow((size + 0.055) / 1.055, vec3f(2.4)), size / 12.92, size <= vec3f(0.04045));
    }
    let root = pow(clamp(encoded, vec3f(TINY), vec3f(1.0)), vec3f(1.0 / PQ_M2));
    return PQ_PEAK * pow(max(root - PQ_C1, vec3f(TINY)) / (PQ_C2 - PQ_C3 * root), vec3f(1.0 / PQ_M1));
}

fn encode(light: vec3f, transfer: u32) -> vec3f {
    if !EXTRAS || transfer == TRANSFER_NONE {
        return light;
    }
    if transfer == TRANSFER_SRGB {
        let size = max(abs(light), vec3f(TINY));
        return sign(light) * select(1.055 * pow(size, vec3f(1.0 / 2.4)) - 0.055, size * 12.92, size <= vec3f(0.0031308));
    }
    let power = pow(clamp(light / PQ_PEAK, vec3f(TINY), vec3f(1.0)), vec3f(PQ_M1));
    return pow((PQ_C1 + PQ_C2 * power) / (1.0 + PQ_C3 * power), vec3f(PQ_M2));
}

// Compares bits, which sort NaN above infinity: compilers may assume that floats are never NaN.
fn is_below(value: f32, limit: f32) -> bool {
    return (bitcast<u32>(value) & 0x7fffffffu) < bitcast<u32>(limit);
}

// NaN becomes 0, and infinity the largest half float.
fn finite(value: vec4f) -> vec4f {
    let is_nan = (bitcast<vec4u>(value) & vec4u(0x7fffffffu)) > vec4u(0x7f800000u);
    return clamp(select(value, vec4f(0.0), is_nan), vec4f(-MAX_HALF), vec4f(MAX_HALF));
}

// Some GPUs round half-float stores toward zero, which would darken the history frame by frame.
fn round_to_half(value: vec4f) -> vec4f {
    return bitcast<vec4f>((bitcast<vec4u>(value) + 0x1000u) & vec4u(0xffffe000u));
}
