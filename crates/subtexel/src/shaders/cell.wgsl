// A cell is 2×2 output pixels, and one thread's work. It sees the 3×3 samples around its centre,
// which hold the bilinear footprint of all four pixels at every ratio.
//
// Each cell works in a frame mirrored so that its centre lies just right of and below the middle
// sample. The last two rows and columns are then always the inner 2×2, which holds every pixel's
// nearest sample, and a method has a quarter as many arrangements to deal with.

// Three rows of three colours.
alias Patch = array<mat3x4f, 3>;
// The cell's pixels, or the inner samples, in reading order.
alias Quad = mat4x4f;

struct Cell {
    index: vec2i,
    // In output pixels.
    centre: vec2f,
    // 1, or -1 on a mirrored axis.
    direction: vec2f,
    // From the middle sample to the centre: 0 to 0.5 render pixels.
    offset: vec2f,
    // The samples' texels, kept inside the render rectangle.
    columns: vec3i,
    rows: vec3i,
}

// Something for each sample along an axis, as seen from the cell's two columns and two rows.
struct Axes {
    x: mat2x3f,
    y: mat2x3f,
}

const STEPS = vec3f(-1.0, 0.0, 1.0);

fn locate_cell(index: vec2i) -> Cell {
    let centre = vec2f(2 * index + 1);
    let position = centre * frame.render_per_output + frame.jitter;
    let middle = floor(position);
    let offset = position - middle - 0.5;
    let direction = select(vec2f(1.0), vec2f(-1.0), offset < vec2f(0.0));
    let last = frame.render_size - 1;
    return Cell(
        index,
        centre,
        direction,
        abs(offset),
        clamp(i32(middle.x) + i32(direction.x) * vec3i(STEPS), vec3i(0), vec3i(last.x)),
        clamp(i32(middle.y) + i32(direction.y) * vec3i(STEPS), vec3i(0), vec3i(last.y)),
    );
}

// From each pixel to the samples, in render pixels.
fn sample_offsets(cell: Cell) -> Axes {
    let before = 0.5 * frame.render_per_output - cell.offset;
    let after = before - frame.render_per_output;
    return Axes(mat2x3f(STEPS + before.x, STEPS + after.x), mat2x3f(STEPS + before.y, STEPS + after.y));
}

fn tent(offsets: vec3f) -> vec3f {
    return saturate(1.0 - abs(offsets));
}

fn bilinear_weights(cell: Cell) -> Axes {
    let to = sample_offsets(cell);
    return Axes(mat2x3f(tent(to.x[0]), tent(to.x[1])), mat2x3f(tent(to.y[0]), tent(to.y[1])));
}

// The products of a pair along x and a pair along y, in reading order.
fn outer(x: vec2f, y: vec2f) -> vec4f {
    return x.xyxy * y.xxyy;
}

// The inner samples' bilinear weights at the cell's centre.
fn centre_weights(cell: Cell) -> vec4f {
    return outer(vec2f(1.0 - cell.offset.x, cell.offset.x), vec2f(1.0 - cell.offset.y, cell.offset.y));
}

fn inner(colors: Patch) -> Quad {
    return Quad(colors[1][1], colors[1][2], colors[2][1], colors[2][2]);
}

fn sum_rows(colors: Patch, weights: vec3f) -> mat3x4f {
    return mat3x4f(colors[0] * weights, colors[1] * weights, colors[2] * weights);
}

fn filter_patch(colors: Patch, weights: Axes) -> Quad {
    let left = sum_rows(colors, weights.x[0]);
    let right = sum_rows(colors, weights.x[1]);
    return Quad(left * weights.y[0], right * weights.y[0], left * weights.y[1], right * weights.y[1]);
}

fn load_row(texture: texture_2d<f32>, columns: vec3i, y: i32) -> mat3x4f {
    return mat3x4f(
        textureLoad(texture, vec2i(columns.x, y), 0),
        textureLoad(texture, vec2i(columns.y, y), 0),
        textureLoad(texture, vec2i(columns.z, y), 0),
    );
}

fn load_patch(texture: texture_2d<f32>, columns: vec3i, rows: vec3i) -> Patch {
    return Patch(load_row(texture, columns, rows.x), load_row(texture, columns, rows.y), load_row(texture, columns, rows.z));
}

// Four texels, turned so that each column of the result is one channel.
fn load_channels(texture: texture_2d<f32>, columns: vec2i, rows: vec2i) -> mat4x4f {
    return transpose(Quad(
        textureLoad(texture, vec2i(columns.x, rows.x), 0),
        textureLoad(texture, vec2i(columns.y, rows.x), 0),
        textureLoad(texture, vec2i(columns.x, rows.y), 0),
        textureLoad(texture, vec2i(columns.y, rows.y), 0),
    ));
}

fn load_inner_red(texture: texture_2d<f32>, origin: vec2i, cell: Cell) -> vec4f {
    return load_channels(texture, origin.x + cell.columns.yz, origin.y + cell.rows.yz)[0];
}

fn sum(values: vec4f) -> f32 {
    return values.x + values.y + values.z + values.w;
}

fn largest(values: vec4f) -> f32 {
    return max(max(values.x, values.y), max(values.z, values.w));
}

fn longer_axis(vector: vec2f) -> f32 {
    return max(abs(vector.x), abs(vector.y));
}

// 0 at 0, a half at `half`, and toward ±1 beyond.
fn soft_step(value: f32, half: f32) -> f32 {
    return value / (abs(value) + half);
}
