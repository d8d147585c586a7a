// Smooths stair steps, after Reshetov's morphological anti-aliasing (2009).
//
// A pixel follows its strongest border to both ends. Where its own row takes the other side's
// colour, the true edge crosses the row, and so covers up to half of each pixel that leads there.

struct Constants {
    // The part of the source that holds the picture.
    size: vec4i,
}

@group(0) @binding(0) var<uniform> constants: Constants;
@group(0) @binding(1) var source: texture_2d<f32>;

const LUMA = vec3f(0.3, 0.6, 0.1);
const LEAST_CONTRAST = 0.05;
const LONGEST_STEP_PIXELS = 10;

fn color_at(pixel: vec2i) -> vec3f {
    return textureLoad(source, clamp(pixel, vec2i(0), constants.size.xy - 1), 0).rgb;
}

fn luma_at(pixel: vec2i) -> f32 {
    return dot(color_at(pixel), LUMA);
}

// The change of luma toward a neighbour, with half of each parallel change beside it.
fn border_strength(pixel: vec2i, across: vec2i) -> f32 {
    let change = luma_at(pixel + across) - luma_at(pixel);
    let left = luma_at(pixel + across.yx + across) - luma_at(pixel + across.yx);
    let right = luma_at(pixel - across.yx + across) - luma_at(pixel - across.yx);
    return select(0.0, abs(change + 0.5 * (left + right)), abs(change) > LEAST_CONTRAST);
}

struct End {
    // From the pixel's centre.
    distance: f32,
    crosses_row: bool,
}

fn follow(pixel: vec2i, across: vec2i, along: vec2i) -> End {
    let ours = luma_at(pixel);
    let theirs = luma_at(pixel + across);
    for (var steps = 1; steps <= LONGEST_STEP_PIXELS; steps++) {
        let at = pixel + steps * along;
        // From 0 for our luma to 1 for theirs.
        let shares = (vec2f(luma_at(at), luma_at(at + across)) - ours) / (theirs - ours);
        if shares.x > 0.5 || shares.y < 0.5 {
            return End(f32(steps) - 0.5, shares.x > 0.5);
        }
    }
    return End(f32(LONGEST_STEP_PIXELS), false);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    var across = vec2i(0);
    var strongest = 0.0;
    for (var side = 0; side < 4; side++) {
        let toward = (2 * (side & 1) - 1) * vec2i(side >> 1, 1 - (side >> 1));
        let strength = border_strength(pixel, toward);
        if strength > strongest {
            strongest = strength;
            across = toward;
        }
    }
    if strongest == 0.0 {
        return vec4f(color_at(pixel), 1.0);
    }
    let ends = array(follow(pixel, across, across.yx), follow(pixel, across, -across.yx));
    let distances = vec2f(ends[0].distance, ends[1].distance);
    let shares = saturate(0.5 - distances / (distances.x + distances.y));
    let covered = dot(shares, vec2f(f32(ends[0].crosses_row), f32(ends[1].crosses_row)));
    return vec4f(mix(color_at(pixel), color_at(pixel + across), covered), 1.0);
}
