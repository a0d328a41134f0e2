// Follows the generated library, which gives `terrain_evaluate` and its structs.

struct Frame {
    projection: mat4x4f,
    // The centre, and the radius.
    ball: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

// Both meshes are square grids of this many cells a side, made from the vertex index.
override CELLS: u32;

const SUN = normalize(vec3f(-0.7, -0.15, 0.6));

struct Vertex {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
}

fn vertex(world: vec3f) -> Vertex {
    return Vertex(frame.projection * vec4f(world, 1.0), world);
}

fn grid(index: u32) -> vec2f {
    let corners = array(vec2u(0, 0), vec2u(1, 0), vec2u(1, 1), vec2u(0, 0), vec2u(1, 1), vec2u(0, 1));
    let cell = index / 6;
    return vec2f(vec2u(cell % CELLS, cell / CELLS) + corners[index % 6]) / f32(CELLS);
}

// `dx` and `dy` are the change of `uv` to the next pixels; zeros give exact values.
fn ground(uv: vec2f, dx: vec2f, dy: vec2f) -> terrain_Output {
    var input: terrain_Input;
    input.uv = uv;
    input.uv_dx = dx;
    input.uv_dy = dy;
    return terrain_evaluate(input, terrain_default_params());
}

fn lit(color: vec3f, normal: vec3f, sunlight: f32, skylight: f32) -> vec4f {
    let sun = vec3f(1.25, 1.12, 0.95) * max(dot(normal, SUN), 0.0) * sunlight;
    let sky = vec3f(0.22, 0.28, 0.38) * (0.55 + 0.45 * normal.z) * skylight;
    return vec4f(color * (sun + sky), 1.0);
}

@vertex
fn ground_vertex(@builtin(vertex_index) index: u32) -> Vertex {
    let uv = grid(index);
    return vertex(vec3f(uv, ground(uv, vec2f(), vec2f()).height));
}

@fragment
fn ground_fragment(at: Vertex) -> @location(0) vec4f {
    let surface = ground(at.world.xy, dpdx(at.world.xy), dpdy(at.world.xy));
    let to_ball = (frame.ball.xyz - at.world) / frame.ball.w;
    let sunlight = smoothstep(0.85, 1.15, length(to_ball - SUN * max(dot(to_ball, SUN), 0.0)));
    return lit(surface.color, surface.normal, sunlight, 1.0 - 0.9 / max(dot(to_ball, to_ball), 1.0));
}

@vertex
fn ball_vertex(@builtin(vertex_index) index: u32) -> Vertex {
    let angles = grid(index) * radians(vec2f(360.0, 180.0));
    let direction = vec3f(vec2f(cos(angles.x), sin(angles.x)) * sin(angles.y), -cos(angles.y));
    return vertex(frame.ball.xyz + direction * frame.ball.w);
}

@fragment
fn ball_fragment(at: Vertex) -> @location(0) vec4f {
    return lit(vec3f(0.8, 0.04, 0.02), normalize(at.world - frame.ball.xyz), 1.0, 1.0);
}
