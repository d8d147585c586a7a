// This frame's colour, masks and exposure, made linear and finite.

struct Samples {
    colors: Patch,
    low: vec4f,
    high: vec4f,
    // Some colour was unsound, and has been guessed.
    is_repaired: bool,
}

const MIN_EXPOSURE = 1e-7;
const MAX_EXPOSURE = 1e7;

fn load_samples(cell: Cell) -> Samples {
    var colors = load_patch(color_input, frame.color_origin.x + cell.columns, frame.color_origin.y + cell.rows);
    let total = row_magnitude(colors[0]) + row_magnitude(colors[1]) + row_magnitude(colors[2]);
    var is_repaired = false;
    // One test for all nine keeps the repair off the usual path.
    if !is_below(total.r + total.g + total.b + select(0.0, total.a, ALPHA), MAX_HALF) {
        colors = repair(colors, &is_repaired);
    }
    if frame.input_transfer != TRANSFER_NONE {
        colors = Patch(decode_row(colors[0]), decode_row(colors[1]), decode_row(colors[2]));
    }
    return Samples(
        colors,
        min(min(row_low(colors[0]), row_low(colors[1])), row_low(colors[2])),
        max(max(row_high(colors[0]), row_high(colors[1])), row_high(colors[2])),
        is_repaired,
    );
}

// Keeps a colour within the range of the samples and of `history`, so that nothing rings or drifts.
fn within_reach(color: vec4f, history: vec4f, samples: Samples) -> vec4f {
    return clamp(color, min(samples.low, history), max(samples.high, history));
}

// Exposed brightness under which differences stop being judged relatively.
const DARK = 0.03;
// Samples this many times brighter than the inner ones' mean get half the weight of black.
const GLARE = 1.5;
// Glare counts for less once a cell is this many times brighter than its history, up to a limit.
const FLASH = 2.5;
const MAX_FLASH = 16.0;
// Under a full mask it counts for this many times less, which leaves a plain bilinear filter.
const MASKED_GLARE = 1e3;

fn lumas(colors: Quad) -> vec4f {
    return vec4f(luma(colors[0]), luma(colors[1]), luma(colors[2]), luma(colors[3]));
}

// The brightness that a cell's differences are relative to.
fn brightness(samples: Samples, exposure: f32) -> f32 {
    return 0.25 * sum(lumas(inner(samples.colors))) + DARK / exposure;
}

// A row times its weights against glare, then those weights.
fn dimmed_row(row: mat3x4f, glare: f32) -> array<mat3x4f, 2> {
    let weights = glare / (vec3f(luma(row[0]), luma(row[1]), luma(row[2])) + glare);
    return array(mat3x4f(row[0] * weights.x, row[1] * weights.y, row[2] * weights.z), mat3x4f(weights.xxxx, weights.yyyy, weights.zzzz));
}

// The samples at the cell's pixels. A plain bilinear filter would make bright shapes look fat.
fn interpolate(cell: Cell, samples: Samples, glare: f32) -> Quad {
    let top = dimmed_row(samples.colors[0], glare);
    let middle = dimmed_row(samples.colors[1], glare);
    let bottom = dimmed_row(samples.colors[2], glare);
    let sums = filter_patch(Patch(top[0], middle[0], bottom[0]), bilinear_weights(cell));
    let totals = filter_patch(Patch(top[1], middle[1], bottom[1]), bilinear_weights(cell));
    return Quad(sums[0] / totals[0], sums[1] / totals[1], sums[2] / totals[2], sums[3] / totals[3]);
}

fn row_magnitude(row: mat3x4f) -> vec4f {
    return abs(row[0]) + abs(row[1]) + abs(row[2]);
}

fn row_low(row: mat3x4f) -> vec4f {
    return min(min(row[0], row[1]), row[2]);
}

fn row_high(row: mat3x4f) -> vec4f {
    return max(max(row[0], row[1]), row[2]);
}

fn decode_row(row: mat3x4f) -> mat3x4f {
    return mat3x4f(
        vec4f(decode(row[0].rgb, frame.input_transfer), row[0].a),
        vec4f(decode(row[1].rgb, frame.input_transfer), row[1].a),
        vec4f(decode(row[2].rgb, frame.input_transfer), row[2].a),
    );
}

// Samples that are NaN take the mean of the sound ones. So does a lone overflow, which is a
// firefly; several together are a light too bright for half floats, and are only clamped.
fn repair(colors: Patch, is_repaired: ptr<function, bool>) -> Patch {
    let first = survey_row(colors[0]);
    let second = survey_row(colors[1]);
    let third = survey_row(colors[2]);
    let counts = first.counts + second.counts + third.counts;
    let mean = (first.sound_sum + second.sound_sum + third.sound_sum) / max(counts.x, 1.0);
    let keep_overflow = counts.y > 1.0;
    *is_repaired = counts.x + select(0.0, counts.y, keep_overflow) < 9.0;
    return Patch(
        repair_row(colors[0], mean, keep_overflow),
        repair_row(colors[1], mean, keep_overflow),
        repair_row(colors[2], mean, keep_overflow),
    );
}

struct Survey {
    sound_sum: vec4f,
    // Sound samples, and overflowed ones.
    counts: vec2f,
}

// Whether a colour is sound, and whether it has overflowed upward. NaN is neither.
fn classify(color: vec4f) -> vec2<bool> {
    let used = bitcast<vec4u>(select(color.rgbb, color, ALPHA));
    let sound = (used & vec4u(0x7fffffffu)) < vec4u(bitcast<u32>(MAX_HALF));
    return vec2(all(sound), !all(sound) && all(sound | (used <= vec4u(0x7f800000u))));
}

fn survey_row(row: mat3x4f) -> Survey {
    let kinds = mat3x2f(vec2f(classify(row[0])), vec2f(classify(row[1])), vec2f(classify(row[2])));
    let colors = mat3x4f(finite(row[0]), finite(row[1]), finite(row[2]));
    return Survey(colors * transpose(kinds)[0], kinds * vec3f(1.0));
}

fn repair_color(color: vec4f, mean: vec4f, keep_overflow: bool) -> vec4f {
    let kind = classify(color);
    return select(mean, finite(color), kind.x || (kind.y && keep_overflow));
}

fn repair_row(row: mat3x4f, mean: vec4f, keep_overflow: bool) -> mat3x4f {
    return mat3x4f(
        repair_color(row[0], mean, keep_overflow),
        repair_color(row[1], mean, keep_overflow),
        repair_color(row[2], mean, keep_overflow),
    );
}

// The largest mask value among the inner samples: jitter moves an edge by up to a pixel, and the
// history beside it must not flicker in and out of the mask.
fn load_mask(texture: texture_2d<f32>, origin: vec2i, cell: Cell) -> f32 {
    return saturate(largest(finite(load_inner_red(texture, origin, cell))));
}

// The factor from stored colour to what the player sees.
fn load_exposure() -> f32 {
    var exposure = frame.exposure;
    if flag(HAS_EXPOSURE_TEXEL) {
        let texel = textureLoad(exposure_input, frame.exposure_origin, 0).r;
        // A texel that was never written, or went NaN, counts as 1.
        exposure *= select(1.0, texel, is_below(texel, 1e30) && texel > 0.0);
    }
    return clamp(exposure, MIN_EXPOSURE, MAX_EXPOSURE);
}
