// Where the texels of depth and motion lie, and how the camera alone would move them.

// Linear depth from here on is sky, as is the largest half float.
const SKY_DISTANCE = 1e9;
// What was behind the last camera is sent this far away, in normalised device coordinates.
const OFF_SCREEN = 4.0;

fn motion_size() -> vec2i {
    return select(frame.render_size, frame.output_size, flag(OUTPUT_SIZE_MOTION));
}

// Where a render texel's sample fell, in output pixels.
fn sample_position(texel: vec2i) -> vec2f {
    return (vec2f(texel) + 0.5 - frame.jitter) * frame.output_per_render;
}

// The render texel whose sample is nearest to a position in output pixels.
fn nearest_texel(position: vec2f) -> vec2i {
    return clamp(vec2i(position * frame.render_per_output + frame.jitter), vec2i(0), frame.render_size - 1);
}

fn load_depth(texel: vec2i) -> f32 {
    return textureLoad(depth_input, frame.depth_origin + texel, 0).r;
}

fn is_sky(depth: f32) -> bool {
    if flag(LINEAR_DEPTH) {
        return !is_below(depth, SKY_DISTANCE) || depth == MAX_HALF;
    }
    return select(depth >= 1.0, depth <= 0.0, frame.depth_sign > 0.0);
}

// The z that `camera_change` takes. Camera::depth_projection in camera.rs must match.
fn device_depth(device: vec2f, depth: f32) -> f32 {
    if is_sky(depth) {
        return dot(frame.sky_depth, vec4f(device, 0.0, 1.0));
    }
    return select(depth, 1.0 / depth, flag(LINEAR_DEPTH) && flag(PERSPECTIVE));
}

// Toward the last frame, in output pixels, of a still point at this position and stored depth.
fn camera_motion(position: vec2f, depth: f32) -> vec2f {
    let pixels_per_device = vec2f(0.5, -0.5) * vec2f(frame.output_size);
    let device = position / pixels_per_device + vec2f(-1.0, 1.0);
    let change = frame.camera_change * vec4f(device, device_depth(device, depth), 1.0);
    let w = 1.0 + change.w;
    let moved = clamp((change.xy - device * change.w) / w, vec2f(-OFF_SCREEN), vec2f(OFF_SCREEN));
    return select(vec2f(OFF_SCREEN), moved, w > 0.0) * pixels_per_device;
}
