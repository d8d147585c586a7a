// Reads the last frame's picture where the cell came from.
//
// Bilinear sampling blurs by an amount that is known from the fraction of the position, so a
// short filter over a grid of bilinear taps undoes it. The cell's four pixels share the grid:
// 36 taps give each of them a 6×6 kernel, as wide as Lanczos 3.

// The restoring filter's second, fourth and third differences, per unit of bilinear blur.
const RESTORE_SECOND = 0.5;
const RESTORE_FOURTH = 0.03;
const RESTORE_FOURTH_SQUARED = 0.375;
const RESTORE_THIRD = 0.1667;

struct History {
    // With the blur undone, and as sampled.
    sharp: Quad,
    soft: Quad,
    confidence: vec4f,
    // The variance of the bilinear blur on each axis, 0 to 0.25 square pixels.
    blur: vec2f,
}

// The five weights of the restoring filter on both axes.
alias Restore = array<vec2f, 5>;

// Where the cell's centre was, in history texels.
fn source_position(cell: Cell, motion: vec2f) -> vec2f {
    return (cell.centre + motion) * frame.history_per_output;
}

fn has_history(position: vec2f) -> bool {
    // The last cell of an odd size has its centre on the border.
    return !flag(RESET) && all(position >= vec2f(0.0)) && all(position <= frame.history_size + 0.5);
}

// `offset` is in output pixels. The history may fill only part of its texture.
fn history_uv(position: vec2f, offset: vec2f) -> vec2f {
    return min(position + offset * frame.history_per_output, frame.history_size - 0.5) * frame.history_uv_per_texel;
}

fn tap(u: f32, v: f32) -> vec4f {
    return textureSampleLevel(old_history, bilinear, vec2f(u, v), 0.0);
}

fn restoring_filter(fraction: vec2f, blur: vec2f) -> Restore {
    let second = RESTORE_SECOND * blur;
    let fourth = (RESTORE_FOURTH + RESTORE_FOURTH_SQUARED * blur) * blur;
    let third = RESTORE_THIRD * blur * (1.0 - 2.0 * fraction);
    let inner = -second - 4.0 * fourth;
    return Restore(fourth + 0.5 * third, inner - third, 1.0 + 2.0 * second + 6.0 * fourth, inner + third, fourth - 0.5 * third);
}

// Five taps in a line.
fn restore(taps: array<vec4f, 5>, weights: Restore, axis: u32) -> vec4f {
    return taps[0] * weights[0][axis] + taps[1] * weights[1][axis] + taps[2] * weights[2][axis]
        + taps[3] * weights[3][axis] + taps[4] * weights[4][axis];
}

// One row of the grid, for the cell's left and right pixels: both restored, then both as sampled.
fn history_row(uv: array<vec2f, 6>, v: f32, weights: Restore) -> mat4x4f {
    let a = tap(uv[0].x, v);
    let b = tap(uv[1].x, v);
    let c = tap(uv[2].x, v);
    let d = tap(uv[3].x, v);
    let e = tap(uv[4].x, v);
    let f = tap(uv[5].x, v);
    return mat4x4f(restore(array(a, b, c, d, e), weights, 0u), restore(array(b, c, d, e, f), weights, 0u), c, d);
}

fn load_history(position: vec2f) -> History {
    let fraction = fract(position);
    let blur = fraction * (1.0 - fraction);
    let weights = restoring_filter(fraction, blur);
    let uv = array(
        history_uv(position, vec2f(-2.5)),
        history_uv(position, vec2f(-1.5)),
        history_uv(position, vec2f(-0.5)),
        history_uv(position, vec2f(0.5)),
        history_uv(position, vec2f(1.5)),
        history_uv(position, vec2f(2.5)),
    );
    let a = history_row(uv, uv[0].y, weights);
    let b = history_row(uv, uv[1].y, weights);
    let c = history_row(uv, uv[2].y, weights);
    let d = history_row(uv, uv[3].y, weights);
    let e = history_row(uv, uv[4].y, weights);
    let f = history_row(uv, uv[5].y, weights);
    let sharp = Quad(
        restore(array(a[0], b[0], c[0], d[0], e[0]), weights, 1u),
        restore(array(a[1], b[1], c[1], d[1], e[1]), weights, 1u),
        restore(array(b[0], c[0], d[0], e[0], f[0]), weights, 1u),
        restore(array(b[1], c[1], d[1], e[1], f[1]), weights, 1u),
    );
    let soft = Quad(c[2], c[3], d[2], d[3]);
    var confidence = transpose(soft)[3];
    if ALPHA {
        confidence = load_confidence(position);
    }
    return History(regain(sharp), regain(soft), confidence, blur);
}

// The same bilinear filter, by hand: 32-bit floats cannot be filtered everywhere.
fn load_confidence(position: vec2f) -> vec4f {
    let texel = vec2i(floor(position));
    let last = vec2i(frame.history_size) - 1;
    let columns = clamp(texel.x + STEPS, vec3i(0), vec3i(last.x));
    let rows = clamp(texel.y + STEPS, vec3i(0), vec3i(last.y));
    let fraction = fract(position);
    let kernel = Kernel(
        mat2x3f(1.0 - fraction.x, fraction.x, 0.0, 0.0, 1.0 - fraction.x, fraction.x),
        mat2x3f(1.0 - fraction.y, fraction.y, 0.0, 0.0, 1.0 - fraction.y, fraction.y),
    );
    return filter_grid(channel(load_patch(old_confidence, columns, rows), 0u), kernel);
}

// Brings history to this frame's pre-exposure, which alpha does not have.
fn gained(color: vec4f) -> vec4f {
    return vec4f(color.rgb * frame.history_gain, color.a);
}

fn regain(quad: Quad) -> Quad {
    return Quad(gained(quad[0]), gained(quad[1]), gained(quad[2]), gained(quad[3]));
}

// The cell's pixels by plain bilinear taps.
fn load_soft_history(position: vec2f) -> Quad {
    let first = history_uv(position, vec2f(-0.5));
    let second = history_uv(position, vec2f(0.5));
    return regain(Quad(tap(first.x, first.y), tap(second.x, first.y), tap(first.x, second.y), tap(second.x, second.y)));
}

fn expected_row(u: vec3f, v: f32) -> mat3x4f {
    return mat3x4f(gained(tap(u.x, v)), gained(tap(u.y, v)), gained(tap(u.z, v)));
}

// What the history says this frame's samples should be.
fn load_expected(cell: Cell, position: vec2f) -> Patch {
    let offsets = transpose(mat2x3f(cell.to_x * frame.output_per_render.x, cell.to_y * frame.output_per_render.y));
    let uv = transpose(mat3x2f(history_uv(position, offsets[0]), history_uv(position, offsets[1]), history_uv(position, offsets[2])));
    return Patch(expected_row(uv[0], uv[1].x), expected_row(uv[0], uv[1].y), expected_row(uv[0], uv[1].z));
}

fn load_old_cell(position: vec2f) -> vec4u {
    let last = (vec2i(frame.history_size) - 1) / 2;
    return textureLoad(old_cells, clamp(vec2i(0.5 * position), vec2i(0), last), 0);
}
