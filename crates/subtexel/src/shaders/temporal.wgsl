// The `temporal` blend: a running weighted mean per pixel, in the manner of a Kalman filter.
//
// Each pixel keeps a confidence. Anything that makes its history less likely to be right adds
// doubt, which caps that confidence; then the samples are averaged in, in linear light.
// docs/methods.md gives the reasons and the failure cases.

struct Thread {
    @builtin(local_invocation_index) index: u32,
}

// What holds for all four pixels.
struct Judgement {
    doubt: f32,
    // The part of the surprise that is the same for all, and the factor on a pixel's own.
    surprise: f32,
    range_surprise: f32,
    // 0 at rest, toward 1 in motion.
    moving: f32,
    // The running mean of aliasing, relative to brightness, before doubt makes it forget.
    memory: f32,
}

struct Pixel {
    color: vec4f,
    confidence: f32,
    doubt: f32,
}

// The running mean is kept in a byte, as a logarithm.
const MEMORY_STEPS_PER_OCTAVE = 12.0;
const MEMORY_LOWEST_OCTAVE = -17.0;
const MAX_MEMORY = 16.0;
// Confidence in a history that another method made.
const INHERITED_CONFIDENCE = 2.0;
// Doubt past this changes nothing, and could overflow.
const MAX_SURPRISE = 1e4;

fn energy(difference: vec4f) -> f32 {
    return dot(difference.rgb * difference.rgb, LUMA);
}

fn mean_energy(differences: Quad) -> f32 {
    return 0.25 * (energy(differences[0]) + energy(differences[1]) + energy(differences[2]) + energy(differences[3]));
}

fn judge(seen: Evidence) -> Judgement {
    let misses = inner(seen.samples.colors) - seen.expected;
    let miss = mean_energy(misses);
    let range = energy(seen.samples.high - seen.samples.low);
    let mean = seen.history.mean;
    let detail = mean_energy(seen.history.colors - Quad(mean, mean, mean, mean));
    let brightness = dot(abs((seen.interpolated * vec4f(0.25)).rgb), LUMA) + DARK / seen.exposure;
    let scale = brightness * brightness;

    let gap = seen.continuity.motion_gap;
    let was_nearer = saturate(8.0 * seen.continuity.depth_gap);
    let stored = exp2(f32(seen.memory.x >> 24u) / MEMORY_STEPS_PER_OCTAVE + MEMORY_LOWEST_OCTAVE);
    let remembered = stored / (1.0 + FORGET_WHEN_UNCOVERED * was_nearer * soft_step(gap, 0.25));
    let aliasing = RANGE_ALIASING * range + DETAIL_ALIASING * detail + (ALIASING_FLOOR * ALIASING_FLOOR + remembered) * scale;

    let moving = soft_step(longer_axis(seen.layers.motion) + gap, REST_MOTION);
    let alertness = mix(SURPRISE_AT_REST, 1.0, moving) / aliasing;
    let doubt = seen.history.blur * (BLUR_DOUBT + DETAIL_DOUBT * detail / aliasing)
        + UNCOVERED_DOUBT * was_nearer * soft_step(gap * gap, UNCOVERED_MOTION)
        + TURN_DOUBT * soft_step(gap, 1.0)
        + PARALLAX_DOUBT * soft_step(parallax(seen.layers), PARALLAX_MOTION);

    let observed = min((RANGE_MEMORY * range + SAMPLE_MEMORY * select(0.0, miss, seen.has_history)) / scale, MAX_MEMORY);
    return Judgement(
        doubt,
        (MEAN_DOUBT * energy(misses * vec4f(0.25)) + SAMPLE_DOUBT * miss) * alertness,
        RANGE_DOUBT * alertness,
        moving,
        select(observed, mix(remembered, observed, MEMORY_RATE), seen.has_history && !flag(NEW_METHOD)),
    );
}

