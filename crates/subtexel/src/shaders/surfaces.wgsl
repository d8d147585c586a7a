// Depth or motion at the output size, without jitter.
//
// Each pixel picks one of the four samples around it, and interpolates only those on that sample's
// surface: a value between two surfaces belongs to neither. Where there is a history, the pick
// favours the sample of the pixel's own colour, so edges follow the picture and not the jitter.

// Samples whose distances differ by less than this share are on one surface.
const SAME_SURFACE = 0.05;
// A sample this far from the pixel's colour, relative to the brighter, has half the claim on it.
const HALF_CLAIM_GAP = 0.05;
// Lets colour decide even when the pixel lies almost on another sample.
const LEAST_CLAIM = 0.02;
const FARTHEST = 1e30;

// NaN and infinity become the farthest depth.
fn finite_depth(depth: f32) -> f32 {
    let far = select(f32(frame.depth_sign < 0.0), FARTHEST, flag(LINEAR_DEPTH));
    return select(far, depth, is_below(depth, FARTHEST));
}

fn on_one_surface(first: f32, second: f32) -> bool {
    let is_standard = frame.depth_sign < 0.0 && !flag(LINEAR_DEPTH);
    let pair = select(vec2f(first, second), 1.0 - vec2f(first, second), is_standard);
    return abs(pair.x - pair.y) <= SAME_SURFACE * min(abs(pair.x), abs(pair.y));
}

fn likeness(texel: vec2i, color: vec3f) -> f32 {
    let sample = decode(finite(textureLoad(color_input, frame.color_origin + texel, 0)).rgb, frame.input_transfer);
    let gap = luma(vec4f(sample - color, 0.0)) / (luma(vec4f(max(abs(sample), abs(color)), 0.0)) + TINY);
    return HALF_CLAIM_GAP * HALF_CLAIM_GAP / (HALF_CLAIM_GAP * HALF_CLAIM_GAP + gap * gap);
}

fn load_steady_motion(texel: vec2i) -> vec2f {
    let stored = textureLoad(motion_input, frame.motion_origin + texel, 0).xy;
    let steady = stored + frame.motion_offset * frame.stored_per_motion;
    return select(vec2f(0.0), steady, is_below(abs(stored.x) + abs(stored.y), MAX_HALF));
}

fn finished(pixel: vec2i) -> vec4f {
    if !WRITES_DEPTH && flag(OUTPUT_SIZE_MOTION) {
        return vec4f(load_steady_motion(pixel), 0.0, 0.0);
    }
    let position = frame.window_origin + (vec2f(pixel) + 0.5) * frame.render_per_output + frame.jitter - 0.5;
    let share = fract(position);
    let weights = vec2f(1.0 - share.x, share.x).xyxy * vec2f(1.0 - share.y, share.y).xxyy;
    var texels: array<vec2i, 4>;
    var depths: vec4f;
    for (var index = 0; index < 4; index++) {
        texels[index] = clamp(vec2i(floor(position)) + vec2i(index & 1, index >> 1), vec2i(0), frame.render_size - 1);
        depths[index] = finite_depth(load_depth(texels[index]));
    }

    var picked = depths[0];
    let is_edge = !(on_one_surface(picked, depths[1]) && on_one_surface(picked, depths[2]) && on_one_surface(picked, depths[3]));
    if is_edge {
        var best = -1.0;
        for (var index = 0; index < 4; index++) {
            var claim = weights[index] + LEAST_CLAIM;
            if flag(HAS_GUIDE) {
                claim *= likeness(texels[index], textureLoad(guide, pixel, 0).rgb);
            }
            picked = select(picked, depths[index], claim > best);
            best = max(best, claim);
        }
    }

    // Depth is summed as differences, so that a flat surface, such as the sky, keeps its exact value.
    var total = vec3f(0.0);
    for (var index = 0; index < 4; index++) {
        if on_one_surface(picked, depths[index]) {
            var value = vec2f(depths[index] - picked, 0.0);
            if !WRITES_DEPTH {
                value = load_steady_motion(texels[index]);
            }
            total += vec3f(value, 1.0) * max(weights[index], 1e-6);
        }
    }
    return vec4f(total.xy / total.z + select(vec2f(0.0), vec2f(picked, 0.0), WRITES_DEPTH), 0.0, 0.0);
}
