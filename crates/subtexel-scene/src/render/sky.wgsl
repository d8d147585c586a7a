// The background, at depth 0. It moves when the camera turns.

const SUN_RADIUS_RADIANS = 0.012;
const SUN_DISC_GAIN = 30.0;
const STAR_CELLS_PER_RADIAN = 28.0;
const STAR_RADIUS_CELLS = 0.07;

// One ball in each cell of a grid; the sphere of directions cuts through a few of them.
fn starlight(direction: vec3f) -> f32 {
    let place = (direction + 2.0) * STAR_CELLS_PER_RADIAN;
    let random = random3(vec3u(place));
    let nearness = saturate(1.0 - distance(fract(place), 0.1 + 0.8 * random) / STAR_RADIUS_CELLS);
    return nearness * lighting.stars * saturate(direction.y * 5.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> Targets {
    let ndc = unjittered_ndc(position.xy);
    // This ray reaches clip w = 1.
    let ray = view.world_from_view * vec4f(ndc * view.half_fov, -1.0, 0.0);
    let direction = normalize(ray.xyz);
    let from_sun = distance(direction, lighting.sun_direction) / SUN_RADIUS_RADIANS;
    let sun = lighting.sun_color * SUN_DISC_GAIN * (1.0 - smoothstep(0.8, 1.0, from_sun));
    let color = (sky_radiance(direction, 0.0) + sun) * lighting.backdrop + starlight(direction);
    let motion = motion_pixels(ndc, 1.0, view.clip_from_world_change * ray);
    return Targets(vec4f(color, 1.0), motion, vec4f(0.0));
}
