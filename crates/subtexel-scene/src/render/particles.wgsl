// Soft round particles, each a closed-form function of time. They leave depth and motion alone.

struct Emitter {
    color: vec4f,
    origin: vec3f,
    scatter: f32,
    reach: vec3f,
    lift: f32,
    velocity: vec3f,
    lifetime: f32,
    radius: vec2f,
    // The time, in lifetimes.
    age: f32,
    additive: u32,
    seed: u32,
}

@group(2) @binding(0) var<uniform> emitter: Emitter;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) corner: vec2f,
    @location(1) opacity: f32,
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) particle: u32) -> Fragment {
    let lives = emitter.age + random3(vec3u(particle, emitter.seed, 0u)).x;
    let life = fract(lives);
    let birth = bitcast<u32>(i32(floor(lives))) * 2u;
    let start = random3(vec3u(particle, emitter.seed, birth + 1u)) * 2.0 - 1.0;
    let throw_of = random3(vec3u(particle, emitter.seed, birth + 2u));
    let aim = normalize(throw_of - 0.5001) * sqrt(fract(throw_of.x * 64.0));
    let seconds = life * emitter.lifetime;
    let center = emitter.origin + start * emitter.reach
        + (emitter.velocity + aim * emitter.scatter) * seconds
        + vec3f(0.0, 0.5 * emitter.lift * seconds * seconds, 0.0);

    let corner = vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 2.0 - 1.0;
    let radius = mix(emitter.radius.x, emitter.radius.y, life);
    let world = vec4f(center, 1.0) + view.world_from_view * vec4f(corner * radius, 0.0, 0.0);
    let fade = saturate(life * 12.0) * saturate((1.0 - life) * 3.0);
    return Fragment(view.clip_from_world * world, corner, fade * emitter.color.a);
}

@fragment
fn fragment(in: Fragment) -> Targets {
    let inside = saturate(1.0 - dot(in.corner, in.corner));
    let alpha = inside * inside * in.opacity;
    let hidden = select(alpha, 0.0, emitter.additive != 0u);
    let color = emitter.color.rgb * alpha;
    // Added light matters by its brightness, whatever its alpha.
    let reactive = saturate(max(alpha, max(color.r, max(color.g, color.b))));
    return Targets(vec4f(color, hidden), vec2f(0.0), vec4f(reactive));
}
