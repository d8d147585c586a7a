// Reads the last frame's picture where the cell came from.
//
// Bilinear sampling blurs by an amount that is known from the fraction of the position, so a
// short filter over a grid of bilinear taps undoes it. The cell's four pixels share the grid:
// 16 taps give each of them a full 4×4 cubic kernel.

// How much of the blur is undone; 0.5 would be exact for low frequencies alone.
const RESTORE = 0.85;
// Bilinear taps also shift fine detail toward the nearer texel; this much of that is undone.
const UNSKEW = 0.85;

struct History {
    colors: Quad,
    // The mean of the 4×4 pixels around the cell.
    mean: vec4f,
    confidence: vec4f,
    // The variance of the bilinear blur, summed over the axes: 0 to 0.5 square pixels.
    blur: f32,
}

// Where the cell's centre was, in history texels.
fn source_position(cell: Cell, motion: vec2f) -> vec2f {
    return (cell.centre + motion) * frame.history_per_output;
}

fn has_history(position: vec2f) -> bool {
    // The last cell of an odd size has its centre on the border.
    return !flag(RESET) & all(position >= vec2f(0.0)) & all(position <= frame.history_size + 0.5);
}

// `offset` is in the cell's mirrored output pixels. The history may fill only part of its texture.
fn history_uv(cell: Cell, position: vec2f, offset: vec2f) -> vec2f {
    let texel = position + offset * (cell.direction * frame.history_per_output);
    return min(texel, frame.history_size - 0.5) * frame.history_uv_per_texel;
}

fn tap(u: f32, v: f32) -> vec4f {
    return textureSampleLevel(old_history, bilinear, vec2f(u, v), 0.0);
}

fn tap_row(u: vec4f, v: f32) -> mat4x4f {
    return mat4x4f(tap(u.x, v), tap(u.y, v), tap(u.z, v), tap(u.w, v));
}

// Brings history to this frame's pre-exposure, which alpha does not have.
fn gained(color: vec4f) -> vec4f {
    return vec4f(color.rgb * frame.history_gain, color.a);
}

// The filter may restore detail, but not overshoot both the samples and the plain tap.
fn without_ringing(restored: vec4f, plain: vec4f, samples: Samples) -> vec4f {
    return within_reach(gained(restored), gained(plain), samples);
}

// The restoring filter on the middle two of four taps in a line.
fn restore(taps: mat4x4f, weights: vec3f) -> mat2x4f {
    return mat2x4f(mat3x4f(taps[0], taps[1], taps[2]) * weights, mat3x4f(taps[1], taps[2], taps[3]) * weights);
}

fn load_history(cell: Cell, position: vec2f, samples: Samples) -> History {
    let fraction = fract(position);
    let blur = fraction * (1.0 - fraction);
    // The taps move one way and the filter moves back, which leaves only the skew changed.
    let shift = UNSKEW * blur * (1.0 - 2.0 * fraction) * cell.direction;
    let gain = RESTORE * blur;
    let weights = transpose(mat3x2f(0.5 * shift - gain, 1.0 + 2.0 * gain, -0.5 * shift - gain));
    let uv = transpose(mat4x2f(
        history_uv(cell, position, shift - 1.5),
        history_uv(cell, position, shift - 0.5),
        history_uv(cell, position, shift + 0.5),
        history_uv(cell, position, shift + 1.5),
    ));
    let taps = array(tap_row(uv[0], uv[1].x), tap_row(uv[0], uv[1].y), tap_row(uv[0], uv[1].z), tap_row(uv[0], uv[1].w));
    let rows = array(restore(taps[0], weights[0]), restore(taps[1], weights[0]), restore(taps[2], weights[0]), restore(taps[3], weights[0]));
    let left = restore(mat4x4f(rows[0][0], rows[1][0], rows[2][0], rows[3][0]), weights[1]);
    let right = restore(mat4x4f(rows[0][1], rows[1][1], rows[2][1], rows[3][1]), weights[1]);

    var confidence = vec4f(taps[1][1].a, taps[1][2].a, taps[2][1].a, taps[2][2].a);
    if ALPHA {
        confidence = load_confidence(cell, position + shift * cell.direction * frame.history_per_output);
    }
    return History(
        Quad(
            without_ringing(left[0], taps[1][1], samples),
            without_ringing(right[0], taps[1][2], samples),
            without_ringing(left[1], taps[2][1], samples),
            without_ringing(right[1], taps[2][2], samples),
        ),
        gained((taps[0] + taps[1] + taps[2] + taps[3]) * vec4f(1.0 / 16.0)),
        confidence,
        blur.x + blur.y,
    );
}

// The same bilinear taps, by hand: 32-bit floats cannot be filtered everywhere.
fn load_confidence(cell: Cell, position: vec2f) -> vec4f {
    let middle = floor(position);
    let last = frame.history_size - 1.0;
    let columns = vec3i(clamp(middle.x + cell.direction.x * STEPS, vec3f(0.0), vec3f(last.x)));
    let rows = vec3i(clamp(middle.y + cell.direction.y * STEPS, vec3f(0.0), vec3f(last.y)));
    let before = 0.5 - (position - middle - 0.5) * cell.direction;
    let weights = Axes(
        mat2x3f(tent(STEPS + before.x), tent(STEPS + before.x - 1.0)),
        mat2x3f(tent(STEPS + before.y), tent(STEPS + before.y - 1.0)),
    );
    return transpose(filter_patch(load_patch(old_confidence, columns, rows), weights))[0];
}

// What the history says the inner samples should be.
fn load_expected(cell: Cell, position: vec2f) -> Quad {
    let a = history_uv(cell, position, -cell.offset * frame.output_per_render);
    let b = history_uv(cell, position, (1.0 - cell.offset) * frame.output_per_render);
    return Quad(gained(tap(a.x, a.y)), gained(tap(b.x, a.y)), gained(tap(a.x, b.y)), gained(tap(b.x, b.y)));
}

fn load_old_cell(position: vec2f) -> vec4u {
    let last = (vec2i(frame.history_size) - 1) / 2;
    return textureLoad(old_cells, clamp(vec2i(0.5 * position), vec2i(0), last), 0);
}
