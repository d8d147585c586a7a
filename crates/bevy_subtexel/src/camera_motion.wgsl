// Gives the camera's motion to what the prepass did not draw: the background, gizmos, and materials
// without a prepass. Motion is Bevy's: current minus previous, in texture coordinates.

#import bevy_core_pipeline::fullscreen_vertex_shader::FullscreenVertexOutput

// For surfaces, then for the background.
@group(0) @binding(0) var<uniform> previous_clip_from_clip: array<mat4x4<f32>, 2>;
@group(0) @binding(1) var prepass_depth: texture_depth_2d;
@group(0) @binding(2) var final_depth: texture_depth_2d;

// The main pass may round a surface's depth otherwise than the prepass did.
const SAME_SURFACE_DEPTH_RATIO: f32 = 1.0001;
// Gizmos drawn on top of everything claim to be at the near plane, which says nothing of their motion.
const ON_TOP_DEPTH: f32 = 0.999;
const OFF_SCREEN_MOTION: vec2<f32> = vec2(2.0);

@fragment
fn camera_motion(in: FullscreenVertexOutput) -> @location(0) vec2<f32> {
    let pixel = vec2<i32>(in.position.xy);
    let known = textureLoad(prepass_depth, pixel, 0);
    let drawn = textureLoad(final_depth, pixel, 0);
    let depth = select(drawn, known, drawn > ON_TOP_DEPTH);
    if known > 0.0 && depth <= known * SAME_SURFACE_DEPTH_RATIO {
        discard;
    }
    let ndc = in.uv * vec2(2.0, -2.0) + vec2(-1.0, 1.0);
    let previous = previous_clip_from_clip[u32(depth == 0.0)] * vec4(ndc, depth, 1.0);
    let motion = (ndc - previous.xy / previous.w) * vec2(0.5, -0.5);
    return select(OFF_SCREEN_MOTION, motion, previous.w > 0.0);
}
