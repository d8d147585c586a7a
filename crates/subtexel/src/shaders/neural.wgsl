// The blend of `lite` and `full`: a network decides, for each pixel, what to take from where.
//
// It never makes a colour. Every result is a mix of samples and history, kept within their range,
// so flat colour stays flat and nothing can drift. train/subtexel_train/neural.py must match.

// What the history holds besides the front layer's colour.
struct Past {
    // Where the back layer was.
    back: Quad,
    // Log2 of the frames accumulated, over AGE_OCTAVES.
    age: vec4f,
    memory: vec4f,
}

// The network's outputs, four at a time. The first five have one value for each pixel.
// How much history to keep, and how much of that from the back layer.
const KEEP = 0;
const BACK = 1;
// How narrow the filter over the inner samples is.
const FOCUS = 2;
// How far to read those samples as corrections to the history.
const CORRECTION = 3;
// How much age the share that is replaced still counts for.
const RENEWAL = 4;
// A preference for each inner sample.
const FAVOUR = 5;
// For the whole cell: the interpolated samples' share, and how much to sharpen them, the kept
// history, and the history's part in the corrections.
const SHARED = 6;
const MEMORY = 7;

const AGE_OCTAVES = 6.0;
const MEMORY_KEPT = 0.5;
// The age of a history that another method made.
const INHERITED_AGE = 0.4;

struct Pixel {
    color: vec4f,
    age: f32,
}

// The logistic function, in base 2.
fn share(logit: f32) -> f32 {
    return 1.0 / (1.0 + exp2(-max(logit, -30.0)));
}

fn load_past(seen: Evidence) -> Past {
    var past = Past(seen.history.colors, vec4f(0.0), vec4f(0.0));
    if seen.layers.has_back {
        past.back = tap_corners(seen.cell, source_position(seen.cell, seen.layers.back_motion), vec2f(-0.5), vec2f(0.5));
    }
    if seen.has_history {
        past.age = select(seen.history.confidence, vec4f(INHERITED_AGE), flag(NEW_METHOD));
        past.memory = select(vec4f(unpack4xI8(seen.memory.y)) / 127.0, vec4f(0.0), flag(NEW_METHOD));
    }
    return past;
}

fn blend_pixel(seen: Evidence, past: Past, decided: Decisions, index: u32, to_x: vec3f, to_y: vec3f) -> Pixel {
    let valid = f32(seen.has_history);
    let common_to_all = decided[SHARED];
    let distances = (to_x * to_x).yzyz + (to_y * to_y).yyzz;
    let nearest = -largest(-distances);
    let focus = exp2(clamp(decided[FOCUS][index] + 2.0, -2.0, 6.0));
    let weights = exp2(clamp(2.0 * decided[FAVOUR], vec4f(-16.0), vec4f(16.0)) - focus * (distances - nearest));
    let smooth_weight = exp2(clamp(2.0 * common_to_all.x - 1.0, -16.0, 16.0));

    let interpolated = seen.interpolated[index];
    let history = mix(seen.history.colors[index], past.back[index], share(3.0 * decided[BACK][index] - 1.5));
    let detail = history - seen.history.mean;
    let correction = decided[CORRECTION][index] * valid;
    let gathered = inner(seen.samples.colors) * weights + interpolated * smooth_weight
        + correction * (history * sum(weights) - seen.expected * weights);
    let current = gathered / (sum(weights) + smooth_weight)
        + (interpolated - seen.samples.mean) * (0.5 * common_to_all.y) + detail * (0.5 * common_to_all.w * valid);

    // Old pixels, and those that no sample is near, keep more by default.
    let distance_pixels = nearest * frame.output_per_render.x * frame.output_per_render.y;
    let keep = share(3.0 * decided[KEEP][index] + 4.0 * past.age[index] + distance_pixels) * valid;
    let kept = history + detail * (0.5 * common_to_all.z * seen.history.blur);
    let color = within_reach(mix(current, kept, keep), select(interpolated, history, seen.has_history), seen.samples);

    let frames = exp2(AGE_OCTAVES * past.age[index]) * valid * mix(share(3.0 * decided[RENEWAL][index]), 1.0, keep);
    return Pixel(color, min(log2(frames + 1.0) / AGE_OCTAVES, 1.0));
}

fn blend(seen: Evidence, thread: Thread) -> Blend {
    let past = load_past(seen);
    let decided = infer(features(seen, past), thread);
    let to = sample_offsets(seen.cell);
    let a = blend_pixel(seen, past, decided, 0u, to.x[0], to.y[0]);
    let b = blend_pixel(seen, past, decided, 1u, to.x[1], to.y[0]);
    let c = blend_pixel(seen, past, decided, 2u, to.x[0], to.y[1]);
    let d = blend_pixel(seen, past, decided, 3u, to.x[1], to.y[1]);
    let memory = clamp(decided[MEMORY] + MEMORY_KEPT * past.memory, vec4f(-1.0), vec4f(1.0));
    return Blend(
        Quad(a.color, b.color, c.color, d.color),
        vec4f(a.age, b.age, c.age, d.age),
        vec4u(0u, pack_bytes(memory), 0u, 0u),
    );
}
