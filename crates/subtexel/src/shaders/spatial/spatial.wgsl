// Enlarges one picture. Each thread takes one input pixel, works out a surface of colour over it,
// and writes the output pixels whose centres it holds.

// A centre on the border of two input pixels goes to the second, whatever the rounding.
const TIE_OUTPUT_PIXELS = 1.0 / 256.0;

// The first output pixel whose centre is not before this input pixel.
fn first_output(input: vec2i) -> vec2i {
    let edge = (vec2f(input) - frame.window_origin) * frame.output_per_render;
    return clamp(vec2i(ceil(edge - (0.5 + TIE_OUTPUT_PIXELS))), vec2i(0), frame.output_size);
}

// Four functions of the offset from an input pixel's centre, as an output pixel of this width sees
// them: 1, an even one and two odd ones. At a ratio of 1 the last three are 0.
fn shapes(offset: f32, width: f32) -> vec4f {
    let factors = (SHAPE_FIRST[0] + SHAPE_FIRST[1] * width) * vec3f(1.0 - width, 1.0, 1.0);
    let values = factors + (SHAPE_SQUARE[0] + SHAPE_SQUARE[1] * width) * (offset * offset);
    return vec4f(1.0, values.x, offset * values.yz);
}

fn store_pixel(pixel: vec2i, color: vec4f) {
    let light = decode(color.rgb, frame.input_transfer);
    if !EXTRAS || flag(WRITE_OUTPUT) {
        textureStore(output, frame.output_origin + pixel, vec4f(encode(light, frame.output_transfer), color.a));
    } else {
        textureStore(output, pixel, round_to_half(vec4f(light, color.a)));
    }
}

@compute @workgroup_size(WORKGROUP.x, WORKGROUP.y)
fn spatial(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) thread: vec3u,
    @builtin(local_invocation_index) index: u32,
) {
    let corner = vec2i(floor(frame.window_origin)) + vec2i(group.xy * WORKGROUP);
    load_tile(corner, index);
    let place = place_in_tile(thread.xy);
    let width = frame.render_per_output;
    var detail = find_detail(place);
    detail[0].x *= 2.0 - width.x - width.y;
    let colors = survey_colors(place);

    let input = corner + vec2i(thread.xy);
    let first = first_output(input);
    let end = first_output(input + 1);
    let to_offset = frame.window_origin - vec2f(input) + 0.5 * width - 0.5;
    for (var y = first.y; y < end.y; y++) {
        let down = shapes(f32(y) * width.y + to_offset.y, width.y);
        let row_detail = detail * down;
        let row_color = colors.centre + colors.down * down.zy;
        for (var x = first.x; x < end.x; x++) {
            let across = shapes(f32(x) * width.x + to_offset.x, width.x);
            let color = row_color + colors.across * across.zy + colors.per_guide * dot(row_detail, across);
            store_pixel(vec2i(x, y), from_filtered(clamp(color, colors.low, colors.high)));
        }
    }
}
