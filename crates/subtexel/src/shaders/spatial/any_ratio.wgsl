// At any ratio, each thread evaluates a surface over its input pixel, at the output pixels whose
// centres that holds.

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
    let first = (SHAPE_FIRST[0] + SHAPE_FIRST[1] * width) * vec3f(1.0 - width, 1.0, 1.0);
    let values = first + (SHAPE_SQUARE[0] + SHAPE_SQUARE[1] * width) * (offset * offset);
    return vec4f(1.0, values.x, offset * values.yz);
}

// The guide's detail is `dot(shapes across, surface * shapes down)`.
fn surface_of(features: Features) -> mat4x4f {
    let terms = combine(features.taps, features.chosen);
    var surface = features.scale * mat4x4f(
        vec4f(Row(terms[0].xy, terms[1].xy)),
        vec4f(Row(terms[0].zw, terms[1].zw)),
        vec4f(Row(terms[2].xy, terms[3].xy)),
        vec4f(Row(terms[2].zw, terms[3].zw)),
    );
    surface[0].x *= 2.0 - frame.render_per_output.x - frame.render_per_output.y;
    return surface;
}

fn enlarge(features: Features, place: i32, input: vec2i) {
    let surface = surface_of(features);
    let colors = survey_colors(place);
    let width = frame.render_per_output;
    let first = first_output(input);
    let end = first_output(input + 1);
    let to_offset = frame.window_origin - vec2f(input) + 0.5 * width - 0.5;
    for (var y = first.y; y < end.y; y++) {
        let down = shapes(f32(y) * width.y + to_offset.y, width.y);
        let row_detail = surface * down;
        for (var x = first.x; x < end.x; x++) {
            let across = shapes(f32(x) * width.x + to_offset.x, width.x);
            store_pixel(vec2i(x, y), color_inside(colors, across, down, dot(row_detail, across)));
        }
    }
}
