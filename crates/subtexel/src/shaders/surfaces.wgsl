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
// Gives the picked sample a share even when it has no bilinear weight.
const LEAST_WEIGHT = 1e-6;
const FARTHEST = 1e30;

// NaN and infinity become the farthest depth.
fn load_finite_depth(texel: vec2i) -> f32 {
    let depth = load_depth(texel);
    let far = select(f32(frame.depth_sign < 0.0), FARTHEST, flag(LINEAR_DEPTH));
    return select(far, depth, is_below(depth, FARTHEST));
}

fn on_surface_of(depth: f32, depths: vec4f) -> vec4<bool> {
    // Measured from here, every kind of depth is in proportion to distance or to its inverse.
    let zero = f32(frame.depth_sign < 0.0 && !flag(LINEAR_DEPTH));
    return abs(depths - depth) <= SAME_SURFACE * min(abs(depths - zero), vec4f(abs(depth - zero)));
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

// `texels` holds the top left one and the bottom right one.
fn pick_depth(pixel: vec2i, texels: vec4i, depths: vec4f, weights: vec4f) -> f32 {
    var claims = weights + LEAST_CLAIM;
    if flag(HAS_GUIDE) {
        let color = textureLoad(guide, pixel, 0).rgb;
        claims *= vec4f(likeness(texels.xy, color), likeness(texels.zy, color), likeness(texels.xw, color), likeness(texels.zw, color));
    }
    let better = select(depths.xy, depths.zw, claims.zw > claims.xy);
    let best = max(claims.xy, claims.zw);
    return select(better.x, better.y, best.y > best.x);
}

fn finished(pixel: vec2i) -> vec4f {
    if !WRITES_DEPTH && flag(OUTPUT_SIZE_MOTION) {
        return vec4f(load_steady_motion(pixel), 0.0, 0.0);
    }
    let position = frame.window_origin + (vec2f(pixel) + 0.5) * frame.render_per_output + frame.jitter - 0.5;
    let share = fract(position);
    let weights = vec2f(1.0 - share.x, share.x).xyxy * vec2f(1.0 - share.y, share.y).xxyy;
    let texels = clamp(vec2i(floor(position)).xyxy + vec4i(0, 0, 1, 1), vec4i(0), frame.render_size.xyxy - 1);
    let depths = vec4f(load_finite_depth(texels.xy), load_finite_depth(texels.zy), load_finite_depth(texels.xw), load_finite_depth(texels.zw));

    var picked = depths.x;
    if !all(on_surface_of(picked, depths)) {
        picked = pick_depth(pixel, texels, depths, weights);
    }
    let kept = select(vec4f(0.0), max(weights, vec4f(LEAST_WEIGHT)), on_surface_of(picked, depths));
    let shares = kept / dot(kept, vec4f(1.0));
    if WRITES_DEPTH {
        // As differences, so that a flat surface, such as the sky, keeps its exact value.
        return vec4f(picked + dot(depths - picked, shares), 0.0, 0.0, 0.0);
    }
    let motions = mat4x2f(load_steady_motion(texels.xy), load_steady_motion(texels.zy), load_steady_motion(texels.xw), load_steady_motion(texels.zw));
    return vec4f(motions * shares, 0.0, 0.0);
}