fn blend_pixel(seen: Evidence, judged: Judgement, index: u32, weights: vec4f) -> Pixel {
    let area = frame.render_per_output.x * frame.render_per_output.y;
    let interpolated = seen.interpolated[index];
    var history = seen.history.colors[index];
    let to_range = clamp(history, seen.samples.low, seen.samples.high) - history;

    let surprise = min(judged.surprise + judged.range_surprise * energy(to_range), MAX_SURPRISE);
    let doubt = (judged.doubt + surprise * (1.0 + SURPRISE_GROWTH * surprise)) * pow(area, DOUBT_BY_AREA);
    let stored = select(seen.history.confidence[index], INHERITED_CONFIDENCE, flag(NEW_METHOD));
    let confidence = select(0.0, stored / (1.0 + stored * doubt), seen.has_history);
    let in_doubt = soft_step(doubt, 1.0);
    history += to_range * select(1.0, soft_step(CLAMP_BY_DOUBT * doubt, 1.0), seen.has_history);
    let softened = mix(history, seen.history.mean, BLUR_BY_DOUBT * in_doubt);

    // A sample is moved to the pixel's centre by the difference that the history has between them.
    let correction = mix(CORRECTION_AT_REST, CORRECTION_IN_MOTION, judged.moving) * soft_step(confidence, CORRECTION_CONFIDENCE);
    let gathered = sum(weights);
    let smooth_weight = select(SMOOTH_WEIGHT_AT_START, SMOOTH_WEIGHT + SMOOTH_WEIGHT_IN_DOUBT * in_doubt, seen.has_history);
    let total = (confidence + correction * gathered) * softened + inner(seen.samples.colors) * weights
        - seen.expected * (correction * weights) + smooth_weight * interpolated;
    let color = within_reach(total / (confidence + gathered + smooth_weight), history, seen.samples);

    let ripeness = confidence * confidence / (area * area * (SETTLING_CONFIDENCE * SETTLING_CONFIDENCE));
    let settling = SETTLING_RATE * soft_step(ripeness * ripeness, 1.0) * (1.0 - judged.moving);
    let grown = confidence * (1.0 + settling) + gathered + CONFIDENCE_GAIN * area;
    return Pixel(color, min(grown, MAX_CONFIDENCE * area), doubt);
}

// The inner samples' weights along one axis.
fn nearness_weights(offsets: vec3f, output_per_render: f32) -> vec2f {
    let pixels = offsets.yz * output_per_render;
    return exp2(-SAMPLE_FOCUS * pixels * pixels);
}

fn blend(seen: Evidence, thread: Thread) -> Blend {
    let judged = judge(seen);
    let to = sample_offsets(seen.cell);
    let left = nearness_weights(to.x[0], frame.output_per_render.x);
    let right = nearness_weights(to.x[1], frame.output_per_render.x);
    let top = nearness_weights(to.y[0], frame.output_per_render.y);
    let bottom = nearness_weights(to.y[1], frame.output_per_render.y);
    let a = blend_pixel(seen, judged, 0u, outer(left, top));
    let b = blend_pixel(seen, judged, 1u, outer(right, top));
    let c = blend_pixel(seen, judged, 2u, outer(left, bottom));
    let d = blend_pixel(seen, judged, 3u, outer(right, bottom));

    let doubt = select(0.0, 0.25 * (a.doubt + b.doubt + c.doubt + d.doubt), seen.has_history);
    let octaves = log2(max(judged.memory / (1.0 + FORGET_BY_DOUBT * doubt), TINY)) - MEMORY_LOWEST_OCTAVE;
    let memory = u32(clamp(octaves * MEMORY_STEPS_PER_OCTAVE + 0.5, 0.0, 255.0));
    return Blend(
        Quad(a.color, b.color, c.color, d.color),
        vec4f(a.confidence, b.confidence, c.confidence, d.confidence),
        vec4u(memory << 24u, 0u, 0u, 0u),
    );
}
