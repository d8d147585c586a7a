// A cell is 2×2 output pixels, and one thread's work. This reads the 3×3 samples around it,
// which hold the bilinear footprint of all four pixels at every ratio.

// Three rows of three colours.
alias Patch = array<mat3x4f, 3>;
// Three rows of three numbers.
alias Grid = mat3x3f;
// The cell's pixels, in reading order.
alias Quad = mat4x4f;

struct Cell {
    index: vec2i,
    // In output pixels.
    centre: vec2f,
    // The samples' texels, kept inside the render rectangle.
    columns: vec3i,
    rows: vec3i,
    // From the cell's centre to the columns and rows of samples, in render pixels.
    to_x: vec3f,
    to_y: vec3f,
}

// Weights that factor into the two axes: for each of the cell's columns and rows, one per sample.
struct Kernel {
    x: mat2x3f,
    y: mat2x3f,
}

const STEPS = vec3i(-1, 0, 1);

fn locate_cell(index: vec2i) -> Cell {
    let centre = vec2f(2 * index + 1);
    let position = centre * frame.render_per_output + frame.jitter;
    let nearest = vec2i(floor(position));
    let to_nearest = floor(position) + 0.5 - position;
    return Cell(
        index,
        centre,
        clamp(nearest.x + STEPS, vec3i(0), vec3i(frame.render_size.x - 1)),
        clamp(nearest.y + STEPS, vec3i(0), vec3i(frame.render_size.y - 1)),
        to_nearest.x + vec3f(STEPS),
        to_nearest.y + vec3f(STEPS),
    );
}

// From each pixel to the samples, in render pixels.
fn sample_offsets(cell: Cell) -> Kernel {
    let half = 0.5 * frame.render_per_output;
    return Kernel(mat2x3f(cell.to_x + half.x, cell.to_x - half.x), mat2x3f(cell.to_y + half.y, cell.to_y - half.y));
}

fn tent(offsets: vec3f) -> vec3f {
    return max(1.0 - abs(offsets), vec3f(0.0));
}

fn bilinear_kernel(cell: Cell) -> Kernel {
    let to = sample_offsets(cell);
    return Kernel(mat2x3f(tent(to.x[0]), tent(to.x[1])), mat2x3f(tent(to.y[0]), tent(to.y[1])));
}

fn sum(values: vec3f) -> f32 {
    return values.x + values.y + values.z;
}

fn sum_rows(colors: Patch, weights: vec3f) -> mat3x4f {
    return mat3x4f(colors[0] * weights, colors[1] * weights, colors[2] * weights);
}

fn filter_patch(colors: Patch, kernel: Kernel) -> Quad {
    let left = sum_rows(colors, kernel.x[0]);
    let right = sum_rows(colors, kernel.x[1]);
    return Quad(left * kernel.y[0], right * kernel.y[0], left * kernel.y[1], right * kernel.y[1]);
}

fn filter_grid(values: Grid, kernel: Kernel) -> vec4f {
    return vec4f((values * kernel.y[0]) * kernel.x, (values * kernel.y[1]) * kernel.x);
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

// One channel of a patch.
fn channel(values: Patch, index: u32) -> Grid {
    return Grid(transpose(values[0])[index], transpose(values[1])[index], transpose(values[2])[index]);
}

fn load_red(texture: texture_2d<f32>, origin: vec2i, cell: Cell) -> Grid {
    return channel(load_patch(texture, origin.x + cell.columns, origin.y + cell.rows), 0u);
}

fn magnitude(values: Grid) -> f32 {
    return sum(abs(values[0]) + abs(values[1]) + abs(values[2]));
}

fn finite_grid(values: Grid) -> Grid {
    return Grid(finite(values[0].xyzz).xyz, finite(values[1].xyzz).xyz, finite(values[2].xyzz).xyz);
}

fn largest(values: Grid) -> f32 {
    let columns = max(max(values[0], values[1]), values[2]);
    return max(max(columns.x, columns.y), columns.z);
}

fn smallest(values: Grid) -> f32 {
    let columns = min(min(values[0], values[1]), values[2]);
    return min(min(columns.x, columns.y), columns.z);
}
