// The network in integers: each thread runs its own cell's, four products to an instruction.
//
// network.rs writes `infer` from these parts, without loops, so that every weight's address is a
// constant. For every four outputs, `weights` holds their biases and then 16 inputs at a time.

struct Thread {
    @builtin(local_invocation_index) index: u32,
}

@group(2) @binding(0) var<uniform> weights: array<vec4u, WEIGHT_BYTES / 16>;

fn biases(at: u32) -> vec4i {
    return bitcast<vec4i>(weights[at]);
}

fn add_row(total: i32, values: vec4u, row: vec4u) -> i32 {
    return total + dot4I8Packed(values.x, row.x) + dot4I8Packed(values.y, row.y) + dot4I8Packed(values.z, row.z) + dot4I8Packed(values.w, row.w);
}

// Adds 16 inputs to four outputs.
fn add_block(sums: vec4i, values: vec4u, at: u32) -> vec4i {
    return vec4i(
        add_row(sums.x, values, weights[at]),
        add_row(sums.y, values, weights[at + 1]),
        add_row(sums.z, values, weights[at + 2]),
        add_row(sums.w, values, weights[at + 3]),
    );
}

// A hidden value of -128 is zero, so the clamp that packs it is also the activation function.
fn activate(sums: vec4i) -> u32 {
    return pack4xI8Clamp(sums >> vec4u(SHIFT));
}

fn decide(sums: vec4i) -> vec4f {
    return vec4f(sums) * OUTPUT_STEP;
}
