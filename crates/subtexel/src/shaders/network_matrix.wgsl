// The same network on cooperative matrices: a workgroup's cells are the rows of one product.
//
// wgpu has no 8-bit matrices, so the integers are held as half floats, with hidden values scaled
// to lie from 0 to 1. network.rs writes `infer` from these parts. `weights` holds each layer's
// biases and then its tiles.

struct Thread {
    @builtin(local_invocation_index) index: u32,
    @builtin(subgroup_id) subgroup: u32,
}

// Sizes and positions count groups of four values.
const WEIGHT_GROUPS = WEIGHT_BYTES / 8;
const CELLS = WORKGROUP.x * WORKGROUP.y;
// The padding spreads rows over the memory banks.
const ROW = WIDEST / 4 + 2;

@group(2) @binding(0) var<storage> weights: array<vec4h, WEIGHT_GROUPS>;

// A row per cell. Each layer overwrites the one before.
var<workgroup> rows: array<vec4h, CELLS * ROW>;

fn load_factors(at: u32) -> Factors {
    return coopLoad<Factors>(&weights[at], TILE / 4);
}

fn load_values(at: u32) -> Values {
    return coopLoadT<Values>(&rows[at], ROW);
}

fn store_sums(sums: Sums, at: u32) {
    coopStoreT(sums, &rows[at], ROW);
}

fn activate(at: u32, biases: u32) {
    rows[at] = saturate(rows[at] + weights[biases]);
}

fn decide(at: u32, biases: u32) -> vec4f {
    return vec4f(rows[at] + weights[biases]);
}
