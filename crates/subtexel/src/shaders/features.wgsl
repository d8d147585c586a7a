// What a cell shows its network: 48 numbers of its own and 16 of its neighbours', from -1 to 1.
//
// Brightness is in octaves, measured from the cell's centre and divided by its contrast, so one
// small network serves every exposure, and faint detail gets as many of the 8 bits as strong.
// train/subtexel_train/features.py must match.

const LEAST_CONTRAST_OCTAVES = 0.03;
const SURROUNDINGS_PIXELS = 2.0;

fn level(color: vec4f, exposure: f32) -> f32 {
    return log2(luma(color) * exposure + DARK);
}

fn levels(colors: Quad, exposure: f32) -> vec4f {
    return log2(lumas(colors) * exposure + DARK);
}

fn soft_steps(values: vec4f, halves: vec4f) -> vec4f {
    return values / (abs(values) + halves);
}

// Changes that brightness alone would miss: in tint, and of the history out of the samples' range.
fn color_surprise(seen: Evidence) -> vec3f {
    let miss = (inner(seen.samples.colors) - seen.expected) * centre_weights(seen.cell);
    let mean = seen.history.colors * vec4f(0.25);
    let outside = abs(mean - clamp(mean, seen.samples.low, seen.samples.high));
    let range = seen.samples.high - seen.samples.low;
    let spread = 0.25 * (range.r + range.g + range.b) + 0.02 * seen.brightness;
    return vec3f(abs(miss.r - miss.g) + abs(miss.b - miss.g), outside.r + outside.g + outside.b, spread);
}

fn features(seen: Evidence, past: Past) -> Features {
    let colors = seen.samples.colors;
    let valid = f32(seen.has_history);
    let inner_levels = levels(inner(colors), seen.exposure);
    let middle = dot(inner_levels, centre_weights(seen.cell));
    let near = inner_levels - middle;
    let rim = levels(Quad(colors[0][1], colors[0][2], colors[1][0], colors[2][0]), seen.exposure) - middle;
    let held = (levels(seen.history.colors, seen.exposure) - middle) * valid;
    let contrast = largest(max(max(abs(near), abs(rim)), abs(held))) + LEAST_CONTRAST_OCTAVES;
    let notable = vec4f(0.25 * contrast);

    let surprise = color_surprise(seen);
    let speed = longer_axis(seen.layers.motion);
    let unrest = select(select(soft_step(speed, 0.05), 1.0, seen.verdict.has_changed), -1.0, seen.verdict.repeats);
    let slide = largest(seen.layers.slides);
    let ratio = 0.5 * (frame.render_per_output.x + frame.render_per_output.y);
    return Features(
        near / contrast,
        rim / contrast,
        soft_steps((inner_levels - levels(seen.expected, seen.exposure)) * valid, notable),
        held / contrast,
        2.0 * past.age - 1.0,
        soft_steps(seen.layers.slides, vec4f(0.25)),
        vec4f(
            soft_step(level(colors[0][0], seen.exposure) - middle, contrast),
            soft_step((level(seen.history.mean, seen.exposure) - middle) * valid, notable.x),
            clamp(vec2f(log2(contrast) / 4.0 + 0.25, middle / 6.0 + 0.3), vec2f(-1.0), vec2f(1.0)),
        ),
        vec4f(4.0 * seen.cell.offset - 1.0, 3.0 * ratio - 2.0, 2.0 * seen.history.blur),
        soft_steps(vec4f(surprise.xy * valid, seen.layers.relief, slide), vec4f(surprise.zz, 0.2, 2.0)),
        vec4f(unrest, soft_step(speed, 4.0), soft_step(seen.continuity.motion_gap * valid, 1.0), soft_step(seen.continuity.depth_gap * valid, 0.125)),
        past.memory[0],
        past.memory[1],
    );
}

// What the four diagonal neighbours remembered, which widens the network's view at little cost.
fn surroundings(seen: Evidence) -> vec4u {
    let step = SURROUNDINGS_PIXELS * seen.cell.direction;
    // A branch around the loads would keep them from starting early.
    return u32(has_memory(seen)) * vec4u(
        load_old_cell(seen.position - step).y,
        load_old_cell(seen.position + vec2f(step.x, -step.y)).y,
        load_old_cell(seen.position + vec2f(-step.x, step.y)).y,
        load_old_cell(seen.position + step).y,
    );
}
