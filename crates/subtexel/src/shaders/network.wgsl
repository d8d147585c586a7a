// What both ways of running the network share.

// Four numbers from -1 to 1, as signed bytes of 127 steps.
fn pack_bytes(values: vec4f) -> u32 {
    // Adding this leaves the rounded integer in a float's low bits, sooner than converting does.
    const ROUNDER = 12582912.0;
    return pack4xU8(bitcast<vec4u>(values * 127.0 + ROUNDER));
}

fn unpack_bytes(bytes: u32) -> vec4f {
    return vec4f(unpack4xI8(bytes)) / 127.0;
}
