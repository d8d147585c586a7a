// A workgroup's input pixels, held in workgroup memory in the space that they are filtered in.
//
// Encoded colour is filtered as it is, and linear light as its square root. Nothing after this
// depends on the picture's scale, so linear colour needs no exposure, however bright it is.

// The network sees one number a pixel. No two primaries or secondaries have the same one.
const GUIDE_RED = 0.3;
const GUIDE_GREEN = 0.5;
const GUIDE_BLUE = 0.2;
const GUIDE_ALPHA = 0.5;
// Squaring a root can fall just short, and some GPUs round half-float stores toward zero.
const SQUARE_BOOST = 1.000002;

const REACH = 2u;
const TILE = WORKGROUP + 2u * REACH;
const TILE_PIXELS = TILE.x * TILE.y;
const THREADS = WORKGROUP.x * WORKGROUP.y;
const TILE_ROW = i32(TILE.x);

var<workgroup> tile: array<vec4f, TILE_PIXELS>;
var<workgroup> guides: array<f32, TILE_PIXELS>;

fn to_filtered(stored: vec4f) -> vec4f {
    var color = finite(stored);
    if !PERCEPTUAL {
        color *= inverseSqrt(max(abs(color), vec4f(TINY)));
    }
    return vec4f(color.rgb, select(0.0, color.a, ALPHA));
}

fn from_filtered(filtered: vec4f) -> vec4f {
    let color = select(SQUARE_BOOST * filtered * abs(filtered), filtered, PERCEPTUAL);
    return vec4f(color.rgb, select(1.0, min(color.a, 1.0), ALPHA));
}

fn fetch(corner: vec2i, index: u32) -> vec4f {
    let texel = corner + vec2i(vec2u(index % TILE.x, index / TILE.x)) - i32(REACH);
    return textureLoad(color_input, frame.color_origin + clamp(texel, vec2i(0), frame.render_size - 1), 0);
}

fn keep(index: u32, stored: vec4f) {
    let color = to_filtered(stored);
    tile[index] = color;
    guides[index] = dot(color, vec4f(GUIDE_RED, GUIDE_GREEN, GUIDE_BLUE, GUIDE_ALPHA));
}

// `corner` is the input pixel of the workgroup's first thread. Each thread loads up to two pixels,
// and asks for both before it uses either.
fn load_tile(corner: vec2i, thread: u32) {
    const_assert TILE_PIXELS <= 2u * THREADS;
    let second = min(thread + THREADS, TILE_PIXELS - 1u);
    let stored = array(fetch(corner, thread), fetch(corner, second));
    keep(thread, stored[0]);
    if thread + THREADS < TILE_PIXELS {
        keep(second, stored[1]);
    }
    workgroupBarrier();
}

fn place_in_tile(thread: vec2u) -> i32 {
    return i32((thread.y + REACH) * TILE.x + thread.x + REACH);
}

fn color_at(place: i32, x: i32, y: i32) -> vec4f {
    let color = tile[place + y * TILE_ROW + x];
    return vec4f(color.rgb, select(0.0, color.a, ALPHA));
}

// How far a neighbour's guide is above that of the pixel at `place`.
fn guide_step(place: i32, x: i32, y: i32) -> f32 {
    return guides[place + y * TILE_ROW + x] - guides[place];
}
